package ui

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/diagram"
)

const smallGraph = `{"version": 2, "parameters": [{"name": "speed"}], "layers": [{
	"states": [{"name": "move", "blend": ["speed"], "points": [{"clip": "walk", "at": [0]}, {"clip": "run", "at": [4]}]}, {"name": "leap", "clip": "jump"}],
	"transitions": [{"from": "move", "to": "leap", "when": ["speed > 3"], "duration": 0.2}],
	"shots": [{"name": "hello", "clip": "wave"}]}]}`

func (u *user) runGraph(text string) {
	if err := os.WriteFile("graph.json", []byte(text), 0o600); err != nil {
		u.t.Fatal(err)
	}
	if err := u.s.Animator.RunGraph("graph.json"); err != nil {
		u.t.Fatal(err)
	}
	u.s.Paused = true
	for range 4 {
		u.frame()
	}
}

// play runs some frames of a tenth of a second, without drawing them.
func (u *user) play(frames int) {
	u.s.Paused = false
	for range frames {
		u.s.Update(0.1)
	}
	u.s.Paused = true
}

// onNode returns the middle of a node in the diagram of a graph with one layer, while that fits its pane.
func (u *user) onNode(name string) Move {
	g := &u.panels.graph
	n := g.diagram.Nodes[slices.IndexFunc(g.diagram.Nodes, func(n *diagram.Node) bool { return n.Name == name })]
	middle := point(u.layout.Ruler.Min.Add(u.layout.Ruler.Max)).Plus(xy(0, numbersEnd+ribbonHeight+7)).Times(0.5)
	return Move(middle.Plus(xy(n.Box.Min.Add(n.Box.Max).Mul(0.5).Sub(g.centre).Elem())))
}

func TestLookingBackAtAGraph(t *testing.T) {
	u := newUser(t)
	u.runGraph(smallGraph)
	s, r := u.s, u.s.Animator.Recording()
	state := func() string { return showing(s.Animator.Describe()[0]) }

	plot := Move{X: float32(u.layout.Right.Min.X+u.layout.Right.Max.X) / 2, Y: 200}
	u.send(Move{X: plot.X - 60, Y: plot.Y}, Button{Down: true}, plot, Button{})
	clips := s.Animator.Describe()[0].Clips
	u.expect(math.Abs(float64(s.Parameters["speed"])-2) < 0.05 && len(clips) == 2 && mgl32.Abs(clips[0].Weight-0.5) < 0.02, "the middle of the plot", s.Parameters, clips)
	u.play(20)
	_ = u.Update(window, scale, 1) // So that the last click is not part of a double one.
	u.send(Move{X: plot.X, Y: 102}, Button{Down: true}, Button{}, Button{Down: true}, Button{})
	u.write("3.5")
	u.key("Enter")
	u.play(20)

	strip := func(seconds float32) image.Point {
		left, right := float32(u.layout.Ruler.Min.X-padding+ribbonNames), float32(u.layout.Ruler.Max.X)
		return image.Pt(int(left+seconds/10*(right-left)), u.layout.Ruler.Min.Y+numbersEnd+8)
	}
	u.click(strip(1.05))
	u.expect(state() == "move" && math.Abs(r.Current().Time-1) < 1e-6 && s.Parameters["speed"] < 3, "a second in, with its parameters", state(), r.Current(), s.Parameters)
	u.key("Shift+Right")
	fired := r.LastFirings(0)
	u.expect(state() == "leap" && len(fired) == 1 && fired[0].Checks[0].Value == "3.5", "the next transition, and why", state(), fired)
	u.key("Left")
	u.expect(state() == "move" && !r.Live(), "the frame before it", state())
	u.play(25)
	u.expect(state() == "leap" && r.Live() && math.Abs(r.Current().Time-4.5) < 0.11, "replaying runs on into the present", r.Current())
	u.key("Right")
	u.expect(r.Live() && s.Paused && r.Current().Time > 4.41, "a step on makes a frame", r.Current())

	u.key("Home")
	u.send(u.onNode("hello"), Button{Down: true}, Button{})
	u.expect(state() == "hello" && r.Live() && len(r.Frames()) == 1, "a click on a shot goes on from the past", state(), len(r.Frames()))
	_ = u.Update(window, scale, 1)
	u.send(u.onNode("leap"), Button{Down: true}, Button{}, Button{Down: true}, Button{})
	u.expect(state() == "leap" && u.panels.graph.selected.name == "leap", "a double click goes to a state", state(), u.panels.graph.selected)

	u.runGraph(`{"layers": [{"states": [{"name": "only", "clip": "idle"}]}]}`)
	u.expect(len(u.panels.graph.diagram.Nodes) == 2, "a reloaded graph's diagram", u.panels.graph.diagram.Nodes)
}

func TestRandomUseOfAGraph(t *testing.T) {
	large, err := os.ReadFile(filepath.Join("..", "diagram", "testdata", "large.graph.json"))
	if err != nil {
		t.Fatal(err)
	}
	u, random := newUser(t), rand.New(rand.NewPCG(1, 2))
	u.runGraph(string(large))
	for range 8 {
		u.play(3)
		for _, area := range []image.Rectangle{{u.layout.Right.Min.Add(image.Pt(0, 190)), u.layout.Right.Max}, u.layout.Timeline} {
			u.click(area.Min.Add(image.Pt(random.IntN(area.Dx()), random.IntN(area.Dy()))))
		}
		u.send(Wheel(random.IntN(5) - 1))
		u.expect(u.s.Animator.Running() && !u.s.Notice.Error, "the graph runs on", u.s.Notice)
	}
	for _, size := range []image.Point{{1, 1}, {3, 200}, {200, 3}, {40, 160}} {
		if err := u.Update(size, scale, 0); err != nil {
			t.Errorf("at %v: %v", size, err)
		}
	}
}

func TestAGraphWaitsForAClipThatWasDeleted(t *testing.T) {
	u := newUser(t)
	u.runGraph(smallGraph)
	s := u.s
	s.Edits.Apply(s.Edits.On(bake.Edit{Delete: true}, "jump"))
	for s.Editing != "" {
		u.frame()
	}
	u.frame()
	u.expect(!s.Animator.Running() && strings.Contains(fmt.Sprint(s.Animator.Fault), "jump"), "it stops, and says why", s.Animator.Fault)
	u.key("Ctrl+Z")
	u.frame()
	u.expect(s.Animator.Running() && s.Animator.Fault == nil, "it starts again", s.Animator.Fault)
}
