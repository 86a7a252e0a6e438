package animator_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

const version2File, matchingFile = "../testdata/graph-v2.json", "../testdata/graph-v2.matching.json"

// An actor is a scene of the frozen graph of version 2, which has a use for every key that the version added.
type actor struct {
	*scene
	arms sinew.Layer
}

func newActor(t *testing.T) actor {
	svc := newService(t)
	rig := must(svc.Add(testModel(), sinew.EveryJoint()))
	s := sceneFrom(t, svc, rig, must(animator.Load(version2File, rig)))
	return actor{s, must(rig.Layer("arms"))}
}

// act makes the calls, and returns the step, that a number stands for.
func (a actor) act(seed uint64) (dt float64) {
	random := rand.New(rand.NewPCG(seed, 2))
	switch random.IntN(20) {
	case 0, 1, 2:
		a.Fire(a.handle("attack"))
	case 3, 4:
		a.set("speed", 3*random.Float64())
	case 5:
		a.set("lean", random.Float64())
	case 6:
		a.SetBool(a.handle("airborne"), random.IntN(3) > 0)
	case 7, 8:
		a.Warp("over", a.place().Add(vec{2, 0, 1}), vec{1, 0, 0})
	case 9:
		a.PlayShot(a.arms, []string{"charge", "charge", "flinch"}[random.IntN(3)])
	case 10:
		a.QueueSection(a.arms, "charge", "loose")
	case 11:
		a.Enter(sinew.Body, []string{"fight", "stand", "leap"}[random.IntN(3)], 0.3*float64(random.IntN(2)))
	case 12:
		a.AdvanceTo(sinew.Body, random.Float64())
	}
	return []float64{0, 1.0 / 64, 1.0 / 16, 1.0 / 8, 1.0 / 4}[random.IntN(5)]
}

// seen returns all that a game can learn from the animator after a step.
func (a actor) seen(dt float64) (seen []any) {
	a.step(dt)
	for _, event := range a.Events() {
		seen = append(seen, event.Clip.Name())
		event.Clip = nil
		seen = append(seen, event)
	}
	return append(seen, a.Status(sinew.Body), a.Status(a.arms), a.Travel(), a.place(), a.Curve("grip"), a.InEvent("blade"), a.Value(a.handle("attack")), a.dial())
}

func TestEveryFeatureIsSavedAndRolledBack(t *testing.T) {
	live, restored := newActor(t), newActor(t)
	var checkpoint sinew.Checkpoint
	open, kinds := map[string]int{}, map[animator.EventKind]int{}
	for frame := range uint64(400) {
		dt := live.act(frame)
		if err := errors.Join(restored.Restore(must(live.Snapshot())), live.Save(&checkpoint)); err != nil {
			t.Fatal(err)
		}
		ahead := func(a actor) []any { return []any{a.seen(dt), a.seen(a.act(frame + 1)), a.seen(0.25)} }
		want := ahead(live)
		if diff := cmp.Diff(want, ahead(restored), cmpopts.EquateApprox(0, 1e-4)); diff != "" {
			t.Fatalf("restored at frame %d: %s", frame, diff)
		}
		if err := live.Load(&checkpoint); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want[0], live.seen(dt)); diff != "" {
			t.Fatalf("rolled back at frame %d: %s", frame, diff)
		}
		for _, e := range live.Events() {
			key := fmt.Sprint(e.Layer, e.State, e.Name)
			open[key] += map[animator.EventKind]int{animator.Begin: 1, animator.End: -1}[e.Kind]
			if kinds[e.Kind]++; open[key] < 0 {
				t.Fatalf("at frame %d, %+v has not begun", frame, e)
			}
		}
		blades := open[fmt.Sprint(sinew.Body, "slash", "blade")] + open[fmt.Sprint(live.arms, "charge", "blade")]
		if live.InEvent("blade") != (blades > 0) || live.Status(sinew.Body).Displaced || live.Status(live.arms).Displaced {
			t.Fatalf("at frame %d, %v are open, and the layers are at %+v and %+v", frame, open, live.Status(sinew.Body), live.Status(live.arms))
		}
	}
	if len(kinds) != 5 {
		t.Errorf("the kinds of event that fired are %v", kinds)
	}
}

func TestEveryFeatureTogetherAllocatesNothing(t *testing.T) {
	a := newActor(t)
	attack, speed, airborne := a.handle("attack"), a.handle("speed"), a.handle("airborne")
	var checkpoint sinew.Checkpoint
	play := func() {
		for frame := range 600 {
			if frame%50 == 0 {
				a.Fire(attack)
				a.SetFloat(speed, float64(frame%200)/50)
				a.SetBool(airborne, frame%150 == 0)
				a.Warp("over", vec{1, 0, 1}, vec{0, 0, 1})
			}
			if frame%100 == 0 {
				a.PlayShot(a.arms, "charge")
				a.QueueSection(a.arms, "charge", "loose")
			}
			_, _, _ = a.Status(a.arms), a.Curve("grip"), a.InEvent("blade")
			if err := errors.Join(a.Save(&checkpoint), a.Load(&checkpoint), a.Update(1.0/30), a.svc.Update(1.0/30)); err != nil {
				t.Fatal(err)
			}
		}
	}
	play()
	if allocations := testing.AllocsPerRun(1, play); allocations != 0 {
		t.Errorf("600 frames allocate %v times", allocations)
	}
}

