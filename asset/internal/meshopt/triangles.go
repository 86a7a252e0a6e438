// Mode TRIANGLES: one code byte for each triangle says how to build it from recent
// edges, recent vertices and the next unused vertex. Whatever does not fit in that
// byte is in a run of extra data after the codes.

package meshopt

import (
	"errors"
	"fmt"
)

const (
	trianglesHeader = 0xe1
	codeTableSize   = 16

	// Two values of a half byte that names a vertex; the rest count back in the history.
	nextVertex     = 0
	explicitVertex = 15
)

var errNoHistory = errors.New("it reuses an edge or vertex from before the start")

// A history remembers the last 16 items that were pushed.
type history[T any] struct {
	items  [16]T
	pushed uint
}

func (h *history[T]) push(item T) {
	h.items[h.pushed%16] = item
	h.pushed++
}

// recall returns the item that was pushed age items before the newest.
func (h *history[T]) recall(age byte) (item T, ok bool) {
	return h.items[(h.pushed-1-uint(age))%16], uint(age) < h.pushed
}

type triangleDecoder struct {
	extra    []byte
	table    []byte // Common pairs of half bytes for a triangle's second and third vertex.
	edges    history[[2]uint32]
	vertices history[uint32]
	next     uint32 // The first vertex not used yet.
	last     uint32 // The latest explicit vertex.
	err      error
}

func decodeTriangles(dst []byte, stride int, src []byte) error {
	count := len(dst) / stride
	if count%3 != 0 {
		return fmt.Errorf("mode TRIANGLES needs a count that is a multiple of 3, not %d", count)
	}
	body, table, err := splitStream(src, trianglesHeader, codeTableSize)
	if err != nil {
		return err
	}
	if len(body) < count/3 {
		return errShort
	}
	if !validCodeTable(table) {
		return errors.New("the code table at the end of the data is invalid")
	}
	d := triangleDecoder{extra: body[count/3:], table: table}
	for i, code := range body[:count/3] {
		var a, b, c uint32
		if code < 0xf0 {
			a, b, c = d.attachedTriangle(code>>4, code&15)
		} else {
			a, b, c = d.detachedTriangle(code & 15)
		}
		if d.err != nil {
			return fmt.Errorf("triangle %d: %w", i, d.err)
		}
		d.edges.push([2]uint32{c, b})
		d.edges.push([2]uint32{a, c})
		putIndex(dst[3*i*stride:], stride, a)
		putIndex(dst[(3*i+1)*stride:], stride, b)
		putIndex(dst[(3*i+2)*stride:], stride, c)
	}
	if len(d.extra) > 0 {
		return errLeftover
	}
	return nil
}

func validCodeTable(table []byte) bool {
	for _, pair := range table {
		if pair>>4 == explicitVertex || pair&15 == explicitVertex {
			return false
		}
	}
	return table[14] == 0 && table[15] == 0
}

// attachedTriangle decodes a triangle that shares a recent edge.
func (d *triangleDecoder) attachedTriangle(edgeAge, third byte) (a, b, c uint32) {
	edge, ok := d.edges.recall(edgeAge)
	if !ok {
		d.err = errNoHistory
	}
	switch third {
	case nextVertex, explicitVertex:
		c = d.vertex(third)
	case 13:
		d.last--
		c = d.last
	case 14:
		d.last++
		c = d.last
	default:
		return edge[0], edge[1], d.recallVertex(third)
	}
	d.vertices.push(c)
	return edge[0], edge[1], c
}

// detachedTriangle decodes a triangle that shares no recent edge.
func (d *triangleDecoder) detachedTriangle(code byte) (a, b, c uint32) {
	first, pair := byte(nextVertex), d.table[code]
	if code >= 14 {
		if len(d.extra) == 0 {
			d.err = errShort
			return 0, 0, 0
		}
		pair, d.extra = d.extra[0], d.extra[1:]
		if pair == 0 { // The table would have held this pair, so it is free to mean a restart.
			d.next = 0
		}
		if code == explicitVertex {
			first = explicitVertex
		}
	}
	second, third := pair>>4, pair&15
	a, b, c = d.vertex(first), d.vertex(second), d.vertex(third)
	d.vertices.push(a)
	if second == nextVertex || second == explicitVertex {
		d.vertices.push(b)
	}
	if third == nextVertex || third == explicitVertex {
		d.vertices.push(c)
	}
	d.edges.push([2]uint32{b, a})
	return a, b, c
}

// vertex returns the vertex that a half byte names.
func (d *triangleDecoder) vertex(code byte) uint32 {
	switch code {
	case nextVertex:
		d.next++
		return d.next - 1
	case explicitVertex:
		delta, rest, err := readVarint(d.extra)
		if err != nil {
			d.err = err
		}
		d.extra = rest
		d.last += unzigzag(delta)
		return d.last
	}
	return d.recallVertex(code - 1)
}

func (d *triangleDecoder) recallVertex(age byte) uint32 {
	vertex, ok := d.vertices.recall(age)
	if !ok {
		d.err = errNoHistory
	}
	return vertex
}
