package sinew_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

// A blend is one row of the table that all three evaluators are held to.
type blend struct {
	name   string
	rest   float32
	layers []layer
	want   float32
}

type layer struct {
	additive  bool
	weight    float32
	mask      skeleton.Mask
	clips     []string
	weights   []float32
	reference string
}

func body(clips []string, weights ...float32) layer {
	return layer{weight: 1, clips: clips, weights: weights}
}

func only(clip string) layer { return body([]string{clip}, 1) }

var blends = []blend{
	{"weights over 1 are rescaled", 0, []layer{body([]string{"x2", "x4"}, 1, 1)}, 3},
	{"the shortfall comes from below", 0, []layer{body([]string{"x2", "x4"}, 0.25, 0.25)}, 1.5},
	{"weights of 0 give the rest pose", 1, []layer{body([]string{"x2", "x4"}, 0, 0)}, 1},
	{"an unkeyed channel is at rest", 1, []layer{only("empty")}, 1},
	{"an unkeyed channel blends as the rest pose", 1, []layer{body([]string{"x3", "empty"}, 0.5, 0.5)}, 2},
	{"and does in the other order", 1, []layer{body([]string{"empty", "x3"}, 0.5, 0.5)}, 2},
	{"an unkeyed channel leaves the layer below", 0, []layer{only("x3"), only("empty")}, 3},
	{"a key equal to the rest pose still overrides", 0, []layer{only("x3"), only("x0")}, 0},
	{"a layer's weight", 0, []layer{only("x2"), {weight: 0.25, clips: []string{"x10"}, weights: []float32{1}}}, 4},
	{"a mask excludes", 0, []layer{only("x2"), {weight: 1, mask: skeleton.Mask{1, 0}, clips: []string{"x10"}, weights: []float32{1}}}, 2},
	{"a mask is soft", 0, []layer{only("x2"), {weight: 0.5, mask: skeleton.Mask{0, 0.5}, clips: []string{"x10"}, weights: []float32{1}}}, 4},
	{"an additive clip adds its difference", 0, []layer{only("x10"), {additive: true, weight: 1, clips: []string{"x3"}, weights: []float32{0.5}, reference: "x1"}}, 11},
	{"additive weights are not rescaled", 0, []layer{only("x10"), {additive: true, weight: 1, clips: []string{"x3", "x2"}, weights: []float32{1, 2}, reference: "x1"}}, 14},
	{"a clip equal to its reference adds nothing", 0, []layer{only("x10"), {additive: true, weight: 1, clips: []string{"x3"}, weights: []float32{1}}}, 10},
	{"an unkeyed reference is the rest pose", 1, []layer{{additive: true, weight: 1, clips: []string{"x3"}, weights: []float32{1}, reference: "empty"}}, 3},
	{"eight clips", 0, []layer{body([]string{"x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8"}, 1, 1, 1, 1, 1, 1, 1, 1)}, 4.5},
}

func TestBlendRules(t *testing.T) {
	for _, b := range blends {
		t.Run(b.name, func(t *testing.T) {
			setRest := func(m *skeleton.Model) { m.Skeleton.Joints[hand].Rest.Translation[0] = b.rest }
			model := newStageModel()
			setRest(model)
			pose := skeleton.NewPose(model, 0)
			pose.Blend(b.exact(model))
			if mgl32.Abs(pose.Matrices[hand][12]-b.want) > 1e-6 {
				t.Errorf("the exact x is %v, want %v", pose.Matrices[hand][12], b.want)
			}
			onEachStage(t, sinew.Config{}, func(s *stage) {
				b.play(s)
				s.step(0.1, b.want)
				matchesPose(s, s.hero, pose)
			}, setRest)
		})
	}
}

