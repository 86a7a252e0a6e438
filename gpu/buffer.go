package gpu

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
)

const (
	// smallestBuffer holds one element of any table. Binding an empty buffer is an error.
	smallestBuffer = 256
	// doublingBelow is the size up to which a shared buffer doubles. Tables grow in small
	// steps, and each new buffer costs a submission and new bind groups, the game's too.
	doublingBelow = 4 << 20
)

// A buffer is a storage buffer that keeps its contents when its size changes.
type buffer struct {
	driver.Buffer
	size    int
	patches patchBuffer
}

func (g *GPU) createBuffer(label string, size int, usage driver.BufferUsage) (driver.Buffer, error) {
	created, err := g.device.NewBuffer(label, size, usage|driver.BufferCopyDestination)
	switch {
	case errors.Is(err, driver.ErrOutOfMemory):
		return nil, fmt.Errorf("%w: the device has no room for %d bytes of %s", frame.ErrFull, size, label)
	case err != nil:
		return nil, err
	}
	return created, nil
}

// fit gives a buffer room for some bytes, and moves the generation on if that replaces it.
func (g *GPU) fit(b *buffer, which binding, size int) error {
	size = max(size, smallestBuffer)
	if !which.inPage() && size < doublingBelow {
		size = max(size, min(1<<bits.Len(uint(size-1)), g.limit))
	}
	if size == b.size {
		return nil
	}
	if size > g.limit {
		return fmt.Errorf("%w: the %s need %d bytes, and a buffer holds %d", frame.ErrFull, bindings[which].label, size, g.limit)
	}
	created, err := g.createBuffer(bindings[which].label, size, bindings[which].usage|driver.BufferCopySource)
	if err != nil {
		return err
	}
	if b.Buffer != nil && which != cursorsBinding { // Cursors last for one frame.
		if err := g.device.Copy(created, 0, b.Buffer, 0, min(size, b.size)); err != nil {
			created.Release()
			return err
		}
	}
	b.release()
	*b = buffer{Buffer: created, size: size}
	g.generation++
	return nil
}

func (b *buffer) release() {
	b.patches.release()
	if b.Buffer != nil {
		b.Release()
	}
	*b = buffer{}
}

func (g *GPU) write(b *buffer, offset int, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	return g.device.Write(b.Buffer, offset, data)
}

// read waits for the device and returns part of a buffer.
func (g *GPU) read(b *buffer, offset, size int) ([]byte, error) {
	switch {
	case size == 0:
		return nil, nil
	case offset+size > b.size:
		return nil, errUnreached
	}
	data := frame.Cast[byte](make([]uint32, size/4)) // Aligned for any number.
	if err := g.device.Read(b.Buffer, offset, data); err != nil {
		return nil, err
	}
	return data, nil
}

var errUnreached = errors.New("the last Update failed before it reached this character")
