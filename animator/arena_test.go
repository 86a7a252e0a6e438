package animator_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

func arenaGraph() *animator.Definition {
	return &animator.Definition{
		Parameters: []animator.Parameter{{Name: "speed", Damping: 0.05}, {Name: "leap", Type: animator.Trigger, Buffer: 0.1}, {Name: "up", Default: 0.8}},
		Aliases:    []animator.Alias{{Name: "left-run", Clip: "run", Mirrored: true}},
		FootEvent:  "foot",
		Events: []animator.ClipEvent{
			{Clip: "run", Name: "vault", Time: 0.05, Length: 0.3}, {Clip: "wave", Name: "hit", Time: 0.1, Length: 0.2, Number: 3, SkipFadingOut: true},
		},
		Curves: []animator.ClipCurve{{Clip: "run", Name: "effort", Times: []float32{0, 0.6}, Values: []float32{0, 1}}},
		Layers: []animator.Layer{{
			States: []animator.State{
				{Name: "ground", OnEnter: "landed", OnLeave: "left", Entries: []animator.Route{{To: "move", When: when("speed > 1")}}, States: []animator.State{
					{Name: "stand", Clip: "idle"},
					{Name: "move", Blend: []string{"speed"}, Sync: animator.ByFeet, Points: []animator.Point{{Clip: "walk"}, {Clip: "run"}}},
				}, Transitions: []animator.Transition{
					{From: "stand", To: "move", When: when("speed > 1"), Duration: 0.1, Inertialize: true},
					{From: "move", To: "stand", When: when("speed < 0.7"), Duration: 0.15, Eased: true},
				}},
				{Name: "vault", Clip: "left-run", Mode: animator.Once, OwnsRootMotion: true},
			},
			Transitions: []animator.Transition{
				{From: "ground", To: "vault", When: when("leap"), Duration: 0.08},
				{From: "vault", To: "ground", Window: []float64{0.6, 1}, Duration: 0.2, Inertialize: true},
			},
			Shots: []animator.Shot{{State: animator.State{Name: "hop", Clip: "jump", Speed: new(4.0)}, FadeIn: 0.1, FadeOut: 0.1, Inertialize: true}},
		}, {
			Name: "upper", ModelSpace: true, Mask: map[string]float32{"chest": 1}, Weight: "up", States: []animator.State{{Name: "none"}},
			Shots: []animator.Shot{{
				State: animator.State{Name: "combo", Clip: "wave", Speed: new(2.0)}, FadeIn: 0.05, FadeOut: 0.1,
				Sections: []animator.Section{{Name: "first", Next: animator.Exit}, {Name: "second", Start: 0.5, Next: "second"}, {Name: "last", Start: 0.8}},
			}},
		}},
	}
}

// An arena is a world in which one entity uses every feature that has state.
type arena struct {
	*scene
	world       *ark.World
	scheduler   *ecs.Scheduler
	animation   *ecs.AnimationSystem
	entity      ark.Entity
	upper, pose sinew.Layer
	clips       []*sinew.Clip
	tracked     bool // Whether velocities are.

	look    animator.Aim
	reach   animator.TwoBone
	lean    animator.Chain
	doll    animator.Ragdoll
	springs animator.Springs
}

