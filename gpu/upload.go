package gpu

import (
	"math/bits"
	"slices"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/shader"
)

const (
	// mostWrites bounds the writes for one table in a frame. Each makes a staging buffer.
	mostWrites = 4
	// runWords is the most that one thread of the patch kernel copies.
	runWords = 16
	// rangeCost is how many bytes could be uploaded in the time that it takes to pack one more range.
	rangeCost = 384
	// keptWords is the most scratch that is kept from frame to frame.
	keptWords = 4 << 20
)

// A byteRange is a part of a table.
type byteRange struct{ from, to int }

// An uploader keeps buffers equal to tables.
type uploader struct {
	gpu     *GPU
	ranges  []byteRange
	packed  []uint32
	patches []driver.Dispatch // They must run before anything reads the tables.
}

// A patchBuffer holds the scattered changes of one buffer.
type patchBuffer struct {
	driver.Buffer
	size  int
	group driver.BindGroup
}

func (p *patchBuffer) release() {
	if p.group != nil {
		p.group.Release()
	}
	if p.Buffer != nil {
		p.Release()
	}
	*p = patchBuffer{}
}

// mirror makes a buffer equal a table, and returns the bytes that it uploaded. A few changed ranges are
// written one by one. More are written as one, with all that lies between them, or packed if that is less work.
func (u *uploader) mirror(b *buffer, which binding, table frame.Source) (uploaded int, err error) {
	data, fresh := table.Bytes(), b.Buffer == nil
	if err := u.gpu.fit(b, which, len(data)); err != nil {
		return 0, err
	}
	ranges, changed := u.ranges[:0], 0
	for from, to := table.NextChange(0); from < to; from, to = table.NextChange(to) {
		ranges, changed = append(ranges, byteRange{from, to}), changed+to-from
	}
	u.ranges = ranges
	if fresh {
		ranges = []byteRange{{0, len(data)}}
	} else if len(ranges) > mostWrites {
		whole := byteRange{ranges[0].from, ranges[len(ranges)-1].to}
		if 2*changed+rangeCost*len(ranges) < whole.to-whole.from && bindings[which].usage&storage != 0 {
			return u.patch(b, data, ranges)
		}
		ranges = append(ranges[:0], whole)
	}
	for _, r := range ranges {
		if err := u.gpu.write(b, r.from, data[r.from:r.to]); err != nil {
			return uploaded, err
		}
		uploaded += r.to - r.from
	}
	return uploaded, nil
}

// patch uploads some ranges side by side, and plans the dispatch that puts them in their places.
func (u *uploader) patch(b *buffer, data []byte, ranges []byteRange) (uploaded int, err error) {
	k, err := u.gpu.variant(shader.Choose("patch", 0))
	if err != nil {
		return 0, err
	}
	packed, runs := packPatches(u.packed, frame.Cast[uint32](data), ranges)
	if cap(packed) <= keptWords {
		u.packed = packed
	}
	if err := u.gpu.fitPatches(b, k.layout, 4*len(packed)); err != nil {
		return 0, err
	}
	u.patches = append(u.patches, k.dispatch(poseStage, b.patches.group, (runs+63)/64))
	return 4 * len(packed), u.gpu.device.Write(b.patches.Buffer, 0, frame.Cast[byte](packed))
}

// packPatches lays ranges of a table out in runs. First come two words for each: where it starts here, and where
// it goes. One more word says where the last ends, and then come the runs. So the first word tells their number too.
func packPatches(scratch, table []uint32, ranges []byteRange) (packed []uint32, runs int) {
	words := 0
	for _, r := range ranges {
		size := (r.to - r.from) / 4
		words, runs = words+size, runs+(size+runWords-1)/runWords
	}
	packed = slices.Grow(scratch[:0], 2*runs+1+words)[:2*runs+1+words]
	heads, at := packed, 2*runs+1
	for _, r := range ranges {
		from, to := r.from/4, r.to/4
		for first := from; first < to; first += runWords {
			heads[0], heads[1], heads = uint32(at+first-from), uint32(first), heads[2:]
		}
		at += copy(packed[at:], table[from:to])
	}
	heads[0] = uint32(at)
	return packed, runs
}

// fitPatches gives a buffer room for some bytes of patches, which are fewer than its own.
func (g *GPU) fitPatches(b *buffer, l *layout, size int) (err error) {
	p := &b.patches
	if size <= p.size {
		return nil
	}
	p.release()
	size = min(1<<bits.Len(uint(size)), b.size)
	if p.Buffer, err = g.createBuffer("patches", size, storage); err != nil {
		return err
	}
	group, err := g.device.NewBindGroup(l.Layout, []driver.Binding{{Binding: 0, Buffer: p.Buffer}, {Binding: 1, Buffer: b.Buffer}})
	if err == nil {
		p.group, p.size = group, size
	}
	return err
}

// begin forgets the last frame's work. If that frame failed, its changes come again.
func (u *uploader) begin() { u.patches = u.patches[:0] }
