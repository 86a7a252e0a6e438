package bake

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// Scale returns a model a number of times as large, with its clips and springs. The factor goes into lengths and vertices, not into a
// joint's scale. So does an even scale that the joints at the top already have, such as an armature's 0.01.
func Scale(model *skeleton.Model, factor float64) (*skeleton.Model, error) {
	if err := model.Validate(); err != nil {
		return nil, err
	}
	if !positive(factor) || float32(factor) == 0 {
		return nil, fmt.Errorf("the scale must be above 0, and is %v", factor)
	}
	return checkedModel(scaledModel(model, float32(factor)))
}

func scaledModel(old *skeleton.Model, factor float32) *skeleton.Model {
	joints, carries := old.Skeleton.Joints, carriers(old.Skeleton)
	rescaled := make([]bool, len(joints))
	for _, clip := range old.Clips {
		for _, track := range clip.Tracks {
			if track.Channel == skeleton.Scale && (!holdsStill(&track) || !alike(skeleton.Scale, track.Key(0), valueOf(joints[track.Target].Rest, skeleton.Scale))) {
				rescaled[track.Target] = true
			}
		}
	}
	// Lengths in the space of each joint are multiplied by its unit, and those in model space by the one at -1.
	units, changes := map[int]float32{-1: factor}, factor != 1
	folded := make([]bool, len(joints))
	for j, joint := range joints {
		scale := joint.Rest.Scale
		onTop := joint.Parent < 0 || carries[joint.Parent] && folded[joint.Parent] && (carries[j] || joints[joint.Parent].Parent < 0)
		units[j], folded[j] = units[joint.Parent], onTop && !rescaled[j] && scale[0] > 0 && alike(skeleton.Scale, scale.Vec4(0), mgl32.Vec4{scale[0], scale[0], scale[0]})
		if folded[j] = folded[j] && (joint.Parent < 0 || !isLeaf(old.Skeleton, j)); folded[j] {
			units[j] *= scale[0]
			changes = changes || mgl32.Abs(scale[0]-1) > 1e-5
		}
	}
	if !changes {
		return old
	}
	model := withJoints(old, func(j int, track skeleton.Track) skeleton.Track {
		switch {
		case track.Channel == skeleton.Translation:
			return mapValues(track, func(v mgl32.Vec4) mgl32.Vec4 { return v.Mul(units[joints[j].Parent]) }, mgl32.Vec4{})
		case track.Channel == skeleton.Scale && folded[j]:
			return mapValues(track, func(mgl32.Vec4) mgl32.Vec4 { return mgl32.Vec4{} }, mgl32.Vec4{1, 1, 1})
		}
		return track
	})
	reframeMeshes(model, func(mesh *skeleton.Mesh) (float32, mgl32.Quat) {
		if mesh.Skin == nil {
			return units[mesh.Joint], mgl32.QuatIdent()
		}
		// Vertices get the size that they have when bound, so that skinning scales nothing.
		rest, main := space.RestPose(&skeleton.Model{Skeleton: old.Skeleton}), mainBinding(mesh)
		size := space.Scale(rest.Matrices[mesh.Skin.Joints[main]].Mat3().Mul3(mesh.Skin.InverseBinds[main].Mat3()).Mat4())
		if mgl32.Abs(size-1) < 1e-3 || size == 0 {
			size = 1
		}
		return factor * size, mgl32.QuatIdent()
	}, func(joint int) float32 { return units[joint] })
	scaleRigging(&model.Rigging, factor, units)
	return model
}

