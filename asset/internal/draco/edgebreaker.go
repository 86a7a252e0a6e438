// Edgebreaker connectivity (Rossignac, 1999), decoded backwards as in Spirale Reversi
// (Isenburg and Snoeyink, 2001). Each move glues one triangle to the border of what is
// built so far, at an edge that is called the gate.

package draco

import (
	"errors"
	"fmt"
	"slices"
)

var errSurface = errors.New("the triangles do not fit together")

func (d *decoder) readEdgebreaker() error {
	coding := d.uint8()
	vertices, faces := d.count(), d.count()
	seamSets := int(d.uint8())
	moveCount, merges := d.count(), d.count()
	if err := d.reserveFaces(faces); err != nil {
		return err
	}
	if err := d.setPoints(int64(vertices)); err != nil { // Seams can only add to them.
		return err
	}
	// Only a closed piece has a face with no move, and it has at least one face besides.
	if moveCount > faces || faces > 2*moveCount || merges > moveCount {
		return fmt.Errorf("%d moves with %d merges cannot make %d faces", moveCount, merges, faces)
	}
	splits := d.splits(moveCount)

	var moves moveSource
	if coding == standardCoding {
		moves = d.standardMoves()
	} else if coding != valenceCoding {
		return fmt.Errorf("unknown Edgebreaker coding %d", coding)
	}
	closedFlags := d.flagDecoder()
	seamFlags := make([]flagDecoder, seamSets)
	for i := range seamFlags {
		seamFlags[i] = d.flagDecoder()
	}
	if coding == valenceCoding {
		moves = d.valenceMoves(moveCount)
	}
	if d.err != nil {
		return d.err
	}

	b := newBuilder(faces, splits)
	if err := b.build(moves, moveCount, &closedFlags); err != nil {
		return err
	}
	if len(b.leftmost)-len(b.merged) > vertices {
		return fmt.Errorf("there are more than the %d vertices declared", vertices)
	}
	d.surface = &b.cornerTable
	if seamSets == 0 {
		b.closeGaps()
	}
	return d.readSeams(seamFlags)
}

// A split marks where the surface has a handle or a hole: a side of the triangle
// of one move is a gate for a later merge.
type split struct {
	source, merge int // Numbers of moves.
	right         bool
}

// splits returns the splits in the order of their source moves.
func (r *reader) splits(moveCount int) []split {
	count := r.count()
	if count > len(r.data) {
		r.fail(errShort)
		return nil
	}
	splits := make([]split, count)
	source := moveCount - 1 // The encoder counts from the other end.
	for i := range splits {
		source -= r.count()
		distance := r.count()
		if source < 0 || distance >= moveCount-source {
			r.fail(errors.New("a split names a move that does not exist"))
			return nil
		}
		splits[i] = split{source: source, merge: source + distance}
	}
	sides := bitReader{source: r}
	for i := range splits {
		splits[i].right = sides.bits(1) == 1
	}
	slices.Reverse(splits)
	return splits
}

// A builder grows a corner table. A gate is held as the corner that faces it.
type builder struct {
	cornerTable
	gates      []corner // One for each unfinished piece; the last is the one in use.
	splits     []split
	splitGates map[int]corner // By the move that will use them.

	// A merged vertex points to the one that took its place. Renaming its corners
	// each time instead would let a hostile stream take quadratic time.
	mergedInto []int32
	merged     []int32 // In the order of their merging.
	valence    []int32 // Edges at each vertex so far.
	broken     bool
}

func newBuilder(faces int, splits []split) *builder {
	return &builder{
		cornerTable: cornerTable{
			vertex:   make([]int32, 0, 3*faces),
			opposite: slices.Repeat([]corner{noCorner}, 3*faces),
		},
		splits:     splits,
		splitGates: make(map[int]corner),
	}
}

func (b *builder) build(moves moveSource, moveCount int, closedFlags *flagDecoder) error {
	var valence int32
	for i := range moveCount {
		m, ok := moves.next(valence)
		if !ok {
			return fmt.Errorf("face %d has no valid move", i)
		}
		if b.apply(m, i); b.broken {
			return fmt.Errorf("face %d: %w", i, errSurface)
		}
		valence = b.valence[b.vertexAt(corner(3*i+1))]
	}
	for _, gate := range slices.Backward(b.gates) {
		if closedFlags.next() {
			b.fillLastHole(gate)
		}
	}
	for c := range corner(len(b.vertex)) {
		b.vertex[c] = b.vertexAt(c)
	}
	if b.broken || len(b.vertex) != len(b.opposite) || !b.isManifold() {
		return errSurface
	}
	return nil
}

