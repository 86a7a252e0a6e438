package diagram

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// This is Sugiyama's method: nodes lie in ranks, an edge has a slot in each rank that it passes, each rank is
// sorted to lessen crossings, and then everything is drawn towards its neighbours.

// A slot is a node's or a passing edge's place in a rank. "Across" is along the rank, and "depth" from rank to rank.
type slot struct {
	rank, order    int
	depth, breadth float32
	across         float32    // Of its middle.
	sides          [2][]*step // To the rank before, and to the one after.
}

// A step is the part of an edge between two ranks, with the place across at which it meets each end.
type step struct {
	ends  [2]*slot
	ports [2]float32
}

const (
	portGap = 10
	rankGap = 34
)

// layered places a connected graph by its nodes' ranks, from left to right or else down. It also returns how many edges cross.
func (g graph) layered(ranks []int, down bool) (placement, int) {
	lowest := slices.Min(ranks)
	rows := make([][]*slot, slices.Max(ranks)-lowest+1)
	add := func(s *slot) *slot {
		s.order, rows[s.rank] = len(rows[s.rank]), append(rows[s.rank], s)
		return s
	}
	turn := func(depth, across float32) mgl32.Vec2 {
		if down {
			return mgl32.Vec2{across, depth}
		}
		return mgl32.Vec2{depth, across}
	}
	nodes, chains := make([]*slot, len(ranks)), make([][]*step, len(g.edges))
	for i, rank := range ranks {
		size := turn(g.sizes[i].Elem())
		nodes[i] = add(&slot{rank: rank - lowest, depth: size[0], breadth: size[1]})
	}
	for i, e := range g.edges {
		at, last := nodes[e.from], nodes[e.to]
		if at.rank > last.rank {
			at, last = last, at
		}
		for at != last {
			next := last
			if at.rank+1 < last.rank {
				next = add(&slot{rank: at.rank + 1})
			}
			s := &step{ends: [2]*slot{at, next}}
			at.sides[1], next.sides[0], chains[i], at = append(at.sides[1], s), append(next.sides[0], s), append(chains[i], s), next
		}
	}
	for _, n := range nodes {
		n.breadth = max(n.breadth, portGap*float32(max(len(n.sides[0]), len(n.sides[1]))))
	}
	crossings := untangle(rows)
	breadth := straighten(rows)
	starts, ends := spaceRanks(rows)

	placed := placement{size: turn(ends[len(rows)-1], breadth)}
	edgeOf := func(s *slot, side int) float32 {
		return (starts[s.rank] + ends[s.rank] + float32(2*side-1)*s.depth) / 2
	}
	for _, n := range nodes {
		placed.boxes = append(placed.boxes, Box{turn(edgeOf(n, 0), n.across-n.breadth/2), turn(edgeOf(n, 1), n.across+n.breadth/2)})
	}
	for i, chain := range chains {
		const pieces, arrow = 12, 7 // A step runs straight at each end, for an arrowhead.
		path := make([]mgl32.Vec2, 0, len(chain)*(pieces+3))
		for _, s := range chain {
			from, to := ends[s.ends[0].rank], starts[s.ends[1].rank]
			path = append(path, turn(edgeOf(s.ends[0], 1), s.ports[0]))
			for n := range pieces + 1 {
				t := float32(n) / pieces
				path = append(path, turn(from+arrow+t*(to-from-2*arrow), s.ports[0]+t*t*(3-2*t)*(s.ports[1]-s.ports[0])))
			}
			path = append(path, turn(edgeOf(s.ends[1], 0), s.ports[1]))
		}
		if chain[0].ends[0] != nodes[g.edges[i].from] {
			slices.Reverse(path)
		}
		placed.paths = append(placed.paths, slices.Compact(path))
	}
	return placed, crossings
}

// untangle sorts each rank by its neighbours, to and fro, and keeps the orders in which fewest edges cross.
func untangle(rows [][]*slot) (fewest int) {
	var best [][]*slot
	for sweep := 0; sweep < 6 && (best == nil || fewest > 0); sweep++ {
		side := sweep % 2
		for i := range rows {
			row := rows[[]int{i, len(rows) - 1 - i}[side]]
			for _, s := range row {
				s.across = float32(s.order)
				if len(s.sides[side]) > 0 {
					s.across = mean(s.sides[side], func(st *step) float32 { return float32(st.ends[side].order) })
				}
			}
			slices.SortStableFunc(row, func(a, b *slot) int { return cmp.Compare(a.across, b.across) })
			renumber(row)
		}
		crossings := 0
		for _, row := range rows {
			swapNeighbours(row)
		}
		for _, row := range rows {
			for i, a := range row {
				for _, b := range row[i+1:] {
					crossings += crossed(a, b, 1)
				}
			}
		}
		if best == nil || crossings < fewest {
			best, fewest = nil, crossings
			for _, row := range rows {
				best = append(best, slices.Clone(row))
			}
		}
	}
	for i := range rows {
		rows[i] = best[i]
		renumber(rows[i])
	}
	return fewest
}

