package record

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/klauspost/compress/zlib"
)

// A prefetch is a compressed array that another goroutine may inflate before it is asked for.
type prefetch struct {
	array
	once   sync.Once
	memory []byte
	err    error
}

func (p *prefetch) run(z *inflater) {
	p.once.Do(func() { p.memory, p.err = z.inflate(p.array) })
}

// Prefetch inflates some records' arrays on the other cores, until stop is called. It goes through them
// backwards, so a caller that reads them in order shares the work and seldom waits. Inflating is half of loading a mesh.
func (f *File) Prefetch(records []Record) (stop func()) {
	const worthwhile = 256 // Bytes of a stream.
	var queue []*prefetch
	f.prefetched = map[*byte]*prefetch{}
	for _, r := range records {
		values := r.Values()
		kind, data := values.next()
		if elementSizes[kind] == 0 || len(data) < worthwhile || f.uint32(data[4:]) != deflated || r.IsEmpty() {
			continue
		}
		if a, err := f.admit(data, int(elementSizes[kind])); err == nil { // Otherwise reading it gives the error.
			f.prefetched[&data[0]] = &prefetch{array: a}
			queue = append(queue, f.prefetched[&data[0]])
		}
	}
	var left atomic.Int64
	var workers sync.WaitGroup
	left.Store(int64(len(queue)))
	for range min(runtime.GOMAXPROCS(0)-1, len(queue)/2) {
		workers.Go(func() {
			var z inflater
			for next := left.Add(-1); next >= 0; next = left.Add(-1) {
				queue[next].run(&z)
			}
		})
	}
	return func() {
		left.Store(0)
		workers.Wait()
	}
}

// alignedBytes returns memory that may hold numbers of any type.
func alignedBytes(size int) []byte {
	words := make([]uint64, (size+7)/8)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), size)
}

// An inflater keeps its tables from one array to the next, since a file has thousands of small ones.
type inflater struct {
	source bytes.Reader
	reader io.ReadCloser
}

// inflate returns a compressed array's bytes, and reads on to the stream's checksum.
func (z *inflater) inflate(a array) (memory []byte, err error) {
	z.source.Reset(a.stream)
	if z.reader == nil {
		z.reader, err = zlib.NewReader(&z.source)
	} else {
		err = z.reader.(zlib.Resetter).Reset(&z.source, nil)
	}
	if err != nil {
		z.reader = nil
		return nil, err
	}
	memory = alignedBytes(a.size)
	if _, err := io.ReadFull(z.reader, memory); err != nil {
		return nil, err
	}
	var spare [1]byte
	extra, err := z.reader.Read(spare[:])
	if extra > 0 {
		return nil, errors.New("it holds more numbers than it says")
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return memory, err
}
