package animator_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

const matchingGraph = `{"version": 2, "footEvent": "step",
	"parameters": [{"name": "sprint", "type": "bool"}, {"name": "hop", "type": "trigger"}],
	"layers": [{
		"states": [
			{"name": "move", "matching": {"mirror": true, "clips": [{"clip": "idle"}, {"clip": "walk"}, {"clip": "run", "tags": ["fast"]}], "tags": [{"tag": "fast", "when": ["sprint"]}]}},
			{"name": "jump", "clip": "jump", "mode": "once"}],
		"transitions": [{"from": "move", "to": "jump", "when": ["hop"], "duration": 0.2}, {"from": "jump", "to": "move", "exitTime": 0.8, "duration": 0.2, "inertialize": true}],
		"shots": [{"name": "greet", "clip": "wave", "fadeIn": 0.2, "fadeOut": 0.2}]
	}, {"name": "face", "mask": {"head": 1}, "states": [{"name": "blink", "clip": "blink"}]}]}`

// A steered is a character that matches motion, with its feet locked.
type steered struct {
	*animator.Animator
	t     *testing.T
	svc   *sinew.Service
	graph *animator.Graph
	stack *animator.Stack
	match animator.Match
}

func newSteered(t *testing.T, svc *sinew.Service, model *skeleton.Model, graph string) *steered {
	if svc == nil {
		svc = testpath.Start(t, testpath.Names()[0], sinew.Config{Workers: 1})
	}
	rig := must(svc.Add(model))
	s := &steered{t: t, svc: svc, graph: must(animator.LoadBytes([]byte(graph), rig))}
	s.Animator = must(animator.New(s.graph, must(svc.Spawn(rig))))
	s.stack = animator.NewStack(s.Character(), s.NewFeet())
	return s
}

func (s *steered) step(dt float64) {
	s.t.Helper()
	if err := errors.Join(s.Update(dt), s.stack.Update(dt), s.svc.Update(dt)); err != nil {
		s.t.Fatal(err)
	}
	s.Match(&s.match)
}

// run plays some seconds, and returns the mean velocity over them.
func (s *steered) run(seconds float64) mgl32.Vec3 {
	s.t.Helper()
	from := s.at()
	for range int(math.Round(60 * seconds)) {
		s.step(1.0 / 60)
	}
	return s.at().Sub(from).Mul(float32(1 / seconds))
}

func (s *steered) at() mgl32.Vec3 { return s.Character().Placement().Col(3).Vec3() }

func (s *steered) expect(ok bool, what string, got ...any) {
	s.t.Helper()
	if !ok {
		s.t.Errorf("%s: got %v", what, got)
	}
}

var east, noFacing = mgl32.Vec3{1.35, 0, 0}, mgl32.Vec3{}

func TestMatchingFollowsSteeringOnEveryPath(t *testing.T) {
	var ends []mgl32.Vec3
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		s := newSteered(t, start(sinew.Config{}), demo.Character(), matchingGraph)
		s.Steer(east, noFacing)
		for range 20 {
			s.step(1.0 / 10)
		}
		s.expect(s.run(1).Sub(east).Len() < 0.05 && s.match.Clip.Name() == "walk", "a walk to the east", s.at(), s.match.Clip.Name())
		ends = append(ends, s.at())
		s.expect(ends[0] == s.at(), "the same place on every path", ends)
	})
}

func TestMatchingAllowsForScaleFacingAndSpeed(t *testing.T) {
	turned := must(bake.Turn(must(bake.Scale(demo.Character(), 100)), mgl32.QuatRotate(math.Pi, mgl32.Vec3{0, 1, 0})))
	s := newSteered(t, nil, turned, matchingGraph)
	s.Character().Place(mgl32.Scale3D(0.02, 0.02, 0.02))
	s.Steer(east.Mul(2), noFacing)
	s.run(2)
	s.expect(s.run(1).Sub(east.Mul(2)).Len() < 0.1 && s.match.Matched[0].Facing[0] > 0.99, "a giant in centimetres, built facing -Z, walks forwards", s.match)
	s.SetSpeed(0.5)
	s.expect(s.run(1).Sub(east).Len() < 0.1, "half speed")
	s.SetSpeed(-1)
	s.run(0.5)
	s.expect(s.run(1).Len() == 0, "it holds still in place of going backwards")
}

