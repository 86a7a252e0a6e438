package bake

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// Cut returns the part of a clip between two times, in seconds, moved to start at 0. It is exact, between keys too.
// An event with a length keeps the part that is inside. An empty part is an error, as is one that goes past the clip's end.
func Cut(clip *skeleton.Clip, from, to float64) (*skeleton.Clip, error) {
	if err := clip.Validate(); err != nil {
		return nil, err
	}
	return cut(clip, from, to)
}

func cut(clip *skeleton.Clip, from, to float64) (*skeleton.Clip, error) {
	const rounding = 0.005 // Seconds. A length is printed to two places.
	switch {
	case from > 0 && from >= clip.Duration || to > clip.Duration+rounding:
		return nil, fmt.Errorf("the clip ends at %.4g s, before %.4g s", clip.Duration, max(from, to))
	case from == 0 && to >= clip.Duration:
		return clip, nil
	case !(from >= 0 && to > from):
		return nil, fmt.Errorf("there is no part of a clip from %.4g s to %.4g s", from, to)
	}
	return withEventsInside(trimmed(clip, from, min(to, clip.Duration))), nil
}

// withEventsInside mends, in place, the events that rounding has pushed over a clip's ends.
func withEventsInside(clip *skeleton.Clip) *skeleton.Clip {
	for i := range clip.Events {
		event := &clip.Events[i]
		event.Time = max(0, min(event.Time, clip.Duration))
		event.Length = min(event.Length, clip.Duration-event.Time)
	}
	return clip
}

// Retime returns a clip that plays a number of times as fast.
func Retime(clip *skeleton.Clip, speed float64) (*skeleton.Clip, error) {
	if err := clip.Validate(); err != nil {
		return nil, err
	}
	if !positive(speed) {
		return nil, fmt.Errorf("the speed must be above 0, and is %v", speed)
	}
	return checkedClip(retimed(clip, speed), nil)
}

func positive(x float64) bool { return x > 0 && x <= math.MaxFloat32 }

func retimed(clip *skeleton.Clip, speed float64) *skeleton.Clip {
	result := mapKeys(clip, func(track skeleton.Track) skeleton.Track {
		track.Times = slices.Clone(track.Times)
		for key, time := range track.Times {
			track.Times[key] = float32(float64(time) / speed)
		}
		if track.Interpolation == skeleton.CubicSpline {
			track.Values = slices.Clone(track.Values)
			for i := range track.Values {
				if isTangent := i/track.Channel.Width()%3 != 1; isTangent {
					track.Values[i] *= float32(speed)
				}
			}
		}
		return track
	})
	result.Duration /= speed
	for i := range result.Events {
		result.Events[i].Time /= speed
		result.Events[i].Length /= speed
	}
	return orSame(clip, withEventsInside(result))
}

// Reverse returns a clip that plays backwards.
func Reverse(clip *skeleton.Clip) (*skeleton.Clip, error) {
	if err := clip.Validate(); err != nil {
		return nil, err
	}
	return reversed(clip), nil
}

func reversed(clip *skeleton.Clip) *skeleton.Clip {
	end := float32(clip.Duration)
	if end == 0 {
		return clip
	}
	result := mapKeys(clip, func(track skeleton.Track) skeleton.Track {
		if len(track.Times) == 1 {
			return track
		}
		if track.Times[0] < 0 || track.Times[len(track.Times)-1] > end {
			track = trimmedTrack(&track, 0, clip.Duration)
		}
		times, width := make([]float32, len(track.Times)), track.Channel.Width()
		for key, time := range track.Times {
			times[len(times)-1-key] = end - time
		}
		if track.Interpolation == skeleton.Step { // A key holds until the next, so it now starts where that did.
			times = append([]float32{0}, times[:len(times)-1]...)
		}
		values := make([]float32, 0, len(track.Values))
		for i := len(track.Values)/width - 1; i >= 0; i-- {
			for _, x := range track.Values[i*width:][:width] {
				if isTangent := track.Interpolation == skeleton.CubicSpline && i%3 != 1; isTangent {
					x = -x
				}
				values = append(values, x)
			}
		}
		track.Times, track.Values = times, values
		return track
	})
	slices.Reverse(result.Events)
	for i, event := range result.Events {
		result.Events[i].Time = clip.Duration - event.Time - event.Length
	}
	return withEventsInside(result)
}

// Resample returns a clip with a number of keys a second, and one at its end. STEP tracks stay so, and the others become linear.
// A track that never changes gets one key.
func Resample(clip *skeleton.Clip, rate float64) (*skeleton.Clip, error) {
	if err := clip.Validate(); err != nil {
		return nil, err
	}
	return resampled(clip, rate)
}

func resampled(clip *skeleton.Clip, rate float64) (*skeleton.Clip, error) {
	const mostKeys, rounding = 100_000_000, 0.01 // In all; of a frame.
	frames := math.Ceil(clip.Duration*rate - rounding)
	switch {
	case !positive(rate):
		return nil, fmt.Errorf("the rate must be above 0, and is %v", rate)
	case frames*float64(len(clip.Tracks)+len(clip.Curves)+1) > mostKeys:
		return nil, fmt.Errorf("%v keys a second would make over %d in all", rate, mostKeys)
	}
	var times []float32
	for frame := range int(frames) {
		times = append(times, float32(float64(frame)/rate))
	}
	times = append(times, float32(clip.Duration))
	return orSame(clip, mapKeys(clip, func(track skeleton.Track) skeleton.Track {
		if holdsStill(&track) {
			return constantTrack(propertyOf(&track), track.Key(0))
		}
		result := linearTrack(propertyOf(&track), times, func(key int) mgl32.Vec4 {
			if track.Interpolation == skeleton.Step { // A step that rounding has put just after a frame belongs to it.
				return track.Sample(float64(times[key]) + rounding/rate)
			}
			return track.Sample(float64(times[key]))
		})
		if track.Interpolation == skeleton.Step {
			result.Interpolation = skeleton.Step
		}
		return result
	})), nil
}

// FrameRate returns how many frames a second a valid clip was made with, or 0 if its keys do not tell.
func FrameRate(clip *skeleton.Clip) float64 {
	const fastest, slowest, rounding = 1000, 9.9, 0.05 // Frames a second; of a frame.
	var densest []float32
	for _, track := range clip.Tracks {
		if len(track.Times) > len(densest) {
			densest = track.Times
		}
	}
	if len(densest) > 3 { // A cut may have left a part of a frame at each end.
		densest = densest[1 : len(densest)-1]
	}
	gap := math.Inf(1)
	for key := 1; key < len(densest); key++ {
		if step := float64(densest[key] - densest[key-1]); step > 1.0/fastest {
			gap = min(gap, step)
		}
	}
	// Keys that are far apart may be every few frames, unless there are many and all are evenly spaced.
	if even := len(densest) > 8 && float64(densest[len(densest)-1]-densest[0]) < (float64(len(densest))-0.5)*gap; gap > 1/slowest && (!even || gap > 1) {
		return 0
	}
	// The gap is refined key by key, since float32 rounds it too coarsely to count a long take with.
	for _, time := range densest {
		since := float64(time - densest[0])
		frames := math.Round(since / gap)
		if math.Abs(since/gap-frames) > rounding {
			return 0
		}
		if frames > 0 {
			gap = since / frames
		}
	}
	if whole := math.Round(1 / gap); math.Abs(whole*gap-1) < 1e-5 {
		return whole
	}
	return 1 / gap
}
