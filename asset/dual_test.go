package asset_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
)

func TestTheFrozenShareOfDualQuaternionsOpens(t *testing.T) {
	file, err := asset.Open("../testdata/mesh-extras-v1.gltf")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, file.Warnings, nil)
	equal(t, file.Model.Meshes[0].DualQuaternions, 0.75)
}

func TestDualQuaternionsInExtras(t *testing.T) {
	model, path := demo.Character(), filepath.Join(t.TempDir(), "dual.gltf")
	model.Clips, model.Meshes[0].DualQuaternions = nil, 0.375
	if _, err := asset.Save(path, model); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	before, after, _ := strings.Cut(string(text), `"dualQuaternions":`)
	after = strings.TrimPrefix(strings.TrimSpace(after), "0.375")
	for value, want := range map[string]float32{"0.375": 0.375, "true": 1, "2": 0, `"yes"`: 0} {
		if err := os.WriteFile(path, []byte(before+`"dualQuaternions":`+value+after), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := asset.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		if meshes := file.Model.Meshes; meshes[0].DualQuaternions != want || meshes[1].DualQuaternions != 0 || len(file.Warnings) > 0 != (want == 0) {
			t.Errorf("%s gives %v and %q", value, meshes[0].DualQuaternions, file.Warnings)
		}
	}
}
