package wgpu

import (
	"errors"
	"fmt"
	"math/bits"

	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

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
	*webgpu.Buffer
	size    int
	patches patchBuffer
}

func (g *GPU) createBuffer(label string, size int, usage webgpu.BufferUsage) (created *webgpu.Buffer, err error) {
	if ranOutOfMemory(g.device, func() {
		created, err = g.device.CreateBuffer(&webgpu.BufferDescriptor{Label: label, Size: uint64(size), Usage: usage})
	}) {
		if created != nil {
			created.Release()
		}
		return nil, fmt.Errorf("%w: the device has no room for %d bytes of %s", frame.ErrFull, size, label)
	}
	return created, err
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
	created, err := g.createBuffer(bindings[which].label, size, bindings[which].usage|webgpu.BufferUsage_CopyDst|webgpu.BufferUsage_CopySrc)
	if err != nil {
		return err
	}
	if b.Buffer != nil && which != cursorsBinding { // Cursors last for one frame.
		// Writes run before the commands of their submission, so the copy goes in one of its own.
		if err := g.Submit(func(encoder *webgpu.CommandEncoder) error {
			return encoder.CopyBufferToBuffer(b.Buffer, 0, created, 0, uint64(min(size, b.size)))
		}); err != nil {
			created.Release()
			return err
		}
	}
	b.release()
	*b = buffer{Buffer: created, size: size}
	g.generation++
	return nil
}

// release does not destroy, since a game may still have commands that use the buffer.
func (b *buffer) release() {
	b.patches.release()
	if b.Buffer != nil {
		b.Release()
	}
	*b = buffer{}
}

func (g *GPU) write(b *buffer, offset int, data []byte) error {
	return g.writeBuffer(b.Buffer, offset, data)
}

func (g *GPU) writeBuffer(b *webgpu.Buffer, offset int, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	g.writes++
	return g.queue.WriteBuffer(b, uint64(offset), data)
}

// ReadBuffer waits for the device and returns part of a buffer, which needs
// CopySrc usage. Offset and size are multiples of 4.
func (g *GPU) ReadBuffer(source *webgpu.Buffer, offset, size int) ([]byte, error) {
	g.Lock()
	defer g.Unlock()
	data, err := g.read(source, offset, size)
	if err != nil {
		return nil, fmt.Errorf("wgpu: ReadBuffer: %w", err)
	}
	return data, nil
}

func (g *GPU) read(source *webgpu.Buffer, offset, size int) ([]byte, error) {
	switch {
	case g.device == nil:
		return nil, errClosed
	case source == nil || offset < 0 || size < 0 || offset%4 != 0 || size%4 != 0 || uint64(offset)+uint64(size) > source.GetSize():
		return nil, fmt.Errorf("%d bytes from %d on are not whole words within the buffer", size, offset)
	case size == 0:
		return nil, nil
	}
	staging, err := g.createBuffer("read-back", size, webgpu.BufferUsage_MapRead|webgpu.BufferUsage_CopyDst)
	if err != nil {
		return nil, err
	}
	defer staging.Release()
	if err := g.Submit(func(encoder *webgpu.CommandEncoder) error {
		return encoder.CopyBufferToBuffer(source, uint64(offset), staging, 0, uint64(size))
	}); err != nil {
		return nil, err
	}
	if mapping := requestMapping(staging, uint64(size)); !mapping.finish(g.device) {
		return nil, errors.New("the device could not map a buffer, and may be lost")
	}
	data := frame.Cast[byte](make([]uint32, size/4)) // Aligned for any number.
	copy(data, staging.GetMappedRange(0, uint(size)))
	return data, staging.Unmap()
}
