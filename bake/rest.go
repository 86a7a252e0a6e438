package bake

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/shaping"
	"github.com/sinew/sinew/skeleton"
)

// Rest returns the pose's model with that pose as both its rest and its bind
// pose: at rest it looks as the pose did, and skinning changes nothing. The
// pose's morph weights become the rest weights. Every clip still puts every
// joint where it did, though vertices that several joints share may move; see [MeasureDrift].
//
// A shape, if not nil, is baked in as well. It must not be on the pose already.
// A joint that the pose flattens cannot be bound, and is an error.
func Rest(pose *skeleton.Pose, shape *skeleton.Shape) (*skeleton.Model, error) {
	pose, fit, err := shaped(pose, shape)
	if err != nil {
		return nil, err
	}
	model := reposed(pose, fit)
	b := newBaker(pose, fit.Weights)
	deforms := space.Deformers(&skeleton.Model{Skeleton: model.Skeleton, Meshes: slices.DeleteFunc(slices.Clone(model.Meshes), isRigid)})
	skins := map[*skeleton.Skin]*skeleton.Skin{}
	for i, mesh := range model.Meshes {
		if mesh.Skin == nil || isBound(pose, mesh.Skin) {
			model.Meshes[i] = b.mesh(mesh, nil)
			continue
		}
		if skins[mesh.Skin] == nil {
			if skins[mesh.Skin], err = rebound(pose, mesh.Skin, deforms); err != nil {
				return nil, err
			}
		}
		model.Meshes[i] = b.mesh(mesh, new(mgl32.Ident4()))
		model.Meshes[i].Skin = skins[mesh.Skin]
	}
	return checked(model)
}

// Static returns the pose's model frozen in that pose and an optional shape,
// with no skins and no clips. Morph weights are baked in, and the targets remain.
func Static(pose *skeleton.Pose, shape *skeleton.Shape) (*skeleton.Model, error) {
	pose, fit, err := shaped(pose, shape)
	if err != nil {
		return nil, err
	}
	for m, weight := range pose.Weights {
		fit.Weights[m], pose.Weights[m] = fit.Weights[m]+weight, 0
	}
	model := reposed(pose, fit)
	model.Clips = nil
	b := newBaker(pose, fit.Weights)
	for i, mesh := range model.Meshes {
		if mesh.Skin == nil {
			model.Meshes[i] = b.mesh(mesh, nil)
			continue
		}
		// With no skin the mesh follows its own node, which until now could be anything.
		toNode, ok := skeleton.Inverse(pose.Matrices[mesh.Joint])
		if node := &model.Skeleton.Joints[mesh.Joint]; !ok && !slices.ContainsFunc(model.Skeleton.Joints, childOf(mesh.Joint)) {
			node.Rest = skeleton.Identity()
			toNode, ok = skeleton.Inverse(space.ParentMatrix(pose, mesh.Joint))
		}
		if !ok {
			return nil, fmt.Errorf("the mesh %q is on a node with a scale of 0, and would vanish without its skin", mesh.Name)
		}
		model.Meshes[i] = b.mesh(mesh, &toNode)
		model.Meshes[i].Skin = nil
	}
	return checked(model)
}

func isRigid(mesh *skeleton.Mesh) bool { return mesh.Skin == nil }

func childOf(parent int) func(skeleton.Joint) bool {
	return func(joint skeleton.Joint) bool { return joint.Parent == parent }
}

// shaped returns a copy of a pose with a shape's proportions, but not its morphs.
func shaped(pose *skeleton.Pose, shape *skeleton.Shape) (*skeleton.Pose, *shaping.Fit, error) {
	if err := pose.Validate(); err != nil {
		return nil, nil, err
	}
	if shape == nil {
		shape = &skeleton.Shape{}
	}
	fitted := pose.Clone(0)
	if err := fitted.SetShape(shape); err != nil {
		return nil, nil, err
	}
	fit := shaping.Of(fitted)
	pose = pose.Clone(0)
	for j, joint := range fit.Joints {
		joint.Apply(&pose.Locals[j].Translation, &pose.Locals[j].Scale)
	}
	pose.Compose()
	pose.Constrain() // They work from the rest pose, so one that broke them would stay in every clip.
	return pose, fit, nil
}

