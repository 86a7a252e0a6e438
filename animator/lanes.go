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
	wanted     []int            // The chains that the constraints have loaded.
	held       []uint16         // Scratch.
	steps      []kernel.IKStep  // Scratch, with room for every place.
	joints     []kernel.IKJoint // By place.
	states     []laneState      // By place.
	every      uint32           // The lanes that have a character.
	overridden uint32           // Those in which the game has overrides.
	unfit      uint32           // Those that the kernels cannot solve after all.
}

type laneState struct {
	held     bool
	composed bool // Its transform in model space is up to date, and so are its ancestors'.
}

// A layout gives places to some joints and their ancestors, in the skeleton's order.
// Place 0 is the identity. A crowd's stacks are mostly alike, so a block keeps its last.
type layout struct {
	skeleton *skeleton.Skeleton
	chains   []int    // Each is its length, and then its joints.
	valid    bool     // Every chain is one of the skeleton's.
	loaded   []uint16 // The joint in each place from 1.
	places   []uint16 // For each joint, its place or 0.
	family   []relatives
}

// relatives are places. A joint's descendants lie after it, up to the last.
type relatives struct{ parent, last uint16 }

func (l *layout) arrange(s *skeleton.Skeleton, chains []int) {
	l.skeleton, l.chains, l.valid = s, append(l.chains[:0], chains...), true
	l.places = append(l.places[:0], make([]uint16, len(s.Joints))...)
	for ; len(chains) > 0; chains = chains[1+chains[0]:] {
		if l.valid = checkChain(s, chains[1:1+chains[0]]...) == nil; !l.valid {
			break
		}
		for j := chains[chains[0]]; j >= 0 && l.places[j] == 0; j = s.Joints[j].Parent {
			l.places[j] = 1
		}
	}
	l.loaded, l.family = l.loaded[:0], append(l.family[:0], relatives{})
	for j := range s.Joints {
		if l.places[j] == 0 {
			continue
		}
		var parent uint16
		if above := s.Joints[j].Parent; above >= 0 {
			parent = l.places[above]
		}
		l.places[j] = uint16(len(l.family))
		l.loaded, l.family = append(l.loaded, uint16(j)), append(l.family, relatives{parent, l.places[j]})
		for ; parent != 0; parent = l.family[parent].parent {
			l.family[parent].last = l.places[j]
		}
	}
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
		b.joints = slices.Grow(b.joints[:1], len(b.loaded))[:len(b.family)]
		b.states, b.job.All = slices.Grow(b.states[:0], len(b.family))[:len(b.family)], &b.joints[0]
		b.held, b.steps = slices.Grow(b.held[:0], len(b.family)), slices.Grow(b.steps[:0], len(b.family))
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

// load asks for some joints, of which each must hang from the one before.
func (b *block) load(chain ...int) {
	b.wanted = append(b.wanted, len(chain))
	for _, joint := range chain { //nolint:staticcheck // A call to copy so few would take longer.
		b.wanted = append(b.wanted, joint)
	}
}

// fill gives the loaded joints each character's transforms.
func (b *block) fill() {
	clear(b.states)
	b.states[0].composed = true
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
func (b *block) take(joints ...int) {
	for _, joint := range joints {
		state := &b.states[b.places[joint]]
		if b.overridden != 0 && !state.held {
			b.dropOverrides(joint)
		}
		state.held = true
	}
}

func (b *block) dropOverrides(joint int) {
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
	states, family := b.states, b.family
	if !states[place].composed {
		return
	}
	states[place].composed = false
	for below, last := int(place)+1, int(family[place].last); below <= last; below++ {
		if !states[family[below].parent].composed {
			states[below].composed = false
		}
	}
}

// joint returns a joint that is up to date in model space, and parent its parent.
func (b *block) joint(joint int) *kernel.IKJoint { return b.composed(b.places[joint]) }
func (b *block) parent(joint int) *kernel.IKJoint {
	return b.composed(b.family[b.places[joint]].parent)
}

func (b *block) composed(place uint16) *kernel.IKJoint {
	if !b.states[place].composed {
		b.compose(b.queue(b.steps, place))
	}
	return &b.joints[place]
}

// queue appends the steps that bring a joint up to date, for compose to run in one call.
func (b *block) queue(steps []kernel.IKStep, place uint16) []kernel.IKStep {
	states, family, first := b.states, b.family, len(steps)
	for !states[place].composed {
		parent := family[place].parent
		states[place].composed = true
		steps = steps[:len(steps)+1]
		steps[len(steps)-1] = kernel.IKStep{Joint: kernel.OffsetOf(place), Parent: kernel.OffsetOf(parent)}
		place = parent
	}
	slices.Reverse(steps[first:])
	return steps
}

func (b *block) compose(steps []kernel.IKStep) {
	b.job.Steps = steps
	b.kernels.Compose(&b.job)
}

func (b *block) run(kernel func(*kernel.IKJob), first, second *kernel.IKJoint) {
	b.job.Joints[0], b.job.Joints[1] = first, second
	kernel(&b.job)
}

// store gives each stack the joints that are held, or leaves its pose to start again.
func (b *block) store() {
	held, count := b.held[:len(b.states)], 0
	for place, state := range b.states {
		if state.held {
			held[count] = uint16(place)
			count++
		}
	}
	for l, p := range b.poses {
		if b.fits(l) {
			p.stack.results = slices.Grow(p.stack.results, count)[:count]
			b.storeLane(p.stack.results, held[:count], l)
		} else {
			p.laned = 0
		}
	}
}

func (b *block) storeLane(results []frame.Override, places []uint16, lane int) {
	joints, loaded, results := b.joints, b.loaded, results[:len(places)]
	for i, place := range places {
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