func renumber(row []*slot) {
	for i, s := range row {
		s.order = i
	}
}

func mean(steps []*step, value func(*step) float32) (sum float32) {
	for _, s := range steps {
		sum += value(s)
	}
	return sum / float32(len(steps))
}

// crossed returns how many of two slots' steps to one side cross, if a is before b.
func crossed(a, b *slot, side int) (count int) {
	for _, s := range a.sides[side] {
		for _, t := range b.sides[side] {
			if s.ends[side].order > t.ends[side].order {
				count++
			}
		}
	}
	return count
}

// swapNeighbours moves each slot of a rank back for as long as that undoes crossings.
func swapNeighbours(row []*slot) {
	for end := range row {
		for i := end; i > 0; i-- {
			a, b := row[i-1], row[i]
			if crossed(b, a, 0)+crossed(b, a, 1) >= crossed(a, b, 0)+crossed(a, b, 1) {
				break
			}
			row[i-1], row[i], a.order, b.order = b, a, b.order, a.order
		}
	}
}

// straighten places slots and ports across their ranks, from 0. It returns the breadth that they take, which is that of the fullest rank.
func straighten(rows [][]*slot) (breadth float32) {
	offsets := make([][]float32, len(rows)) // Where each rank's slots would be if they were packed tight.
	slack := make([]float32, len(rows))
	for i, row := range rows {
		for n, s := range row {
			if n > 0 {
				slack[i] += gap
			}
			offsets[i], slack[i] = append(offsets[i], slack[i]+s.breadth/2), slack[i]+s.breadth
		}
		breadth = max(breadth, slack[i])
	}
	for i, row := range rows {
		slack[i] = breadth - slack[i]
		for n, s := range row {
			s.across = offsets[i][n] + slack[i]/2
		}
	}
	var wanted []float32
	var steps []*step
	for range 12 {
		for i, row := range rows {
			wanted = wanted[:0]
			for _, s := range row {
				if steps = append(append(steps[:0], s.sides[0]...), s.sides[1]...); len(steps) > 0 {
					s.across = mean(steps, func(st *step) float32 { return st.ends[0].across + st.ends[1].across - s.across })
				}
				wanted = append(wanted, s.across)
			}
			for n, at := range spread(wanted, offsets[i], 0, slack[i]) {
				row[n].across = at
			}
		}
	}
	for side := range 2 {
		for _, s := range slices.Concat(rows...) {
			s.placePorts(1 - side)
		}
	}
	return breadth
}

// placePorts spreads a slot's steps to one side over its edge, each as near as it can be to its other end.
// The side after is placed first, so the side before can line up with it.
func (s *slot) placePorts(side int) {
	steps := s.sides[side]
	slices.SortFunc(steps, func(a, b *step) int { return a.ends[side].order - b.ends[side].order })
	var wanted, offsets []float32
	for i, st := range steps {
		wanted, offsets = append(wanted, []float32{st.ports[0], st.ends[1].across}[side]), append(offsets, float32(i)*portGap)
	}
	taken := portGap * float32(len(steps)-1)
	play := max(s.breadth-taken-2*inset, 0) / 2
	for i, at := range spread(wanted, offsets, s.across-taken/2-play, s.across-taken/2+play) {
		steps[i].ports[1-side] = at
	}
}

// spread returns the places nearest to those wanted that are no closer together than some offsets.
// Each is its offset and a shift between two limits, and the shifts are found by pooling adjacent violators.
func spread(wanted, offsets []float32, low, high float32) []float32 {
	type pool struct{ sum, count float32 }
	pools, places := make([]pool, 0, 16), make([]float32, 0, len(wanted))
	for i := range wanted {
		p := pool{wanted[i] - offsets[i], 1}
		for len(pools) > 0 && pools[len(pools)-1].sum/pools[len(pools)-1].count > p.sum/p.count {
			last := pools[len(pools)-1]
			p, pools = pool{p.sum + last.sum, p.count + last.count}, pools[:len(pools)-1]
		}
		pools = append(pools, p)
	}
	for _, p := range pools {
		for range int(p.count) {
			places = append(places, mgl32.Clamp(p.sum/p.count, low, high)+offsets[len(places)])
		}
	}
	return places
}

// spaceRanks returns where each rank starts and ends. Steps that go far across get more room.
func spaceRanks(rows [][]*slot) (starts, ends []float32) {
	at := float32(0)
	for _, row := range rows {
		var depth, swerve float32
		for _, s := range row {
			depth = max(depth, s.depth)
			for _, st := range s.sides[1] {
				swerve = max(swerve, mgl32.Abs(st.ports[1]-st.ports[0]))
			}
		}
		starts, ends = append(starts, at), append(ends, at+depth)
		at += depth + rankGap + min(swerve/5, rankGap)
	}
	return starts, ends
}
