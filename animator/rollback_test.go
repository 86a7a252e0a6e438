package animator_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// fighterModel has one small mesh, since packing clips against the whole skin would take most of these tests' time.
var fighterModel = sync.OnceValue(func() *skeleton.Model {
	model := demo.Character()
	model.Meshes = []*skeleton.Mesh{slices.MinFunc(model.Meshes, func(a, b *skeleton.Mesh) int {
		return len(a.Primitives[0].Positions) - len(b.Primitives[0].Positions)
	})}
	return model
})

func fighterGraph() *animator.Definition {
	return &animator.Definition{
		Parameters: []animator.Parameter{{Name: "speed"}, {Name: "stop", Type: animator.Trigger}},
		Layers: []animator.Layer{{
			States: []animator.State{
				{Name: "move", Blend: []string{"speed"}, Sync: animator.ByFeet, Points: []animator.Point{{Clip: "idle"}, {Clip: "walk"}, {Clip: "run"}}},
				{Name: "halt", Clip: "idle"},
			},
			Transitions: []animator.Transition{
				{From: "move", To: "halt", When: when("stop"), Duration: 0.15, Eased: true},
				{From: "halt", To: "move", When: when("speed > 1"), Duration: 0.2},
			},
		}},
	}
}

// A fighter uses everything that a checkpoint holds.
type fighter struct {
	*scene
	stack      *animator.Stack
	look       *animator.Aim
	sway       *animator.Custom
	sword      sinew.Character
	upper      sinew.Layer
	hand       int
	firstClips []*sinew.Clip
}

// A swayState has each kind of memory that a game's constraint may keep.
type swayState struct {
	age   float64
	trail []float32
	Seen  map[int]float32
	Peak  *float32
}

func newFighter(t *testing.T, svc *sinew.Service) *fighter {
	f := &fighter{scene: sceneOf(t, svc, fighterModel(), fighterGraph())}
	index := func(name string) int { return must(f.rig.Joint(name)) }
	f.upper, f.hand, f.sword, f.firstClips = must(f.rig.AddLayer("upper", sinew.Override)), index("hand.r"), must(svc.Spawn(f.rig)), f.rig.Clips()
	if err := f.rig.SetPropModel(svc.PropID("torch"), f.rig, index("hand.l"), mgl32.Ident4()); err != nil {
		t.Fatal(err)
	}
	feet := f.feet(func(at vec) (float32, vec, bool) {
		return 0.1 * float32(math.Floor(float64(at[2])/0.4)), vec{0, 1}, true
	})
	feet.Toes, feet.Smoothing = []int{index("toes.l"), index("toes.r")}, 0.12
	f.look = &animator.Aim{Chain: []int{index("neck"), index("head")}, Limits: []float32{0.5, 0.7}, Weight: 1}
	state, spine := &swayState{age: 3, Seen: map[int]float32{}, Peak: new(float32)}, index("spine")
	f.sway = &animator.Custom{Name: "sway", State: state, Solve: func(p *animator.Pose) error {
		state.age += p.Delta()
		state.trail = append(state.trail[:len(state.trail)%5], p.Position(spine)[1])
		state.Seen[len(state.trail)] += 0.01
		*state.Peak += state.trail[0] / 100
		p.SetRotation(spine, mgl32.QuatRotate(float32(state.age)+*state.Peak+state.Seen[2], vec{0, 1}))
		return nil
	}}
	f.stack = animator.NewStack(f.hero, feet, f.look, f.sway)
	return f
}