// The built-in walk and run go at 1.35 and 3.6 m/s, and may be a fifth slower.
func TestMatchingChangesGaitForTheSlowestSpeedOfTheNext(t *testing.T) {
	s := newSteered(t, nil, demo.Character(), `{"version": 2, "layers": [{"states": [{"name": "move",
		"matching": {"clips": [{"clip": "idle"}, {"clip": "walk"}, {"clip": "run"}]}}]}]}`)
	for _, change := range []struct{ asked, slowest float32 }{{0, 0}, {1, 1.08}, {2.88, 2.88}, {0.4, 0}} {
		s.Steer(mgl32.Vec3{change.asked, 0, 0}, noFacing)
		s.run(2)
		velocity := s.run(2)
		s.expect(velocity.Sub(mgl32.Vec3{change.slowest, 0, 0}).Len() < 0.05, "the nearest speed that the clips have", change, velocity)
	}
}

func TestMatchingTagsFollowParameters(t *testing.T) {
	s := newSteered(t, nil, demo.Character(), matchingGraph)
	s.Steer(mgl32.Vec3{0, 0, 3.6}, noFacing)
	s.run(2)
	s.expect(s.match.Clip.Name() == "walk", "no run without its tag", s.match.Clip.Name())
	s.Steer(mgl32.Vec3{}, noFacing)
	s.SetBool(must(s.graph.Parameter("sprint")), true)
	s.run(0.15)
	s.expect(s.match.Clip.Name() == "run", "only the run with it", s.match.Clip.Name())
}

func TestMatchingDoesNotDitherAndFiresEachStep(t *testing.T) {
	s := newSteered(t, nil, demo.Character(), matchingGraph)
	s.Steer(east, noFacing)
	s.run(2)
	jumps, counts := s.match.Jumps, map[string]int{}
	for range 4 * 60 {
		s.step(1.0 / 60)
		for _, event := range s.Events() {
			counts[event.Name+event.Text]++
		}
	}
	s.expect(s.match.Jumps == jumps, "no jump in a steady walk", s.match.Jumps-jumps)
	for _, name := range []string{"stepfoot.l", "stepfoot.r", "footstep.l", "footstep.r"} {
		s.expect(counts[name] == 4, "one "+name+" a second", counts)
	}
}

func TestMatchingMixesWithStatesAndShots(t *testing.T) {
	s := newSteered(t, nil, demo.Character(), matchingGraph)
	s.Steer(east, noFacing)
	s.run(2)
	s.Fire(must(s.graph.Parameter("hop")))
	s.run(0.5)
	s.expect(s.InState(0, "jump") && !s.Match(&s.match) && s.run(0.5).Len() == 0, "a jump on the spot", s.Status(0))
	s.run(1.5)
	s.expect(s.InState(0, "move") && s.run(0.5).Sub(east).Len() < 0.1, "walking on", s.Status(0))
	s.PlayShot(0, "greet")
	s.run(1)
	s.expect(s.run(1).Len() == 0, "standing in a shot")
	s.run(1.5)
	s.expect(s.run(0.5).Sub(east).Len() < 0.1 && !s.Status(0).Displaced, "walking on after it", s.Status(0))
	s.Seek(0, 1)
	s.expect(s.Update(0) != nil, "an error for a seek")
}

func TestMatchingNeverRunsOffAShortTakeOrIntoWhatIsLeftOut(t *testing.T) {
	model := demo.Character()
	short := must(bake.Cut(model.Clips[1], 0, 0.9))
	short.Name, model.Clips = "short", append(model.Clips, short)
	s := newSteered(t, nil, model, `{"version": 2, "layers": [{"states": [{"name": "move", "matching": {"mirror": true,
		"clips": [{"clip": "sh*"}, {"clip": "idle"}, {"clip": "idle", "from": 2, "to": 3, "leaveOut": true}]}}]}]}`)
	r, latest := rand.New(rand.NewPCG(1, 1)), 0.0
	for frame := range 1500 {
		if frame%250 == 0 {
			s.Steer(east.Mul(float32(frame/250%2)), noFacing)
		}
		s.step([]float64{0, 1.0 / 144, 1.0 / 60, 1.0 / 30, 0.7 * r.Float64() * r.Float64()}[r.IntN(5)])
		if time := s.match.Time; s.match.Clip.Name() == "short" {
			latest = max(latest, time)
		} else if time > 2-0.25 && time < 3 {
			t.Fatalf("the idle plays at %v s", time)
		}
	}
	s.expect(latest > 0.55 && latest <= 0.9-0.25+1e-6, "the take is played up to its blend, though it is shorter than the horizon", latest)
}

