package cpu

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/prefetch"
)

// keptFrames is how long a character keeps its cache after it was last asked about.
const keptFrames = 64

// A Host works out the poses that a service asks about, whatever its back end, and
// keeps each until it changes. Blend, Drawn, Evaluate and Bounds may run at the
// same time as each other, on one character too, but not as any other method.
type Host struct {
	tables  *frame.Tables
	kernels *kernel.Set
	batch   batch
	spare   sync.Pool // Workers for calls about one character.
	pass    uint32    // Counts the calls of BeginFrame.

	caches []atomic.Pointer[cache] // By slot. Nil unless the character was asked about lately.

	later []*cache // Those to work out in this frame, with the back end or after it.

	mu     sync.Mutex
	inUse  []*cache
	plans  plans
	synced atomic.Int64 // The revision of the tables that the plans are for.
}

// NewHost returns the host of some tables, and gives it to them. The kernels
// are the fastest that the machine has, unless SINEW_SIMD names others.
func NewHost(t *frame.Tables, pool *command.Pool) (*Host, error) {
	kernels, err := kernel.Choose()
	if err != nil {
		return nil, err
	}
	h := &Host{tables: t, kernels: kernels, pass: 2, plans: plans{width: kernels.Width}}
	h.spare.New = func() any { return &worker{Host: h} }
	h.batch.init(h, pool)
	t.Host = h
	return h, nil
}

// IK returns the IK kernels, or nil on the portable path.
func (h *Host) IK() *kernel.IKSet { return h.kernels.IK }

// Resize makes room for as many slots as the tables have.
func (h *Host) Resize() {
	caches := make([]atomic.Pointer[cache], h.tables.Slots())
	for _, c := range h.inUse {
		if c.slot != 0 {
			caches[c.slot].Store(c)
		}
	}
	h.caches = caches
}

// Forget drops what is known of a slot. Call it when the record changes outside a frame, or is removed.
func (h *Host) Forget(slot uint32) {
	if c := h.caches[slot].Swap(nil); c != nil {
		c.slot = 0
	}
}

// Outdate drops a slot's matrices, and keeps their memory. Call it when the record's pose changes outside a frame.
func (h *Host) Outdate(slot uint32) {
	if c := h.caches[slot].Load(); c != nil {
		c.composed, c.partial, c.batched = false, 0, 0
		c.asked.CompareAndSwap(h.pass, h.pass-1)
	}
}

