package bake_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

// squat has wide hips and shoulders, long thighs on short shins, and short arms.
func squat() *skeleton.Model {
	return proportioned(map[string]float32{"hips": 1.8, "thigh": 1.1, "shin": 0.55, "shoulder": 1.6, "upper_arm": 0.8, "forearm": 0.9})
}

// slideOf returns how far the left toes move over the floor while they are flat on it in the built-in character's walk.
func slideOf(model *skeleton.Model, clip *skeleton.Clip) (worst float32) {
	first := at(sample(model, clip, 0.17), "toes.l")
	for time := 0.17; time < 0.42; time += 1.0 / 30 {
		moved := at(sample(model, clip, time), "toes.l").Sub(first)
		worst = max(worst, mgl32.Vec2{moved[0], moved[2]}.Len())
	}
	return worst
}

func TestPlantedFeetStayPlanted(t *testing.T) {
	source, random := demo.Character(), rand.New(rand.NewPCG(1, 2))
	length := func() float32 { return 0.6 + 0.8*random.Float32() }
	for range 4 {
		lengths := map[string]float32{"hips": 1 + length(), "thigh": length(), "shin": length()}
		target := proportioned(lengths)
		result := must(bake.Retarget(target, source, bake.RetargetOptions{Clips: source.Clips[1:2]}))
		walk := result.Clips[0]
		if slide := slideOf(target, walk); slide > 0.005 || result.Slide.Distance > 0.005 || result.Depth.Distance > 0.005 {
			t.Errorf("%v: the toes slide %.4f m, and the report is %v and %v", lengths, slide, result.Slide, result.Depth)
		}
		for time := 0.0; time < 1; time += 0.2 {
			if height := lowest(sample(target, walk, time), 0); mgl32.Abs(height) > 0.005 {
				t.Errorf("%v: at %.1f s the lowest vertex is at %.4f", lengths, time, height)
			}
		}
		start, end := sample(target, walk, 0), sample(target, walk, 1)
		end.Locals[0] = start.Locals[0]
		end.Compose()
		sameMatrices(t, "the loop's ends", end.Matrices, start.Matrices, 1e-3)
	}
}

func TestNoContactsKeepsDirectionsAndReportsTheSlide(t *testing.T) {
	source, target := demo.Character(), squat()
	result := must(bake.Retarget(target, source, bake.RetargetOptions{Clips: source.Clips[1:2], NoContacts: true}))
	if off := worstAngle(demoLimbs.directions(sample(target, result.Clips[0], 0.3)), demoLimbs.directions(sample(source, source.Clips[1], 0.3))); off > 0.1 {
		t.Errorf("a limb is off by %.2f°", off)
	}
	if slide := slideOf(target, result.Clips[0]); slide < 0.008 || result.Slide.Distance < slide*0.8 {
		t.Errorf("the toes slide %.4f m, and the report says %v", slide, result.Slide)
	}
}

func TestNothingSinksOrFloats(t *testing.T) {
	both := func(pose *skeleton.Pose, name string, degrees float32) {
		bend(pose, name+".l", turn(degrees, 1, 0, 0))
		bend(pose, name+".r", turn(degrees, 1, 0, 0))
	}
	bigHead := must(bake.Rest(sample(squat(), nil, 0), &skeleton.Shape{Proportions: map[string]skeleton.Proportion{"head": {Scale: mgl32.Vec3{3, 3, 3}}}}))
	floor := lowest(sample(bigHead, nil, 0), 0)
	for name, c := range map[string]struct {
		pose     func(*skeleton.Pose)
		touching []string
	}{
		"kneeling": {func(p *skeleton.Pose) { both(p, "shin", 91); both(p, "foot", 75) }, []string{"shin.l", "shin.r"}},
		"sitting":  {func(p *skeleton.Pose) { both(p, "thigh", -100); both(p, "shin", 15) }, []string{"hips"}},
		"crawling": {func(p *skeleton.Pose) {
			bend(p, "hips", turn(65, 1, 0, 0))
			both(p, "thigh", -65)
			both(p, "shin", 91)
			both(p, "foot", 75)
			for _, side := range []string{"l", "r"} {
				hand := at(p, "upper_arm."+side)
				hand[1] = lowest(p, 0.28, "shin.l") + 0.17
				reach(p, side, hand)
			}
		}, []string{"shin.l", "hand.l", "hand.r"}},
		"lying": {func(p *skeleton.Pose) { bend(p, "hips", turn(-90, 1, 0, 0)) }, []string{"hips"}},
	} {
		source := holding(c.pose)
		pose := sample(bigHead, retargetOne(t, bigHead, source, "hold", bake.ByRole), 0.1)
		if low := lowest(pose, 0) - floor; mgl32.Abs(low) > 0.01 {
			t.Errorf("%s: the lowest vertex is at %.3f", name, low)
		}
		for _, part := range c.touching {
			const within = 0.28
			if got, want := lowest(pose, within, part)-floor, lowest(sample(source, source.Clips[0], 0), within, part); want > 0.04 || got > want+0.015 {
				t.Errorf("%s: %s is %.3f above the floor, and the source's %.3f", name, part, got, want)
			}
		}
	}
}

