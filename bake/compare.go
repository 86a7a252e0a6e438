package bake

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A comparison says how the skeleton of some clips differs from a character's. Its joints are the clips'.
type comparison struct {
	from, to *skeleton.Pose // At rest.
	match    skeleton.Match
	size     float32 // The character's.

	keyed      []bool  // It has a track, or the file has no clips at all.
	travels    []bool  // Clips move it or carry the body by it, so where it rests says nothing about the rig.
	gives      []bool  // Clips shift it a little, or swing it about its parent, as Biped's do its thighs and collar bones.
	missing    []int   // Keyed, with no namesake.
	reparented []int   // It hangs from another joint, or from a space of another size or direction.
	scale      float32 // The median length of the character's bones over the clips'.
}

// compare takes the roles of the clips' skeleton, as far as it has any.
func compare(character, clips *skeleton.Model, rig humanoid.Rig) *comparison {
	joints := clips.Skeleton.Joints
	c := &comparison{from: space.RestPose(clips), to: space.RestPose(character), match: clips.Skeleton.Match(character.Skeleton), scale: 1}
	c.size = anatomy.Size(c.to)
	c.keyed, c.travels = slices.Repeat([]bool{len(clips.Clips) == 0}, len(joints)), make([]bool, len(joints))
	c.gives = make([]bool, len(joints))
	placed := make([]bool, len(joints))
	unit := anatomy.Size(c.from) / 100
	for _, clip := range clips.Clips {
		for _, track := range clip.Tracks {
			if track.Channel == skeleton.MorphWeight || keysFace(clips, track.Target) {
				continue
			}
			c.keyed[track.Target] = true
			placed[track.Target] = placed[track.Target] || track.Channel == skeleton.Translation
			for key := 0; track.Channel == skeleton.Translation && key < len(track.Times) && !c.travels[track.Target]; key++ {
				moved := track.Key(key).Sub(track.Key(0)).Len() * space.Scale(space.ParentMatrix(c.from, track.Target))
				c.travels[track.Target], c.gives[track.Target] = moved > unit, c.gives[track.Target] || moved > unit/50
			}
		}
	}
	for _, j := range placers(clips.Skeleton, rig, placed) {
		c.travels[j] = true
	}
	for j, own := range c.match.Joints {
		if placed[j] && own >= 0 && mgl32.Abs(joints[j].Rest.Translation.Len()-c.to.Locals[own].Translation.Len())*space.Scale(space.ParentMatrix(c.to, own)) < c.size/5000 {
			c.gives[j] = true
		}
	}
	for _, mesh := range clips.Meshes {
		c.keyed[mesh.Joint] = c.keyed[mesh.Joint] && len(clips.Clips) > 0
	}
	var ratios []float32
	for j, joint := range joints {
		switch own := c.match.Joints[j]; {
		case !c.keyed[j]:
		case own < 0:
			c.missing = append(c.missing, j)
		case !c.sameParent(j):
			c.reparented = append(c.reparented, j)
		case !c.travels[j] && joint.Rest.Translation.Len()*space.Scale(space.ParentMatrix(c.from, j)) > unit:
			ratios = append(ratios, c.to.Locals[own].Translation.Len()/joint.Rest.Translation.Len())
		}
	}
	slices.Sort(ratios)
	if len(ratios) > 0 && ratios[len(ratios)/2] > 0 {
		c.scale = ratios[len(ratios)/2]
	}
	return c
}

// placers returns the joints whose keyed translations say where the body is, and not how long a bone is:
// the hips and all above them, and the feet of a rig made for IK. With no hips, it is the first that carries most of the joints.
func placers(s *skeleton.Skeleton, rig humanoid.Rig, keyed []bool) (joints []int) {
	top := rig[humanoid.Hips]
	for j, carries := range carriers(s) {
		if top < 0 && carries && keyed[j] {
			top = j
		}
	}
	joints = s.Chain(nil, top)
	for _, side := range humanoid.Sides {
		if foot := rig[side.Of(humanoid.Foot)]; foot >= 0 && !slices.Contains(s.Chain(nil, foot), rig[side.Of(humanoid.LowerLeg)]) {
			joints = append(joints, foot)
		}
	}
	return slices.DeleteFunc(joints, func(j int) bool { return !keyed[j] })
}

