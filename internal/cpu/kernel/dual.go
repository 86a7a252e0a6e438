package kernel

import (
	"github.com/sinew/sinew/internal/posemath"
)

// A DualJob skins vertices by dual quaternions, as package skeleton defines.
//
// Each column of a joint's matrix has been multiplied by the joint's rotation, and so is a quaternion. The kernel blends
// the matrices just as for linear skinning, and divides what they make of a vertex by the blended rotation. It finds that
// in the first column, where every joint has one even scale, and else in the fourth of NormalMatrices, which is like a first.
//
// The kernel aligns no rotations: weights may be negative for that. Tangents keep their sides.
type DualJob struct {
	SkinJob
	Shrink float32 // One over the joints' scale, or 1 with NormalMatrices.
}

// A MixJob moves floats a share of the way to others.
type MixJob struct {
	Count    int      // A multiple of 8.
	From, To *float32 // Each of To moves towards that of From.
	Share    float32
}

// LeastSquare keeps the vertices that pad an array, which have no weights, from a division by 0.
const LeastSquare = 1e-30

func mix(job *MixJob) {
	for i := range job.Count {
		to := nth[float32](job.To, i)
		*to += job.Share * (*nth[float32](job.From, i) - *to)
	}
}

func skinDual(job *DualJob, variant int) {
	var m, normalMatrix Columns
	for v := range job.Count {
		job.blendWhole(&m, job.Matrices, v)
		normals, first := &m, &m[0]
		if variant&WithNormalMatrices != 0 {
			job.blendWhole(&normalMatrix, job.NormalMatrices, v)
			normals, first = &normalMatrix, &normalMatrix[3]
		}
		q := posemath.Quat{X: -first[3], Y: -first[2], Z: first[1], W: first[0]} // The first column is q times i.
		q = q.Times(1 / (q.Dot(q)*job.Shrink + LeastSquare))
		out, p := nth[[6]float32](job.Output, v), m.apply(nth[[4]float32](job.Positions, v))
		out[0], out[1], out[2] = timesConjugate(posemath.Quat{X: p.X + m[3][0], Y: p.Y + m[3][1], Z: p.Z + m[3][2], W: p.W + m[3][3]}, q)
		out[3], out[4], out[5] = timesConjugate(normals.apply(nth[[4]float32](job.Normals, v)), q)
		if variant&WithTangents != 0 {
			tangent, out := nth[[4]float32](job.Tangents, v), nth[[4]float32](job.OutputTangents, v)
			out[0], out[1], out[2] = timesConjugate(m.apply(tangent), q)
			out[3] = tangent[3]
		}
	}
}

// blendWhole sets sum to a vertex's weighted sum of matrices, with all four numbers of each column.
func (job *SkinJob) blendWhole(sum, matrices *Columns, vertex int) {
	*sum = Columns{}
	for pair := range job.pairs() {
		joints := at[[2]uint32](job.Influences, 16*vertex+pairOffset(pair, job.ArrayBytes))
		if weights := at[[2]float32](joints, job.ArrayBytes); !areZero(weights) {
			a, b, wa, wb := matrixOf(matrices, joints[0]), matrixOf(matrices, joints[1]), weights[0], weights[1]
			for i := range sum {
				s, a, b := &sum[i], &a[i], &b[i]
				addSum(s, a, b, wa, wb)
				s[3] += wa*a[3] + wb*b[3]
			}
		}
	}
}

// apply returns the first three columns times a vector.
func (m *Columns) apply(v *[4]float32) posemath.Quat {
	a, b, c := v[0], v[1], v[2]
	return posemath.Quat{
		X: m[0][0]*a + m[1][0]*b + m[2][0]*c, Y: m[0][1]*a + m[1][1]*b + m[2][1]*c,
		Z: m[0][2]*a + m[1][2]*b + m[2][2]*c, W: m[0][3]*a + m[1][3]*b + m[2][3]*c,
	}
}

// timesConjugate returns the vector part of d times the conjugate of q.
func timesConjugate(d, q posemath.Quat) (x, y, z float32) {
	return d.X*q.W - d.Y*q.Z + d.Z*q.Y - d.W*q.X, d.X*q.Z + d.Y*q.W - d.Z*q.X - d.W*q.Y, d.Y*q.X - d.X*q.Y + d.Z*q.W - d.W*q.Z
}
