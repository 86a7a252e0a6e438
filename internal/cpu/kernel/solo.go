package kernel

// A matrix is the top three rows of one.
type matrix = [MatrixRows]float32

func solo(job *SoloJob) {
	for g := range job.Groups {
		q, t, s := nth[[RotationRows]vector](job.Rotations, g), nth[[VectorRows]vector](job.Translations, g), nth[[VectorRows]vector](job.Scales, g)
		locals := nth[[width]matrix](nth[matrix](job.Matrices, 1), g)
		for l := range locals {
			x, y, z, w, m := q[0][l], q[1][l], q[2][l], q[3][l], &locals[l]
			k := 2 / ((x*x + y*y) + (z*z + w*w))
			kx, ky, kz := k*x, k*y, k*z
			xx, yy, zz, xy, xz, yz, wx, wy, wz := x*kx, y*ky, z*kz, x*ky, x*kz, y*kz, w*kx, w*ky, w*kz
			sx, sy, sz := s[0][l], s[1][l], s[2][l]
			m[0], m[1], m[2], m[3] = (1-yy-zz)*sx, (xy-wz)*sy, (xz+wy)*sz, t[0][l]
			m[4], m[5], m[6], m[7] = (xy+wz)*sx, (1-xx-zz)*sy, (yz-wx)*sz, t[1][l]
			m[8], m[9], m[10], m[11] = (xz-wy)*sx, (yz+wx)*sy, (1-xx-yy)*sz, t[2][l]
		}
	}
	for i := range job.Steps {
		world := at[matrix](job.Matrices, job.Steps[i].World)
		product(world, at[matrix](job.Matrices, job.Steps[i].Parent), world)
	}
	for i := range job.Entries {
		product(nth[matrix](job.Palette, i), at[matrix](job.Matrices, job.Entries[i].World), &job.Entries[i].InverseBind)
	}
}

// product goes a column at a time, so that its result may take the place of b.
func product(result, a, b *matrix) {
	a0, a1, a2, a4, a5, a6, a8, a9, a10 := a[0], a[1], a[2], a[4], a[5], a[6], a[8], a[9], a[10]
	x, y, z := b[0], b[4], b[8]
	result[0], result[4], result[8] = a0*x+a1*y+a2*z, a4*x+a5*y+a6*z, a8*x+a9*y+a10*z
	x, y, z = b[1], b[5], b[9]
	result[1], result[5], result[9] = a0*x+a1*y+a2*z, a4*x+a5*y+a6*z, a8*x+a9*y+a10*z
	x, y, z = b[2], b[6], b[10]
	result[2], result[6], result[10] = a0*x+a1*y+a2*z, a4*x+a5*y+a6*z, a8*x+a9*y+a10*z
	x, y, z = b[3], b[7], b[11]
	result[3], result[7], result[11] = a[3]+a0*x+a1*y+a2*z, a[7]+a4*x+a5*y+a6*z, a[11]+a8*x+a9*y+a10*z
}
