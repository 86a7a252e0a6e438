package cpu

import (
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// exactRotations is the memory of a block's exact rotations. Go samples them, and
// the kernels take them as constants, so that they are blended in their turn.
type exactRotations struct {
	programs []kernel.Program
	ops      []kernel.Op
	lanes    []float32
}

func (e *exactRotations) reset() { e.programs, e.ops, e.lanes = e.programs[:0], e.ops[:0], e.lanes[:0] }

// program may move the slices, but what earlier programs point to stays as it is.
func (e *exactRotations) program(rig *rigPlan, clip pack.Clip, n scalarPlay) *kernel.Program {
	e.ops = append(e.ops, rig.unkeyed...)
	ops, size := e.ops[len(e.ops)-rig.groups:], kernel.LaneRows*rig.width
	for _, t := range n.clip.exactRotations {
		if group := t.joint / rig.width; ops[group] == rig.unkeyed[group] {
			e.lanes = append(e.lanes, make([]float32, size)...)
			ops[group].Lanes = &e.lanes[len(e.lanes)-size]
		}
		lane := e.lanes[len(e.lanes)-size+t.joint%rig.width:]
		lane[kernel.LaneKeyed*rig.width] = 1
		for c, number := range clip.Sample(t.track, skeleton.Rotation, n.phase) {
			lane[(kernel.LaneBias+c)*rig.width] = number
		}
	}
	e.programs = append(e.programs, n.clip.programOf(ops))
	return &e.programs[len(e.programs)-1]
}
