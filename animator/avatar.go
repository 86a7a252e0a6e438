package animator

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// An Avatar is a stack with all that a model's [skeleton.Rigging] asks for, in VRM's order:
// the face, the joint constraints and the springs. What the model lacks costs next to nothing.
// It must come from [NewAvatar], and not be copied, since its stack points to its fields.
type Avatar struct {
	*Stack
	Face    Face
	Springs Springs
}

// NewAvatar returns an avatar for a character. The game's own constraints, such as foot IK, are solved first.
func NewAvatar(character sinew.Character, first ...Constraint) *Avatar {
	a := &Avatar{Face: Face{Expressions: map[string]float32{}}, Springs: Springs{Weight: 1}}
	a.Stack = NewStack(character, slices.Concat(first, []Constraint{&a.Face, &JointConstraints{}, &a.Springs})...)
	return a
}

// A rigged is a constraint that works from the model's rigging, and so has nothing to do for most models.
type rigged interface {
	idle(*Pose) bool
}

// JointConstraints solves the [skeleton.JointConstraint] values of the rig's model.
type JointConstraints struct {
	_ [0]func() // It cannot be compared, so that it may gain fields of any type.
}

func (c *JointConstraints) idle(p *Pose) bool { return c != nil && len(p.input.Model.Constraints) == 0 }

func (c *JointConstraints) solve(p *Pose) error {
	if c == nil {
		return errNil
	}
	all := p.input.Model.Constraints
	for i := range all {
		var parent mgl32.Mat4
		var line mgl32.Vec3
		each := &all[i]
		if each.Kind == skeleton.ConstraintAim {
			parent, line = p.parentMatrix(each.Joint).Mat4(), p.Position(each.Source).Sub(p.Position(each.Joint))
		}
		p.SetRotation(each.Joint, each.Solve(p.input.Skeleton, p.load(each.Source).local.Rotation.Quat(), parent, line))
	}
	return nil
}

// Face shows the expressions of the rig's model, and turns its eyes.
type Face struct {
	// Expressions are weights from 0 to 1, by name. Their morphs add to what the clips and the shape give.
	Expressions map[string]float32
	// LookAt is what the eyes follow, if the model has a [skeleton.LookAt]. To turn the head too, put an [Aim] earlier in the stack.
	LookAt     Target
	LookWeight float32 // From 0, which leaves the eyes to the clips, to 1.
}

func (c *Face) idle(*Pose) bool { return c != nil && len(c.Expressions) == 0 && c.LookWeight == 0 }

func (c *Face) solve(p *Pose) error {
	if c == nil {
		return errNil
	}
	model := p.input.Model
	p.faces = append(p.faces, make([]float32, len(model.Expressions))...)
	weights := p.faces[len(p.faces)-len(model.Expressions):]
	if err := cmp.Or(checkWeight(c.LookWeight), c.weigh(weights, model)); err != nil {
		return err
	}
	if c.LookWeight > 0 && model.LookAt != nil {
		c.look(p, model, weights)
	}
	return nil
}

func (c *Face) weigh(weights []float32, model *skeleton.Model) error {
	for name, weight := range c.Expressions {
		i, err := model.Expression(name)
		if err != nil || !finite(weight) {
			return c.faults(model)
		}
		weights[i] = weight
	}
	return nil
}

// faults lists what is wrong with the expressions, in an order that does not change.
func (c *Face) faults(model *skeleton.Model) (all error) {
	for _, name := range slices.Sorted(maps.Keys(c.Expressions)) {
		_, err := model.Expression(name)
		if err == nil && !finite(c.Expressions[name]) {
			err = fmt.Errorf("expression %q: %w", name, errNotFinite)
		}
		all = errors.Join(all, err)
	}
	return all
}

func (c *Face) look(p *Pose, model *skeleton.Model, weights []float32) {
	point, found := p.Locate(c.LookAt)
	if !found {
		return
	}
	l := model.LookAt
	gaze := model.GazeAt(p.Model(l.Head), point)
	for _, eye := range [...]int{l.LeftEye, l.RightEye} {
		if eye >= 0 {
			p.SetRotation(eye, skeleton.Slerp(p.Local(eye).Rotation, model.EyeRotation(eye, gaze), c.LookWeight))
		}
	}
	model.ExpressGaze(weights, skeleton.Gaze{Yaw: c.LookWeight * gaze.Yaw, Pitch: c.LookWeight * gaze.Pitch})
}

// appendMorphs appends an override for each morph that a face has added to.
func (p *Pose) appendMorphs(results []frame.Override) []frame.Override {
	if len(p.faces) == 0 {
		return results
	}
	model := p.input.Model
	p.morphs = append(p.morphs[:0], make([]float32, len(model.Skeleton.Morphs))...)
	for weights := range slices.Chunk(p.faces, len(model.Expressions)) {
		model.Express(p.morphs, weights)
	}
	for morph, amount := range p.morphs {
		if amount != 0 {
			results = append(results, frame.MorphOverride(morph, amount))
		}
	}
	return results
}
