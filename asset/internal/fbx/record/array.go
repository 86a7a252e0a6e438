package record

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// A Number is what an array holds.
type Number interface {
	uint8 | int32 | int64 | float32 | float64
}

// Array returns a record's array, or else its list of numbers, as any type. If that is damaged or
// over the limits, it returns nothing and sets [File.Err], as it does for every array from then on.
func Array[T Number](r Record) []T {
	if len(r.values) == 0 || r.file.err != nil {
		return nil
	}
	numbers, err := readArray[T](r)
	if err != nil {
		r.file.err = fmt.Errorf("%.40s: %w", r.Name, err)
	}
	return numbers
}

// Stored returns a record's values as the file has them. Arrays with the same bytes are the same.
func (r Record) Stored() []byte { return r.values }

// IsEmpty reports whether a record has no values, or an array with no numbers.
func (r Record) IsEmpty() bool {
	return len(r.values) == 0 || elementSizes[r.values[0]] > 0 && r.file.uint32(r.values[1:]) == 0
}

// HoldsIntegers reports whether a record is an array of whole numbers.
func (r Record) HoldsIntegers() bool {
	return len(r.values) > 0 && (r.values[0] == 'i' || r.values[0] == 'l')
}

func readArray[T Number](r Record) ([]T, error) {
	values := r.Values()
	switch kind, data := values.next(); kind {
	case 'b', 'c':
		return decodeAs[uint8, T](r.file, data)
	case 'i':
		return decodeAs[int32, T](r.file, data)
	case 'l':
		return decodeAs[int64, T](r.file, data)
	case 'f':
		return decodeAs[float32, T](r.file, data)
	case 'd':
		return decodeAs[float64, T](r.file, data)
	}
	if err := r.file.load.Reserve(len(r.values), 8); err != nil {
		return nil, err
	}
	var numbers []T
	for values = r.Values(); values.More(); {
		numbers = append(numbers, T(values.Float()))
	}
	return numbers, nil
}

func decodeAs[Stored, T Number](f *File, data []byte) ([]T, error) {
	stored, err := decode[Stored](f, data)
	if same, ok := any(stored).([]T); ok || err != nil {
		return same, err
	}
	if err := f.load.Reserve(len(stored), int(unsafe.Sizeof(T(0)))); err != nil {
		return nil, err
	}
	converted := make([]T, len(stored))
	for i, number := range stored {
		converted[i] = T(number)
	}
	return converted, nil
}

// The encodings of an array.
const (
	plain    = 0
	deflated = 1
)

// bestRatio is more than DEFLATE can achieve, so a few bytes cannot claim a lot of memory.
const bestRatio = 1040

// An array is one that is within the limits.
type array struct {
	stream     []byte
	size       int // Once decoded.
	compressed bool
}

func (f *File) admit(data []byte, elementSize int) (array, error) {
	count, encoding, stream := int64(f.uint32(data)), f.uint32(data[4:]), data[arrayHeaderSize:]
	if err := f.load.Reserve(int(min(count, math.MaxInt32)), elementSize); err != nil {
		return array{}, err
	}
	switch size := count * int64(elementSize); {
	case count == 0:
		return array{}, nil
	case encoding != plain && encoding != deflated:
		return array{}, fmt.Errorf("the array is damaged: its encoding is %d", encoding)
	case encoding == plain && size > int64(len(stream)), size > bestRatio*int64(len(stream)), count > math.MaxInt32:
		return array{}, fmt.Errorf("the array is damaged: %d bytes cannot hold its %d numbers", len(stream), count)
	default:
		return array{stream, int(size), encoding == deflated}, nil
	}
}

// bytesOf returns an array's numbers in the file's byte order, in memory that is the caller's own.
func (f *File) bytesOf(data []byte, elementSize int) ([]byte, error) {
	p := f.prefetched[&data[0]]
	delete(f.prefetched, &data[0])
	if p == nil {
		a, err := f.admit(data, elementSize)
		if err != nil {
			return nil, err
		}
		if !a.compressed {
			return append(alignedBytes(a.size)[:0], a.stream[:a.size]...), nil
		}
		p = &prefetch{array: a}
	}
	p.run(&f.inflater)
	if p.err != nil {
		return nil, fmt.Errorf("the compressed array is damaged: %w", p.err)
	}
	memory := p.memory
	p.memory = nil
	return memory, nil
}

func decode[T Number](f *File, data []byte) ([]T, error) {
	size := int(unsafe.Sizeof(T(0)))
	memory, err := f.bytesOf(data, size)
	if len(memory) == 0 {
		return nil, err
	}
	if f.bigEndian != cpu.IsBigEndian {
		for number := range slices.Chunk(memory, size) {
			slices.Reverse(number)
		}
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), len(memory)/size), nil
}
