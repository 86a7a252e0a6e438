package sinew

import (
	"fmt"
	"slices"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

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
	default:
		var ok bool
		if s.uploading, ok = frame.AppendGiven(s.uploading[:0], pose); !ok || !finite(pose.Weights) {
			s.report("Upload", errNotFinite)
			return
		}
		c.dropPlays(func(*play) bool { return true })
		c.extra().given, pose.Updated = append(c.extra().given[:0], s.uploading...), false
		c.touch(changed)
	}
}