// reach bends an arm of a pose until its wrist is at a point.
func reach(pose *skeleton.Pose, side string, target mgl32.Vec3) {
	for range 40 {
		for _, name := range []string{"forearm." + side, "upper_arm." + side} {
			bend(pose, name, mgl32.QuatBetweenVectors(at(pose, "hand."+side).Sub(at(pose, name)), target.Sub(at(pose, name))))
		}
	}
}

func TestAGripStaysTogether(t *testing.T) {
	source := holding(func(pose *skeleton.Pose) {
		reach(pose, "l", mgl32.Vec3{0.04, 1.25, 0.35})
		reach(pose, "r", mgl32.Vec3{-0.04, 1.3, 0.35})
	})
	target := squat()
	arm := func(model *skeleton.Model) float32 {
		bones := demoLimbs.directions(sample(model, nil, 0))
		return bones[0].Len() + bones[1].Len()
	}
	pose := sample(target, retargetOne(t, target, source, "hold", bake.ByRole), 0.1)
	if got, want := at(pose, "hand.l").Sub(at(pose, "hand.r")), (mgl32.Vec3{0.08, -0.05, 0}).Mul(arm(target)/arm(source)); got.Sub(want).Len() > 0.005 {
		t.Errorf("the wrists are %v apart, want %v", got, want)
	}
}

func TestAHandStaysOnItsHip(t *testing.T) {
	offset := mgl32.Vec3{0.11, 0.11, 0}
	source := holding(func(pose *skeleton.Pose) { reach(pose, "l", at(pose, "thigh.l").Add(offset)) })
	target := proportioned(map[string]float32{"shoulder": 1.7, "spine": 0.7})
	pose := sample(target, retargetOne(t, target, source, "hold", bake.ByRole), 0.1)
	if got := at(pose, "hand.l").Sub(at(pose, "thigh.l")); got.Sub(offset).Len() > 0.03 {
		t.Errorf("the wrist is %v from the hip, want %v", got, offset)
	}
}

func TestARaisedFootStaysOnTheOtherKnee(t *testing.T) {
	offset := mgl32.Vec3{0.1, 0, 0.03}
	source := holding(func(pose *skeleton.Pose) {
		knee := at(pose, "shin.r")
		bend(pose, "thigh.l", turn(-60, 1, 0, 0))
		bend(pose, "shin.l", turn(120, 1, 0, 0))
		for range 40 {
			for _, name := range []string{"shin.l", "thigh.l"} {
				bend(pose, name, mgl32.QuatBetweenVectors(at(pose, "foot.l").Sub(at(pose, name)), knee.Add(offset).Sub(at(pose, name))))
			}
		}
	})
	target := proportioned(map[string]float32{"thigh": 0.85, "shin": 1.15})
	pose := sample(target, retargetOne(t, target, source, "hold", bake.ByRole), 0.1)
	if got := at(pose, "foot.l").Sub(at(pose, "shin.r")); got.Sub(offset).Len() > 0.02 {
		t.Errorf("the ankle is %v from the knee, want %v", got, offset)
	}
}

func TestAFootThatPausesInTheAirStaysThere(t *testing.T) {
	source := clipFile(ownAxes)
	source.Clips = []*skeleton.Clip{recorded(source.Skeleton, "step", 2, func(time float64) []skeleton.Transform {
		pose, lifted := sample(source, nil, 0), float32(min(1, max(0, 2*time-1)))
		bend(pose, "thigh.l", turn(-25*lifted, 1, 0, 0))
		bend(pose, "shin.l", turn(45*lifted, 1, 0, 0))
		bend(pose, "foot.l", turn(-20*lifted, 1, 0, 0))
		return pose.Locals
	})}
	result, target := onDemo(source, bake.RetargetOptions{})
	if got, want := at(sample(target, result.Clips[0], 1.5), "foot.l"), at(sample(source, source.Clips[0], 1.5), "foot.l"); got.Sub(want).Len() > 0.02 {
		t.Errorf("the foot is at %v, want %v", got, want)
	}
}

