package gait

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/skeleton"
)

// A recording is the feet's points, sample by sample.
type recording struct {
	*Legs
	interval float64
	steps    int
	floor    float32        // In model space.
	afloat   bool           // There is none.
	loops    bool           // The feet end where they start, beneath the hips.
	heights  []float32      // The top of the legs above it, in each sample.
	hips     [2]mgl32.Vec3  // At the start and at the end.
	paths    [][]mgl32.Vec3 // For each point. Y is the height above where it is when standing.
}

func (l *Legs) record(clip *skeleton.Clip) *recording {
	r := &recording{Legs: l, steps: int(min(math.Ceil(clip.Duration*rate), mostSteps)), paths: make([][]mgl32.Vec3, len(l.Points))}
	r.interval = clip.Duration / float64(r.steps)
	pose := skeleton.NewPose(l.model, 0)
	lowest := slices.Repeat([]float32{math.MaxFloat32}, r.steps+1)
	for i := range lowest {
		pose.Sample(clip, float64(i)*r.interval)
		r.hips[min(i, 1)] = pose.Matrices[l.Hips].Col(3).Vec3()
		r.heights = append(r.heights, pose.Matrices[l.Top][13])
		for p, point := range l.Points {
			at := point.At(pose)
			r.paths[p], lowest[i] = append(r.paths[p], at), min(lowest[i], at[1])
		}
	}
	// This comes before the paths are levelled, which moves their two ends by different amounts.
	r.loops = !slices.ContainsFunc(r.paths, func(path []mgl32.Vec3) bool {
		return path[r.steps].Sub(r.hips[1]).Sub(path[0].Sub(r.hips[0])).Len() > nearGround*l.Length
	})
	if !l.Standing {
		floor, solid := l.FloorOf(clip, lowest)
		r.lower(floor)
		r.afloat = !solid
		for foot := range l.Feet {
			r.followGround(foot)
		}
	}
	for i := range r.heights {
		r.heights[i] -= r.floor
	}
	return r
}

// weightless reports whether the feet cannot be bearing the body in a span: there is no floor, or the hips are down on it too.
func (r *recording) weightless(s Span) bool {
	const lowHips = 0.25
	return r.afloat || r.heights[int((s.Start+s.End)/2/r.interval)%r.steps] < lowHips*r.Length
}

// lower puts a capture's floor at 0. Its rest pose says little about how a foot
// stands, so each point that comes near the floor is judged by its own lows.
func (r *recording) lower(floor float32) {
	r.floor = floor
	heights := make([]float32, r.steps+1)
	for _, path := range r.paths {
		for i := range path {
			heights[i] = path[i][1]
		}
		own := min(anatomy.LowLevel(heights, r.Length), floor+2*nearGround*r.Length)
		for i := range path {
			path[i][1] -= own
		}
	}
}

// followGround takes out the tilt and the drift of a capture's floor: where a foot rests near it, that is
// where the ground is. Otherwise a foot that swings low on the low side would seem to be dragged.
func (r *recording) followGround(foot int) {
	const doubt = 0.1 // Of the leg's length.
	still := max(stillSpeed*r.Length, stillShare*r.hips[1].Sub(r.hips[0]).Len()/float32(r.interval*float64(r.steps)))
	ground, last := make([]float32, r.steps+1), -1
	for i := range r.steps {
		lowest, rests := float32(math.MaxFloat32), false
		for p, path := range r.paths {
			if r.Points[p].Foot == foot {
				lowest, rests = min(lowest, path[i][1]), rests || path[i+1].Sub(path[i]).Len() < still*float32(r.interval)
			}
		}
		if !rests || mgl32.Abs(lowest) > doubt*r.Length {
			continue
		}
		for between := last + 1; between <= i; between++ {
			ground[between] = lowest
			if last >= 0 {
				ground[between] += (ground[last] - lowest) * float32(i-between) / float32(i-last)
			}
		}
		last = i
	}
	for p, path := range r.paths {
		for i := 0; r.Points[p].Foot == foot && last >= 0 && i < len(path); i++ {
			path[i][1] -= ground[min(i, last)]
		}
	}
}
