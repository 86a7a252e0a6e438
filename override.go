package sinew

import (
	"fmt"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// Override pulls joints towards local transforms, after the clips and the shape,
// as a ragdoll does. Each stays until it is overridden again or given weight 0.
//
// While a constraint stack holds a joint, its result shows instead.
func (h Character) Override(overrides ...skeleton.Override) {
	c := h.find("Override")
	if c == nil {
		return
	}
	for i := range overrides {
		if err := c.rig.checkOverride(&overrides[i]); err != nil {
			h.service.report("Override", err)
			return
		}
	}
	if len(overrides) > 0 && c.extra().overrides.Put(overrides, h.service.tables.Frame) {
		c.mark(poseChanged)
	}
}

func (r *Rig) checkOverride(o *skeleton.Override) error {
	switch {
	case uint(o.Joint) >= uint(r.tables.Joints):
		return r.checkJoint(o.Joint)
	case !(o.Weight > 0 && o.Weight <= 1):
		return checkShare("the weight", o.Weight)
	}
	// Validate copies the transform and checks each number, which would be most of a ragdoll's cost.
	t, q, s := &o.Local.Translation, &o.Local.Rotation, &o.Local.Scale
	size := q.V[0]*q.V[0] + q.V[1]*q.V[1] + q.V[2]*q.V[2] + q.W*q.W
	if size >= 1e-30 && (size+t[0]+t[1]+t[2]+s[0]+s[1]+s[2])*0 == 0 {
		return nil
	}
	return o.Local.Validate()
}

// ClearOverrides removes all of the game's overrides. It also removes what a
// constraint stack has left, unless that stack has been solved since the last Update.
func (h Character) ClearOverrides() {
	c := h.find("ClearOverrides")
	if c == nil || c.extras == nil {
		return
	}
	if c.extras.overrides.Clear(h.service.tables.Frame) {
		c.mark(poseChanged)
	}
}

// Upload shows a pose that the game worked out itself, on the character whose
// [Character.Slot] it has. It does nothing unless the pose is Updated, and clears that.
//
// The pose stops the character's clips, and stands in for its shape, overrides
// and constraints too, until it next plays a clip. No fade starts from it, but [Inertialize] does.
func (s *Service) Upload(pose *skeleton.Pose) {
	if pose == nil {
		s.report("Upload", fmt.Errorf("the pose: %w", ErrStale))
	} else if pose.Updated {
		s.report("Upload", s.upload(pose))
	}
}

func (s *Service) upload(pose *skeleton.Pose) error {
	c := Character{s, s.handles.FromNumber(uint64(pose.Slot()))}.lookUp()
	if c == nil {
		return fmt.Errorf("the pose's slot is not that of a character of this service: %w", ErrStale)
	}
	if err := c.rig.checkPose(pose); err != nil {
		return err
	}
	var ok bool
	s.uploading, ok = frame.AppendUploaded(s.uploading[:0], pose)
	if !ok || !finite(pose.Weights) {
		return errNotFinite
	}
	m := c.mixer()
	m.Clear()
	c.keep(&m)
	e := c.extra()
	e.uploaded, pose.Updated = append(e.uploaded[:0], s.uploading...), false
	c.mark(poseChanged)
	return nil
}

func (r *Rig) checkPose(pose *skeleton.Pose) error {
	if len(pose.Matrices) != int(r.tables.Joints) || len(pose.Weights) != int(r.tables.Morphs) {
		return fmt.Errorf("the pose has %d joints and %d morphs, and the rig %d and %d", len(pose.Matrices), len(pose.Weights), r.tables.Joints, r.tables.Morphs)
	}
	return nil
}
