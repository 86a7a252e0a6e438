package sinew

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// A Clip is a clip that one rig's characters can play.
type Clip struct {
	rig *Rig // Nil once removed.
	*bound
	index    uint16
	own      bool // It came with the rig's model.
	variants map[PropID]*Clip

	// For an in-place form, the clip that it is a form of.
	base *Clip
	cut  cut
}

// A cut is the root motion that is taken out of a clip. The zero value is none.
type cut struct {
	Root string        `json:"root"`
	Axes skeleton.Axes `json:"axes"`
}

// A Stream is a clip that the game loads when it is needed. Give the same
// pointer to several rigs and they share one packed copy.
type Stream struct {
	Name     string
	Duration float64 // In seconds. It must be the loaded clip's, since time runs before that is there.
	// Load is called off the frame's goroutine, and again if the clip was unloaded.
	Load func() (*skeleton.Clip, error)
}

func (c *Clip) alive() bool { return c != nil && c.rig.alive() }

// Name returns the clip's name.
func (c *Clip) Name() string {
	if c == nil || c.bound == nil {
		return ""
	}
	return c.name
}

// Duration returns the clip's length in seconds.
func (c *Clip) Duration() float64 {
	if c == nil || c.bound == nil {
		return 0
	}
	return c.duration
}

// Resident reports whether the clip is packed and ready to show.
func (c *Clip) Resident() bool { return c.alive() && c.binding != nil }

// Source returns the clip's keys and events, on the rig's skeleton. For a stream it calls Load, and waits.
func (c *Clip) Source() (*skeleton.Clip, error) {
	if !c.alive() {
		return nil, fmt.Errorf("sinew: Source: %w", errStaleClip)
	}
	source, err := c.load()
	if err != nil {
		return nil, fmt.Errorf("sinew: Source: %w", err)
	}
	source, _ = source.Bind(c.rig.Model().Skeleton)
	return source, nil
}

// Clips returns the rig's clips, in the order in which they were added.
func (r *Rig) Clips() []*Clip {
	if !r.alive() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.clips), func(c *Clip) bool { return c == nil || c.base != nil })
}

// Clip returns the clip with a name, or with an index in [Rig.Clips] written
// as "#2". A miss names the nearest clips, and a name that fits several gives their indices.
func (r *Rig) Clip(name string) (*Clip, error) {
	if !r.alive() {
		return nil, errStaleRig
	}
	clips := r.Clips()
	i, err := names.Find("clip", name, clipNames(clips))
	if err != nil {
		return nil, err
	}
	return clips[i], nil
}

func clipNames(clips []*Clip) (all []string) {
	for _, clip := range clips {
		all = append(all, clip.name)
	}
	return all
}

func (r *Rig) checkClip(clip *Clip) error {
	switch {
	case clip != nil && clip.rig == r:
		return nil
	case clip == nil:
		return fmt.Errorf("the clip is nil: %w", ErrStale)
	case !clip.alive():
		return errStaleClip
	}
	return fmt.Errorf("clip %q is not bound to this rig; get it from the rig's Clip, after AddClips if it is from another model", clip.name)
}

// AddClips binds clips from another model to the rig, by the names of joints and
// morphs. However many rigs add a clip, it is packed once. The mismatch names
// what the clips key and the rig lacks. A clip with nothing that matches is an
// error, after which none is added.
func (r *Rig) AddClips(clips ...*skeleton.Clip) (skeleton.Mismatch, error) {
	if !r.alive() {
		return skeleton.Mismatch{}, fmt.Errorf("sinew: AddClips: %w", errStaleRig)
	}
	mismatch, err := compare(r.Model().Skeleton, clips...)
	if err == nil {
		_, err = r.addClips(sourcesOf(clips), false)
	}
	if err != nil {
		return mismatch, fmt.Errorf("sinew: AddClips: %w", err)
	}
	return mismatch, nil
}

