// Traversals: the order in which an Edgebreaker mesh stores attribute values, which is
// that in which a walk over the faces first meets each vertex.

package draco

import "slices"

const (
	depthFirst       = 0
	predictionDegree = 1
)

// A traversal numbers the vertices of a surface. Each number is called an entry.
type traversal struct {
	*cornerTable
	corners     []corner // By entry: where its vertex was met.
	entries     []int32  // By vertex; -1 until it is met.
	faceVisited []bool
}

func traverse(surface *cornerTable, method byte) *traversal {
	t := &traversal{
		cornerTable: surface,
		corners:     make([]corner, 0, len(surface.leftmost)),
		entries:     slices.Repeat([]int32{-1}, len(surface.leftmost)),
		faceVisited: make([]bool, len(surface.vertex)/3),
	}
	walk := t.walkDepthFirst
	if method == predictionDegree {
		walk = (&degreeWalk{traversal: t, approached: make([]bool, len(t.entries))}).walk
	}
	for face := range t.faceVisited {
		if start := corner(3 * face); t.isNew(start) {
			t.meet(start.next())
			t.meet(start.previous())
			walk(start)
		}
	}
	return t
}

func (t *traversal) entryAt(c corner) int {
	return int(t.entries[t.vertex[c]])
}

// isNew reports whether c is a corner of a face that has not been visited.
func (t *traversal) isNew(c corner) bool {
	return c != noCorner && !t.faceVisited[c.face()]
}

// meet gives the vertex at c an entry, and reports whether it had none.
func (t *traversal) meet(c corner) bool {
	if t.entryAt(c) >= 0 {
		return false
	}
	t.entries[t.vertex[c]] = int32(len(t.corners))
	t.corners = append(t.corners, c)
	return true
}

// neighbours returns the far corners of the two faces that can be reached from
// the face of c, after entering it by the edge that c faces.
func (t *traversal) neighbours(c corner) (left, right corner) {
	return t.opposite[c.previous()], t.opposite[c.next()]
}

// walkDepthFirst keeps to the right, as Edgebreaker does.
func (t *traversal) walkDepthFirst(start corner) {
	for stack := []corner{start}; len(stack) > 0; {
		c := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !t.isNew(c) {
			continue
		}
		t.faceVisited[c.face()] = true
		left, right := t.neighbours(c)
		if t.meet(c) && !t.onBorder(t.vertex[c]) {
			stack = append(stack, right) // The walk will come round the vertex to the left face.
		} else {
			stack = append(stack, left, right)
		}
	}
}

// A degreeWalk puts off each vertex until it can be predicted from more than one side.
type degreeWalk struct {
	*traversal
	approached []bool      // By vertex.
	waiting    [3][]corner // By rank; the lowest goes first.
	rank       int         // No lower rank has a corner waiting.
}

func (w *degreeWalk) walk(start corner) {
	w.rank = 0
	for c := start; c != noCorner; c = w.pop() {
		for w.isNew(c) {
			w.faceVisited[c.face()] = true
			w.meet(c)
			c = w.step(c)
		}
	}
}

// step returns the neighbour to go straight on to, or noCorner, and leaves the others waiting.
func (w *degreeWalk) step(c corner) corner {
	left, right := w.neighbours(c)
	if w.isNew(left) {
		rank := w.approach(left)
		if rank <= w.rank && !w.isNew(right) {
			return left
		}
		w.push(left, rank)
	}
	if w.isNew(right) {
		rank := w.approach(right)
		if rank <= w.rank {
			return right
		}
		w.push(right, rank)
	}
	return noCorner
}

// approach notes a way to reach the vertex at c, and returns its rank.
func (w *degreeWalk) approach(c corner) int {
	switch {
	case w.entryAt(c) >= 0:
		return 0
	case w.approached[w.vertex[c]]:
		return 1
	}
	w.approached[w.vertex[c]] = true
	return 2
}

func (w *degreeWalk) push(c corner, rank int) {
	w.waiting[rank] = append(w.waiting[rank], c)
	w.rank = min(w.rank, rank)
}

func (w *degreeWalk) pop() corner {
	for ; w.rank < len(w.waiting); w.rank++ {
		if stack := w.waiting[w.rank]; len(stack) > 0 {
			w.waiting[w.rank] = stack[:len(stack)-1]
			return stack[len(stack)-1]
		}
	}
	return noCorner
}
