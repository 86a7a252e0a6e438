package animator_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// The joints of the rope's rig: a mast, whose top swings three links.
const (
	mastTop = 1 + iota
	firstLink
	lastLink = firstLink + 2
)

const tick = 1.0 / 60

// ropeModel's one clip rocks the mast about Z, and loops in a second.
func ropeModel() *skeleton.Model {
	s := &skeleton.Skeleton{Joints: []skeleton.Joint{joint("mast", -1, vec{}), joint("top", 0, vec{0, 2, 0})}}
	for link := range 3 {
		s.Joints = append(s.Joints, joint(fmt.Sprint("link", link), mastTop+link, vec{0.05, -0.3, 0}))
	}
	rock := skeleton.Track{Channel: skeleton.Rotation}
	for key := range 61 {
		sin, cos := math.Sincos(0.08 * math.Sin(2*math.Pi*float64(key)/60))
		rock.Times, rock.Values = append(rock.Times, float32(key)/60), append(rock.Values, 0, 0, float32(sin), float32(cos))
	}
	model := &skeleton.Model{Skeleton: s, Clips: []*skeleton.Clip{{Name: "rock", Skeleton: s, Duration: 1, Tracks: []skeleton.Track{rock}}}}
	model.Springs = &skeleton.Springs{Chains: s.SpringTree(skeleton.SpringJoint{Joint: firstLink, Stiffness: 0.7, Drag: 0.15, Gravity: vec{0, -0.5, 0}, Radius: 0.02}, 0.2)}
	return model
}

// A rope is a character of that model, which plays its clip.
type rope struct {
	*testing.T
	*animator.Avatar
	svc  *sinew.Service
	hero sinew.Character
}

func newRope(t *testing.T, svc *sinew.Service, rig *sinew.Rig) *rope {
	hero := must(svc.Spawn(rig))
	hero.Play(rig.Clips()[0])
	return &rope{t, animator.NewAvatar(hero), svc, hero}
}

func ropeOf(t *testing.T, svc *sinew.Service, model *skeleton.Model) *rope {
	return newRope(t, svc, must(svc.Add(model, sinew.EveryJoint())))
}

func (r *rope) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rope) run(frames int, dt float64) *rope {
	r.Helper()
	for range frames {
		r.check(r.Update(dt))
		r.check(r.svc.Update(dt))
	}
	return r
}

// end returns the last link's tip in model space, as the back end drew it.
func (r *rope) end() vec {
	drawn := must(r.hero.Read())
	matrix, _ := drawn.Joint(lastLink)
	return mgl32.TransformCoordinate(r.hero.Rig().Model().Springs.Chains[0].Tip, matrix)
}

// shape returns the links' rotations.
func (r *rope) shape() (rotations []mgl32.Quat) {
	pose := skeleton.NewPose(r.hero.Rig().Model(), 0)
	r.check(r.hero.CopyPose(pose))
	for _, local := range pose.Locals[firstLink:] {
		rotations = append(rotations, local.Rotation)
	}
	return rotations
}

func (r *rope) near(what string, got, want vec, within float32) {
	r.Helper()
	if !(got.Sub(want).Len() <= within) {
		r.Fatalf("%s: the rope ends at %v, want %v within %v", what, got, want, within)
	}
}

// A specRope is the algorithm of VRMC_springBone 1.0 for the rope, in the world and one joint at a time.
type specRope struct {
	pose           *skeleton.Pose
	wind           vec
	tails, earlier [3]vec
	center         mgl32.Mat4
	touched        bool
}

