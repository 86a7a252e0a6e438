package preview

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
)

// following is the state of a camera that keeps up with the root.
type following struct {
	started bool
	root    mgl32.Vec3 // Where that was.
}

func (s *Stage) aimCamera() {
	f := &s.view.Framing
	if f.Placed {
		f.Placed, s.following.started = false, false
	}
	if f.Wanted {
		f.Wanted, s.following.started = s.waiting && f.Crowds, false
		s.Camera = scene.Camera(s.view.Lens().Framing(s.Subject(), s.view.Aspect()))
	}
	if gathered := s.Crowds.groups[gathering]; f.Gathering && gathered != nil {
		f.Gathering, s.Camera = s.Crowds.grows(gathered), scene.Camera(gathered.Camera(s.view.Aspect()))
	}
	if s.Follow {
		root := s.pivot()
		if root[1] = 0; s.following.started {
			s.Camera.Target = s.Camera.Target.Add(root.Sub(s.following.root))
		}
		s.following.root = root
	}
	s.following.started = s.Follow
}

// pivot returns where the joint is that the camera follows.
func (s *Stage) pivot() mgl32.Vec3 {
	clip := s.timeline.Keys()
	if s.Animator.Running() {
		clip = nil
	}
	return s.Takes.JointPosition(s.Library.PivotOf(clip))
}

// ToggleFollow makes the camera keep up with the root, or stay.
func (s *Stage) ToggleFollow() {
	if s.Follow = !s.Follow; s.Follow {
		root := s.pivot()
		s.Camera.Target[0], s.Camera.Target[2] = root.X(), root.Z()
	}
}

// FrameSelected fits the selected joint in the viewport, with the bones that meet there. With none selected, it frames all.
func (s *Stage) FrameSelected() {
	joint := s.Selected()
	if joint < 0 {
		s.view.Frame()
		return
	}
	centre, radius := s.Takes.JointPosition(joint), 0.04*s.Library.Scale
	for i, other := range s.Library.Model.Skeleton.Joints {
		if other.Parent == joint || i == s.Library.Model.Skeleton.Joints[joint].Parent && s.Library.Bones[i] {
			radius = max(radius, min(s.Takes.JointPosition(i).Sub(centre).Len(), 0.3*s.Library.Scale))
		}
	}
	s.Camera = scene.Camera(s.view.Lens().Framing(moved(sinew.Box{}, centre, radius), s.view.Aspect()))
}

// Subject returns what to frame: the crowds, and each take all through its clip. One that goes far is followed instead.
func (s *Stage) Subject() sinew.Box {
	box := library.Join(s.Crowds.box(), s.Source.box())
	for _, t := range s.Takes.Active() {
		now := s.Takes.BoxOf(t)
		if s.Animator.Running() { // There is no telling what it will play, so leave room for a jump.
			now.Max[1] += 0.25 * s.Library.Scale
		}
		box = library.Join(box, now)
		clip := s.cast.keys([]string{s.Clip, s.Compare}[t.Index], s.InPlace)
		if clip == nil || s.Pose != scene.Animated || s.Animator.Running() {
			continue
		}
		whole, bones := s.Library.ClipBox(clip), s.Library.BoneBox(s.Takes.PoseOf(t))
		if whole.Max.Sub(whole.Min).Len() > 2*s.Library.Scale && s.Library.Root >= 0 {
			s.Follow = true
		}
		// The skin goes about as far beyond where it is now as the bones do.
		reach := sinew.Box{Min: now.Min.Add(whole.Min.Sub(bones.Min)), Max: now.Max.Add(whole.Max.Sub(bones.Max))}
		if s.Follow {
			reach.Min[0], reach.Min[2], reach.Max[0], reach.Max[2] = now.Min.X(), now.Min.Z(), now.Max.X(), now.Max.Z()
		}
		box = library.Join(box, reach)
		if t.Index == 0 && s.Source.Pairing != nil {
			box = library.Join(box, moved(reach, s.Source.beside(), 0))
		}
	}
	return box
}
