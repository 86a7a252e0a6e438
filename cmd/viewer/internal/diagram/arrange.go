package diagram

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A graph is boxes to place, and the edges between them.
type graph struct {
	sizes []mgl32.Vec2
	edges []edge
	start int
}

type edge struct {
	from, to int
	twoWay   bool
}

// A placement has a box for each of a graph's nodes, and a path for each edge.
type placement struct {
	size  mgl32.Vec2
	boxes []Box
	paths [][]mgl32.Vec2
}

// gap is the room between parts that nothing links.
const gap = 12

// arrange lays out each connected part of a graph, and packs those in rows.
func (g graph) arrange(room mgl32.Vec2) placement {
	parts := g.parts(-1)
	var placed []placement
	var sizes []mgl32.Vec2
	var edges [][]int
	for _, nodes := range parts {
		part, own := g.only(nodes)
		best := part.arrangeConnected(room)
		placed, sizes, edges = append(placed, best), append(sizes, best.size), append(edges, own)
	}
	all := placement{boxes: make([]Box, len(g.sizes)), paths: make([][]mgl32.Vec2, len(g.edges))}
	var corners []mgl32.Vec2
	corners, all.size = pack(sizes, room)
	for i, corner := range corners {
		for n, node := range parts[i] {
			all.boxes[node] = placed[i].boxes[n].moved(corner)
		}
		for n, e := range edges[i] {
			for _, p := range placed[i].paths[n] {
				all.paths[e] = append(all.paths[e], p.Add(corner))
			}
		}
	}
	return all
}

// arrangeConnected tries ranks from left to right and from the top down, as the graph flows and about its hub.
// It takes the plainest that no other beats clearly.
func (g graph) arrangeConnected(room mgl32.Vec2) placement {
	best := trial{score: -1}
	for _, down := range []bool{false, true} {
		for _, ranks := range [][]int{g.flowRanks(), g.hubRanks()} {
			if t := g.improve(g.try(ranks, down, room), room); t.score > 1.1*best.score {
				best = t
			}
		}
	}
	return best.placement
}

// A trial is one way to lay a connected graph out.
type trial struct {
	placement
	ranks   []int
	down    bool
	score   float32 // Its scale, less for crossings and for long edges.
	perfect bool    // It fits, and no edges cross.
}

func (g graph) try(ranks []int, down bool, room mgl32.Vec2) trial {
	placed, crossings := g.layered(ranks, down)
	clutter := float32(crossings)
	for _, e := range g.edges {
		clutter += 0.5 * (mgl32.Abs(float32(ranks[e.from]-ranks[e.to])) - 1)
	}
	fit := Fit(placed.size, room)
	return trial{placed, ranks, down, fit / (1 + clutter/float32(len(g.edges)+1)), fit == 1 && crossings == 0}
}

// improve moves a node or two to other ranks, at random but always alike, and keeps each move that does no harm.
// A larger graph gets fewer moves, since each takes longer.
func (g graph) improve(best trial, room mgl32.Vec2) trial {
	random := rand.New(rand.NewPCG(1, 1))
	for range min(12*len(g.edges), effort/(len(g.edges)*len(g.edges)+1)) {
		if best.perfect {
			break
		}
		ranks := slices.Clone(best.ranks)
		for range 1 + random.IntN(2) {
			n := random.IntN(len(ranks))
			ranks[n] += []int{-2, -1, 1, 2}[random.IntN(4)]
			for i := 0; i < 8 && slices.ContainsFunc(g.edges, func(e edge) bool { return ranks[e.from] == ranks[e.to] }); i++ {
				ranks[n] += 2*random.IntN(2) - 1
			}
		}
		if slices.ContainsFunc(g.edges, func(e edge) bool { return ranks[e.from] == ranks[e.to] }) {
			continue
		}
		used := slices.Compact(slices.Sorted(slices.Values(ranks)))
		for n := range ranks {
			ranks[n] = slices.Index(used, ranks[n])
		}
		if slices.Equal(ranks, best.ranks) {
			continue
		}
		if t := g.try(ranks, best.down, room); t.score >= best.score {
			best = t
		}
	}
	return best
}

// effort is the moves that improve may try, times the square of the edges.
const effort = 100_000

// parts returns the sets of nodes that edges join, leaving one node out. The start's is the first.
func (g graph) parts(without int) (parts [][]int) {
	seen := map[int]bool{without: true}
	for i := -1; i < len(g.sizes); i++ {
		first := i
		if i < 0 {
			first = g.start
		}
		if !seen[first] {
			parts = append(parts, g.reach(first, seen, true))
		}
	}
	return parts
}

