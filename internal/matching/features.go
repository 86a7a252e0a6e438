package matching

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/sinew/sinew/internal/centering"
	"github.com/sinew/sinew/internal/posemath"
)

// layOut lists the features. Each has a least spread, so that what hardly varies in the data is not blown up.
func (d *Database) layOut() {
	add := func(name string, size int, weight, leastSpread float64) {
		d.Parts = append(d.Parts, Feature{Name: name, From: d.Width, To: d.Width + size, weight: weight, leastSpread: leastSpread})
		d.Width += size
	}
	add("path", 2*len(d.Horizons), d.PathWeight, 0.1*d.Leg)
	add("heading", 2*len(d.Horizons), d.HeadingWeight, 0.2)
	d.PoseAt = d.Width
	for _, j := range d.Joints {
		if j.Position > 0 {
			add(j.Name+" position", 3, j.Position, 0.02*d.Leg)
		}
		if j.Velocity > 0 {
			add(j.Name+" velocity", 3, j.Velocity, 0.1*d.Leg)
		}
	}
}

// normalise scales each feature by its weight over its spread in the frames that can be jumped to.
func (d *Database) normalise() {
	sums, squares := make([]float64, d.Width), make([]float64, d.Width)
	for _, g := range d.groups {
		for _, frame := range g.frames {
			for i, x := range d.Features(int(frame)) {
				sums[i], squares[i] = sums[i]+float64(x), squares[i]+float64(x)*float64(x)
			}
		}
	}
	count := float64(d.Candidates(0))
	for i := range d.Parts {
		part, variance := &d.Parts[i], 0.0
		for j := part.From; j < part.To; j++ {
			variance += (squares[j] - sums[j]*sums[j]/count) / count / float64(part.To-part.From)
		}
		part.Scale = float32(part.weight / max(math.Sqrt(max(variance, 0)), part.leastSpread))
	}
	for frame := range d.frames {
		scale(d.Features(frame), d.Parts)
	}
}

// scale scales the numbers of some features, which start at the first's.
func scale(numbers []float32, parts []Feature) {
	for _, part := range parts {
		for i := part.From; i < part.To; i++ {
			numbers[i-parts[0].From] *= part.Scale
		}
	}
}

// A Trajectory is where a character will be at each horizon and which way it will face, as seen from where it is now.
type Trajectory struct{ Places, Headings [MostHorizons]complex128 }

func (t *Trajectory) write(to []float32, horizons int) {
	for h := range horizons {
		to[2*h], to[2*h+1] = bounded(real(t.Places[h])), bounded(imag(t.Places[h]))
		to[2*(horizons+h)], to[2*(horizons+h)+1] = bounded(real(t.Headings[h])), bounded(imag(t.Headings[h]))
	}
}

// bounded keeps the costs of an absurd trajectory finite. It takes NaN for 0.
func bounded(x float64) float32 {
	if math.IsNaN(x) {
		return 0
	}
	return float32(max(-1e9, min(x, 1e9)))
}

// WriteTrajectory gives a query a trajectory.
func (d *Database) WriteTrajectory(query []float32, t *Trajectory) {
	t.write(query, len(d.Horizons))
	scale(query, d.Parts[:2])
}

// TrajectoryAt gives that of a time of a take.
func (d *Database) TrajectoryAt(to *Trajectory, take int, time float64) {
	t := d.Takes[take].Take
	now := t.At(time)
	back := cmplx.Rect(1, -now.Yaw)
	for h, ahead := range d.Horizons {
		then := t.At(time + ahead)
		to.Places[h], to.Headings[h] = (then.At-now.At)*back, cmplx.Rect(1, then.Yaw-now.Yaw)
	}
}

func (d *Database) writeTrajectories(t *Take) {
	var trajectory Trajectory
	for i := range t.steps + 1 {
		d.TrajectoryAt(&trajectory, int(d.frames[t.first].take), t.time(i))
		trajectory.write(d.Features(t.first+i), len(d.Horizons))
	}
}

// A recording is where a take has the database's joints, and then its toes, in each frame.
type recording struct {
	steps    int
	interval float64
	loops    bool
	points   [][]posemath.Vec3 // As seen from the frame's place.
	moves    []centering.Place // From each frame to the next.
	toeward  complex128        // The sum of the level lines to the toes from their parents.
	contacts []uint8           // A bit for each foot that is planted until the next frame.
	floors   []float32         // The height at which each toe is.
}