// reposed returns a model whose rest pose is a shaped pose, and whose clips do what they did under that shape.
func reposed(pose *skeleton.Pose, fit *shaping.Fit) *skeleton.Model {
	old := pose.Model()
	s := &skeleton.Skeleton{Joints: slices.Clone(old.Skeleton.Joints), Morphs: slices.Clone(old.Skeleton.Morphs)}
	was := make([]skeleton.Transform, len(s.Joints))
	for j, joint := range s.Joints {
		was[j], s.Joints[j].Rest = joint.Rest, pose.Locals[j]
		fit.Joints[j].Apply(&was[j].Translation, &was[j].Scale)
		if !slices.ContainsFunc(jointChannels, func(c skeleton.Channel) bool { return !alike(c, valueOf(joint.Rest, c), valueOf(pose.Locals[j], c)) }) {
			s.Joints[j].Rest = joint.Rest
		}
	}
	held := pins(s, was)
	for m, morph := range s.Morphs {
		s.Morphs[m].Rest = pose.Weights[m]
		if pose.Weights[m] != morph.Rest {
			held = append(held, constantTrack(property{m, skeleton.MorphWeight}, mgl32.Vec4{morph.Rest}))
		}
	}
	model := &skeleton.Model{Name: old.Name, Skeleton: s, Meshes: slices.Clone(old.Meshes), Levels: old.Levels, Rigging: old.Rigging}
	model.Springs = old.Springs.Refit(old.Skeleton, s)
	for _, clip := range old.Clips {
		moved := pinned(clip, s, held)
		for i := range clip.Tracks {
			fitTrack(&moved.Tracks[i], fit)
		}
		model.Clips = append(model.Clips, moved)
	}
	return model
}

// fitTrack bakes a shape's proportions into a track's keys.
func fitTrack(track *skeleton.Track, fit *shaping.Fit) {
	if track.Channel != skeleton.Translation && track.Channel != skeleton.Scale {
		return
	}
	f := fit.Joints[track.Target]
	factors, lift := f.Scale, mgl32.Vec3{}
	if track.Channel == skeleton.Translation {
		factors, lift = mgl32.Vec3{f.Stretch, f.Stretch, f.Stretch}, f.Lift
	}
	if factors == (mgl32.Vec3{1, 1, 1}) && lift == (mgl32.Vec3{}) {
		return
	}
	track.Values = slices.Clone(track.Values)
	for i := range track.Values {
		track.Values[i] *= factors[i%3]
		if track.Interpolation != skeleton.CubicSpline || i/3%3 == 1 {
			track.Values[i] += lift[i%3]
		}
	}
}

// isBound reports whether skinning changes nothing in a pose, so that a mesh can be left as it is.
func isBound(pose *skeleton.Pose, skin *skeleton.Skin) bool {
	for i, joint := range skin.Joints {
		if !space.IsIdentity(pose.Matrices[joint].Mul4(skin.InverseBinds[i]), 5e-6) {
			return false
		}
	}
	return true
}

func rebound(pose *skeleton.Pose, skin *skeleton.Skin, deforms []bool) (*skeleton.Skin, error) {
	result := &skeleton.Skin{Joints: skin.Joints, InverseBinds: slices.Clone(skin.InverseBinds)}
	for i, joint := range skin.Joints {
		if inverse, ok := skeleton.Inverse(pose.Matrices[joint]); ok {
			result.InverseBinds[i] = inverse
		} else if deforms[joint] {
			return nil, fmt.Errorf("the joint %q has a scale of 0 in this pose, and no clip could bring its vertices back; choose another pose, or a static mesh",
				pose.Model().Skeleton.UniqueName(joint))
		}
	}
	return result, nil
}
