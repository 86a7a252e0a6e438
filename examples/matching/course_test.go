package main

import (
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

// A sample is the hero in one frame.
type sample struct {
	placement mgl32.Mat4
	joints    []mgl32.Vec3 // In the world.
	match     animator.Match
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// runCourse returns the samples of each leg.
func runCourse(t *testing.T, model *skeleton.Model, course []leg) (legs [][]sample) {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	h := must(newHero(svc, model))
	for _, l := range course {
		h.Steer(l.velocity(), mgl32.Vec3{})
		samples := make([]sample, l.frames())
		for i := range samples {
			if err := errors.Join(h.update(dt), svc.Update(dt)); err != nil {
				t.Fatal(err)
			}
			s := &samples[i]
			s.placement = h.Placement()
			h.Match(&s.match)
			for joint := range model.Skeleton.Joints {
				s.joints = append(s.joints, h.Joint(joint).Col(3).Vec3())
			}
		}
		legs = append(legs, samples)
	}
	return legs
}

func level(v mgl32.Vec3) mgl32.Vec3 { return mgl32.Vec3{v[0], 0, v[2]} }

// degreesOff returns the angle between a direction and a heading.
func degreesOff(v mgl32.Vec3, heading float64) float64 {
	return math.Abs(math.Remainder(math.Atan2(float64(v[0]), float64(v[2]))*180/math.Pi-heading, 360))
}

// A score is the worst of each measure over a course.
type score struct{ speed, heading, rest, slide, acceleration float64 }

// steering scores the speed and the heading from a second into each leg, and the time that stops take. All go by the hips, as they are drawn.
func (worst *score) steering(t *testing.T, model *skeleton.Model, course []leg, legs [][]sample) {
	hips, left, right := must(model.Skeleton.Find("hips")), must(model.Skeleton.Find("thigh.l")), must(model.Skeleton.Find("thigh.r"))
	for i, l := range course {
		samples := legs[i]
		jumps := samples[len(samples)-1].match.Jumps - samples[0].match.Jumps
		if l.speed == 0 {
			const window, still = 12, 0.15 // Frames, and metres a second.
			rest := 0.0
			for f := window; f < len(samples); f++ {
				if level(samples[f].joints[hips].Sub(samples[f-window].joints[hips])).Len() > still*window*dt {
					rest = float64(f-window/2) * dt
				}
			}
			t.Logf("%-18s at rest after %.2f s, %d jumps", l.name, rest, jumps)
			worst.rest = max(worst.rest, rest)
			continue
		}
		samples = samples[int(math.Round(1/dt)):]
		moved := level(samples[len(samples)-1].joints[hips].Sub(samples[0].joints[hips]))
		speed := float64(moved.Len()) / (float64(len(samples)-1) * dt)
		var front mgl32.Vec3
		for _, s := range samples {
			front = front.Add(s.joints[left].Sub(s.joints[right]).Cross(mgl32.Vec3{0, 1, 0}))
		}
		going, facing := degreesOff(moved, l.heading), degreesOff(front, l.heading)
		t.Logf("%-18s %.2f m/s, going %.1f° off, facing %.1f° off (%.0f° at first), %d jumps", l.name, speed, going, facing, degreesOff(samples[0].placement.Col(2).Vec3(), l.heading), jumps)
		worst.speed, worst.heading = max(worst.speed, math.Abs(speed/l.speed-1)), max(worst.heading, going, facing)
	}
}

// sliding scores how far the ball of a foot gets from where it was planted.
func (worst *score) sliding(t *testing.T, model *skeleton.Model, samples []sample) {
	const standing, lifted = 0.02, 0.02 // The joint's height, and how far above that it is off the floor.
	steps := 0
	for foot, name := range []string{"toes.l", "toes.r"} {
		toe, planted := must(model.Skeleton.Find(name)), -1
		for f, s := range samples {
			switch {
			case !s.match.Planted[foot] || s.joints[toe].Y() > standing+lifted:
				planted = -1
			case planted < 0:
				planted, steps = f, steps+1
			default:
				worst.slide = max(worst.slide, float64(level(s.joints[toe].Sub(samples[planted].joints[toe])).Len()))
			}
		}
	}
	if seconds := float64(len(samples)) * dt; float64(steps) < seconds {
		t.Errorf("only %d steps were planted in %.0f s", steps, seconds)
	}
}

// hardest raises each joint's greatest acceleration to that in some frames. It is taken over a thirtieth of a second, as captures are keyed.
func hardest(most []float64, frames [][]mgl32.Vec3) {
	for f := 4; f < len(frames); f++ {
		for j := range most {
			change := frames[f][j].Sub(frames[f-2][j].Mul(2)).Add(frames[f-4][j])
			most[j] = max(most[j], float64(change.Len())/(4*dt*dt))
		}
	}
}

// jolts scores each joint's greatest acceleration, over the greatest that it or its mirror image has in the data.
func (worst *score) jolts(t *testing.T, model *skeleton.Model, samples []sample) {
	joints := model.Skeleton.Joints
	inData, played := make([]float64, len(joints)), make([]float64, len(joints))
	pose := skeleton.NewPose(model, 0)
	for _, clip := range model.Clips {
		var frames [][]mgl32.Vec3
		for time := 0.0; time <= clip.Duration; time += dt {
			pose.Sample(clip, time)
			frames = append(frames, make([]mgl32.Vec3, len(joints)))
			for j, m := range pose.Matrices {
				frames[len(frames)-1][j] = m.Col(3).Vec3()
			}
		}
		hardest(inData, frames)
	}
	var frames [][]mgl32.Vec3
	for _, s := range samples {
		frames = append(frames, s.joints)
	}
	hardest(played, frames)
	name := ""
	for j := must(model.Skeleton.Find("hips")); j < len(joints); j++ { // The root is no part of the body.
		image := must(model.Skeleton.Find(strings.NewReplacer(".l", ".r", ".r", ".l").Replace(joints[j].Name)))
		if ratio := played[j] / max(inData[j], inData[image]); ratio > worst.acceleration {
			worst.acceleration, name = ratio, joints[j].Name
		}
	}
	t.Logf("the joint that accelerates hardest for its data is %s", name)
}

func scoreCourse(t *testing.T, model *skeleton.Model, course []leg) (worst score) {
	legs := runCourse(t, model, course)
	var samples []sample
	for _, l := range legs {
		samples = append(samples, l...)
	}
	worst.steering(t, model, course, legs)
	worst.sliding(t, model, samples)
	worst.jolts(t, model, samples)
	t.Logf("worst: speed %.0f%% off, heading %.1f° off, at rest after %.2f s, a slide of %.1f mm, %.2f times the data's acceleration",
		100*worst.speed, worst.heading, worst.rest, 1000*worst.slide, worst.acceleration)
	return worst
}

func (worst score) checkSteering(t *testing.T) {
	if worst.speed > 0.2 || worst.heading > 15 || worst.rest > 1.5 {
		t.Error("the limits are 20%, 15° and 1.5 s")
	}
}

// Three steady loops have no starts, stops or turns, so only the steering is held to limits.
func TestCourseWithTheBuiltInClips(t *testing.T) {
	scoreCourse(t, must(loadModel("")), course).checkSteering(t)
}

func TestCourseWithCaptures(t *testing.T) {
	const folder = "../../../shared/mocap"
	if _, err := os.Stat(folder); err != nil || testing.Short() {
		t.Skip("it needs ACCAD's takes, and some seconds")
	}
	worst := scoreCourse(t, must(loadModel(folder)), course)
	worst.checkSteering(t)
	if worst.slide > 0.02 || worst.acceleration > 2 {
		t.Error("the limits are a slide of 20 mm, and twice the data's acceleration")
	}
}
