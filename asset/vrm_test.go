package asset_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

// avatar returns an arm along +X, with the extensions of some version of VRM.
func avatar(extensions string) *document {
	return new(document).set("", `{"asset": {"version": "2.0"}, "extensions": `+extensions+`, "nodes": [
		{"name": "arm", "children": [1]}, {"name": "elbow", "translation": [0.3, 0, 0], "children": [2]}, {"name": "thumb", "translation": [0, 0, 0.4]}]}`)
}

const (
	avatar0 = `{"VRM": {"humanoid": {"humanBones": [{"bone": "leftUpperArm", "node": 0}, {"bone": "leftLowerArm", "node": 1}, {"bone": "leftThumbProximal", "node": 2}]},
		"secondaryAnimation": {"colliderGroups": [{"node": 0, "colliders": [{"offset": {"x": 0.2, "y": 0.1, "z": 0}, "radius": 0.05}]}]}}}`
	table1  = `{"humanoid": {"humanBones": {"leftUpperArm": {"node": 0}, "leftLowerArm": {"node": 1}, "leftThumbMetacarpal": {"node": 2}}}}`
	avatar1 = `{"VRMC_vrm": ` + table1 + `, "VRMC_springBone": {"colliders": [{"node": 0, "shape": {"capsule": {"offset": [0.1, 0.1, 0], "tail": [0.2, 0.1, 0], "radius": 0.05}}}]}}`
)

func TestHumanBones(t *testing.T) {
	for _, extensions := range []string{avatar0, avatar1, `{"VRMC_vrm_animation": ` + table1 + `}`} {
		var got []string
		for _, joint := range open(t, avatar(extensions).glb()).Model.Skeleton.Joints {
			got = append(got, joint.HumanBone)
		}
		equal(t, got, []string{"leftUpperArm", "leftLowerArm", "leftThumbMetacarpal"})
	}
	for extensions, want := range map[string]string{
		`{"VRM": {"humanoid": {"humanBones": 7}}}`:                          "cannot be read",
		`{"VRMC_vrm": {"humanoid": {"humanBones": {"hips": {"node": 9}}}}}`: "there is no node 9",
	} {
		file, err := asset.OpenBytes(avatar(extensions).glb())
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(file.Warnings, "\n"); !strings.Contains(got, want) {
			t.Errorf("the warnings are %q, want %q", got, want)
		}
	}
}

// saveAvatar changes an avatar's joints, and returns the warnings and the extensions that are written.
func saveAvatar(t *testing.T, extensions string, change func([]skeleton.Joint)) (warnings, written string) {
	t.Helper()
	file, path := open(t, avatar(extensions).glb()), filepath.Join(t.TempDir(), "out.gltf")
	change(file.Model.Skeleton.Joints)
	all, err := file.Save(path, file.Model)
	if err != nil {
		t.Fatal(err)
	}
	var doc struct{ Extensions json.RawMessage }
	text, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(text, &doc) != nil {
		t.Fatal(err)
	}
	return strings.Join(all, "\n"), strings.Join(strings.Fields(string(doc.Extensions)), "")
}

func TestAForbiddenRestPoseWarns(t *testing.T) {
	for _, c := range []struct {
		extensions string
		axis       mgl32.Vec3
		want       string
	}{
		{avatar1, mgl32.Vec3{0, 0, 1}, "must rest in a T pose, and its leftUpperArm"},
		{avatar0, mgl32.Vec3{0, 0, 1}, "must rest in a T pose"},
		{avatar0, mgl32.Vec3{1, 0, 0}, `allows no rotation or scale at rest, and "arm"`},
		{avatar1, mgl32.Vec3{1, 0, 0}, ""},
	} {
		warnings, _ := saveAvatar(t, c.extensions, func(joints []skeleton.Joint) { joints[0].Rest.Rotation = mgl32.QuatRotate(0.7, c.axis) })
		if !strings.Contains(warnings, c.want) || c.want == "" && warnings != "" {
			t.Errorf("the warnings are %q, want %q", warnings, c.want)
		}
	}
}

func TestCollidersFollowTheShape(t *testing.T) {
	for extensions, want := range map[string]string{
		avatar0: `{"offset":{"x":0.4,"y":0.1,"z":0},"radius":0.2}`,
		avatar1: `{"offset":[0.2,0.1,0],"radius":0.2,"tail":[0.4,0.1,0]}`,
	} {
		_, written := saveAvatar(t, extensions, func(joints []skeleton.Joint) {
			joints[0].Rest.Scale, joints[1].Rest.Translation[0] = mgl32.Vec3{4, 4, 4}, 0.6
		})
		if !strings.Contains(written, want) {
			t.Errorf("got %s, want %s in it", written, want)
		}
	}
}
