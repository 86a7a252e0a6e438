package animator

import (
	"cmp"
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/spring"
	"github.com/sinew/sinew/skeleton"
)

// Springs swings hair, capes and tails about the pose that the earlier constraints leave, so it is usually
// last. It takes 60 steps a second at any frame rate. The springs start at rest, and keep their shape
// across a teleport, a frame of over 0.13 s, or a jump that is too sudden to be motion.
type Springs struct {
	// Setup must not change once it has been solved: to tune it, give a changed Clone. Characters
	// that share one are solved together. With nil, they are those of the rig's model, if any.
	Setup *skeleton.Springs
	// Wind adds to the gravity of every joint, along the world's axes.
	Wind mgl32.Vec3
	// Weight is from 0, which changes nothing and puts the springs at rest, to 1.
	Weight float32

	_ [0]func() // Springs cannot be compared, so that they may gain fields of any type.
}

// A springState is what a stack keeps for one [Springs].
type springState struct {
	spring.State
	setup     *skeleton.Springs // Nil if the state came from a snapshot, and has not been solved since.
	rig       *spring.Rig
	joint     int // The first that swings, by which it is known.
	lastSolve int
	jumped    bool
}

func (s *springState) copyFrom(from *springState) {
	own := s.State
	own.CopyFrom(&from.State)
	*s = *from
	s.State = own
}

var errSwungTwice = errors.New("an earlier constraint has the same springs")

// prepare returns the constraint's state for this solve, or nil if it has nothing to do.
func (c *Springs) prepare(p *Pose) (*springState, error) {
	if c == nil {
		return nil, errNil
	}
	setup := cmp.Or(c.Setup, p.input.Model.Springs)
	if !posemath.FromVec3(c.Wind).Finite() {
		return nil, errNotFinite
	}
	if err := checkWeight(c.Weight); err != nil || c.Weight == 0 || setup == nil {
		return nil, err
	}
	s := p.stack
	state, err := s.springsOf(setup, p.input.Jumped)
	switch {
	case state == nil:
		return nil, err
	case state.lastSolve == s.solves:
		return nil, errSwungTwice
	case state.lastSolve != s.solves-1:
		state.Reset()
	}
	state.lastSolve = s.solves
	return state, nil
}

// springsOf returns the state for a setup, which may be that of an earlier setup of the same joints.
func (s *Stack) springsOf(setup *skeleton.Springs, jumped bool) (*springState, error) {
	for i := range s.springs {
		if state := &s.springs[i]; state.setup == setup {
			state.jumped = jumped
			return state, nil
		}
	}
	rig, err := spring.Shared(s.version.Skeleton, setup)
	if rig == nil {
		return nil, err
	}
	joint := int(rig.Joints[0])
	at := slices.IndexFunc(s.springs, func(state springState) bool { return state.joint == joint })
	if at < 0 {
		at, s.springs = len(s.springs), append(s.springs, springState{joint: joint, lastSolve: -1})
	}
	state := &s.springs[at]
	state.jumped = jumped || state.setup != nil && !state.rig.HasLayoutOf(rig)
	state.setup, state.rig = setup, rig
	return state, nil
}

func (c *Springs) solve(p *Pose) error {
	state, err := c.prepare(p)
	if state == nil {
		return err
	}
	b := state.rig.Borrow(p.input.Springs)
	p.merged = p.appendHeld(p.merged[:0])
	c.addLane(b, p, state, p.merged, &p.swung)
	b.Solve()
	for i := range p.swung {
		p.edit(int(p.swung[i].Joint)).local.Rotation = p.swung[i].Rotation
	}
	return nil
}

// addLane gives a block the pose that lies under the springs: the clips', the overrides, and what the stack holds so far.
func (c *Springs) addLane(b *spring.Block, p *Pose, state *springState, held []frame.Override, results *[]frame.Override) {
	in := spring.Input{Delta: p.dt, Placement: &p.input.Placement, ToModel: &p.toModel, Wind: posemath.FromVec3(c.Wind), Weight: c.Weight, Jumped: state.jumped}
	lane := b.Add(&state.State, &in, results)
	first, stride := b.Locals(lane)
	p.input.Locals.ToSprings(first, stride, state.rig.Joints)
	for i := range p.input.Overrides {
		if joint := int(p.input.Overrides[i].Joint); b.Reads(joint) {
			b.SetLocal(lane, joint, &p.load(joint).local)
		}
	}
	for i := range held {
		if o := &held[i]; b.Reads(int(o.Joint)) {
			b.SetLocal(lane, int(o.Joint), &posemath.Transform{Translation: o.Translation, Rotation: o.Rotation, Scale: o.Scale})
		}
	}
}

// solveSprings solves the springs that the first pose waits at, with those of any others that have the same.
// It moves those poses to the front, and returns how many they are.
func solveSprings(poses []*Pose) (count int) {
	rig, kernels := poses[0].waiting.rig, poses[0].input.Springs
	b := rig.Borrow(kernels)
	for i := 0; i < len(poses) && count < kernels.Width; i++ {
		p := poses[i]
		if p.waiting.rig != rig || p.input.Springs != kernels {
			continue
		}
		poses[count], poses[i] = p, poses[count]
		count++
		held, results := p.stack.results, &p.swung
		p.swung = p.swung[:0]
		if len(held) == 0 {
			results = &p.stack.results
		}
		p.stack.Constraints[p.next].(*Springs).addLane(b, p, p.waiting, held, results)
	}
	b.Solve()
	for _, p := range poses[:count] {
		if len(p.swung) > 0 {
			p.merged = append(p.merged[:0], p.stack.results...)
			p.stack.results = appendMerged(p.stack.results[:0], p.merged, p.swung)
		}
		p.next, p.waiting = p.next+1, nil
	}
	return count
}

// appendMerged appends two sorted lists as one. Of two overrides of a joint, it takes that from above.
func appendMerged(dst, below, above []frame.Override) []frame.Override {
	for len(below) > 0 && len(above) > 0 {
		if below[0].Joint < above[0].Joint {
			dst = append(dst, below[0])
		}
		if below[0].Joint <= above[0].Joint {
			below = below[1:]
		} else {
			dst, above = append(dst, above[0]), above[1:]
		}
	}
	return append(append(dst, below...), above...)
}