func (b *blend) exact(model *skeleton.Model) (layers []skeleton.Layer) {
	for _, l := range b.layers {
		exact := skeleton.Layer{Additive: l.additive, Weight: l.weight, Mask: l.mask}
		reference, _ := model.Clip(l.reference)
		for i, name := range l.clips {
			exact.Plays = append(exact.Plays, skeleton.Play{Clip: must(model.Clip(name)), Weight: l.weights[i], Reference: reference})
		}
		layers = append(layers, exact)
	}
	return layers
}

func (b *blend) play(s *stage) {
	for n, l := range b.layers {
		on := must(s.rig.AddLayer(string(rune('a'+n)), map[bool]sinew.LayerMode{true: sinew.Additive}[l.additive]))
		options := []sinew.Option{sinew.On(on)}
		if l.reference != "" {
			options = append(options, sinew.Reference(s.clip(l.reference), 0))
		}
		s.hero.SetLayerWeight(on, l.weight)
		s.hero.SetMask(on, l.mask)
		for i, name := range l.clips {
			s.hero.Blend(s.clip(name), l.weights[i], options...)
		}
	}
}

func TestAdditiveOverItsReferenceGivesTheClip(t *testing.T) {
	base, turned := mgl32.QuatRotate(1, mgl32.Vec3{1, 0, 0}), mgl32.QuatRotate(-2, mgl32.Vec3{0, 1, 0})
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.hero.Play(s.clip("base"))
		s.hero.Play(s.clip("turned"), sinew.On(must(s.rig.AddLayer("add", sinew.Additive))), sinew.Reference(s.clip("base"), 0))
		update(s, s.svc, 0)
		drawn := must(s.hero.Read())
		got, _ := drawn.Joint(hand)
		nearMatrix(s, "the hand", got, turned.Mat4().Mul4(mgl32.Scale3D(3, 1, 1)), 1e-5)
	}, func(m *skeleton.Model) {
		addClip(m, "base", hold(skeleton.Rotation, append(base.V[:], base.W)...), hold(skeleton.Scale, 2, 2, 2))
		addClip(m, "turned", hold(skeleton.Rotation, append(turned.V[:], turned.W)...), hold(skeleton.Scale, 3, 1, 1))
	})
}

func TestLayersApplyInOrder(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		for i := range 8 {
			must(s.rig.AddLayer(string(rune('a'+i)), sinew.Override))
		}
		for i, name := range []string{"corrective", "face", "h", "a", "body"} {
			s.hero.Play(s.rig.Clips()[i+1], sinew.On(must(s.rig.Layer(name))))
		}
		for i, name := range []string{"corrective", "face", "h", "a", "body"} {
			s.step(0.1, float32(i+1))
			s.hero.Stop(sinew.On(must(s.rig.Layer(name))))
		}
		s.step(0.1, 0)
	})
}

