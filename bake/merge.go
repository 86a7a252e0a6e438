package bake

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/shaping"
)

// whyNotMerged says what keeps the source's keys from being copied onto the target, or "" if they can be.
func whyNotMerged(c *comparison, to, from *character, mapped bool) string {
	source := from.model.Skeleton
	name := func(joint int) string { return fmt.Sprintf("%q", source.UniqueName(joint)) }
	for role, joint := range from.Rig {
		if joint < 0 || !c.keyed[joint] {
			continue
		}
		switch own := c.match.Joints[joint]; {
		case own < 0 && humanoid.Role(role).Required():
			return "the target has no joint named " + name(joint)
		case mapped && to.Rig[role] >= 0 && own != to.Rig[role]:
			return "the joint map does not pair " + name(joint) + " with its namesake"
		}
	}
	if len(c.missing) > len(c.shared()) {
		return "the target has no joint named " + listJoints(source, c.missing)
	}
	if len(c.reparented) > 0 {
		return name(c.reparented[0]) + " hangs from something else in the target"
	}
	const tolerance, play = 1e-3, 0.03 // Of the target's size.
	for _, j := range c.shared() {
		if shift := c.shift(j, 1); shift > play || shift > tolerance && !c.gives[j] {
			return fmt.Sprintf("the bone to %s differs by %.2g%% of the target's size", name(j), 100*shift)
		}
		if c.resized(j) > tolerance {
			return name(j) + " has another scale in the target"
		}
	}
	rolled := c.rolled()
	if rolled < 0 {
		rolled = otherHinge(c, to, from)
	}
	if rolled >= 0 {
		return name(rolled) + " has other axes in the target"
	}
	return ""
}

// otherHinge returns a thigh whose knee the source's clips would bend sideways or backwards in the target, or -1.
// Where the two files rest in different poses, nothing else tells a limb with another roll.
func otherHinge(c *comparison, to, from *character) int {
	const plainlyOther = 60 * space.Degree
	if len(to.Missing())+len(from.Missing()) > 0 || !slices.ContainsFunc(c.shared(), c.restsOtherwise) {
		return -1
	}
	target, err := to.body()
	if err != nil {
		return -1
	}
	for l, hinge := range anatomy.Hinges(from.model, from.Rig)[:anatomy.LeftArm] {
		if space.Between(hinge, target.LocalHinge(l)) > plainlyOther {
			return from.Rig[humanoid.Side(l).Of(humanoid.UpperLeg)]
		}
	}
	return -1
}

func (job *retargeting) byName(method Method) *Retargeted {
	c, clips := job.comparison, job.parts
	target, source := c.to.Model().Skeleton, c.from.Model().Skeleton
	r := &Retargeted{Method: method, Scale: 1}
	// What a clip leaves unkeyed rests as the source does, which need not be as the target does.
	rest := slices.Clone(c.to.Locals)
	fit := shaping.None(len(target.Joints), len(target.Morphs))
	for _, j := range c.shared() {
		own := c.match.Joints[j]
		from, to := c.from.Locals[j], c.to.Locals[own]
		if c.keyed[j] {
			r.Pairs = append(r.Pairs, Pair{Target: target.UniqueName(own), Source: source.UniqueName(j)})
		}
		if !c.sameParent(j) {
			continue
		}
		if method == ByName {
			r.Scale = c.scale * space.Scale(space.ParentMatrix(c.to, own)) / max(space.Scale(space.ParentMatrix(c.from, j)), mgl32.MinNormal)
			fit.Joints[own].Stretch, fit.Joints[own].Lift = c.scale, to.Translation.Sub(from.Translation.Mul(c.scale))
			for a, size := range from.Scale {
				if size != 0 {
					fit.Joints[own].Scale[a] = to.Scale[a] / size
				}
			}
		}
		rest[own] = from
		fit.Joints[own].Apply(&rest[own].Translation, &rest[own].Scale)
	}
	held := pins(target, rest)
	for c, clip := range clips {
		bound, _ := clip.Bind(target)
		bound.Tracks = slices.Clone(bound.Tracks)
		for i := range bound.Tracks {
			fitTrack(&bound.Tracks[i], fit)
		}
		r.add(bound, held, job.faces[c])
	}
	r.warnOfLosses(c, clips, c.missing)
	r.Warnings = append(r.Warnings, job.face.warnings()...)
	return r
}
