package humanoid

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A shape finds roles with no names to go by: limbs are the long chains that come in like pairs.
type shape struct {
	*finder
	pose     *skeleton.Pose
	children [][]int // Those that lead furthest come first. Props are left out.
	moves    []bool  // The joint deforms the mesh or, with no mesh, is keyed.
}

// A limb is its upper joint, its lower joint and its end.
type limb [3]int

// A pair is two like limbs that hang from one joint.
type pair struct {
	fork   int
	limbs  [2]limb
	length float32
}

// findByShape fills in the limbs that names did not give. It returns nil if the skeleton has no two pairs of them.
func (f *finder) findByShape(poses []*skeleton.Pose) (found *shape) {
	var legs, arms pair
	var best float32
	for _, pose := range poses {
		s := newShape(f, pose)
		pairs := s.pairs()
		for _, lower := range pairs {
			for _, upper := range pairs {
				if score := s.likeness(lower, upper, pairs); score > best {
					found, legs, arms, best = s, lower, upper, score
				}
			}
		}
	}
	if found != nil {
		found.assign(legs, UpperLeg, LowerLeg, Foot)
		found.assign(arms, UpperArm, LowerArm, Hand)
	}
	return found
}

func newShape(f *finder, pose *skeleton.Pose) *shape {
	model, joints := pose.Model(), f.skeleton.Joints
	s := &shape{finder: f, pose: pose, children: make([][]int, len(joints)), moves: f.deforms}
	keyed, isProp := make([]bool, len(joints)), make([]bool, len(joints))
	for _, clip := range model.Clips {
		for _, track := range clip.Tracks {
			if track.Channel == skeleton.Rotation {
				keyed[track.Target] = true
			}
		}
	}
	if len(model.Meshes) == 0 {
		s.moves = keyed
	}
	for _, mesh := range model.Meshes {
		isProp[mesh.Joint] = !keyed[mesh.Joint]
	}
	reach := make([]float32, len(joints)) // From the joint's parent to its furthest tip.
	for j, joint := range slices.Backward(joints) {
		slices.SortStableFunc(s.children[j], func(a, b int) int { return cmp.Compare(reach[b], reach[a]) })
		if joint.Parent < 0 || len(s.children[j]) == 0 && (isProp[j] || space.IsStray(f.skeleton, j)) {
			continue
		}
		reach[j] = s.span(joint.Parent, j).Len()
		if len(s.children[j]) > 0 {
			reach[j] += reach[s.children[j][0]]
		}
		s.children[joint.Parent] = append(s.children[joint.Parent], j)
	}
	return s
}

func (s *shape) at(joint int) mgl32.Vec3      { return space.Position(s.pose.Matrices[joint]) }
func (s *shape) span(from, to int) mgl32.Vec3 { return s.at(to).Sub(s.at(from)) }

// chain returns a joint and those that lead furthest from it, as many as a limb can have.
func (s *shape) chain(joint int) []int {
	const most = 10
	chain := []int{joint}
	for len(s.children[joint]) > 0 && len(chain) < most {
		joint = s.children[joint][0]
		chain = append(chain, joint)
	}
	return chain
}

// limbIn returns the two longest bones in a row of a chain. Each may be cut in half by a twist joint.
func (s *shape) limbIn(chain []int) (best limb, length float32) {
	halves := func(a, b, c int) bool { return s.span(a, b).Sub(s.span(b, c)).Len() < 0.05*s.span(a, c).Len() }
	var longest float32
	for step := 1; step <= 2; step++ {
		for i := 0; i+2*step < len(chain); i++ {
			l := limb{chain[i], chain[i+step], chain[i+2*step]}
			if step == 2 && (!halves(l[0], chain[i+1], l[1]) || !halves(l[1], chain[i+3], l[2])) {
				continue
			}
			upper, lower := s.span(l[0], l[1]).Len(), s.span(l[1], l[2]).Len()
			if upper*lower > longest {
				best, length, longest = l, upper+lower, upper*lower
			}
		}
	}
	return best, length
}

// pairs returns the longest pairs of limbs.
func (s *shape) pairs() (pairs []pair) {
	const mostBranches, mostPairs, unlike = 24, 12, 0.1
	for fork, children := range s.children {
		children = children[:min(len(children), mostBranches)]
		for i, first := range children {
			a, length := s.limbIn(s.chain(first))
			for _, second := range children[i+1:] {
				b, other := s.limbIn(s.chain(second))
				differ := mgl32.Abs(length-other) + mgl32.Abs(s.span(a[0], a[1]).Len()-s.span(b[0], b[1]).Len())
				if differ < unlike*length && s.span(a[0], b[0]).Len() > 0.02*length {
					pairs = append(pairs, pair{fork, [2]limb{a, b}, length})
				}
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.length, a.length) })
	return pairs[:min(len(pairs), mostPairs)]
}

func (s *shape) middle(p pair, joint int) mgl32.Vec3 {
	return s.at(p.limbs[0][joint]).Add(s.at(p.limbs[1][joint])).Mul(0.5)
}