func TestTimelines(t *testing.T) {
	for name, test := range map[string]func(s *stage){
		"a fade is even": func(s *stage) {
			s.hero.Play(s.clip("x0"))
			s.hero.Play(s.clip("x4"), sinew.Fade(1))
			s.step(0, 0)
			s.step(0.25, 1)
			s.step(2, 4)
			if plays := slices.Collect(s.hero.Playing()); len(plays) != 1 {
				s.Errorf("after the fade it plays %v", plays)
			}
		},
		"an eased fade is a smoothstep": func(s *stage) {
			s.hero.Play(s.clip("x4"), sinew.EasedFade(1))
			s.step(0.25, 4*(3*0.0625-2*0.015625))
			s.step(0.25, 2)
		},
		"an interrupted fade does not jump": func(s *stage) {
			s.hero.Play(s.clip("x0"))
			s.hero.Play(s.clip("x1"), sinew.Fade(1))
			s.step(0.5, 0.5)
			s.hero.Play(s.clip("x2"), sinew.Fade(1))
			s.step(0, 0.5)
			s.step(0.25, 0.375*1+0.375*2) // The first keeps its ramp, and has 0.25 left.
			s.step(0.75, 2)
		},
		"a short fade ends a long one": func(s *stage) {
			s.hero.Play(s.clip("x1"), sinew.Fade(2))
			s.step(0.1, 0.05)
			s.hero.Play(s.clip("x10"), sinew.Fade(0.1))
			s.step(0, 0.05)
			s.step(0.1, 10)
		},
		"plays can be dropped while they are listed": func(s *stage) {
			s.hero.Play(s.clip("x1"))
			s.hero.Play(s.clip("x2"), sinew.On(sinew.Face))
			for p := range s.hero.Playing() {
				s.hero.Drop(p.Clip, sinew.On(p.Layer))
			}
			s.step(0, 0)
		},
		"freezing every frame stays frozen": func(s *stage) {
			s.hero.Play(s.clip("slide"), sinew.At(0.1))
			for range 3 {
				s.hero.SetRate(sinew.Frozen)
				s.step(0.1, 0.1)
			}
		},
		"what a frozen character is told keeps its time": func(s *stage) {
			s.hero.Play(s.clip("x3"))
			s.hero.SetRate(sinew.Frozen)
			s.step(0.3, 3)
			s.hero.Play(s.clip("slide"), sinew.Once())
			s.step(0.1, 3)
			s.clip("x9").Remove()
			s.step(0, 3)
			if err := s.hero.Restore(must(s.hero.Snapshot())); err != nil {
				s.Fatal(err)
			}
			s.hero.SetRate(1)
			s.step(0.1, 0.2)
		},
		"a fade that turns back does not jump": func(s *stage) {
			s.hero.Play(s.clip("x0"))
			s.hero.Play(s.clip("x1"), sinew.Fade(1))
			s.step(0.5, 0.5)
			s.hero.Play(s.clip("x0"), sinew.Fade(1))
			s.step(0, 0.5)
			s.step(0.5, 0.25)
		},
		"a fade into a blend, and out to the layer below": func(s *stage) {
			s.hero.Play(s.clip("x8"))
			s.hero.Play(s.clip("x2"), sinew.On(sinew.Face), sinew.Fade(1))
			s.hero.Blend(s.clip("x6"), 1, sinew.On(sinew.Face))
			s.step(0.5, 6)
			s.step(0.5, 4)
			s.hero.Stop(sinew.On(sinew.Face), sinew.Fade(2))
			s.step(0.5, 5)
		},
		"a channel that the next clip lacks goes back to rest": func(s *stage) {
			s.hero.Play(s.clip("x3"))
			s.step(0.1, 3)
			s.hero.Play(s.clip("empty"))
			s.step(0.1, 0)
		},
		"a loop wraps, over several loops too": func(s *stage) {
			s.hero.Play(s.clip("slide"))
			s.step(1, 0)
			s.step(3.5, 0.5)
		},
		"once holds its end, and can turn back": func(s *stage) {
			s.hero.Play(s.clip("slide"), sinew.Once(), sinew.Speed(2))
			s.step(0.25, 0.5)
			s.step(0.25, 1)
			if play := slices.Collect(s.hero.Playing())[0]; !play.Ended || play.Time != 1 {
				s.Errorf("at its end it is %+v", play)
			}
			s.step(7.3, 1)
			s.hero.SetSpeed(s.clip("slide"), -1)
			s.step(0.25, 0.75)
			s.step(9, 0)
		},
		"once backwards starts at the end": func(s *stage) {
			s.hero.Play(s.clip("slide"), sinew.Once(), sinew.Speed(-1))
			s.step(0.1, 0.9)
		},
		"ping-pong": func(s *stage) {
			s.hero.Play(s.clip("slide"), sinew.PingPong())
			s.step(0.75, 0.75)
			s.step(0.5, 0.75)
			s.step(0.5, 0.25)
			s.step(0.5, 0.25)
		},
		"a change of speed keeps the pose": func(s *stage) {
			s.hero.Play(s.clip("slide"))
			s.step(0.4, 0.4)
			s.hero.SetSpeed(s.clip("slide"), 0)
			s.step(5, 0.4)
			s.hero.SetSpeed(s.clip("slide"), -2)
			s.step(0, 0.4)
			s.step(0.3, 0.8)
			s.hero.Seek(s.clip("slide"), 2.25)
			s.step(0, 0.25)
		},
		"Play every frame does not restart": func(s *stage) {
			for frame := range 3 {
				s.hero.Play(s.clip("slide"))
				s.step(0.1, 0.1*float32(frame+1))
			}
			s.hero.Play(s.clip("slide"), sinew.At(0))
			s.step(0, 0)
		},
		"a game sets times and weights itself": func(s *stage) {
			s.hero.Blend(s.clip("slide"), 0.5, sinew.At(0.2), sinew.Speed(0))
			s.hero.Blend(s.clip("slide"), 0.5, sinew.At(1), sinew.Speed(0), sinew.Instance(1))
			s.step(0.3, 0.6)
			s.hero.Drop(s.clip("slide"))
			s.step(0.3, 0.5)
		},
		"a clip is as smooth after a month": func(s *stage) {
			s.hero.Play(s.clip("slide"), sinew.At(0.25))
			for _, seconds := range []float64{1 << 19, 30 * 86400} {
				update(s, s.svc, seconds)
				start := s.hero.Joint(hand)[12]
				for frame := range 60 {
					s.step(1.0/60, float32(math.Mod(float64(start)+float64(frame+1)/60, 1)))
				}
			}
		},
		"an override pulls a joint, and goes": func(s *stage) {
			pulled := skeleton.Identity()
			pulled.Translation[0] = 6
			s.hero.Play(s.clip("x2"))
			s.hero.Override(skeleton.Override{Joint: hand, Local: pulled, Weight: 0.25})
			s.step(0, 3)
			var forecast sinew.Forecast
			s.hero.Play(s.clip("slide"))
			if err := forecast.Set(s.hero, 0.5); err != nil || mgl32.Abs(forecast.Local(hand).Translation[0]-0.5) > 1e-5 {
				s.Errorf("the forecast is %v, %v; want 0.5, before the override", forecast.Local(hand), err)
			}
			s.hero.ClearOverrides()
			s.step(0.5, 0.5)
		},
	} {
		t.Run(name, func(t *testing.T) { onEachStage(t, sinew.Config{}, test) })
	}
}

