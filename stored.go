package sinew

import (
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