func (d *Database) record(t *centering.Take) *recording {
	r := &recording{steps: stepsOf(t), loops: t.Loops}
	r.interval = max(t.Clip.Duration/float64(r.steps), 1e-3)
	var joints []int
	for _, j := range d.Joints {
		joints = append(joints, j.Index)
	}
	joints = append(joints, d.Toes...)
	r.points = make([][]posemath.Vec3, len(joints))
	sampler := centering.NewSampler(t.Clip, joints...)
	for i := range r.steps + 1 {
		time := float64(i) * r.interval
		matrices := sampler.At(time)
		for j, joint := range joints {
			r.points[j] = append(r.points[j], matrices[joint].Origin)
		}
		for _, toe := range d.Toes {
			line := matrices[toe].Origin.Sub(matrices[t.Clip.Skeleton.Joints[toe].Parent].Origin)
			if level := centering.Level(line); !d.Toeless && length(level) > math.Abs(float64(line.Y)) { // One that points down says little.
				r.toeward += level
			}
		}
		r.moves = append(r.moves, t.At(time).Inverse().Then(t.At(time+r.interval)))
	}
	d.findContacts(r)
	return r
}

// velocity returns that of a point over the ground, from one frame to the next.
func (r *recording) velocity(point, step int) posemath.Vec3 {
	from, to := r.points[point][step], r.points[point][step+1]
	moved := centering.Point(r.moves[step].Then(centering.Place{At: centering.Level(to)}).At)
	moved.Y = to.Y
	return moved.Sub(from).Times(float32(1 / r.interval))
}

// writePoses writes the numbers of each frame's pose, a stride apart.
func (d *Database) writePoses(r *recording, to []float32, stride int) {
	for i := range r.steps + 1 {
		before, after := max(i-1, 0), min(i, r.steps-1)
		if r.loops {
			before, after = (i+r.steps-1)%r.steps, i%r.steps
		}
		numbers := to[i*stride:][:0]
		for j, joint := range d.Joints {
			if at := r.points[j][i]; joint.Position > 0 {
				numbers = append(numbers, at.X, at.Y, at.Z)
			}
			if joint.Velocity > 0 {
				v := r.velocity(j, before).Lerp(r.velocity(j, after), 0.5)
				numbers = append(numbers, v.X, v.Y, v.Z)
			}
		}
	}
}

// findContacts marks the steps in which each toe is low and nearly still.
func (d *Database) findContacts(r *recording) {
	r.contacts = make([]uint8, r.steps+1)
	const low, still, stillShare = 0.05, 0.35, 0.2 // Of the leg's length, that a second, and of the body's speed.
	for foot := range d.Toes {
		point := len(d.Joints) + foot
		var heights []float32
		for _, at := range r.points[point] {
			heights = append(heights, at.Y)
		}
		floor := slices.Sorted(slices.Values(heights))[len(heights)/10]
		r.floors = append(r.floors, floor)
		planted := make([]bool, r.steps)
		for i := range planted {
			limit := max(still*d.Leg, stillShare*cmplx.Abs(r.moves[i].At)/r.interval)
			planted[i] = float64(min(heights[i], heights[i+1])-floor) < low*d.Leg && cmplx.Abs(centering.Level(r.velocity(point, i))) < limit
		}
		for i := range r.contacts { // One step that differs from both its neighbours is noise.
			before, now, after := planted[max(i-1, 0)], planted[min(i, r.steps-1)], planted[min(i+1, r.steps-1)]
			if before && after || now && (before || after) {
				r.contacts[i] |= 1 << foot
			}
		}
	}
}

// Poses are the numbers of the poses of a clip that is not in the database, from which a search can start.
type Poses struct {
	take    *centering.Take
	numbers []float32
}

// PosesOf returns those of a take.
func (d *Database) PosesOf(t *centering.Take) *Poses {
	r, width := d.record(t), d.Width-d.PoseAt
	p := &Poses{t.WithoutKeys(), make([]float32, (r.steps+1)*width)}
	d.writePoses(r, p.numbers, width)
	for i := range r.steps + 1 {
		scale(p.numbers[i*width:], d.Parts[2:])
	}
	return p
}

// Sample writes the numbers of the pose at a time, and returns the velocity then.
func (p *Poses) Sample(to []float32, time float64) (velocity complex128) {
	step, share := between(time, p.take.Clip.Duration, stepsOf(p.take))
	lerp(to, p.numbers[step*len(to):][:len(to)], p.numbers[(step+1)*len(to):], share)
	velocity, _ = MotionOf(p.take, time)
	return velocity
}
