package animator

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// A laned is a constraint that can also be solved for several characters at once, by SIMD kernels.
type laned interface {
	Constraint
	// fitsLanes reports whether it is valid, has some weight, and needs nothing of the other stacks of its group.
	fitsLanes(*Pose) bool
	// matches reports whether another constraint is of the same kind, on the same joints.
	matches(Constraint) bool
	// loadJoints loads every joint that solveLanes reads.
	loadJoints(*block)
	// solveLanes solves the constraint that each stack of the block has at an index.
	solveLanes(b *block, index int)
}

// A block is some stacks whose first constraints match, with a character in each lane. Lanes never
// affect each other, and a stack that is alone takes the same kernels, so its company changes no bit.
type block struct {
	poses   []*Pose
	lanes   [kernel.IKLanes]*Pose
	parents []skeleton.Joint
	kernels *kernel.IKSet
	job     kernel.IKJob
	data    *kernel.IKData
	feet    []kernel.Foot
	chain   []kernel.Rotations // Those of an aim, before it turned them.

	joints     []kernel.IKJoint // The first is the identity, and then come those that are loaded.
	states     []laneJoint      // For each of those.
	loaded     []uint16         // The index of each in the skeleton, but for the first.
	places     []uint16         // For each joint of the skeleton, its place in those two, or 0.
	overridden uint32           // The lanes in which the game has overrides.
	unfit      uint32           // Those that the kernels cannot solve after all.
}

// A laneJoint has the places of its relatives, or 0 for none.
type laneJoint struct {
	parent, firstChild, nextSibling uint16
	held                            bool
	composed                        bool // Its transform in model space is up to date, and so are its ancestors'.
}

var spareBlocks = sync.Pool{New: func() any {
	b := &block{data: new(kernel.IKData), joints: make([]kernel.IKJoint, 1, 32), states: make([]laneJoint, 1, 32)}
	for l := range kernel.IKLanes {
		b.joints[0].ModelRotation[3][l], b.joints[0].Size[l] = 1, 1
	}
	b.job.Data, b.states[0].composed = b.data, true
	return b
}}

// solveLanes solves the first constraints of some poses' stacks, as far as the kernels can. It reorders the poses.
func solveLanes(poses []*Pose) {
	for _, p := range poses {
		p.laned = 0
		for _, constraint := range p.stack.Constraints {
			c, _ := constraint.(laned)
			if p.input.Kernels == nil || c == nil || !c.fitsLanes(p) {
				break
			}
			p.laned++
		}
	}
	b, _ := spareBlocks.Get().(*block)
	for len(poses) > 0 {
		first, count := poses[0], 1
		for i := 1; i < len(poses); i++ {
			if first.matches(poses[i]) {
				poses[count], poses[i] = poses[i], poses[count]
				count++
			}
		}
		if first.laned > 0 {
			b.solve(poses[:count])
		}
		poses = poses[count:]
	}
	spareBlocks.Put(b)
}

func (p *Pose) matches(other *Pose) bool {
	return p.input.Skeleton == other.input.Skeleton && p.input.Kernels == other.input.Kernels &&
		slices.EqualFunc(p.stack.Constraints[:p.laned], other.stack.Constraints[:other.laned], func(a, b Constraint) bool { return a.(laned).matches(b) })
}

func (b *block) solve(poses []*Pose) {
	first := poses[0]
	b.poses, b.parents, b.kernels = append(b.lanes[:0], poses...), first.input.Skeleton.Joints, first.input.Kernels
	b.states, b.loaded, b.overridden, b.unfit = b.states[:1], b.loaded[:0], 0, 0
	b.places = slices.Grow(b.places[:0], len(b.parents))[:len(b.parents)]
	constraints := first.stack.Constraints[:first.laned]
	for _, c := range constraints {
		c.(laned).loadJoints(b)
	}
	b.fill()
	for i := 0; i < len(constraints) && bits.OnesCount32(b.unfit) < len(poses); i++ {
		constraints[i].(laned).solveLanes(b, i)
	}
	b.store()
	clear(b.lanes[:])
}

// fits reports whether a lane is still being solved.
func (b *block) fits(lane int) bool { return b.unfit>>lane&1 == 0 }

// load gives a joint and its ancestors places in the block, and returns the joint's.
func (b *block) load(joint int) uint16 {
	if joint < 0 {
		return 0
	}
	place := b.places[joint]
	if place != 0 {
		return place
	}
	parent := b.load(b.parents[joint].Parent)
	place = uint16(len(b.states))
	b.places[joint], b.loaded, b.states = place, append(b.loaded, uint16(joint)), append(b.states, laneJoint{})
	state, above := &b.states[place], &b.states[parent]
	state.parent, state.nextSibling, above.firstChild = parent, above.firstChild, place
	return place
}

