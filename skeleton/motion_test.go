package skeleton_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// armatures are the spaces that exporters put a rig in.
func armatures() map[string]skeleton.Transform {
	odd := mgl32.QuatRotate(1, mgl32.Vec3{1, 2, 3}.Normalize())
	return map[string]skeleton.Transform{
		"plain":       skeleton.Identity(),
		"centimetres": {Rotation: mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{1, 0, 0}), Scale: mgl32.Vec3{0.01, 0.01, 0.01}},
		"turned":      {Translation: mgl32.Vec3{1, 0.5, -1}, Rotation: odd, Scale: mgl32.Vec3{2, 2, 2}},
		"mirrored":    {Rotation: odd, Scale: mgl32.Vec3{-1, 1, 1}},
	}
}

// rootClip returns a clip of 1 s on an armature, a root (joint 1) and a child.
func rootClip(armature skeleton.Transform, tracks ...skeleton.Track) *skeleton.Clip {
	s := &skeleton.Skeleton{Joints: []skeleton.Joint{
		{Parent: -1, Rest: armature}, {Parent: 0, Rest: skeleton.Identity()}, {Parent: 1, Rest: skeleton.Identity()},
	}}
	return &skeleton.Clip{Skeleton: s, Duration: 1, Tracks: tracks}
}

// arcClip walks at 1 m/s along its own heading, which turns evenly by an angle.
func arcClip(angle float64) *skeleton.Clip {
	move, turn := skeleton.Track{Target: 1}, skeleton.Track{Target: 1, Channel: skeleton.Rotation}
	for key := range 241 {
		t := float64(key) / 240
		x, z := 0.0, t
		if angle != 0 {
			x, z = (1-math.Cos(angle*t))/angle, math.Sin(angle*t)/angle
		}
		move.Times = append(move.Times, float32(t))
		move.Values = append(move.Values, float32(x), 0, float32(z))
		turn.Values = append(turn.Values, 0, float32(math.Sin(angle*t/2)), 0, float32(math.Cos(angle*t/2)))
	}
	turn.Times = move.Times
	return rootClip(skeleton.Identity(), move, turn)
}

// wanderClip moves, turns and tilts its root at random, on uneven keys with a cut.
func wanderClip(random *rand.Rand, armature skeleton.Transform, interpolation skeleton.Interpolation) *skeleton.Clip {
	spread := func(size float32) float32 { return size * (2*random.Float32() - 1) }
	move := skeleton.Track{Target: 1, Interpolation: interpolation, Times: []float32{0.1, 0.13, 0.5, 0.5, 0.8, 1}}
	turn := skeleton.Track{Target: 1, Channel: skeleton.Rotation, Interpolation: interpolation, Times: []float32{-0.1, 0.3, 0.35, 0.7, 1.2}}
	each := 1
	if interpolation == skeleton.CubicSpline {
		each = 3
	}
	for range 3 * each * len(move.Times) {
		move.Values = append(move.Values, spread(1/armature.Scale[1]))
	}
	for range each * len(turn.Times) {
		q := mgl32.Vec4{spread(0.3), spread(0.3), spread(0.3), 1}.Normalize()
		turn.Values = append(turn.Values, q[:]...)
	}
	return rootClip(armature, move, turn)
}

func eachWanderClip(t *testing.T, check func(t *testing.T, clip *skeleton.Clip, axes skeleton.Axes)) {
	for name, armature := range armatures() {
		for interpolation := range skeleton.CubicSpline + 1 {
			t.Run(fmt.Sprint(name, interpolation), func(t *testing.T) {
				random := rand.New(rand.NewPCG(1, uint64(interpolation)))
				for axes := range 2 * skeleton.AxisYaw {
					check(t, wanderClip(random, armature, interpolation), axes)
				}
			})
		}
	}
}

