package fbx

import (
	"math"
	"slices"
	"unsafe"
)

// A schedule is the times at which some curves are sampled: each of their keys, and each frame between.
type schedule struct {
	moments []moment
	times   []float32 // Of the moments, for tracks to share.
}

// A moment is a time to sample.
type moment struct {
	at   float64 // In the file's seconds.
	time float32 // In the clip's.

	// Whether the interval that ends here lies between keys that are at most a frame apart. What the
	// curves do there is nobody's intent: a baked angle that wraps from 180 to -180 must not spin back.
	baked bool
}

func (t *take) schedule(curves []*curve) (*schedule, error) {
	if len(curves) == 0 {
		return &schedule{moments: []moment{{at: t.start}}, times: []float32{0}}, nil
	}
	endless := slices.ContainsFunc(curves, func(c *curve) bool { return c.before.kind != hold || c.after.kind != hold })
	line := curves[0].timeline
	if !endless && !slices.ContainsFunc(curves, func(c *curve) bool { return c.timeline != line }) {
		var err error
		if t.schedules[line] == nil {
			t.schedules[line], err = t.newSchedule(line.times, false)
		}
		return t.schedules[line], err
	}
	var keys []float64
	for _, c := range curves {
		if err := t.load.Reserve(len(c.times), 8); err != nil {
			return nil, err
		}
		keys = append(keys, c.times...)
	}
	slices.Sort(keys)
	return t.newSchedule(keys, endless)
}

// newSchedule covers the part of the take in which some sorted keys lie, or all of it for curves that never end.
func (t *take) newSchedule(keys []float64, endless bool) (*schedule, error) {
	rate, slack := t.settings.frameRate, t.settings.slack()
	from, to := t.start, t.stop
	if !endless {
		from, to = min(max(keys[0], t.start), t.stop), max(min(keys[len(keys)-1], t.stop), t.start)
	}
	frames := int(min((to-from)*rate, math.MaxInt32-2)) + 2
	if err := t.load.Reserve(frames, 2*int(unsafe.Sizeof(moment{}))); err != nil {
		return nil, err
	}
	s := &schedule{moments: make([]moment, 0, frames)}
	next, _ := slices.BinarySearch(keys, from) // The first key that has not been passed.
	for at, baked := from, false; ; {
		frame := math.Round((at - t.start) * rate)
		time := at - t.start
		if math.Abs(time-frame/rate) <= slack {
			time = frame / rate
		} else {
			frame = math.Floor(time * rate)
		}
		s.moments = append(s.moments, moment{at, float32(min(time, t.stop-t.start)), baked})
		for next < len(keys) && keys[next] <= at+slack {
			next++
		}
		following := min(t.start+(frame+1)/rate, to)
		if next < len(keys) && keys[next] <= following+slack {
			following = keys[next]
		}
		if at >= to-slack || following <= at { // Far from 0, a frame is lost in rounding.
			break
		}
		at, baked = following, next > 0 && next < len(keys) && (keys[next]-keys[next-1])*rate < 1.01
	}
	s.times = make([]float32, len(s.moments))
	for i, m := range s.moments {
		s.times[i] = m.time
	}
	return s, nil
}