func TestASwimmerIsNotPutOnTheFloor(t *testing.T) {
	for name, depth := range map[string]float32{"paddle": -1, "Swim": -0.05} {
		source := holding(func(pose *skeleton.Pose) {
			bend(pose, "foot.l", turn(50, 1, 0, 0))
			bend(pose, "foot.r", turn(50, 1, 0, 0))
		})
		hold := source.Clips[0]
		source.Meshes, source.Clips[0] = nil, recorded(source.Skeleton, name, 1, func(time float64) []skeleton.Transform {
			pose := sample(source, hold, 0)
			bend(pose, "thigh.l", turn(float32(25*math.Sin(2*math.Pi*time)), 1, 0, 0))
			bend(pose, "thigh.r", turn(float32(25*math.Cos(2*math.Pi*time)), 1, 0, 0))
			pose.Locals[1].Translation[1] += depth
			return pose.Locals
		})
		result, target := onDemo(source, bake.RetargetOptions{})
		if got, want := at(sample(target, result.Clips[0], 0.3), "foot.l"), at(sample(source, source.Clips[0], 0.3), "foot.l"); got.Sub(want).Len() > 0.002 {
			t.Errorf("%s: the foot is at %v, want %v", name, got, want)
		}
		if found := must(bake.Check(source, only("foot-slide"))); len(found) > 0 {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

func TestTwistJointsTakeTheirShare(t *testing.T) {
	twistBy := func(pose *skeleton.Pose, name, from, to string, degrees float32) {
		bend(pose, name, mgl32.QuatRotate(mgl32.DegToRad(degrees), at(pose, to).Sub(at(pose, from)).Normalize()))
	}
	// The source has no twist joints, and turns the whole forearm on one side and the whole arm on the other.
	source := renamed(holding(func(pose *skeleton.Pose) {
		twistBy(pose, "forearm.l", "forearm.l", "hand.l", 80)
		twistBy(pose, "upper_arm.r", "upper_arm.r", "forearm.r", 60)
	}), func(_ int, old string) string { return strings.Replace(old, "_twist", "_sleeve", 1) })
	result, target := onDemo(source, bake.RetargetOptions{})
	pose, rest := sample(target, result.Clips[0], 0), sample(target, nil, 0)
	along := at(rest, "forearm_twist.l").Sub(at(rest, "forearm.l")).Len() / at(rest, "hand.l").Sub(at(rest, "forearm.l")).Len()
	for name, want := range map[string]float32{"forearm.l": 0, "forearm_twist.l": 80 * along, "hand.l": 80, "upper_arm.r": 60, "upper_arm_twist.r": 30} {
		j := joint(target, name)
		turned := skeleton.Decompose(pose.Matrices[j]).Rotation.Dot(skeleton.Decompose(rest.Matrices[j]).Rotation)
		if got := mgl32.RadToDeg(2 * float32(math.Acos(min(1, math.Abs(float64(turned)))))); mgl32.Abs(got-want) > 1 {
			t.Errorf("%s turns %.1f°, want %.1f°", name, got, want)
		}
	}
}

func TestOffsetsWidenTheArms(t *testing.T) {
	source, target := holding(func(*skeleton.Pose) {}), demo.Character()
	joints := &bake.JointMap{Offsets: map[string]mgl32.Vec3{"leftUpperArm": {0, 0, 15}}}
	got := demoLimbs.directions(sample(target, must(bake.Retarget(target, source, bake.RetargetOptions{Joints: joints})).Clips[0], 0))
	want := demoLimbs.directions(sample(target, nil, 0))
	want[0], want[1] = turn(15, 0, 0, 1).Rotate(want[0]), turn(15, 0, 0, 1).Rotate(want[1])
	if off := worstAngle(got, want); off > 0.1 {
		t.Errorf("a limb is off by %.2f°", off)
	}
	for want, offsets := range map[string]map[string]mgl32.Vec3{
		`no role is named "leftArm"`: {"leftArm": {}}, "from -180 to 180": {"head": {float32(math.NaN())}}, "the root cannot": {"root": {}},
	} {
		if _, err := bake.Retarget(target, source, bake.RetargetOptions{Joints: &bake.JointMap{Offsets: offsets}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnyModelGivesAValidResultOrAnError(t *testing.T) {
	hero := demo.Character()
	hero.Clips = hero.Clips[2:3]
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		model := c.Load(t)
		model.Clips = model.Clips[:min(len(model.Clips), 1)]
		for _, pair := range [][2]*skeleton.Model{{hero, model}, {model, hero}} {
			result, err := bake.Retarget(pair[0], pair[1], bake.RetargetOptions{To: 1, Method: bake.ByRole})
			if err == nil {
				if err := bake.AddClips(pair[0], result.Clips, "").Validate(); err != nil {
					t.Error(err)
				}
			}
		}
	})
}
