package cpu

import (
	"github.com/sinew/sinew/command"
)

// blockGrain makes a piece of work some tens of microseconds long.
const blockGrain = 4

// A batch poses many characters: it sorts them into blocks by rig, and spreads those over a pool.
type batch struct {
	host     *Host
	pool     *command.Pool
	workers  []*worker
	byRig    [][]uint32 // The slots that were added, by rig ID.
	rigs     []uint32   // The IDs that have some.
	blocks   []block
	to       outputs
	clock    uint64
	sampling int
	job      func(worker, from, to int) // It is bound once, since that allocates.
}

// A block is characters of one rig that share the lanes of a vector.
type block struct {
	rig   *rigPlan
	slots []uint32
}

func (b *batch) init(host *Host, pool *command.Pool) {
	*b = batch{host: host, pool: pool}
	for range pool.Workers() {
		b.workers = append(b.workers, &worker{Host: host})
	}
	b.job = func(index, from, to int) {
		w := b.workers[index]
		w.begin()
		for _, block := range b.blocks[from:to] {
			w.loadBlock(block, b.clock, b.sampling)
			w.pose(b.to)
			for l := 0; b.to&toMatrices != 0 && l < w.laneCount; l++ {
				w.lanes[l].cache.batched = host.pass
			}
		}
		w.end()
	}
}

func (b *batch) add(rig, slot uint32) {
	for len(b.byRig) <= int(rig) {
		b.byRig = append(b.byRig, nil)
	}
	if len(b.byRig[rig]) == 0 {
		b.rigs = append(b.rigs, rig)
	}
	b.byRig[rig] = append(b.byRig[rig], slot)
}

// run poses the characters that were added, and forgets them.
func (b *batch) run(to outputs) { b.runAt(to, b.host.tables.Clock, 0) }

func (b *batch) runAt(to outputs, clock uint64, sampling int) {
	b.to, b.clock, b.sampling = to, clock, sampling
	width := b.host.kernels.Width
	for _, id := range b.rigs {
		slots := b.byRig[id]
		for first := 0; first < len(slots); first += width {
			b.blocks = append(b.blocks, block{b.host.plans.rigs[id], slots[first:min(first+width, len(slots))]})
		}
		b.byRig[id] = slots[:0]
	}
	b.pool.For(len(b.blocks), blockGrain, b.job)
	clear(b.blocks)
	b.blocks, b.rigs = b.blocks[:0], b.rigs[:0]
}