func newArena(t *testing.T, svc *sinew.Service, tracked bool) *arena {
	levels := sinew.Levels(sinew.Level{MinSize: 0.01}, sinew.Level{Rate: 2, Still: []string{"forearm.r"}})
	a := &arena{scene: join(t, svc, must(svc.Add(fighterModel(), sinew.EveryJoint(), levels)), arenaGraph()), world: new(ark.NewWorld()), tracked: tracked}
	a.scheduler, a.animation = ecs.NewScheduler(a.world, nil), ecs.NewAnimationSystem(a.world)
	a.check(a.scheduler.Add(ecs.Animation, a.animation),
		a.scheduler.Add(ecs.PreRender, a.animation.LateConstraints(), ecs.NewTransformSystem(a.world), ecs.NewCharacterSystem(a.world, svc)))
	a.upper, a.pose = must(a.rig.Layer("upper")), must(a.rig.AddLayer("pose", sinew.ModelSpace))
	for _, name := range []string{"walk", "wave"} {
		clip := must(a.rig.Clip(name))
		a.clips = append(a.clips, clip, must(clip.Mirrored()))
	}
	a.look = animator.Aim{Chain: a.joints("neck", "head"), Limits: []float32{0.5, 0.7}, Weight: 1}
	hand := a.joints("upper_arm.l", "forearm.l", "hand.l")
	a.reach = animator.TwoBone{Limb: animator.Limb{Upper: hand[0], Lower: hand[1], Tip: hand[2]}, Softness: 0.1, Rotation: mgl32.QuatIdent(), Weight: 0.5}
	a.lean = animator.Chain{Joints: a.joints("spine", "chest", "neck"), Limits: []float32{0.2, 0.2}, Weight: 0.5}
	a.doll = *a.ragdoll()
	var arm skeleton.SpringChain
	for _, joint := range a.joints("upper_arm.r", "forearm.r", "hand.r") {
		arm.Joints = append(arm.Joints, skeleton.SpringJoint{Joint: joint, Stiffness: 1, Drag: 0.3, Gravity: vec{0, -0.2}})
	}
	a.springs = animator.Springs{Setup: &skeleton.Springs{Chains: []skeleton.SpringChain{arm}}, Weight: 1}
	a.spawn(skeleton.Identity())
	a.hero.TrackVelocities(tracked)
	a.hero.SetMask(a.pose, a.rig.Branch(a.joints("upper_chest")[0]))
	a.check(a.scheduler.Update(0))
	return a
}

func (a *arena) check(errs ...error) {
	a.Helper()
	if err := errors.Join(errs...); err != nil {
		a.Fatal(err)
	}
}

func (a *arena) joints(names ...string) (joints []int) {
	for _, name := range names {
		joints = append(joints, must(a.rig.Joint(name)))
	}
	return joints
}

// spawn makes a new entity, character, animator and stack. Only the game's own settings go on.
func (a *arena) spawn(at ecs.Transform) {
	a.hero = must(a.svc.Spawn(a.rig))
	a.Animator = must(animator.New(a.graph, a.hero))
	feet := a.feet(stairs{0.3, 0.03}.ground)
	feet.Toes, feet.Smoothing = a.joints("toes.l", "toes.r"), 0.12
	stack := animator.NewStack(a.hero, feet, &a.lean, &a.look, &a.reach, &a.doll, &a.springs)
	a.entity = ark.NewMap5[ecs.Transform, ecs.WorldMatrix, ecs.Character, ecs.Animator, ecs.Constraints](a.world).NewEntity(
		&at, &ecs.WorldMatrix{}, &a.hero, &ecs.Animator{Animator: a.Animator}, &ecs.Constraints{Stack: stack})
}

func (a *arena) transform() *ecs.Transform { return ark.NewMap[ecs.Transform](a.world).Get(a.entity) }

