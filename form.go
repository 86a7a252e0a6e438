package sinew

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/residency"
	"github.com/sinew/sinew/skeleton"
)

// A form says how a clip is changed before it is packed. The zero value leaves it as it is.
type form struct {
	removed  residency.RootMotion
	mirrored bool
}

// source returns the source of this form of some keys, on a body.
func (f form) source(keys residency.Source, on *body) residency.Source {
	keys.Rig = nil
	if f.removed.Centered {
		keys.Rig = on.tables.Model.Skeleton
	}
	if f.mirrored {
		keys.Mirror, keys.Removed = on.mirror(), f.removed
		return keys
	}
	return keys.Without(f.removed, on.tables.Model.Skeleton)
}

// InPlace returns a form of the clip whose root joint does not travel on the
// given axes, for a game that moves the character itself: at its own speed, or
// by the [skeleton.Clip.Motion] of [Clip.Source]. Most take [skeleton.GroundAxes],
// and [skeleton.Model.GuessRoot] finds the joint.
//
// The form is packed beside the clip, once, and follows its replacement and its variants.
func (c *Clip) InPlace(root int, axes skeleton.Axes) (*Clip, error) {
	if !c.Alive() {
		return nil, fmt.Errorf("sinew: InPlace: %w", errStaleClip)
	}
	if err := c.rig.checkJoint(root); err != nil {
		return nil, fmt.Errorf("sinew: InPlace: %w", err)
	}
	inPlace, err := c.inForm(form{residency.RootMotion{Root: c.rig.jointNames()[root], Axes: axes}, c.mirrored})
	if err != nil {
		return nil, fmt.Errorf("sinew: InPlace: %w", err)
	}
	return inPlace, nil
}

// Mirrored returns a form of the clip with left and right swapped: in its joints, its travel,
// and the names of its morphs, events and curves. The mirror image of that is the clip itself.
//
// Like a form from [Clip.InPlace], with which it combines, it is packed once and then plays as any clip does.
// Joints are paired by their names and places, so the rest pose must be about symmetric.
func (c *Clip) Mirrored() (*Clip, error) {
	if !c.Alive() {
		return nil, fmt.Errorf("sinew: Mirrored: %w", errStaleClip)
	}
	mirrored, err := c.inForm(form{c.removed, !c.mirrored})
	if err != nil {
		return nil, fmt.Errorf("sinew: Mirrored: %w", err)
	}
	return mirrored, nil
}

func init() {
	bridge.Centered = func(clip any, hips int, mirrored bool) (any, error) {
		c := clip.(*Clip)
		removed := residency.RootMotion{Root: c.rig.jointNames()[hips], Axes: skeleton.GroundAxes, Centered: true}
		return c.inForm(form{removed, c.mirrored != mirrored})
	}
}

// original returns the clip that this is a form of, or else itself.
func (c *Clip) original() *Clip {
	if c.base != nil {
		return c.base
	}
	return c
}

func (c *Clip) withForms() []*Clip { return append([]*Clip{c}, c.forms...) }

// inForm returns a form of the original clip, which it adds to the rig if that is new.
func (c *Clip) inForm(f form) (*Clip, error) {
	c, r := c.original(), c.rig
	if f.removed.Axes == 0 {
		f.removed = residency.RootMotion{}
	}
	if f == (form{}) {
		return c, nil
	}
	if at := slices.IndexFunc(c.forms, func(other *Clip) bool { return other.form == f }); at >= 0 {
		return c.forms[at], nil
	}
	bindings, err := r.bindNew([]residency.Source{f.source(c.binding.Source, &r.body)})
	if err != nil {
		return nil, err
	}
	added := &Clip{rig: r, binding: bindings[0], base: c, form: f}
	r.clips.add(added)
	c.forms = append(c.forms, added)
	for _, prop := range slices.Sorted(maps.Keys(c.variants)) {
		if variant := c.variants[prop]; variant.Alive() {
			err = errors.Join(err, c.setVariant(prop, variant))
		}
	}
	return added, err
}

// after returns the form that this one makes of a clip which has a form already.
func (f form) after(first form) form {
	if f.removed.Axes == 0 {
		f.removed = first.removed
	}
	return form{f.removed, f.mirrored != first.mirrored}
}
