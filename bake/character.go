package bake

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/skeleton"
)

// ErrReferenceMismatch is wrapped by the error for a reference pose of another skeleton.
var ErrReferenceMismatch = errors.New("the reference pose is of another skeleton: its limbs have other names or other axes")

// A character is a model with its roles, and with what the caller knows of its neutral pose.
type character struct {
	model *skeleton.Model
	anatomy.Roles
	reference *skeleton.Pose    // Of the model, or nil.
	takes     []*skeleton.Model // Other files, which may have its skeleton.
}

// adopt takes a reference pose, and reports whether that is of the character's skeleton.
func (c *character) adopt(reference *skeleton.Pose) (ok bool) {
	if len(c.Missing()) == 0 {
		c.reference, ok = anatomy.Adopt(c.model, c.Rig, reference)
	}
	return ok
}

func (c *character) body() (*anatomy.Body, error) {
	hints := anatomy.Hints{Reference: c.reference}
	if len(c.takes) > 0 {
		hints.Clips = c.allClips()
		if err := valid("the takes", &skeleton.Model{Skeleton: c.model.Skeleton, Clips: hints.Clips}); err != nil {
			return nil, err
		}
	}
	b, err := anatomy.NewBody(c.model, c.Rig, hints)
	if errors.Is(err, anatomy.ErrNotUpright) && c.reference == nil {
		err = fmt.Errorf("%w; if it does in some clip, name that pose with --reference", err)
	}
	return b, err
}

// allClips returns clips from all the takes that have the character's skeleton, and the same ones for each of those.
func (c *character) allClips() (clips []*skeleton.Clip) {
	takes := c.takes
	if !slices.Contains(takes, c.model) {
		takes = append(slices.Clone(takes), c.model)
	}
	for _, take := range takes {
		if take == c.model || c.hasBonesOf(take) {
			clips = append(clips, take.Clips...)
		}
	}
	const most = 48 // Enough to tell a posture from.
	chosen := make([]*skeleton.Clip, min(len(clips), most))
	for i := range chosen {
		clip := clips[i*len(clips)/len(chosen)]
		chosen[i] = pinned(clip, c.model.Skeleton, pins(c.model.Skeleton, restLocals(clip.Skeleton)))
	}
	return chosen
}

// hasBonesOf reports whether another model has the same joints, and limbs of the same lengths.
func (c *character) hasBonesOf(other *skeleton.Model) bool {
	const rounding = 1e-3
	own, theirs := c.model.Skeleton.Joints, other.Skeleton.Joints
	if len(c.Missing()) > 0 || !slices.EqualFunc(own, theirs, func(a, b skeleton.Joint) bool { return a.Name == b.Name && a.Parent == b.Parent }) {
		return false
	}
	return !slices.ContainsFunc([]humanoid.Part{humanoid.LowerLeg, humanoid.LowerArm}, func(part humanoid.Part) bool {
		j := c.Rig[humanoid.Left.Of(part)]
		return own[j].Rest.Translation.Sub(theirs[j].Rest.Translation).Len() > rounding*own[j].Rest.Translation.Len()
	})
}

func restLocals(s *skeleton.Skeleton) []skeleton.Transform {
	locals := make([]skeleton.Transform, len(s.Joints))
	for j, joint := range s.Joints {
		locals[j] = joint.Rest
	}
	return locals
}

// warnings returns what was guessed about a character's roles and its body.
func (c *character) warnings(who string, b *anatomy.Body) (warnings []string) {
	if c.Swapped {
		warnings = append(warnings, who+" faces the other way than its joints' names say, so left and right are swapped; --map overrides that")
	}
	if c.Clue == humanoid.ByShape {
		warnings = append(warnings, who+" has joints whose names say nothing, so its limbs were told by their shape; see them with --write-map")
	}
	for _, doubt := range b.Doubts {
		warnings = append(warnings, fmt.Sprintf("%s %s; name a pose in which it stands straight with --reference", who, doubt))
	}
	return warnings
}

func validReference(reference *skeleton.Pose) error {
	if reference == nil {
		return nil
	}
	if err := reference.Validate(); err != nil {
		return fmt.Errorf("the reference: %w", err)
	}
	return nil
}
