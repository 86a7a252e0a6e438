package skeleton

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Refit returns a copy of springs that are valid on one skeleton, for another whose bones differ in size. Colliders move
// along a bone as that has stretched, and radii grow with their joints' scale. To must start with the joints of from.
func (s *Springs) Refit(from, to *Skeleton) *Springs {
	if s = s.Clone(); s == nil {
		return nil
	}
	before, after := restMatrices(from, nil), restMatrices(to, nil)
	grow := func(radius *float32, joint int) {
		if growth := mgl32.ExtractMaxScale(after[joint]) / mgl32.ExtractMaxScale(before[joint]); mgl32.Abs(growth-1) > 1e-5 && finite(growth) {
			*radius *= growth
		}
	}
	for i := range s.Colliders {
		c := &s.Colliders[i]
		grow(&c.Radius, c.Joint)
		bone, stretch := stretchOf(c.Joint, from, to)
		c.Offset = c.Offset.Add(bone.Mul(c.Offset.Dot(bone) * (stretch - 1)))
		c.Tail = c.Tail.Add(bone.Mul(c.Tail.Dot(bone) * (stretch - 1)))
	}
	for _, chain := range s.Chains {
		for i, j := range chain.Joints {
			grow(&chain.Joints[i].Radius, j.Joint)
		}
	}
	return s
}

// stretchOf returns the direction of a joint's bone, and how many times as long it has become. The bone leads to the
// furthest child that has kept its direction; one of the humanoid's comes first, and of those the one in the trunk.
func stretchOf(joint int, from, to *Skeleton) (bone mgl32.Vec3, stretch float32) {
	const sameWay = 0.9999
	stretch = 1
	var best float32
	for j, old := range from.Joints {
		was, is := old.Rest.Translation, to.Joints[j].Rest.Translation
		if old.Parent != joint || old.HumanBone == "hips" || !(was.Dot(is) > sameWay*was.Len()*is.Len()) {
			continue
		}
		rank := was.Len()
		if old.HumanBone != "" {
			rank *= 100
		}
		if slices.Contains([]string{"spine", "chest", "upperChest", "neck", "head"}, old.HumanBone) {
			rank *= 100
		}
		if rank > best {
			bone, stretch, best = was.Normalize(), is.Len()/was.Len(), rank
		}
	}
	return bone, stretch
}

// jointsNeeded returns the joints that the springs and constraints of some joints read or move, perhaps more than once.
func (r *Rigging) jointsNeeded(by func(joint int) bool) (joints []int) {
	for _, c := range r.Constraints {
		if by(c.Joint) {
			joints = append(joints, c.Source)
		}
	}
	if r.Springs == nil {
		return joints
	}
	for _, chain := range r.Springs.Chains {
		if !by(chain.Joints[0].Joint) {
			continue
		}
		joints = append(joints, chain.last())
		if chain.Center != nil {
			joints = append(joints, *chain.Center)
		}
		for _, collider := range chain.Colliders {
			joints = append(joints, r.Springs.Colliders[collider].Joint)
		}
	}
	return joints
}

// wear adds the rigging of some clothes, whose match is with a skeleton that has a body's joints and
// morphs and then their own. Only what moves their own comes along.
func (r *Rigging) wear(clothes *Model, body *Skeleton, match Match) {
	isOwn := func(j SpringJoint) bool { return j.Joint >= len(body.Joints) }
	worn := clothes.RenumberedRigging(match)
	if worn.Springs != nil {
		worn.Springs.Chains = slices.DeleteFunc(worn.Springs.Chains, func(c SpringChain) bool { return !isOwn(c.Joints[0]) })
		r.Springs = r.Springs.joined(worn.Springs)
	}
	r.Constraints = slices.Concat(r.Constraints, slices.DeleteFunc(worn.Constraints, func(c JointConstraint) bool { return c.Joint < len(body.Joints) }))
	r.Expressions = slices.Clone(r.Expressions)
	for _, e := range worn.Expressions {
		e.Binds = slices.DeleteFunc(e.Binds, func(bind MorphBind) bool { return bind.Morph < len(body.Morphs) })
		if i, missing := r.Expression(e.Name); missing == nil {
			r.Expressions[i].Binds = slices.Concat(r.Expressions[i].Binds, e.Binds)
		} else if len(e.Binds) > 0 {
			r.Expressions = append(r.Expressions, e)
		}
	}
}

// joined returns springs that have those of another too, which it changes.
func (s *Springs) joined(other *Springs) *Springs {
	switch {
	case len(other.Chains) == 0:
		return s
	case s == nil:
		return other
	}
	for _, chain := range other.Chains {
		for i := range chain.Colliders {
			chain.Colliders[i] += len(s.Colliders)
		}
	}
	return &Springs{Chains: slices.Concat(s.Chains, other.Chains), Colliders: slices.Concat(s.Colliders, other.Colliders)}
}