// act makes the calls of one frame, which depend only on a seed, and returns its step.
func (f *fighter) act(seed uint64) (dt float64) {
	r, h := rand.New(rand.NewPCG(seed, 1)), f.hero
	f.set("speed", 4*r.Float64())
	switch r.IntN(24) {
	case 0, 1, 2:
		f.Fire(f.handle("stop"))
	case 3, 4:
		h.Play(f.firstClips[r.IntN(3)], sinew.On(f.upper), sinew.Fade(0.1), sinew.Once(), sinew.Speed(9))
	case 5:
		h.SetMask(f.upper, f.rig.Branch(r.IntN(6)))
	case 6:
		h.SetShape([]*skeleton.Shape{nil, {Proportions: map[string]skeleton.Proportion{"thigh.l": {Length: 1 + r.Float32()/9}}}}[r.IntN(2)])
	case 7:
		h.Override(skeleton.Override{Joint: f.hand, Local: skeleton.Identity(), Weight: max(0, r.Float32()-0.3)})
	case 8:
		h.SetProp(sinew.PropID(r.IntN(2)))
	case 9:
		h.Show(0, r.IntN(2) == 0)
	case 10:
		h.TrackVelocities(r.IntN(4) > 0)
	case 11, 12:
		f.look.Target.Point, f.look.Weight = vec{r.Float32() - 0.5, 1.5, -9}, f.look.Weight*0.95
	case 13:
		f.stack.Constraints = append(f.stack.Constraints[:2], []animator.Constraint{f.sway}[:r.IntN(2)]...)
	case 14:
		h.Teleport(mgl32.Translate3D(0, 0, r.Float32()))
	case 15:
		if err := f.Restore(must(f.Snapshot())); err != nil {
			f.Fatal(err)
		}
	}
	dt = []float64{1.0 / 60, 1.0 / 60, 1.0 / 60, 0.0371, 0}[r.IntN(5)]
	if err := errors.Join(f.Update(dt), f.stack.Update(dt)); err != nil {
		f.Fatal(err)
	}
	return dt
}

// seen returns all that a game can ask about the fighter, as text that tells any two numbers apart.
func (f *fighter) seen() string {
	prop, model := f.hero.Prop()
	text := fmt.Sprint(f.Status(sinew.Body), f.Travel(), len(f.Events()), prop, f.hero.Shows(0))
	if model.Alive() {
		text += fmt.Sprint(model.Placement())
	}
	return text + string(frame.Cast[byte](f.hero.Joints(nil, nil)))
}

func (f *fighter) drawn() []byte { return slices.Clone(frame.Cast[byte](must(f.hero.Read()).Palette)) }

func TestARollbackAtEveryFrameGivesTheSameBits(t *testing.T) {
	const frames, window = 70, 8
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		svc := start(sinew.Config{Workers: 1, Output: sinew.Output{SkinInShader: true}})
		straight, rolled := newFighter(t, svc), newFighter(t, svc)
		bystander := must(rolled.svc.Spawn(rolled.rig))
		bystander.Play(must(rolled.rig.Clip("idle")), sinew.Once(), sinew.Speed(0.1))
		var saved [window + 1]sinew.Checkpoint
		var seen []string
		var elapsed float64
		for now := range frames {
			check := func(err error) {
				if err != nil {
					t.Fatalf("frame %d: %v", now, err)
				}
			}
			check(rolled.Save(&saved[now%len(saved)]))
			// A wrong guess at the next frames, and then the right inputs from some frames ago.
			for guess := range now % 3 {
				check(rolled.hero.Step(rolled.act(uint64(1000 + 3*now + guess))))
			}
			from := max(0, now-1-now%window)
			check(rolled.Load(&saved[from%len(saved)]))
			for again := from; again < now; again++ {
				if again > 0 && rolled.seen() != seen[again-1] {
					t.Fatalf("from frame %d back to %d: it differs before frame %d", now, from, again)
				}
				check(rolled.Save(&saved[again%len(saved)]))
				check(rolled.hero.Step(rolled.act(uint64(again))))
			}
			dt := straight.act(uint64(now))
			check(svc.Update(rolled.act(uint64(now))))
			seen, elapsed = append(seen, straight.seen()), elapsed+dt
			if rolled.seen() != seen[now] || !slices.Equal(rolled.drawn(), straight.drawn()) {
				t.Fatalf("frame %d differs after a rollback to %d", now, from)
			}
		}
		for play := range bystander.Playing() {
			rolled.near("a bystander's time", play.Time, 0.1*elapsed, 1e-6)
		}
	})
}

