package sinew

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// Replace gives the rig a new model under its living characters, as when an
// artist saves a file. By name they keep their clips, times, fades, masks, shapes,
// visible meshes and attachments, and lose what the new model lacks.
//
// A [Clip] stays valid if the model has one of its name, or if it was added
// separately. Indices of joints and meshes must be looked up again. An error changes nothing.
func (r *Rig) Replace(model *skeleton.Model) error {
	if !r.alive() {
		return fmt.Errorf("sinew: Replace: %w", errStaleRig)
	}
	s := r.service
	next, err := s.addBody(model, r.everyJoint)
	if err != nil {
		return fmt.Errorf("sinew: Replace: %w", err)
	}
	kept, sources, added := r.matchClips(model)
	var bounds []*bound
	if err = s.checkSeats(next.tables, r.characters); err == nil {
		err = r.checkClipCount(len(added))
	}
	if err == nil {
		bounds, err = s.bind(next, append(sources, sourcesOf(added)...), kept...)
	}
	if err != nil {
		s.tables.RemoveRig(next.tables)
		return fmt.Errorf("sinew: Replace: %w", err)
	}
	old := r.body
	r.rebuild(func(members []Character) {
		for _, clip := range r.clips {
			if clip != nil && !slices.Contains(kept, clip) {
				clip.discard()
			}
		}
		r.rebind(kept, bounds)
		r.adopt(bounds[len(kept):], true)
		for _, h := range members {
			h.find("Replace").leave()
		}
		r.body = next
		for _, h := range members {
			h.find("Replace").sit()
		}
	})
	r.remount(old)
	s.tables.RemoveRig(old.tables)
	return nil
}

// matchClips returns the clips that outlive a change of model with their new sources, and the model's other clips.
func (r *Rig) matchClips(model *skeleton.Model) (kept []*Clip, sources []source, added []*skeleton.Clip) {
	added = slices.Clone(model.Clips)
	for _, clip := range r.clips {
		switch {
		case clip == nil:
		case clip.base != nil:
			if at := slices.Index(kept, clip.base); at >= 0 {
				kept, sources = append(kept, clip), append(sources, sources[at].with(clip.cut, model.Skeleton))
			}
		case !clip.own:
			kept, sources = append(kept, clip), append(sources, clip.source)
		default:
			if at := slices.IndexFunc(added, func(c *skeleton.Clip) bool { return c.Name == clip.name }); at >= 0 {
				kept, sources = append(kept, clip), append(sources, source{clip: added[at]})
				added = slices.Delete(added, at, at+1)
			}
		}
	}
	return kept, sources, added
}

// remount moves what is attached to the rig's characters to the joints of the same names,
// or detaches it. A prop's model goes with its joint.
func (r *Rig) remount(old body) {
	match := old.tables.Model.Skeleton.Match(r.Model().Skeleton)
	for _, h := range r.service.attached {
		if c, err := h.get(); err == nil && c.parent() != nil && c.parent().rig == r {
			if c.extras.mount.joint = match.Joints[c.extras.mount.joint]; c.extras.mount.joint < 0 {
				_, held := c.extras.mount.parent.Prop()
				if h.Detach(); held == h {
					h.Remove()
				}
			}
		}
	}
	maps.DeleteFunc(r.props, func(_ PropID, model propModel) bool {
		_, err := r.Joint(model.joint)
		return err != nil
	})
}

// Replace gives the clip new keys. Characters that play it keep their time. An error changes nothing.
func (c *Clip) Replace(keys *skeleton.Clip) (skeleton.Mismatch, error) {
	if !c.alive() {
		return skeleton.Mismatch{}, fmt.Errorf("sinew: Replace: %w", errStaleClip)
	}
	if c.base != nil {
		c = c.base
	}
	r := c.rig
	mismatch, err := compare(r.Model().Skeleton, keys)
	if err != nil {
		return mismatch, fmt.Errorf("sinew: Replace: %w", err)
	}
	clips := append(r.formsOf(c), c)
	var sources []source
	for _, clip := range clips {
		sources = append(sources, source{clip: keys}.with(clip.cut, r.Model().Skeleton))
	}
	bounds, err := r.service.bind(r.body, sources, clips...)
	if err != nil {
		return mismatch, fmt.Errorf("sinew: Replace: %w", err)
	}
	r.rebuild(func([]Character) { r.rebind(clips, bounds) })
	return mismatch, nil
}

// Remove takes the clip and its in-place forms from the rig. Characters stop playing it.
func (c *Clip) Remove() {
	if !c.alive() {
		return
	}
	r, clips := c.rig, append(c.rig.formsOf(c), c)
	discard := func([]Character) {
		for _, clip := range clips {
			clip.discard()
		}
	}
	// Characters are left alone if none can be playing it, until the gaps among the clips need closing.
	if slices.ContainsFunc(clips, func(c *Clip) bool { return c.users > 0 || len(c.variants) > 0 }) || len(r.clips) > math.MaxUint16/2 {
		r.rebuild(discard)
	} else {
		discard(nil)
	}
}

func (c *Clip) discard() {
	r := c.rig
	r.service.library.unbind(r.service.tables, c.bound)
	r.clips[c.index], c.rig = nil, nil
}

func (r *Rig) rebind(clips []*Clip, bounds []*bound) {
	for i, clip := range clips {
		r.service.library.unbind(r.service.tables, clip.bound)
		clip.bound = bounds[i]
	}
}

// rebuild makes a change to the rig while its characters are put away by name, as a saved game puts them.
func (r *Rig) rebuild(change func(members []Character)) {
	members := r.members()
	saved := make([]savedCharacter, len(members))
	carried := make([]extras, len(members))
	for i, h := range members {
		c := h.find("Replace")
		saved[i], carried[i] = c.save(), *c.extra()
		c.extras.held = Character{} // Its model lives on.
		c.strip()
	}
	tables := r.tables
	change(members)
	// Removed clips leave gaps, which can be closed now that no play holds an index.
	r.clips = append(r.clips[:1], slices.DeleteFunc(r.clips[1:], func(c *Clip) bool { return c == nil })...)
	for i, clip := range r.clips[1:] {
		clip.index = uint16(i + 1)
	}
	for i, h := range members {
		c := h.find("Replace")
		c.extras.prop, c.extras.held = carried[i].prop, carried[i].held
		c.extras.given = r.carryPose(carried[i].given, tables)
		resolved, _ := r.resolve(&saved[i]) // What is gone is left out.
		r.service.report("Replace", c.restore(resolved))
	}
}

// carryPose returns an uploaded pose for the rig's skeleton, by name. What is new is at rest, below its parent.
func (r *Rig) carryPose(given []mgl32.Vec4, old *frame.Rig) []mgl32.Vec4 {
	if given == nil || old == r.tables {
		return given
	}
	s, pose := r.Model().Skeleton, skeleton.NewPose(r.Model(), 0)
	match, matrices, weights := s.Match(old.Model.Skeleton), frame.Cast[frame.Affine](given), frame.Cast[float32](given[3*old.Joints:])
	pose.Sample(nil, 0)
	for j, joint := range s.Joints {
		if match.Joints[j] >= 0 {
			pose.Matrices[j] = matrices[match.Joints[j]].Matrix()
		} else if joint.Parent >= 0 {
			pose.Matrices[j] = pose.Matrices[joint.Parent].Mul4(joint.Rest.Matrix())
		}
	}
	for m, from := range match.Morphs {
		if from >= 0 {
			pose.Weights[m] = weights[from]
		}
	}
	data, _ := frame.AppendGiven(nil, pose) // Its matrices were finite when they were uploaded.
	return data
}
