package skeleton

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
)

// WithDualQuaternions returns a model whose skinned meshes all have one
// [Mesh.DualQuaternions]. It shares the skeleton, clips and geometry.
func (m *Model) WithDualQuaternions(share float32) *Model {
	if m == nil {
		return nil
	}
	changed := *m
	changed.Meshes = slices.Clone(m.Meshes)
	for i, mesh := range m.Meshes {
		if mesh != nil && mesh.Skin != nil {
			one := *mesh
			one.DualQuaternions, changed.Meshes[i] = share, &one
		}
	}
	return &changed
}

// blendDual returns a vertex's matrices under dual quaternions (Kavan and others, 2008).
//
// If a joint takes the vertex to p and turns by q, then pq is twice the dual part of that motion, seen from the vertex. The
// vertex goes to the weighted sum of the pq, divided by that of the q. Without scale this is the usual method. With
// scale it needs no pivots, and it is linear skinning wherever the joints turn alike. Directions go the same way.
func (k *skinner) blendDual() (blended skinJoint) {
	var turn mgl32.Quat
	var columns [7]mgl32.Quat // Those of the matrix, and then of the normals' matrix.
	for _, influence := range k.influences {
		joint := &k.joints[influence.Joint]
		q := joint.rotation.Scale(influence.Weight)
		if turn.Dot(q) < 0 {
			q = q.Scale(-1)
		}
		turn = turn.Add(q)
		for c := range 4 {
			columns[c] = columns[c].Add(mgl32.Quat{V: joint.matrix.Col(c).Vec3()}.Mul(q))
		}
		for c := range 3 {
			columns[4+c] = columns[4+c].Add(mgl32.Quat{V: joint.normal.Col(c)}.Mul(q))
		}
	}
	undo := turn.Inverse()
	for c := range 4 {
		blended.matrix.SetCol(c, columns[c].Mul(undo).V.Vec4(0))
	}
	for c := range 3 {
		blended.normal.SetCol(c, columns[4+c].Mul(undo).V)
	}
	return blended
}

func skinRotation(m *mgl32.Mat4) mgl32.Quat {
	axes := posemath.FromMat4(m)
	return posemath.SkinRotation(axes.X, axes.Y, axes.Z).Quat()
}
