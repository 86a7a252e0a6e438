package kernel

import (
	"math"

	"github.com/sinew/sinew/internal/pack"
)

// keys are the columns that an op reads: both words of this row's, then of the next's.
type keys [4]*[width]uint32

func (job *BlendJob) keys(op *Op) keys {
	from, p := at[uint32](job.Row, op.Column), job.Program
	return keys{
		at[[width]uint32](from, 0), at[[width]uint32](from, p.SecondBytes),
		at[[width]uint32](from, p.RowBytes), at[[width]uint32](from, p.RowBytes+p.SecondBytes),
	}
}

func read(word uint32) float32 { return float32(int32(word)) }

func sample(job *BlendJob) {
	for i := range job.Program.Rotations {
		sampleRotations(job, &job.Program.Rotations[i])
	}
	for i := range job.Program.Vectors {
		sampleVectors(job, &job.Program.Vectors[i])
	}
}

func sampleRotations(job *BlendJob, op *Op) {
	lanes, mask, sums := at[[LaneRows]vector](op.Lanes, 0), at[vector](job.Mask, op.Joint), at[[SumRows]vector](job.Sums, op.Target)
	k, series := job.keys(op), &job.Series
	for l := range width {
		weight := job.Weight * lanes[LaneKeyed][l] * mask[l]
		if weight == 0 {
			continue
		}
		x, y, z, w := lanes[LaneBias][l], lanes[LaneBias+1][l], lanes[LaneBias+2][l], lanes[LaneBias+3][l]
		if scale := lanes[LaneScale][l]; scale != 0 {
			c := math.Float32bits(lanes[LaneColumn][l]) % width
			ax, ay, az, aw := read(k[0][c]), read(k[0][c]<<16), read(k[1][c]), read(k[1][c]<<16)
			bx, by, bz, bw := read(k[2][c]), read(k[2][c]<<16), read(k[3][c]), read(k[3][c]<<16)
			gap := 1 - (ax*bx+ay*by+az*bz+aw*bw)*(pack.RotationScale*pack.RotationScale)
			a := scale * (series[0][0] + gap*(series[0][1]+gap*series[0][2]))
			b := scale * (series[1][0] + gap*(series[1][1]+gap*series[1][2]))
			x, y, z, w = a*ax+b*bx, a*ay+b*by, a*az+b*bz, a*aw+b*bw
		}
		sums[4][l] += weight
		weight = withSign(weight, sums[0][l]*x+sums[1][l]*y+sums[2][l]*z+sums[3][l]*w)
		sums[0][l] += weight * x
		sums[1][l] += weight * y
		sums[2][l] += weight * z
		sums[3][l] += weight * w
	}
}

// withSign negates x if sign is negative, without the branch that random signs would mispredict.
func withSign(x, sign float32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ math.Float32bits(sign)&(1<<31))
}

func sampleVectors(job *BlendJob, op *Op) {
	const shift = 32 - pack.LowBits
	lanes, mask := at[[LaneRows]vector](op.Lanes, 0), at[vector](job.Mask, op.Joint)
	pose, below := at[[VectorRows]vector](job.Pose, op.Target), at[[VectorRows]vector](job.Below, op.Target)
	k := job.keys(op)
	for l := range width {
		weight := job.Weight * lanes[LaneKeyed][l] * mask[l]
		if weight == 0 {
			continue
		}
		x, y, z := lanes[LaneBias][l], lanes[LaneBias+1][l], lanes[LaneBias+2][l]
		if scale := lanes[LaneScale][l]; scale != 0 {
			c := math.Float32bits(lanes[LaneColumn][l]) % width
			a, b := scale*job.Series[0][0], scale*job.Series[1][0]
			x += a*read(k[0][c]) + b*read(k[2][c])
			y += a*read(k[1][c]) + b*read(k[3][c])
			z += a*read(k[0][c]<<shift|k[1][c]<<shift>>pack.LowBits) + b*read(k[2][c]<<shift|k[3][c]<<shift>>pack.LowBits)
		}
		pose[0][l] += weight * (x - below[0][l])
		pose[1][l] += weight * (y - below[1][l])
		pose[2][l] += weight * (z - below[2][l])
	}
}

func (job *BlendJob) group(g int) (pose, below *[RotationRows]vector, sums *[SumRows]vector) {
	return nth[[RotationRows]vector](job.Pose, g), nth[[RotationRows]vector](job.Below, g), nth[[SumRows]vector](job.Sums, g)
}

func settle(job *BlendJob) {
	for g := range job.Groups {
		pose, below, sums := job.group(g)
		for l := range width {
			x, y, z, w := below[0][l], below[1][l], below[2][l], below[3][l]
			sx, sy, sz, sw := sums[0][l], sums[1][l], sums[2][l], sums[3][l]
			rest := withSign(1-sums[4][l], sx*x+sy*y+sz*z+sw*w)
			pose[0][l], pose[1][l], pose[2][l], pose[3][l] = sx+rest*x, sy+rest*y, sz+rest*z, sw+rest*w
		}
		*sums = [SumRows]vector{}
	}
}

func add(job *BlendJob) {
	for g := range job.Groups {
		pose, below, sums := job.group(g)
		for l := range width {
			if sums[4][l] == 0 {
				continue
			}
			// Sums holds the sample times its weight, so this is the difference times that weight.
			x, y, z, w := multiply(-below[0][l], -below[1][l], -below[2][l], below[3][l], sums[0][l], sums[1][l], sums[2][l], sums[3][l])
			x, y, z, w = withSign(x, w), withSign(y, w), withSign(z, w), withSign(w, w)+1-sums[4][l]
			pose[0][l], pose[1][l], pose[2][l], pose[3][l] = multiply(pose[0][l], pose[1][l], pose[2][l], pose[3][l], x, y, z, w)
		}
		*sums = [SumRows]vector{}
	}
}

func multiply(ax, ay, az, aw, bx, by, bz, bw float32) (x, y, z, w float32) {
	return aw*bx + ax*bw + ay*bz - az*by, aw*by + ay*bw + az*bx - ax*bz, aw*bz + az*bw + ax*by - ay*bx, aw*bw - ax*bx - ay*by - az*bz
}

func normalize(job *BlendJob) {
	for g := range job.Groups {
		q := nth[[RotationRows]vector](job.Pose, g)
		for l := range width {
			x, y, z, w := q[0][l], q[1][l], q[2][l], q[3][l]
			k := 1 / float32(math.Sqrt(float64(x*x+y*y+z*z+w*w)))
			q[0][l], q[1][l], q[2][l], q[3][l] = k*x, k*y, k*z, k*w
		}
	}
}

func shape(job *ShapeJob) {
	plane := func(p, g int) *vector { return nth[vector](at[float32](job.Planes, p*job.PlaneBytes), g) }
	for a := range VectorRows {
		for g := range job.Moved {
			row, stretch, lift := &nth[[VectorRows]vector](job.Translations, g)[a], plane(0, g), plane(1+a, g)
			for l := range width {
				row[l] = row[l]*stretch[l] + lift[l]
			}
		}
		for g := range job.Scaled {
			row, scale := &nth[[VectorRows]vector](job.Scales, g)[a], plane(4+a, g)
			for l := range width {
				row[l] *= scale[l]
			}
		}
	}
}
