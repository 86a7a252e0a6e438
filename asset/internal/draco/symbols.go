// Lists of unsigned numbers. Either each is an entropy-coded symbol, or each vector
// has an entropy-coded bit width and its components follow as plain bits.

package draco

import "fmt"

// symbols fills dst, whose length is a multiple of components, with 32-bit patterns.
func (r *reader) symbols(dst []int32, components int) {
	const tagged, direct = 0, 1
	if len(dst) == 0 {
		return
	}
	switch scheme := r.uint8(); scheme {
	case tagged:
		r.taggedSymbols(dst, components)
	case direct:
		r.directSymbols(dst)
	default:
		r.fail(fmt.Errorf("unknown symbol coding %d", scheme))
	}
}

func (r *reader) taggedSymbols(dst []int32, components int) {
	const tagWidth = 5
	widths := r.symbolDecoder(tagWidth)
	packed := bitReader{source: r}
	for ; len(dst) > 0 && r.err == nil; dst = dst[components:] {
		width := widths.next()
		if width > 32 {
			r.fail(errTooLarge)
			return
		}
		for i := range components {
			dst[i] = int32(packed.bits(width))
		}
	}
}

func (r *reader) directSymbols(dst []int32) {
	symbols := r.symbolDecoder(int(r.uint8()))
	for i := 0; i < len(dst) && r.err == nil; i++ {
		dst[i] = int32(symbols.next())
	}
}