func (s *specRope) step(time float64, placement mgl32.Mat4) (end vec) {
	model := s.pose.Model()
	chain := &model.Springs.Chains[0]
	s.pose.Sample(model.Clips[0], math.Mod(time, 1))
	world := func(joint int, point vec) vec {
		return mgl32.TransformCoordinate(point, placement.Mul4(s.pose.Matrices[joint]))
	}
	carry := mgl32.Ident4()
	if chain.Center != nil {
		center := placement.Mul4(s.pose.Matrices[*chain.Center])
		carry, s.center = center.Mul4(s.center.Inv()), center
	}
	for i, j := range chain.Joints {
		bone := chain.Tip
		if j.Joint < lastLink {
			bone = s.pose.Locals[j.Joint+1].Translation
		}
		head := world(j.Joint, vec{})
		posed := world(j.Joint, bone).Sub(head)
		if time == 0 {
			s.tails[i], s.earlier[i] = head.Add(posed), head.Add(posed)
			continue
		}
		atLength := func(tail vec) vec { return head.Add(tail.Sub(head).Normalize().Mul(posed.Len())) }
		tail, earlier := mgl32.TransformCoordinate(s.tails[i], carry), mgl32.TransformCoordinate(s.earlier[i], carry)
		next := atLength(tail.Add(tail.Sub(earlier).Mul(1 - j.Drag)).Add(posed.Normalize().Mul(j.Stiffness).Add(j.Gravity).Add(s.wind).Mul(tick)))
		for _, c := range model.Springs.Colliders {
			start := world(c.Joint, c.Offset)
			if along := world(c.Joint, c.Tail).Sub(start); c.Shape == skeleton.ColliderCapsule {
				start = start.Add(along.Mul(mgl32.Clamp(next.Sub(start).Dot(along)/along.LenSqr(), 0, 1)))
			}
			away, depth := next.Sub(start).Normalize(), c.Radius+j.Radius-next.Sub(start).Len()
			if c.Shape == skeleton.ColliderPlane {
				away = world(c.Joint, c.Offset.Add(c.Normal)).Sub(start).Normalize()
				depth = j.Radius - next.Sub(start).Dot(away)
			} else if c.Inside {
				away, depth = away.Mul(-1), next.Sub(start).Len()+j.Radius-c.Radius
			}
			if depth > 0 {
				next, s.touched = atLength(next.Add(away.Mul(depth))), true
			}
		}
		s.tails[i], s.earlier[i] = next, tail
		local := mgl32.TransformCoordinate(next, placement.Mul4(s.pose.Matrices[j.Joint]).Inv())
		s.pose.Locals[j.Joint].Rotation = s.pose.Locals[j.Joint].Rotation.Mul(mgl32.QuatBetweenVectors(bone, local))
		s.pose.Compose()
	}
	return mgl32.TransformCoordinate(chain.Tip, s.pose.Matrices[lastLink])
}

// wandering is a placement that travels and turns.
func wandering(time float64) mgl32.Mat4 {
	return mgl32.Translate3D(0, 0, float32(math.Sin(2*time))).Mul4(mgl32.HomogRotate3DY(float32(time)))
}

func TestSpringsFollowTheSpecification(t *testing.T) {
	colliding := func(c skeleton.Collider) func(*skeleton.Springs) {
		return func(s *skeleton.Springs) { s.Colliders, s.Chains[0].Colliders = []skeleton.Collider{c}, []int{0} }
	}
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		svc := start(sinew.Config{})
		for name, change := range map[string]func(*skeleton.Springs){
			"free":    func(*skeleton.Springs) {},
			"centre":  func(s *skeleton.Springs) { s.Chains[0].Center = new(mastTop) },
			"sphere":  colliding(skeleton.Collider{Offset: vec{-0.4, 1, 0}, Radius: 0.5}),
			"capsule": colliding(skeleton.Collider{Shape: skeleton.ColliderCapsule, Offset: vec{-0.2, 1.1, -1}, Tail: vec{-0.2, 1, 1}, Radius: 0.3}),
			"plane":   colliding(skeleton.Collider{Shape: skeleton.ColliderPlane, Offset: vec{0.05, 0, 0}, Normal: vec{2, 0, 0}}),
			"inside":  colliding(skeleton.Collider{Shape: skeleton.ColliderCapsule, Offset: vec{0.1, 0, 0}, Tail: vec{0.1, 2, 0}, Radius: 0.15, Inside: true}),
		} {
			if name != "free" && strings.HasSuffix(t.Name(), "gpu") { // Springs are solved on the host, and its frames are slow.
				continue
			}
			model := ropeModel()
			change(model.Springs)
			r, spec := ropeOf(t, svc, model), specRope{pose: skeleton.NewPose(model, 0), wind: vec{0.1, 0, 0.2}}
			r.Springs.Wind = spec.wind
			for frame := range 70 {
				time := float64(frame) * tick
				r.hero.Place(wandering(time))
				r.run(1, min(time, tick))
				if want := spec.step(time, wandering(time)); frame%10 == 9 {
					r.near(fmt.Sprint(name, " in frame ", frame), r.end(), want, 1e-3)
				}
			}
			if spec.touched != (model.Springs.Colliders != nil) {
				t.Errorf("%s: the rope never touches the collider", name)
			}
			r.hero.Rig().Remove()
		}
	})
}

