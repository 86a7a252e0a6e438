package pack

import (
	"slices"

	"github.com/sinew/sinew/skeleton"
)

// Unpack returns tracks that give what the clip does, for the skeleton that it was packed for.
func (c Clip) Unpack(s *skeleton.Skeleton) (tracks []skeleton.Track) {
	h := c.Header()
	rowTimes := make([]float32, h.Intervals+1)
	for i := 1; i < len(rowTimes); i++ {
		rowTimes[i] = float32(float64(h.Duration) * float64(i) / float64(h.Intervals))
	}
	for channel, targets := range [...]int{len(s.Joints), len(s.Joints), len(s.Joints), skeleton.MorphWeight: len(s.Morphs)} {
		for target := range targets {
			track := skeleton.Track{Target: target, Channel: skeleton.Channel(channel)}
			if stored := c.Track(track.Channel, target); stored.Kind() != Unkeyed {
				c.unpackKeys(&track, stored, rowTimes)
				tracks = append(tracks, track)
			}
		}
	}
	return tracks
}

func (c Clip) unpackKeys(track *skeleton.Track, stored Track, rowTimes []float32) {
	width := track.Channel.Width()
	switch stored.Kind() {
	case Constant:
		track.Times, track.Values = []float32{0}, slices.Clone(floats(c[stored.Place():][:width]))
		return
	case Exact:
		interpolation, times, values := c.exactKeys(stored)
		if interpolation == skeleton.CubicSpline {
			width *= 3
		}
		track.Interpolation, track.Times, track.Values = interpolation, slices.Clone(times), slices.Clone(values[:width*len(times)])
		return
	case Stepped:
		track.Interpolation = skeleton.Step
	}
	h, r := c.Header(), c.Range(track.Channel, stored.Place())
	track.Times = rowTimes
	for i := range rowTimes {
		k := c.key(track.Channel, int(h.Rows)+i*int(h.RowWords)+stored.Place())
		value := interpolate(track.Channel, r, k, k, 0)
		track.Values = append(track.Values, value[:width]...)
	}
}
