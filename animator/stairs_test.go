package animator_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

// Stairs run along Z, and go down for a negative rise.
type stairs struct{ tread, rise float32 }

func (s stairs) height(z float32) float32 { return s.rise * float32(math.Floor(float64(z/s.tread))) }

func (s stairs) ground(at vec) (float32, vec, bool) { return s.height(at[2]), vec{0, 1}, true }

// depth returns how far a point is from the nearest way out of the stairs.
func (s stairs) depth(at vec) float32 {
	toEdge := at[2] - s.tread*float32(math.Floor(float64(at[2]/s.tread)))
	if s.rise < 0 {
		toEdge = s.tread - toEdge
	}
	return max(0, min(s.height(at[2])-at[1], toEdge))
}

// A walker plays a clip in place, and is carried along at its speed.
type walker struct {
	svc   *sinew.Service
	clip  *sinew.Clip
	rig   *sinew.Rig
	feet  animator.Feet
	speed float32
}

// A walk is what was measured, in metres and seconds.
type walk struct {
	fastest      []float32 // By joint.
	deepest      float32   // A toe, in the stairs.
	meanDistance float32   // Of a planted toe from its step.
}

// walk puts the character on the step that is under it or, with ramp, on a line through the steps.
func (w walker) walk(s stairs, ramp bool, dt float32) (got walk) {
	h, flat := must(w.svc.Spawn(w.rig)), must(w.svc.Spawn(w.rig))
	defer h.Remove()
	defer flat.Remove()
	h.Play(w.clip)
	flat.Play(w.clip)
	w.feet.Ground = s.ground
	stack, got := animator.NewStack(h, &w.feet), walk{fastest: make([]float32, len(w.rig.Model().Skeleton.Joints))}
	var last []mgl32.Mat4
	var planted float32
	for time := float32(0); time < 3; time += dt {
		z := 0.05 + w.speed*time
		y := s.height(z)
		if ramp {
			y = s.rise * (z/s.tread - 0.5)
		}
		h.Place(mgl32.Translate3D(0, y, z))
		if err := errors.Join(stack.Update(float64(dt)), w.svc.Update(float64(dt))); err != nil {
			panic(err)
		}
		now := h.Joints(nil, nil)
		for j := range last {
			got.fastest[j] = max(got.fastest[j], now[j].Col(3).Sub(last[j].Col(3)).Len()/dt)
		}
		last = now
		for leg, toe := range w.feet.Toes {
			at, lift := now[toe].Col(3).Vec3(), flat.Joint(toe)[13]
			if time > 0.5 {
				got.deepest = max(got.deepest, s.depth(at))
			}
			if rest := restHeight(w.rig, toe); lift < rest+0.005 {
				step := max(s.height(at[2]), s.height(now[w.feet.Legs[leg].Tip][14])) // The toe may hang over an edge.
				got.meanDistance, planted = got.meanDistance+mgl32.Abs(at[1]-step-max(rest, lift)), planted+1
			}
		}
	}
	got.meanDistance /= planted
	return got
}

func restHeight(rig *sinew.Rig, joint int) float32 {
	at := vec{}
	for joints := rig.Model().Skeleton.Joints; joint >= 0; joint = joints[joint].Parent {
		at = mgl32.TransformCoordinate(at, joints[joint].Rest.Matrix())
	}
	return at[1]
}

// worstRatio returns how many times as fast as on the flat any joint from the pelvis down the hierarchy has moved.
func (w walker) worstRatio(got, flat walk) (ratio float32, joint string) {
	joints := w.rig.Model().Skeleton.Joints
	for j := range joints {
		above := j
		for above > w.feet.Pelvis {
			above = joints[above].Parent
		}
		if r := got.fastest[j] / flat.fastest[j]; above == w.feet.Pelvis && r > ratio {
			ratio, joint = r, joints[j].Name
		}
	}
	return ratio, joint
}

func (s *scene) walker(clip string, speed float32) walker {
	feet := s.feet(nil)
	feet.Toes, feet.Smoothing = []int{must(s.rig.Joint("toes.l")), must(s.rig.Joint("toes.r"))}, 0.12
	return walker{s.svc, must(must(s.rig.Clip(clip)).InPlace(must(s.rig.Joint("root")), skeleton.GroundAxes)), s.rig, *feet, speed}
}

func TestNoJointMovesTwiceAsFastOnStairs(t *testing.T) {
	s := sceneOf(t, newService(t), fighterModel(), single(animator.State{}))
	for _, w := range []walker{s.walker("walk", 1.35), s.walker("run", 3.6)} {
		for _, dt := range []float32{1.0 / 30, 1.0 / 144} { // A jump shows as a speed that grows with the frame rate.
			flat := w.walk(stairs{0.3, 0}, false, dt)
			for i, flight := range []stairs{{0.27, 0.1}, {0.27, -0.1}, {0.4, 0.1}, {0.4, -0.1}} {
				got, what := w.walk(flight, i >= 2, dt), fmt.Sprint(w.clip.Name(), " on ", flight, " in steps of ", dt)
				if ratio, joint := w.worstRatio(got, flat); !(ratio <= 2) {
					t.Errorf("%s: %s moves %v times as fast as on the flat", what, joint, ratio)
				}
				s.near(what+": a toe's depth in a step", float64(got.deepest), 0, 0.01*float64(w.speed))
				s.near(what+": a planted toe's mean distance from its step", float64(got.meanDistance), 0, 0.01*float64(w.speed))
			}
		}
	}
}

func TestSmoothingStartsFromTheFirstGroundAndFollowsSlopesAndLifts(t *testing.T) {
	const dt, ankle = 1.0 / 60, 0.085
	s := sceneOf(t, newService(t), fighterModel(), single(animator.State{}))
	var lift float32
	found := false
	feet := s.feet(func(at vec) (float32, vec, bool) { return 0.2 + lift + 0.1*at[2], vec{0, 1, -0.1}, found })
	feet.Smoothing = 0.12
	stack := animator.NewStack(s.hero, feet)
	standsAt := func(when string, z, ground float32) {
		s.hero.Place(mgl32.Translate3D(0, ground-0.2, z))
		s.solve(stack, dt)
		at := s.at(feet.Legs[0].Tip)
		if when != "" {
			s.near("the ankle's height "+when, float64(at[1]-(0.2+lift+0.1*at[2])), ankle, 2*mm)
		}
	}
	standsAt("", 0, 0.2)
	found = true
	standsAt("on the first ground", 0, 0.2)
	for frame := range 30 {
		standsAt("on a slope", 0.02*float32(frame), 0.2)
	}
	lift = 0.1
	s.hero.Teleport(mgl32.Translate3D(0, 0, 0.6))
	standsAt("after a teleport", 0.6, 0.2)
	lift = 0
	standsAt("after a long move", 50, 5.1)
	for frame := range 60 {
		lift += dt
		standsAt(map[bool]string{true: "in a lift"}[frame > 20], 50, 5.1+lift)
	}
}
