package animator

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// A laned is a constraint that can also be solved for several characters at once, by SIMD kernels.
type laned interface {
	Constraint
	// prefetch asks for its memory, which arrives while the clips are blended. It may be nil.
	prefetch()
	// fitsLanes reports whether its numbers are valid, it has some weight, and it needs nothing of the other stacks of its group.
	fitsLanes(*Pose) bool
	// matches reports whether another constraint is of the same kind, on the same joints.
	matches(Constraint) bool
	// loadJoints loads the chains of joints that solveLanes reads. Their ancestors come with them.
	loadJoints(*block)
	// solveLanes solves the constraint that each stack of the block has at an index.
	solveLanes(b *block, index int)
}

// A block is some stacks whose first constraints match, with a character in each lane. Lanes never
// affect each other, and a stack that is alone takes the same kernels, so its company changes no bit.
type block struct {
	poses   []*Pose
	lanes   [kernel.IKLanes]*Pose
	kernels *kernel.IKSet
	job     kernel.IKJob
	data    *kernel.IKData
	limbs   []kernel.IKLimb
	links   []kernel.IKLink

	layout
	wanted   []int            // The chains that the constraints have loaded.
	steps    []kernel.IKStep  // Scratch, with room for every place.
	joints   []kernel.IKJoint // By place.
	composed []bool           // By place, whether its transform in model space is up to date.
	taken    []bool           // By place, if any lane has overrides.

	every      uint32 // The lanes that have a character.
	overridden uint32 // Those in which the game has overrides.
	unfit      uint32 // Those that the kernels cannot solve after all.
}

func newBlock() *block {
	b := &block{data: new(kernel.IKData), joints: make([]kernel.IKJoint, 1, 32)}
	for l := range kernel.IKLanes {
		b.joints[0].ModelRotation[3][l], b.joints[0].Size[l] = 1, 1
	}
	b.job.Data = b.data
	return b
}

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
	for owner := (*Pose)(nil); len(poses) > 0; {
		owner = cmp.Or(owner, poses[0])
		first, count := poses[0], 1
		for i := 1; i < len(poses) && count < kernel.IKLanes; i++ {
			if first.matches(poses[i]) {
				poses[count], poses[i] = poses[i], poses[count]
				count++
			}
		}
		if first.laned > 0 {
			if owner.block == nil {
				owner.block = newBlock()
			}
			owner.block.solve(poses[:count])
		}
		poses = poses[count:]
	}
}

func (p *Pose) matches(other *Pose) bool {
	return p.input.Skeleton == other.input.Skeleton && p.input.Kernels == other.input.Kernels &&
		slices.EqualFunc(p.stack.Constraints[:p.laned], other.stack.Constraints[:other.laned], func(a, b Constraint) bool { return a.(laned).matches(b) })
}

func (b *block) solve(poses []*Pose) {
	first := poses[0]
	b.poses, b.kernels = append(b.lanes[:0], poses...), first.input.Kernels
	b.wanted, b.every, b.overridden, b.unfit = b.wanted[:0], 1<<len(poses)-1, 0, 0
	constraints := first.stack.Constraints[:first.laned]
	for _, c := range constraints {
		c.(laned).loadJoints(b)
	}
	if s := first.input.Skeleton; !slices.Equal(b.wanted, b.chains) || b.skeleton != s {
		b.arrange(s, b.wanted)
		places := len(b.family)
		b.joints, b.steps = slices.Grow(b.joints[:1], places)[:places], sized(b.steps, places)
		b.composed, b.taken, b.job.All = sized(b.composed, places), sized(b.taken, places), &b.joints[0]
	}
	if b.valid {
		b.fill()
	} else {
		b.unfit = b.every // Solving them in Go reports that.
	}
	for i := 0; i < len(constraints) && b.unfit != b.every; i++ {
		constraints[i].(laned).solveLanes(b, i)
	}
	b.store()
	clear(b.lanes[:])
}

// fits reports whether a lane is still being solved.
func (b *block) fits(lane int) bool { return b.unfit>>lane&1 == 0 }

// sized returns room for some values, which are left from earlier use.
func sized[T any](scratch []T, count int) []T { return slices.Grow(scratch[:0], count)[:count] }

// load asks for some joints, of which each must hang from the one before. The stack will hold so many of the first.
func (b *block) load(held int, chain ...int) {
	wanted := b.wanted
	wanted = append(wanted, len(chain), held)
	for _, joint := range chain { //nolint:staticcheck // A call to copy so few would take longer.
		wanted = append(wanted, joint)
	}
	b.wanted = wanted
}

// fill gives the loaded joints each character's transforms.
func (b *block) fill() {
	clear(b.composed)
	b.composed[0] = true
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
	if b.overridden != 0 {
		clear(b.taken)
	}
}

// take leaves the game's overrides of some held joints out, as [Pose.Take] does.
func (b *block) take(joints ...int) {
	if b.overridden != 0 {
		b.dropOverrides(joints)
	}
}

func (b *block) dropOverrides(joints []int) {
	for _, joint := range joints {
		taken := &b.taken[b.places[joint]]
		for lanes := b.overridden; lanes != 0 && !*taken; lanes &= lanes - 1 {
			l := bits.TrailingZeros32(lanes)
			if b.poses[l].overrideOf(joint) != nil {
				var local posemath.Transform
				b.poses[l].input.Locals.Joint(&local, joint)
				setLocal(b.edit(joint), l, &local)
			}
		}
		*taken = true
	}
}

// edit returns a joint, to change its local transform.
func (b *block) edit(joint int) *kernel.IKJoint {
	place := b.places[joint]
	clear(b.composed[place:b.family[place].end])
	return &b.joints[place]
}

// joint returns a joint that is up to date in model space, and parent its parent.
func (b *block) joint(joint int) *kernel.IKJoint  { return b.at(b.places[joint]) }
func (b *block) parent(joint int) *kernel.IKJoint { return b.at(b.family[b.places[joint]].parent) }

func (b *block) at(place uint16) *kernel.IKJoint {
	if !b.composed[place] {
		b.compose(place)
	}
	return &b.joints[place]
}

// compose brings a joint up to date, and its ancestors first.
func (b *block) compose(place uint16) {
	composed, steps := b.composed, b.steps
	family, first := b.family[:len(composed)], len(steps)
	for !composed[place] {
		parent := family[place].parent
		first--
		composed[place], steps[first] = true, kernel.IKStep{Joint: kernel.OffsetOf(place), Parent: kernel.OffsetOf(parent)}
		place = parent
	}
	b.job.Steps = steps[first:]
	b.kernels.Compose(&b.job)
}

func (b *block) run(kernel func(*kernel.IKJob), first, second *kernel.IKJoint) {
	b.job.Joints[0], b.job.Joints[1] = first, second
	kernel(&b.job)
}

// store gives each stack the joints that are held, or leaves its pose to start again.
func (b *block) store() {
	for l, p := range b.poses {
		if b.fits(l) {
			p.stack.results = sized(p.stack.results, len(b.held))
			b.storeLane(p.stack.results, l)
		} else {
			p.laned = 0
		}
	}
}

func (b *block) storeLane(results []frame.Override, lane int) {
	joints, loaded, results := b.joints, b.loaded, results[:len(b.held)]
	for i, place := range b.held {
		o, j := &results[i], joints[place].From(lane)
		o.Translation, o.Rotation, o.Scale = vectorIn(&j.Translation, 0), rotationIn(&j.Rotation, 0), vectorIn(&j.Scale, 0)
		o.Weight, o.Joint = 1, float32(loaded[place-1])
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
