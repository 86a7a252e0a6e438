// Package mapping edits how the source that is on show is retargeted: its joint map, by clicks or by name, and its reference pose.
package mapping

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/editing"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/pairing"
	"github.com/sinew/sinew/cmd/viewer/internal/preview"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/recipe"
	"github.com/sinew/sinew/skeleton"
)

// A Mapper keeps what has been clicked so far. Its methods that edit need a source on show.
type Mapper struct {
	*state.State
	Active bool          // Clicks in the viewport are its own.
	Role   humanoid.Role // The one that is selected, or [anatomy.NoRole].
	Armed  bool          // The next joint that is clicked takes that role.
	Picked string        // A joint of the source, which the next of the target's that is clicked is to follow.

	stage *preview.Stage
	view  *viewport.View
	edits *editing.Editor
}

// New returns a mapper with nothing selected.
func New(stage *preview.Stage, view *viewport.View, edits *editing.Editor) *Mapper {
	return &Mapper{State: stage.State, Role: anatomy.NoRole, stage: stage, view: view, edits: edits}
}

// Pairing returns the one on show, or nil.
func (m *Mapper) Pairing() *pairing.Pairing { return m.stage.Source.Current() }

// Show shows the source, or hides it. If the clip has none, it turns to one that has, or else to a file that does not fit.
func (m *Mapper) Show(on bool) {
	if m.ShowSource = on; on && m.stage.Source.Retarget() == nil && len(m.Library.Retargets) > 0 {
		m.TurnTo(m.Library.Retargets[0])
	} else if on {
		m.Graph = ""
	}
	m.Follow = m.Follow || on && m.Library.Root >= 0 // Each capture starts somewhere else, and the rest pose at the origin.
	m.Deselect()
	m.view.Frame()
}

// TurnTo shows a file's first clip or, if it gave none, the two at rest.
func (m *Mapper) TurnTo(r *library.Retarget) {
	m.Clip, m.Unmatched, m.Graph, m.Time, m.Range = "", r.Path, "", 0, [2]float64{}
	if i := slices.IndexFunc(m.Library.Origins, func(o library.Origin) bool { return o.Retarget == r }); i >= 0 {
		m.Clip = m.Library.ClipNames[i]
	}
	m.Deselect()
	m.view.Frame()
}

// Deselect forgets the role and the clicks.
func (m *Mapper) Deselect() { m.Role, m.Armed, m.Picked = anatomy.NoRole, false, "" }

// Arm selects a role for the next joint that is clicked.
func (m *Mapper) Arm(role humanoid.Role) { m.Role, m.Armed, m.Picked = role, true, "" }

// At returns the joint at a place in the viewport and its side, or nil.
func (m *Mapper) At(at mgl32.Vec2) (side *pairing.Side, joint int) {
	p := m.Pairing()
	if p == nil || !m.Active {
		return nil, -1
	}
	theirs, far := preview.Pick(m.view, p.Source.Library, m.stage.Source.JointPosition, at)
	own, near := preview.Pick(m.view, m.Library, m.stage.Takes.JointPosition, at)
	switch {
	case own >= 0 && near <= far:
		return p.Target, own
	case theirs >= 0:
		return p.Source, theirs
	}
	return nil, -1
}

// Click acts on the joint at a place, and reports whether there is one.
func (m *Mapper) Click(at mgl32.Vec2) bool {
	side, joint := m.At(at)
	if side == nil {
		m.Deselect()
		return false
	}
	p, name, picked := m.Pairing(), side.JointNames[joint], m.Picked
	switch m.Picked = ""; {
	case m.Armed:
		m.Armed = side == p.Source && p.Target.Rig[m.Role] < 0 || side == p.Target && p.Source.Rig[m.Role] < 0 // The other is still to come.
		m.Assign(side, m.Role, name)
	case side == p.Source:
		m.Picked, m.Role = name, side.Role(joint)
	case p.Source.Joint(picked) < 0:
		m.Role = side.Role(joint)
	case p.Source.Role(p.Source.Joint(picked)) != anatomy.NoRole:
		m.Assign(p.Target, p.Source.Role(p.Source.Joint(picked)), name)
	case side.Role(joint) != anatomy.NoRole:
		m.Assign(p.Source, side.Role(joint), picked)
	default:
		m.Report(fmt.Errorf("neither %s nor %s has a role: choose one in the list, and then click each", picked, name))
	}
	return true
}

