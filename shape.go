package sinew

import (
	"fmt"
	"maps"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/shaping"
	"github.com/sinew/sinew/skeleton"
)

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
	pose := skeleton.NewPose(&skeleton.Model{Skeleton: r.Model().Skeleton}, 0)
	if err := pose.SetShape(shape); err != nil {
		return nil, err
	}
	fit := shaping.Of(pose)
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
