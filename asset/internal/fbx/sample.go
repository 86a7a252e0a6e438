package fbx

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A sampler turns a function of some curves into a track.
type sampler struct {
	skeleton.Track
	value func(instant) mgl32.Vec4

	// Whether the track undoes another's scale, or is undone. The two must then agree
	// between frames too, and however near to 0 they come, or their product swells.
	relative bool

	terms int // How many are added up for each value, which the time taken grows with.

	gaps   []gap
	extent float32 // How far the values range.
}

// A gap is an interval in which the curves may bend away from a straight line.
type gap struct {
	key      int     // The track's key at its end.
	from, to float64 // In the file's seconds.
}

// sample returns a track with a key at each moment of the curves' schedule, and more where they jump or bend.
func (t *take) sample(s sampler, curves []*curve) (skeleton.Track, error) {
	plan, err := t.schedule(curves)
	if err != nil {
		return s.Track, err
	}
	if err := t.load.Reserve(len(plan.moments), 4*(s.Channel.Width()+1)+s.terms); err != nil {
		return s.Track, err
	}
	s.Values = make([]float32, 0, len(plan.moments)*s.Channel.Width())
	if slices.ContainsFunc(curves, func(c *curve) bool { return c.jumps }) {
		s.addWithJumps(plan.moments)
	} else {
		s.Times = plan.times
		for i, m := range plan.moments {
			s.noteGap(plan.moments, i, i)
			s.addValue(s.value(instant{time: m.at}))
		}
	}
	if len(s.gaps) > 0 {
		if err := t.refine(&s); err != nil {
			return s.Track, err
		}
	}
	s.simplify()
	return s.Track, t.load.AddKeys(len(s.Times), 1)
}

func (s *sampler) noteGap(moments []moment, i, key int) {
	if i > 0 && (!moments[i].baked || s.relative) {
		s.gaps = append(s.gaps, gap{key, moments[i-1].at, moments[i].at})
	}
}

func (s *sampler) addValue(value mgl32.Vec4) {
	if s.Channel != skeleton.Rotation {
		s.Values = append(s.Values, value[:s.Channel.Width()]...)
		return
	}
	// A whole turn flips a quaternion's sign, which not every tool allows for.
	if n := len(s.Values); n > 0 && value.Dot(mgl32.Vec4(s.Values[n-4:])) < 0 {
		value = value.Mul(-1)
	}
	s.Values = append(s.Values, value[0], value[1], value[2], value[3])
}

func (s *sampler) add(time float32, value mgl32.Vec4) {
	if n := len(s.Times); n > 0 {
		time = max(time, s.Times[n-1])
	}
	s.Times = append(s.Times, time)
	s.addValue(value)
}

// addWithJumps gives a jump two keys at one time.
func (s *sampler) addWithJumps(moments []moment) {
	for i, m := range moments {
		s.noteGap(moments, i, len(s.Times))
		value := s.value(instant{m.at, exactly})
		if before := s.value(instant{m.at, justBefore}); i > 0 && before != value {
			s.add(m.time, before)
		}
		s.add(m.time, value)
		if after := s.value(instant{m.at, justAfter}); i < len(moments)-1 && after != value {
			// The key's own time keeps the key's own value.
			later := m.time + max(m.time, 1)/(1<<20)
			s.add(later, value)
			s.add(later, after)
		}
	}
}

// How far a track may stray from its curves between keys: in radians, or as a share of how far it moves.
// A frame is halved twice at most to meet the fine bound, which keeps keys on a grid that packs well.
const (
	fineBound, fineDepth     = 2e-3, 2
	coarseBound, coarseDepth = 2e-2, 14
)

// refine adds keys in the gaps, where a straight line will not do.
func (t *take) refine(s *sampler) error {
	coarse, width := s.Track, s.Channel.Width()
	for axis := range width {
		low, high := coarse.Values[axis], coarse.Values[axis]
		for i := axis; i < len(coarse.Values); i += width {
			low, high = min(low, coarse.Values[i]), max(high, coarse.Values[i])
		}
		s.extent = max(s.extent, high-low, 1e-3*mgl32.Abs(high), 1e-3) // The last two keep rounding from counting.
	}
	s.Times, s.Values = make([]float32, 0, len(coarse.Times)), make([]float32, 0, len(coarse.Values))
	for key, time := range coarse.Times {
		var value mgl32.Vec4
		copy(value[:], coarse.Values[key*width:][:width])
		if len(s.gaps) > 0 && s.gaps[0].key == key {
			before := len(s.Times)
			s.bisect(s.gaps[0].from, s.gaps[0].to, time, value, 0)
			if err := t.load.Reserve(len(s.Times)-before, 4*(width+1)+s.terms); err != nil {
				return err
			}
			s.gaps = s.gaps[1:]
		}
		s.add(time, value)
	}
	if len(s.Times) == len(coarse.Times) {
		s.Track = coarse // Its times may be shared.
	}
	return nil
}

// bisect adds keys between the last one and another that is to come.
func (s *sampler) bisect(from, to float64, endTime float32, end mgl32.Vec4, depth int) {
	last := len(s.Times) - 1
	middle, time := (from+to)/2, (s.Times[last]+endTime)/2
	if depth == coarseDepth || time <= s.Times[last] || time >= endTime {
		return
	}
	bound := float32(fineBound)
	if depth >= fineDepth {
		bound = coarseBound
	}
	value := s.value(instant{time: middle})
	if s.strays(s.Key(last), value, end) > bound {
		s.bisect(from, middle, time, value, depth+1)
		s.add(time, value)
		s.bisect(middle, to, endTime, end, depth+1)
	}
}

// strays returns how far a value is from halfway between two others, in the units of the bounds.
func (s *sampler) strays(from, value, to mgl32.Vec4) (worst float32) {
	if s.Channel == skeleton.Rotation {
		halfway := from.Add(to.Mul(float32(math.Copysign(1, float64(from.Dot(to)))))).Normalize()
		return 2 * min(halfway.Sub(value).Len(), halfway.Add(value).Len())
	}
	for axis := range s.Channel.Width() {
		size := s.extent
		if s.relative {
			size = max(mgl32.Abs(value[axis]), leastDivisor)
		}
		worst = max(worst, mgl32.Abs((from[axis]+to[axis])/2-value[axis])/size)
	}
	return worst
}

// simplify makes a track that only ever jumps a Step track, and gives one that never moves a single key.
func (s *sampler) simplify() {
	width := s.Channel.Width()
	changes := func(key int) bool {
		return !slices.Equal(s.Values[(key-1)*width:][:width], s.Values[key*width:][:width])
	}
	for key := 1; key < len(s.Times); key++ {
		if s.Times[key] != s.Times[key-1] && changes(key) {
			return
		}
	}
	times, values := []float32{0}, slices.Clone(s.Values[:width])
	for key := 1; key < len(s.Times); key++ {
		if changes(key) {
			times, values = append(times, s.Times[key]), append(values, s.Values[key*width:][:width]...)
			s.Interpolation = skeleton.Step
		}
	}
	s.Times, s.Values = times, values
}
