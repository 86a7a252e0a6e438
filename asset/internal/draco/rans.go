// Entropy coding with asymmetric numeral systems (Duda, 2013): one coder for single
// flags and one for symbols with a table of frequencies. Both read their bytes backwards.

package draco

import (
	"errors"
	"math/bits"
)

var (
	errEntropy     = errors.New("entropy-coded data is corrupt")
	errFrequencies = errors.New("a table of symbol frequencies is corrupt")
)

// An ansState is the number that values are drawn from, and the bytes that refill it.
type ansState struct {
	owner *reader // Takes the errors.
	data  []byte
	state uint32
	floor uint32
}

// ansState reads a block that ends with the first state, whose top two bits give its length.
func (r *reader) ansState(floor uint32) ansState {
	s := ansState{owner: r, state: floor, floor: floor}
	data := r.block()
	if len(data) == 0 || int(data[len(data)-1]>>6) >= len(data) {
		r.fail(errEntropy)
		return s
	}
	size := int(data[len(data)-1]>>6) + 1
	s.data = data[:len(data)-size]
	tail := reader{data: data[len(s.data):]}
	s.state += tail.uint(size) & (1<<(8*size-2) - 1)
	return s
}

func (s *ansState) refill() {
	for s.state < s.floor {
		last := len(s.data) - 1
		if last < 0 {
			s.owner.fail(errEntropy)
			s.state = s.floor
			return
		}
		s.state, s.data = s.state<<8|uint32(s.data[last]), s.data[:last]
	}
}

// A flagDecoder gives flags that all have the same chance of being set.
type flagDecoder struct {
	ansState
	chance uint32 // Out of 256.
}

func (r *reader) flagDecoder() flagDecoder {
	chance := 256 - uint32(r.uint8())
	return flagDecoder{r.ansState(4096), chance}
}

func (d *flagDecoder) next() bool {
	d.refill()
	whole, slot := d.state>>8, d.state&255
	if slot < d.chance {
		d.state = whole*d.chance + slot
		return true
	}
	d.state -= (whole + 1) * d.chance
	return false
}

// A symbolRange is the run of slots that stands for a symbol. Its size is the symbol's frequency.
type symbolRange struct {
	symbol, start, size uint32
}

// A symbolDecoder gives symbols whose frequencies add up to 1<<precision.
type symbolDecoder struct {
	ansState
	precision int
	ranges    []symbolRange

	// Where to start looking in ranges for slot>>shift. Its length follows the number
	// of symbols, so that a few bytes of input cannot ask for a million entries.
	shortcuts []uint32
	shift     int
}

// symbolDecoder reads a coder for symbols of about width bits. It returns nil if the reader fails.
func (r *reader) symbolDecoder(width int) *symbolDecoder {
	d := &symbolDecoder{precision: min(max(3*width/2, 12), 20)}
	d.ranges = r.symbolRanges(1 << d.precision)
	d.ansState = r.ansState(4 << d.precision)
	if r.err != nil {
		return nil
	}
	d.shift = max(d.precision-bits.Len(uint(len(d.ranges)))-4, 0)
	d.shortcuts = make([]uint32, 1<<(d.precision-d.shift))
	var index uint32
	for i := range d.shortcuts {
		index = d.find(uint32(i)<<d.shift, index)
		d.shortcuts[i] = index
	}
	return d
}

// symbolRanges reads the frequencies of the symbols, and leaves out those that never occur.
func (r *reader) symbolRanges(slots uint32) (ranges []symbolRange) {
	const runOfZeros = 3
	var start uint32
	count := uint32(r.count())
	for symbol := uint32(0); symbol < count && start <= slots && r.err == nil; symbol++ {
		first := uint32(r.uint8())
		if first&3 == runOfZeros {
			symbol += first >> 2
		} else if size := first>>2 | r.uint(int(first&3))<<6; size > 0 {
			ranges = append(ranges, symbolRange{symbol, start, size})
			start += size
		}
	}
	if start != slots {
		r.fail(errFrequencies)
	}
	return ranges
}

// find returns the index of the range that holds slot, which is not before from.
func (d *symbolDecoder) find(slot, from uint32) uint32 {
	for slot-d.ranges[from].start >= d.ranges[from].size {
		from++
	}
	return from
}

func (d *symbolDecoder) next() uint32 {
	d.refill()
	slot := d.state & (1<<d.precision - 1)
	found := d.ranges[d.find(slot, d.shortcuts[slot>>d.shift])]
	d.state = d.state>>d.precision*found.size + slot - found.start
	return found.symbol
}
