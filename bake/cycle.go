package bake

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// FindCycle returns the part of a clip of a model that loops best, in seconds: one stride of a walk, say. Its ends
// are most alike in pose and in velocity, for how much happens between them. A clip that never repeats itself is an error.
func FindCycle(model *skeleton.Model, clip *skeleton.Clip) (from, to float64, err error) {
	e, err := editorFor(model, clip)
	if err != nil {
		return 0, 0, err
	}
	return e.cycle(clip)
}

// A candidate is a cycle between two frames.
type candidate struct {
	from, to int
	misfit   float32 // How far apart its ends are, against how far it gets from its start.
}

func (e *editor) cycle(clip *skeleton.Clip) (from, to float64, err error) {
	const (
		shortest, longest = 0.25, 10 // Seconds.
		fair, good        = 0.5, 0.3 // Misfits.
		noise             = 0.01     // Of the leg's length. Without it, standing still would be the best cycle of all.
		turnCounts        = 0.1      // A radian of turning counts as this many legs of distance, so that a straight stretch wins.
		joltCounts        = 0.5      // A seam is best hidden where the motion is smooth, and not where a heel strikes.
	)
	times := cycleFrames(clip)
	features, yaws := e.features(clip, times)
	best := candidate{misfit: fair}
	var candidates []candidate
	for i := range times {
		var furthest float32
		slack := noise*e.body().leg + joltCounts*jolt(features, i)
		var misfits []float32
		for j := i + 1; j < len(times) && times[j]-times[i] <= longest; j++ {
			apart := distance(features[i], features[j])
			furthest = max(furthest, apart)
			misfits = append(misfits, (apart+slack+turnCounts*min(mgl32.Abs(yaws[j]-yaws[i]), wideTurn)*e.body().leg)/furthest)
		}
		// The first time that it comes back is one cycle. A later one counts only if it is far better.
		limit := float32(fair)
		for k, misfit := range misfits {
			if misfit < limit && times[i+k+1]-times[i] >= shortest && (k+1 == len(misfits) || misfit <= misfits[k+1]) {
				candidates, limit = append(candidates, candidate{i, i + k + 1, misfit}), misfit/2
				if misfit < good {
					break
				}
			}
		}
	}
	for _, c := range candidates {
		if c.misfit < best.misfit {
			best = c
		}
	}
	if best.to == 0 {
		return 0, 0, errors.New("it never comes back to a pose that it has left, so it has no cycle")
	}
	return float64(times[best.from]), float64(times[best.to]), nil
}

// cycleFrames returns the times that a cycle may start and end at: the clip's own frames, or every few of them.
func cycleFrames(clip *skeleton.Clip) (times []float32) {
	const mostFrames = 6000
	gap := float32(max(0.99/60, clip.Duration/mostFrames))
	for _, time := range frameTimes(clip) {
		if len(times) == 0 || time-times[len(times)-1] >= gap {
			times = append(times, time)
		}
	}
	return times
}

// features returns, for each frame, where the larger joints are and how they move, as seen from the hips. The yaws are the hips'.
func (e *editor) features(clip *skeleton.Clip, times []float32) (features [][]float32, yaws []float32) {
	const large, ahead, mostJoints = 0.08, 0.1, 64 // Of the model's size; the seconds that turn a velocity into a distance.
	b, l, s := e.body(), e.levers(), e.model.Skeleton
	var joints []int
	for j, joint := range s.Joints {
		above := joint.Parent >= 0 && l.reach[joint.Parent] > large*l.size && l.reach[j] > 0
		if (above || j == b.hips) && j >= b.top && (j == b.hips || len(joints) < mostJoints) && keysOf(clip, j).moves() {
			joints = append(joints, j)
		}
	}
	hips := tracePath(times, chainOf(clip, b.hips).at)
	pose, places := l.rest.Clone(0), make([][]mgl32.Vec3, len(times))
	features = make([][]float32, len(times))
	for i, time := range times {
		pose.Sample(clip, float64(time))
		for _, j := range joints {
			places[i] = append(places[i], space.Position(pose.Matrices[j]))
		}
		for m, weight := range pose.Weights {
			features[i] = append(features[i], weight*l.morphs[m])
		}
	}
	for i := range times {
		before, after := max(i-1, 0), min(i+1, len(times)-1)
		toBody := mgl32.Rotate3DY(-hips.yaw[i])
		for k, at := range places[i] {
			place := toBody.Mul3x1(at.Sub(space.Level(hips.at[i])))
			velocity := toBody.Mul3x1(places[after][k].Sub(places[before][k])).Mul(ahead / max(times[after]-times[before], 1e-6))
			features[i] = append(append(features[i], place[:]...), velocity[:]...)
		}
		for k := range features[i] {
			features[i][k] /= float32(math.Sqrt(float64(max(len(joints), 1))))
		}
	}
	return features, hips.yaw
}

// jolt returns how far a frame lies from the middle of its neighbours. One at an end is judged by the next.
func jolt(features [][]float32, frame int) float32 {
	if len(features) < 3 {
		return 0
	}
	frame = max(1, min(frame, len(features)-2))
	middle := make([]float32, len(features[frame]))
	for k := range middle {
		middle[k] = (features[frame-1][k] + features[frame+1][k]) / 2
	}
	return distance(middle, features[frame])
}

func distance(a, b []float32) float32 {
	var sum float32
	for i, x := range a {
		sum += (x - b[i]) * (x - b[i])
	}
	return float32(math.Sqrt(float64(sum)))
}
