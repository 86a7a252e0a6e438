// The two codings of Edgebreaker's moves: a fixed prefix code, and entropy coding
// by the valence of the gate's vertex (after Szymczak, 2002).

package draco

import "errors"

const (
	standardCoding = 0
	valenceCoding  = 2
)

// A move says how a triangle joins the surface. The letters are those of the papers.
type move uint32

const (
	moveClose move = iota // C
	moveMerge             // S
	moveLeft              // L
	moveRight             // R
	moveStart             // E
)

type moveSource interface {
	// next returns the move at a gate whose vertex has the given valence,
	// which is 0 before the first move.
	next(valence int32) (m move, ok bool)
}

type standardMoves struct{ bitReader }

func (r *reader) standardMoves() *standardMoves {
	return &standardMoves{bitReader{source: &reader{data: r.block()}}}
}

func (s *standardMoves) next(int32) (m move, ok bool) {
	if s.bits(1) == 1 {
		m = moveMerge + move(s.bits(2))
	}
	return m, s.source.err == nil
}

const minValence, maxValence = 2, 7

// valenceMoves holds a list of moves for each valence, last move first.
type valenceMoves [maxValence - minValence + 1][]int32

func (r *reader) valenceMoves(total int) *valenceMoves {
	var lists valenceMoves
	for i := range lists {
		count := r.count()
		if total -= count; total < 0 {
			r.fail(errors.New("there are more moves than declared"))
			break
		}
		lists[i] = make([]int32, count)
		r.symbols(lists[i], 1)
	}
	return &lists
}

func (v *valenceMoves) next(valence int32) (m move, ok bool) {
	if valence < minValence {
		return moveStart, true
	}
	list := &v[min(valence, maxValence)-minValence]
	last := len(*list) - 1
	if last < 0 {
		return 0, false
	}
	m, *list = move((*list)[last]), (*list)[:last]
	return m, m <= moveStart
}
