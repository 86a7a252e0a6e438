package kernel

func gather(job *BlockJob) {
	locals := at[[width][LocalRows]vector](job.Locals, 0)
	for l := range min(job.Lanes, width) {
		pose := at[float32](job.Poses, l*job.PoseBytes)
		for r := range job.Rows {
			v, row := nth[vector](pose, r), job.FirstRow+r
			locals[0][row][l], locals[1][row][l], locals[2][row][l], locals[3][row][l] = v[0], v[1], v[2], v[3]
			locals[4][row][l], locals[5][row][l], locals[6][row][l], locals[7][row][l] = v[4], v[5], v[6], v[7]
		}
	}
}

func compose(job *BlockJob, variant int) {
	for i := range job.Steps {
		step := &job.Steps[i]
		local := at[[LocalRows]vector](job.Locals, step.Local)
		parent, world := at[[3][4]vector](job.Worlds, step.Parent), at[[3][4]vector](job.Worlds, step.World)
		for l := range min(job.Lanes, width) {
			x, y, z, w := local[0][l], local[1][l], local[2][l], local[3][l]
			k := 2 / (x*x + y*y + z*z + w*w)
			kx, ky, kz := k*x, k*y, k*z
			xx, yy, zz, xy, xz, yz, wx, wy, wz := x*kx, y*ky, z*kz, x*ky, x*kz, y*kz, w*kx, w*ky, w*kz
			m00, m01, m02 := 1-yy-zz, xy-wz, xz+wy
			m10, m11, m12 := xy+wz, 1-xx-zz, yz-wx
			m20, m21, m22 := xz-wy, yz+wx, 1-xx-yy
			tx, ty, tz := step.Translation[0], step.Translation[1], step.Translation[2]
			if variant >= ComposeTranslations {
				tx, ty, tz = local[LocalTranslation][l], local[LocalTranslation+1][l], local[LocalTranslation+2][l]
			}
			if variant == ComposeScales {
				sx, sy, sz := local[LocalScale][l], local[LocalScale+1][l], local[LocalScale+2][l]
				m00, m10, m20, m01, m11, m21, m02, m12, m22 = m00*sx, m10*sx, m20*sx, m01*sy, m11*sy, m21*sy, m02*sz, m12*sz, m22*sz
			}
			for r := range 3 {
				from, to := &parent[r], &world[r]
				a, b, c := from[0][l], from[1][l], from[2][l]
				to[0][l], to[1][l], to[2][l] = a*m00+b*m10+c*m20, a*m01+b*m11+c*m21, a*m02+b*m12+c*m22
				to[3][l] = a*tx + b*ty + c*tz + from[3][l]
			}
		}
	}
}

func emit(job *BlockJob) {
	for i := range job.Entries {
		entry := &job.Entries[i]
		world, m := at[[3][4]vector](job.Worlds, entry.World), &entry.InverseBind
		for l := range min(job.Lanes, width) {
			out := at[[3][4]float32](job.Palettes[l], job.Offset+i*4*MatrixRows)
			for r := range 3 {
				from, to := &world[r], &out[r]
				a, b, c := from[0][l], from[1][l], from[2][l]
				to[0], to[1], to[2] = a*m[0]+b*m[4]+c*m[8], a*m[1]+b*m[5]+c*m[9], a*m[2]+b*m[6]+c*m[10]
				to[3] = a*m[3] + b*m[7] + c*m[11] + from[3][l]
			}
		}
	}
}
