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
	reach  reach // Beyond it, floats is not filled in and the joints are at rest.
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

// ToLane puts some joints in a lane of the IK kernels, with rotations of any length. It reports whether the kernels can take their scales.
func (l *Locals) ToLane(to []kernel.IKJoint, lane int, joints []uint16) (ok bool) {
	places, pose, w := l.rig.places, &l.floats[0], l.rig.width
	ok, to = true, to[:len(joints)]
	for i, joint := range joints {
		j, at := to[i].From(lane), places[joint].offsets
		q, t, s := at.rotation.in(pose), &places[joint].restTranslation, places[joint].restScale
		j.Rotation[0][0], j.Rotation[1][0], j.Rotation[2][0], j.Rotation[3][0] = *q, *next(q, w), *next(q, 2*w), *next(q, 3*w)
		if int(at.group) < l.reach.moved {
			t := at.translation.in(pose)
			j.Translation[0][0], j.Translation[1][0], j.Translation[2][0] = *t, *next(t, w), *next(t, 2*w)
		} else {
			j.Translation[0][0], j.Translation[1][0], j.Translation[2][0] = t.X, t.Y, t.Z
		}
		if int(at.group) < l.reach.scaled {
			s = loadVector(at.scale.in(pose), w)
		}
		j.Scale[0][0], j.Scale[1][0], j.Scale[2][0] = s.X, s.Y, s.Z
		if !kernel.EvenScale(s) {
			ok = false
		}
	}
	return ok
}

// A jointPlace says where a pose has one joint, and what it is at rest.
type jointPlace struct {
	offsets
	restTranslation, restScale posemath.Vec3
}

type offsets struct {
	rotation, translation, scale offset
	group                        int32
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
	var local posemath.Transform
	first, w := &pose[0], r.width
	for i := range overrides {
		o := &overrides[i]
		place, translation, rotation, scale := &r.places[int(o.Joint)], &o.Translation, &o.Rotation, &o.Scale
		if o.Weight != 1 {
			r.loadJoint(&local, pose, reach, int(o.Joint))
			o.Apply(&local)
			translation, rotation, scale = &local.Translation, &local.Rotation, &local.Scale
		}
		q := place.rotation.in(first)
		*q, *next(q, w), *next(q, 2*w), *next(q, 3*w) = rotation.X, rotation.Y, rotation.Z, rotation.W
		if int(place.group) < reach.moved {
			storeVector(place.translation.in(first), w, *translation)
		}
		if int(place.group) < reach.scaled {
			storeVector(place.scale.in(first), w, *scale)
		}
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