func TestSpringsAgreeAtAnyFrameRate(t *testing.T) {
	at := func(rate int) (r *rope, ends []vec) {
		r = ropeOf(t, newService(t), ropeModel()).run(1, 0)
		for frame := 1; frame <= 2*rate; frame++ {
			r.hero.Place(wandering(float64(frame) / float64(rate)))
			if r.run(1, 1/float64(rate)); frame%(rate/6) == 0 {
				ends = append(ends, r.end())
			}
		}
		return r, ends
	}
	_, want := at(60)
	for _, rate := range []int{30, 90, 144, 240} {
		r, got := at(rate)
		for i := range want {
			r.near(fmt.Sprint(rate, " frames a second"), got[i], want[i], 0.005) // It swings by over half a metre.
		}
	}
}

func TestSpringsMoveInEveryFrameBetweenSteps(t *testing.T) {
	r := ropeOf(t, newService(t), ropeModel())
	r.hero.Stop()
	r.Springs.Wind = vec{0, 0, 1}
	last, stride := r.run(12, 1.0/240).end(), float32(0)
	for frame := range 12 {
		end := r.run(1, 1.0/240).end()
		if moved := end.Z() - last.Z(); frame > 0 && !(moved > 0.7*stride && moved < 1.4*stride) {
			t.Errorf("frame %d moves the rope by %v, and the one before by %v", frame, moved, stride)
		}
		last, stride = end, end.Z()-last.Z()
	}
}

func TestNothingSuddenThrowsSprings(t *testing.T) {
	far := mgl32.Translate3D(5000, 0, -300).Mul4(mgl32.HomogRotate3DY(2))
	for name, upset := range map[string]func(*rope){
		"a teleport":      func(r *rope) { r.hero.Teleport(mgl32.Translate3D(0.2, 0, 0)) },
		"a distant place": func(r *rope) { r.hero.Place(far) },
		"an about-turn":   func(r *rope) { r.hero.Place(mgl32.HomogRotate3DY(3)) },
		"a pause":         func(r *rope) { r.run(1, 3600) },
		"a lower rate":    func(r *rope) { r.hero.SetRate(4) },
		"a freeze":        func(r *rope) { r.hero.SetRate(sinew.Frozen); r.run(20, tick).hero.SetRate(1) },
		"a retuned setup": func(r *rope) { r.Springs.Setup = r.hero.Rig().Model().Springs.Clone() },
		"frames unsolved": func(r *rope) { r.hero.Place(far); r.check(r.svc.Update(2)) },
		"a stopped clock": func(r *rope) { r.hero.SetTimeScale(0); r.run(9, tick).hero.SetTimeScale(1) },
	} {
		r := ropeOf(t, newService(t), ropeModel())
		r.hero.Stop()
		want := r.run(240, tick).end()
		upset(r)
		for range 20 {
			r.near("after "+name, r.run(1, tick).end(), want, 0.002)
		}
	}
	r, model := ropeOf(t, newService(t), ropeModel()), ropeModel()
	r.hero.Place(far)
	r.hero.Stop()
	r.near("after a spawn", r.run(1, tick).end(), vec{0.15, 1.1, 0}.Add(model.Springs.Chains[0].Tip), 1e-3)
}

func TestSpringsKeepToTheirAngleAndWeight(t *testing.T) {
	const limit = 0.2
	for _, weight := range []float32{1, 0.5, 0} {
		model := ropeModel()
		for i := range model.Springs.Chains[0].Joints {
			model.Springs.Chains[0].Joints[i].MaxAngle = limit
		}
		r := ropeOf(t, newService(t), model)
		r.Springs.Wind, r.Springs.Weight = vec{0, 0, 30}, weight
		for link, rotation := range r.run(30, tick).shape() {
			if got := 2 * math.Asin(float64(rotation.V.Len())); math.Abs(got-limit*float64(weight)) > 1e-3 {
				t.Errorf("in a gale at weight %v, link %d has turned by %v", weight, link, got)
			}
		}
	}
}

