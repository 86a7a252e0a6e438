// Prediction of texture coordinates: a triangle is guessed to have the same shape in the
// texture as in space. That leaves two places for its tip, and a flag picks the side.

package draco

import (
	"errors"
	"math/bits"
	"slices"
)

func (p *prediction) readTexCoords() predictor {
	count := p.uint(4)
	changes := p.flagDecoder()
	if int64(count) > int64(p.entryCount) {
		p.fail(errors.New("there are more orientation flags than values"))
		return nil
	}
	sides := make([]int8, count) // Each is 1 or -1, and the last is used first.
	side := int8(1)
	for i := range sides {
		if !changes.next() {
			side = -side
		}
		sides[i] = side
	}
	nextSide := func() int64 {
		if len(sides) == 0 {
			p.fail(errors.New("there are too few orientation flags"))
			return 0
		}
		last := sides[len(sides)-1]
		sides = sides[:len(sides)-1]
		return int64(last)
	}
	return func(guess []int32, entry int) {
		tip := p.corners[entry]
		if from := p.entryAt(tip.next()); from >= entry {
			p.previous(guess, entry)
		} else if p.entryAt(tip.previous()) >= entry || !p.similarTriangle(guess, tip, nextSide) {
			copy(guess, p.value(from))
		}
	}
}

// similarTriangle guesses the value at tip from those at the ends of the edge that it
// faces. It reports false if that edge has no length, in the texture or in space.
func (p *prediction) similarTriangle(guess []int32, tip corner, nextSide func() int64) bool {
	from, to := p.value(p.entryAt(tip.next())), p.value(p.entryAt(tip.previous()))
	origin := p.position(tip.next())
	base := p.position(tip.previous()).minus(origin)
	baseSquared := base.dot(base)
	if slices.Equal(from, to) || baseSquared == 0 {
		return false
	}
	// The tip's distances along and across the base, both times the base's length.
	toTip := p.position(tip).minus(origin)
	along := toTip.dot(base)
	height := toTip.minus(base.times(along).over(baseSquared))
	across := int64(squareRoot(uint64(height.dot(height)*baseSquared))) * nextSide()

	u, v := int64(from[0]), int64(from[1])
	du, dv := int64(to[0])-u, int64(to[1])-v
	guess[0] = int32((u*baseSquared + du*along + dv*across) / baseSquared)
	guess[1] = int32((v*baseSquared + dv*along - du*across) / baseSquared)
	return true
}

// squareRoot rounds down, by Newton's method. The format fixes the method, since
// its squares can overflow for the largest numbers.
func squareRoot(n uint64) uint64 {
	if n == 0 {
		return 0
	}
	root := uint64(1) << (bits.Len64(n) / 2)
	for {
		if root = (root + n/root) / 2; root*root <= n {
			return root
		}
	}
}
