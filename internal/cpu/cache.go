package cpu

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
)

// Quads has a bit for each four joints. The last stands for all from there on.
type Quads uint64

// EveryQuad is every joint.
const EveryQuad = ^Quads(0)

// QuadOf returns the quad that has a joint.
func QuadOf(joint int) Quads { return 1 << min(uint(joint)/frame.EntryQuad, 63) }

// A cache is what the host has worked out for one character. Each of its two
// results takes memory only once it has been asked for.
type cache struct {
	// asked is the last pass in which the matrices were asked for. If that is this one, they can be read without the lock.
	asked    atomic.Uint32
	batched  uint32        // The last pass that worked them out with others, before any reader. That needs no lock either.
	readable atomic.Uint64 // A copy of wanted, for those readers.
	matrices []frame.Affine
	weights  []float32
	storage  []float32 // Of those two, after an identity, as a SoloJob lays them out.
	early    uint32    // The last pass in which they were needed before the back end ran.
	composed bool      // They are all those of the record.
	partial  Quads     // If not, these are.
	wanted   Quads     // All that have been asked for. A crowd's frame writes only these.

	skipped *skippedOutput // Or nil.

	mu   sync.Mutex
	rig  *rigPlan
	slot uint32 // 0 once it is forgotten.
	used uint32 // The last pass in which it was locked.

	blended    Locals
	input      Input
	frame      uint32 // In which it was blended, or 0.
	blendAsked uint32 // The last pass in which a blend was asked for.
}

func (c *cache) reset() {
	c.asked.Store(0)
	c.composed, c.partial, c.wanted, c.batched, c.frame, c.blendAsked = false, 0, 0, 0, 0, 0
	c.skipped = nil
}

// hasBlend reports whether the blended pose is that of an input. An address
// stands for the same data only until it has been released and used again.
func (c *cache) hasBlend(in Input, now uint32) bool {
	return c.frame != 0 && now-c.frame < frame.ReleaseFrames &&
		c.input.Clock == in.Clock && c.input.Shape == in.Shape && slices.Equal(c.input.Plays, in.Plays)
}

func (c *cache) allocateMatrices() {
	rig := c.rig
	// The matrices start on a cache line, as a palette does.
	const lead = 16 - kernel.MatrixRows
	size := (1 + rig.groups*rig.width) * kernel.MatrixRows
	c.storage = resized(nil, lead+size+int(rig.Morphs))[lead:]
	c.storage[0], c.storage[5], c.storage[10] = 1, 1, 1
	c.matrices, c.weights = frame.Cast[frame.Affine](c.storage)[1:][:rig.Joints], c.storage[size:]
}
