// Package posing turns and moves the selected joint. What it does is kept as the scene's offsets, which lie over
// whatever plays until they are applied to a clip.
package posing

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/gizmo"
	"github.com/sinew/sinew/cmd/viewer/internal/preview"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A Poser is the gizmo on the first take.
type Poser struct {
	*state.State
	Tool  gizmo.Tool
	World bool        // The gizmo has the world's axes.
	Snap  bool        // Its turns go in steps.
	Held  *gizmo.Drag // Nil unless a handle is.

	takes  *preview.Takes
	saved  []bake.JointOffset // Those that some file has.
	before bake.JointOffset   // The joint's, when the handle was grabbed,
	from   skeleton.Transform // and its local transform then.
}

// New returns a poser with no tool.
func New(takes *preview.Takes) *Poser { return &Poser{State: takes.State, takes: takes} }

// Unsaved reports whether there are offsets that no clip and no file has.
func (p *Poser) Unsaved() bool { return len(p.Offsets) > 0 && !slices.Equal(p.Offsets, p.saved) }

// MarkSaved notes which offsets a file has.
func (p *Poser) MarkSaved(offsets []bake.JointOffset) { p.saved = offsets }

// Gizmo returns that of the selected joint. With none selected it has no handles.
func (p *Poser) Gizmo() gizmo.Gizmo {
	joint := p.Selected()
	if joint < 0 || p.Tool == gizmo.None {
		return gizmo.Gizmo{}
	}
	pose, placement := p.takes.ShownPose()
	return gizmo.Gizmo{
		Tool: p.Tool, World: p.World, Parent: placement.Mul4(space.ParentMatrix(pose, joint)), Local: pose.Locals[joint],
		Camera: forward.Camera(p.Camera), Size: p.Size,
	}
}

// Grab takes hold of the handle at a place, and pauses. It reports whether there is one.
func (p *Poser) Grab(at mgl32.Vec2) bool {
	g := p.Gizmo()
	if p.Held = g.Grab(at); p.Held != nil {
		p.Paused, p.before, p.from = true, p.Offset(), g.Local
	}
	return p.Held != nil
}

// Drag moves the handle that is held, if one still is.
func (p *Poser) Drag(to mgl32.Vec2) {
	if p.Held != nil {
		p.SetOffset(changed(p.before, p.from, p.Held.To(to, p.Snap)))
	}
}

// Cancel lets go of the handle, and takes its drag back.
func (p *Poser) Cancel() {
	p.SetOffset(p.before)
	p.Held = nil
}

// SetLocal gives the selected joint the offset with which it has some local position and rotation, at this moment.
func (p *Poser) SetLocal(local skeleton.Transform) {
	pose, _ := p.takes.ShownPose()
	p.SetOffset(changed(p.Offset(), pose.Locals[p.Selected()], local))
}

// changed returns the offset that gives one local transform, where an old one gave another.
// It is rounded, so that a recipe reads well and a drag that comes back leaves nothing.
func changed(offset bake.JointOffset, from, to skeleton.Transform) bake.JointOffset {
	round := func(v mgl32.Vec3, unit float64) mgl32.Vec3 {
		for i := range v {
			v[i] = cmp.Or(float32(math.Round(float64(v[i])/unit)*unit), 0) // Never -0.
		}
		return v
	}
	if to.Rotation != from.Rotation {
		offset.Rotate = round(leastAngles(space.FromEuler(offset.Rotate).Mul(from.Rotation.Conjugate()).Mul(to.Rotation)), 1e-3)
	}
	if to.Translation != from.Translation {
		size := max(from.Translation.Len(), to.Translation.Len())
		offset.Move = round(offset.Move.Add(to.Translation.Sub(from.Translation)), math.Pow10(int(math.Floor(math.Log10(float64(size))))-5))
	}
	return offset
}

// leastAngles returns the smaller of a rotation's two sets of angles, so that 120° about Y does not read as 180°, 60°, 180°.
func leastAngles(turn mgl32.Quat) mgl32.Vec3 {
	angles := space.Euler(turn)
	other := mgl32.Vec3{angles.X() + 180, 180 - angles.Y(), angles.Z() + 180}
	for i, angle := range other {
		other[i] = float32(math.Remainder(float64(angle), 360))
	}
	if other.Len() < angles.Len() {
		return other
	}
	return angles
}

// Offset returns the selected joint's.
func (p *Poser) Offset() bake.JointOffset {
	if i := slices.IndexFunc(p.Offsets, func(o bake.JointOffset) bool { return o.Joint == p.Joint }); i >= 0 {
		return p.Offsets[i]
	}
	return bake.JointOffset{Joint: p.Joint}
}

// SetOffset replaces a joint's. One that does nothing is dropped, and one with a number that is not finite is refused.
func (p *Poser) SetOffset(offset bake.JointOffset) {
	if offset.Rotate.Add(offset.Move).Len()*0 != 0 {
		return
	}
	p.Offsets = slices.DeleteFunc(slices.Clone(p.Offsets), func(o bake.JointOffset) bool { return o.Joint == offset.Joint })
	if offset != (bake.JointOffset{Joint: offset.Joint}) {
		p.Offsets = append(p.Offsets, offset)
		slices.SortFunc(p.Offsets, func(a, b bake.JointOffset) int { return strings.Compare(a.Joint, b.Joint) })
	}
}
