package contact

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// leastShifts returns the least shifts over the floor that undo a slip, from each frame to
// the next, as far as something is planted. They die away while it is not.
func (t *timeline) leastShifts(planted []float32, slip func(frame int) mgl32.Vec3) []mgl32.Vec3 {
	const loose, pinned = 0.12, 200 // The seconds over which a shift dies away.
	shifts := make([]mgl32.Vec3, len(t.times))
	if slices.Max(planted) == 0 {
		return shifts
	}
	planted, slips := t.cover(planted, 0.04), make([]mgl32.Vec3, len(t.times))
	hold := func(i int) float32 { return (planted[i] + planted[i+1]) / 2 }
	for i := range len(slips) - 1 {
		slips[i] = slip(i)
	}
	for _, axis := range []int{0, 2} {
		for i, shift := range t.fit(always(0), always(1), func(i int) float32 { return -hold(i) * slips[i][axis] },
			func(i int) float32 { return loose * float32(math.Pow(pinned/loose, math.Pow(float64(hold(i)), 3))) }) {
			shifts[i][axis] = shift
		}
	}
	return shifts
}

// Pin returns how to shift any creature's feet in each frame so that they do not slip, and the part of that which is
// best done by shifting its body. Each foot has a slip from each frame to the next, which is zero while it is in the air.
func Pin(times []float32, loops bool, slips [][]mgl32.Vec3) (feet [][]mgl32.Vec3, body []mgl32.Vec3) {
	const slowly = 0.3 // Seconds.
	t := newTimeline(times, loops)
	for _, slip := range slips {
		planted := t.each(func(i int) float32 {
			if slip[max(i, 1)-1] == (mgl32.Vec3{}) && slip[min(i, len(slip)-1)] == (mgl32.Vec3{}) {
				return 0
			}
			return 1
		})
		feet = append(feet, t.leastShifts(planted, func(i int) mgl32.Vec3 { return slip[i] }))
	}
	body = make([]mgl32.Vec3, len(times))
	for _, axis := range []int{0, 2} {
		for i, shift := range t.smooth(t.each(func(i int) (mean float32) {
			for _, foot := range feet {
				mean += foot[i][axis] / float32(len(feet))
			}
			return mean
		}), slowly) {
			body[i][axis] = shift
		}
	}
	return feet, body
}

// Cover returns a smooth signal that is nowhere below another, for a correction that must be there in full when it is needed.
func Cover(times []float32, loops bool, signal []float32) []float32 {
	return newTimeline(times, loops).cover(signal, lead)
}