// fill gives the loaded joints each character's transforms.
func (b *block) fill() {
	b.joints = slices.Grow(b.joints[:1], len(b.loaded))[:len(b.states)]
	for l, p := range b.poses {
		even := p.input.Locals.ToLane(b.joints[1:], l, b.loaded)
		for i := range p.input.Overrides {
			o := &p.input.Overrides[i]
			if place := b.places[int(o.Joint)]; place != 0 {
				var local posemath.Transform
				getLocal(&local, &b.joints[place], l)
				o.Apply(&local)
				setLocal(&b.joints[place], l, &local)
				even, b.overridden = even && kernel.EvenScale(local.Scale), b.overridden|1<<l
			}
		}
		if !even {
			b.unfit |= 1 << l
		}
	}
}

// take is [Pose.Take].
func (b *block) take(joint int) {
	place := b.places[joint]
	if b.states[place].held {
		return
	}
	b.states[place].held = true
	for lanes := b.overridden; lanes != 0; lanes &= lanes - 1 {
		l := bits.TrailingZeros32(lanes)
		if b.poses[l].overrideOf(joint) != nil {
			var local posemath.Transform
			b.poses[l].input.Locals.Joint(&local, joint)
			setLocal(b.edit(joint), l, &local)
		}
	}
}

// edit returns a joint, to change its local transform.
func (b *block) edit(joint int) *kernel.IKJoint {
	place := b.places[joint]
	b.outdate(place)
	return &b.joints[place]
}

func (b *block) outdate(place uint16) {
	state := &b.states[place]
	state.composed = false
	for child := state.firstChild; child != 0; child = b.states[child].nextSibling {
		if b.states[child].composed {
			b.outdate(child)
		}
	}
}

// joint returns a joint that is up to date in model space, and parent its parent.
func (b *block) joint(joint int) *kernel.IKJoint { return b.composed(b.places[joint]) }
func (b *block) parent(joint int) *kernel.IKJoint {
	return b.composed(b.states[b.places[joint]].parent)
}

func (b *block) composed(place uint16) *kernel.IKJoint {
	j, state := &b.joints[place], &b.states[place]
	if !state.composed {
		b.run(b.kernels.Compose, j, b.composed(state.parent), nil)
		state.composed = true
	}
	return j
}

func (b *block) run(kernel func(*kernel.IKJob), first, second, third *kernel.IKJoint) {
	b.job.Joints[0], b.job.Joints[1], b.job.Joints[2] = first, second, third
	kernel(&b.job)
}

// store hands the joints that are held to the poses, or leaves a pose to start again.
func (b *block) store() {
	for l, p := range b.poses {
		if !b.fits(l) {
			p.laned = 0
		}
	}
	for i, joint := range b.loaded {
		b.places[joint] = 0
		for l := 0; b.states[1+i].held && l < len(b.poses); l++ {
			if b.fits(l) {
				getLocal(&b.poses[l].adopt(int(joint)).local, &b.joints[1+i], l)
			}
		}
	}
}

func vectorIn(v *kernel.Vectors, lane int) posemath.Vec3 {

	return posemath.Vec3{X: v[0][lane], Y: v[1][lane], Z: v[2][lane]}
}

func setVector(v *kernel.Vectors, lane int, to posemath.Vec3) {
	v[0][lane], v[1][lane], v[2][lane] = to.X, to.Y, to.Z
}

func rotationIn(q *kernel.Rotations, lane int) posemath.Quat {
	return posemath.Quat{X: q[0][lane], Y: q[1][lane], Z: q[2][lane], W: q[3][lane]}
}

func setRotation(q *kernel.Rotations, lane int, to posemath.Quat) {
	q[0][lane], q[1][lane], q[2][lane], q[3][lane] = to.X, to.Y, to.Z, to.W
}

func getLocal(to *posemath.Transform, j *kernel.IKJoint, lane int) {
	lane &= kernel.IKLanes - 1 // This spares the bounds checks.
	to.Translation, to.Rotation, to.Scale = vectorIn(&j.Translation, lane), rotationIn(&j.Rotation, lane), vectorIn(&j.Scale, lane)
}

func setLocal(j *kernel.IKJoint, lane int, to *posemath.Transform) {
	setVector(&j.Translation, lane, to.Translation)
	setRotation(&j.Rotation, lane, to.Rotation)
	setVector(&j.Scale, lane, to.Scale)
}

// ikJointIn returns a joint of one lane as the exact solvers take it.
func ikJointIn(j *kernel.IKJoint, lane int) skeleton.IKJoint {
	size := j.Size[lane]
	model := posemath.Transform{Translation: vectorIn(&j.Position, lane), Rotation: rotationIn(&j.ModelRotation, lane), Scale: posemath.Vec3{X: size, Y: size, Z: size}}
	var local posemath.Transform
	getLocal(&local, j, lane)
	local.Rotation = local.Rotation.Unit()
	return skeleton.IKJoint{Matrix: model.Matrix().Mat4(), Local: transformOf(&local)}
}
