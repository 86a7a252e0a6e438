package pack_test

import (
	"math"
	"math/rand/v2"
	"slices"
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

// onTwos makes every second key of a translation repeat the one before, and holds each.
func onTwos(track skeleton.Track) skeleton.Track {
	track.Interpolation = skeleton.Step
	for k := 1; k < len(track.Times); k += 2 {
		track.Values[3*k] = track.Values[3*(k-1)]
	}
	return track
}

func TestStepsOffTheGridLeaveTheRateAlone(t *testing.T) {
	model := capture(2, 48)
	for j, times := range [][]float32{{0, 0.10003}, {0, 0.01001, 0.02003, 0.03007, 0.05001}} {
		clip := &skeleton.Clip{Skeleton: model.Skeleton, Duration: 2, Tracks: []skeleton.Track{
			{Times: []float32{0, 1, 2}, Values: []float32{0, 0, 0, 1, 0, 0, 2, 0, 0}},
			{Target: 1, Interpolation: skeleton.Step, Times: times},
		}}
		for k := range times {
			clip.Tracks[1].Values = append(clip.Tracks[1].Values, float32(k), 0, 0)
		}
		packed, _ := pack.NewGauge(model, pack.DefaultTolerance).Pack(clip)
		if kind := packed.Track(skeleton.Translation, 1).Kind(); kind != pack.Exact || packed.Header().Intervals != 1 {
			t.Errorf("case %d: the steps are of kind %d beside %d intervals, want %d and 1", j, kind, packed.Header().Intervals, pack.Exact)
		}
	}
}

func TestExactTracksAgreeWithTheirSource(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	s := &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}, Morphs: []skeleton.Morph{{}}}
	gauge := pack.NewGauge(&skeleton.Model{Skeleton: s}, pack.DefaultTolerance)
	for i := range 48 {
		track := skeleton.Track{Channel: skeleton.Channel(i % 4), Interpolation: skeleton.Interpolation(i % 3), Times: []float32{0.1003, 0.1003, 0.3007, 0.6001, 0.6001, 0.9002}}
		numbers := len(track.Times) * track.Channel.Width()
		if track.Interpolation == skeleton.CubicSpline {
			numbers *= 3
		}
		for range numbers {
			track.Values = append(track.Values, 2*r.Float32()-1)
		}
		packed, _ := gauge.Pack(&skeleton.Clip{Skeleton: s, Duration: 1, Tracks: []skeleton.Track{track}})
		for time := 0.0; time <= 1; time += 1.0 / 64 {
			got, want := packed.Sample(packed.Track(track.Channel, 0), track.Channel, pack.Phase(time, 1)), track.Sample(time)
			off := got.Sub(want).Len()
			if track.Channel == skeleton.Rotation {
				off = min(off, got.Add(want).Len())
			}
			if !(off <= 2e-6) {
				t.Fatalf("a %v of interpolation %d at %v s is %v, want %v", track.Channel, track.Interpolation, time, got, want)
			}
		}
	}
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
		{"steps", skeleton.Track{Interpolation: skeleton.Step, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 0, 0}}, pack.Stepped, 1},
		{"steps on twos", onTwos(wave(24, math.Sin)), pack.Stepped, 24},
		{"steps off any grid", skeleton.Track{Interpolation: skeleton.Step, Times: []float32{0, 0.50003, 1}, Values: []float32{0, 0, 0, 1, 0, 0, 0, 0, 0}}, pack.Exact, 0},
		{"a spike", skeleton.Track{Times: []float32{0, 0.497, 0.5, 0.503, 1}, Values: []float32{0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0}}, pack.Exact, 0},
		{"an hour with three keys", skeleton.Track{Times: []float32{0, 1000.01, 3600}, Values: []float32{0, 0, 0, 5, 0, 0, 0, 0, 0}}, pack.Exact, 0},
	} {
		if packed, track := packOne(test.track); track.Kind() != test.kind || packed.Header().Intervals != test.intervals {
			t.Errorf("%s: it is of kind %d in %d intervals, want %d and %d", test.name, track.Kind(), packed.Header().Intervals, test.kind, test.intervals)
		}
	}
}

