package cpu

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/skeleton"
)

// Quads has a bit for each four joints. The last stands for all from there on.
type Quads uint64

// EveryQuad is every joint.
const EveryQuad = ^Quads(0)

// QuadOf returns the quad that has a joint.
func QuadOf(joint int) Quads { return 1 << min(uint(joint)/frame.EntryQuad, 63) }

// A cache is what the host has worked out for one character. Each of its two
// results takes memory only once it has been asked for.
type cache struct {
	// asked is the last pass in which the matrices were asked for. If that is this one, they can be read without the lock.
	asked    atomic.Uint32
	readable atomic.Uint64 // A copy of wanted, for those readers.
	matrices []frame.Affine
	weights  []float32
	storage  []float32 // Of those two, after an identity, as a SoloJob lays them out.
	early    uint32    // The last pass in which they were needed before the back end ran.
	composed bool      // They are all those of the record.
	partial  Quads     // If not, these are.
	wanted   Quads     // All that have been asked for. A crowd's frame writes only these.

	skipped *skippedOutput // Or nil.

	mu   sync.Mutex
	rig  *rigPlan
	slot uint32 // 0 once it is forgotten.
	used uint32 // The last pass in which anything was asked for.

	blended    Locals
	input      Input
	frame      uint32 // In which it was blended, or 0.
	blendAsked uint32 // The last pass in which a blend was asked for.
}

func (c *cache) reset() {
	c.asked.Store(0)
	c.composed, c.partial, c.wanted, c.frame, c.blendAsked = false, 0, 0, 0, 0
	c.skipped = nil
}

// hasBlend reports whether the blended pose is that of an input. An address
// stands for the same data only until it has been released and used again.
func (c *cache) hasBlend(in Input, now uint32) bool {
	return c.frame != 0 && now-c.frame < frame.ReleaseFrames &&
		c.input.Clock == in.Clock && c.input.Shape == in.Shape && slices.Equal(c.input.Plays, in.Plays)
}

func (c *cache) allocateMatrices() {
	rig := c.rig
	// The matrices start on a cache line, as a palette does.
	const lead = 16 - kernel.MatrixRows
	size := (1 + rig.groups*rig.width) * kernel.MatrixRows
	c.storage = resized(nil, lead+size+int(rig.Morphs))[lead:]
	c.storage[0], c.storage[5], c.storage[10] = 1, 1, 1
	c.matrices, c.weights = frame.Cast[frame.Affine](c.storage)[1:][:rig.Joints], c.storage[size:]
}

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
	r, pose, w := l.rig, &l.floats[0], l.rig.width
	ok, to, lane = true, to[:len(joints)], lane&(kernel.IKLanes-1)
	for i, index := range joints {
		j, place := &to[i], &r.places[index]
		q := place.rotation.in(pose)
		j.Rotation[0][lane], j.Rotation[1][lane], j.Rotation[2][lane], j.Rotation[3][lane] = *q, *next(q, w), *next(q, 2*w), *next(q, 3*w)
		t, s := place.translationIn(pose, l.reach, w), place.scaleIn(pose, l.reach, w)
		j.Translation[0][lane], j.Translation[1][lane], j.Translation[2][lane] = t.X, t.Y, t.Z
		j.Scale[0][lane], j.Scale[1][lane], j.Scale[2][lane] = s.X, s.Y, s.Z
		if !kernel.EvenScale(s) {
			ok = false
		}
	}
	return ok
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
