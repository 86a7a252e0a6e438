package ui

import (
	"image"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/gizmo"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
)

var capture, _ = filepath.Abs("../../../../docs/testdata/walk.bvh")

// over returns the move to a point of the world, or some way from it in the picture.
func (u *user) over(at mgl32.Vec3, right, down float32) Move {
	place, _ := u.s.View.Project(at)
	return Move(point(u.layout.Viewport.Min).Plus(xy(place.X()+right, place.Y()+down)))
}

func TestAJointIsTurnedMovedAndTyped(t *testing.T) {
	u := newUser(t)
	s := u.s
	s.Timeline.Play("idle")
	s.Joint, s.Paused = "forearm.l", true
	for _, key := range []string{"1", "R", "K"} {
		u.key(key)
	}
	hand := s.Library.Joint("hand.l")
	elbow, wrist := s.Takes.JointPosition(s.Selected()), s.Takes.JointPosition(hand)
	const corner = gizmo.Radius * 0.707
	ctrl := Modifiers{Ctrl: true}
	u.send(u.over(elbow, corner, corner), Button{0, true, ctrl}, u.over(elbow, 90, 0))
	u.send(u.over(elbow, 100, -98), Button{0, false, ctrl})
	want := elbow.Add(mgl32.Rotate3DZ(90 * space.Degree).Mul3x1(wrist.Sub(elbow)))
	u.expect(s.Takes.JointPosition(hand).Sub(want).Len() < 1e-4 && s.Joint == "forearm.l", "a quarter turn about Z", s.Takes.JointPosition(hand), want)

	u.key("G")
	u.send(u.over(elbow, 0, -50), Button{Down: true}, u.over(elbow, 30, -90))
	moved := s.Takes.JointPosition(s.Selected()).Sub(elbow)
	u.expect(moved.Y() > 0.05 && space.Level(moved).Len() < 1e-4, "straight up", moved)
	u.key("Escape")
	u.send(u.over(elbow, 30, -120), Button{})
	u.expect(s.Offsets[0].Move == mgl32.Vec3{} && s.Joint == "forearm.l", "Escape takes that drag back", s.Offsets)

	field := u.layout.Right.Min.Add(image.Pt(195, 136)) // The local rotation about Y.
	u.send(Move(point(field)), Button{0, true, ctrl}, Button{0, false, ctrl}, Key{})
	u.write("35")
	u.key("Enter")
	pose, _ := s.Takes.ShownPose()
	typed := pose.Locals[s.Selected()]
	u.expect(mgl32.Abs(space.Euler(typed.Rotation).Y()-35) < 0.01 && len(s.Edits.Steps()) == 0, "a typed angle", space.Euler(typed.Rotation))

	u.key("Enter")
	step := u.lastStep()
	pose, _ = s.Takes.ShownPose()
	u.expect(len(step.Offsets) == 1 && len(s.Offsets) == 0 && space.Angle(pose.Locals[s.Selected()].Rotation, typed.Rotation) < 1e-3, "Enter applies it to the clip", step)
	for range 3 {
		u.key("Ctrl+Z")
	}
	u.expect(s.Takes.JointPosition(hand).Sub(wrist).Len() < 1e-5 && !s.Unsaved(), "the step, the typing and the drag are a change each", s.Offsets)
}

func TestJointsAreMappedByClicks(t *testing.T) {
	u := newUser(t)
	s, m := u.s, u.s.Mapper
	s.Open([]string{capture}, false, nil)
	u.settle()
	s.Pose, s.Paused = scene.Rest, true
	u.key("V")
	u.key("1")
	click := func(at mgl32.Vec3) {
		u.send(u.over(at, 0, 0), Button{Down: true}, Button{})
		u.settle()
	}
	theirs := func(name string) mgl32.Vec3 { return s.Stage.Source.JointPosition(m.Pairing().Source.Joint(name)) }
	own := func(name string) mgl32.Vec3 { return s.Takes.JointPosition(s.Library.Joint(name)) }

	click(own("neck"))
	u.expect(m.Role == humanoid.Neck && len(s.Edits.Steps()) == 0, "a click on the target alone only selects", m.Role)
	click(theirs("Head"))
	click(own("neck"))
	to := m.Pairing().Target
	u.expect(to.Name(humanoid.Head) == "neck" && to.Name(humanoid.Neck) == "", "the neck follows the head", to.Rig)
	u.key("Delete")
	u.settle()
	u.expect(m.Pairing().Target.Name(humanoid.Head) == "", "Delete unmaps it", m.Pairing().Target.Rig)
	u.key("Ctrl+Z")
	u.key("Ctrl+Z")
	u.expect(m.Pairing().Target.Name(humanoid.Head) == "head" && !s.Unsaved(), "both are undone", m.Pairing().Target.Rig)

	u.click(u.layout.Right.Min.Add(image.Pt(40, 252))) // The list's fourth row.
	click(own("chest"))
	u.expect(m.Pairing().Target.Name(humanoid.Chest) == "chest" && !m.Armed, "a role of the list, and then its joint", m.Role, m.Pairing().Target.Rig)
	u.key("V")
	u.expect(m.Pairing() == nil && !m.Active, "V hides the source")
}
