package sinew

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinew/sinew/internal/mix"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/internal/residency"
	"github.com/sinew/sinew/skeleton"
)

// A Clip is a clip that one rig's characters can play.
type Clip struct {
	rig      *Rig // Nil once removed.
	binding  *residency.Binding
	id       mix.ClipID
	serial   int  // The order in which it was added.
	boundIn  int  // The count of its rig's changes to clips when it got its keys.
	own      bool // It came with the rig's model.
	variants map[PropID]*Clip
	forms    []*Clip // Its mirrored and in-place forms.

	base *Clip // The clip that it is a form of, or nil.
	form
}

// A Stream is a clip that the game loads when it is needed. Give the same
// pointer to several rigs and they share one packed copy.
type Stream struct {
	Name     string
	Duration float64 // In seconds. It must be the loaded clip's, since time runs before that is there.
	// Load is called off the frame's goroutine, and again if the clip was unloaded.
	Load func() (*skeleton.Clip, error)
}

// Alive reports whether neither the clip nor its rig has been removed.
func (c *Clip) Alive() bool { return c != nil && c.rig.alive() }

// Name returns the clip's name.
func (c *Clip) Name() string {
	if c == nil || c.binding == nil {
		return ""
	}
	return c.binding.Name
}

// Duration returns the clip's length in seconds.
func (c *Clip) Duration() float64 {
	if c == nil || c.binding == nil {
		return 0
	}
	return c.binding.Duration
}

// Resident reports whether the clip is packed and ready to show.
func (c *Clip) Resident() bool { return c.Alive() && c.binding.Address != 0 }

// Source returns the clip's keys and events, on the rig's skeleton. For a stream it calls Load, and waits.
// After [Service.ReleaseKeys] it unpacks them.
func (c *Clip) Source() (*skeleton.Clip, error) {
	if !c.Alive() {
		return nil, fmt.Errorf("sinew: Source: %w", errStaleClip)
	}
	source, err := c.binding.Load()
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
	return r.clips.list()
}

// Clip returns the clip with a name, or with an index in [Rig.Clips] written
// as "#2". A miss names the nearest clips, and a name that fits several gives their indices.
func (r *Rig) Clip(name string) (*Clip, error) {
	if !r.alive() {
		return nil, errStaleRig
	}
	if namesakes := r.clips.byName[name]; len(namesakes) == 1 {
		return namesakes[0], nil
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
		all = append(all, clip.Name())
	}
	return all
}

func (r *Rig) checkClip(clip *Clip) error {
	switch {
	case clip != nil && clip.rig == r:
		return nil
	case clip == nil:
		return fmt.Errorf("the clip is nil: %w", ErrStale)
	case !clip.Alive():
		return errStaleClip
	}
	return fmt.Errorf("clip %q is not bound to this rig; get it from the rig's Clip, after AddClips if it is from another model", clip.Name())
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
		_, err = r.addClips(residency.Sources(clips), false)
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
	added, err := r.addClips([]residency.Source{{Stream: (*residency.Stream)(stream)}}, false)
	if err != nil {
		return nil, fmt.Errorf("sinew: AddStream %q: %w", stream.Name, err)
	}
	return added[0], nil
}

// addClips adds all of the sources or none.
func (r *Rig) addClips(sources []residency.Source, own bool) ([]*Clip, error) {
	bindings, err := r.bindNew(sources)
	return r.adopt(bindings, own), err
}

func (r *Rig) bindNew(sources []residency.Source) ([]*residency.Binding, error) {
	if err := r.clips.checkRoom(len(sources)); err != nil {
		return nil, err
	}
	return r.service.bind(r.body, sources, nil)
}

// bind measures a body's own clips against its meshes, and others against their joints.
func (s *Service) bind(b body, sources []residency.Source, urgent func(source int) bool) ([]*residency.Binding, error) {
	own, gauge, tolerance := b.tables.Model.Skeleton, b.gauge, s.config.Tolerance
	return s.library.Bind(b.tables, func(of *skeleton.Skeleton) *pack.Gauge {
		if of == own {
			return gauge()
		}
		return pack.NewGauge(&skeleton.Model{Skeleton: of}, tolerance)
	}, sources, urgent)
}

func (r *Rig) adopt(bindings []*residency.Binding, own bool) (added []*Clip) {
	for _, binding := range bindings {
		added = append(added, &Clip{rig: r, binding: binding, own: own})
		r.clips.add(added[len(added)-1])
	}
	return added
}
