package cpu

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/skeleton"
)

// A cache is what the host has worked out for one character. Each of its two
// results takes memory only once it has been asked for.
type cache struct {
	// asked is the last pass in which the matrices were asked for. If that is this one, they can be read without the lock.
	asked    atomic.Uint32
	matrices []frame.Affine
	weights  []float32
	storage  []float32 // Of those two, after an identity, as a SoloJob lays them out.
	early    uint32    // The last pass in which they were needed before the back end ran.
	composed bool      // They are those of the record.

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
	c.composed, c.frame, c.blendAsked = false, 0, 0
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

func (l *Locals) set(rig *rigPlan, reach reach, pose []float32) {
	if len(l.floats) < len(rig.rest) {
		l.floats = resized(nil, len(rig.rest))
	}
	l.rig, l.reach = rig, reach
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
	r, w := l.rig, l.rig.width
	ok, to, lane = true, to[:len(joints)], lane&(kernel.IKLanes-1)
	for i, index := range joints {
		j, joint := &to[i], int(index)
		t, s, group := r.restLocals[joint].Translation, posemath.Vec3{X: 1, Y: 1, Z: 1}, joint>>r.shift
		if group < l.reach.moved {
			v := l.floats[r.index(skeleton.Translation, joint):]
			t = posemath.Vec3{X: v[0], Y: v[w], Z: v[2*w]}
		}
		if group < l.reach.scaled {
			v := l.floats[r.index(skeleton.Scale, joint):]
			s = posemath.Vec3{X: v[0], Y: v[w], Z: v[2*w]}
			ok = ok && kernel.EvenScale(s)
		}
		q := l.floats[r.index(skeleton.Rotation, joint):]
		j.Rotation[0][lane], j.Rotation[1][lane], j.Rotation[2][lane], j.Rotation[3][lane] = q[0], q[w], q[2*w], q[3*w]
		j.Translation[0][lane], j.Translation[1][lane], j.Translation[2][lane] = t.X, t.Y, t.Z
		j.Scale[0][lane], j.Scale[1][lane], j.Scale[2][lane] = s.X, s.Y, s.Z
	}
	return ok
}

// loadJoint takes a joint out of the lanes of a pose that is filled in as far as a reach.
// It goes field by field, since copying a whole struct just after writing its parts stalls the processor.
func (r *rigPlan) loadJoint(to *posemath.Transform, pose []float32, reach reach, joint int) {
	rest, group, w := &r.restLocals[joint], joint>>r.shift, r.width
	q := pose[r.index(skeleton.Rotation, joint):]
	to.Translation, to.Rotation, to.Scale = rest.Translation, posemath.Quat{X: q[0], Y: q[w], Z: q[2*w], W: q[3*w]}, rest.Scale
	if group < reach.moved {
		v := pose[r.index(skeleton.Translation, joint):]
		to.Translation = posemath.Vec3{X: v[0], Y: v[w], Z: v[2*w]}
	}
	if group < reach.scaled {
		v := pose[r.index(skeleton.Scale, joint):]
		to.Scale = posemath.Vec3{X: v[0], Y: v[w], Z: v[2*w]}
	}
}

// storeJoint puts a joint back. Beyond the reach it must be at rest, but for its rotation.
func (r *rigPlan) storeJoint(pose []float32, reach reach, joint int, local *posemath.Transform) {
	group, w := joint>>r.shift, r.width
	q := pose[r.index(skeleton.Rotation, joint):]
	q[0], q[w], q[2*w], q[3*w] = local.Rotation.X, local.Rotation.Y, local.Rotation.Z, local.Rotation.W
	if group < reach.moved {
		v := pose[r.index(skeleton.Translation, joint):]
		v[0], v[w], v[2*w] = local.Translation.X, local.Translation.Y, local.Translation.Z
	}
	if group < reach.scaled {
		v := pose[r.index(skeleton.Scale, joint):]
		v[0], v[w], v[2*w] = local.Scale.X, local.Scale.Y, local.Scale.Z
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