func TestVersion2GraphOpensWhole(t *testing.T) {
	a := newActor(t)
	var stored, read map[string]any
	written := regexp.MustCompile(`"clip":"",`).ReplaceAll(must(json.Marshal(a.graph.Definition())), nil)
	if err := errors.Join(json.Unmarshal(must(os.ReadFile(version2File)), &stored), json.Unmarshal(written, &read)); err != nil {
		t.Fatal(err)
	}
	delete(stored, "version")
	if diff := cmp.Diff(stored, read); diff != "" {
		t.Error(diff)
	}
	a.run(1, 4)
	a.tells("moving step step")
	a.Fire(a.handle("attack"))
	a.run(1, 4)
	a.tells("stopped fighting +blade +cancel -blade -cancel calm moving")
}

// playToVersion2Snapshot leaves an animator as the frozen one was: with a use for every key that the version added.
func (a actor) playToVersion2Snapshot() {
	a.set("lean", 0.25)
	a.SetBool(a.handle("airborne"), true)
	a.PlaySection(a.arms, "charge", "hold")
	a.step(0.25)
	a.Fire(a.handle("attack"))
	a.step(0.5)
	a.Fire(a.handle("attack"))
	a.step(0.125)
	a.Warp("over", vec{1, 2, 3}, vec{1, 0, 0})
	a.set("speed", 2)
	a.step(0.125)
	a.Fire(a.handle("attack"))
	a.QueueSection(a.arms, "charge", "loose")
	a.StopShot(a.arms, 0.5)
	a.PlaySection(a.arms, "charge", "hold")
}

func TestVersion2SnapshotOpensWhole(t *testing.T) {
	live, restored := newActor(t), newActor(t)
	live.playToVersion2Snapshot()
	var snapshot sinew.Snapshot
	stored := must(os.ReadFile("../testdata/animator-v2.json"))
	if err := errors.Join(json.Unmarshal(stored, &snapshot), restored.Restore(&snapshot)); err != nil {
		t.Fatal(err)
	}
	for frame := range 24 {
		if diff := cmp.Diff(live.seen(0.125), restored.seen(0.125), cmpopts.EquateApprox(0, 1e-4)); diff != "" {
			t.Fatalf("%d frames on: %s", frame, diff)
		}
	}
	restored.survivesAnyNumber(&snapshot)
}

// restoreFrozen restores a frozen snapshot. Saving the animator again must give all that the file has.
func restoreFrozen(t *testing.T, a *animator.Animator, path string) {
	var snapshot sinew.Snapshot
	var stored, again any
	check(json.Unmarshal(must(os.ReadFile(path)), &snapshot), a.Restore(&snapshot))
	check(json.Unmarshal(snapshot.Extras["animator"], &stored), json.Unmarshal(must(a.Snapshot()).Extras["animator"], &again))
	if diff := cmp.Diff(stored, again); diff != "" {
		t.Error(diff)
	}
}

// newClimber matches motion on stairs, with an arm that swings.
func newClimber(t *testing.T) *steered {
	s := newSteered(t, nil, keep(fighterModel(), "idle", "walk", "run"), string(must(os.ReadFile(matchingFile))))
	feet, arm := s.NewFeet(), skeleton.SpringChain{}
	feet.Ground, feet.Smoothing = stairs{0.3, 0.03}.ground, 0.12
	for _, name := range []string{"upper_arm.r", "forearm.r"} {
		arm.Joints = append(arm.Joints, skeleton.SpringJoint{Joint: must(s.Character().Rig().Joint(name)), Stiffness: 0.1, Drag: 0.3, Gravity: vec{1}})
	}
	s.stack.Constraints = []animator.Constraint{feet, &animator.Springs{Setup: &skeleton.Springs{Chains: []skeleton.SpringChain{arm}}, Weight: 1}}
	return s
}

func TestVersion2SnapshotOfMatchingAndItsConstraintsOpensWhole(t *testing.T) {
	s := newClimber(t)
	restoreFrozen(t, s.Animator, "../testdata/animator-v2.matching.json")
	check(s.svc.Update(0))
	saved := s.Character().Joints(nil, nil) // The snapshot has the constraints' results, which their state must give again.
	check(s.stack.Update(0), s.svc.Update(0))
	if diff := cmp.Diff(saved, s.Character().Joints(nil, nil), cmpopts.EquateApprox(0, 5e-3)); diff != "" {
		t.Errorf("%.2000s", diff)
	}
	s.run(8)
	s.expect(s.at().Sub(vec{3, 0, 3}).Len() < 0.83, "standing within a leg's length of the end of its path", s.at())
}

func distantWalker(t *testing.T) *scene {
	return distantScene(t, single(line("ahead", "fast"), animator.ClipEvent{Clip: "ahead", Name: "step", Time: 0.125, Text: "left"}))
}

func TestVersion2SnapshotOfADistantAnimatorOpensWhole(t *testing.T) {
	s := distantWalker(t)
	restoreFrozen(t, s.Animator, "../testdata/animator-v2.distant.json")
	s.SetRootMotion(animator.Applied)
	s.step(0)
	s.near("the time, after 15 frames", s.Status(sinew.Body).Time, 0.25, 1e-9)
	s.nearPoint("the place, without the 6 frames that it skipped before its teleport", s.place(), vec{0, 0, 0.3}, mm)
}
