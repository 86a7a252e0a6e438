package heap

import "math/rand/v2"

type span struct{ offset, size int }

func (s span) end() int { return s.offset + s.size }

// holes is a treap of free ranges, ordered by offset. Each node knows the
// largest range beneath it, which steers the search for the first fit.
type holes struct {
	nodes  []node // Index 0 is the empty tree.
	root   int32
	unused int32    // Spare nodes, chained through left.
	random rand.PCG // Priorities shape the tree, and never the offsets handed out.
}

type node struct {
	span
	largest     int
	left, right int32
	priority    uint32
}

// firstFit returns the lowest hole of at least the given size.
func (t *holes) firstFit(size int) (hole span, ok bool) {
	if t.root == 0 || t.nodes[t.root].largest < size {
		return span{}, false
	}
	for n := &t.nodes[t.root]; ; {
		switch {
		case t.nodes[n.left].largest >= size:
			n = &t.nodes[n.left]
		case n.size >= size:
			return n.span, true
		default:
			n = &t.nodes[n.right]
		}
	}
}

// around returns the nearest hole on each side of offset, of size 0 if there is none.
func (t *holes) around(offset int) (before, after span) {
	for at := t.root; at != 0; {
		if n := &t.nodes[at]; n.offset < offset {
			before, at = n.span, n.right
		} else {
			after, at = n.span, n.left
		}
	}
	return before, after
}

func (t *holes) insert(hole span) {
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, node{})
	}
	at := t.unused
	if at == 0 {
		at = int32(len(t.nodes))
		t.nodes = append(t.nodes, node{})
	}
	t.unused = t.nodes[at].left
	t.nodes[at] = node{span: hole, largest: hole.size, priority: uint32(t.random.Uint64())}
	low, high := t.split(t.root, hole.offset)
	t.root = t.join(t.join(low, at), high)
}

// replace shrinks the hole at offset to a part of itself, or removes it if the part is empty.
func (t *holes) replace(offset int, part span) { t.root = t.replaceIn(t.root, offset, part) }

func (t *holes) replaceIn(at int32, offset int, part span) int32 {
	switch n := &t.nodes[at]; {
	case offset < n.offset:
		n.left = t.replaceIn(n.left, offset, part)
	case offset > n.offset:
		n.right = t.replaceIn(n.right, offset, part)
	case part.size > 0:
		n.span = part
	default:
		rest := t.join(n.left, n.right)
		n.left, t.unused = t.unused, at
		return rest
	}
	return t.measure(at)
}

// split parts a tree into the holes below offset and the others.
func (t *holes) split(at int32, offset int) (low, high int32) {
	if at == 0 {
		return 0, 0
	}
	n := &t.nodes[at]
	if n.offset < offset {
		n.right, high = t.split(n.right, offset)
		return t.measure(at), high
	}
	low, n.left = t.split(n.left, offset)
	return low, t.measure(at)
}

// join is the inverse of split.
func (t *holes) join(low, high int32) int32 {
	if low == 0 || high == 0 {
		return max(low, high)
	}
	l, h := &t.nodes[low], &t.nodes[high]
	if l.priority > h.priority {
		l.right = t.join(l.right, high)
		return t.measure(low)
	}
	h.left = t.join(low, h.left)
	return t.measure(high)
}

func (t *holes) measure(at int32) int32 {
	n := &t.nodes[at]
	n.largest = max(n.size, t.nodes[n.left].largest, t.nodes[n.right].largest)
	return at
}
