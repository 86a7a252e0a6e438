package gltf

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// heldUntil returns a track with one more key, which repeats its last.
func heldUntil(track skeleton.Track, time float32) skeleton.Track {
	width := track.Channel.Width()
	last, flat := track.Key(len(track.Times)-1), make([]float32, width)
	track.Times = append(slices.Clip(track.Times), time)
	if track.Interpolation == skeleton.CubicSpline {
		track.Values = slices.Concat(track.Values[:len(track.Values)-width], flat, flat, last[:width], flat)
	} else {
		track.Values = slices.Concat(track.Values, track.Values[len(track.Values)-width:])
	}
	return track
}

// onCommonKeys returns tracks that have the same times and interpolation, as those of one sampler must.
// That is exact, except for cubic tracks with keys of their own, which are sampled 120 times a second.
func onCommonKeys(tracks []skeleton.Track) []skeleton.Track {
	lead := slices.MaxFunc(tracks, func(a, b skeleton.Track) int { return len(a.Times) - len(b.Times) })
	times, interpolation := lead.Times, lead.Interpolation
	follows := func(track skeleton.Track) bool {
		return track.Interpolation == interpolation && slices.Equal(track.Times, times)
	}
	if len(times) == 1 || slices.ContainsFunc(tracks, func(track skeleton.Track) bool { return len(track.Times) > 1 && !follows(track) }) {
		times, interpolation = mergedTimes(tracks), skeleton.Linear // A cubic sampler needs two keys.
	}
	tracks = slices.Clone(tracks)
	for i, track := range tracks {
		if follows(track) {
			continue
		}
		width, flat := track.Channel.Width(), make([]float32, track.Channel.Width())
		tracks[i].Times, tracks[i].Interpolation, tracks[i].Values = times, interpolation, nil
		for _, time := range times {
			if value := track.Sample(float64(time)); interpolation == skeleton.CubicSpline {
				tracks[i].Values = append(tracks[i].Values, slices.Concat(flat, value[:width], flat)...)
			} else {
				tracks[i].Values = append(tracks[i].Values, value[:width]...)
			}
		}
	}
	return tracks
}

func mergedTimes(tracks []skeleton.Track) (times []float32) {
	const cubicRate, mostSteps = 120, 256
	for _, track := range tracks {
		times = append(times, track.Times...)
		for key, to := range track.Times[1:] {
			switch from := track.Times[key]; {
			case track.Interpolation == skeleton.Step || from == to:
				times = append(times, max(0, math.Nextafter32(to, -1)))
			case track.Interpolation == skeleton.CubicSpline:
				steps := min(float32(math.Ceil(float64(to-from)*cubicRate)), mostSteps)
				for step := float32(1); step < steps; step++ {
					times = append(times, from+(to-from)*step/steps)
				}
			}
		}
	}
	slices.Sort(times)
	return slices.Compact(times)
}

// increasing returns times as glTF requires them: from 0, and with the two keys of a cut a hair apart.
func increasing(times []float32) []float32 {
	times = slices.Clone(times)
	for key := len(times) - 2; key >= 0; key-- {
		times[key] = min(times[key], math.Nextafter32(times[key+1], -math.MaxFloat32))
	}
	times[0] = max(times[0], 0)
	for key := 1; key < len(times); key++ {
		times[key] = max(times[key], math.Nextafter32(times[key-1], math.MaxFloat32))
	}
	return times
}

// normaliseRotations gives keys unit length. That bends a cubic curve, so its keys may be as far off as validators allow.
func normaliseRotations(values []float32, interpolation skeleton.Interpolation) {
	width, at, tolerance := 4, 0, float32(1e-5)
	if interpolation == skeleton.CubicSpline {
		width, at, tolerance = 12, 4, 5e-3
	}
	for key := range slices.Chunk(values, width) {
		size := mgl32.Vec4(key[at:]).Len()
		if size == 0 {
			key[at+3] = 1
		}
		for i := 0; i < width && size > 0 && mgl32.Abs(size-1) > tolerance; i++ {
			key[i] /= size
		}
	}
}
