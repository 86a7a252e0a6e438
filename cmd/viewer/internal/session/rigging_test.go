package session

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/render"
)

func TestScrubbedSpringsAreThoseThatPlay(t *testing.T) {
	b := newBench(t).open(modelfile.DemoAvatar)
	b.Timeline.Play("run")
	b.settle()
	hem := func() mgl32.Vec3 { return b.Takes.JointPosition(b.Library.Joint("cape4.m")) }
	for range 90 {
		b.Update(1.0 / 60)
	}
	played := hem()
	b.Timeline.Seek(0.1)
	b.settle()
	b.Timeline.Seek(0.3)
	b.settle()
	b.expect(hem().Sub(played).Len() < 0.005, "the hem is where playing took it", hem(), played)
	b.NoSprings = true
	b.settle()
	b.expect(hem().Sub(played).Len() > 0.05, "a still cape is elsewhere", hem(), played)
}

// The file stands for those that users have, so it must never be edited.
func TestVersion2ScenesStillOpen(t *testing.T) {
	b := newBench(t).open("../../../../testdata/scene-v2.json")
	pose, _ := b.Takes.ShownPose()
	b.expect(b.NoSprings && b.NoSunkenTint && slices.Equal(pose.Weights, []float32{0, 0.75, 0}), "a still cape and a smile", b.NoSprings, pose.Weights)
	b.expect(b.Library.Clip("sprint") >= 0 && filepath.IsAbs(b.Output) && *b.Compress && !b.Unsaved(), "its steps, and how it is saved", b.Library.ClipNames, b.Output)
	offsets := []bake.JointOffset{{Joint: "head", Rotate: mgl32.Vec3{10, 20, 30}, Move: mgl32.Vec3{0, 0.125, 0}}}
	b.expect(b.ShowSource && len(b.Library.Retargets) == 1 && slices.Equal(b.Offsets, offsets), "its source and its offset", b.Library.Retargets, b.Offsets)
	reaches := func(from mgl32.Vec3, distance float32) bool {
		return slices.ContainsFunc(b.Picture.Scene().OnTop.Lines, func(l render.Line) bool { return mgl32.Abs(l.From.Sub(from).Len()-distance) < 1e-4 })
	}
	thigh := b.Takes.JointPosition(b.Library.Joint("thigh.l"))
	b.expect(reaches(b.Takes.JointPosition(b.Library.Joint("cape2.l")), 0) && reaches(thigh, 0.1), "a chain and a capsule are drawn")
	b.Overlays = nil
	b.expect(!reaches(thigh, 0.1), "nothing is drawn without the overlay")
}

func TestFrontShowsAModelsFace(t *testing.T) {
	b := newBench(t)
	b.open(b.write("old.gltf", `{"asset": {"version": "2.0"}, "extensions": {"VRM": {}}, "nodes": [{"children": [1]}, {"translation": [0, 1, 0]}]}`))
	for _, view := range []string{viewport.ThreeQuarter, viewport.Front} {
		if view == viewport.Front { // The first is how a model opens.
			b.View.SetView(view)
		}
		b.settle()
		b.expect(b.View.Lens().Eye().Z() < -1, view+" looks at a VRM 0.x from -Z", b.View.Lens().Eye())
	}
}
