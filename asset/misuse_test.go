package asset_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func TestNilZeroAndShortValuesAreErrors(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	model, folder := demo.Character(), t.TempDir()
	short := skeleton.NewPose(model, 0)
	short.Locals = short.Locals[:2]
	orphan := &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: 7}}}
	for says, err := range map[string]error{
		"the pose's model": asset.SavePose(filepath.Join(folder, "zero.json"), new(skeleton.Pose)),
		"but 2 locals":     asset.SavePose(filepath.Join(folder, "short.json"), short),
		"the file is nil":  errorOf((*asset.File)(nil).Save(filepath.Join(folder, "hero.glb"), model)),
		"mesh 0 is nil":    errorOf(asset.LoadPoseBytes([]byte("{}"), &skeleton.Model{Skeleton: model.Skeleton, Meshes: []*skeleton.Mesh{nil}})),
		"its parent is 7":  errorOf(asset.LoadShapeBytes([]byte(`{"morphs": {"smile": 1}}`), orphan)),
	} {
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("the error is %v, want one that says %q", err, says)
		}
	}
	if written, _ := os.ReadDir(folder); len(written) > 0 {
		t.Errorf("%v was written", written)
	}
}
