package sinew

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// A Forecast gives a character's joints as they will be at the next Update. The
// zero value is ready, and each goroutine needs its own.
type Forecast struct {
	character Character
	query     frame.Query
}

// Set looks at a character as it will be dt seconds on. The forecast holds
// until the character or its rig is changed, or the service is updated.
func (f *Forecast) Set(h Character, dt float64) error {
	f.character = Character{}
	c, err := h.get()
	if err != nil {
		return fmt.Errorf("sinew: Forecast: %w", err)
	}
	step, err := ticks("dt", dt)
	if err != nil {
		return fmt.Errorf("sinew: Forecast: %w", err)
	}
	t := h.service.tables
	plays, _ := c.encode(f.query.Plays[:0], t.Clock+step)
	f.character, f.query = h, frame.Query{Tables: t, Rig: c.rig.tables, Plays: plays, Clock: t.Clock + step}
	if c.extras != nil {
		f.query.Shape = c.extras.shape.address()
	}
	return nil
}

// find returns the character, if it is still as Set saw it and has a joint.
func (f *Forecast) find(joint int) *character {
	c, err := f.character.get()
	if err != nil || c.rig.tables != f.query.Rig || c.rig.checkJoint(joint) != nil {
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
	return f.query.Local(joint)
}

// Joint returns the matrix that the next Update will draw a joint with, in model
// space: overrides, an uploaded pose and the update rate all count.
func (f *Forecast) Joint(joint int) mgl32.Mat4 {
	c := f.find(joint)
	switch {
	case c == nil:
		return mgl32.Ident4()
	case !c.follows(f.query.Tables.Frame):
		return c.joint(joint, f.query.Tables.Frame-1)
	case c.extras == nil:
		return f.query.Matrix(joint)
	case c.extras.given != nil:
		return frame.Cast[frame.Affine](c.extras.given)[joint].Matrix()
	}
	query := f.query
	if query.Overrides = c.extras.overrides; c.rate == Frozen {
		query.Clock = c.poseClock()
		query.Plays, _ = c.encode(nil, query.Clock)
	}
	return query.Matrix(joint)
}
