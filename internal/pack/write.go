package pack

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// write lays the plan out as the package comment describes, with a clip's duration and exact keys.
func (p *plan) write(clip *skeleton.Clip) Clip {
	s := clip.Skeleton
	c := make(Clip, HeaderWords+3*len(s.Joints)+len(s.Morphs))
	h := Header{Duration: float32(clip.Duration), Joints: uint32(len(s.Joints)), Ranges: uint32(len(c))}
	describe := func(track *skeleton.Track, kind Kind, place int) {
		c[h.trackAt(track.Channel, track.Target)] = uint32(newTrack(kind, place))
	}

	// Vectors come first, so that a column's number also finds its range.
	rank := [...]int{skeleton.Translation: 0, skeleton.Scale: 1, skeleton.Rotation: 2, skeleton.MorphWeight: 3}
	slices.SortFunc(p.columns, func(a, b *column) int {
		return cmp.Or(cmp.Compare(rank[a.track.Channel], rank[b.track.Channel]), cmp.Compare(a.track.Target, b.track.Target))
	})
	for i, column := range p.columns {
		switch column.track.Channel {
		case skeleton.MorphWeight:
			i += int(h.Columns)
		case skeleton.Rotation:
			h.Columns++
		default:
			h.Columns++
			c = appendFloats(appendFloats(c, column.scale.Bias[:]...), column.scale.Scale)
		}
		describe(column.track, column.kind(), i)
	}

	type distinct struct {
		value mgl32.Vec4
		width int
	}
	stored := map[distinct]int{}
	for _, constant := range p.constants {
		d := distinct{constant.value, constant.track.Channel.Width()}
		place, found := stored[d]
		if !found {
			place, stored[d] = len(c), len(c)
			c = appendFloats(c, d.value[:d.width]...)
		}
		describe(constant.track, Constant, place)
	}
	for _, t := range p.exact {
		track := &clip.Tracks[t]
		describe(track, Exact, len(c))
		c = appendExact(c, track)
	}

	h.Rows, h.RowWords = uint32(len(c)), uint32(len(p.columns))+h.Columns
	if len(p.columns) > 0 {
		h.Intervals = uint32(p.intervals)
	}
	c = append(c, make(Clip, int(h.Intervals+1)*int(h.RowWords)+slackWords)...)
	for i, column := range p.columns {
		for k, key := range column.keys {
			row := c[int(h.Rows)+k*int(h.RowWords):]
			if column.track.Channel == skeleton.MorphWeight {
				row[int(h.Columns)+i] = key[0]
			} else {
				row[i], row[int(h.Columns)+i] = key[0], key[1]
			}
		}
	}
	*c.Header() = h
	return c
}

func appendFloats(c Clip, numbers ...float32) Clip {
	for _, number := range numbers {
		c = append(c, math.Float32bits(number))
	}
	return c
}
