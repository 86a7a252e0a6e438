// Package pairing compares a retargeted clip with its source: which joints have which
// roles, how to stand the one beside the other, and when each touches the floor.
package pairing

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A Pairing is a source and the character that takes its clips.
type Pairing struct {
	Retarget       *library.Retarget
	Source, Target *Side
	Origin         library.Origin // Of the clip that is chosen.

	travel mgl32.Mat4 // From the source's model space to the target's, in which the two go equally far.
	start  mgl32.Vec3 // Where that puts the source's pelvis as the clip starts.
	grow   float32    // How much larger than that it is shown.
}

// A Side is one of the two.
type Side struct {
	*library.Library
	Rig      humanoid.Rig
	Contacts []Contact // In the clip that is chosen. Only a humanoid has any.

	body  *anatomy.Body // Nil unless it is a humanoid.
	floor float32       // The clip's, in body space.
}

// New measures the two bodies as retargeting has. No clip is chosen.
func New(target *library.Library, r *library.Retarget) *Pairing {
	p := &Pairing{Retarget: r, Source: &Side{Library: r.Alone()}, Target: &Side{Library: target}}
	whole, err := bake.MatchJoints(r.Target, []*skeleton.Model{r.Model}, r.Options.Joints)
	if err != nil { // The step has failed for it, and says why.
		whole = &bake.JointMap{Sources: []bake.Roles{nil}}
	}
	reference := r.Options.Reference
	if p.Source.measure(whole.Sources[0], reference) {
		reference = nil
	}
	p.Target.measure(whole.Target, reference)
	p.Source.dropStrays()
	p.Choose(-1)
	return p
}

// measure reports whether the reference, which may be nil, is a pose of this side.
func (s *Side) measure(roles bake.Roles, reference *skeleton.Pose) (adopted bool) {
	for role := range humanoid.Count {
		s.Rig[role] = -1
		if name := roles[role.String()]; name != "" {
			s.Rig[role], _ = s.Model.Skeleton.Find(name) // It gives -1 for one that is not there.
		}
	}
	var hints anatomy.Hints
	if reference != nil && len(s.Rig.Missing()) == 0 {
		hints.Reference, adopted = anatomy.Adopt(s.Model, s.Rig, reference)
	}
	s.body, _ = anatomy.NewBody(s.Model, s.Rig, hints) // Other creatures are shown too.
	return adopted
}

// dropStrays leaves only the body of a bare humanoid, whose file may also have cameras, lights and markers far from it.
func (s *Side) dropStrays() {
	if s.body == nil || !s.Bare() {
		return
	}
	for joint := range s.Bones {
		owner := s.body.Owner(joint)
		s.Bones[joint] = owner >= 0 && (s.body.Bones[owner].Role != humanoid.Root || joint == s.Rig[humanoid.Root])
	}
}

// Role returns that of a joint, or [anatomy.NoRole].
func (s *Side) Role(joint int) humanoid.Role {
	if joint < 0 {
		return anatomy.NoRole
	}
	return humanoid.Role(slices.Index(s.Rig[:], joint))
}

// Name returns that of a role's joint, or "".
func (s *Side) Name(role humanoid.Role) string {
	if role == anatomy.NoRole || s.Rig[role] < 0 {
		return ""
	}
	return s.JointNames[s.Rig[role]]
}

// frame returns the matrix to model space from one in which it stands at the origin and faces +Z.
func (s *Side) frame() mgl32.Mat4 {
	if s.body != nil {
		return s.body.Frame()
	}
	front := s.Model.Facing()
	return mgl32.Translate3D(0, s.Ground, 0).Mul4(mgl32.HomogRotate3DY(space.Atan2(front.X(), front.Z())))
}

// hips returns the point between the legs and the way from the right one to the left or, with no legs, the pivot and 0.
func (s *Side) hips(pose *skeleton.Pose, legs bool) (middle, across mgl32.Vec3) {
	if !legs {
		return space.Position(pose.Matrices[s.PivotOf(nil)]), across
	}
	at := func(side humanoid.Side) mgl32.Vec3 {
		return space.Position(pose.Matrices[s.Rig[side.Of(humanoid.UpperLeg)]])
	}
	return at(humanoid.Left).Add(at(humanoid.Right)).Mul(0.5), at(humanoid.Left).Sub(at(humanoid.Right))
}