func rootMatrix(clip *skeleton.Clip, time float64) mgl32.Mat4 {
	pose := skeleton.NewPose(&skeleton.Model{Skeleton: clip.Skeleton}, 0)
	pose.Sample(clip, time)
	size := 1 / clip.Skeleton.Joints[0].Rest.Scale[1]
	return pose.Matrices[1].Mul4(mgl32.Scale3D(size, size, size))
}

func checkTravel(t *testing.T, what string, got, want skeleton.Travel, tolerance float32) {
	t.Helper()
	if !(got.Translation.Sub(want.Translation).Len() <= tolerance && mgl32.Abs(got.Yaw-want.Yaw) <= tolerance) {
		t.Errorf("%s: travelled %v, want %v", what, got, want)
	}
}

func travelInSteps(m *skeleton.Motion, from, to float64, steps int) (sum skeleton.Travel) {
	at := func(step int) float64 { return from + (to-from)*float64(step)/float64(steps) }
	for step := range steps {
		sum = sum.Then(m.Between(at(step), at(step+1)))
	}
	return sum
}

func TestMotionTimesInPlaceIsTheClip(t *testing.T) {
	eachWanderClip(t, func(t *testing.T, clip *skeleton.Clip, axes skeleton.Axes) {
		inPlace, motion := clip.InPlace(1, axes), clip.Motion(1, axes)
		if err := inPlace.Validate(); err != nil {
			t.Fatal(err)
		}
		for step := range 101 {
			time := float64(step) / 100
			got, want := motion.Between(0, time).Matrix().Mul4(rootMatrix(inPlace, time)), rootMatrix(clip, time)
			if !got.ApproxFuncEqual(want, func(a, b float32) bool { return mgl32.Abs(a-b) < 1e-4 }) {
				t.Fatalf("axes %04b at %v s: got\n%vwant\n%v", axes, time, got, want)
			}
		}
	})
}

func TestInPlaceHoldsOnlyItsAxes(t *testing.T) {
	eachWanderClip(t, func(t *testing.T, clip *skeleton.Clip, axes skeleton.Axes) {
		inPlace, start := clip.InPlace(1, axes), rootMatrix(clip, 0)
		for _, time := range []float64{0, 0.12, 0.35, 0.7, 1} {
			got, original := rootMatrix(inPlace, time), rootMatrix(clip, time)
			for a, axis := range []skeleton.Axes{skeleton.AxisX, skeleton.AxisY, skeleton.AxisZ} {
				want := original[12+a]
				if axes&axis != 0 {
					want = start[12+a]
				}
				if mgl32.Abs(got[12+a]-want) > 1e-5 {
					t.Errorf("axes %04b at %v s: coordinate %d is %v, want %v", axes, time, a, got[12+a], want)
				}
			}
			// A tilt with no twist is about a level axis.
			twist := mgl32.Mat4ToQuat(got.Mat3().Mul3(start.Mat3().Transpose()).Mat4()).V[1]
			if axes&skeleton.AxisYaw != 0 && mgl32.Abs(twist) > 5e-3 {
				t.Errorf("axes %04b at %v s: the root still turns by %v", axes, time, 2*twist)
			}
		}
	})
}

func TestMotionIsTheSameOverAnySplit(t *testing.T) {
	eachWanderClip(t, func(t *testing.T, clip *skeleton.Clip, axes skeleton.Axes) {
		motion := clip.Motion(1, axes)
		for _, span := range [][2]float64{{0, 3}, {0.9, 1.1}, {0.3, -4.2}, {-7.5, 6.25}, {1 << 19, 1<<19 + 2.5}} {
			for _, steps := range []int{2, 3, 30} {
				checkTravel(t, fmt.Sprint(axes, span, steps), travelInSteps(motion, span[0], span[1], steps), motion.Between(span[0], span[1]), 1e-4)
			}
		}
	})
}