// apply adds the triangle of move number index. Its first corner becomes the gate.
func (b *builder) apply(m move, index int) {
	c := corner(3 * index)
	switch m {
	case moveClose:
		b.closeVertex(c, b.popGate())
	case moveMerge:
		right := b.popGate()
		left, ok := b.splitGates[index]
		if !ok {
			left = b.popGate()
		}
		b.merge(c, left, right)
	case moveLeft:
		b.extend(c+1, b.popGate())
	case moveRight:
		b.extend(c+2, b.popGate())
	case moveStart:
		b.addFace(b.newVertex(c), b.newVertex(c+1), b.newVertex(c+2))
	}
	b.gates = append(b.gates, c)
	for ; len(b.splits) > 0 && b.splits[0].source == index; b.splits = b.splits[1:] {
		if s := b.splits[0]; s.right {
			b.splitGates[s.merge] = c.next()
		} else {
			b.splitGates[s.merge] = c.previous()
		}
	}
}

// closeVertex fills the notch between the gate and the next border edge, which
// leaves the vertex between them inside the surface.
func (b *builder) closeVertex(c, gate corner) {
	if !b.glue(c+1, gate) {
		return
	}
	neighbour := b.nextOnBorder(gate)
	if !b.glue(c+2, neighbour) {
		return
	}
	tip, left, right := b.vertexAt(gate.next()), b.vertexAt(neighbour.next()), b.vertexAt(gate.previous())
	b.addFace(tip, left, right)
	b.leftmost[right] = c + 2
	b.valence[left]++
	b.valence[right]++
}

// merge joins two gates with one triangle, and makes one vertex of the two at its tip.
func (b *builder) merge(c, leftGate, rightGate corner) {
	if !b.glue(c+2, leftGate) || !b.glue(c+1, rightGate) {
		return
	}
	tip, lost := b.vertexAt(leftGate.previous()), b.vertexAt(rightGate.next())
	left, right := b.vertexAt(leftGate.next()), b.vertexAt(rightGate.previous())
	if tip == lost {
		b.broken = true
		return
	}
	b.addFace(tip, left, right)
	b.leftmost[right] = c + 2
	b.valence[left]++
	b.valence[right]++

	b.valence[tip] += b.valence[lost]
	b.leftmost[tip], b.leftmost[lost] = b.leftmost[lost], noCorner
	b.mergedInto[lost] = tip
	b.merged = append(b.merged, lost)
}

// extend adds a triangle on the gate, with a new vertex at its corner tip.
func (b *builder) extend(tip, gate corner) {
	if !b.glue(tip, gate) {
		return
	}
	left, right := b.vertexAt(gate.next()), b.vertexAt(gate.previous())
	b.addFace(0, 0, 0)
	b.vertex[tip], b.vertex[tip.previous()], b.vertex[tip.next()] = b.newVertex(tip), left, right
	b.leftmost[right] = tip.next()
	b.valence[left]++
	b.valence[right]++
}

// fillLastHole adds the triangle that the encoder started from on a closed piece.
func (b *builder) fillLastHole(gate corner) {
	c := corner(len(b.vertex))
	if int(c) == len(b.opposite) {
		b.broken = true
		return
	}
	second := b.nextOnBorder(gate)
	third := b.nextOnBorder(second)
	if b.glue(c, gate) && b.glue(c+1, second) && b.glue(c+2, third) {
		b.addFace(b.vertexAt(second.next()), b.vertexAt(third.next()), b.vertexAt(gate.next()))
	}
}

// nextOnBorder returns the corner that faces the border edge after the one that c faces.
func (b *builder) nextOnBorder(c corner) corner {
	return b.leftmost[b.vertexAt(c.next())].next()
}

func (b *builder) popGate() corner {
	if len(b.gates) == 0 {
		return noCorner
	}
	gate := b.gates[len(b.gates)-1]
	b.gates = b.gates[:len(b.gates)-1]
	return gate
}

// glue makes a corner of the new face opposite to gate, and reports whether it could.
func (b *builder) glue(c, gate corner) bool {
	if b.broken || gate == noCorner || b.opposite[gate] != noCorner {
		b.broken = true
		return false
	}
	b.opposite[c], b.opposite[gate] = gate, c
	return true
}

func (b *builder) addFace(first, second, third int32) {
	b.vertex = append(b.vertex, first, second, third)
}

func (b *builder) newVertex(c corner) int32 {
	vertex := int32(len(b.leftmost))
	b.leftmost = append(b.leftmost, c)
	b.mergedInto = append(b.mergedInto, vertex)
	b.valence = append(b.valence, 2)
	return vertex
}

// vertexAt returns the vertex at c after the merges so far.
func (b *builder) vertexAt(c corner) int32 {
	vertex := b.vertex[c]
	for b.mergedInto[vertex] != vertex {
		b.mergedInto[vertex] = b.mergedInto[b.mergedInto[vertex]]
		vertex = b.mergedInto[vertex]
	}
	return vertex
}

// closeGaps moves the last vertices into the numbers that merges left unused.
// It only matters for the order of the points, in a mesh with no sets of seams.
func (b *builder) closeGaps() {
	last := int32(len(b.leftmost) - 1)
	for _, gap := range b.merged {
		for b.leftmost[last] == noCorner {
			last--
		}
		if last < gap {
			continue
		}
		for c := range b.rightwards(b.leftmost[last]) {
			b.vertex[c] = gap
		}
		b.leftmost[gap], b.leftmost[last] = b.leftmost[last], noCorner
	}
}
