package sinew

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// A stored is a mask or a shape in the bone heap. Equal ones are one, which is dropped with its last user.
type stored struct {
	rig   *Rig
	home  map[string]*stored
	key   string
	span  frame.Span
	users int

	// For a shape.
	shape  *skeleton.Shape
	stride float32
	rest   func() []mgl32.Mat4 // The shaped rest pose, worked out when first asked for.
}

func (r *Rig) store(home map[string]*stored, key string, data []mgl32.Vec4) (*stored, error) {
	span, err := r.service.tables.Bones.Store(data)
	if err != nil {
		return nil, err
	}
	home[key] = &stored{rig: r, home: home, key: key, span: span}
	return home[key], nil
}

func (s *stored) address() uint32 {
	if s == nil {
		return 0
	}
	return s.span.At
}

// swap makes a holder use another value, either of which may be nil.
func swap(holder **stored, value *stored) {
	old := *holder
	if *holder = value; value != nil {
		value.users++
	}
	if old == nil {
		return
	}
	if old.users--; old.users == 0 {
		old.rig.service.tables.Bones.Release(old.span)
		delete(old.home, old.key)
	}
}

// SetShape gives the character base morph weights and proportions, which show
// under every clip and with none. Nil takes them away. The shape is copied, and
// characters whose shapes are equal share the copy.
func (h Character) SetShape(shape *skeleton.Shape) {
	if c := h.find("SetShape"); c != nil {
		h.service.report("SetShape", c.setShape(shape))
	}
}

func (c *character) setShape(shape *skeleton.Shape) error {
	var shared *stored
	if shape != nil {
		var err error
		if shared, err = c.rig.storeShape(shape); err != nil {
			return err
		}
	}
	if c.extra().shape != shared {
		swap(&c.extras.shape, shared)
		c.touch(changed)
	}
	return nil
}

func (r *Rig) storeShape(shape *skeleton.Shape) (*stored, error) {
	key := fmt.Sprintf("%#v", *shape) // Maps print in order.
	if known := r.shapes[key]; known != nil {
		return known, nil
	}
	s := r.Model().Skeleton
	fit, err := shape.Fit(s)
	if err != nil {
		return nil, err
	}
	shared, err := r.store(r.shapes, key, frame.ShapeData(fit))
	if err != nil {
		return nil, err
	}
	query := frame.Query{Tables: r.service.tables, Rig: r.tables, Shape: shared.address()}
	shared.shape = &skeleton.Shape{Morphs: maps.Clone(shape.Morphs), Proportions: maps.Clone(shape.Proportions), Floating: shape.Floating}
	shared.stride, shared.rest = fit.Stride, sync.OnceValue(func() []mgl32.Mat4 { return query.AppendMatrices(nil) })
	return shared, nil
}

// Stride returns how much longer the character's shape makes its steps. Root motion should be multiplied by it.
func (h Character) Stride() float32 {
	if c := h.find("Stride"); c != nil && c.extras != nil && c.extras.shape != nil {
		return c.extras.shape.stride
	}
	return 1
}

// Override pulls joints towards local transforms, after the clips and the shape,
// as a ragdoll or IK does. Each stays until it is overridden again or given weight 0.
func (h Character) Override(overrides ...skeleton.Override) {
	if c := h.find("Override"); c != nil {
		h.service.report("Override", c.override(overrides))
	}
}

func (c *character) override(overrides []skeleton.Override) error {
	for _, o := range overrides {
		err := c.rig.checkJoint(o.Joint)
		if err == nil {
			err = checkShare("the weight", o.Weight)
		}
		if err == nil && o.Weight != 0 {
			err = o.Local.Validate()
		}
		if err != nil {
			return err
		}
	}
	for _, o := range overrides {
		e := c.extra()
		switch at, found := frame.FindOverride(e.overrides, o.Joint); {
		case o.Weight != 0 && found:
			e.overrides[at] = frame.NewOverride(o)
		case o.Weight != 0:
			e.overrides = slices.Insert(e.overrides, at, frame.NewOverride(o))
		case found:
			e.overrides = slices.Delete(e.overrides, at, at+1)
		default:
			continue
		}
		c.touch(changed)
	}
	return nil
}

// ClearOverrides removes every override.
func (h Character) ClearOverrides() {
	if c := h.find("ClearOverrides"); c != nil && c.extras != nil && len(c.extras.overrides) > 0 {
		c.extras.overrides = c.extras.overrides[:0]
		c.touch(changed)
	}
}

// Upload shows a pose that the game worked out itself, on the character whose
// [Character.Slot] it has. It does nothing unless the pose is Updated, and clears that.
//
// The pose stops the character's clips, and stands in for its shape and
// overrides too, until it next plays a clip. No fade starts from it: to blend out
// of a ragdoll, use [Character.Override] with a falling weight.
func (s *Service) Upload(pose *skeleton.Pose) {
	if pose == nil {
		s.report("Upload", fmt.Errorf("the pose: %w", ErrStale))
		return
	}
	if !pose.Updated {
		return
	}
	c := Character{s, uint32(pose.Slot() >> 32), uint32(pose.Slot())}.find("Upload")
	switch {
	case c == nil:
	case len(pose.Matrices) != int(c.rig.tables.Joints) || len(pose.Weights) != int(c.rig.tables.Morphs):
		s.report("Upload", fmt.Errorf("the pose has %d joints and %d morphs, and the rig %d and %d",
			len(pose.Matrices), len(pose.Weights), c.rig.tables.Joints, c.rig.tables.Morphs))
	case !finite(frame.Cast[float32](pose.Matrices)) || !finite(pose.Weights):
		s.report("Upload", errNotFinite)
	default:
		c.dropPlays(func(*play) bool { return true })
		c.extra().given, pose.Updated = frame.AppendGiven(c.extra().given[:0], pose), false
		c.touch(changed)
	}
}
