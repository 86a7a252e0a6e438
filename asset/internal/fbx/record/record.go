// Package record reads the syntax of FBX: a tree of named records, each with a list of values.
//
// There is one form in memory, the binary file's own, to which text is translated. It is
// checked once, and then walked in place, so a record that nobody asks for costs nothing more.
package record

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"

	"github.com/sinew/sinew/asset/internal/intake"
)

// A File is a file whose syntax is sound.
type File struct {
	Version int  // Such as 7400. It is 0 for a text that does not say.
	IsText  bool // Text spells names and embedded files in its own way.

	load       *intake.Load
	data       []byte
	start      int // Of the first record.
	wordSize   int // Of each number in a record's header.
	bigEndian  bool
	inflater   inflater
	prefetched map[*byte]*prefetch // By where each array's header lies.
	err        error
}

// Root returns a record whose children are the file's sections.
func (f *File) Root() Record { return Record{file: f, children: f.start, end: len(f.data)} }

// Err returns the first error that [Array] has met.
func (f *File) Err() error { return f.err }

// A Record is a name, some values and further records. The zero value stands for a missing one, and has none of them.
type Record struct {
	Name []byte

	file          *File
	values        []byte
	children, end int // Offsets in the file.
}

// Exists reports whether the record is in the file.
func (r Record) Exists() bool { return r.file != nil }

// Size returns how many bytes its values and children take.
func (r Record) Size() int { return len(r.values) + r.end - r.children }

// Is reports whether the record has a name.
func (r Record) Is(name string) bool { return string(r.Name) == name }

// Children returns the records inside this one, in order.
func (r Record) Children() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for at := r.children; r.file != nil && r.file.startsRecord(at, r.end); {
			child := r.file.recordAt(at)
			if !yield(child) {
				return
			}
			at = child.end
		}
	}
}

// Child returns the first child with a name.
func (r Record) Child(name string) Record {
	for child := range r.Children() {
		if child.Is(name) {
			return child
		}
	}
	return Record{}
}

// Values returns the record's values, to be read in order.
func (r Record) Values() Values { return Values{r.file, r.values} }

// Int returns the first value as a whole number, or 0.
func (r Record) Int() int64 {
	values := r.Values()
	return values.Int()
}

// Bytes returns the first value if that is a string or raw bytes.
func (r Record) Bytes() []byte {
	values := r.Values()
	return values.Bytes()
}

// Values is what is left of a record's values. Reading past the last, or one of another type, gives zero.
type Values struct {
	file *File
	rest []byte
}

// More reports whether a value is left.
func (v *Values) More() bool { return len(v.rest) > 0 }

// Skip passes over some values.
func (v *Values) Skip(count int) {
	for range count {
		v.next()
	}
}

// Bytes reads a string or raw bytes. They are part of the file, and must not be changed.
func (v *Values) Bytes() []byte {
	kind, data := v.next()
	if kind != 'S' && kind != 'R' {
		return nil
	}
	return data[4:]
}

// Int reads a number of any type as a whole number.
func (v *Values) Int() int64 {
	kind, data := v.next()
	if kind == 'F' || kind == 'D' {
		return int64(v.file.float(data))
	}
	return v.file.integer(kind, data)
}

// Float reads a number of any type.
func (v *Values) Float() float64 {
	kind, data := v.next()
	if kind == 'F' || kind == 'D' {
		return v.file.float(data)
	}
	return float64(v.file.integer(kind, data))
}

func (v *Values) next() (kind byte, data []byte) {
	if len(v.rest) == 0 {
		return 0, nil
	}
	size := v.file.valueSize(v.rest)
	kind, data, v.rest = v.rest[0], v.rest[1:size], v.rest[size:]
	return kind, data
}

func (f *File) integer(kind byte, data []byte) int64 {
	switch kind {
	case 'B', 'C', 'Z':
		return int64(data[0])
	case 'Y':
		if f.bigEndian {
			return int64(int16(binary.BigEndian.Uint16(data)))
		}
		return int64(int16(binary.LittleEndian.Uint16(data)))
	case 'I':
		return int64(int32(f.uint32(data)))
	case 'L':
		return int64(f.uint64(data))
	}
	return 0
}

func (f *File) float(data []byte) float64 {
	if len(data) == 4 {
		return float64(math.Float32frombits(f.uint32(data)))
	}
	return math.Float64frombits(f.uint64(data))
}

func (f *File) uint32(data []byte) uint32 {
	if f.bigEndian {
		return bits.ReverseBytes32(binary.LittleEndian.Uint32(data))
	}
	return binary.LittleEndian.Uint32(data)
}

func (f *File) uint64(data []byte) uint64 {
	if f.bigEndian {
		return bits.ReverseBytes64(binary.LittleEndian.Uint64(data))
	}
	return binary.LittleEndian.Uint64(data)
}

// Version returns that of the record's file.
func (r Record) Version() int { return r.file.Version }
