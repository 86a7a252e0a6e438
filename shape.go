package sinew

import (
	"fmt"
	"maps"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/shaping"
	"github.com/sinew/sinew/skeleton"
)

// SetShape gives the character base morph weights and proportions, which show
// under every clip and with none. Nil takes them away. The shape is copied, and
// characters whose shapes are equal share the copy.
func (h Character) SetShape(shape *skeleton.Shape) {
	c := h.find("SetShape")
	if c == nil {
		return
	}
	stored, err := c.rig.storeShape(shape)
	if err == nil && c.extra().shape != stored {
		assign(&c.extras.shape, stored)
		c.pace.Wake() // Its stride changes.
		c.mark(poseChanged)
	}
	h.service.report("SetShape", err)
}

func shapeKey(shape *skeleton.Shape) string {
	return fmt.Sprintf("%#v", *shape) // Maps print in order.
}

func (r *Rig) storeShape(shape *skeleton.Shape) (*shared, error) {
	if shape == nil {
		return nil, nil
	}
	key := shapeKey(shape)
	if known := r.shapes.byKey[key]; known != nil {
		return known, nil
	}
	fit, err := fitShape(shape, r.Model().Skeleton)
	if err != nil {
		return nil, err
	}
	copied := &skeleton.Shape{Morphs: maps.Clone(shape.Morphs), Proportions: maps.Clone(shape.Proportions), Floating: shape.Floating}
	return r.shapes.add(content{key: key, shape: copied, stride: fit.Stride}, r.tables.ShapeData(fit))
}

func fitShape(shape *skeleton.Shape, s *skeleton.Skeleton) (*shaping.Fit, error) {
	pose := skeleton.NewPose(&skeleton.Model{Skeleton: s}, 0)
	err := pose.SetShape(shape)
	return shaping.Of(pose), err
}

// carryShape returns a shape for another rig, without what does not suit that.
func carryShape(shape *skeleton.Shape, rig *frame.Rig) (content, []mgl32.Vec4) {
	s := rig.Model.Skeleton
	fit, err := fitShape(shape, s)
	if err != nil {
		shape = trimShape(shape, s)
		fit, err = fitShape(shape, s)
	}
	if err != nil { // Each part suits the skeleton, but together they overflow.
		shape, fit = &skeleton.Shape{}, shaping.None(len(s.Joints), len(s.Morphs))
	}
	return content{key: shapeKey(shape), shape: shape, stride: fit.Stride}, rig.ShapeData(fit)
}

func trimShape(shape *skeleton.Shape, s *skeleton.Skeleton) *skeleton.Shape {
	trimmed := &skeleton.Shape{Morphs: map[string]float32{}, Proportions: maps.Clone(shape.Proportions), Floating: shape.Floating}
	for m, morph := range s.Morphs {
		for _, name := range [...]string{morph.Name, fmt.Sprint("#", m)} {
			if weight, found := shape.Morphs[name]; found {
				trimmed.Morphs[name] = weight
			}
		}
	}
	maps.DeleteFunc(trimmed.Proportions, func(name string, _ skeleton.Proportion) bool {
		_, err := s.Find(name)
		return err != nil
	})
	return trimmed
}

// Stride returns how much longer the character's shape makes its steps. Root motion should be multiplied by it.
func (h Character) Stride() float32 {
	if c := h.find("Stride"); c != nil && c.extras != nil && c.extras.shape != nil {
		return c.extras.shape.stride
	}
	return 1
}
