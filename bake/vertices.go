package bake

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A baker puts morph weights and skinning into meshes' vertices. It has the
// pose do the skinning, so that the result is what the pose shows.
type baker struct {
	pose    *skeleton.Pose
	weights []float32 // For each morph, how much of it to add.
	done    map[*skeleton.Primitive][]baked
}

// A baked primitive is kept, so that meshes which shared one and are baked alike still do.
type baked struct {
	skin    *skeleton.Skin
	dual    float32
	toSpace mgl32.Mat4
	weights []float32
	result  *skeleton.Primitive
}

func newBaker(pose *skeleton.Pose, weights []float32) *baker {
	return &baker{pose: pose, weights: weights, done: map[*skeleton.Primitive][]baked{}}
}

// mesh returns a copy of a mesh with the weights added. Unless toSpace is nil it
// is skinned as well, and then taken from model space by that matrix.
func (b *baker) mesh(mesh *skeleton.Mesh, toSpace *mgl32.Mat4) *skeleton.Mesh {
	var how baked
	for _, m := range mesh.Morphs {
		how.weights = append(how.weights, b.weights[m])
	}
	if toSpace != nil {
		how.skin, how.dual, how.toSpace = mesh.Skin, mesh.DualQuaternions, *toSpace
	}
	return mesh.MapPrimitives(func(p *skeleton.Primitive) *skeleton.Primitive {
		at := slices.IndexFunc(b.done[p], func(other baked) bool {
			return other.skin == how.skin && other.dual == how.dual && other.toSpace == how.toSpace && slices.Equal(other.weights, how.weights)
		})
		if at < 0 {
			how.result = morphed(p, how.weights)
			if toSpace != nil {
				how.result = b.skinned(how.result, mesh, *toSpace)
			}
			at, b.done[p] = len(b.done[p]), append(b.done[p], how)
		}
		return b.done[p][at].result
	})
}

// morphed returns a primitive with its targets added to its vertices, or p itself if every weight is 0.
func morphed(p *skeleton.Primitive, weights []float32) *skeleton.Primitive {
	if !slices.ContainsFunc(weights, func(weight float32) bool { return weight != 0 }) {
		return p
	}
	result := *p
	for t, weight := range weights {
		result.Positions = added(result.Positions, p.Targets[t].Positions, weight)
		result.Normals = added(result.Normals, p.Targets[t].Normals, weight)
		result.Tangents = added(result.Tangents, p.Targets[t].Tangents, weight)
	}
	// Directions must have unit length. Their deltas shrink with them, so that each target gives the direction that it did.
	result.Normals, result.Tangents, result.Targets = slices.Clone(result.Normals), slices.Clone(result.Tangents), slices.Clone(p.Targets)
	normalSizes, tangentSizes := normalise(result.Normals, p.Normals), normalise(result.Tangents, p.Tangents)
	for t, target := range result.Targets {
		result.Targets[t].Normals, result.Targets[t].Tangents = divided(target.Normals, normalSizes), divided(target.Tangents, tangentSizes)
	}
	return &result
}

// A direction is a normal, or a tangent with its side.
type direction interface{ mgl32.Vec3 | mgl32.Vec4 }

func xyz[D direction](d D) mgl32.Vec3 { return mgl32.Vec3{d[0], d[1], d[2]} }

func added[D direction](values []D, deltas []mgl32.Vec3, weight float32) []D {
	if len(values) == 0 || len(deltas) == 0 || weight == 0 {
		return values
	}
	sums := slices.Clone(values)
	for v, delta := range deltas {
		for a, x := range delta {
			sums[v][a] += x * weight
		}
	}
	return sums
}

// normalise gives directions unit length, and returns the lengths that they had. One with none takes its fallback's place.
func normalise[D direction](values, fallbacks []D) []float32 {
	sizes := make([]float32, len(values))
	for v := range values {
		sizes[v] = xyz(values[v]).Len()
		if sizes[v] == 0 {
			values[v], sizes[v] = fallbacks[v], 1
		}
		for a := range 3 {
			values[v][a] /= sizes[v]
		}
	}
	return sizes
}

