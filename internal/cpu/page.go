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
	sources := e.host.tables.Pages
	e.pages = slices.Delete(e.pages, min(len(sources), len(e.pages)), len(e.pages))
	for i, source := range sources {
		if i == len(e.pages) {
			e.pages = append(e.pages, &page{})
		}
		p := e.pages[i]
		if p.source != source {
			*p = page{source: source}
		}
		p.palettes = frame.Cast[mgl32.Vec4](resized(frame.Cast[float32](p.palettes), 4*source.Palettes.Capacity()))
		p.vertices = resized(p.vertices, source.Vertices.Capacity())
	}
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
