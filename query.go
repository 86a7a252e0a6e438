package sinew

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// Joint returns a joint's matrix in the world: the pose that the last Update
// drew, at the character's placement. It never waits for the GPU. The host works
// the pose out once, for all that is asked about it until it changes.
func (h Character) Joint(joint int) (matrix mgl32.Mat4) {
	c := h.find("Joint")
	if c == nil {
		return mgl32.Ident4()
	}
	matrices := c.drawnQuads(cpu.QuadOf(joint))
	if uint(joint) >= uint(len(matrices)) {
		h.service.report("Joint", c.rig.checkJoint(joint))
		return mgl32.Ident4()
	}
	frame.Product(&matrix, &h.service.tables.Placements.Data[c.slot], &matrices[joint])
	return matrix
}

// Joints appends to dst what [Character.Joint] gives for each of some joints, or with nil for every joint.
func (h Character) Joints(dst []mgl32.Mat4, joints []int) []mgl32.Mat4 {
	var matrices []frame.Affine
	c := h.find("Joints")
	if c != nil {
		quads := cpu.Quads(0)
		for _, joint := range joints {
			quads |= cpu.QuadOf(joint)
		}
		matrices = c.drawnQuads(cmp.Or(quads, cpu.EveryQuad))
	}
	for joint := range chosen(joints, len(matrices)) {
		dst = append(dst, mgl32.Ident4())
		if uint(joint) < uint(len(matrices)) {
			frame.Product(&dst[len(dst)-1], &h.service.tables.Placements.Data[c.slot], &matrices[joint])
		} else if c != nil {
			h.service.report("Joints", c.rig.checkJoint(joint))
		}
	}
	return dst
}

// chosen lists some joints or, for nil, all.
func chosen(joints []int, all int) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		count := len(joints)
		if joints == nil {
			count = all
		}
		for i := range count {
			joint := i
			if joints != nil {
				joint = joints[i]
			}
			if !yield(joint) {
				return
			}
		}
	}
}

// drawnMatrices returns every joint in model space, as the last Update drew it.
func (c *character) drawnMatrices() []frame.Affine { return c.drawnQuads(cpu.EveryQuad) }

// drawnQuads is drawnMatrices for a caller that reads only some.
func (c *character) drawnQuads(quads cpu.Quads) []frame.Affine {
	s := c.rig.service
	if matrices := s.host.Drawn(c.slot, quads); matrices != nil {
		return matrices
	}
	matrices, _ := s.host.EvaluateSome(c.slot, c.drawnAt(s.tables.Frame-1), quads)
	return matrices
}

// drawnAt returns the clock of the pose that the character shows in the last frame, or in the one being prepared.
func (c *character) drawnAt(number uint32) uint64 {
	if c.status&holding != 0 {
		return c.extras.frozenAt
	}
	return c.tables().ClockOf(number - c.record().Age(c.slot, number))
}

var spareLocals = sync.Pool{New: func() any { return new(cpu.Locals) }}

// CopyPose sets a pose of the rig's model to the one that the last Update drew,
// after overrides and constraints: its Locals, its Matrices in model space, and its Weights.
func (h Character) CopyPose(dst *skeleton.Pose) error {
	if err := h.copyPose(dst); err != nil {
		return fmt.Errorf("sinew: CopyPose: %w", err)
	}
	return nil
}

func (h Character) copyPose(dst *skeleton.Pose) error {
	c := h.lookUp()
	switch {
	case c == nil:
		return ErrStale
	case dst == nil || len(dst.Locals) != len(dst.Matrices):
		return errors.New("the pose did not come from skeleton.NewPose")
	}
	if err := c.rig.checkPose(dst); err != nil {
		return err
	}
	t, record, clock := c.tables(), c.record(), c.drawnAt(c.tables().Frame-1)
	if record.Uploaded == 0 {
		locals, _ := spareLocals.Get().(*cpu.Locals)
		defer spareLocals.Put(locals)
		h.service.host.Blend(locals, c.slot, cpu.Input{Plays: t.PlaysOf(record), Shape: record.Shape, Clock: clock})
		copyLocals(dst.Locals, locals, t.Overrides(record))
	}
	matrices, weights := h.service.host.Evaluate(c.slot, clock)
	for j := range matrices {
		dst.Matrices[j] = matrices[j].Matrix()
	}
	if record.Uploaded != 0 {
		deriveLocals(dst, c.rig.Model().Skeleton)
	}
	copy(dst.Weights, weights)
	dst.Updated = true
	return nil
}

func copyLocals(dst []skeleton.Transform, locals *cpu.Locals, overrides []frame.Override) {
	for j := range dst {
		var local posemath.Transform
		locals.Joint(&local, j)
		if len(overrides) > 0 && int(overrides[0].Joint) == j {
			overrides[0].Apply(&local)
			local.Rotation, overrides = local.Rotation.Unit(), overrides[1:]
		}
		dst[j] = transformOf(&local)
	}
}

// deriveLocals works a pose's locals out from its matrices. Below a joint of no size they are at rest.
func deriveLocals(pose *skeleton.Pose, s *skeleton.Skeleton) {
	for j, joint := range s.Joints {
		parent := mgl32.Ident4()
		if joint.Parent >= 0 {
			parent = pose.Matrices[joint.Parent]
		}
		pose.Locals[j] = deriveLocal(parent, pose.Matrices[j], &joint)
	}
}

func deriveLocal(parent, matrix mgl32.Mat4, joint *skeleton.Joint) skeleton.Transform {
	if toParent, ok := skeleton.Inverse(parent); ok {
		return skeleton.Decompose(toParent.Mul4(matrix))
	}
	return joint.Rest
}

// A Box is aligned with the world's axes. One about nothing has Min above Max.
type Box struct{ Min, Max mgl32.Vec3 }

// Bounds returns a box that holds every visible vertex that the last Update
// drew, morphs included. Like [Character.Joint], it is worked out on the host.
func (h Character) Bounds() Box {
	box := frame.EmptyBox()
	if c := h.find("Bounds"); c != nil {
		box = h.service.host.Bounds(c.slot, c.drawnAt(c.tables().Frame-1))
	}
	if box.Empty() {
		return Box{box.Low, box.High}
	}
	// A back end rounds in its own way.
	margin := 1e-4*box.High.Sub(box.Low).Len() + 1e-6*box.High.Len()
	pad := mgl32.Vec3{margin, margin, margin}
	return Box{box.Low.Sub(pad), box.High.Add(pad)}
}
