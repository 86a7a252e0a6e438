package sinew

import (
	"slices"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pace"
	"github.com/sinew/sinew/internal/prefetch"
)

// A GPU's choice of level is never read back, so the host makes its own for the animators and stacks that ask.

func (h *constrained) NewPace() *pace.State {
	c := Character(*h).lookUp()
	if !slices.ContainsFunc(c.rig.tables.Detail, func(l frame.Level) bool { return l.Rate > 1 }) {
		return nil
	}
	c.pace.Retire()
	c.pace = h.service.paces.NewState(c.slot)
	return c.pace
}

// Detail takes whether the stack that asks is unconstrained now.
func (h *constrained) Detail(unconstrained bool) (d bridge.Detail) {
	c := Character(*h).lookUp()
	if c == nil || c.rig.tables.LevelCount == 0 || c.extras != nil && c.extras.rollsBack || h.service.views.ViewCount == 0 {
		return d
	}
	t, rig, views := c.tables(), c.rig.tables, &h.service.views
	// The back end's last level is not known here. An animator assumes the finest, so that it is stepped
	// at least as often as it is posed. A stack that has faded out assumes the coarsest, for hysteresis of its own.
	before := 0
	if unconstrained {
		before = frame.MaxLevels
	}
	placement := &t.Placements.Data[c.slot]
	level := &rig.Detail[rig.Level(views.Size(rig, placement), before)]
	d = bridge.Detail{Version: c.version(), Unconstrained: level.Unconstrained, ViewHeight: views.HeightAt(placement)}
	// Constraints work in the world, so a character that has some must move in every frame.
	if c.extras == nil || !c.extras.overrides.Constrained() {
		d.Idle = uint8(level.Rate - 1 - (t.Frame+c.slot)%level.Rate)
	}
	return d
}

func (h *constrained) Prefetch() {
	if slot := Character(*h).slot(); slot != 0 {
		prefetch.Value(&h.service.characters[slot])
		prefetch.Value(&h.service.tables.Placements.Data[slot])
	}
}

// mayBeSeen reports whether the character in a slot is in a view of the coming frame, or that has none.
func (s *Service) mayBeSeen(slot uint32) bool {
	t := s.tables
	return s.views.ViewCount == 0 || t.Options&frame.Culling == 0 || s.views.Seeing(&t.Placements.Data[slot], t.Radii.Data[slot]) != 0
}
