package sinew

import (
	"maps"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
)

func init() {
	bridge.Open = func(character any) bridge.Character { return (*constrained)(character.(*Character)) }
}

// A constrained is a character as packages animator and ecs see it.
type constrained Character

func (h *constrained) Forecast(stack bridge.Stack, in *bridge.Input, dt float64) error {
	c, clock, err := Character(*h).ahead(dt)
	if err != nil {
		return err
	}
	h.service.prefetchState(c.slot + 2) // Games mostly go through a crowd in the order that they spawned it.
	if next := h.service.extrasIn(c.slot + 1); next != nil {
		next.overrides.PrefetchOwners()
	}
	now := c.tables().Frame
	if c.rate == Frozen && c.publishesIn(now) {
		clock = c.poseClock()
	}
	in.Clock, in.Drawn = clock, c.publishesIn(now)
	in.Version, in.TimeScale = c.version(), c.timeScale()
	c.tables().Placements.Data[c.slot].CopyColumns(&in.Placement)
	in.Kernels, in.Overrides, in.Restored = h.service.host.IK(), nil, nil
	in.Model, in.Jumped, in.Springs = c.rig.tables.Model, c.hasJumped() && !c.hasResumed(), h.service.host.Springs()
	if e := c.extras; e != nil {
		e.overrides.PrefetchResults()
		in.Overrides, in.Drawn = e.overrides.Below(stack, now, &in.Merged), in.Drawn && e.uploaded == nil
		in.Overrides, _ = frame.SplitOverrides(in.Overrides)
		if e.statesTakenIn == 0 || e.statesTakenIn == now {
			in.Restored = e.restoredStates
		}
		if c.parent() != nil {
			placement := c.placementAhead(dt)
			in.Placement = posemath.FromMat4(&placement)
		}
	}
	return nil
}

func (h *constrained) Blend(in *bridge.Input) {
	in.Plays = Character(*h).lookUp().blendAt(&in.Locals, in.Plays, in.Clock)
}

func (c *character) version() bridge.Version {
	version := bridge.Version{Skeleton: c.rig.tables.Model.Skeleton}
	if c.extras != nil {
		version.Restores = c.extras.restores
	}
	return version
}

func (h *constrained) Hold(stack bridge.Stack, solved bridge.Version, results []frame.Override) {
	c := Character(*h).lookUp()
	if c == nil || solved != c.version() {
		return
	}
	e, now := c.extra(), c.tables().Frame
	if c.rate == Frozen && !c.publishesIn(now) {
		e.overrides.Defer(stack, now, results) // Held, they would be saved though they are not drawn.
	} else if e.overrides.Hold(stack, now, results) {
		c.mark(poseChanged)
	}
	if e.restoredStates != nil && e.statesTakenIn == 0 {
		e.statesTakenIn = now
	}
}

func (h *constrained) Release(stack bridge.Stack) {
	c := Character(*h).lookUp()
	if c == nil || c.extras == nil {
		return
	}
	if c.extras.overrides.Release(stack) {
		c.mark(poseChanged)
	}
}

// constraintStates returns the state of the character's constraints or, if no stack has been solved since it was restored, the snapshot's.
func (e *extras) constraintStates() (bridge.States, error) {
	states := bridge.States{}
	if e.statesTakenIn == 0 {
		maps.Copy(states, e.restoredStates)
	}
	for owner := range e.overrides.Owners() {
		if err := owner.(bridge.Stack).SaveState(states); err != nil {
			return nil, err
		}
	}
	return states, nil
}
