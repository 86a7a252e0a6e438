// Package cpu evaluates poses on the processor. It turns rigs and clips into
// programs for the SIMD kernels, and spreads blocks of characters over a pool of workers.
//
// An [Evaluator] is the back end that needs no GPU. A [Host] answers the service's
// questions about poses, on either back end. Both run the stages in pipeline.go.
package cpu

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/frame"
)

// limit keeps offsets in bytes well within 32 bits, and the copy of a growing table short.
const limit = 256 << 20

// MostWorkers is more than any machine has cores. More would only take memory.
const MostWorkers = 1024

// An Evaluator is a [frame.Evaluator] on the CPU.
type Evaluator struct {
	pool     *command.Pool
	ownsPool bool
	host     *Host
	batch    batch
	pages    []*page
	sights   []frame.Sight // By slot, with Culling.

	// The frame being evaluated.
	composed []uint32   // The due slots whose matrices are known already.
	wanted   []uint32   // Those whose matrices the host wants too.
	unusual  [][]uint32 // Those that are posed at an earlier clock or with fewer joints; see postpone.
	live     []uint32   // Those that are not skipped. Without Culling it is filled in only if needed.
	slots    []uint32   // Of the pass being run.

	// The pool's jobs are bound once, since that allocates.
	bind, keepHistory, resetHistory, skin func(worker, from, to int)
}

// New returns an evaluator with a number of workers, or GOMAXPROCS for 0.
func New(workers int) *Evaluator {
	e := NewOn(command.NewPool(min(workers, MostWorkers)))
	e.ownsPool = true
	return e
}

// NewOn returns an evaluator that borrows a pool.
func NewOn(pool *command.Pool) *Evaluator {
	e := &Evaluator{pool: pool}
	bySlot := func(job func(*worker, uint32)) func(int, int, int) {
		return func(index, from, to int) {
			w := e.batch.workers[index]
			w.begin()
			for _, slot := range e.slots[from:to] {
				job(w, slot)
			}
			w.end()
		}
	}
	e.bind, e.keepHistory, e.resetHistory = bySlot((*worker).bindCharacter), bySlot((*worker).keepHistory), bySlot((*worker).resetHistory)
	e.skin = bySlot((*worker).skinCharacter)
	return e
}

// Name implements [frame.Evaluator].
func (e *Evaluator) Name() string { return "cpu" }

// Limit implements [frame.Evaluator].
func (e *Evaluator) Limit() int { return limit }

// FixedPages implements [frame.Evaluator].
func (e *Evaluator) FixedPages() bool { return true }

// Start implements [frame.Evaluator].
func (e *Evaluator) Start(previous frame.Evaluator) error {
	if previous != nil {
		previous.Close()
	}
	return nil
}

// Close implements [frame.Evaluator].
func (e *Evaluator) Close() {
	if e.ownsPool {
		e.pool.Close()
	}
	e.pages, e.sights, e.host, e.batch = nil, nil, nil, batch{}
}

// Evaluate implements [frame.Evaluator].
func (e *Evaluator) Evaluate(t *frame.Tables) (report frame.Report, err error) {
	if e.host == nil {
		e.host, _ = t.Host.(*Host)
		e.batch.init(e.host, e.pool)
		for _, w := range e.batch.workers {
			w.backend = e
		}
	}
	e.host.sync()
	e.fitPages()
	report.Evaluated, report.Cull = t.Evaluated, e.cull()
	start := time.Now()
	if t.Options&frame.History != 0 {
		e.eachCharacter(256, e.keepHistory)
	}
	if t.Options&frame.Culling != 0 {
		report.Evaluated = e.findSeen()
	} else {
		e.findDue()
	}
	e.batch.run(toPalettes)
	for _, slot := range e.wanted {
		e.batch.add(t.Records.Data[slot].RigID, slot)
	}
	e.batch.run(toPalettes | toMatrices)
	e.poseUnusual()
	e.each(e.composed, 64, e.bind)
	if t.Options&frame.History != 0 {
		e.eachCharacter(256, e.resetHistory)
	}
	report.Pose = time.Since(start)
	if slices.ContainsFunc(t.Pages, func(p *frame.Page) bool { return p.Vertices.End() > 0 }) {
		report.Skin = e.eachCharacter(2, e.skin)
	}
	return report, nil
}

func (e *Evaluator) each(slots []uint32, grain int, job func(worker, from, to int)) {
	e.slots = slots
	e.pool.For(len(slots), grain, job)
	e.slots = nil
}

func (e *Evaluator) eachCharacter(grain int, job func(worker, from, to int)) time.Duration {
	start := time.Now()
	if t := e.host.tables; t.Options&frame.Culling == 0 {
		e.live = e.live[:0]
		for _, p := range t.Pages {
			e.live = append(e.live, p.Slots()...)
		}
	}
	e.each(e.live, grain, job)
	return time.Since(start)
}

// findDue queues the records that are due.
func (e *Evaluator) findDue() {
	t := e.host.tables
	e.composed, e.wanted = e.composed[:0], e.wanted[:0]
	if t.Evaluated == 0 {
		return
	}
	records := t.Records.Data[:t.Records.End()]
	for i := range records {
		record, slot := &records[i], uint32(i)
		switch {
		case record.Rig == 0 || !record.Due(slot, t.Frame):
		case record.Uploaded == 0 && e.host.caches[slot].Load() == nil: // Most of a crowd.
			e.batch.add(record.RigID, slot)
		default:
			e.queue(record, slot)
		}
	}
}

// queue puts a record among those to pose, those that the host wants too, or those that are composed already.
func (e *Evaluator) queue(record *frame.Record, slot uint32) {
	switch c := e.host.caches[slot].Load(); {
	case record.Uploaded != 0 || c != nil && c.composed:
		e.composed = append(e.composed, slot)
	case c != nil && e.host.wanted(c):
		e.wanted = append(e.wanted, slot)
	default:
		e.batch.add(record.RigID, slot)
	}
}

// Read implements [frame.Evaluator], with no copy.
func (e *Evaluator) Read(page int, palettes, vertices frame.Span) ([]mgl32.Vec4, []float32, error) {
	p := e.pages[page]
	return p.palettes[palettes.At:palettes.End():palettes.End()], p.vertices[vertices.At:vertices.End():vertices.End()], nil
}
