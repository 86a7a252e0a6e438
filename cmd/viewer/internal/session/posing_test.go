package session

import (
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
)

func TestOffsetsLieOverWhatPlaysUntilTheyAreApplied(t *testing.T) {
	b := postBench(t)
	b.Timeline.Seek(0.5)
	want := mgl32.Vec3{-2, 1, 0} // The post has slid to 1. It falls to the left, and is lifted.
	b.Poser.SetOffset(bake.JointOffset{Joint: "base", Rotate: mgl32.Vec3{0, 0, 90}, Move: mgl32.Vec3{0, 1, 0}})
	b.expectTop("the offset", want)
	b.expect(b.Unsaved(), "it is work to be saved")

	path := filepath.Join(b.folder, "posed.scene.json")
	b.must(b.Save(path))
	b.open(path)
	b.expectTop("from a scene", want)
	b.expect(!b.Unsaved(), "which has saved it")
	b.Pose = scene.Rest
	b.expectTop("over the rest pose", mgl32.Vec3{-3, 1, 0})
	b.Pose = scene.Animated

	b.edit(bake.Edit{Offsets: b.Offsets}, b.Clip)
	b.expectTop("applied", want)
	b.expect(len(b.Offsets) == 0, "the clip alone has it", b.Offsets)
	b.expectSameBytes()
	b.must(b.Undo())
	b.expectTop("undone", want)
	b.expect(len(b.Offsets) == 1 && len(b.Edits.Steps()) == 0, "it is an offset again", b.Offsets)

	b.Joint = "top"
	pose, _ := b.Takes.ShownPose()
	local := pose.Locals[b.Selected()]
	local.Rotation = mgl32.QuatRotate(mgl32.DegToRad(120), mgl32.Vec3{0, 1, 0})
	b.Poser.SetLocal(local)
	b.expect(b.Poser.Offset() == bake.JointOffset{Joint: "top", Rotate: mgl32.Vec3{0, 120, 0}}, "a twist past a quarter turn reads plainly", b.Poser.Offset())
}