// likeness returns how much two pairs look like an upright person's legs and arms, and 0 if they cannot be.
func (s *shape) likeness(legs, arms pair, all []pair) float32 {
	trunk := s.middle(arms, 0).Sub(s.middle(legs, 0))
	upright := space.Unit(trunk).Dot(space.Unit(s.middle(legs, 0).Sub(s.middle(legs, 2))))
	inProportion := trunk.Len() > 0.2*legs.length && trunk.Len() < 4*legs.length && arms.length > 0.25*legs.length && arms.length < 3*legs.length
	if upright < 0.5 || !inProportion || legs.length < 0.2*all[0].length {
		return 0
	}
	for _, side := range Sides { // Two fingers are a pair too.
		if s.below(arms.limbs[0][0], legs.limbs[side][0]) || s.below(legs.limbs[0][0], arms.limbs[side][0]) {
			return 0
		}
	}
	score := upright * legs.length * min(1, arms.length/legs.length)
	for _, p := range []pair{legs, arms} {
		if s.moves[p.limbs[0][1]] && s.moves[p.limbs[1][1]] {
			score *= 2 // Not a chain of controls.
		}
	}
	if len(s.children[arms.limbs[0][2]]) > 1 {
		score *= 2 // It has fingers, as wings do not.
	}
	if slices.ContainsFunc(all, func(p pair) bool {
		return s.below(arms.fork, p.fork) && s.below(p.fork, legs.fork) && p.length > 0.4*legs.length
	}) {
		score /= 3 // It is hair, or ears.
	}
	return score
}

// assign gives a pair its roles, unless names have given them all. Sides are a first guess, for a body that faces +Z.
func (s *shape) assign(p pair, parts ...Part) {
	named := true
	for _, side := range Sides {
		for _, part := range parts {
			named = named && (s.Rig[side.Of(part)] >= 0 || part == Hand)
		}
	}
	if named {
		return
	}
	if s.span(p.limbs[Right][0], p.limbs[Left][0])[0] < 0 {
		p.limbs[Left], p.limbs[Right] = p.limbs[Right], p.limbs[Left]
	}
	for _, side := range Sides {
		l := p.limbs[side]
		// In a rig made for IK, the joint that moves the foot hangs from the root, and lies where the shin ends.
		for j := 0; j < len(s.moves) && !s.moves[l[2]]; j++ {
			if s.moves[j] && len(s.children[j]) > 0 && s.span(j, l[2]).Len() < 0.02*p.length {
				l[2] = j
			}
		}
		for i, part := range parts {
			s.Rig[side.Of(part)] = l[i]
		}
	}
}

// head follows the joints that go up from the chest, and returns the first that forks or the last that moves, or -1.
func (s *shape) head() int {
	left, right := s.Rig[Left.Of(UpperArm)], s.Rig[Right.Of(UpperArm)]
	chest := s.fork(left, right)
	if chest < 0 || s.Rig[Hips] < 0 {
		return -1
	}
	up, head := space.Unit(s.span(s.Rig[Hips], left).Add(s.span(s.Rig[Hips], right))), -1
	for joint := chest; joint == chest || len(s.children[joint]) == 1; {
		next, steepest := -1, float32(0.3)
		for _, j := range s.children[joint] {
			if rise := space.Unit(s.span(joint, j)).Dot(up); rise > steepest && s.fork(j, left) != j && s.fork(j, right) != j {
				next, steepest = j, rise
			}
		}
		if next < 0 {
			break
		}
		joint = next
		if s.moves[joint] {
			head = joint
		}
	}
	return head
}

// findExtremities fills in the toes, shoulders and fingers that names did not give.
func (s *shape) findExtremities() {
	offer := func(role Role, joint int) {
		if s.Rig[role] < 0 && joint >= 0 && !slices.Contains(s.Rig[:], joint) {
			s.Rig[role] = joint
		}
	}
	for _, side := range Sides {
		if toes := s.children[s.Rig[side.Of(Foot)]]; len(toes) > 0 && s.moves[toes[0]] {
			offer(side.Of(Toes), toes[0])
		}
		if above := s.skeleton.Joints[s.Rig[side.Of(UpperArm)]].Parent; !s.below(s.Rig[(1-side).Of(UpperArm)], above) {
			offer(side.Of(Shoulder), above)
		}
		if hand := s.Rig[side.Of(Hand)]; hand >= 0 && s.Rig[side.Of(Finger(1, 0))] < 0 {
			for finger, chain := range s.fingers(hand) {
				for segment, joint := range chain {
					offer(side.Of(Finger(finger, segment)), joint)
				}
			}
		}
	}
}

// fingers returns the chains of a hand that has five, from the thumb's, which starts nearest the wrist.
func (s *shape) fingers(hand int) (chains [][]int) {
	for _, first := range s.children[hand] {
		chain := slices.DeleteFunc(s.chain(first), func(j int) bool { return !s.moves[j] })
		if len(chain) > Segments && s.span(chain[0], chain[1]).Len() > s.span(hand, chain[0]).Len() {
			chain = chain[1:] // The first lies in the palm.
		}
		if len(chain) > 1 {
			chains = append(chains, chain[:min(len(chain), Segments)])
		}
	}
	if len(chains) != Fingers {
		return nil
	}
	nearestTo := func(joint int) func(a, b []int) int {
		return func(a, b []int) int { return cmp.Compare(s.span(joint, a[0]).Len(), s.span(joint, b[0]).Len()) }
	}
	slices.SortStableFunc(chains, nearestTo(hand))
	slices.SortStableFunc(chains[1:], nearestTo(chains[0][len(chains[0])-1]))
	return chains
}
