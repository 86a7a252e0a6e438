package session

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"

	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
)

// The file stands for those that users have, so it must never be edited.
func TestVersion1ScenesStillOpen(t *testing.T) {
	path := library.Absolute("../../../../testdata/scene-v1.json")
	want := scene.File{Scene: scene.Scene{
		Files: []string{"demo"}, Clip: "walk", Compare: "run", Time: 0.25, Speed: 0.5, Paused: true, Once: true, Range: [2]float64{0.125, 0.75},
		Camera: scene.Camera{Target: mgl32.Vec3{0, 1, 0}, Distance: 6, Yaw: 0.5, Pitch: 0.25, FieldOfView: 0.75, Orthographic: true},
		Follow: true, Pose: scene.Rest, InPlace: true, Joint: "hand.r", Overlays: []string{scene.Skeleton},
		Setup: scene.Setup{
			Hidden: []string{"hair"}, Crowd: 3, CrowdClip: "idle",
			Fade: scene.Fade{To: "idle", Start: 0.5, Duration: 0.25}, Layers: []scene.Layer{{Clip: "wave", Weight: 0.5, Mask: "spine", Additive: true}},
			Morphs: map[string]float32{"smile": 0.5}, Proportions: map[string]scene.Proportion{"shin.l": {Length: 1.5, Scale: 1.25}},
			Expressions: map[string]float32{},
			Targets:     []scene.Target{{Joint: "neck", Look: true, Position: mgl32.Vec3{1, 2, 3}, Weight: 1}},
		},
		Graph: filepath.Join(filepath.Dir(path), "scene-v1.graph.json"), Parameters: map[string]float32{"pace": 2}},
		Zones:   []scene.Zone{{Nodes: []mgl32.Vec3{{4, 0, 0}, {8, 0, 0}, {8, 0, 4}}, Model: "demo", Clips: []string{"wave"}, Density: 0.5, Seed: 7}},
		Preview: &scene.Draft{Zone: scene.Zone{Nodes: []mgl32.Vec3{{4, 0, 0}}, Density: 1}, ID: 1, Drawing: true},
	}
	got, err := scene.Read(path)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	b := newBench(t).open(path)
	b.expect(b.Animator.Running() && b.Crowds.ZonePopulation(1) > 0 && b.Zones.Draft().ID == 1, "its graph, zone and preview", b.Crowds.Population(), b.Zones.Draft())
}

// Release 1 named a clip that clashed after its file's whole path.
func TestVersion1ScenesFindClipsThatClashed(t *testing.T) {
	b := newBench(t)
	b.save("post.glb", post(2))
	other := b.save("slide.glb", post(4))
	b.open(b.write("old.json", fmt.Sprintf(`{"files": ["post.glb", "slide.glb"], "clip": %q, "compare": %q}`, other+"/slide", other+"/rise")))
	b.expect(b.Library.Clip(b.Clip) == 2 && b.Library.Clip(b.Compare) == 3, "the second file's clips", b.Clip, b.Compare)
}
