package recording

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/inspect"
	"github.com/sinew/sinew/skeleton"
)

// A run is the built-in character under the large graph, being recorded.
type run struct {
	*testing.T
	*Recording
	svc   *sinew.Service
	graph *animator.Graph
	pose  *skeleton.Pose
}

func newRun(t *testing.T) *run {
	r, model := &run{T: t}, demo.Character()
	svc, err := sinew.New(sinew.Config{})
	r.must(err)
	t.Cleanup(svc.Close)
	rig, err := svc.Add(model)
	r.must(err)
	hero, err := svc.Spawn(rig)
	r.must(err)
	r.graph, err = animator.Load("../diagram/testdata/large.graph.json", rig)
	r.must(err)
	a, err := animator.New(r.graph, hero)
	r.must(err)
	r.svc, r.Recording, r.pose = svc, New(r.graph, a), skeleton.NewPose(model, hero.Slot())
	return r
}

func (r *run) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *run) id(name string) animator.ParameterID {
	id, err := r.graph.Parameter(name)
	r.must(err)
	return id
}

func (r *run) play(frames int, dt float64) {
	for range frames {
		r.must(errors.Join(r.animator.Update(dt), r.svc.Update(dt), r.Record(dt, nil)))
	}
}

// meddle sets a parameter at random.
func (r *run) meddle(random *rand.Rand) {
	parameters := r.graph.Definition().Parameters
	switch p := parameters[random.IntN(len(parameters))]; p.Type {
	case animator.Trigger:
		r.animator.Fire(r.id(p.Name))
	case animator.Bool:
		r.animator.SetBool(r.id(p.Name), random.IntN(3) > 0 == (p.Default == true))
	case animator.Int:
		r.animator.SetInt(r.id(p.Name), 1+random.IntN(3))
	default:
		r.animator.SetFloat(r.id("speed"), max(8*random.Float64()-2, 0))
	}
}

func (r *run) shown() []mgl32.Mat4 {
	r.must(r.animator.Character().CopyPose(r.pose))
	return append(slices.Clone(r.pose.Matrices), r.animator.Character().Placement())
}

func TestEachOfTheLastTenSecondsComesBack(t *testing.T) {
	r, random := newRun(t), rand.New(rand.NewPCG(1, 2))
	poses, layers := map[float64][]mgl32.Mat4{}, map[float64][]inspect.Layer{}
	for range 16 * 15 {
		r.meddle(random)
		r.play(1, 1.0/16)
		poses[r.Current().Time], layers[r.Current().Time] = r.shown(), inspect.Layers(r.animator)
	}
	if frames := r.Frames(); frames[0].Time != 5 || len(frames) != 161 {
		t.Fatalf("it keeps %d frames, from %v s", len(frames), frames[0].Time)
	}
	for _, i := range random.Perm(161) {
		time := 5 + float64(i)/16
		r.Seek(time + 0.01)
		r.must(errors.Join(r.Load(), r.svc.Update(0)))
		if !slices.Equal(r.shown(), poses[time]) || !reflect.DeepEqual(inspect.Layers(r.animator), layers[time]) || r.Live() != (i == 160) {
			t.Fatalf("at %v s, the pose or the states differ", time)
		}
	}
}

func TestGoingOnFromThePast(t *testing.T) {
	r := newRun(t)
	r.play(8, 0.25)
	r.animator.Fire(r.id("attack"))
	r.play(4, 0.25)
	r.StepFiring(-1)
	r.StepFiring(-1) // There is no other.
	if f := r.Current(); f.Time != 2.25 || f.States[0] != "jab" || f.Firings[0].Time != 2 {
		t.Fatalf("the transition is in %+v", f)
	}
	r.Step(-2)
	r.Replay(0.2)
	r.Replay(0.2)
	if r.Current().Time != 2 || r.LastFirings(-1) != nil {
		t.Fatalf("replaying got to %+v, after %v", r.Current(), r.LastFirings(-1))
	}
	r.must(r.Load())
	r.animator.Fire(r.id("use"))
	r.play(2, 0)
	if f := r.Current(); !r.Live() || f.Time != 2 || len(r.Frames()) != 8 || f.States[0] != "sit down" || len(f.Firings) != 1 {
		t.Errorf("after another trigger it has %d frames, and is at %+v", len(r.Frames()), f)
	}
}

