package meshopt

import (
	"encoding/binary"
	"slices"
)

// The ages that a half byte can name.
const (
	edgeAges           = 15
	attachedVertexAges = 13 // From 1.
	detachedVertexAges = 14
	tablePairs         = 14
)

// EncodeTriangles returns the stream of mode TRIANGLES for whole triangles.
// They keep their order and their winding, but each may start at another corner.
func EncodeTriangles(indices []uint32) []byte {
	// The first pass only counts which pairs are worth a place in the table.
	trial := encodeTriangles(indices, nil)
	table := []byte{0}
	for len(table) < tablePairs {
		for _, pair := range table {
			trial.uses[pair] = 0
		}
		table = append(table, byte(slices.Index(trial.uses[:], slices.Max(trial.uses[:]))))
	}
	e := encodeTriangles(indices, table)
	return slices.Concat([]byte{trianglesHeader}, e.codes, e.extra, table, make([]byte, codeTableSize-tablePairs))
}

// A triangleEncoder keeps the state that a triangleDecoder will have.
type triangleEncoder struct {
	codes, extra, table []byte
	edges               history[[2]uint32]
	vertices            history[uint32]
	next, last          uint32
	uses                [256]int // Of each pair that the table could hold.
}

func encodeTriangles(indices []uint32, table []byte) *triangleEncoder {
	e := &triangleEncoder{table: table}
	for t := range slices.Chunk(indices, 3) {
		turn, edgeAge := max(0, slices.Index(t, e.next)), -1
		for i := range 3 {
			if age := ageOf(&e.edges, [2]uint32{t[i], t[(i+1)%3]}, edgeAges); age >= 0 && (edgeAge < 0 || age < edgeAge) {
				turn, edgeAge = i, age
			}
		}
		a, b, c := t[turn], t[(turn+1)%3], t[(turn+2)%3]
		if edgeAge >= 0 {
			e.codes = append(e.codes, byte(edgeAge)<<4|e.attached(c))
		} else {
			e.codes = append(e.codes, 0xf0|e.detached(a, b, c))
		}
		e.edges.push([2]uint32{c, b})
		e.edges.push([2]uint32{a, c})
	}
	return e
}

// ageOf returns the age of an item among the newest of a history, or -1.
func ageOf[T comparable](h *history[T], item T, newest byte) int {
	for age := range newest {
		if other, ok := h.recall(age); ok && other == item {
			return int(age)
		}
	}
	return -1
}

// attached returns the half byte for the third vertex of a triangle that shares a recent edge.
func (e *triangleEncoder) attached(c uint32) (code byte) {
	if age := ageOf(&e.vertices, c, attachedVertexAges); age > 0 {
		return byte(age)
	}
	switch c {
	case e.next:
		code, e.next = nextVertex, c+1
	case e.last - 1:
		code, e.last = 13, c
	case e.last + 1:
		code, e.last = 14, c
	default:
		code = explicitVertex
		e.appendExplicit(c)
	}
	e.vertices.push(c)
	return code
}

// detached returns the half byte for a triangle that shares no recent edge. If any corner is
// the next vertex then a is, so the pair 0, which would mean a restart, always comes from the table.
func (e *triangleEncoder) detached(a, b, c uint32) byte {
	corners, codes := [3]uint32{a, b, c}, [3]byte{explicitVertex, explicitVertex, explicitVertex}
	for i, vertex := range corners {
		if age := ageOf(&e.vertices, vertex, detachedVertexAges); i > 0 && age >= 0 {
			codes[i] = byte(age + 1)
		} else if vertex == e.next {
			codes[i], e.next = nextVertex, vertex+1
		}
	}
	code, pair := byte(explicitVertex), codes[1]<<4|codes[2]
	if codes[0] == nextVertex {
		code = tablePairs
		if at := slices.Index(e.table, pair); at >= 0 {
			code = byte(at)
		}
		if codes[1] != explicitVertex && codes[2] != explicitVertex {
			e.uses[pair]++
		}
	}
	if code >= tablePairs {
		e.extra = append(e.extra, pair)
	}
	for i, vertex := range corners {
		if codes[i] == explicitVertex {
			e.appendExplicit(vertex)
		}
		if codes[i] == explicitVertex || codes[i] == nextVertex {
			e.vertices.push(vertex)
		}
	}
	e.edges.push([2]uint32{b, a})
	return code
}

func (e *triangleEncoder) appendExplicit(vertex uint32) {
	e.extra, e.last = binary.AppendVarint(e.extra, int64(int32(vertex-e.last))), vertex
}
