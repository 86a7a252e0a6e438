package pack_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// unpacked returns a clip of one key that holds a packed clip's values at a phase.
func unpacked(packed pack.Clip, source *skeleton.Clip, phase uint32) *skeleton.Clip {
	still := &skeleton.Clip{Skeleton: source.Skeleton}
	for _, track := range source.Tracks {
		value := packed.Sample(packed.Track(track.Channel, track.Target), track.Channel, phase)
		still.Tracks = append(still.Tracks, skeleton.Track{Target: track.Target, Channel: track.Channel, Times: []float32{0}, Values: value[:track.Channel.Width()]})
	}
	return still
}

// The packer measures at times of its own choosing. This holds it to its bound at others, and at the vertices themselves.
func TestCorpusStaysWithinTheBound(t *testing.T) {
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		model, r := c.Load(t), rand.New(rand.NewPCG(1, 2))
		gauge, got, want := pack.NewGauge(model, pack.DefaultTolerance), skeleton.NewPose(model, 0), skeleton.NewPose(model, 0)
		want.Sample(nil, 0)
		limit := pack.DefaultTolerance * extent(points(want, true))
		for _, clip := range model.Clips {
			packed, _ := gauge.Pack(clip)
			for i := range 24 {
				phase := r.Uint32()
				got.Sample(unpacked(packed, clip, phase), 0)
				want.Sample(clip, float64(phase)/math.MaxUint32*clip.Duration)
				expected := points(want, i == 0)
				for p, point := range points(got, i == 0) {
					if off := point.Sub(expected[p]).Len(); !(off <= limit) {
						t.Fatalf("clip %q at phase %d: a point is off by %v, and the bound is %v", clip.Name, phase, off, limit)
					}
				}
			}
		}
	})
}

// points returns a pose's vertices if they are wanted and it has any, else its joints.
func points(pose *skeleton.Pose, skinned bool) (all []mgl32.Vec3) {
	var vertices skeleton.Vertices
	for _, mesh := range pose.Model().Meshes {
		for p := 0; skinned && p < len(mesh.Primitives); p++ {
			pose.Skin(&vertices, mesh, p)
			all = append(all, vertices.Positions...)
		}
	}
	if len(all) > 0 {
		return all
	}
	for _, matrix := range pose.Matrices {
		all = append(all, matrix.Col(3).Vec3())
	}
	return all
}

func extent(points []mgl32.Vec3) float32 {
	low, high := points[0], points[0]
	for _, point := range points {
		for a, x := range point {
			low[a], high[a] = min(low[a], x), max(high[a], x)
		}
	}
	return high.Sub(low).Len()
}

func packOne(track skeleton.Track) (pack.Clip, pack.Track) {
	s := &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}}
	clip := &skeleton.Clip{Skeleton: s, Duration: float64(track.Times[len(track.Times)-1]), Tracks: []skeleton.Track{track}}
	packed, _ := pack.NewGauge(&skeleton.Model{Skeleton: s}, pack.DefaultTolerance).Pack(clip)
	return packed, packed.Track(track.Channel, 0)
}

// wave returns a translation along X, keyed at a rate for 2 s.
func wave(rate int, x func(time float64) float64) skeleton.Track {
	var track skeleton.Track
	for k := range 2*rate + 1 {
		time := float64(k) / float64(rate)
		track.Times, track.Values = append(track.Times, float32(time)), append(track.Values, float32(x(time)), 0, 0)
	}
	return track
}

func TestHowTracksAreStored(t *testing.T) {
	for _, test := range []struct {
		name      string
		track     skeleton.Track
		kind      pack.Kind
		intervals uint32
	}{
		{"a key equal to the rest pose stays keyed", wave(30, func(float64) float64 { return 0 }), pack.Constant, 0},
		{"noise is constant", wave(30, func(t float64) float64 { return 1 + 1e-7*math.Sin(99*t) }), pack.Constant, 0},
		{"the source's rate is found", wave(24, func(t float64) float64 { return math.Sin(9 * t) }), pack.Sampled, 48},
		{"a rate higher than need be is halved", wave(32, func(t float64) float64 { return 3 * t }), pack.Sampled, 1},
		{"steps", skeleton.Track{Interpolation: skeleton.Step, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 0, 0}}, pack.Exact, 0},
		{"a spike", skeleton.Track{Times: []float32{0, 0.497, 0.5, 0.503, 1}, Values: []float32{0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0}}, pack.Exact, 0},
		{"an hour with three keys", skeleton.Track{Times: []float32{0, 1000.01, 3600}, Values: []float32{0, 0, 0, 5, 0, 0, 0, 0, 0}}, pack.Exact, 0},
	} {
		if packed, track := packOne(test.track); track.Kind() != test.kind || packed.Header().Intervals != test.intervals {
			t.Errorf("%s: it is of kind %d in %d intervals, want %d and %d", test.name, track.Kind(), packed.Header().Intervals, test.kind, test.intervals)
		}
	}
}

func TestScaleOfZeroStaysZero(t *testing.T) {
	packed, track := packOne(skeleton.Track{Channel: skeleton.Scale, Times: []float32{0, 1, 2}, Values: []float32{1, 2, 3, 0, 0, 1, 0, 0, 2}})
	if got := packed.Sample(track, skeleton.Scale, pack.Phase(1.5, 2)); got[0] != 0 || got[1] != 0 {
		t.Errorf("the scale is %v", got)
	}
}

func TestSlerpSeries(t *testing.T) {
	const angle = 0.5 // Between quaternions, and so a turn of 57 degrees between two keys.
	for fraction := 0.0; fraction <= 1; fraction += 0.125 {
		constant, linear, square := pack.SlerpSeries(float32(fraction))
		gap := float32(1 - math.Cos(angle))
		if got, want := constant+gap*linear+gap*gap*square, math.Sin(fraction*angle)/math.Sin(angle); math.Abs(float64(got)-want) > 5e-5 {
			t.Errorf("at %v the weight is %v, want %v", fraction, got, want)
		}
	}
}
