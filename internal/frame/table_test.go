package frame

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

// A copy that takes only the changed ranges must equal the table, and take little more than what changed.
func TestChangesKeepACopyEqual(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var table Table[uint64]
	var mirror []byte
	for frame := range 2000 {
		if frame%50 == 0 {
			table.Resize(1 + r.IntN(3000))
		}
		edited, edits := 0, r.IntN(6)
		for range edits {
			at := r.IntN(len(table.Data))
			span := Span{uint32(at), uint32(r.IntN(min(200, len(table.Data)-at) + 1))}
			for i := range table.Edit(span) {
				table.Data[at+i] = r.Uint64()
			}
			*table.EditOne(uint32(at)) = r.Uint64()
			edited += 8 * int(span.Len+1)
		}
		data, copied, ranges := table.Bytes(), 0, 0
		mirror = append(mirror, make([]byte, len(data))...)[:len(data)]
		for from, to := table.NextChange(0); from < to; from, to = table.NextChange(to) {
			copied, ranges = copied+copy(mirror[from:to], data[from:to]), ranges+1
		}
		if !slices.Equal(mirror, data) || ranges > edits || copied > edited+(edits-ranges)*mergeBytes {
			t.Fatalf("frame %d: %d edits of %d bytes gave %d ranges of %d; equal: %v", frame, edits, edited, ranges, copied, slices.Equal(mirror, data))
		}
		table.forgetChanges()
	}
}

func TestNearChangesMerge(t *testing.T) {
	var table Table[uint32]
	table.Resize(1000)
	for _, at := range []uint32{10, 12, 70, 500} {
		table.EditOne(at)
	}
	if from, to := table.NextChange(0); from != 4*10 || to != 4*71 {
		t.Errorf("the first range is from %d to %d", from, to)
	}
}

func TestReleasedSpanIsNotReusedWhileAFrameMayReadIt(t *testing.T) {
	tables := NewTables()
	tables.SetLimit(1024)
	span, err := tables.Index.Alloc(200)
	if err != nil || span.At == 0 {
		t.Fatal(span, err)
	}
	tables.Index.Release(span)
	for range ReleaseFrames {
		if _, err := tables.Index.Alloc(200); !errors.Is(err, ErrFull) {
			t.Fatalf("the span is free too soon: %v", err)
		}
		tables.EndFrame()
	}
	if again, err := tables.Index.Alloc(200); again != span {
		t.Errorf("the span did not come back: %v, %v", again, err)
	}
}