// act makes the calls of one frame, which depend only on a seed and on what is saved, and returns its step.
// Unless it keeps to snapshots, it also uses what only a checkpoint holds exactly.
func (a *arena) act(seed uint64, keepToSnapshots bool) (dt float64) {
	r, h := rand.New(rand.NewPCG(seed, 2)), a.hero
	near := a.transform().Translation.Add(vec{r.Float32() - 0.5, 1.3, 2*r.Float32() - 1})
	change := []sinew.Option{sinew.Fade(0.1), sinew.Inertialize(0.15)}[r.IntN(2)]
	switch r.IntN(22) {
	case 0, 1, 2:
		a.set("speed", 3.6*float64(r.IntN(4))/3)
	case 3:
		a.Fire(a.handle("leap"))
		a.Warp("vault", vec{near[0], 0, near[2] + 2}, vec{r.Float32(), 0, 1})
	case 4:
		a.PlayShot(a.upper, "combo")
	case 5:
		a.QueueSection(a.upper, "combo", []string{"second", "last"}[r.IntN(2)])
	case 6:
		a.PlayShot(sinew.Body, "hop")
	case 7:
		a.StopShot([]sinew.Layer{sinew.Body, a.upper}[r.IntN(2)], 0.07)
	case 8, 9:
		h.SetTimeScale([]float64{0, 0.3, 1, 1, 1.7}[r.IntN(5)])
	case 10, 11:
		h.Play(a.clips[r.IntN(len(a.clips))], sinew.On(a.pose), change)
	case 12:
		h.Stop(sinew.On(a.pose), change)
	case 13:
		a.look.Target.Point, a.reach.Target.Point, a.lean.Target.Point = near, near, near
	case 14:
		h.TrackVelocities(true)
		a.check(a.doll.Capture(h))
		h.TrackVelocities(a.tracked)
		a.doll.Weight = float32(r.IntN(3)) / 2
	case 15:
		a.doll.Weight = 0
		a.Enter(sinew.Body, "ground", 0.1)
	case 16:
		a.set("up", r.Float64())
	case 17:
		a.springs.Wind = vec{r.Float32()}
	case 18:
		h.Override(skeleton.Override{Joint: a.joints("hand.r")[0], Weight: max(0, r.Float32()-0.3), Local: skeleton.Transform{
			Rotation: mgl32.QuatRotate(r.Float32(), near.Normalize()), Scale: vec{1, 1, 1},
		}})
	case 19:
		h.Teleport(h.Placement())
	case 20:
		if !keepToSnapshots {
			h.SetRate([]int{1, 1, 3, sinew.Frozen}[r.IntN(4)])
		}
	case 21:
		if !keepToSnapshots {
			pose := skeleton.NewPose(a.rig.Model(), h.Slot())
			pose.Updated = true
			a.svc.Upload(pose)
			h.Play(a.clips[0], sinew.On(a.pose), change)
		}
	}
	return []float64{1.0 / 60, 1.0 / 30, 1.0 / 30, 0.0571, 0}[r.IntN(5)]
}

// A view is all that a game can ask about the entity.
type view struct {
	Body, Upper animator.Status
	Events      []animator.Event
	Travel      skeleton.Travel
	Effort      float32
	Hitting     bool
	Transform   ecs.Transform
	Joints      []mgl32.Mat4
	Velocities  []sinew.Velocity
}

func (a *arena) view() view {
	v := view{
		a.Status(sinew.Body), a.Status(a.upper), append([]animator.Event(nil), a.Events()...), a.Travel(),
		a.Curve("effort"), a.InEvent("hit"), *a.transform(), a.hero.Joints(nil, nil), nil,
	}
	if a.tracked {
		v.Velocities = a.hero.Velocities(nil, nil)
	}
	for i := range v.Events {
		v.Events[i].Clip = nil // Each arena has its own.
	}
	return v
}

// shows holds every number to its bits, but for times and travel, which may differ by some rounding.
func (a *arena) shows(want view, rounding float64, when ...any) {
	a.Helper()
	got := a.view()
	if reflect.DeepEqual(got, want) {
		return
	}
	times := cmp.Comparer(func(x, y float64) bool { return math.Abs(x-y) <= rounding })
	travel := cmp.Comparer(func(x, y skeleton.Travel) bool {
		return float64(x.Translation.Sub(y.Translation).Len()+mgl32.Abs(x.Yaw-y.Yaw)) <= rounding
	})
	if diff := cmp.Diff(want, got, times, travel); diff != "" {
		a.Fatalf("%s: %.2000s", fmt.Sprint(when...), diff)
	}
}

