package main

import (
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/internal/testpath"
)

var fighter = sync.OnceValue(demo.Fighter)

func eachCast(t *testing.T, test func(*testing.T, *game)) {
	run := func(t *testing.T, c *cast) {
		svc := must(sinew.New(sinew.Config{Workers: 1, Output: sinew.Output{SkinInShader: true}}))
		defer svc.Close()
		test(t, newGame(svc, c))
	}
	t.Run("built-in", func(t *testing.T) { run(t, builtIn(fighter())) })
	t.Run("knight", func(t *testing.T) { run(t, knight(must(asset.Load(corpus.Shared(t, "KayKit-Knight/Knight.glb"))))) })
}

// An outcome is all that a frame has led to.
type outcome struct {
	state
	joints []mgl32.Mat4 // The hero's, and then the partner's.
	events []animator.Event
	status animator.Status
}

func (o *outcome) read(g *game) {
	o.state, o.status, o.events = g.state, g.hero.Status(sinew.Body), append(o.events[:0], g.hero.Events()...)
	o.joints = g.partner.Character().Joints(g.hero.Character().Joints(o.joints[:0], nil), nil)
}

func (o *outcome) equals(other *outcome) bool {
	return o.state == other.state && o.status == other.status && slices.Equal(o.joints, other.joints) && slices.Equal(o.events, other.events)
}

func (o *outcome) at(joint int) vec { return o.joints[joint].Col(3).Vec3() }

// record plays the script, and returns the input and the outcome of each frame.
func record(g *game) (inputs []input, outcomes []*outcome) {
	playScript(g, func(_ string, in input) {
		g.frame(in)
		o := new(outcome)
		o.read(g)
		inputs, outcomes = append(inputs, in), append(outcomes, o)
	})
	return inputs, outcomes
}

func TestScript(t *testing.T) {
	eachCast(t, func(t *testing.T, g *game) {
		_, frames := record(g)
		var states []string
		for _, o := range frames {
			states = append(states, o.status.State)
		}
		want := []string{"move", "slash", "backhand", "chop", "move", "vault", "move", "down", "from the back", "move"}
		if states = slices.Compact(states); !slices.Equal(states, want) || g.score != 8+10+12+25 {
			t.Errorf("the hero scores %v through %q, want 55 through %q", g.score, states, want)
		}
		checkHitStops(t, frames)
		checkVault(t, frames)
		checkStairs(t, g, frames)
		checkHandOvers(t, g, frames)
	})
}

func checkHitStops(t *testing.T, frames []*outcome) {
	stopped := 0
	for i, o := range frames {
		if o.stopped == 0 {
			continue
		}
		stopped++
		for j := range o.joints {
			if moved := o.at(j).Sub(frames[i-1].at(j)).Len(); !(moved < 1e-4) {
				t.Fatalf("in the hit-stop of frame %d, joint %d moves %v m", i, j, moved)
			}
		}
	}
	if stopped != 4*hitStop {
		t.Errorf("time stood still for %d frames", stopped)
	}
}

// A warp ends within a frame, so the hero has gone on for the rest of that, at no more than 8 m/s.
func checkVault(t *testing.T, frames []*outcome) {
	targets := map[string]vec{"rise": {0, 0.9, 6}, "drop": {0, 0, 7}}
	for _, o := range frames {
		for _, event := range o.events {
			if target, warped := targets[event.Name]; warped && event.Kind == animator.End {
				delete(targets, event.Name)
				target[0] = o.place[0]
				if !(o.place.Sub(target).Len() < 1e-3+8*float32(event.Age)) || mgl32.Abs(o.heading) > 1e-3 {
					t.Errorf("%v s after the %s, the hero is at %v and heads %v", event.Age, event.Name, o.place, o.heading)
				}
			}
		}
	}
	if len(targets) > 0 {
		t.Errorf("the hero never came to %v", targets)
	}
}

func checkStairs(t *testing.T, g *game, frames []*outcome) {
	var deepest, jolt float32
	for i, o := range frames {
		if o.place[1] > 0 && o.place[1] < platform.Max[1] && o.status.State == "move" {
			for _, toe := range g.feet.Toes {
				deepest = max(deepest, heightAt(o.at(toe))-o.at(toe)[1])
			}
			jolt = max(jolt, mgl32.Abs(o.at(g.feet.Pelvis)[1]-frames[i-1].at(g.feet.Pelvis)[1]))
		}
	}
	if !(deepest < 0.03 && jolt > 0 && jolt < 0.05) {
		t.Errorf("on steps of 0.1 m, a toe sinks %v m, and the hips rise by up to %v m in a frame", deepest, jolt)
	}
}

