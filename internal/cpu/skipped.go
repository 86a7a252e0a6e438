package cpu

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
)

// A skippedOutput stands in for the output of a character that the back end skipped.
type skippedOutput struct {
	palette            []mgl32.Vec4
	vertices           []float32
	posedIn, skinnedIn uint32 // Frames.
}

// Output returns what a page's palettes would hold for the record in a slot, as for
// [Host.Evaluate]. Its history equals its present. It holds until the next frame.
func (h *Host) Output(slot uint32, clock uint64) []mgl32.Vec4 {
	matrices, weights := h.Evaluate(slot, clock)
	t, c := h.tables, h.lock(slot)
	defer c.mu.Unlock()
	if c.skipped == nil {
		c.skipped = &skippedOutput{}
	}
	out, rig := c.skipped, c.rig
	if out.posedIn == t.Frame {
		return out.palette
	}
	size, _ := rig.OutputSize(t.Options)
	out.palette, out.posedIn = frame.Cast[mgl32.Vec4](resized(frame.Cast[float32](out.palette), 4*size)), t.Frame
	w := h.spareWorker()
	defer h.giveBack(w)
	w.bind(rig, matrices, &out.palette[0][0])
	copy(frame.Cast[float32](out.palette[rig.Weights:]), weights)
	if t.Options&frame.History != 0 {
		copy(out.palette[rig.Previous:], out.palette[:rig.Carried])
		copy(out.palette[rig.Previous+rig.Carried:], t.Placements.Data[slot][:])
	}
	return out.palette
}

// Vertices is [Host.Output] for a page's vertices, at the first level.
func (h *Host) Vertices(slot uint32, clock uint64) []float32 {
	t := h.tables
	if t.Options&frame.Skinning == 0 {
		return nil
	}
	palette := h.Output(slot, clock)
	c := h.lock(slot)
	defer c.mu.Unlock()
	out := c.skipped
	if out.skinnedIn == t.Frame {
		return out.vertices
	}
	_, size := c.rig.OutputSize(t.Options)
	out.vertices, out.skinnedIn = resized(out.vertices, size), t.Frame
	w := h.spareWorker()
	defer h.giveBack(w)
	w.skinLevel(&t.Records.Data[slot], 0, palette, out.vertices)
	w.skinner.dropPointers()
	return out.vertices
}
