// Package cpu is the back end that needs no GPU. It turns rigs and clips into
// programs for the SIMD kernels, and spreads blocks of characters over a pool of workers.
package cpu

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
)

const (
	// limit keeps the copy that a growing page makes short.
	limit = 256 << 20
	// cacheBytes is about what a core keeps near. Larger output bypasses the cache, which it would only flush.
	cacheBytes = 1 << 20
	// blockGrain makes a piece of work some tens of microseconds long.
	blockGrain = 4
)

// An Evaluator is a [frame.Evaluator] on the CPU.
type Evaluator struct {
	kernels *kernel.Set
	pool    *command.Pool
	workers []*worker
	plans   plans
	pages   []*page

	// The frame being evaluated.
	tables *frame.Tables
	blocks []block
	slots  []uint32 // Of the pass being run.
	stream bool

	// The pool's jobs are bound once, since that allocates.
	pose, remember, refresh, skin, enclose func(worker, from, to int)
}

// A block is characters of one rig that share the lanes of a vector.
type block struct {
	rig   *rigPlan
	slots []uint32
}

// New returns an evaluator with a number of workers, or GOMAXPROCS for 0. The
// kernels are the fastest that the machine has, unless SINEW_SIMD names others.
func New(workers int) (*Evaluator, error) {
	kernels, err := kernel.Choose()
	if err != nil {
		return nil, err
	}
	e := &Evaluator{kernels: kernels, pool: command.NewPool(workers), plans: plans{width: kernels.Width}}
	for range e.pool.Workers() {
		e.workers = append(e.workers, &worker{Evaluator: e})
	}
	e.pose = func(w, from, to int) { e.workers[w].poseBlocks(e.blocks[from:to]) }
	bySlot := func(job func(*worker, uint32)) func(int, int, int) {
		return func(w, from, to int) {
			for _, slot := range e.slots[from:to] {
				job(e.workers[w], slot)
			}
		}
	}
	e.remember, e.refresh = bySlot((*worker).rememberPose), bySlot((*worker).refreshHistory)
	e.skin, e.enclose = bySlot((*worker).skinCharacter), bySlot((*worker).encloseCharacter)
	return e, nil
}

// Name implements [frame.Evaluator].
func (e *Evaluator) Name() string { return "cpu" }

// Limit implements [frame.Evaluator].
func (e *Evaluator) Limit() int { return limit }

// Close implements [frame.Evaluator].
func (e *Evaluator) Close() {
	e.pool.Close()
	e.pages, e.workers, e.tables, e.plans = nil, nil, nil, plans{}
}

// Evaluate implements [frame.Evaluator].
func (e *Evaluator) Evaluate(t *frame.Tables) (report frame.Report, err error) {
	e.tables = t
	e.fitPages()
	if e.plans.update(t) {
		for _, w := range e.workers {
			w.fit()
		}
	}
	start := time.Now()
	if t.Options&frame.History != 0 {
		e.eachCharacter(256, e.remember)
	}
	e.findBlocks()
	e.pool.For(len(e.blocks), blockGrain, e.pose)
	if t.Options&frame.History != 0 {
		e.eachCharacter(256, e.refresh)
	}
	report.Pose = time.Since(start)
	if slices.ContainsFunc(t.Pages, func(p *frame.Page) bool { return p.Vertices.End() > 0 }) {
		report.Skin = e.eachCharacter(2, e.skin)
	}
	if t.Options&frame.Bounds != 0 {
		report.Cull = e.eachCharacter(64, e.enclose)
	}
	for _, w := range e.workers {
		w.letGo()
	}
	return report, nil
}

func (e *Evaluator) eachCharacter(grain int, job func(worker, from, to int)) time.Duration {
	start := time.Now()
	for _, p := range e.tables.Pages {
		e.slots = p.Slots()
		e.pool.For(len(e.slots), grain, job)
	}
	return time.Since(start)
}

// findBlocks groups the records that are due by rig.
func (e *Evaluator) findBlocks() {
	t, rigs := e.tables, e.plans.rigs
	e.blocks = e.blocks[:0]
	if t.Evaluated == 0 {
		return
	}
	for _, rig := range rigs {
		if rig != nil {
			rig.due = rig.due[:0]
		}
	}
	records := t.Records.Data[:t.Records.End()]
	for slot := range records {
		if record := &records[slot]; record.Rig != 0 && record.Due(uint32(slot), t.Frame) {
			rig := rigs[record.RigID]
			rig.due = append(rig.due, uint32(slot))
		}
	}
	bytes := 0
	for _, rig := range rigs {
		if rig == nil {
			continue
		}
		bytes += len(rig.due) * 16 * int(rig.Weights)
		for first := 0; first < len(rig.due); first += e.kernels.Width {
			e.blocks = append(e.blocks, block{rig, rig.due[first:min(first+e.kernels.Width, len(rig.due))]})
		}
	}
	e.stream = e.kernels.Stream != nil && bytes > cacheBytes*len(e.workers)
}

// Read implements [frame.Evaluator], with no copy.
func (e *Evaluator) Read(page int, palettes, vertices frame.Span) ([]mgl32.Vec4, []float32, error) {
	p := e.pages[page]
	return p.palettes[palettes.At:palettes.End():palettes.End()], p.vertices[vertices.At:vertices.End():vertices.End()], nil
}
