package cpu

import (
	"github.com/sinew/sinew/internal/frame"
)

// bindCharacter writes the palette of a pose that the game uploaded, or that the host has worked out already.
func (w *worker) bindCharacter(slot uint32) {
	record := &w.tables.Records.Data[slot]
	rig, output := w.plans.rigs[record.RigID], w.backend.output(record)
	var matrices []frame.Affine
	var weights []float32
	if record.Uploaded != 0 {
		matrices, weights = w.tables.Uploaded(rig.Rig, record.Uploaded)
	} else {
		c := w.caches[slot].Load()
		matrices, weights = c.matrices, c.weights
	}
	w.bind(rig, matrices, &output[0][0])
	copy(frame.Cast[float32](output[rig.Weights:]), weights)
}

// keepHistory keeps a character's palette, weights and placement as last frame's.
func (w *worker) keepHistory(slot uint32) {
	record := &w.tables.Records.Data[slot]
	rig, output := w.tables.Rigs.ByID[record.RigID], w.backend.output(record)
	if w.backend.sight(slot)&frame.Moved != 0 {
		copy(output[rig.Previous:], output[:rig.Carried])
	}
	placements := output[rig.Previous+rig.Carried:]
	copy(placements[:3], placements[3:6])
	copy(placements[3:6], w.tables.Placements.Data[slot][:])
}

// resetHistory makes history equal the present, where there is none to keep.
func (w *worker) resetHistory(slot uint32) {
	if w.backend.sight(slot)&frame.Fresh != 0 {
		w.keepHistory(slot)
	}
}