func divided(deltas []mgl32.Vec3, sizes []float32) []mgl32.Vec3 {
	deltas = slices.Clone(deltas)
	for v := range min(len(deltas), len(sizes)) {
		deltas[v] = deltas[v].Mul(1 / sizes[v])
	}
	return deltas
}

// skinned returns a primitive of a mesh as the pose shows it, in some space.
func (b *baker) skinned(p *skeleton.Primitive, of *skeleton.Mesh, toSpace mgl32.Mat4) *skeleton.Primitive {
	skin := of.Skin
	// The whole of each joint's matrix goes into the inverse binds of a skin whose joints stay at the identity.
	whole := &skeleton.Skin{Joints: make([]int, len(skin.Joints))}
	for i, joint := range skin.Joints {
		whole.InverseBinds = append(whole.InverseBinds, toSpace.Mul4(b.pose.Matrices[joint]).Mul4(skin.InverseBinds[i]))
	}
	probe := &skeleton.Primitive{Influences: p.Influences, Joints: p.Joints, Weights: p.Weights}
	mesh := &skeleton.Mesh{Skin: whole, Primitives: []*skeleton.Primitive{probe}, DualQuaternions: of.DualQuaternions}
	still := space.RestPose(&skeleton.Model{Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}}})
	run := func(positions, normals []mgl32.Vec3, tangents []mgl32.Vec4) (out skeleton.Vertices) {
		probe.Positions, probe.Normals, probe.Tangents = positions, normals, tangents
		still.Skin(&out, mesh, 0)
		return out
	}
	result, base := *p, run(p.Positions, p.Normals, p.Tangents)
	normalise(base.Normals, p.Normals)
	normalise(base.Tangents, p.Tangents)
	result.Positions, result.Normals, result.Tangents = base.Positions, base.Normals, base.Tangents
	result.Indices = rewound(p, whole.InverseBinds)

	for i := range whole.InverseBinds { // Deltas turn, but do not travel.
		whole.InverseBinds[i].SetCol(3, mgl32.Vec4{0, 0, 0, 1})
	}
	result.Targets = make([]skeleton.Target, len(p.Targets))
	for t, target := range p.Targets {
		deltas := target.Positions
		if len(deltas) == 0 {
			deltas = make([]mgl32.Vec3, len(p.Positions))
		}
		full := run(deltas, added(p.Normals, target.Normals, 1), added(p.Tangents, target.Tangents, 1))
		result.Targets[t] = skeleton.Target{
			Positions: full.Positions[:len(target.Positions)],
			Normals:   turnedDeltas(target.Normals, p.Normals, base.Normals, full.Normals),
			Tangents:  turnedDeltas(target.Tangents, p.Tangents, base.Tangents, full.Tangents),
		}
	}
	return &result
}

// turnedDeltas returns the deltas that lead from the skinned directions to those at weight 1, as the old ones did before skinning.
func turnedDeltas[D direction](deltas []mgl32.Vec3, before, base, full []D) []mgl32.Vec3 {
	deltas = slices.Clone(deltas)
	for v := range min(len(deltas), len(before)) {
		if from := xyz(before[v]); deltas[v] != (mgl32.Vec3{}) && from.LenSqr() > 0 {
			deltas[v] = xyz(full[v]).Mul(from.Add(deltas[v]).Len() / from.Len()).Sub(xyz(base[v]))
		}
	}
	return deltas
}

// rewound returns a primitive's indices with the triangles that some skinning matrices mirror turned the right way out.
func rewound(p *skeleton.Primitive, matrices []mgl32.Mat4) []uint32 {
	indices := slices.Clone(p.Indices)
	for triangle := range slices.Chunk(indices, 3) {
		if matrices[space.MainInfluence(p, int(triangle[0]))].Mat3().Det() < 0 {
			triangle[1], triangle[2] = triangle[2], triangle[1]
		}
	}
	return indices
}
