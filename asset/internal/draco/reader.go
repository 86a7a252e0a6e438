// The stream's plain values: little-endian numbers, variable-length numbers and packed bits.

package draco

import (
	"encoding/binary"
	"errors"
	"math"
)

var (
	errShort    = errors.New("the data ends early")
	errTooLarge = errors.New("a number is too large")
)

// A reader keeps its first error and gives zeros from then on.
type reader struct {
	data []byte
	err  error
}

func (r *reader) fail(err error) {
	r.data, r.err = nil, r.cause(err)
}

// cause returns the reader's own error if it has one, since err then only follows from it.
func (r *reader) cause(err error) error {
	if r.err != nil {
		return r.err
	}
	return err
}

// bytes returns the next count bytes, or nil if there are fewer.
func (r *reader) bytes(count int) []byte {
	if count > len(r.data) {
		r.fail(errShort)
		return nil
	}
	taken := r.data[:count]
	r.data = r.data[count:]
	return taken
}

// uint reads a number of up to 4 bytes.
func (r *reader) uint(size int) (value uint32) {
	for i, b := range r.bytes(size) {
		value |= uint32(b) << (8 * i)
	}
	return value
}

func (r *reader) uint8() uint8     { return uint8(r.uint(1)) }
func (r *reader) int32() int32     { return int32(r.uint(4)) }
func (r *reader) float32() float32 { return math.Float32frombits(r.uint(4)) }

// varint reads a variable-length number that is at most limit.
func (r *reader) varint(limit uint32) uint32 {
	value, size := binary.Uvarint(r.data)
	switch {
	case size == 0:
		r.fail(errShort)
	case size < 0 || value > uint64(limit):
		r.fail(errTooLarge)
	default:
		r.data = r.data[size:]
		return uint32(value)
	}
	return 0
}

// count reads a variable-length number that fits an int on every platform.
func (r *reader) count() int {
	return int(r.varint(math.MaxInt32))
}

// block reads a length and then that many bytes.
func (r *reader) block() []byte {
	return r.bytes(r.count())
}

// A bitReader takes bits from the low end of each byte first. Once it is dropped,
// its source goes on from the next whole byte.
type bitReader struct {
	source  *reader
	pending uint64
	count   uint32
}

// bits reads a number of up to 32 bits.
func (b *bitReader) bits(count uint32) uint32 {
	for ; b.count < count; b.count += 8 {
		b.pending |= uint64(b.source.uint8()) << b.count
	}
	value := b.pending & (1<<count - 1)
	b.pending >>= count
	b.count -= count
	return uint32(value)
}
