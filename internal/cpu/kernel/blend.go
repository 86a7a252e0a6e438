package kernel

import (
	"math"
	"unsafe"

	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/internal/posemath"
)

// keys are the columns that an op reads: both words of this row's, then of the next's.
type keys [4]*[width]uint32

func (s *Sample) keys(base *uint32, op *Op) keys {
	from, next, second := at[uint32](base, s.Row+op.Column), s.Program.RowBytes, s.Program.SecondBytes
	return keys{at[[width]uint32](from, 0), at[[width]uint32](from, second), at[[width]uint32](from, next), at[[width]uint32](from, next+second)}
}

func read(word uint32) float32 { return float32(int32(word)) }

// rotations are those of one group.
type rotations = [RotationRows]vector

var ones = vector{1, 1, 1, 1, 1, 1, 1, 1}

func base(job *BlendJob) {
	for i := range job.Samples {
		sample := &job.Samples[i]
		series, pose := sample.series(), at[float32](job.Pose, sample.Pose)
		if sample.Later == 0 {
			job.startRows(pose, RotationRows*job.Groups, VectorRows*job.Moved)
			job.startRows(pose, (RotationRows+VectorRows)*job.Groups, VectorRows*job.Scaled)
			job.startRows(pose, (RotationRows+2*VectorRows)*job.Groups, job.Morphs)
		}
		for g := range job.Groups {
			job.addRotations(nth[rotations](pose, g), sample, &series, nth[Op](sample.Program.Rotations, g), &ones)
		}
		for v := range int(sample.Vectors) {
			job.addVector(pose, sample, nth[Op](sample.Program.Vectors, v), &ones)
		}
		for m := range int(sample.Program.MorphOps) {
			job.addMorphs(pose, sample, nth[Op](sample.Program.Morphs, m), 1)
		}
	}
}

func (job *BlendJob) startRows(pose *float32, first, count int) {
	for row := first; row < first+count; row++ {
		*nth[vector](pose, row) = *nth[vector](job.Below, row)
	}
}

// sum adds up one layer's rotations in Sums and their weights in Totals, and adds its vectors and morphs to the pose.
func (job *BlendJob) sum() {
	clear(unsafe.Slice(job.Totals, job.Groups*width))
	for i := range job.Samples {
		sample := &job.Samples[i]
		series := sample.series()
		for g := range job.Groups {
			op, total := nth[Op](sample.Program.Rotations, g), nth[vector](job.Totals, g)
			keyed := nth[vector](op.Lanes, LaneKeyed)
			job.addRotations(nth[rotations](job.Sums, g), sample, &series, op, keyed)
			for l := range total {
				total[l] += sample.Weight * keyed[l]
			}
		}
		for v := range int(sample.Vectors) {
			op := nth[Op](sample.Program.Vectors, v)
			job.addVector(job.Pose, sample, op, at[vector](job.Mask, op.Joint))
		}
		for m := range int(sample.Program.MorphOps) {
			op := nth[Op](sample.Program.Morphs, m)
			job.addMorphs(job.Pose, sample, op, *at[float32](job.Mask, op.Joint))
		}
	}
}

func (job *BlendJob) group(g int) (sum, pose, below *rotations, total, mask *vector) {
	return nth[rotations](job.Sums, g), nth[rotations](job.Pose, g), nth[rotations](job.BelowRotations, g), nth[vector](job.Totals, g), nth[vector](job.Mask, g)
}

func blend(job *BlendJob) {
	job.sum()
	for g := range job.Groups {
		sum, pose, below, total, mask := job.group(g)
		for l, m := range mask {
			sx, sy, sz, sw := sum[0][l], sum[1][l], sum[2][l], sum[3][l]
			x, y, z, w := below[0][l], below[1][l], below[2][l], below[3][l]
			rest := posemath.WithSign((1-m*total[l])/float32(math.Sqrt(float64(x*x+y*y+z*z+w*w))), sx*x+sy*y+sz*z+sw*w)
			pose[0][l], pose[1][l], pose[2][l], pose[3][l] = m*sx+rest*x, m*sy+rest*y, m*sz+rest*z, m*sw+rest*w
		}
	}
}

func add(job *BlendJob) {
	job.sum()
	for g := range job.Groups {
		sum, pose, below, total, mask := job.group(g)
		for l, m := range mask {
			if m*total[l] == 0 {
				continue
			}
			// The sum is the sample times its weight, so this is the difference times that weight.
			d := lane(below, l).Conjugate().Mul(lane(sum, l))
			turn := d.Times(posemath.WithSign(m, d.W))
			turn.W += 1 - m*total[l]
			q := lane(pose, l).Mul(turn)
			pose[0][l], pose[1][l], pose[2][l], pose[3][l] = q.X, q.Y, q.Z, q.W
		}
	}
}

func lane(q *rotations, l int) posemath.Quat {
	return posemath.Quat{X: q[0][l], Y: q[1][l], Z: q[2][l], W: q[3][l]}
}

