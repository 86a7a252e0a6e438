package sinew

import (
	"fmt"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/skeleton"
)

// A Forecast gives a character's joints as they will be at the next Update. The
// zero value is ready, and each goroutine needs its own.
type Forecast struct {
	character Character
	rig       *frame.Rig
	clock     uint64
	locals    cpu.Locals

	// Scratch.
	plays     []frame.Play
	overrides []frame.Override
}

// Set looks at a character as it will be dt seconds on. The forecast holds
// until the character or its rig is changed, or the service is updated.
//
// A costly blend is worked out once, for every forecast and stack that takes the same step, and for the Update itself.
func (f *Forecast) Set(h Character, dt float64) error {
	f.character = Character{}
	c, clock, err := h.ahead(dt)
	if err != nil {
		return fmt.Errorf("sinew: Forecast: %w", err)
	}
	f.character, f.rig, f.clock = h, c.rig.tables, clock
	f.plays = c.blendAt(&f.locals, f.plays, clock)
	return nil
}

// ahead returns the character, and the clock that is dt seconds on.
func (h Character) ahead(dt float64) (*character, uint64, error) {
	c := h.lookUp()
	if c == nil {
		return nil, 0, ErrStale
	}
	step, err := ticks("dt", dt)
	return c, h.service.tables.Clock + step, err
}

var spareForecasts = sync.Pool{New: func() any { return new(Forecast) }}

// placementAhead returns where the character will be in a valid step of dt seconds, which differs only if it is attached.
func (c *character) placementAhead(dt float64) mgl32.Mat4 {
	f, _ := spareForecasts.Get().(*Forecast)
	below := mgl32.Ident4()
	for ; c.parent() != nil && f.Set(c.extras.parent, dt) == nil; c = c.parent() {
		a := &c.extras.attachment
		below = f.Joint(a.joint).Mul4(a.offset).Mul4(below)
	}
	f.character, f.rig = Character{}, nil
	spareForecasts.Put(f)
	return c.placement().Mul4(below)
}

// blendAt sets dst to what the character's clips and shape give at a clock. It returns the scratch, to be used again.
func (c *character) blendAt(dst *cpu.Locals, scratch []frame.Play, clock uint64) []frame.Play {
	in := cpu.Input{Clock: clock}
	in.Plays, _ = c.encodePlays(scratch[:0], clock)
	if c.extras != nil {
		in.Shape = c.extras.shape.address()
		if c.extras.inertia != nil {
			in.Offsets = c.offsets(clock)
			prefetch.All(in.Offsets) // In a crowd's frame, the character before asks for them.
		}
	}
	c.rig.service.host.Blend(dst, c.slot, in)
	return in.Plays
}

// find returns the character, if it is still as Set saw it and has a joint.
func (f *Forecast) find(joint int) *character {
	c := f.character.lookUp()
	if c == nil || c.rig.tables != f.rig || uint(joint) >= uint(f.rig.Joints) {
		return nil
	}
	return c
}

// Local returns the transform that the clips and the shape give a joint, in its
// parent's space, or the identity if there is no such joint. It leaves overrides
// out, so IK that starts from it never starts from its own last result.
func (f *Forecast) Local(joint int) skeleton.Transform {
	if f.find(joint) == nil {
		return skeleton.Identity()
	}
	var local posemath.Transform
	f.locals.Joint(&local, joint)
	return transformOf(&local)
}

func transformOf(t *posemath.Transform) skeleton.Transform {
	return skeleton.Transform{Translation: t.Translation.Array(), Rotation: t.Rotation.Quat(), Scale: t.Scale.Array()}
}

// Joint returns the matrix that the next Update will draw a joint with, in model
// space: overrides, constraints, an uploaded pose and the update rate all count.
func (f *Forecast) Joint(joint int) mgl32.Mat4 {
	c := f.find(joint)
	switch {
	case c == nil:
		return mgl32.Ident4()
	case !c.publishesIn(c.tables().Frame) || c.skipsTurn(f.clock):
		return c.drawnQuads(cpu.QuadOf(joint))[joint].Matrix()
	case c.extras == nil:
		return f.chain(&f.locals, nil, joint).Mat4()
	case c.extras.uploaded != nil:
		return frame.Cast[frame.Affine](c.extras.uploaded)[joint].Matrix()
	case c.rate == Frozen:
		var frozen cpu.Locals
		f.plays = c.blendAt(&frozen, f.plays, c.poseClock())
		return f.chain(&frozen, c.extras.overrides.Merged(&f.overrides, c.poseClock()), joint).Mat4()
	}
	return f.chain(&f.locals, c.extras.overrides.Merged(&f.overrides, f.clock), joint).Mat4()
}

// chain returns one joint's matrix, at the cost of its ancestors.
func (f *Forecast) chain(locals *cpu.Locals, overrides []frame.Override, joint int) posemath.Affine {
	var local posemath.Transform
	locals.Joint(&local, joint)
	matrix := posemath.Identity
	if parent := f.rig.Model.Skeleton.Joints[joint].Parent; parent >= 0 {
		matrix = f.chain(locals, overrides, parent)
	}
	if at, found := frame.FindOverride(overrides, joint); found {
		overrides[at].Apply(&local)
	}
	matrix.Compose(&matrix, &local)
	return matrix
}