func TestBadCallsChangeNothing(t *testing.T) {
	nan := float32(math.NaN())
	onEachStage(t, sinew.Config{}, func(s *stage) {
		stale := must(s.svc.Spawn(s.rig))
		stale.Remove()
		for range 4 {
			update(s, s.svc, 0)
		}
		s.hero.Remove()
		s.hero = must(s.svc.Spawn(s.rig))
		heir := must(s.svc.Spawn(s.rig))
		h, clip, foreign := s.hero, s.clip("x5"), newStage(s.T, s.svc).clip("x1")
		h.Play(s.clip("slide"), sinew.At(0.5))
		for i := range 8 {
			h.Blend(s.rig.Clips()[i], 0, sinew.On(sinew.Face))
		}
		for says, call := range map[string]func(){
			"Play: the handle is stale":       func() { stale.Play(clip) },
			"Remove: the handle is stale":     stale.Remove,
			"Place: the handle is stale":      func() { s.svc.Place([]sinew.Character{stale}, []mgl32.Mat4{mgl32.Translate3D(9, 0, 0)}) },
			"the clip is nil":                 func() { h.Play(nil) },
			`"x1" is not bound to this rig`:   func() { h.Play(foreign) },
			"the time is NaN":                 func() { h.Play(clip, sinew.At(math.NaN())) },
			"the weight is NaN":               func() { h.Blend(clip, nan) },
			"the weight is -1":                func() { h.Blend(clip, -1) },
			"the speed is +Inf":               func() { h.SetSpeed(s.clip("slide"), math.Inf(1)) },
			"the fade is -1":                  func() { h.Stop(sinew.Fade(-1)) },
			"option Fade does not apply":      func() { h.Blend(clip, 1, sinew.Fade(1)) },
			"option Once does not apply":      func() { h.Stop(sinew.Once()) },
			"no layer 7":                      func() { h.Play(clip, sinew.On(7)) },
			"no layer 200":                    func() { h.SetLayerWeight(200, 0) },
			`"x5" is not playing`:             func() { h.Seek(clip, 0) },
			"already blends 8 clips":          func() { h.Blend(s.clip("x9"), 1, sinew.On(sinew.Face)) },
			"the mask has 1 weights":          func() { h.SetMask(sinew.Body, skeleton.Mask{0}) },
			"a weight of the mask is NaN":     func() { h.SetMask(sinew.Body, skeleton.Mask{0, nan}) },
			"Place: a number is NaN":          func() { h.Place(mgl32.Translate3D(nan, 0, 0)) },
			"Joint: there is no joint 2":      func() { h.Joint(2) },
			"there is no mesh 1":              func() { h.Show(1, false) },
			"the rate is 256":                 func() { h.SetRate(256) },
			"did not come from PropID":        func() { h.SetProp(3) },
			"cannot follow itself":            func() { h.Attach(h, hand, mgl32.Ident4()) },
			`named "hnd"; the nearest: "hand`: func() { h.SetShape(&skeleton.Shape{Proportions: map[string]skeleton.Proportion{"hnd": {}}}) },
			"the rotation is all zeros": func() {
				h.Override(skeleton.Override{Joint: hand, Local: skeleton.Identity(), Weight: 1}, skeleton.Override{Weight: 1})
			},
		} {
			call()
			s.refuses(says)
			s.step(0, 0.5)
			s.expect(heir, 0)
		}
		_, err := s.rig.Clip("slid")
		wantError(s, err, `no clip is named "slid"; the nearest: "slide"`)
		wantError(s, s.svc.Update(math.NaN()), "dt is NaN")
		s.step(0, 0.5)
	})
}