// Going limp and getting up must not show as a jump.
func checkHandOvers(t *testing.T, g *game, frames []*outcome) {
	for i := 2; i < len(frames)-1; i++ {
		for at := i; at <= i+1 && frames[i].isLimp != frames[i-1].isLimp; at++ {
			for _, j := range g.ragdoll.Joints {
				expected := frames[at-1].at(j).Mul(2).Sub(frames[at-2].at(j))
				if off := frames[at].at(j).Sub(expected).Len(); !(off < 0.03) {
					t.Errorf("in frame %d, joint %d is %v m off its course", at, j, off)
				}
			}
		}
	}
}

// The player presses buttons at random, and wanders up and down the level. No trunk moves at 15 m/s.
func TestMashingNeverMakesTheHeroJump(t *testing.T) {
	eachCast(t, func(t *testing.T, g *game) {
		random, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
		var in input
		var now, before outcome
		for frame := range 6000 {
			if frame%20 == 0 {
				goal := vec{0, 0, float32(20 * (1 - frame/600%2))}
				in.stick = level(goal.Sub(g.place)).Normalize().Add(vec{random.Float32() - 0.5, 0, 0}).Normalize().Mul(random.Float32())
				in.lock = random.IntN(4) == 0
			}
			in.attack, in.stab, in.vault = random.IntN(150) == 0, random.IntN(60) == 0, random.IntN(10) == 0
			g.frame(in)
			now, before = before, now
			now.read(g)
			seen[now.status.State] = true
			for _, j := range g.ragdoll.Joints[:leftLeg] {
				if frame > 0 && !(now.at(j).Sub(before.at(j)).Len() < 0.25) {
					t.Fatalf("frame %d, from %q to %q: joint %d jumps from %v to %v", frame, before.status.State, now.status.State, j, before.at(j), now.at(j))
				}
			}
		}
		if !seen["vault"] || !seen["down"] || !seen["backhand"] {
			t.Errorf("the hero was only in %v", seen)
		}
	})
}

// After each frame the game goes back by 1 to 8 frames, and plays those again: first with
// another input, as a peer that has guessed wrongly does, and then with the true ones.
func TestRollbackGivesTheSameBits(t *testing.T) {
	eachCast(t, func(t *testing.T, g *game) {
		const deepest = 8
		var ring [deepest + 1]savedFrame // Each is the game before a frame.
		g.save(&ring[0])
		inputs, want := record(g)
		g.load(&ring[0])
		var got outcome
		played := func(frame, depth int) {
			if got.read(g); !got.equals(want[frame]) {
				t.Fatalf("frame %d, in %q, differs after a rollback of %d", frame, got.status.State, depth)
			}
			g.save(&ring[(frame+1)%len(ring)])
		}
		for frame, in := range inputs {
			g.frame(in)
			played(frame, 0)
			for depth := 1; depth <= min(deepest, frame+1); depth++ {
				if testing.Short() && depth != 1+frame%deepest {
					continue
				}
				first := frame + 1 - depth
				g.load(&ring[first%len(ring)])
				g.replay(input{stick: vec{0.6, 0, 0.8}, attack: depth%3 == 0, stab: depth%3 == 1, vault: true})
				g.load(&ring[first%len(ring)])
				for again := first; again <= frame; again++ {
					g.replay(inputs[again])
					played(again, depth)
				}
			}
		}
	})
}

func TestSheet(t *testing.T) {
	testpath.GPU(t) // Skips where there is none.
	var out strings.Builder
	path := filepath.Join(t.TempDir(), "sheet.png")
	writeSheet(builtIn(fighter()), 1, path, &out)
	file := must(os.Open(path))
	defer file.Close()
	picture := must(png.Decode(file))
	for shot := range strings.Count(out.String(), "\n") {
		shirt := 0
		for i := range shotSize * shotSize {
			if r, g, b, _ := picture.At(i%shotSize, shot*shotSize+i/shotSize).RGBA(); min(r, g, b) > 0xc000 {
				shirt++
			}
		}
		if shirt < 50 {
			t.Errorf("shot %d has %d pixels of the white shirt", shot, shirt)
		}
	}
	if !strings.HasSuffix(out.String(), "with 4 hits for 55\n") {
		t.Errorf("it prints:\n%s", &out)
	}
}