// height returns about how tall it stands.
func (s *Side) height() float32 {
	if s.body == nil || !s.Bare() {
		return s.Scale
	}
	return 2 * s.body.Stature
}

func (p *Pairing) humanoids() bool { return p.Source.body != nil && p.Target.body != nil }

// Choose takes the target's clip of an index, which must have come from the source, or with -1 none.
func (p *Pairing) Choose(clip int) {
	from, to := p.Source, p.Target
	var keys *skeleton.Clip
	if p.Origin = (library.Origin{}); clip >= 0 {
		p.Origin, keys = to.Origins[clip], to.Model.Clips[clip]
	}
	if root := from.Rig[humanoid.Root]; root >= 0 && root != from.Rig[humanoid.Hips] && from.body != nil && from.Bare() {
		// One that the hips leave behind would be a bone as long as the capture's stage.
		from.Bones[root] = p.Origin.Take == nil || from.RootOf(p.Origin.Take) != from.Rig[humanoid.Hips]
	}
	from.findContacts(p.Origin.Take)
	to.findContacts(keys)
	scale := to.height() / from.height()
	if p.grow = 1; p.humanoids() {
		p.grow, scale = scale*from.body.Leg/to.body.Leg, to.body.Leg/from.body.Leg
	}
	p.travel = to.frame().Mul4(mgl32.Scale3D(scale, scale, scale)).Mul4(mgl32.Translate3D(0, -from.floor, 0)).Mul4(from.frame().Inv())

	pose := skeleton.NewPose(from.Model, 0)
	hipsAt := func(time float64) (middle, across mgl32.Vec3) {
		p.Sample(pose, time)
		middle, across = from.hips(pose, p.humanoids())
		return mgl32.TransformCoordinate(middle, p.travel), mgl32.TransformNormal(across, p.travel)
	}
	if p.Origin.Edited { // It may have been turned.
		own := skeleton.NewPose(to.Model, 0)
		own.Sample(keys, 0)
		_, wanted := to.hips(own, p.humanoids())
		_, got := hipsAt(0)
		p.travel = mgl32.HomogRotate3DY(space.About(space.Up, got, wanted)).Mul4(p.travel)
	}
	p.start, _ = hipsAt(0)
	// It is as tall as the target, unless it goes so far that it would then fall behind or run ahead.
	const steps, apart = 16, 0.2 // Of the target's height.
	for step := 1; keys != nil && step <= steps; step++ {
		at, _ := hipsAt(keys.Duration * float64(step) / steps)
		spare := apart * to.Scale / max(space.Level(at.Sub(p.start)).Len(), mgl32.MinNormal)
		p.grow = mgl32.Clamp(p.grow, 1-spare, 1+spare)
	}
}

// SourceTime returns the moment of the source's clip that one of the target's was made from.
func (p *Pairing) SourceTime(time float64) float64 {
	if p.Origin.Take == nil {
		return 0
	}
	return math.Max(0, math.Min(p.Origin.Start+p.Origin.Rate*time, p.Origin.Take.Duration))
}

// Sample sets a pose of the source to go with the target's at a time. With no clip, it is the pose in which the source stands straight.
func (p *Pairing) Sample(pose *skeleton.Pose, time float64) {
	if body := p.Source.body; p.Origin.Take == nil && body != nil {
		copy(pose.Locals, body.Neutral.Locals)
		pose.Compose()
		return
	}
	pose.Sample(p.Origin.Take, p.SourceTime(time))
}

// Place returns the matrix that puts a pose of the source where one of the target is: upright, facing
// its way, and on its floor. What has been taken out of the target's travel is taken out of the source's.
func (p *Pairing) Place(source, target *skeleton.Pose) mgl32.Mat4 {
	theirs, _ := p.Source.hips(source, p.humanoids())
	own, _ := p.Target.hips(target, p.humanoids())
	pivot := mgl32.Vec3{p.start.X(), space.Position(p.Target.frame()).Y(), p.start.Z()}
	shift := space.Level(own.Sub(mgl32.TransformCoordinate(theirs, p.travel))).Add(pivot)
	return mgl32.Translate3D(shift.Elem()).Mul4(mgl32.Scale3D(p.grow, p.grow, p.grow)).Mul4(mgl32.Translate3D(pivot.Mul(-1).Elem())).Mul4(p.travel)
}
