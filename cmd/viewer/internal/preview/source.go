package preview

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/pairing"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/skeleton"
)

// A Source is the character that the first take's clip came from, on that take's left.
type Source struct {
	*state.State
	*service
	Pairing   *pairing.Pairing // Nil unless one shows.
	Posed     *skeleton.Pose
	Placement mgl32.Mat4

	takes     *Takes
	own       *skeleton.Pose // The target's.
	clip      int            // The one that the pairing has chosen.
	rig       *sinew.Rig     // Nil for a bare skeleton.
	character sinew.Character
}

// Retarget returns the file that the clip on show came from or, if there is no clip, the one that does not fit. It may be nil.
func (s *Source) Retarget() *library.Retarget {
	l := s.Library
	if clip := l.Clip(s.Clip); clip >= 0 {
		return l.Origins[clip].Retarget
	}
	unfit := slices.DeleteFunc(slices.Clone(l.Retargets), func(r *library.Retarget) bool { return r.Err == nil })
	if len(unfit) == 0 {
		return nil
	}
	return unfit[max(slices.IndexFunc(unfit, func(r *library.Retarget) bool { return r.Path == s.Unmatched }), 0)]
}

// Current returns the pairing, unless that is of a library that has just been replaced.
func (s *Source) Current() *pairing.Pairing {
	if p := s.Pairing; p != nil && p.Target.Library == s.Library {
		return p
	}
	return nil
}

func (s *Source) drop() {
	if s.rig != nil {
		s.rig.Remove()
	}
	s.Pairing, s.rig = nil, nil
}

// update follows the takes'.
func (s *Source) update() error {
	r := s.Retarget()
	if !s.ShowSource || r == nil || s.takes.animator.Running() {
		s.drop()
		return nil
	}
	var err error
	if s.Current() == nil || s.Pairing.Retarget != r {
		err = s.recast(r)
	}
	p, clip, time := s.Pairing, s.Library.Clip(s.Clip), s.ClipTime()
	if s.Pose != scene.Animated {
		clip = -1
	}
	if clip != s.clip {
		p.Choose(clip)
		s.clip = clip
	}
	// It keeps up with the clip itself, and not with what offsets and fades do to that.
	var keys *skeleton.Clip
	if clip >= 0 {
		keys = s.cast.keys(s.Clip, s.InPlace)
	}
	s.own.Sample(keys, time)
	p.Sample(s.Posed, time)
	s.Placement = mgl32.Translate3D(s.beside().Elem()).Mul4(p.Place(s.Posed, s.own))
	if s.rig != nil {
		s.character.Place(s.Placement)
		s.svc.Upload(s.Posed)
	}
	return err
}

// beside returns the way to it from the first take. At rest, both may have their arms out.
func (s *Source) beside() mgl32.Vec3 {
	way := s.takes.beside().Mul(-1)
	if s.clip < 0 {
		return way.Mul(max(way.Len(), 1.25*s.Library.Scale) / way.Len())
	}
	return way
}

// recast pairs the library with a file. If the service refuses that one's meshes, it goes without them.
func (s *Source) recast(r *library.Retarget) (err error) {
	s.drop()
	s.own = skeleton.NewPose(s.Library.Model, 0)
	s.Pairing, s.clip, s.Posed = pairing.New(s.Library, r), -1, skeleton.NewPose(r.Model, 0)
	if s.Pairing.Source.Bare() {
		return nil
	}
	still := *r.Model
	still.Clips = nil
	if s.rig, err = s.svc.Add(&still); err == nil {
		s.character, err = s.svc.Spawn(s.rig)
		s.Posed = skeleton.NewPose(r.Model, s.character.Slot())
	}
	return err
}

// ClipTime returns where the first take is in its clip.
func (s *Source) ClipTime() float64 {
	if layers := s.takes.blend(0, s.Time, false); len(layers) > 0 && len(layers[0].Plays) > 0 {
		return min(layers[0].Plays[0].Time, layers[0].Plays[0].Clip.Duration)
	}
	return 0
}

// JointPosition returns where one of its joints is in the world.
func (s *Source) JointPosition(joint int) mgl32.Vec3 {
	return s.Placement.Mul4x1(s.Posed.Matrices[joint].Col(3)).Vec3()
}

// box returns the one about it, which is empty if it does not show.
func (s *Source) box() sinew.Box {
	box := library.EmptyBox
	if s.Pairing == nil {
		return box
	}
	for joint, isBone := range s.Pairing.Source.Bones {
		if isBone {
			box = library.Grow(box, s.JointPosition(joint))
		}
	}
	if box = moved(box, mgl32.Vec3{}, 0.05*s.Library.Scale); s.rig != nil {
		box = library.Join(box, s.character.Bounds())
	}
	return box
}
