package cpu

import (
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// An exactTrack has kept its own keys. Go samples it, and the kernels take it as a constant in one lane of an op.
type exactTrack struct {
	track   pack.Track
	channel skeleton.Channel
	lane    uint8
	op      int32
}

// exactPrograms is the memory of the programs that a block's exact tracks are written into.
// Appending may move the slices, but what earlier programs point to stays as it is.
type exactPrograms struct {
	programs []kernel.Program
	ops      []kernel.Op
	lanes    []float32
}

func (e *exactPrograms) reset() { e.programs, e.ops, e.lanes = e.programs[:0], e.ops[:0], e.lanes[:0] }

// exactProgram returns a copy of a clip's program, up to a number of vectors, that has its exact tracks' values at a phase.
func (w *worker) exactProgram(clip *clipPlan, phase uint32, vectors int) *kernel.Program {
	e, width, firstOp := &w.exact, w.rig.width, len(w.exact.ops)
	e.ops = append(e.ops, clip.ops[:w.rig.groups+int(clip.program.MorphOps)+vectors]...)
	ops, keys, time := e.ops[firstOp:], pack.Clip(w.tables.Animation.Data[clip.keys:]), clip.header.Time(phase)
	var biases []float32
	for i, t := range clip.exact {
		if i == 0 || t.op != clip.exact[i-1].op {
			first := len(e.lanes)
			e.lanes = append(e.lanes, lanesOf(&ops[t.op], width)...)
			ops[t.op].Lanes, biases = &e.lanes[first], e.lanes[first+kernel.LaneBias*width:]
		}
		v, lane := keys.SampleExact(t.track, t.channel, time), biases[t.lane:]
		lane[0], lane[width], lane[2*width], lane[3*width] = v.X, v.Y, v.Z, v.W
	}
	e.programs = append(e.programs, clip.program)
	program := &e.programs[len(e.programs)-1]
	setOps(program, ops, w.rig.groups)
	return program
}
