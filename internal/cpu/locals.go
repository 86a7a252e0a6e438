package cpu

import (
	"unsafe"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/skeleton"
)

// Locals are one character's joints in their parents' spaces. The zero value has none.
type Locals struct {
	rig    *rigPlan
	reach  reach // Beyond it the joints are at rest, which only [Host.Blend] fills in.
	floats []float32
}

func (l *Locals) fit(rig *rigPlan) {
	l.rig = rig
	if len(l.floats) < len(rig.rest) {
		l.floats = resized(nil, len(rig.rest))
	}
}

func (l *Locals) set(rig *rigPlan, reach reach, pose []float32) {
	l.fit(rig)
	l.reach = reach
	rig.copyRotations(l.floats, pose)
	rig.copyVectors(l.floats, pose, reach)
}

// prefetch asks for what set last wrote.
func (l *Locals) prefetch() {
	if l.rig == nil {
		return
	}
	planes, group := &l.rig.planes, kernel.VectorRows*l.rig.width
	prefetch.All(l.floats[:planes[skeleton.Translation]+l.reach.moved*group])
	prefetch.All(l.floats[planes[skeleton.Scale]:][:l.reach.scaled*group])
}

// Joint gives a joint's transform, with a rotation of unit length.
func (l *Locals) Joint(to *posemath.Transform, joint int) {
	l.rig.loadJoint(to, l.floats, l.reach, joint)
	to.Rotation = to.Rotation.Unit()
}

// ToLane puts some joints of a pose that [Host.Blend] gave in a lane of the IK kernels, with rotations of any length.
// It reports whether the kernels can take their scales.
func (l *Locals) ToLane(to []kernel.IKJoint, lane int, joints []uint16) (ok bool) {
	places, pose := l.rig.places, l.rig.rowsOf(l.floats)
	ok, to = true, to[:len(joints)]
	for i, joint := range joints {
		j, at := to[i].From(lane), &places[joint]
		q, t, s := at.rotation, at.translation, at.scale
		j.Rotation[0][0], j.Rotation[1][0], j.Rotation[2][0], j.Rotation[3][0] = *q.in(pose.x), *q.in(pose.y), *q.in(pose.z), *q.in(pose.w)
		j.Translation[0][0], j.Translation[1][0], j.Translation[2][0] = *t.in(pose.x), *t.in(pose.y), *t.in(pose.z)
		scale := posemath.Vec3{X: *s.in(pose.x), Y: *s.in(pose.y), Z: *s.in(pose.z)}
		j.Scale[0][0], j.Scale[1][0], j.Scale[2][0] = scale.X, scale.Y, scale.Z
		if !kernel.EvenScale(scale) {
			ok = false
		}
	}
	return ok
}

// rows point to where a pose has each number of its first joint's rotation. One offset from each leads to a rotation or a vector.
type rows struct{ x, y, z, w *float32 }

func (r *rigPlan) rowsOf(pose []float32) rows {
	x := &pose[0]
	return rows{x, next(x, r.width), next(x, 2*r.width), next(x, 3*r.width)}
}

// A jointPlace says where a pose has one joint, and what it is at rest.
type jointPlace struct {
	rotation, translation, scale offset
	group                        int32
	restTranslation, restScale   posemath.Vec3
}

// An offset counts floats into a pose. Checking each against the pose's length would double the cost of moving a joint.
type offset int32

func (o offset) in(pose *float32) *float32 { return next(pose, int(o)) }

func next(number *float32, by int) *float32 {
	return (*float32)(unsafe.Add(unsafe.Pointer(number), 4*by))
}

func loadVector(x *float32, width int) posemath.Vec3 {
	return posemath.Vec3{X: *x, Y: *next(x, width), Z: *next(x, 2*width)}
}

func storeVector(x *float32, width int, v posemath.Vec3) {
	*x, *next(x, width), *next(x, 2*width) = v.X, v.Y, v.Z
}

func (p *jointPlace) rotationIn(pose *float32, width int) posemath.Quat {
	q := p.rotation.in(pose)
	return posemath.Quat{X: *q, Y: *next(q, width), Z: *next(q, 2*width), W: *next(q, 3*width)}
}

func (p *jointPlace) translationIn(pose *float32, reach reach, width int) posemath.Vec3 {
	if int(p.group) < reach.moved {
		return loadVector(next(pose, int(p.translation)), width)
	}
	return p.restTranslation
}

func (p *jointPlace) scaleIn(pose *float32, reach reach, width int) posemath.Vec3 {
	if int(p.group) < reach.scaled {
		return loadVector(next(pose, int(p.scale)), width)
	}
	return p.restScale
}

