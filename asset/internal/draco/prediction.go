// Prediction. Integers are stored as corrections: a predictor guesses each value from
// those before it, and a transform combines the guess with the correction. Arithmetic
// wraps around, as it does in the encoder.

package draco

import (
	"errors"
	"fmt"
)

// Prediction schemes. Encoders do not write 2 or 3 in this version of the stream.
const (
	predictNothing            = -2
	predictPrevious           = 0
	predictParallelogram      = 1
	predictMultiParallelogram = 4
	predictTexCoords          = 5
	predictNormals            = 6
)

// Transforms.
const (
	wrapTransform       = 1
	octahedronTransform = 3
)

// A predictor sets guess for an entry. It is called for each entry in turn.
type predictor func(guess []int32, entry int)

// A transform turns a correction into the value, in place.
type transform interface {
	correct(correction, guess []int32)
}

// A prediction is an attribute's integers while they turn from corrections into values.
type prediction struct {
	*decoder
	*order
	values     []int32
	components int
}

func (p *prediction) value(entry int) []int32 {
	return p.values[entry*p.components:][:p.components]
}

// position returns the quantised position at a corner.
func (p *prediction) position(c corner) vector {
	v := p.positions[p.mesh.Indices[c]]
	return vector{int64(v[0]), int64(v[1]), int64(v[2])}
}

// readIntegers returns the attribute's integers, entry by entry.
func (d *decoder) readIntegers(a *storedAttribute, o *order) []int32 {
	p := prediction{decoder: d, order: o, components: a.Components}
	wantTransform := uint8(wrapTransform)
	if a.storage == storedAsNormals {
		p.components, wantTransform = 2, octahedronTransform
	}
	scheme := int8(d.uint8())
	if scheme != predictNothing {
		if kind := d.uint8(); kind != wantTransform {
			d.fail(fmt.Errorf("prediction transform %d is not supported for this attribute", kind))
		}
	}
	p.values = make([]int32, o.entryCount*p.components)
	d.corrections(p.values, p.components)
	if scheme == predictNothing || wantTransform == wrapTransform {
		for i, value := range p.values { // The sign is in the lowest bit.
			p.values[i] = int32(uint32(value)>>1) ^ -(value & 1)
		}
	}
	if scheme != predictNothing {
		p.run(scheme, wantTransform)
	}
	return p.values
}

func (r *reader) corrections(dst []int32, components int) {
	if entropyCoded := r.uint8() != 0; entropyCoded {
		r.symbols(dst, components)
		return
	}
	size := int(r.uint8())
	if size > 4 {
		r.fail(errTooLarge)
	}
	for i := range dst {
		dst[i] = int32(r.uint(size))
	}
}

func (p *prediction) run(scheme int8, kind uint8) {
	if err := p.check(scheme, kind); err != nil {
		p.fail(err)
		return
	}
	predict := predictor(p.previous)
	switch scheme {
	case predictParallelogram:
		predict = p.parallelogram
	case predictMultiParallelogram:
		predict = p.readMultiParallelogram()
	case predictTexCoords:
		predict = p.readTexCoords()
	}
	var t transform
	if kind == wrapTransform {
		t = p.readWrap()
	} else {
		o := p.readOctahedron()
		if scheme == predictNormals { // The one scheme whose data comes after the transform's.
			predict = p.readNormals(o)
		}
		t = o
	}
	guess := make([]int32, p.components)
	for entry := 0; entry < p.entryCount && p.err == nil; entry++ {
		predict(guess, entry)
		t.correct(p.value(entry), guess)
	}
}

// check returns an error if the scheme cannot work on this attribute.
func (p *prediction) check(scheme int8, kind uint8) error {
	var suits bool
	switch scheme {
	case predictPrevious:
		return nil
	case predictParallelogram, predictMultiParallelogram:
		suits = kind == wrapTransform
	case predictTexCoords:
		suits = kind == wrapTransform && p.components == 2
	case predictNormals:
		if kind == wrapTransform { // Draco's encoder writes this, and its decoder returns noise.
			return errors.New("integer normals are damaged at compression levels above 6; use a lower level or float normals")
		}
		suits = true
	}
	if !suits || p.traversal == nil {
		return fmt.Errorf("prediction scheme %d is not supported for this attribute", scheme)
	}
	if (scheme == predictTexCoords || scheme == predictNormals) && p.positions == nil {
		return errors.New("it is predicted from quantised positions, but none come before it")
	}
	return nil
}

// previous guesses that nothing has changed. The other predictors fall back on it.
func (p *prediction) previous(guess []int32, entry int) {
	if entry == 0 {
		clear(guess)
	} else {
		copy(guess, p.value(entry-1))
	}
}

// A wrap is the transform for values in a range, whose corrections take the short way round it.
type wrap struct{ low, high int32 }

func (r *reader) readWrap() wrap {
	w := wrap{r.int32(), r.int32()}
	if w.low > w.high {
		r.fail(fmt.Errorf("the range of values from %d to %d is empty", w.low, w.high))
	}
	return w
}

func (w wrap) correct(correction, guess []int32) {
	span := w.high - w.low + 1
	for i, guessed := range guess {
		value := min(max(guessed, w.low), w.high) + correction[i]
		if value > w.high {
			value -= span
		} else if value < w.low {
			value += span
		}
		correction[i] = value
	}
}
