package anatomy

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A binding is one joint of a skin.
type binding struct {
	joint         int
	bind, inverse mgl32.Mat4 // Between the joint's space and the mesh's.
	doubtful      bool       // The exporter may have had no matrix for it.
}

// BindPose returns the pose in which the meshes are undeformed. Unlike
// [skeleton.Pose.Bind], it is in the scene's space, not in the meshes' own.
func BindPose(model *skeleton.Model) *skeleton.Pose {
	pose := space.RestPose(model)
	placed, doubtful := placeSkins(pose)
	if len(placed) == 0 {
		return pose
	}
	size := Size(pose)
	for j := range pose.Locals {
		parent := space.ParentMatrix(pose, j)
		matrix, known := placed[j]
		if stated, ok := doubtful[j]; ok && !known {
			matrix, known = placeByNeighbours(pose, j, stated, placed, size), true
		}
		if known {
			pose.Locals[j] = space.Snapped(space.LocalFor(parent, matrix, pose.Locals[j]), pose.Locals[j], size/space.Scale(parent))
		}
		pose.Matrices[j] = parent.Mul4(pose.Locals[j].Matrix())
	}
	return pose
}

// placeSkins returns where the skins put their joints in the scene. The largest skin has the first word.
func placeSkins(rest *skeleton.Pose) (placed, doubtful map[int]mgl32.Mat4) {
	placed, doubtful = map[int]mgl32.Mat4{}, map[int]mgl32.Mat4{}
	skinned := slices.DeleteFunc(slices.Clone(rest.Model().Meshes), func(mesh *skeleton.Mesh) bool { return mesh.Skin == nil })
	slices.SortStableFunc(skinned, func(a, b *skeleton.Mesh) int { return cmp.Compare(len(b.Skin.Joints), len(a.Skin.Joints)) })
	for len(skinned) > 0 {
		first := skinned[0]
		sharers := slices.DeleteFunc(slices.Clone(skinned), func(mesh *skeleton.Mesh) bool { return mesh.Skin != first.Skin })
		skinned = slices.DeleteFunc(skinned, func(mesh *skeleton.Mesh) bool { return mesh.Skin == first.Skin })
		all := bindings(first.Skin, space.Deformers(&skeleton.Model{Skeleton: rest.Model().Skeleton, Meshes: sharers}))
		sound := slices.DeleteFunc(slices.Clone(all), func(b binding) bool { return b.doubtful })
		var toScene mgl32.Mat4
		if i := slices.IndexFunc(sound, func(b binding) bool { return placed[b.joint] != mgl32.Mat4{} }); i >= 0 {
			toScene = placed[sound[i].joint].Mul4(sound[i].inverse)
		} else {
			toScene = meshSpace(sound, rest.Matrices, first.Joint)
		}
		for _, b := range all {
			into := placed
			if b.doubtful {
				into = doubtful
			}
			if _, done := into[b.joint]; !done {
				into[b.joint] = toScene.Mul4(b.bind)
			}
		}
	}
	return placed, doubtful
}

// bindings doubts the joints that move no vertex and have the identity, as
// Sketchfab writes it, or share one matrix, as they do once that is quantised.
func bindings(skin *skeleton.Skin, deforms []bool) (all []binding) {
	idle := map[mgl32.Mat4]int{}
	for i, joint := range skin.Joints {
		if !deforms[joint] {
			idle[skin.InverseBinds[i]]++
		}
	}
	for i, joint := range skin.Joints {
		inverse := skin.InverseBinds[i]
		if bind, ok := skeleton.Inverse(inverse); ok {
			all = append(all, binding{joint, bind, inverse, !deforms[joint] && (idle[inverse] > 1 || space.IsIdentity(inverse, 1e-6))})
		}
	}
	return all
}

// placeByNeighbours returns the matrix that best keeps a joint's bones, to its parent
// and to its children, as they are at rest. The pose is bound down to its parent.
func placeByNeighbours(pose *skeleton.Pose, joint int, stated mgl32.Mat4, placed map[int]mgl32.Mat4, size float32) mgl32.Mat4 {
	joints := pose.Model().Skeleton.Joints
	hung := space.ParentMatrix(pose, joint).Mul4(joints[joint].Rest.Matrix())
	candidates := []mgl32.Mat4{hung, stated}
	var children []int
	for j := range joints {
		if matrix, ok := placed[j]; ok && joints[j].Parent == joint {
			children = append(children, j)
			if toParent, ok := skeleton.Inverse(joints[j].Rest.Matrix()); ok {
				candidates = append(candidates, matrix.Mul4(toParent))
			}
		}
	}
	misfit := func(m mgl32.Mat4) (sum float32) {
		for _, j := range children {
			sum += mgl32.TransformCoordinate(joints[j].Rest.Translation, m).Sub(space.Position(placed[j])).Len()
		}
		return sum/size + mgl32.Abs(space.Scale(m)/space.Scale(hung)-1)
	}
	const clearly = 1e-3
	best := hung
	for _, m := range candidates {
		if misfit(m) < misfit(best)-clearly {
			best = m
		}
	}
	return best
}

// meshSpace returns the matrix from a skinned mesh's space to the scene's.
// Exporters make it the identity or the mesh's node, and quantisers neither.
func meshSpace(skin []binding, rest []mgl32.Mat4, node int) mgl32.Mat4 {
	const mostTried = 64
	var byJoint []mgl32.Mat4
	for _, b := range skin {
		if m := rest[b.joint].Mul4(b.inverse); space.Scale(m) != 0 {
			byJoint = append(byJoint, m)
		}
	}
	if len(byJoint) == 0 {
		return mgl32.Ident4()
	}
	misfit := func(toScene mgl32.Mat4) (sum float32) {
		for _, b := range skin {
			sum += mgl32.TransformCoordinate(space.Position(b.bind), toScene).Sub(space.Position(rest[b.joint])).Len()
		}
		return sum
	}
	byMisfit := func(a, b mgl32.Mat4) int { return cmp.Compare(misfit(a), misfit(b)) }
	usual := slices.DeleteFunc([]mgl32.Mat4{mgl32.Ident4(), rest[node]}, func(toScene mgl32.Mat4) bool {
		return !slices.ContainsFunc(byJoint, func(m mgl32.Mat4) bool {
			return mgl32.Abs(space.Scale(m)-space.Scale(toScene)) < 1e-3*space.Scale(m)
		})
	})
	best := slices.MinFunc(byJoint[:min(len(byJoint), mostTried)], byMisfit)
	if len(usual) == 0 {
		return best
	}
	// A posed rig fits no space well. One that rests as it was bound, but elsewhere, fits its own exactly.
	const rounding = 1e-3
	if plain := slices.MinFunc(usual, byMisfit); misfit(best) > rounding*spread(skin, rest) || misfit(plain) <= rounding*spread(skin, rest) {
		return plain
	}
	return best
}

// spread returns the sum of the distances from a skin's first joint to the others.
func spread(skin []binding, rest []mgl32.Mat4) (sum float32) {
	for _, b := range skin {
		sum += space.Position(rest[b.joint]).Sub(space.Position(rest[skin[0].joint])).Len()
	}
	return sum
}