func TestMatchingFollowsAPathAndStopsAtItsEnd(t *testing.T) {
	s := newSteered(t, nil, demo.Character(), matchingGraph)
	path := []mgl32.Vec3{{0, 0, 4}, {4, 0, 4}, {4, 0, 1}, {-2, 0, 1}} // It crosses itself.
	s.SteerAlong(path, 1.35, noFacing)
	nearest := slices.Repeat([]float32{100}, len(path))
	for range 16 * 60 {
		s.step(1.0 / 60)
		for i, point := range path {
			nearest[i] = min(nearest[i], point.Sub(s.at()).Len())
		}
	}
	s.expect(slices.Max(nearest) < 0.7, "passing each corner", nearest)
	s.expect(s.at().Sub(path[3]).Len() < 0.3 && s.match.Clip.Name() == "idle", "standing at the end", s.at())
}

func TestMatchingIsHeldNearTheGamesPlace(t *testing.T) {
	s := newSteered(t, nil, demo.Character(), matchingGraph)
	var capsule mgl32.Vec3
	for frame := range 5 * 60 {
		velocity := []mgl32.Vec3{east, {0, 0, -1.5}}[min(frame/120, 1)]
		capsule = capsule.Add(velocity.Mul(1.0 / 60))
		s.Steer(velocity, noFacing)
		s.Follow(capsule, 0.15)
		if s.step(1.0 / 60); s.at().Sub(capsule).Len() > 0.15001 {
			t.Fatalf("in frame %d it is at %v, and the capsule at %v", frame, s.at(), capsule)
		}
	}
	s.expect(s.at().Sub(capsule).Len() < 0.03, "the gap closes", s.at(), capsule)
}

// wander steers at random, with all that a graph can do meanwhile, and returns where a toe went.
func (s *steered) wander(seed uint64, frames int) (trail []mgl32.Vec3) {
	r, toe := rand.New(rand.NewPCG(seed, 1)), must(s.Character().Rig().Joint("toes.l"))
	for range frames {
		way := mgl32.Vec3{4*r.Float32() - 2, 0, 4*r.Float32() - 2}
		switch r.IntN(120) {
		case 0, 1, 2:
			s.Steer(way, noFacing)
		case 3:
			s.SteerAlong([]mgl32.Vec3{s.at().Add(way), {}}, 1.3, noFacing)
		case 4, 5:
			s.SetBool(must(s.graph.Parameter("sprint")), r.IntN(3) == 0)
		case 6:
			s.Enter(0, []string{"move", "move", "jump"}[r.IntN(3)], 0.3*float64(r.IntN(2)))
		case 7:
			if r.IntN(4) == 0 {
				s.PlayShot(0, "greet")
			}
		}
		s.step(1.0 / 60)
		trail = append(trail, s.Character().Joint(toe).Col(3).Vec3())
	}
	return trail
}

func TestMatchingGoesOnAlikeFromACheckpointAndFromASnapshot(t *testing.T) {
	s, other := newSteered(t, nil, demo.Character(), matchingGraph), newSteered(t, nil, demo.Character(), matchingGraph)
	var checkpoint sinew.Checkpoint
	for seed := range uint64(30) {
		s.wander(100+seed, 23)
		if err := errors.Join(s.Save(&checkpoint), other.Restore(must(s.Snapshot()))); err != nil {
			t.Fatal(err)
		}
		want := s.wander(seed, 40)
		if err := s.Load(&checkpoint); err != nil {
			t.Fatal(err)
		}
		if got := s.wander(seed, 40); !slices.Equal(got, want) {
			t.Fatalf("seed %d: after a rollback the toe ends at %v, not %v", seed, got[39], want[39])
		}
		for frame, got := range other.wander(seed, 40) {
			if got.Sub(want[frame]).Len() > 1e-3 {
				t.Fatalf("seed %d: %d frames after a restore the toe is at %v, not %v", seed, frame, got, want[frame])
			}
		}
	}
}

