package kernel

import (
	"math"

	"github.com/sinew/sinew/internal/pack"
)

// keys are the columns that an op reads: both words of this row's, then of the next's.
type keys [4]*[width]uint32

func (s *Sample) keys(base *uint32, op *Op) keys {
	from := at[uint32](base, s.Row+op.Column)
	return keys{
		at[[width]uint32](from, 0), at[[width]uint32](from, s.SecondBytes),
		at[[width]uint32](from, s.RowBytes), at[[width]uint32](from, s.RowBytes+s.SecondBytes),
	}
}

func read(word uint32) float32 { return float32(int32(word)) }

// A sum is the weighted rotations of one joint, and their total weight.
type sum struct{ x, y, z, w, weight float32 }

func blend(job *BlendJob) {
	for g := range job.Groups {
		sums, pose, below, mask := job.group(g)
		for l := range sums {
			s, m := &sums[l], mask[l]
			x, y, z, w := below[0][l], below[1][l], below[2][l], below[3][l]
			rest := withSign(1-m*s.weight, s.x*x+s.y*y+s.z*z+s.w*w)
			pose[0][l], pose[1][l], pose[2][l], pose[3][l] = m*s.x+rest*x, m*s.y+rest*y, m*s.z+rest*z, m*s.w+rest*w
		}
	}
	job.addVectors()
}

func add(job *BlendJob) {
	for g := range job.Groups {
		sums, pose, below, mask := job.group(g)
		for l := range sums {
			s, m := &sums[l], mask[l]
			if m*s.weight == 0 {
				continue
			}
			// The sum is the sample times its weight, so this is the difference times that weight.
			x, y, z, w := multiply(-below[0][l], -below[1][l], -below[2][l], below[3][l], s.x, s.y, s.z, s.w)
			k := withSign(m, w)
			pose[0][l], pose[1][l], pose[2][l], pose[3][l] = multiply(pose[0][l], pose[1][l], pose[2][l], pose[3][l], k*x, k*y, k*z, k*w+1-m*s.weight)
		}
	}
	job.addVectors()
}

// group sums one group's rotations over the samples, and returns where the rest of it is.
func (job *BlendJob) group(g int) (sums [width]sum, pose, below *[RotationRows]vector, mask *vector) {
	for i := range job.Samples {
		if op := nth[Op](job.Samples[i].Rotations, g); op.Lanes != nil {
			addRotations(&sums, &job.Samples[i], at[[LaneRows]vector](op.Lanes, 0), job.Samples[i].keys(job.Keys, op))
		}
	}
	return sums, nth[[RotationRows]vector](job.Pose, g), nth[[RotationRows]vector](job.BelowRotations, g), nth[vector](job.Mask, g)
}

func addRotations(sums *[width]sum, sample *Sample, lanes *[LaneRows]vector, k keys) {
	series := &sample.Series
	for l := range sums {
		if lanes[LaneKeyed][l] == 0 {
			continue
		}
		var x, y, z, w float32
		if scale := lanes[LaneScale][l]; scale == 0 {
			x, y, z, w = lanes[LaneBias][l], lanes[LaneBias+1][l], lanes[LaneBias+2][l], lanes[LaneBias+3][l]
		} else {
			c := math.Float32bits(lanes[LaneColumn][l]) % width
			ax, ay, az, aw := read(k[0][c]), read(k[0][c]<<16), read(k[1][c]), read(k[1][c]<<16)
			bx, by, bz, bw := read(k[2][c]), read(k[2][c]<<16), read(k[3][c]), read(k[3][c]<<16)
			gap := 1 - ((ax*bx+ay*by)+(az*bz+aw*bw))*(pack.RotationScale*pack.RotationScale)
			a := scale * (series[0][0] + gap*(series[0][1]+gap*series[0][2]))
			b := scale * (series[1][0] + gap*(series[1][1]+gap*series[1][2]))
			x, y, z, w = a*ax+b*bx, a*ay+b*by, a*az+b*bz, a*aw+b*bw
		}
		s := &sums[l]
		weight := withSign(sample.Weight, (s.x*x+s.y*y)+(s.z*z+s.w*w))
		s.x, s.y, s.z, s.w, s.weight = s.x+weight*x, s.y+weight*y, s.z+weight*z, s.w+weight*w, s.weight+sample.Weight
	}
}

// withSign negates x if sign is negative, without the branch that random signs would mispredict.
func withSign(x, sign float32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ math.Float32bits(sign)&(1<<31))
}

func (job *BlendJob) addVectors() {
	for i := range job.Samples {
		for j := range job.Samples[i].Vectors {
			job.addVector(&job.Samples[i], &job.Samples[i].Vectors[j])
		}
	}
}

func (job *BlendJob) addVector(sample *Sample, op *Op) {
	const shift = 32 - pack.LowBits
	lanes, mask := at[[LaneRows]vector](op.Lanes, 0), at[vector](job.Mask, op.Joint)
	pose, below := at[[VectorRows]vector](job.Pose, op.Target), at[[VectorRows]vector](job.Below, op.Target)
	k := sample.keys(job.Keys, op)
	for l := range width {
		weight := sample.Weight * lanes[LaneKeyed][l] * mask[l]
		if weight == 0 {
			continue
		}
		x, y, z := lanes[LaneBias][l], lanes[LaneBias+1][l], lanes[LaneBias+2][l]
		if scale := lanes[LaneScale][l]; scale != 0 {
			c := math.Float32bits(lanes[LaneColumn][l]) % width
			a, b := scale*sample.Series[0][0], scale*sample.Series[1][0]
			x += a*read(k[0][c]) + b*read(k[2][c])
			y += a*read(k[1][c]) + b*read(k[3][c])
			z += a*read(k[0][c]<<shift|k[1][c]<<shift>>pack.LowBits) + b*read(k[2][c]<<shift|k[3][c]<<shift>>pack.LowBits)
		}
		pose[0][l] += weight * (x - below[0][l])
		pose[1][l] += weight * (y - below[1][l])
		pose[2][l] += weight * (z - below[2][l])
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
