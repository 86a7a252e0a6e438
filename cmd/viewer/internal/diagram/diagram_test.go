package diagram

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/inspect"
)

// room is the panel's in a window of 1280 by 800.
var room = mgl32.Vec2{940, 250}

func layOut(d *animator.Definition) *Diagram {
	o := Options{Room: room, Width: func(text string, small bool) float32 {
		return map[bool]float32{false: 7, true: 5.7}[small] * float32(len(text))
	}}
	for i := range d.Layers {
		o.Layers = append(o.Layers, i)
	}
	return New(d, o)
}

func read(t *testing.T, path string) *animator.Definition {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	d, err := animator.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func (b Box) grown(by float32) Box {
	return Box{b.Min.Sub(mgl32.Vec2{by, by}), b.Max.Add(mgl32.Vec2{by, by})}
}

func (b Box) holds(other Box) bool {
	return b.grown(0.01).Contains(other.Min) && b.grown(0.01).Contains(other.Max)
}

func (b Box) overlaps(other Box) bool {
	return b.Min[0] < other.Max[0] && other.Min[0] < b.Max[0] && b.Min[1] < other.Max[1] && other.Min[1] < b.Max[1]
}

// ways returns all that a diagram shows.
func (d *Diagram) ways() (ways []Way) {
	for _, l := range d.Links {
		ways = slices.Concat(ways, l.Along, l.Back)
	}
	for _, n := range d.Nodes {
		for _, tag := range n.Tags {
			ways = append(ways, tag.Ways...)
		}
	}
	return ways
}

func checkReadable(t *testing.T, definition *animator.Definition) {
	t.Helper()
	d := layOut(definition)
	for i, n := range d.Nodes {
		if !(Box{Max: d.Size}).holds(n.Box) || n.parent != nil && !n.parent.Box.holds(n.Box) {
			t.Errorf("%s, at %v, lies outside what holds it", n.Name, n.Box)
		}
		for _, other := range d.Nodes[:i] {
			if other.parent == n.parent && other.Box.overlaps(n.Box) {
				t.Errorf("%s overlaps %s", n.Name, other.Name)
			}
		}
		for _, tag := range n.Tags {
			if !n.Box.holds(tag.Box) {
				t.Errorf("the tag %q lies outside %s", tag.Text, n.Name)
			}
		}
	}
	for _, l := range d.Links {
		if !l.From.Box.grown(0.01).Contains(l.Path[0]) || !l.To.Box.grown(0.01).Contains(l.Path[len(l.Path)-1]) {
			t.Errorf("the link from %s to %s does not join them", l.From.Name, l.To.Name)
		}
		for i, to := range l.Path[1:] {
			for share := float32(0); share < 1; share += 0.1 {
				p := l.Path[i].Mul(1 - share).Add(to.Mul(share))
				if at := slices.IndexFunc(l.From.parent.children, func(n *Node) bool { return n.Box.grown(-0.1).Contains(p) }); at >= 0 {
					t.Fatalf("the link from %s to %s goes through %s", l.From.Name, l.To.Name, l.From.parent.children[at].Name)
				}
			}
		}
	}
	ways := d.ways()
	for layer := range definition.Layers {
		l := &definition.Layers[layer]
		for _, s := range append(States(l), &animator.State{Transitions: l.Transitions}) {
			if s.Name != "" && !slices.ContainsFunc(d.Nodes, func(n *Node) bool { return n.Layer == layer && n.Name == s.Name }) {
				t.Errorf("state %s is missing", s.Name)
			}
			for i := range s.Transitions {
				ref := inspect.Ref{Machine: s.Name, Index: i}
				if !slices.ContainsFunc(ways, func(w Way) bool { return w.ref != nil && *w.ref == ref && w.from.Layer == layer }) {
					t.Errorf("transition %v is missing", ref)
				}
			}
		}
	}
	if !reflect.DeepEqual(d, layOut(definition)) {
		t.Error("a second layout differs")
	}
}

func TestEveryGraphIsReadable(t *testing.T) {
	for _, pattern := range []string{"cmd/viewer/internal/diagram/testdata/*.json", "testdata/graph-v*.json", "examples/*/*.graph.json", "animator/testdata/*.graph.json"} {
		paths, _ := filepath.Glob("../../../../" + pattern)
		if len(paths) == 0 {
			t.Errorf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				d := read(t, path)
				checkReadable(t, d)
				if scale := Fit(layOut(d).Size, room); scale < 0.6 { // Names are then under 10 points.
					t.Errorf("it fits only at a scale of %v", scale)
				}
			})
		}
	}
}

func randomLayer(random *rand.Rand, count int) animator.Layer {
	root := &animator.State{}
	var add func(machine *animator.State, left int)
	name := 0
	add = func(machine *animator.State, left int) {
		for left > 0 {
			s, within := animator.State{Name: fmt.Sprint("s", name)}, 0
			if name++; left > 1 && random.IntN(6) == 0 {
				within = 1 + random.IntN(left-1)
				add(&s, within)
			}
			machine.States, left = append(machine.States, s), left-1-within
		}
	}
	add(root, count)
	l := animator.Layer{States: root.States}
	for range random.IntN(3 * count) {
		t := animator.Transition{From: fmt.Sprint("s", random.IntN(count)), To: fmt.Sprint("s", random.IntN(count))}
		if random.IntN(8) == 0 {
			t.From = animator.AnyState
		}
		l.Transitions = append(l.Transitions, t)
	}
	return l
}

func TestRandomGraphsAreReadable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for count := 1; count <= 40 && !t.Failed(); count += 1 + count/4 {
		checkReadable(t, &animator.Definition{Layers: []animator.Layer{randomLayer(random, count), randomLayer(random, 3)}})
	}
}

func TestTreesAndRingsHaveNoCrossings(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for count := 3; count < 30; count++ {
		tree, ring := graph{sizes: slices.Repeat([]mgl32.Vec2{{60, 28}}, count)}, graph{sizes: slices.Repeat([]mgl32.Vec2{{60, 28}}, count)}
		for n := range count {
			if ring.edges = append(ring.edges, edge{from: n, to: (n + 1) % count}); n > 0 {
				tree.edges = append(tree.edges, edge{from: random.IntN(n), to: n})
			}
		}
		for _, g := range []graph{tree, ring} {
			if _, crossings := g.layered(g.hubRanks(), false); crossings > 0 {
				t.Errorf("%v: %d edges cross", g.edges, crossings)
			}
		}
	}
}

func TestAFiringLightsItsWays(t *testing.T) {
	d := layOut(read(t, "testdata/large.graph.json"))
	firing := func(machine string, index int, from, to string) *inspect.Firing {
		return &inspect.Firing{From: from, Transition: inspect.Transition{Ref: inspect.Ref{Machine: machine, Index: index}, To: to}}
	}
	for f, want := range map[*inspect.Firing][]string{
		firing("", 0, "cross", "dead"):     {"any state to dead"},
		firing("", 16, "move", "take off"): {"move to air"},
		firing("air", 2, "land", "idle"):   {"land to the exit, and on to idle", "land to the exit"},
		firing("", 4, "stop", "idle"):      {"stop to idle"},
	} {
		var lit []string
		for _, w := range d.ways() {
			if w.Takes(f) {
				lit = append(lit, w.Title)
			}
		}
		if !slices.Equal(lit, want) {
			t.Errorf("from %s to %s lights %q, want %q", f.From, f.To, lit, want)
		}
	}
}
