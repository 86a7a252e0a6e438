package sinew

import (
	"fmt"
	"maps"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/residency"
	"github.com/sinew/sinew/skeleton"
)

// Replace gives the rig a new model under its living characters, as when an
// artist saves a file. By name they keep their clips, times, fades, masks, shapes,
// overrides, visible meshes and attachments, and lose what the new model lacks.
//
// A [Clip] stays valid if the model has one of its name, or if it was added
// separately. Indices of joints and meshes must be looked up again. An error changes nothing.
func (r *Rig) Replace(model *skeleton.Model) error {
	if !r.alive() {
		return fmt.Errorf("sinew: Replace: %w", errStaleRig)
	}
	s := r.service
	next, err := s.addBody(model, &r.rigSettings, true)
	if err != nil {
		return fmt.Errorf("sinew: Replace: %w", err)
	}
	change := modelChange{clipChange: clipChange{rig: r, members: r.members()}, next: next, match: r.Model().Skeleton.Match(model.Skeleton)}
	if err := change.prepare(); err != nil {
		change.cancel()
		s.tables.RemoveRig(next.tables)
		return fmt.Errorf("sinew: Replace: %w", err)
	}
	change.commit()
	return nil
}

// A modelChange is a rig's new model. Prepare does all that can fail, and changes nothing that a game can see.
type modelChange struct {
	clipChange
	next  body
	match skeleton.Match // From the old skeleton to the new.

	added        []*residency.Binding
	hiddenMeshes [][]uint32 // For each member.
	commitShared [2]func()
}

func (m *modelChange) prepare() (err error) {
	r, s, model := m.rig, m.rig.service, m.next.tables.Model
	if err := s.checkRoom(s.tables.Options, s.tables.Limit(), r, m.next.tables); err != nil {
		return err
	}
	sources := m.matchClips(model)
	if err := r.clips.checkRoom(len(sources) - len(m.replaced) - len(m.removed)); err != nil {
		return err
	}
	if err := m.bind(m.next, sources); err != nil {
		return err
	}
	m.added = m.bindings[len(m.replaced):]
	back := model.Skeleton.Match(r.Model().Skeleton)
	m.commitShared[0], err = r.masks.prepare(&m.room, func(old content) (content, []mgl32.Vec4) { return carryMask(old.mask, model.Skeleton, back) })
	if err != nil {
		return err
	}
	m.commitShared[1], err = r.shapes.prepare(&m.room, func(old content) (content, []mgl32.Vec4) { return carryShape(old.shape, m.next.tables) })
	if err != nil {
		return err
	}
	for _, h := range m.members {
		c := h.lookUp()
		hidden, _ := findMeshes(c.hiddenMeshNames(), model) // What is gone is left out.
		size := c.footprint()
		size.hiddenMeshes, m.hiddenMeshes = len(hidden), append(m.hiddenMeshes, hidden)
		if size.uploaded > 0 {
			size.uploaded = m.next.tables.UploadedVectors()
		}
		if size.offsets > 0 {
			size.offsets = frame.MostOffsetVectors(len(model.Skeleton.Joints), len(model.Skeleton.Morphs))
		}
		if err := c.reserve(&m.room, size); err != nil {
			return err
		}
	}
	return nil
}

// matchClips sorts the rig's clips into the replaced and the removed. It returns the sources of the replaced, then of the model's other clips.
func (m *modelChange) matchClips(model *skeleton.Model) (sources []residency.Source) {
	byName, taken := map[string][]int{}, make([]bool, len(model.Clips))
	for i, clip := range model.Clips {
		byName[clip.Name] = append(byName[clip.Name], i)
	}
	for _, clip := range m.rig.clips.list() {
		source, namesakes := clip.binding.Source, byName[clip.Name()]
		if clip.own && len(namesakes) == 0 {
			m.removed = append(m.removed, clip.withForms()...)
			continue
		}
		if clip.own {
			source, taken[namesakes[0]], byName[clip.Name()] = residency.Source{Keys: model.Clips[namesakes[0]]}, true, namesakes[1:]
		}
		for _, form := range clip.withForms() {
			m.replaced, sources = append(m.replaced, form), append(sources, form.source(source, &m.next))
		}
	}
	for i, clip := range model.Clips {
		if !taken[i] {
			sources = append(sources, residency.Source{Keys: clip})
		}
	}
	return sources
}

