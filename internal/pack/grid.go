package pack

import (
	"math"
	"slices"

	"github.com/sinew/sinew/skeleton"
)

const (
	// timeRounding is how far float32 may have moved a key, as a share of its
	// time: half a step for the time itself, and half for the clip's duration.
	timeRounding = 1.0 / (1 << 23)
	// mostFramesInSeconds is how long a clip can be before that rounding shows in its poses.
	mostFramesInSeconds = 1 << 12
	// mostSteps is how long a stepped column can be before [StepShift] takes a quarter of a frame.
	mostSteps = 1 << (StepShift - 2)
	// mostRefinement is how many times the source's rate a clip may be sampled at.
	mostRefinement = 8
)

// sourceIntervals returns the uniform grid that some of a clip's tracks were
// keyed on: the coarsest of those that hold the most. A few tracks may stray,
// as a root does once its yaw is taken out. If no grid holds tracks with most of
// the keys, it returns one about as fine as the keys, and 30 Hz at least.
func sourceIntervals(clip *skeleton.Clip, tracks []int) (intervals int, onGrid bool) {
	const most = 1 << 24
	counts, total := make([]int, len(tracks)), 0
	for i, t := range tracks {
		counts[i] = max(2, len(clip.Tracks[t].Times))
		total += counts[i]
	}
	slices.Sort(counts)
	median, keys := counts[len(counts)/2], counts[len(counts)-1]
	atRate := func(rate float64) int { return int(max(1, min(math.Round(clip.Duration*rate), most))) }
	grids := []int{median - 1, median, keys - 1, keys, atRate(24), atRate(25), atRate(30), atRate(48), atRate(50), atRate(60), atRate(96), atRate(100), atRate(120)}
	slices.Sort(grids)

	intervals, mostHeld := max(keys, atRate(30)), total*2/3
	for _, grid := range slices.Compact(grids) {
		offGrid := func(time float32) bool {
			position := float64(time) / clip.Duration * float64(grid)
			return math.Abs(position-math.Round(position)) > 0.01+position*timeRounding
		}
		held := 0
		for _, t := range tracks {
			if !slices.ContainsFunc(clip.Tracks[t].Times, offGrid) {
				held += max(2, len(clip.Tracks[t].Times))
			}
		}
		if held > mostHeld {
			intervals, mostHeld, onGrid = grid, held, true
		}
	}
	return intervals, onGrid
}

// stepsOnGrid reports whether each key that changes a STEP track is on a row, to within its rounding.
func stepsOnGrid(track *skeleton.Track, duration float64, intervals int) bool {
	for k := 1; k < len(track.Times); k++ {
		position := float64(track.Times[k]) / duration * float64(intervals)
		onRow := math.Abs(position-math.Round(position)) <= 1.5*timeRounding*position
		if position > 0 && !onRow && track.Key(k) != track.Key(k-1) {
			return false
		}
	}
	return true
}

// splitSteps sets apart the STEP tracks that no rate would hold, so that they do not sway the choice of one.
func splitSteps(clip *skeleton.Clip, tracks []int) (kept, strays []int) {
	if len(tracks) == 0 {
		return nil, nil
	}
	frames, _ := sourceIntervals(clip, tracks)
	for _, t := range tracks {
		track := &clip.Tracks[t]
		if track.Interpolation != skeleton.Step || affordable(track, frames, len(tracks)) && stepsOnGrid(track, clip.Duration, frames*mostRefinement) {
			kept = append(kept, t)
		} else {
			strays = append(strays, t)
		}
	}
	return kept, strays
}

// inFrames returns a clip with its time counted in frames, which float32 holds
// exactly. In seconds, the keys of a long capture lie up to 0.1 ms off their
// frames after an hour, and no uniform rate could follow that jitter.
func inFrames(clip *skeleton.Clip, frames int) *skeleton.Clip {
	rate := float64(frames) / clip.Duration
	retimed := &skeleton.Clip{Skeleton: clip.Skeleton, Duration: float64(frames), Tracks: slices.Clone(clip.Tracks)}
	for t := range retimed.Tracks {
		track := &retimed.Tracks[t]
		if t > 0 && slices.Equal(track.Times, clip.Tracks[t-1].Times) {
			track.Times = retimed.Tracks[t-1].Times
		} else {
			track.Times = toFrames(track.Times, rate)
		}
		if track.Interpolation == skeleton.CubicSpline {
			track.Values = slices.Clone(track.Values)
			for i, width := 0, track.Channel.Width(); i < len(track.Values); i++ {
				if isTangent := i/width%3 != 1; isTangent {
					track.Values[i] /= float32(rate)
				}
			}
		}
	}
	return retimed
}

// toFrames returns times in frames. One that is within its rounding of a frame becomes that frame.
func toFrames(times []float32, rate float64) []float32 {
	frames := make([]float32, len(times))
	for k, time := range times {
		frame := float64(time) * rate
		if whole := math.Round(frame); math.Abs(frame-whole) <= frame*timeRounding {
			frame = whole
		}
		frames[k] = float32(frame)
	}
	return frames
}