// scaleRigging changes a copy of a model's rigging. Forces grow too, so that springs swing through the same angles.
func scaleRigging(r *skeleton.Rigging, factor float32, units map[int]float32) {
	if r.LookAt != nil {
		r.LookAt = new(*r.LookAt)
		r.LookAt.Offset = r.LookAt.Offset.Mul(units[r.LookAt.Head])
	}
	if r.Springs = r.Springs.Clone(); r.Springs == nil {
		return
	}
	for i := range r.Springs.Colliders {
		c := &r.Springs.Colliders[i]
		c.Offset, c.Tail, c.Radius = c.Offset.Mul(units[c.Joint]), c.Tail.Mul(units[c.Joint]), c.Radius*factor
	}
	for c := range r.Springs.Chains {
		chain := &r.Springs.Chains[c]
		chain.Tip = chain.Tip.Mul(units[chain.Joints[len(chain.Joints)-1].Joint])
		for i := range chain.Joints {
			j := &chain.Joints[i]
			j.Stiffness, j.Gravity, j.Radius = j.Stiffness*factor, j.Gravity.Mul(factor), j.Radius*factor
		}
	}
}

// keysFace reports whether a joint's keys stand for an expression or a gaze, as in a VRM animation, and so are no place or turn.
func keysFace(model *skeleton.Model, joint int) bool {
	for _, j := range model.ExpressionJoints {
		if j == joint {
			return true
		}
	}
	return model.GazeJoint != nil && *model.GazeJoint == joint
}

func isLeaf(s *skeleton.Skeleton, joint int) bool {
	return !slices.ContainsFunc(s.Joints, childOf(joint))
}

// mainBinding returns the index in a mesh's skin of a joint that moves vertices. The inverse bind of one that does not may be anything.
func mainBinding(mesh *skeleton.Mesh) int {
	for _, p := range mesh.Primitives {
		if len(p.Positions) > 0 {
			return space.MainInfluence(p, 0)
		}
	}
	return 0
}

// Turn returns a model turned about the origin, with its clips. The joints at the top take the turn, and the others keep their axes.
func Turn(model *skeleton.Model, rotation mgl32.Quat) (*skeleton.Model, error) {
	if err := errors.Join(model.Validate(), skeleton.Transform{Rotation: rotation}.Validate()); err != nil {
		return nil, err
	}
	return checkedModel(turnedModel(model, rotation.Normalize()))
}

func turnedModel(old *skeleton.Model, turn mgl32.Quat) *skeleton.Model {
	if turn.V.Len() < 1e-6 {
		return old
	}
	turns := func(j int) bool { // The node of a skinned mesh moves nothing, and validators dislike a transform on it.
		return old.Skeleton.Joints[j].Parent < 0 && !(isLeaf(old.Skeleton, j) && slices.ContainsFunc(old.Meshes, func(mesh *skeleton.Mesh) bool {
			return mesh.Joint == j && mesh.Skin != nil && !slices.Contains(mesh.Skin.Joints, j)
		}))
	}
	model := withJoints(old, func(j int, track skeleton.Track) skeleton.Track {
		switch {
		case track.Channel == skeleton.Translation && turns(j):
			return mapValues(track, func(v mgl32.Vec4) mgl32.Vec4 { return turn.Rotate(v.Vec3()).Vec4(0) }, mgl32.Vec4{})
		case track.Channel == skeleton.Rotation && turns(j):
			return mapValues(track, func(v mgl32.Vec4) mgl32.Vec4 { return vecOf(turn.Mul(quatOf(v))) }, mgl32.Vec4{})
		}
		return track
	})
	reframeMeshes(model, func(mesh *skeleton.Mesh) (float32, mgl32.Quat) {
		if mesh.Skin == nil {
			return 1, mgl32.QuatIdent()
		}
		return 1, turn
	}, func(int) float32 { return 1 })
	if old.Front != (mgl32.Vec3{}) || old.LookAt != nil { // Any other model is being turned to face +Z.
		model.Front = space.Level(turn.Rotate(old.Facing()))
	}
	return model
}

