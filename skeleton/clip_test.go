package skeleton_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

func TestTrackSample(t *testing.T) {
	weights := func(interpolation skeleton.Interpolation, times []float32, values ...float32) skeleton.Track {
		return skeleton.Track{Channel: skeleton.MorphWeight, Interpolation: interpolation, Times: times, Values: values}
	}
	line, steps := weights(skeleton.Linear, []float32{1, 3}, 10, 20), weights(skeleton.Step, []float32{0, 0.1, 1}, 1, 2, 3)
	// t³ from 0 to 2 has the slopes 0 and 12, and a cubic is its own spline.
	cube := weights(skeleton.CubicSpline, []float32{0, 2}, 99, 0, 0, 12, 8, 99)
	// 120 degrees about Z, with the second key negated and neither of unit length.
	turn := skeleton.Track{Channel: skeleton.Rotation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 2, 0, 0, -float32(math.Sqrt(3)), -1}}
	for _, test := range []struct {
		name  string
		track skeleton.Track
		time  float64
		want  mgl32.Vec4
	}{
		{"before the first key", line, 0, mgl32.Vec4{10}},
		{"between keys", line, 1.5, mgl32.Vec4{12.5}},
		{"after the last key", line, 9, mgl32.Vec4{20}},
		{"just before a step", steps, 0.0999, mgl32.Vec4{1}},
		{"at a step, whose time float32 rounds up", steps, 0.1, mgl32.Vec4{2}},
		{"at a cut", weights(skeleton.Linear, []float32{0, 1, 1, 2}, 0, 1, 5, 6), 1, mgl32.Vec4{5}},
		{"tangents scale with the interval", cube, 1.5, mgl32.Vec4{3.375}},
		{"a slerp is even, and short", turn, 0.25, mgl32.Vec4{0, 0, float32(math.Sin(math.Pi / 12)), float32(math.Cos(math.Pi / 12))}},
	} {
		if got := test.track.Sample(test.time); !(got.Sub(test.want).Len() < 1e-6) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
