package kernel

import "github.com/sinew/sinew/internal/frame"

func skin(job *SkinJob, variant int) {
	normalMatrices := job.Matrices
	if variant&WithNormalMatrices != 0 {
		normalMatrices = job.NormalMatrices
	}
	for v := range job.Count {
		p, n := nth[[4]float32](job.Positions, v), nth[[4]float32](job.Normals, v)
		var px, py, pz, nx, ny, nz, tx, ty, tz, side float32
		for set := range 1 + job.MoreSets {
			joints := at[[4]uint32](job.Influences, 16*v+2*set*job.ArrayBytes)
			for i, weight := range at[[4]float32](joints, job.ArrayBytes) {
				if weight == 0 {
					break // They come last.
				}
				m := nth[Columns](job.Matrices, int(joints[i]/frame.JointStep))
				px += weight * (m[0][0]*p[0] + m[1][0]*p[1] + m[2][0]*p[2] + m[3][0])
				py += weight * (m[0][1]*p[0] + m[1][1]*p[1] + m[2][1]*p[2] + m[3][1])
				pz += weight * (m[0][2]*p[0] + m[1][2]*p[1] + m[2][2]*p[2] + m[3][2])
				if variant&WithTangents != 0 {
					x, y, z := m.turn(nth[[4]float32](job.Tangents, v))
					tx, ty, tz, side = tx+weight*x, ty+weight*y, tz+weight*z, side+weight*m[3][3]
				}
				x, y, z := nth[Columns](normalMatrices, int(joints[i]/frame.JointStep)).turn(n)
				nx, ny, nz = nx+weight*x, ny+weight*y, nz+weight*z
			}
		}
		out := nth[[6]float32](job.Output, v)
		out[0], out[1], out[2], out[3], out[4], out[5] = px, py, pz, nx, ny, nz
		if variant&WithTangents != 0 {
			*nth[[4]float32](job.OutputTangents, v) = [4]float32{tx, ty, tz, withSign(nth[[4]float32](job.Tangents, v)[3], side)}
		}
	}
}

func (m *Columns) turn(v *[4]float32) (x, y, z float32) {
	a, b, c := v[0], v[1], v[2]
	return m[0][0]*a + m[1][0]*b + m[2][0]*c, m[0][1]*a + m[1][1]*b + m[2][1]*c, m[0][2]*a + m[1][2]*b + m[2][2]*c
}