// withJoints returns a copy of a model with one change made to its joints' tracks and, as constant tracks, to their rest pose.
func withJoints(old *skeleton.Model, change func(joint int, track skeleton.Track) skeleton.Track) *skeleton.Model {
	model := *old
	model.Skeleton, model.Clips = &skeleton.Skeleton{Joints: slices.Clone(old.Skeleton.Joints), Morphs: old.Skeleton.Morphs}, nil
	for j, joint := range model.Skeleton.Joints {
		if keysFace(old, j) {
			continue
		}
		value := func(channel skeleton.Channel) (v mgl32.Vec4) {
			copy(v[:], change(j, constantTrack(property{j, channel}, valueOf(joint.Rest, channel))).Values)
			return v
		}
		model.Skeleton.Joints[j].Rest = skeleton.Transform{Translation: value(skeleton.Translation).Vec3(), Rotation: quatOf(value(skeleton.Rotation)), Scale: value(skeleton.Scale).Vec3()}
	}
	for _, clip := range old.Clips {
		clip = mapKeys(clip, func(track skeleton.Track) skeleton.Track {
			if movesJoint(track) && !keysFace(old, track.Target) {
				return change(track.Target, track)
			}
			return track
		})
		clip.Skeleton = model.Skeleton
		model.Clips = append(model.Clips, clip)
	}
	return &model
}

// reframeMeshes scales and turns the vertices of a copy of a model. Inverse binds undo that, and give each joint its new unit.
func reframeMeshes(model *skeleton.Model, frameOf func(*skeleton.Mesh) (float32, mgl32.Quat), unitOf func(joint int) float32) {
	type reframed struct {
		primitive *skeleton.Primitive
		scale     float32
		turn      mgl32.Quat
	}
	// What meshes shared, they still do.
	primitives, skins, firsts := map[reframed]*skeleton.Primitive{}, map[*skeleton.Skin]*skeleton.Skin{}, map[*skeleton.Skin]*skeleton.Mesh{}
	model.Meshes = slices.Clone(model.Meshes)
	for i, mesh := range model.Meshes {
		if mesh.Skin == nil || firsts[mesh.Skin] == nil {
			firsts[mesh.Skin] = mesh
		}
		scale, turn := frameOf(firsts[mesh.Skin])
		model.Meshes[i] = mesh.MapPrimitives(func(p *skeleton.Primitive) *skeleton.Primitive {
			key := reframed{p, scale, turn}
			if primitives[key] == nil {
				primitives[key] = reframedPrimitive(p, scale, turn)
			}
			return primitives[key]
		})
		if mesh.Skin != nil && skins[mesh.Skin] == nil {
			skin, undo := &skeleton.Skin{Joints: mesh.Skin.Joints}, turn.Conjugate().Mat4().Mul4(mgl32.Scale3D(1/scale, 1/scale, 1/scale))
			for k, joint := range skin.Joints {
				unit := unitOf(joint)
				skin.InverseBinds = append(skin.InverseBinds, mgl32.Scale3D(unit, unit, unit).Mul4(mesh.Skin.InverseBinds[k]).Mul4(undo))
			}
			skins[mesh.Skin] = skin
		}
		model.Meshes[i].Skin = skins[mesh.Skin]
	}
}

func reframedPrimitive(p *skeleton.Primitive, scale float32, turn mgl32.Quat) *skeleton.Primitive {
	turns := turn != mgl32.QuatIdent()
	mapped := func(vectors []mgl32.Vec3, scale float32) []mgl32.Vec3 {
		if scale == 1 && !turns {
			return vectors
		}
		vectors = slices.Clone(vectors)
		for i, v := range vectors {
			vectors[i] = turn.Rotate(v).Mul(scale)
		}
		return vectors
	}
	result := *p
	result.Positions, result.Normals, result.Targets = mapped(p.Positions, scale), mapped(p.Normals, 1), slices.Clone(p.Targets)
	if turns {
		result.Tangents = slices.Clone(p.Tangents)
		for i, tangent := range p.Tangents {
			result.Tangents[i] = turn.Rotate(tangent.Vec3()).Vec4(tangent[3])
		}
	}
	for t, target := range p.Targets {
		result.Targets[t] = skeleton.Target{Positions: mapped(target.Positions, scale), Normals: mapped(target.Normals, 1), Tangents: mapped(target.Tangents, 1)}
	}
	return &result
}