// Assign gives a role to a joint of one side, or with "" to none. The joint gives up any other.
func (m *Mapper) Assign(side *pairing.Side, role humanoid.Role, joint string) {
	p := m.Pairing()
	if m.Role = role; side.Name(role) == joint {
		return
	}
	old := side.Role(side.Joint(joint))
	assign := func(roles bake.Roles) bake.Roles {
		roles = maps.Collect(maps.All(roles))
		if old != anatomy.NoRole && roles[old.String()] != "" {
			roles[old.String()] = ""
		}
		roles[role.String()] = joint
		return roles
	}
	name := fmt.Sprintf("Map %v to %s", role, joint)
	if joint == "" {
		name = fmt.Sprint("Unmap ", role)
	}
	m.changeMap(name, func(joints *bake.JointMap) error {
		if side == p.Target {
			joints.Target = assign(joints.Target)
			maps.DeleteFunc(joints.Offsets, func(key string, _ mgl32.Vec3) bool { // A role with no joint can have none.
				return joint == "" && key == role.String() || old != anatomy.NoRole && key == old.String()
			})
			return nil
		}
		// A source knows its entry by the joints in it, so each is written whole.
		own, err := m.wholeMap(p.Retarget.Model)
		all, otherErr := m.wholeMap(p.Retarget.Options.Takes...)
		if err != nil || otherErr != nil {
			return cmp.Or(err, otherErr)
		}
		joints.Sources = all.Sources
		joints.Sources[slices.IndexFunc(all.Sources, func(roles bake.Roles) bool { return maps.Equal(roles, own.Sources[0]) })] = assign(own.Sources[0])
		return nil
	})
}

// Unmap leaves the selected role with no joint in the target.
func (m *Mapper) Unmap() {
	m.Armed, m.Picked = false, ""
	m.Assign(m.Pairing().Target, m.Role, "")
}

// Offset returns the selected role's, in degrees.
func (m *Mapper) Offset() mgl32.Vec3 {
	if joints := m.Pairing().Retarget.Options.Joints; joints != nil {
		return joints.Offsets[m.Role.String()]
	}
	return mgl32.Vec3{}
}

// SetOffset changes it.
func (m *Mapper) SetOffset(degrees mgl32.Vec3) {
	m.changeMap(fmt.Sprint("Offset ", m.Role), func(joints *bake.JointMap) error {
		if joints.Offsets[m.Role.String()] = degrees; degrees == (mgl32.Vec3{}) {
			delete(joints.Offsets, m.Role.String())
		}
		return nil
	})
}

// changeMap puts the map in the step itself, even if it was a file's. Only retargeting by role heeds a map.
func (m *Mapper) changeMap(name string, change func(*bake.JointMap) error) {
	r, joints := m.Pairing().Retarget, &bake.JointMap{Offsets: map[string]mgl32.Vec3{}}
	if old := r.Options.Joints; old != nil {
		joints.Target, joints.Sources = old.Target, old.Sources
		maps.Copy(joints.Offsets, old.Offsets)
	}
	if err := change(joints); err != nil {
		m.Report(err)
		return
	}
	m.Change(name, func(settings *recipe.Retarget) {
		if settings.Joints, settings.Map = joints, ""; r.Err == nil && r.Result.Method != bake.ByRole {
			settings.Method = "role"
		}
	})
}

func (m *Mapper) wholeMap(sources ...*skeleton.Model) (*bake.JointMap, error) {
	r := m.Pairing().Retarget
	return bake.MatchJoints(r.Target, sources, r.Options.Joints)
}

// Change retargets again, with other settings.
func (m *Mapper) Change(name string, change func(*recipe.Retarget)) {
	m.edits.ChangeRetarget(name, m.Pairing().Retarget, change)
}

// UseMap takes the joint map of a file, or with "" none.
func (m *Mapper) UseMap(path string) {
	name := "Reset the joint map"
	if path != "" {
		name, path = "Use "+filepath.Base(path), library.Absolute(path)
	}
	m.Change(name, func(settings *recipe.Retarget) { settings.Joints, settings.Map = nil, path })
}

// SaveMap writes the whole map, as `bake retarget --write-map` does.
func (m *Mapper) SaveMap(path string) error {
	whole, err := m.wholeMap(m.Pairing().Retarget.Options.Takes...)
	if err = cmp.Or(err, m.Spare(path)); err == nil {
		err = whole.Save(path)
	}
	if err == nil {
		m.Tell(fmt.Sprintf("Saved %s, for bake retarget --map.", filepath.Base(path)))
	}
	return err
}

// SetReference names the pose in which the source stands straight, or with nil leaves that to be found.
func (m *Mapper) SetReference(reference *recipe.Reference) {
	m.Change("Change the reference pose", func(settings *recipe.Retarget) { settings.Reference = reference })
}

// ThisFrame returns the source's pose on show as a reference, or nil if that is of no clip.
func (m *Mapper) ThisFrame() *recipe.Reference {
	p := m.Pairing()
	take, own := p.Origin.Take, p.Retarget.File.Model
	if take == nil {
		return nil
	}
	name, at := take.Name, slices.Index(own.Clips, take)
	if at < 0 { // It has been named after its file.
		at = slices.Index(own.Clips, modelfile.PlaceholderTake(own))
	}
	if named, _ := own.Clip(name); named != own.Clips[at] || name == "" {
		name = fmt.Sprint("#", at)
	}
	return &recipe.Reference{File: p.Retarget.Path, Clip: name, Time: math.Floor(1e6*p.SourceTime(m.stage.Source.ClipTime())) / 1e6}
}
