package bake

import (
	"fmt"
	"math"
	"slices"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

func (k *checker) checkWeights() {
	seen := map[*skeleton.Primitive]bool{}
	for _, mesh := range k.model.Meshes {
		unweighted, sums := Finding{ID: "unweighted-vertex", Clip: -1, Joint: mesh.Joint}, worst{Finding: Finding{ID: "weight-sum", Clip: -1}}
		var first string
		for i, p := range mesh.Primitives {
			if mesh.Skin == nil || seen[p] {
				continue
			}
			seen[p] = true
			for v := range p.Positions {
				var sum float64
				for _, weight := range p.Weights[v*p.Influences:][:p.Influences] {
					sum += float64(weight)
				}
				if off := math.Abs(sum - 1); sum > 0 && k.exceeds(sums.ID, off) {
					sums.offer(k, space.MainJoint(mesh, p, v), off, fmt.Sprintf("the weights of vertex %d of primitive %d of %q add up to %.4g", v, i, mesh.Name, sum))
				} else if sum == 0 {
					unweighted.Size++
					if first == "" {
						first = fmt.Sprintf("vertex %d of primitive %d", v, i)
					}
				}
			}
		}
		k.report(unweighted, "the mesh %q has vertices with no weights, from %s", mesh.Name, first)
		sums.report(k, "vertices")
	}
}

func (k *checker) checkBind() {
	bind, w := anatomy.BindPose(k.model), worst{Finding: Finding{ID: "rest-not-bind", Clip: -1}}
	for j, rest := range k.levers.rest.Locals {
		size, how := k.difference(j, rest, bind.Locals[j])
		w.offer(k, j, size, "it rests "+how+" from its bind pose")
	}
	w.report(k, "joints")
}

// difference returns the size of the channel in which two of a joint's transforms differ most, and that difference in words.
func (k *checker) difference(joint int, a, b skeleton.Transform) (size float64, how string) {
	for _, channel := range jointChannels {
		p := property{joint, channel}
		if change := k.levers.change(p, valueOf(a, channel), valueOf(b, channel)); k.levers.percent(p, change) > size {
			size, how = k.levers.percent(p, change), k.levers.describe(p, change)
		}
	}
	return size, how
}

func (k *checker) checkAgainst(character *skeleton.Model) {
	c, joints := compare(character, k.model, anatomy.FindRoles(k.model).Rig), k.model.Skeleton.Joints
	// A missing branch is one finding, at its top.
	branches := make([]int, len(joints))
	for _, j := range slices.Backward(c.missing) {
		branches[j]++
		if slices.Contains(c.missing, joints[j].Parent) {
			branches[joints[j].Parent], branches[j] = branches[joints[j].Parent]+branches[j], 0
		}
	}
	for _, j := range c.missing {
		f := Finding{ID: "missing-joint", Clip: -1, Joint: j, Size: float64(branches[j])}
		if _, err := character.Skeleton.Find(joints[j].Name); err != nil {
			k.report(f, "in the character, %v", err)
		} else {
			k.report(f, "the character's joint of that name is in another place, and is matched to another")
		}
	}
	if missing := missingMorphs(c.match, k.model.Clips); len(missing) > 0 {
		m := slices.IndexFunc(k.model.Skeleton.Morphs, func(morph skeleton.Morph) bool { return morph.Name == missing[0] })
		k.report(Finding{ID: "missing-morph", Clip: -1, Joint: k.model.Skeleton.Morphs[m].Joint, Size: float64(len(missing))},
			"the character has no morph named %s", list(missing))
	}
	for _, j := range c.reparented {
		k.report(Finding{ID: "other-parent", Clip: -1, Joint: j, Size: 1}, "it hangs from %s here, and from %s in the character",
			describeParent(c.from, j), describeParent(c.to, c.match.Joints[j]))
	}
	shared := c.shared()
	if len(shared) == 0 {
		return
	}
	k.report(Finding{ID: "other-scale", Clip: -1, Joint: shared[0], Size: float64(max(c.scale, 1/c.scale))},
		"in their own units, the character's bones are %.4g times as long", c.scale)
	for _, j := range shared {
		if here, there := c.from.Locals[j].Scale.Len(), c.to.Locals[c.match.Joints[j]].Scale.Len(); here > 0 && there > 0 {
			k.report(Finding{ID: "other-scale", Clip: -1, Joint: j, Size: float64(max(here/there, there/here))}, "its scale is %.4g times as large in the character", there/here)
		}
	}
	w := worst{Finding: Finding{ID: "other-rest", Clip: -1}}
	for _, j := range shared {
		here, there := c.from.Locals[j], c.to.Locals[c.match.Joints[j]]
		there.Scale, there.Translation = here.Scale, there.Translation.Mul(1/c.scale)
		if c.travels[j] {
			there.Translation = here.Translation
		}
		size, how := k.difference(j, here, there)
		w.offer(k, j, size, "it rests "+how+" from where it does in the character")
	}
	w.report(k, "joints")
}

func describeParent(pose *skeleton.Pose, joint int) string {
	s := pose.Model().Skeleton
	parent := s.Joints[joint].Parent
	if parent < 0 {
		return "nothing"
	}
	return fmt.Sprintf("%q (scale %.3g)", s.Joints[parent].Name, space.Scale(pose.Matrices[parent]))
}
