// Parallelogram prediction (Touma and Gotsman, 1998): a value is guessed to complete a
// parallelogram with the known triangle across the edge. The multiple form averages up
// to four of these, less those that the encoder flagged as creases.

package draco

import "errors"

const maxParallelograms = 4

func (p *prediction) parallelogram(guess []int32, entry int) {
	clear(guess)
	if across, ok := p.knownTriangle(p.corners[entry], entry); ok {
		p.addParallelogram(guess, across)
	} else {
		p.previous(guess, entry)
	}
}

// knownTriangle returns the corner opposite c, if its whole face comes before entry.
func (p *prediction) knownTriangle(c corner, entry int) (across corner, ok bool) {
	across = p.opposite[c]
	return across, across != noCorner && max(p.entryAt(across), p.entryAt(across.next()), p.entryAt(across.previous())) < entry
}

func (p *prediction) addParallelogram(sum []int32, far corner) {
	a, b, c := p.value(p.entryAt(far.next())), p.value(p.entryAt(far.previous())), p.value(p.entryAt(far))
	for i := range sum {
		sum[i] += a[i] + b[i] - c[i]
	}
}

func (p *prediction) readMultiParallelogram() predictor {
	// Vertices with the same number of parallelograms share a list of flags.
	var creases [maxParallelograms]struct {
		flagDecoder
		left int
	}
	for i := range creases {
		if creases[i].left = p.count(); creases[i].left > 0 {
			creases[i].flagDecoder = p.flagDecoder()
		}
	}
	return func(guess []int32, entry int) {
		triangles := make([]corner, 0, maxParallelograms)
		for c := range p.around(p.corners[entry]) {
			if across, ok := p.knownTriangle(c, entry); ok {
				if triangles = append(triangles, across); len(triangles) == maxParallelograms {
					break
				}
			}
		}
		clear(guess)
		var used int32
		for _, across := range triangles {
			flags := &creases[len(triangles)-1]
			if flags.left--; flags.left < 0 {
				p.fail(errors.New("there are too few crease flags"))
			} else if !flags.next() {
				p.addParallelogram(guess, across)
				used++
			}
		}
		if used == 0 {
			p.previous(guess, entry)
			return
		}
		for i := range guess {
			guess[i] /= used
		}
	}
}
