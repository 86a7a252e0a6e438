package kernel

import (
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
)

func morph(job *MorphJob) {
	from := job.From
	for _, term := range job.Terms {
		deltas, weight := at[float32](job.Geometry, term.Deltas), term.Weight
		for v := range job.Count {
			a, delta, b := nth[[4]float32](from, v), nth[[4]float32](deltas, v), nth[[4]float32](job.To, v)
			b[0], b[1], b[2], b[3] = a[0]+weight*delta[0], a[1]+weight*delta[1], a[2]+weight*delta[2], a[3]
		}
		from = job.To
	}
}

func skin(job *SkinJob, variant int) {
	var m Columns
	for v := range job.Count {
		p, n, out := nth[[4]float32](job.Positions, v), nth[[4]float32](job.Normals, v), nth[[6]float32](job.Output, v)
		job.blendMatrices(&m, job.Matrices, v)
		x, y, z := m.turn(p)
		out[0], out[1], out[2] = x+m[3][0], y+m[3][1], z+m[3][2]
		if variant&WithTangents != 0 {
			tangent, out := nth[[4]float32](job.Tangents, v), nth[[4]float32](job.OutputTangents, v)
			out[0], out[1], out[2] = m.turn(tangent)
			out[3] = posemath.WithSign(tangent[3], m[3][3])
		}
		if variant&WithNormalMatrices != 0 {
			job.blendMatrices(&m, job.NormalMatrices, v)
		}
		out[3], out[4], out[5] = m.turn(n)
	}
}

// blendMatrices sets sum to a vertex's weighted sum of matrices. Each number is finished in one go, which spares registers.
func (job *SkinJob) blendMatrices(sum, matrices *Columns, vertex int) {
	*sum = Columns{}
	for set := range 1 + job.MoreSets {
		joints := at[[4]uint32](job.Influences, 16*vertex+2*set*job.ArrayBytes)
		weights := at[[4]float32](joints, job.ArrayBytes)
		a, b := nth[Columns](matrices, int(joints[0]/frame.JointStep)), nth[Columns](matrices, int(joints[1]/frame.JointStep))
		c, d := nth[Columns](matrices, int(joints[2]/frame.JointStep)), nth[Columns](matrices, int(joints[3]/frame.JointStep))
		wa, wb, wc, wd := weights[0], weights[1], weights[2], weights[3]
		for i := range sum {
			s, a, b, c, d := &sum[i], &a[i], &b[i], &c[i], &d[i]
			s[0] += (wa*a[0] + wb*b[0]) + (wc*c[0] + wd*d[0])
			s[1] += (wa*a[1] + wb*b[1]) + (wc*c[1] + wd*d[1])
			s[2] += (wa*a[2] + wb*b[2]) + (wc*c[2] + wd*d[2])
		}
		sum[3][3] += (wa*a[3][3] + wb*b[3][3]) + (wc*c[3][3] + wd*d[3][3])
	}
}

func (m *Columns) turn(v *[4]float32) (x, y, z float32) {
	a, b, c := v[0], v[1], v[2]
	return m[0][0]*a + m[1][0]*b + m[2][0]*c, m[0][1]*a + m[1][1]*b + m[2][1]*c, m[0][2]*a + m[1][2]*b + m[2][2]*c
}
