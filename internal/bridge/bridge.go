// Package bridge lets package animator reach the parts of a character that only a
// constraint stack needs, without their becoming part of Sinew's API.
package bridge

import (
	"encoding/json"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pace"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// Open returns the [Character] behind a *sinew.Character. The root package sets it.
var Open func(character any) Character

// A Character is one as its animator, its stacks and its entity see it.
type Character interface {
	// Forecast fills in the input of a stack, for the frame that is dt seconds on. It only asks.
	Forecast(stack Stack, in *Input, dt float64) error
	// Blend adds the Locals to an input that Forecast has just filled in. It only asks.
	Blend(in *Input)
	// Hold replaces a stack's results, which are sorted by joint. It drops results that
	// were worked out before the character was last restored, or its rig replaced.
	Hold(stack Stack, solved Version, results []frame.Override)
	// SetNew says whether a stack is yet to be published, so that checkpoints know it before Hold does. It may be called on any goroutine.
	SetNew(stack Stack, isNew bool)
	// Move is [PlaceMoved] for one character.
	Move(*mgl32.Mat4)
	// Carry moves a living character by some travel.
	Carry(*skeleton.Travel)
	// NewPace returns the state for a new animator of a living character, or nil if no level of its rig has a rate.
	NewPace() *pace.State
	// Detail only asks. It takes whether the level was unconstrained before, and is the zero value with no levels or no views.
	Detail(unconstrained bool) Detail
	// Prefetch asks for the memory that Detail reads.
	Prefetch()
	// Release forgets a stack and its results.
	Release(stack Stack)
}

// A Stack has state that is saved with its character.
type Stack interface {
	Driver
	// Rewind makes it as it was before it was first solved, when a checkpoint that lacks it is loaded.
	Rewind()
	// SaveState adds that of each constraint that has any.
	SaveState(States) error
}

// States are those of some constraints, by name.
type States = map[string]json.RawMessage

// A Version changes when what a stack knows of its character no longer holds.
type Version struct {
	Skeleton *skeleton.Skeleton
	Restores uint32
}

// An Input is what a stack starts from. Its memory is used again by the next Forecast.
type Input struct {
	Version
	Model     *skeleton.Model
	Locals    cpu.Locals       // From the clips and the shape.
	Overrides []frame.Override // The game's own, under what other stacks have published for this frame.
	Placement posemath.Affine
	Clock     uint64 // Of the pose.
	TimeScale float64
	Drawn     bool // Whether the frame will draw this pose, and not an older or an uploaded one.
	Jumped    bool // Whether the character has been teleported for this frame. A restore does not count.
	Springs   *kernel.SpringSet
	Kernels   *kernel.IKSet // Or nil.
	Restored  States        // From the last snapshot that was restored, until stacks have taken them.

	// Scratch.
	Plays  []frame.Play
	Merged []frame.Override
}
