package bake

import (
	"cmp"
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// Bind returns a model whose rest pose is its bind pose. Nothing is lost: no
// vertex changes, and every clip looks as it did. The character stays upright
// and as large as it was, even where its mesh is stored in other units or axes.
func Bind(model *skeleton.Model) (*skeleton.Model, error) {
	if err := model.Validate(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(model.Meshes, func(mesh *skeleton.Mesh) bool { return !isRigid(mesh) }) {
		return nil, errors.New("the model has no skin, and so no bind pose")
	}
	pose, fit, err := shaped(bindPose(model), nil)
	if err != nil {
		return nil, err
	}
	return checked(reposed(pose, fit))
}

// bindPose returns the pose in which the meshes are undeformed. Unlike
// Pose.Bind, it is in the scene's space, not in the meshes' own.
func bindPose(model *skeleton.Model) *skeleton.Pose {
	pose := restPose(model)
	rest := slices.Clone(pose.Matrices)
	placed := map[int]mgl32.Mat4{}
	skinned := slices.DeleteFunc(slices.Clone(model.Meshes), isRigid)
	slices.SortStableFunc(skinned, func(a, b *skeleton.Mesh) int { return cmp.Compare(len(b.Skin.Joints), len(a.Skin.Joints)) })
	for _, mesh := range skinned {
		var space mgl32.Mat4
		if i := slices.IndexFunc(mesh.Skin.Joints, func(j int) bool { return placed[j] != mgl32.Mat4{} }); i >= 0 {
			space = placed[mesh.Skin.Joints[i]].Mul4(mesh.Skin.InverseBinds[i])
		} else {
			space = meshSpace(mesh, rest)
		}
		for i, joint := range mesh.Skin.Joints {
			if bind, ok := skeleton.Inverse(mesh.Skin.InverseBinds[i]); ok && placed[joint] == (mgl32.Mat4{}) {
				placed[joint] = space.Mul4(bind)
			}
		}
	}
	size := sizeOf(pose)
	for j := range pose.Locals {
		parent := parentMatrix(pose, j)
		if matrix, ok := placed[j]; ok {
			pose.Locals[j] = snapped(localFor(parent, matrix, pose.Locals[j]), pose.Locals[j], size/scaleOf(parent))
		}
		pose.Matrices[j] = parent.Mul4(pose.Locals[j].Matrix())
	}
	return pose
}

// snapped returns a transform with the channels of another where they differ only by rounding. Size is the model's, in their space.
func snapped(t, to skeleton.Transform, size float32) skeleton.Transform {
	const rounding = 3e-6
	if t.Translation.Sub(to.Translation).Len() <= rounding*size {
		t.Translation = to.Translation
	}
	if angleBetween(t.Rotation, to.Rotation) <= rounding {
		t.Rotation = to.Rotation
	}
	if t.Scale.Sub(to.Scale).Len() <= rounding*to.Scale.Len() {
		t.Scale = to.Scale
	}
	return t
}

// meshSpace returns the matrix from a skinned mesh's space to the scene's.
// Exporters make it the identity or the mesh's node, and quantisers neither.
func meshSpace(mesh *skeleton.Mesh, rest []mgl32.Mat4) mgl32.Mat4 {
	const mostTried = 64
	var binds, atRest, byJoint []mgl32.Mat4
	for i, joint := range mesh.Skin.Joints {
		if bind, ok := skeleton.Inverse(mesh.Skin.InverseBinds[i]); ok {
			binds, atRest = append(binds, bind), append(atRest, rest[joint])
			byJoint = append(byJoint, rest[joint].Mul4(mesh.Skin.InverseBinds[i]))
		}
	}
	byJoint = slices.DeleteFunc(byJoint, func(m mgl32.Mat4) bool { return scaleOf(m) == 0 })
	if len(byJoint) == 0 {
		return mgl32.Ident4()
	}
	misfit := func(space mgl32.Mat4) (sum float32) {
		for i, bind := range binds {
			sum += position(space.Mul4(bind)).Sub(position(atRest[i])).Len()
		}
		return sum
	}
	byMisfit := func(a, b mgl32.Mat4) int { return cmp.Compare(misfit(a), misfit(b)) }
	usual := slices.DeleteFunc([]mgl32.Mat4{mgl32.Ident4(), rest[mesh.Joint]}, func(space mgl32.Mat4) bool {
		return !slices.ContainsFunc(byJoint, func(m mgl32.Mat4) bool { return mgl32.Abs(scaleOf(m)-scaleOf(space)) < 1e-3*scaleOf(m) })
	})
	best := slices.MinFunc(byJoint[:min(len(byJoint), mostTried)], byMisfit)
	if len(usual) == 0 {
		return best
	}
	return slices.MinFunc(usual, byMisfit)
}