// What a failed call returns is safe to use.
func TestNothingIsNotAPanic(t *testing.T) {
	s := newStage(t, must(sinew.New(sinew.Config{})))
	defer s.svc.Close()
	clip, _ := s.rig.Clip("typo")
	rig := sinew.Character{}.Rig()
	rig.Remove()
	clip.Remove()
	second := func(_ any, err error) error { return err }
	for _, err := range []error{
		second(rig.Clip("")), second(rig.Joint("")), second(rig.Mesh("")), second(rig.Layer("")), second(rig.AddLayer("a", 0)),
		second(rig.AddClips()), second(rig.AddStream(nil)), rig.Replace(nil), rig.SetLayerMode(0, 0), rig.SetPropModel(1, nil, 0, mgl32.Ident4()),
		second(clip.Source()), second(clip.InPlace(0, 1)), second(clip.Replace(nil)), clip.SetVariant(1, nil), second(s.svc.Spawn(rig)),
	} {
		wantError(t, err, "stale")
	}
	var forecast sinew.Forecast
	_ = forecast.Set(s.hero, 0)
	s.hero.Remove()
	if clip.Name() != "" || clip.Duration() != 0 || rig.Model() != nil || len(rig.Clips())+len(rig.Branch(0)) != 0 || forecast.Joint(hand) != mgl32.Ident4() {
		t.Error("something came of nothing")
	}
	pose, foreign := skeleton.NewPose(s.rig.Model(), 0), newRandom(1).model(9, 1).Clips[0]
	pose.Blend([]skeleton.Layer{
		{Weight: 1, Plays: []skeleton.Play{{Weight: 1}, {Clip: foreign, Weight: 1}}},
		{Weight: 1, Mask: s.rig.Branch(-1).SetBranch(pose.Model().Skeleton, -1, 1), Plays: []skeleton.Play{{Clip: pose.Model().Clips[3], Weight: 1}}},
	}, skeleton.Override{Joint: -1})
	nearMatrix(t, "the hand", pose.Matrices[hand], mgl32.Ident4(), 0)
}