func TestRollbackKeepsRatesVelocitiesAndAttachments(t *testing.T) {
	for _, rate := range []int{1, 3, sinew.Frozen} {
		f := newFighter(t, newService(t))
		f.sword.Attach(f.hero, f.hand, mgl32.Translate3D(0, 1, 0))
		f.hero.TrackVelocities(true)
		f.set("speed", 2)
		frame := func(step func(float64) error) string {
			if err := errors.Join(f.Update(0.02), f.stack.Update(0.02), step(0.02)); err != nil {
				t.Fatal(err)
			}
			return f.seen() + fmt.Sprint(f.hero.Velocities(nil, nil), f.sword.Placement())
		}
		for i := range 9 {
			if frame(f.svc.Update); i == 1 {
				f.hero.SetRate(rate)
			}
		}
		var hero, sword sinew.Checkpoint
		err := errors.Join(f.Save(&hero), f.sword.Save(&sword))
		var want []string
		for range 7 {
			want = append(want, frame(f.svc.Update))
		}
		for name, step := range map[string]func(float64) error{
			"updates": f.svc.Update, "steps": func(dt float64) error { return errors.Join(f.hero.Step(dt), f.sword.Step(dt)) },
		} {
			f.sword.Detach()
			f.hero.Attach(f.sword, 0, mgl32.Ident4())
			f.hero.SetRate(2)
			if err = errors.Join(err, f.svc.Update(0.3), f.sword.Load(&sword), f.Load(&hero)); err != nil {
				t.Fatal(err)
			}
			for i := range want {
				if frame(step) != want[i] {
					t.Errorf("at rate %d, by %s, frame %d differs", rate, name, i)
				}
			}
		}
	}
}

// A clip that arrives changes a character after the frame, as a call of the game's may.
func TestALoadShowsTheLastFrameThoughTheCharacterHadChanged(t *testing.T) {
	s := newScene(t, single(animator.State{Clip: "one"}))
	s.step(0.1)
	s.hero.Play(must(s.rig.Clip("two")))
	var saved sinew.Checkpoint
	check(s.hero.Save(&saved), s.svc.Update(0.1), s.hero.Load(&saved))
	s.near("the dial", float64(s.hero.Joint(dial)[12]), 1, mm)
	check(s.svc.Update(0.1))
	s.near("the dial, a frame later", s.dial(), 2, mm)
}

func TestRollbackAllocatesNothing(t *testing.T) {
	f := newFighter(t, newService(t))
	f.hero.TrackVelocities(true)
	f.hero.SetMask(f.upper, f.rig.Branch(2))
	speed, stop := f.handle("speed"), f.handle("stop")
	var saved sinew.Checkpoint
	var err error
	frame := func(step func(float64) error) {
		err = errors.Join(err, f.Update(0.02), f.stack.Update(0.02), step(0.02))
	}
	rollBack := func() {
		err = errors.Join(err, f.Save(&saved))
		f.Fire(stop)
		frame(f.hero.Step)
		frame(f.hero.Step)
		err = errors.Join(err, f.Load(&saved))
		f.SetFloat(speed, 2)
		f.Fire(stop)
		frame(f.svc.Update)
	}
	for range 100 {
		rollBack()
	}
	if count := testpath.Allocations(t, 50, rollBack); count != 0 || err != nil {
		t.Errorf("got %v allocations and %v", count, err)
	}
}

func TestLoadRefusesWhatItCannotPutBack(t *testing.T) {
	f := newFighter(t, newService(t))
	f.set("speed", 1.5)
	f.step(0.1)
	var saved, plain, empty sinew.Checkpoint
	must(f.rig.AddClips(&skeleton.Clip{Name: "spare", Skeleton: f.rig.Model().Skeleton, Duration: 1}))
	if err := errors.Join(f.Save(&saved), f.hero.Save(&plain)); err != nil {
		t.Fatal(err)
	}
	must(f.rig.Clip("spare")).Remove()
	if err := f.Load(&saved); err != nil {
		t.Errorf("after a clip that it does not play was removed: %v", err)
	}
	type loop struct{ Next *loop }
	cycle := new(loop)
	cycle.Next = cycle
	f.sway.State = cycle
	walk := must(f.rig.Clip("walk"))
	must(walk.Replace(must(walk.Source())))
	for want, err := range map[string]error{
		"is nil":                          f.Load(nil),
		"checkpoint is nil":               f.Save(nil),
		"is empty":                        f.hero.Load(&empty),
		"another character's":             f.sword.Load(&saved),
		"from this animator":              f.Load(&plain),
		"replaced or removed":             f.Load(&saved),
		"refers to itself":                f.Save(&empty),
		"dt is -1":                        f.hero.Step(-1),
		sinew.ErrStale.Error():            sinew.Character{}.Load(&saved),
		"Step: " + sinew.ErrStale.Error(): sinew.Character{}.Step(1),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
