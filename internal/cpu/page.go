package cpu

import (
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/hugepage"
)

// A page is the memory of a [frame.Page].
type page struct {
	source   *frame.Page
	palettes []mgl32.Vec4
	vertices []float32
}

func (e *Evaluator) fitPages() {
	t := e.host.tables
	sources := t.Pages
	e.pages = slices.Delete(e.pages, min(len(sources), len(e.pages)), len(e.pages))
	for i, source := range sources {
		if i == len(e.pages) {
			e.pages = append(e.pages, &page{})
		}
		p := e.pages[i]
		if p.source != source {
			*p = page{source: source}
		}
		p.palettes = frame.Cast[mgl32.Vec4](fitBuffer(frame.Cast[float32](p.palettes), 4*source.Palettes.Capacity(), t.Reserved))
		p.vertices = fitBuffer(p.vertices, source.Vertices.Capacity(), t.Reserved)
	}
}

// fitBuffer writes to room that a game has reserved, so that the system maps it now and not as the crowd arrives.
func fitBuffer(old []float32, size int, reserved bool) []float32 {
	floats := resized(old, size)
	if reserved && size > len(old) {
		clear(floats[len(old):])
	}
	return floats
}

// output returns a character's range of its page's palettes, and all that follows it.
func (e *Evaluator) output(record *frame.Record) []mgl32.Vec4 {
	return e.pages[record.Page].palettes[record.Palette:]
}

// resized returns floats that start on a cache line, with the contents that fit.
func resized(old []float32, size int) []float32 {
	const line = 64
	if len(old) == size {
		return old
	}
	padded := hugepage.Make[float32](size + line/4)
	floats := padded[-uintptr(unsafe.Pointer(&padded[0]))%line/4:][:size:size]
	copy(floats, old)
	return floats
}