// The last key's length overflows, so it is stored as 0, and the fraction of the way to it rounds to 1. No halving of that arc brings its ends together.
func TestSamplingARotationKeyThatOverflowsEnds(t *testing.T) {
	packed, track := packOne(skeleton.Track{Channel: skeleton.Rotation, Times: []float32{-1e9, -1e9, 1}, Values: []float32{0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1e31}})
	if got := packed.Sample(track, skeleton.Rotation, pack.Phase(0.5, 1)); !(got.Len() <= 1) {
		t.Errorf("the rotation is %v", got)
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

// swing is a joint's angle at a time, which changes by up to 12 radians a second.
func swing(joint int, time float64) (angle, speed float64) {
	sin, cos := math.Sincos(12*time + float64(joint))
	return sin, 12 * cos
}

// capture returns a chain that swings about Z, keyed at 120 Hz as a file holds it: with times in float32.
func capture(joints, frames int) *skeleton.Model {
	s := &skeleton.Skeleton{}
	times := make([]float32, frames+1)
	for k := range times {
		times[k] = float32(float64(k) / 120)
	}
	clip := &skeleton.Clip{Skeleton: s, Duration: float64(times[frames])}
	for j := range joints {
		rest := skeleton.Identity()
		rest.Translation[1] = 0.5
		s.Joints = append(s.Joints, skeleton.Joint{Parent: j - 1, Rest: rest})
		track := skeleton.Track{Target: j, Channel: skeleton.Rotation, Times: times}
		for k := range times {
			angle, _ := swing(j, float64(k)/120)
			track.Values = append(track.Values, 0, 0, float32(math.Sin(angle/2)), float32(math.Cos(angle/2)))
		}
		clip.Tracks = append(clip.Tracks, track)
	}
	return &skeleton.Model{Skeleton: s, Clips: []*skeleton.Clip{clip}}
}

func TestLongCaptureKeepsItsRate(t *testing.T) {
	for _, minutes := range []int{10, 60} {
		frames := minutes*60*120 - 1
		model := capture(2, frames)
		clip := model.Clips[0]
		clip.Tracks[0] = skeleton.Track{Interpolation: skeleton.Step, Times: []float32{0, 590.1}, Values: []float32{0, 0, 0, 1, 0, 0}}
		packed, _ := pack.NewGauge(model, pack.DefaultTolerance).Pack(clip)
		track := packed.Track(skeleton.Rotation, 1)
		if track.Kind() != pack.Sampled || int(packed.Header().Intervals) != frames {
			t.Fatalf("%d minutes are of kind %d in %d intervals, want %d and %d", minutes, track.Kind(), packed.Header().Intervals, pack.Sampled, frames)
		}
		for frame := frames; frame > 0; frame -= 997 {
			got := packed.Sample(track, skeleton.Rotation, pack.Phase(float64(frame), float64(frames)))
			if want, _ := swing(1, float64(frame)/120); math.Abs(2*math.Asin(float64(got[2]))-want) > 1e-4 {
				t.Fatalf("frame %d of %d is turned by %v, want %v", frame, frames, 2*math.Asin(float64(got[2])), want)
			}
		}
		for time, want := range map[float32]float32{590.099: 0, 590.1: 1} {
			if got := packed.Sample(packed.Track(skeleton.Translation, 0), skeleton.Translation, pack.Phase(float64(time), clip.Duration)); got[0] != want {
				t.Errorf("at %v s of %d minutes the step is %v, want %v", time, minutes, got[0], want)
			}
		}
	}
}

func TestLongCubicTrackKeepsItsTangents(t *testing.T) {
	const frames = 5000
	model := capture(1, frames)
	track := &model.Clips[0].Tracks[0]
	track.Channel, track.Interpolation, track.Values = skeleton.Translation, skeleton.CubicSpline, nil
	for k := range track.Times {
		x, speed := swing(0, float64(k)/120)
		track.Values = append(track.Values, float32(speed/4), 0, 0, float32(x/4), 0, 0, float32(speed/4), 0, 0)
	}
	packed, stored := packOne(*track)
	got := packed.Sample(stored, skeleton.Translation, pack.Phase(4000.25, frames))
	if want, _ := swing(0, 4000.25/120); stored.Kind() != pack.Sampled || math.Abs(float64(got[0])-want/4) > pack.DefaultTolerance {
		t.Errorf("it is of kind %d and gives %v, want %d and %v", stored.Kind(), got[0], pack.Sampled, want/4)
	}
}

func TestOneTrackOffTheGridLeavesTheOthersOnIt(t *testing.T) {
	model := capture(8, 240)
	stray := &model.Clips[0].Tracks[0]
	stray.Times = slices.Insert(slices.Clone(stray.Times), 1, 0.001)
	stray.Values = slices.Insert(stray.Values, 4, 0.6, 0, 0, 0.8)
	packed, _ := pack.NewGauge(model, pack.DefaultTolerance).Pack(model.Clips[0])
	for j := 1; j < 8; j++ {
		if kind := packed.Track(skeleton.Rotation, j).Kind(); kind != pack.Sampled || packed.Header().Intervals != 240 {
			t.Errorf("joint %d is of kind %d in %d intervals, want %d and 240", j, kind, packed.Header().Intervals, pack.Sampled)
		}
	}
}