func TestBadMatchingSaysWhatToDo(t *testing.T) {
	svc := testpath.Start(t, "go", sinew.Config{})
	rig := must(svc.Add(demo.Character()))
	post := must(svc.Add(&skeleton.Model{Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Name: "post", Parent: -1, Rest: skeleton.Identity()}}}}))
	must(post.AddClips(&skeleton.Clip{Name: "walk", Duration: 1, Skeleton: post.Model().Skeleton}))
	for matching, want := range map[string]string{
		`"clips": []`:                                                               "matching needs clips",
		`"clips": [{"clip": "x*"}]`:                                                 "no clip of the rig has a name like",
		`"clips": [{"clip": "idle"}]`:                                               "--root-motion add",
		`"clips": [{"clip": "walk"}], "minGain": 1`:                                 "minGain is 1",
		`"clips": [{"clip": "walk"}], "horizons": [1, 0.5]`:                         "must rise",
		`"clips": [{"clip": "walk"}], "feet": ["hips", "foot.l"]`:                   "name the legs' ankles",
		`"clips": [{"clip": "walk", "to": 0.3}]`:                                    "too short",
		`"clips": [{"clip": "walk", "leaveOut": true}]`:                             "left out",
		`"clips": [{"clip": "walk", "tags": ["low"]}]`:                              `is not in "tags"`,
		`"clips": [{"clip": "walk"}], "tags": [{"tag": "low", "when": ["crouch"]}]`: `tag "low" is empty`,
		`"clips": [{"clip": "walk"}] `:                                              "no feet were found",
	} {
		on := rig
		if strings.HasSuffix(matching, " ") {
			on = post
		}
		_, err := animator.LoadBytes([]byte(`{"version": 2, "parameters": [{"name": "crouch", "type": "bool"}], "layers": [{"states": [{"name": "move", "matching": {`+matching+`}}]}]}`), on)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, and should say %q", matching, err, want)
		}
	}
}

func TestMatchingGoesOnAfterItsRigIsReplacedAndItsKeysAreReleased(t *testing.T) {
	s := newSteered(t, nil, demo.Character(), matchingGraph)
	s.Steer(east, noFacing)
	s.run(2)
	rig, snapshot := s.Character().Rig(), must(s.Snapshot())
	if err := errors.Join(rig.Replace(demo.Character()), s.svc.ReleaseKeys()); err != nil {
		t.Fatal(err)
	}
	s.Animator = must(animator.New(must(animator.LoadBytes([]byte(matchingGraph), rig)), s.Character()))
	s.stack.Constraints[0] = s.NewFeet()
	if err := s.Restore(snapshot); err != nil {
		t.Fatal(err)
	}
	jumps := s.match.Jumps
	s.expect(s.run(1).Sub(east).Len() < 0.05 && s.match.Jumps == jumps, "walking on, with no jump", s.match)
	hips := s.Character().Joint(must(rig.Joint("hips"))).Col(3).Vec3().Sub(s.at())
	s.expect(hips.Sub(mgl32.Vec3{0, 0.95, 0}).Len() < 0.06, "the hips over its place", hips)
}

func TestMatchingTakesItsFeaturesFromAFile(t *testing.T) {
	s := newSteered(t, nil, demo.Character(), string(must(os.ReadFile(matchingFile))))
	s.Steer(east.Mul(1.1), noFacing)
	s.run(2)
	s.expect(s.run(1).Sub(east).Len() < 0.05, "the walk's own speed, with no stretch", s.at())
	var features []string
	for _, cost := range s.match.Costs {
		features = append(features, cost.Feature)
	}
	want := []string{"path", "heading", "foot.l position", "foot.r position", "hips velocity", "bias"}
	s.expect(slices.Equal(features, want) && len(s.match.Wanted) == 2, "its features and horizons", s.match)
}

// A runner's shins point backwards, and must not be taken for feet.
func TestMatchingWithNoToesFacesForwards(t *testing.T) {
	model := demo.Character()
	for _, name := range []string{"toes.l", "toes.r"} {
		model.Skeleton.Joints[must(model.Skeleton.Find(name))].Parent = 0
	}
	s := newSteered(t, nil, model, `{"version": 2, "layers": [{"states": [{"name": "move",
		"matching": {"feet": ["foot.l", "foot.r"], "clips": [{"clip": "idle"}, {"clip": "walk"}, {"clip": "run"}]}}]}]}`)
	s.Steer(east, noFacing)
	s.run(2)
	velocity := s.run(1)
	s.expect(velocity.Sub(east).Len() < 0.1, "a walk to the east", velocity)
}

func TestAPatternFindsClipsThatShareAName(t *testing.T) {
	model := keep(fighterModel(), "idle", "walk")
	for i, clip := range model.Clips {
		model.Clips[i] = new(*clip)
		model.Clips[i].Name = "take"
	}
	s := newSteered(t, nil, model, `{"version": 2, "layers": [{"states": [{"name": "move", "matching": {"clips": [{"clip": "*"}]}}]}]}`)
	s.Steer(east, noFacing)
	s.run(2)
	s.expect(s.run(1).Sub(east).Len() < 0.1, "a walk to the east", s.at())
}