// loadJoint takes a joint out of the lanes of a pose that is filled in as far as a reach.
// It goes field by field, since copying a whole struct just after writing its parts stalls the processor.
func (r *rigPlan) loadJoint(to *posemath.Transform, pose []float32, reach reach, joint int) {
	place, w := &r.places[joint], r.width
	q := place.rotation.in(&pose[0])
	to.Rotation = posemath.Quat{X: *q, Y: *next(q, w), Z: *next(q, 2*w), W: *next(q, 3*w)}
	to.Translation, to.Scale = place.translationIn(&pose[0], reach, w), place.scaleIn(&pose[0], reach, w)
}

// applyOverrides changes some joints of a pose. Beyond the reach they must be at rest, but for their rotations.
func (r *rigPlan) applyOverrides(pose []float32, reach reach, overrides []frame.Override) {
	for len(overrides) > 0 {
		if overrides[0].Weight == 1 {
			overrides = overrides[r.replace(r.rowsOf(pose), overrides):]
			continue
		}
		var local posemath.Transform
		o := &overrides[0]
		r.loadJoint(&local, pose, reach, int(o.Joint))
		o.Apply(&local)
		r.places[int(o.Joint)].store(r.rowsOf(pose), &local.Translation, &local.Rotation, &local.Scale)
		overrides = overrides[1:]
	}
}

// replace applies overrides for as long as they have weight 1, as all of a stack's have, and returns how many those are.
func (r *rigPlan) replace(pose rows, overrides []frame.Override) (count int) {
	for places := r.places; count < len(overrides) && overrides[count].Weight == 1; count++ {
		o := &overrides[count]
		at := &places[int(o.Joint)]
		q, t, s := at.rotation, at.translation, at.scale
		*q.in(pose.x), *q.in(pose.y), *q.in(pose.z), *q.in(pose.w) = o.Rotation.X, o.Rotation.Y, o.Rotation.Z, o.Rotation.W
		*t.in(pose.x), *t.in(pose.y), *t.in(pose.z) = o.Translation.X, o.Translation.Y, o.Translation.Z
		*s.in(pose.x), *s.in(pose.y), *s.in(pose.z) = o.Scale.X, o.Scale.Y, o.Scale.Z
	}
	return count
}

func (p *jointPlace) store(pose rows, translation *posemath.Vec3, rotation *posemath.Quat, scale *posemath.Vec3) {
	q, t, s := p.rotation, p.translation, p.scale
	*q.in(pose.x), *q.in(pose.y), *q.in(pose.z), *q.in(pose.w) = rotation.X, rotation.Y, rotation.Z, rotation.W
	*t.in(pose.x), *t.in(pose.y), *t.in(pose.z) = translation.X, translation.Y, translation.Z
	*s.in(pose.x), *s.in(pose.y), *s.in(pose.z) = scale.X, scale.Y, scale.Z
}

// fillRest puts at rest the vectors of a pose that are beyond one reach, and within another.
func (r *rigPlan) fillRest(pose []float32, beyond, within reach) {
	group := kernel.VectorRows * r.width
	if first := r.planes[skeleton.Translation]; beyond.moved < within.moved {
		copy(pose[first+beyond.moved*group:first+within.moved*group], r.rest[first+beyond.moved*group:])
	}
	if first := r.planes[skeleton.Scale]; beyond.scaled < within.scaled {
		copy(pose[first+beyond.scaled*group:first+within.scaled*group], r.rest[first+beyond.scaled*group:])
	}
}

func (r *rigPlan) copyRotations(to, from []float32) { copy(to[:r.planes[skeleton.Translation]], from) }

// copyVectors copies all of a pose that is within a reach, but for its rotations.
func (r *rigPlan) copyVectors(to, from []float32, reach reach) {
	planes, group := &r.planes, kernel.VectorRows*r.width
	if reach.moved > 0 {
		copy(to[planes[skeleton.Translation]:][:reach.moved*group], from[planes[skeleton.Translation]:])
	}
	if reach.scaled > 0 {
		copy(to[planes[skeleton.Scale]:][:reach.scaled*group], from[planes[skeleton.Scale]:])
	}
	if r.Morphs > 0 {
		copy(r.weights(to), r.weights(from))
	}
}

// weights returns the morph weights of a pose.
func (r *rigPlan) weights(pose []float32) []float32 {
	return pose[r.planes[skeleton.MorphWeight]:][:r.Morphs]
}