func TestMotionCarriesOverTheLoop(t *testing.T) {
	motion := arcClip(0).Motion(1, skeleton.GroundAxes)
	for _, c := range []struct {
		name     string
		from, to float64
		steps    int
		want     float32
	}{
		{"over the end", 0.9, 1.1, 1, 0.2},
		{"ten seconds of frames", 0, 10, 600, 10},
		{"back over the start", 0.1, -0.1, 1, -0.2},
		{"several loops at once", 0, 3.5, 1, 3.5},
		{"finished", 1, 1, 5, 0},
		{"not a time", 0, math.Inf(1), 1, 0},
	} {
		checkTravel(t, c.name, travelInSteps(motion, c.from, c.to, c.steps), skeleton.Travel{Translation: mgl32.Vec3{0, 0, c.want}}, 1e-4)
	}
	checkTravel(t, "ping-pong", travelInSteps(motion, 0, 1, 7).Then(travelInSteps(motion, 1, 0, 9)), skeleton.Travel{}, 1e-6)
}

func TestFourQuarterTurnsComeHome(t *testing.T) {
	motion := arcClip(math.Pi/2).Motion(1, skeleton.GroundAxes)
	for _, steps := range []int{1, 240} {
		checkTravel(t, fmt.Sprint(steps, " steps"), travelInSteps(motion, 0, 4, steps), skeleton.Travel{Yaw: 2 * math.Pi}, 1e-4)
	}
}

func TestTravelIsAlongTheHeading(t *testing.T) {
	const step = 1.0 / 240
	left := arcClip(math.Pi/2).Motion(1, skeleton.GroundAxes).Between(0.75, 0.75+step)
	right := arcClip(-math.Pi/2).Motion(1, skeleton.GroundAxes).Between(2.25, 2.25+step)
	if velocity := left.Translation.Add(right.Translation).Mul(0.5 / step); velocity.Sub(mgl32.Vec3{0, 0, 1}).Len() > 1e-3 {
		t.Errorf("the even blend moves at %v, want 1 m/s straight ahead", velocity)
	}
}

func TestMotionCountsWholeTurns(t *testing.T) {
	spin := skeleton.Track{Target: 1, Channel: skeleton.Rotation, Times: []float32{0, 0.5, 1}, Values: []float32{0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, -1}}
	checkTravel(t, "half turns", rootClip(skeleton.Identity(), spin).Motion(1, skeleton.GroundAxes).Between(0, 3), skeleton.Travel{Yaw: 6 * math.Pi}, 1e-5)
}

// A flip's yaw is what it has turned about the vertical: none, or an even share of a turn made in the air.
func TestFlipsTurnOnlyAsFarAsTheirHeading(t *testing.T) {
	about := func(degrees float64, x, y, z float32) mgl32.Quat {
		return mgl32.QuatRotate(float32(degrees*math.Pi/180), mgl32.Vec3{x, y, z}.Normalize())
	}
	lean := func(t float64) float64 { return 15 * math.Sin(math.Pi*t) }
	for name, c := range map[string]struct {
		at     func(t float64) mgl32.Quat
		turned float64 // Degrees.
	}{
		"a somersault":         {func(t float64) mgl32.Quat { return about(360*t, 1, 0.01, 0) }, 0},
		"a leaning somersault": {func(t float64) mgl32.Quat { return about(360*t, 1, 0, 0).Mul(about(lean(t), 0, 0, 1)) }, 0},
		"a double one":         {func(t float64) mgl32.Quat { return about(-720*t, 1, 0, 0).Mul(about(lean(t), 0, 0, 1)) }, 0},
		"a leaning cartwheel":  {func(t float64) mgl32.Quat { return about(360*t, 0, 0, 1).Mul(about(lean(t), 1, 0, 0)) }, 0},
		"into a handstand":     {func(t float64) mgl32.Quat { return about(180*t, 1, 0, 0).Mul(about(15*t, 0, 0, 1)) }, 0},
		"a turn in the air":    {func(t float64) mgl32.Quat { return about(90*t, 0, 1, 0).Mul(about(360*t, 1, 0, 0)) }, 90},
	} {
		for _, keys := range []int{12, 30, 120} {
			roll := skeleton.Track{Target: 1, Channel: skeleton.Rotation}
			for key := range keys + 1 {
				q := c.at(float64(key) / float64(keys))
				roll.Times, roll.Values = append(roll.Times, float32(key)/float32(keys)), append(roll.Values, q.V[0], q.V[1], q.V[2], q.W)
			}
			clip := rootClip(skeleton.Identity(), roll)
			motion, inPlace := clip.Motion(1, skeleton.GroundAxes), clip.InPlace(1, skeleton.GroundAxes)
			for step := range 101 {
				time := float64(step) / 100
				what, travel := fmt.Sprint(name, " of ", keys, " keys at ", time), motion.Between(0, time)
				checkTravel(t, what, travel, skeleton.Travel{Yaw: float32(c.turned * time * math.Pi / 180)}, 0.05)
				if got := travel.Matrix().Mul4(rootMatrix(inPlace, time)); !got.ApproxFuncEqual(rootMatrix(clip, time), func(a, b float32) bool { return mgl32.Abs(a-b) < 1e-4 }) {
					t.Errorf("%s: the travel and the in-place pose do not make the clip", what)
				}
			}
		}
	}
}