// sameParent allows the nodes above a rig to have other names, and the character to have more nodes than the clips, if they come to the same.
func (c *comparison) sameParent(joint int) bool {
	own := c.match.Joints[joint]
	parent, ownParent := c.from.Model().Skeleton.Joints[joint].Parent, c.to.Model().Skeleton.Joints[own].Parent
	if parent >= 0 && c.match.Joints[parent] >= 0 {
		if c.match.Joints[parent] == ownParent {
			return true
		}
		if !slices.Contains(c.to.Model().Skeleton.Chain(nil, ownParent), c.match.Joints[parent]) {
			return false
		}
	}
	inverse, ok := skeleton.Inverse(space.ParentMatrix(c.to, own))
	return ok && (ownParent < 0 || !slices.Contains(c.match.Joints, ownParent)) &&
		space.IsIdentity(inverse.Mul4(space.ParentMatrix(c.from, joint)).Mat3().Mat4(), 1e-3)
}

// shared lists the matched joints that clips move, or that lie above or just below one.
func (c *comparison) shared() (shared []int) {
	joints := c.from.Model().Skeleton.Joints
	above := slices.Clone(c.keyed)
	for j, joint := range slices.Backward(joints) {
		if above[j] && joint.Parent >= 0 {
			above[joint.Parent] = true
		}
	}
	for j, joint := range joints {
		if c.match.Joints[j] >= 0 && (above[j] || joint.Parent >= 0 && c.keyed[joint.Parent]) {
			shared = append(shared, j)
		}
	}
	return shared
}

// shift returns how far a shared joint rests from where its namesake does in its
// parent, as a share of the character's size, once its own offset is scaled.
func (c *comparison) shift(joint int, scale float32) float32 {
	own := c.match.Joints[joint]
	if c.travels[joint] {
		return 0
	}
	return c.from.Locals[joint].Translation.Mul(scale).Sub(c.to.Locals[own].Translation).Len() * space.Scale(space.ParentMatrix(c.to, own)) / c.size
}

// resized returns how far a shared joint's rest scale is from its namesake's, as a share of it.
func (c *comparison) resized(joint int) float32 {
	a, b := c.from.Locals[joint].Scale, c.to.Locals[c.match.Joints[joint]].Scale
	return a.Sub(b).Len() / max(a.Len(), b.Len(), mgl32.MinNormal)
}

// restsOtherwise reports whether a shared joint rests turned from how its namesake does in its parent.
func (c *comparison) restsOtherwise(joint int) bool {
	const rounding = 0.02 // Radians.
	return space.Angle(c.from.Locals[joint].Rotation, c.to.Locals[c.match.Joints[joint]].Rotation) > rounding
}

// rolled returns a bone that has another roll, or -1: it faces another way, and its children undo that and are in the same places.
func (c *comparison) rolled() int {
	const tolerance, rounding = 1e-3, 0.02 // Of the size; in radians.
	joints := c.from.Model().Skeleton.Joints
	undone, displaced := make([]bool, len(joints)), make([]bool, len(joints))
	for _, j := range slices.Backward(c.shared()) {
		from, to := c.from.Matrices[j], c.to.Matrices[c.match.Joints[j]]
		displaced[j] = displaced[j] || space.Position(from).Sub(space.Position(to)).Len() > tolerance*c.size
		if undone[j] && !displaced[j] && space.Angle(space.Rotation(from), space.Rotation(to)) > rounding {
			return j
		}
		if parent := joints[j].Parent; parent >= 0 {
			undone[parent], displaced[parent] = undone[parent] || c.restsOtherwise(j), displaced[parent] || displaced[j]
		}
	}
	return -1
}