// compare validates clips, and returns all that they key and a skeleton lacks.
func compare(s *skeleton.Skeleton, clips ...*skeleton.Clip) (all skeleton.Mismatch, err error) {
	for _, clip := range clips {
		if err := clip.Validate(); err != nil {
			return all, err
		}
		matched, mismatch := clip.Bind(s)
		if len(matched.Tracks) == 0 && len(clip.Tracks) > 0 {
			return mismatch, fmt.Errorf("clip %q keys nothing that the rig has, so it needs retargeting: %v", clip.Name, mismatch)
		}
		all.Joints, all.Morphs = append(all.Joints, mismatch.Joints...), append(all.Morphs, mismatch.Morphs...)
	}
	slices.Sort(all.Joints)
	slices.Sort(all.Morphs)
	return skeleton.Mismatch{Joints: slices.Compact(all.Joints), Morphs: slices.Compact(all.Morphs)}, nil
}

// AddStream adds a clip that is loaded when it is first played or wanted; see [Service.Want].
func (r *Rig) AddStream(stream *Stream) (*Clip, error) {
	switch {
	case !r.alive():
		return nil, fmt.Errorf("sinew: AddStream: %w", errStaleRig)
	case stream == nil || stream.Load == nil:
		return nil, errors.New("sinew: AddStream: the stream has no Load function")
	}
	if _, err := ticks("its duration", stream.Duration); err != nil {
		return nil, fmt.Errorf("sinew: AddStream %q: %w", stream.Name, err)
	}
	added, err := r.addClips([]source{{stream: stream}}, false)
	if err != nil {
		return nil, fmt.Errorf("sinew: AddStream %q: %w", stream.Name, err)
	}
	return added[0], nil
}

// addClips adds all of the sources or none.
func (r *Rig) addClips(sources []source, own bool) ([]*Clip, error) {
	if err := r.checkClipCount(len(sources)); err != nil {
		return nil, err
	}
	bounds, err := r.service.bind(r.body, sources)
	if err != nil {
		return nil, err
	}
	return r.adopt(bounds, own), nil
}

func (r *Rig) checkClipCount(more int) error {
	if count := len(r.Clips()) + more; len(r.clips)+more > math.MaxUint16 {
		return fmt.Errorf("the rig would have %d clips, and the limit is %d, in-place forms included", count, math.MaxUint16-1)
	}
	return nil
}

func (r *Rig) adopt(bounds []*bound, own bool) (added []*Clip) {
	for _, b := range bounds {
		clip := &Clip{rig: r, bound: b, index: uint16(len(r.clips)), own: own}
		r.clips, added = append(r.clips, clip), append(added, clip)
	}
	return added
}

// InPlace returns a form of the clip whose root joint does not travel on the
// given axes, for a game that moves the character itself: at its own speed, or
// by the [skeleton.Clip.Motion] of [Clip.Source]. Most take [skeleton.GroundAxes],
// and [skeleton.Model.GuessRoot] finds the joint.
//
// The form is packed beside the clip, once, and follows its replacement and its variants.
func (c *Clip) InPlace(root int, axes skeleton.Axes) (*Clip, error) {
	if !c.alive() {
		return nil, fmt.Errorf("sinew: InPlace: %w", errStaleClip)
	}
	if err := c.rig.checkJoint(root); err != nil {
		return nil, fmt.Errorf("sinew: InPlace: %w", err)
	}
	form, err := c.form(cut{c.rig.jointNames()[root], axes})
	if err != nil {
		return nil, fmt.Errorf("sinew: InPlace: %w", err)
	}
	return form, nil
}

func (c *Clip) form(cut cut) (*Clip, error) {
	if c.base != nil {
		c = c.base
	}
	if cut.Axes == 0 {
		return c, nil
	}
	for _, form := range c.rig.formsOf(c) {
		if form.cut == cut {
			return form, nil
		}
	}
	added, err := c.rig.addClips([]source{c.with(cut, c.rig.Model().Skeleton)}, false)
	if err != nil {
		return nil, err
	}
	form := added[0]
	form.base, form.cut = c, cut
	for prop := range PropID(len(c.rig.service.props)) {
		if variant := c.variants[prop+1]; variant.alive() {
			err = errors.Join(err, c.setVariant(prop+1, variant))
		}
	}
	return form, err
}

func (r *Rig) formsOf(base *Clip) (forms []*Clip) {
	for _, clip := range r.clips {
		if clip != nil && clip.base == base {
			forms = append(forms, clip)
		}
	}
	return forms
}
