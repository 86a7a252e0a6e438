package contact

import (
	"math"
	"slices"
)

// A timeline smooths signals that have a value for each frame. Frames may be unevenly
// spaced. In a loop, the last frame is the first again, and every result ends as it starts.
type timeline struct {
	times []float32
	loops bool
	order []int     // The frames, after and before enough of a loop's repeats that its ends are not felt.
	gaps  []float64 // From each of those to the next, in seconds.
	first int       // Where the frames themselves start in the order.
}

func newTimeline(times []float32, loops bool) *timeline {
	const margin, mostRepeats = 3, 8 // Seconds; times.
	last := len(times) - 1
	t := &timeline{times: times, loops: loops && last > 1}
	var before, after []int
	if t.loops {
		for i, seconds := last-1, float32(0); seconds < margin && len(before) < mostRepeats*last; i = (i + last - 1) % last {
			before, seconds = append(before, i), seconds+times[i+1]-times[i]
		}
		for i := range before {
			after = append(after, i%last+1)
		}
		slices.Reverse(before)
	}
	t.order, t.first = before, len(before)
	for i := range times {
		t.order = append(t.order, i)
	}
	t.order = append(t.order, after...)
	for k := range len(t.order) - 1 {
		i := t.step(k)
		t.gaps = append(t.gaps, max(float64(times[i+1]-times[i]), 1e-6))
	}
	return t
}

// step returns the frame from which the order goes on at some place. A loop goes on from its first, not its last.
func (t *timeline) step(k int) int { return t.order[k] % (len(t.times) - 1) }

// each returns a signal.
func (t *timeline) each(value func(frame int) float32) []float32 {
	signal := make([]float32, len(t.times))
	for i := range signal {
		signal[i] = value(i)
	}
	return signal
}

// fit returns the signal that best keeps near some values, as far as they are trusted, while changing
// from each frame to the next by some steps. Stiffness is the seconds over which it gives way.
func (t *timeline) fit(value, trust, step, stiffness func(frame int) float32) []float32 {
	n := len(t.order)
	diagonal, links, right := make([]float64, n), make([]float64, n), make([]float64, n)
	for k, i := range t.order {
		span := 1.0
		if n > 1 {
			span = (t.gaps[max(k-1, 0)] + t.gaps[min(k, n-2)]) / 2
		}
		weight := float64(trust(i)) * span
		diagonal[k] += weight
		right[k] += weight * float64(value(i))
		if k+1 < n {
			from := t.step(k)
			links[k] = math.Pow(float64(stiffness(from)), 2) / t.gaps[k]
			pull := links[k] * float64(step(from))
			diagonal[k], diagonal[k+1] = diagonal[k]+links[k], links[k]
			right[k], right[k+1] = right[k]-pull, pull
		}
	}
	// The system is tridiagonal: eliminate forwards, then substitute backwards.
	for k := 1; k < n; k++ {
		share := links[k-1] / diagonal[k-1]
		diagonal[k] -= share * links[k-1]
		right[k] += share * right[k-1]
	}
	right[n-1] /= diagonal[n-1]
	for k := n - 2; k >= 0; k-- {
		right[k] = (right[k] + links[k]*right[k+1]) / diagonal[k]
	}
	solved, last := right[t.first:], len(t.times)-1
	return t.each(func(i int) float32 {
		if t.loops {
			return float32(solved[i] - (solved[last]-solved[0])*float64(t.times[i]/t.times[last]-0.5))
		}
		return float32(solved[i])
	})
}

func always(value float32) func(int) float32 { return func(int) float32 { return value } }

func of(signal []float32) func(int) float32 { return func(i int) float32 { return signal[i] } }

// smooth blurs a signal over about some seconds each way.
func (t *timeline) smooth(signal []float32, seconds float32) []float32 {
	if slices.Min(signal) == slices.Max(signal) {
		return signal
	}
	for range 2 {
		signal = t.fit(of(signal), always(1), always(0), always(seconds/2))
	}
	return signal
}

// cover returns a smooth signal that is nowhere below another, and that starts to rise some seconds before it does.
func (t *timeline) cover(signal []float32, seconds float32) []float32 {
	if slices.Min(signal) == slices.Max(signal) {
		return signal
	}
	wide := t.each(func(i int) float32 {
		most := signal[i]
		for k, gone := t.first+i, 0.0; k < len(t.gaps) && gone+t.gaps[k] <= float64(seconds); k++ {
			most, gone = max(most, signal[t.order[k+1]]), gone+t.gaps[k]
		}
		for k, gone := t.first+i-1, 0.0; k >= 0 && gone+t.gaps[k] <= float64(seconds); k-- {
			most, gone = max(most, signal[t.order[k]]), gone+t.gaps[k]
		}
		return most
	})
	wide = t.smooth(wide, 0.7*seconds)
	return t.each(func(i int) float32 { return max(wide[i], signal[i]) })
}

// about returns the frames a thirtieth of a second or more before and after one, as far as there are any.
func (t *timeline) about(frame int) (before, after int) {
	const apart = 0.03
	before, _ = slices.BinarySearch(t.times, t.times[frame]-apart)
	after, _ = slices.BinarySearch(t.times, t.times[frame]+apart)
	return max(before-1, 0), min(after, len(t.times)-1)
}