// update runs a frame under a camera that is by turns near, far and looking away. It returns the palette if that is in full detail.
func (a *arena) update(now int, dt float64) []float32 {
	at, distance := a.transform().Translation, []float32{3, 3, 900, -20}[now/5%4]
	camera := at.Add(vec{0, 1, distance})
	a.svc.SetView(mgl32.Perspective(1, 1, 0.1, 1000).Mul4(mgl32.Translate3D(camera.Mul(-1).Elem())))
	a.check(a.scheduler.Update(dt))
	if distance != 3 {
		return nil
	}
	return slices.Clone(frame.Cast[float32](must(a.hero.Read()).Palette))
}

var arenaSeed = flag.Uint64("arena", 0, "the seed of the scripts that use everything together")

func onGPU(t *testing.T) bool { return strings.HasSuffix(t.Name(), "/gpu") }

// eachMatch plays a script straight through, and hands a test what was seen after each frame, with a new arena.
func eachMatch(t *testing.T, keepToSnapshots bool, test func(a *arena, script func(now int) float64, views []view, drawn [][]float32)) {
	seed := *arenaSeed << 40
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		svc := start(sinew.Config{Workers: 1, Output: sinew.Output{SkinInShader: true}})
		frames := 150
		if testing.Short() || onGPU(t) {
			frames = 50
		}
		seed += 1 << 32
		a := newArena(t, svc, !keepToSnapshots)
		script := func(now int) float64 { return a.act(seed+uint64(now), keepToSnapshots) }
		var views []view
		var drawn [][]float32
		var saved sinew.Checkpoint
		for now := range frames {
			if !keepToSnapshots { // Every player of a networked game saves, whether or not it comes to load.
				a.check(a.Save(&saved))
			}
			drawn = append(drawn, a.update(now, script(now)))
			views = append(views, a.view())
		}
		a.check(svc.Reset())
		a = newArena(t, svc, !keepToSnapshots)
		test(a, script, views, drawn)
	})
}

func TestEverythingTogetherRollsBackToTheSameBits(t *testing.T) {
	eachMatch(t, false, func(a *arena, script func(int) float64, views []view, drawn [][]float32) {
		var within float32
		if onGPU(a.T) { // A pose that is held at a lower rate comes back as the host worked it out.
			within = 1e-4
		}
		var saved [9]struct {
			sinew.Checkpoint
			transform ecs.Transform
		}
		save := func(now int) {
			to := &saved[now%len(saved)]
			a.check(a.Save(&to.Checkpoint))
			to.transform = *a.transform()
		}
		for now := range views {
			save(now)
			for guess := range now % 3 {
				a.check(a.animation.Step(script(1000+3*now+guess), a.entity))
			}
			from := max(0, now-1-rand.New(rand.NewPCG(uint64(now), 3)).IntN(8))
			a.check(a.Load(&saved[from%len(saved)].Checkpoint))
			*a.transform() = saved[from%len(saved)].transform
			for again := from; again < now; again++ {
				if again > 0 {
					a.shows(views[again-1], 0, "before frame ", again, ", back from ", now, " to ", from)
				}
				save(again)
				a.check(a.animation.Step(script(again), a.entity))
			}
			palette := a.update(now, script(now))
			a.shows(views[now], 0, "after frame ", now)
			if !slices.EqualFunc(palette, drawn[now], func(x, y float32) bool { return mgl32.Abs(x-y) <= within }) {
				a.Fatalf("frame %d is drawn otherwise", now)
			}
		}
	})
}

func TestEverythingTogetherGoesOnFromASavedGame(t *testing.T) {
	eachMatch(t, true, func(a *arena, script func(int) float64, views []view, _ [][]float32) {
		for now := range views {
			a.update(now, script(now))
			a.shows(views[now], 1e-12, "after frame ", now)
			if now%3 > 0 {
				continue
			}
			var snapshot sinew.Snapshot
			a.check(json.Unmarshal(must(json.Marshal(must(a.Snapshot()))), &snapshot))
			at := *a.transform()
			a.hero.Remove()
			a.world.RemoveEntity(a.entity)
			a.spawn(at)
			a.check(a.svc.Update(0.123), a.Restore(&snapshot))
		}
	})
}