func TestSpringsAreSavedExactly(t *testing.T) {
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		r := ropeOf(t, start(sinew.Config{}), ropeModel()).run(13, 0.011)
		var checkpoint sinew.Checkpoint
		var snapshot sinew.Snapshot
		r.check(r.hero.Save(&checkpoint))
		r.check(json.Unmarshal(must(json.Marshal(must(r.hero.Snapshot()))), &snapshot))
		want := r.run(9, 0.023).shape()

		r.Springs.Wind = vec{3, 0, 0}
		r.run(5, tick).check(r.hero.Load(&checkpoint))
		if got := r.run(9, 0.023).shape(); !slices.Equal(got, want) {
			t.Errorf("after a load the links are %v, want %v", got, want)
		}
		other := newRope(t, r.svc, r.hero.Rig())
		other.check(other.hero.Restore(&snapshot))
		for link, got := range other.run(9, 0.023).shape() {
			if got.Sub(want[link]).Len() > 1e-6 {
				t.Errorf("restored in another character, link %d is %v, want %v", link, got, want[link])
			}
		}
	})
}

// crowdOfRopes differ in their phases, time scales and winds, and some have a constraint before their springs.
func crowdOfRopes(t *testing.T, svc *sinew.Service) (ropes []*rope, stacks []*animator.Stack) {
	rig := must(svc.Add(ropeModel()))
	for i := range 21 {
		r := newRope(t, svc, rig)
		r.hero.Play(rig.Clips()[0], sinew.At(float64(i)/21))
		r.hero.SetTimeScale(float64(i%5) / 2)
		if r.Springs.Wind[2] = float32(i) / 10; i%3 == 0 {
			r.Constraints = slices.Insert(r.Constraints, 0, animator.Constraint(&animator.Aim{Chain: []int{mastTop}, Target: animator.Target{Point: vec{1, 2, 3}}, Weight: 1}))
		}
		ropes, stacks = append(ropes, r), append(stacks, r.Stack)
	}
	return ropes, stacks
}

func TestSpringsInLanesAreThoseAloneAndAllocateNothing(t *testing.T) {
	for _, path := range slices.DeleteFunc(testpath.Names(), func(path string) bool { return path == "gpu" }) {
		t.Run(path, func(t *testing.T) {
			svc := testpath.Start(t, path, sinew.Config{Workers: 1})
			together, stacks := crowdOfRopes(t, svc)
			alone, _ := crowdOfRopes(t, svc)
			frame := func() {
				animator.SolveEach(tick, stacks...)
				for i, r := range alone {
					if r.Update(tick) != nil || stacks[i].Publish() != nil {
						t.Fatal("a stack failed")
					}
				}
				alone[0].check(svc.Update(tick))
			}
			for range 20 {
				frame()
			}
			for i, r := range alone {
				if got, want := together[i].shape(), r.shape(); !slices.Equal(got, want) {
					t.Errorf("rope %d is %v in company, and %v alone", i, got, want)
				}
			}
			if count := testpath.Allocations(t, 10, frame); count != 0 {
				t.Errorf("a frame allocates %v times", count)
			}
		})
	}
}

func TestBadSpringsAreReportedAndSkipped(t *testing.T) {
	for want, spoil := range map[string]func(*rope){
		"NaN":          func(r *rope) { r.Springs.Wind[0] = float32(math.NaN()) },
		"from 0 to 1":  func(r *rope) { r.Springs.Weight = 2 },
		"same springs": func(r *rope) { r.Constraints = append(r.Constraints, &animator.Springs{Weight: 1}) },
		"no joint 9": func(r *rope) {
			r.Springs.Setup = &skeleton.Springs{Chains: []skeleton.SpringChain{{Joints: []skeleton.SpringJoint{{Joint: 1}, {Joint: 9}}}}}
		},
	} {
		r := ropeOf(t, newService(t), ropeModel())
		spoil(r)
		if err := r.Update(tick); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}