func (m *modelChange) commit() {
	r, s, old := m.rig, m.rig.service, m.rig.tables
	offsets := make([]frame.Offsets, len(m.members))
	for i, h := range m.members {
		offsets[i] = h.lookUp().finalOffsets()
	}
	m.clipChange.commit()
	r.adopt(m.added, true)
	for _, commit := range m.commitShared {
		commit()
	}
	m.moveOutput()
	back := r.Model().Skeleton.Match(old.Model.Skeleton)
	for i, h := range m.members {
		c := h.lookUp()
		if e := c.extras; e != nil {
			e.overrides.Renumber(m.match)
			e.hiddenMeshes, e.uploaded = m.hiddenMeshes[i], r.carryPose(e.uploaded, old, back)
			if e.motion != nil {
				e.motion.step = 0
			}
		}
		if offsets[i] != nil {
			c.carryOffsets(offsets[i], back)
		}
		c.jump()
		c.republish()
	}
	m.reattach()
	s.tables.RemoveRig(old)
}

// moveOutput gives the rig its new body, and the members room for that one's output.
func (m *modelChange) moveOutput() {
	r, s := m.rig, m.rig.service
	for _, h := range m.members {
		c := h.lookUp()
		c.freeOutput()
		c.editRecord().Hidden = 0 // Its bits are for the old meshes.
	}
	r.body = m.next
	// Freed output stays in use for a few frames. If the limit has no room for both, every page starts afresh.
	used, _ := s.tables.OutputBytes()
	bytes, _ := r.tables.OutputBytes(s.tables.Options, s.tables.Limit())
	if s.checkOutputLimit(used+int64(bytes)*int64(r.characters)) != nil {
		s.reallocateOutput()
		return
	}
	for _, h := range m.members {
		h.lookUp().allocateOutput()
	}
}

// reattach moves what is attached to the rig's characters to the joints of the
// same names, or detaches it. A prop's model goes with its joint.
func (m *modelChange) reattach() {
	r := m.rig
	for _, h := range r.service.attached {
		c := h.lookUp()
		if c == nil || c.parent() == nil || c.parent().rig != r {
			continue
		}
		c.extras.joint = m.match.Joints[c.extras.joint]
		if c.extras.joint >= 0 {
			continue
		}
		if c.parent().extras.propModel == h {
			h.Remove()
		} else {
			c.detach()
		}
	}
	maps.DeleteFunc(r.props, func(_ PropID, model propModel) bool {
		_, err := r.Joint(model.joint)
		return err != nil
	})
}

// carryPose returns an uploaded pose for the rig's skeleton, which back matches to the old one. What is new is at rest, below its parent.
func (r *Rig) carryPose(uploaded []mgl32.Vec4, old *frame.Rig, back skeleton.Match) []mgl32.Vec4 {
	if uploaded == nil {
		return nil
	}
	pose := skeleton.NewPose(r.Model(), 0)
	matrices, weights := frame.Cast[frame.Affine](uploaded), frame.Cast[float32](uploaded[3*old.Joints:])
	pose.Sample(nil, 0)
	for j, joint := range r.Model().Skeleton.Joints {
		if back.Joints[j] >= 0 {
			pose.Matrices[j] = matrices[back.Joints[j]].Matrix()
		} else if joint.Parent >= 0 {
			pose.Matrices[j] = pose.Matrices[joint.Parent].Mul4(joint.Rest.Matrix())
		}
	}
	for m, from := range back.Morphs {
		if from >= 0 {
			pose.Weights[m] = weights[from]
		}
	}
	data, _ := frame.AppendUploaded(nil, pose) // Its matrices were finite when they were uploaded.
	return data
}