func TestMotionOfNothing(t *testing.T) {
	instant, collapsed := arcClip(1), arcClip(1)
	instant.Duration = 0
	collapsed.Skeleton.Joints[0].Rest.Scale = mgl32.Vec3{}
	for name, motion := range map[string]*skeleton.Motion{
		"no duration": instant.Motion(1, skeleton.GroundAxes),
		"scale 0":     collapsed.Motion(1, skeleton.GroundAxes),
		"no root":     arcClip(1).Motion(-1, skeleton.GroundAxes),
		"no tracks":   arcClip(1).Motion(2, skeleton.GroundAxes),
	} {
		checkTravel(t, name, motion.Between(0.2, 2.5), skeleton.Travel{}, 0)
	}
}

func TestInPlaceSharesAndLeavesTheClip(t *testing.T) {
	clip := arcClip(1)
	clip.Tracks = append(clip.Tracks, skeleton.Track{Target: 2, Times: []float32{0}, Values: []float32{1, 2, 3}})
	inPlace := clip.InPlace(1, skeleton.GroundAxes)
	if &inPlace.Tracks[2].Values[0] != &clip.Tracks[2].Values[0] {
		t.Error("the child's track was copied")
	}
	for i, track := range arcClip(1).Tracks {
		if !slices.Equal(clip.Tracks[i].Values, track.Values) {
			t.Errorf("track %d of the original changed", i)
		}
	}
}

func TestGuessRoot(t *testing.T) {
	walk := arcClip(0)
	walk.Skeleton.Joints[2].Rest.Translation[1] = 1
	walk.Skeleton.Joints = append(walk.Skeleton.Joints, skeleton.Joint{Name: "ball", Parent: -1, Rest: skeleton.Identity()})
	for _, joint := range []int{2, 3} {
		walk.Tracks = append(walk.Tracks, skeleton.Track{Target: joint, Times: []float32{0, 1}, Values: []float32{0, 1, 0, 0, 1, 9}})
	}
	model := &skeleton.Model{Skeleton: walk.Skeleton, Clips: []*skeleton.Clip{walk}}
	if joint, ok := model.GuessRoot(); joint != 1 || !ok {
		t.Errorf("guessed %d, %v; want joint 1, not its child or the ball", joint, ok)
	}
	model.Clips[0] = walk.InPlace(1, skeleton.GroundAxes)
	if joint, ok := model.GuessRoot(); joint != -1 || ok {
		t.Errorf("guessed %d, %v for a clip in place", joint, ok)
	}
}

func BenchmarkMotionBetween(b *testing.B) {
	for name, angle := range map[string]float64{"straight": 0, "turning": 1} {
		b.Run(name, func(b *testing.B) {
			motion, time := arcClip(angle).Motion(1, skeleton.GroundAxes), 0.0
			b.ReportAllocs()
			for b.Loop() {
				motion.Between(time, time+1.0/60)
				time += 1.0 / 60
			}
		})
	}
}