func TestAFiringSaysWhy(t *testing.T) {
	r := newRun(t)
	r.animator.Fire(r.id("hit"))
	r.play(1, 0.5)
	f := r.LastFirings(0)[0]
	fired := inspect.Check{Need: "hit", Value: "fired", Holds: true}
	want := inspect.Firing{
		From:       "idle",
		Transition: inspect.Transition{Ref: inspect.Ref{Index: 2}, To: "stagger", Checks: []inspect.Check{fired, {Need: "health > 1", Value: "3", Holds: true}}},
		Passed: []inspect.Transition{
			{To: "dead", Checks: []inspect.Check{{Need: "health <= 0", Value: "3"}}},
			{Ref: inspect.Ref{Index: 1}, To: "knocked down", Checks: []inspect.Check{fired, {Need: "health == 1", Value: "3"}}},
		},
	}
	if !reflect.DeepEqual(f.Firing, want) {
		t.Errorf("got %+v,\nwant %+v", f.Firing, want)
	}
	r.play(1, 1) // The clip is 1.6 s long, and is left at 0.9 of that.
	if f = r.LastFirings(0)[0]; math.Abs(f.Time-1.44) > 1e-5 || f.Shown != 1.5 || f.Checks[0] != (inspect.Check{Need: "exit time 0.9", Value: "0.90", Holds: true}) {
		t.Errorf("within a long frame, got %+v", f)
	}
	// The fade back takes 0.25 s.
	if shares := inspect.Layers(r.animator)[0].States; len(shares) != 2 || shares[0].Name != "idle" || math.Abs(float64(shares[0].Weight)-0.06/0.25) > 1e-4 {
		t.Errorf("the shares are %v", shares)
	}
}

func TestReasonsAgreeWithWhatIsTaken(t *testing.T) {
	r, random := newRun(t), rand.New(rand.NewPCG(3, 4))
	open := func(way inspect.Transition) bool {
		return !slices.ContainsFunc(way.Checks, func(c inspect.Check) bool { return !c.Holds })
	}
	taken := map[inspect.Ref]bool{}
	for frame := range 6000 {
		if frame%3 == 0 {
			r.meddle(random)
		}
		r.play(1, 0.2*random.Float64())
		for _, f := range r.Current().Firings {
			if taken[f.Ref] = true; !open(f.Transition) || slices.ContainsFunc(f.Passed, open) {
				t.Fatalf("the reasons do not fit: %+v", f)
			}
		}
		for _, l := range inspect.Layers(r.animator) {
			sum := float32(0)
			for _, s := range l.States {
				sum += s.Weight
			}
			if math.Abs(float64(sum)-1) > 1e-4 {
				t.Fatalf("the shares are %v", l.States)
			}
		}
	}
	if len(taken) < 25 {
		t.Errorf("only %d transitions were tried", len(taken))
	}
}

func TestBlendWeights(t *testing.T) {
	r := newRun(t)
	r.animator.SetFloat(r.id("left"), 0.25)
	r.animator.SetFloat(r.id("ahead"), 0.5)
	space, weights := inspect.Spaces(r.animator, 0, "sneak")[0], map[string]float32{}
	for _, p := range space.Points {
		weights[p.Name] = p.Weight
	}
	if want := (map[string]float32{"idle": 0.25, "walk": 0.5, "wave": 0.25, "run": 0, "jump": 0}); !reflect.DeepEqual(weights, want) || space.At != [2]float64{0.25, 0.5} {
		t.Errorf("at %v the weights are %v, want %v", space.At, weights, want)
	}
}
