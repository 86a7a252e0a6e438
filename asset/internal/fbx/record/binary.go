package record

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/sinew/sinew/asset/internal/intake"
)

// A binary file starts with the magic, two bytes, a byte that is 1 for big-endian numbers, and the version.
//
// A record's header is three words (the offset of its end, the count of its values, and
// their size) and a byte for the length of its name. A header of zeros ends a list of records.
const (
	magic          = "Kaydara FBX Binary  "
	fileHeaderSize = len(magic) + 3 + 4
	firstWideWords = 7500 // The version from which a word has 8 bytes.
)

// IsBinary reports whether a file starts as binary FBX does.
func IsBinary(data []byte) bool { return bytes.HasPrefix(data, []byte("Kaydara FBX")) }

// ParseBinary checks a binary file, and refers to data.
func ParseBinary(load *intake.Load, data []byte) (*File, error) {
	if len(data) < fileHeaderSize {
		return nil, errors.New("the FBX is cut short inside its header")
	}
	if !bytes.HasPrefix(data, []byte(magic+"\x00\x1a")) {
		return nil, errors.New("the binary FBX is damaged, as if it had been saved or copied as text; export or copy it again")
	}
	f := &File{load: load, data: data, start: fileHeaderSize, wordSize: 4, bigEndian: data[len(magic)+2] == 1}
	f.Version = int(int32(f.uint32(data[len(magic)+3:])))
	if f.Version >= firstWideWords {
		f.wordSize = 8
	}
	last, err := f.checkRecords(f.start, len(data), 1)
	if err == nil && len(data)-last < f.headerSize() {
		err = fmt.Errorf("the FBX is cut short at byte %d, before the end of its sections", len(data))
	}
	return f, err
}

func (f *File) headerSize() int { return 3*f.wordSize + 1 }

func (f *File) word(at int) uint64 {
	if f.wordSize == 4 {
		return uint64(f.uint32(f.data[at:]))
	}
	return f.uint64(f.data[at:])
}

func (f *File) startsRecord(at, limit int) bool { return at+f.headerSize() <= limit && f.word(at) != 0 }

func (f *File) recordAt(at int) Record {
	name := at + f.headerSize()
	values := name + int(f.data[name-1])
	children := values + int(f.word(at+2*f.wordSize))
	return Record{Name: f.data[name:values], file: f, values: f.data[values:children], children: children, end: int(f.word(at))}
}

// checkRecords proves that a list of records can be walked, and returns where it ends.
func (f *File) checkRecords(at, limit, depth int) (int, error) {
	for f.startsRecord(at, limit) {
		if depth > f.load.Limits.NestingDepth {
			return 0, intake.Within(depth, f.load.Limits.NestingDepth, "levels of nesting", "NestingDepth")
		}
		end, size := f.word(at), f.word(at+2*f.wordSize)
		values := uint64(at+f.headerSize()) + uint64(f.data[at+f.headerSize()-1])
		if depth == 1 && end > uint64(limit) {
			return 0, fmt.Errorf("the FBX is cut short: the section at byte %d needs %d bytes, and the file has %d", at, end, limit)
		}
		if end > uint64(limit) || values > end || size > end-values {
			return 0, fmt.Errorf("the FBX is damaged at byte %d: a record does not fit where it lies", at)
		}
		r := f.recordAt(at)
		if !f.holdsWholeValues(r.values) {
			return 0, fmt.Errorf("the FBX is damaged at byte %d: a value of %.40q is cut short, or of no known type", at, r.Name)
		}
		if r.children < r.end {
			if _, err := f.checkRecords(r.children, r.end, depth+1); err != nil {
				return 0, err
			}
		}
		at = r.end
	}
	return at, nil
}

func (f *File) holdsWholeValues(values []byte) bool {
	for len(values) > 0 {
		size := f.valueSize(values)
		if size == 0 || size > int64(len(values)) {
			return false
		}
		values = values[size:]
	}
	return true
}

var (
	scalarSizes  = [256]uint8{'B': 1, 'C': 1, 'Z': 1, 'Y': 2, 'I': 4, 'F': 4, 'L': 8, 'D': 8}
	elementSizes = [256]uint8{'b': 1, 'c': 1, 'i': 4, 'f': 4, 'l': 8, 'd': 8}
)

// arrayHeaderSize is that of an array's count, its encoding and its stored size.
const arrayHeaderSize = 12

// valueSize returns the size of the value that starts some bytes, its type included, or 0 if that cannot be told.
func (f *File) valueSize(value []byte) int64 {
	switch kind := value[0]; {
	case scalarSizes[kind] > 0:
		return 1 + int64(scalarSizes[kind])
	case (kind == 'S' || kind == 'R') && len(value) >= 5:
		return 5 + int64(f.uint32(value[1:]))
	case elementSizes[kind] > 0 && len(value) > arrayHeaderSize:
		return 1 + arrayHeaderSize + int64(f.uint32(value[9:]))
	}
	return 0
}