// reach returns a node and all that it leads to, breadth first, without those that have been seen.
func (g graph) reach(first int, seen map[int]bool, eitherWay bool) []int {
	nodes := []int{first}
	seen[first] = true
	for i := 0; i < len(nodes); i++ {
		for _, e := range g.edges {
			next := e.to
			if e.to == nodes[i] && (eitherWay || e.twoWay) {
				next = e.from
			} else if e.from != nodes[i] {
				continue
			}
			if !seen[next] {
				nodes, seen[next] = append(nodes, next), true
			}
		}
	}
	return nodes
}

// only returns the graph of a part, which starts at its first node, and which edges it has.
func (g graph) only(nodes []int) (part graph, edges []int) {
	for _, n := range nodes {
		part.sizes = append(part.sizes, g.sizes[n])
	}
	for i, e := range g.edges {
		if from := slices.Index(nodes, e.from); from >= 0 {
			part.edges, edges = append(part.edges, edge{from, slices.Index(nodes, e.to), e.twoWay}), append(edges, i)
		}
	}
	return part, edges
}

// flowRanks puts what the start leads to after it, and what only leads there before it.
func (g graph) flowRanks() []int {
	seen := map[int]bool{}
	order := g.reach(g.start, seen, false)
	for n := range g.sizes {
		if !seen[n] {
			order = append(g.reach(n, seen, false), order...)
		}
	}
	return g.ranks(order)
}

// hubRanks puts the node that has most edges in the middle, with about half of the others on each side.
func (g graph) hubRanks() []int {
	degrees := make([]int, len(g.sizes))
	for _, e := range g.edges {
		degrees[e.from]++
		degrees[e.to]++
	}
	hub := slices.Index(degrees, slices.Max(degrees))
	ranks, parts := g.ranks(g.reach(hub, map[int]bool{}, true)), g.parts(hub)
	bulk := func(nodes []int) (sum float32) {
		for _, n := range nodes {
			sum += g.sizes[n][0] * g.sizes[n][1]
		}
		return sum
	}
	slices.SortStableFunc(parts, func(a, b []int) int { return cmp.Compare(bulk(b), bulk(a)) })
	var after, before float32
	for _, nodes := range parts {
		if after <= before {
			after += bulk(nodes)
			continue
		}
		before += bulk(nodes)
		for _, n := range nodes {
			ranks[n] = 2*ranks[hub] - ranks[n]
		}
	}
	return ranks
}

// ranks gives each node a higher rank than its neighbours that are earlier in an order, and keeps edges short.
func (g graph) ranks(order []int) []int {
	place, ranks := make([]int, len(order)), make([]int, len(order))
	for i, n := range order {
		place[n] = i
	}
	earlier, later := make([][]int, len(order)), make([][]int, len(order))
	for _, e := range g.edges {
		a, b := e.from, e.to
		if place[a] > place[b] {
			a, b = b, a
		}
		later[a], earlier[b] = append(later[a], b), append(earlier[b], a)
	}
	for _, n := range order {
		for _, other := range earlier[n] {
			ranks[n] = max(ranks[n], ranks[other]+1)
		}
	}
	for _, n := range slices.Backward(order) {
		if len(later[n]) > len(earlier[n]) {
			ranks[n] = ranks[slices.MinFunc(later[n], func(a, b int) int { return ranks[a] - ranks[b] })] - 1
		}
	}
	return ranks
}

// pack places boxes in order, each as high as it can go within a width, and takes the width that best suits a room.
func pack(sizes []mgl32.Vec2, room mgl32.Vec2) (corners []mgl32.Vec2, size mgl32.Vec2) {
	var widest, total, best float32
	for _, s := range sizes {
		widest, total = max(widest, s[0]), total+s[0]+gap
	}
	for width := widest; ; width *= 1.1 {
		tried, extent := packWithin(sizes, width)
		if fit := min(room[0]/extent[0], room[1]/extent[1]); fit > best || corners == nil {
			corners, size, best = tried, extent, fit
		}
		if width > total {
			return corners, size
		}
	}
}

func packWithin(sizes []mgl32.Vec2, width float32) (corners []mgl32.Vec2, extent mgl32.Vec2) {
	lefts := []float32{0}
	for _, s := range sizes {
		best := mgl32.Vec2{0, mgl32.InfPos}
		for _, x := range lefts {
			at := mgl32.Vec2{x, 0}
			for i, other := range corners {
				if other[0] < x+s[0]+gap && x < other[0]+sizes[i][0]+gap {
					at[1] = max(at[1], other[1]+sizes[i][1]+gap)
				}
			}
			if x+s[0] <= width && at[1] < best[1] {
				best = at
			}
		}
		if right := best[0] + s[0] + gap; !slices.Contains(lefts, right) {
			lefts = append(lefts, right)
			slices.Sort(lefts)
		}
		corners, extent = append(corners, best), mgl32.Vec2{max(extent[0], best[0]+s[0]), max(extent[1], best[1]+s[1])}
	}
	return corners, extent
}