// series returns the slerp series of this row's key and of the next's, times the scale of a rotation's column.
func (s *Sample) series() (series [2][3]float32) {
	for k, t := range [...]float32{1 - s.Fraction, s.Fraction} {
		constant, linear, square := pack.SlerpSeries(t)
		series[k] = [3]float32{constant * pack.RotationScale, linear * pack.RotationScale, square * pack.RotationScale}
	}
	return series
}

// addRotations adds the lanes that count to a sum, or starts the sum with them.
func (job *BlendJob) addRotations(sum *rotations, sample *Sample, series *[2][3]float32, op *Op, counts *vector) {
	lanes, k, weight, later := at[[LaneStep]vector](op.Lanes, 0), sample.keys(job.Keys, op), sample.Weight, sample.Later != 0
	for l := range width {
		var x, y, z, w float32
		c := math.Float32bits(lanes[LaneColumn][l]) % width
		switch {
		case lanes[LaneScale][l] != 0:
			ax, ay, az, aw := read(k[0][c]), read(k[0][c]<<16), read(k[1][c]), read(k[1][c]<<16)
			bx, by, bz, bw := read(k[2][c]), read(k[2][c]<<16), read(k[3][c]), read(k[3][c]<<16)
			gap := 1 - ((ax*bx+ay*by)+(az*bz+aw*bw))*(pack.RotationScale*pack.RotationScale)
			a := series[0][0] + gap*(series[0][1]+gap*series[0][2])
			b := series[1][0] + gap*(series[1][1]+gap*series[1][2])
			x, y, z, w = a*ax+b*bx, a*ay+b*by, a*az+b*bz, a*aw+b*bw
		case op.step(l) != 0:
			const scale = pack.RotationScale
			held := k[2*int(sample.Held):]
			x, y, z, w = scale*read(held[0][c]), scale*read(held[0][c]<<16), scale*read(held[1][c]), scale*read(held[1][c]<<16)
		default:
			x, y, z, w = lanes[LaneBias][l], lanes[LaneBias+1][l], lanes[LaneBias+2][l], lanes[LaneBias+3][l]
		}
		share := weight * counts[l]
		if !later {
			sum[0][l], sum[1][l], sum[2][l], sum[3][l] = share*x, share*y, share*z, share*w
			continue
		}
		sx, sy, sz, sw := sum[0][l], sum[1][l], sum[2][l], sum[3][l]
		share = posemath.WithSign(share, (sx*x+sy*y)+(sz*z+sw*w))
		sum[0][l], sum[1][l], sum[2][l], sum[3][l] = sx+share*x, sy+share*y, sz+share*z, sw+share*w
	}
}

func (job *BlendJob) addVector(onto *float32, sample *Sample, op *Op, mask *vector) {
	const shift = 32 - pack.LowBits
	lanes, k := at[[LaneStep]vector](op.Lanes, 0), sample.keys(job.Keys, op)
	pose, below := at[[VectorRows]vector](onto, op.Target), at[[VectorRows]vector](job.Below, op.Target)
	for l := range width {
		weight := sample.Weight * lanes[LaneKeyed][l] * mask[l]
		if weight == 0 {
			continue
		}
		x, y, z := lanes[LaneBias][l], lanes[LaneBias+1][l], lanes[LaneBias+2][l]
		a, b := sample.shares(lanes[LaneScale][l], op.step(l))
		if a+b != 0 {
			c := math.Float32bits(lanes[LaneColumn][l]) % width
			x += a*read(k[0][c]) + b*read(k[2][c])
			y += a*read(k[1][c]) + b*read(k[3][c])
			z += a*read(k[0][c]<<shift|k[1][c]<<shift>>pack.LowBits) + b*read(k[2][c]<<shift|k[3][c]<<shift>>pack.LowBits)
		}
		pose[0][l] += weight * (x - below[0][l])
		pose[1][l] += weight * (y - below[1][l])
		pose[2][l] += weight * (z - below[2][l])
	}
}

func (job *BlendJob) addMorphs(onto *float32, sample *Sample, op *Op, mask float32) {
	lanes, from := at[[LaneStep]vector](op.Lanes, 0), at[vector](job.Keys, sample.Row+op.Column)
	next, pose, below := at[vector](from, sample.Program.RowBytes), at[vector](onto, op.Target), at[vector](job.Below, op.Target)
	for l := range width {
		value := lanes[LaneBias][l]
		if op.Kind != Constant {
			c := math.Float32bits(lanes[LaneColumn][l]) % width
			a, b := sample.shares(lanes[LaneScale][l], op.step(l))
			value += a*from[c] + b*next[c]
		}
		pose[l] += sample.Weight * lanes[LaneKeyed][l] * mask * (value - below[l])
	}
}

func (op *Op) step(lane int) float32 {
	if op.Kind != Stepped {
		return 0
	}
	return nth[vector](op.Lanes, LaneStep)[lane]
}

// shares returns how much a lane takes of this row's key and of the next's.
func (s *Sample) shares(scale, step float32) (from, next float32) {
	if step != 0 {
		return step * (1 - s.Held), step * s.Held
	}
	return scale * (1 - s.Fraction), scale * s.Fraction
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
