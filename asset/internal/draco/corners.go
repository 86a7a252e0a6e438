// The corner table (Rossignac, Safonova and Szymczak, 2001): a surface as the vertex
// at each corner of each triangle, and the corner across the edge that it faces.

package draco

import (
	"iter"
	"slices"
)

// A corner is three times the number of its face, plus 0, 1 or 2.
type corner int32

const noCorner corner = -1

func (c corner) face() int { return int(c / 3) }

func (c corner) next() corner {
	if c%3 == 2 {
		return c - 2
	}
	return c + 1
}

func (c corner) previous() corner {
	if c%3 == 0 {
		return c + 2
	}
	return c - 1
}

// In a cornerTable, opposite corners always name each other. So swinging about
// a vertex, whatever the input was, ends at a border or where it began.
type cornerTable struct {
	vertex   []int32  // By corner.
	opposite []corner // By corner; noCorner at a border.
	leftmost []corner // By vertex: where its fan starts, or noCorner if it is unused.
}

// swingLeft returns the corner at the same vertex in the face to the left, or noCorner.
func (t *cornerTable) swingLeft(c corner) corner {
	if across := t.opposite[c.next()]; across != noCorner {
		return across.next()
	}
	return noCorner
}

// swingRight is the inverse of swingLeft.
func (t *cornerTable) swingRight(c corner) corner {
	if across := t.opposite[c.previous()]; across != noCorner {
		return across.previous()
	}
	return noCorner
}

func (t *cornerTable) onBorder(vertex int32) bool {
	return t.swingLeft(t.leftmost[vertex]) == noCorner
}

// rightwards yields start and the corners to its right, up to a border or a full turn.
func (t *cornerTable) rightwards(start corner) iter.Seq[corner] {
	return func(yield func(corner) bool) {
		for c := start; c != noCorner && yield(c); {
			if c = t.swingRight(c); c == start {
				return
			}
		}
	}
}

// around yields every corner at the vertex of start: start, those to its left,
// and then, if a border was in the way, those to its right.
func (t *cornerTable) around(start corner) iter.Seq[corner] {
	return func(yield func(corner) bool) {
		for c := start; c != noCorner; {
			if !yield(c) {
				return
			}
			if c = t.swingLeft(c); c == start {
				return
			}
		}
		for c := t.swingRight(start); c != noCorner && yield(c); {
			c = t.swingRight(c)
		}
	}
}

// isManifold reports whether the corners of each vertex are just those of its fan.
func (t *cornerTable) isManifold() bool {
	reached := 0
	for vertex, start := range t.leftmost {
		for c := range t.rightwards(start) {
			if t.vertex[c] != int32(vertex) {
				return false
			}
			reached++
		}
	}
	return reached == len(t.vertex)
}

// cutAlong returns the surface with its seams turned into borders, which splits vertices.
func (t *cornerTable) cutAlong(isSeam seams) *cornerTable {
	cut := &cornerTable{
		vertex:   slices.Repeat([]int32{-1}, len(t.vertex)),
		opposite: slices.Clone(t.opposite),
		leftmost: make([]corner, 0, len(t.leftmost)),
	}
	for c, seam := range isSeam {
		if seam {
			cut.opposite[c] = noCorner
		}
	}
	for start := range corner(len(cut.vertex)) {
		if cut.vertex[start] >= 0 {
			continue
		}
		leftmost := start
		for c := range cut.around(start) {
			cut.vertex[c] = int32(len(cut.leftmost))
			if cut.swingLeft(c) == noCorner {
				leftmost = c
			}
		}
		cut.leftmost = append(cut.leftmost, leftmost)
	}
	return cut
}