// sync brings the plans up to date. A game on the GPU that never asks for a joint never pays for them.
func (h *Host) sync() {
	revision := h.tables.Rigs.Revision + h.tables.Bindings.Revision
	if h.synced.Load() == revision {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.synced.Load() != revision {
		h.plans.update(h.tables)
		h.synced.Store(revision)
	}
}

// BeginFrame runs before the back end. It drops what is out of date, and works out
// together the characters whose matrices were needed at this point of the last frame.
func (h *Host) BeginFrame() {
	t := h.tables
	if h.plans.revision == 0 {
		t.Rigs.Changed, t.Bindings.Changed = t.Rigs.Changed[:0], t.Bindings.Changed[:0]
		return
	}
	h.sync()
	h.pass++
	h.inUse = slices.DeleteFunc(h.inUse, func(c *cache) bool {
		if c.slot == 0 || h.pass-c.used > keptFrames && h.pass-c.asked.Load() > keptFrames {
			h.recycle(c)
			return true
		}
		record := &t.Records.Data[c.slot]
		due := record.Due(c.slot, t.Frame)
		if due {
			c.composed, c.partial = false, 0
		}
		switch {
		case !due || record.Uploaded != 0:
		case c.early == h.pass-1:
			h.batch.add(record.RigID, c.slot)
		case h.wanted(c):
			h.later = append(h.later, c)
		}
		return false
	})
	h.batch.run(toMatrices)
}

// wanted reports whether a cache's matrices were asked for in the last frame, or since.
func (h *Host) wanted(c *cache) bool { return c.asked.Load() == h.pass-1 }

// EndFrame runs after the back end. It works out the characters that are wanted and due, unless that has.
func (h *Host) EndFrame() {
	for _, c := range h.later {
		if !c.composed && c.partial == 0 {
			h.batch.add(c.rig.ID, c.slot)
		}
	}
	h.batch.run(toMatrices)
	clear(h.later)
	h.later = h.later[:0]
}

func (h *Host) recycle(c *cache) {
	if c.slot != 0 {
		h.Forget(c.slot)
	}
	c.reset()
	c.rig.spareCaches.Put(c)
}

// lock returns a slot's cache, which the caller must unlock.
func (h *Host) lock(slot uint32) *cache {
	h.sync()
	c := h.caches[slot].Load()
	if c == nil {
		c = h.newCache(slot)
	}
	c.mu.Lock()
	c.used = h.pass
	return c
}

func (h *Host) newCache(slot uint32) *cache {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.caches[slot].Load()
	if c != nil {
		return c
	}
	rig := h.plans.rigs[h.tables.Records.Data[slot].RigID]
	c, _ = rig.spareCaches.Get().(*cache)
	if c == nil {
		c = &cache{rig: rig}
	}
	c.slot, h.inUse = slot, append(h.inUse, c)
	h.caches[slot].Store(c)
	return c
}

// borrow returns a worker with a block of one character, which must be given back.
func (h *Host) borrow(rig *rigPlan, c *cache, in Input, overrides []frame.Override) *worker {
	w := h.spareWorker()
	w.startBlock(rig, in.Clock)
	w.offsets = in.Offsets
	w.addLane(in.Plays, in.Shape, overrides, c)
	return w
}

func (h *Host) spareWorker() *worker {
	w, _ := h.spare.Get().(*worker)
	w.begin()
	return w
}

func (h *Host) giveBack(w *worker) {
	w.end()
	h.spare.Put(w)
}

// An Input is all that the blend and the shape of a character are worked out from.
type Input struct {
	Plays []frame.Play
	Shape uint32 // In Bones.
	Clock uint64
	// Offsets, unless nil, stand in for those of the inertial play, which may not be in Bones yet.
	Offsets frame.Offsets
}

// Blend sets dst to the pose that some plays and a shape give the character in a slot. If its record has the
// same input when it is next evaluated, that starts from this result, unless blending again takes less time than keeping it.
func (h *Host) Blend(dst *Locals, slot uint32, in Input) {
	var c *cache
	if len(in.Plays) > h.kernels.CheapPlays {
		c = h.lock(slot)
		defer c.mu.Unlock()
		c.blendAsked = h.pass
	}
	h.sync()
	if rig := h.plans.rigs[h.tables.Records.Data[slot].RigID]; rig != dst.rig {
		dst.fit(rig)
		dst.reach = reach{rig.groups, rig.groups}
	}
	w := h.borrow(dst.rig, c, in, nil)
	own := w.poses
	w.poses = dst.floats // It spares a copy.
	w.blendAndShape()
	dst.rig.fillRest(dst.floats, w.reach, dst.reach)
	w.poses, dst.reach = own, w.reach
	h.giveBack(w)
}

// Drawn returns the model-space matrices of the record in a slot, or nil unless some quads of them can be read with no lock.
func (h *Host) Drawn(slot uint32, quads Quads) []frame.Affine {
	c := h.caches[slot].Load()
	if c == nil || quads&^Quads(c.readable.Load()) != 0 {
		return nil
	}
	if c.asked.Load() == h.pass {
		return c.matrices
	}
	if c.batched != h.pass {
		return nil
	}
	h.prefetchAfter(slot)
	c.asked.Store(h.pass)
	return c.matrices
}

// prefetchAfter asks for the matrices of a later slot, since games mostly go through a crowd in the order that they spawned it.
func (h *Host) prefetchAfter(slot uint32) {
	const ahead, mostQuads = 3, 4 // Beyond so many quads, the processor sees the pattern by itself.
	if int(slot)+2*ahead >= len(h.caches) {
		return
	}
	if c := h.caches[slot+2*ahead].Load(); c != nil {
		prefetch.Value(&c.asked)
	}
	if c := h.caches[slot+ahead].Load(); c != nil && c.batched == h.pass {
		quads := c.readable.Load()
		for range min(mostQuads, bits.OnesCount64(quads)) {
			first := min(frame.EntryQuad*bits.TrailingZeros64(quads), len(c.matrices))
			prefetch.All(c.matrices[first:min(first+frame.EntryQuad, len(c.matrices))])
			quads &= quads - 1
		}
	}
}

// Evaluate returns the model-space matrices and the morph weights of the record
// in a slot, which was last due at a clock. They hold until the record is next due.
func (h *Host) Evaluate(slot uint32, clock uint64) (matrices []frame.Affine, weights []float32) {
	return h.EvaluateSome(slot, clock, EveryQuad)
}

// EvaluateSome is Evaluate for a caller that reads only some quads of the matrices.
func (h *Host) EvaluateSome(slot uint32, clock uint64, quads Quads) (matrices []frame.Affine, weights []float32) {
	t := h.tables
	record := &t.Records.Data[slot]
	if record.Uploaded != 0 {
		return t.Uploaded(t.Rigs.ByID[record.RigID], record.Uploaded)
	}
	c := h.lock(slot)
	defer c.mu.Unlock()
	c.wanted |= quads
	if !c.composed && quads&^c.partial != 0 {
		w := h.borrow(c.rig, c, Input{Plays: t.PlaysOf(record), Shape: record.Shape, Clock: clock}, t.Overrides(record))
		w.pose(toMatrices)
		h.giveBack(w)
	}
	if readable := uint64(c.wanted); c.readable.Load() != readable {
		c.readable.Store(readable)
	}
	c.asked.Store(h.pass)
	return c.matrices, c.weights
}

// EvaluateEarly is Evaluate between BeginFrame and the back end.
func (h *Host) EvaluateEarly(slot uint32, clock uint64) []frame.Affine {
	matrices, _ := h.Evaluate(slot, clock)
	if c := h.caches[slot].Load(); c != nil {
		c.early = h.pass
	}
	return matrices
}

// Bounds returns a box in the world about all that the record in a slot shows, as for [Host.Evaluate].
func (h *Host) Bounds(slot uint32, clock uint64) frame.Box {
	matrices, weights := h.Evaluate(slot, clock)
	h.sync()
	w := h.spareWorker()
	defer h.giveBack(w)
	w.bind(h.plans.rigs[h.tables.Records.Data[slot].RigID], matrices, &w.discard[0])
	return h.tables.Enclose(slot, frame.Cast[frame.Affine](w.discard), weights)
}
