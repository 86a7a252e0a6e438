package sinew

import (
	"fmt"
	"slices"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/mix"
	"github.com/sinew/sinew/internal/residency"
	"github.com/sinew/sinew/skeleton"
)

// Replace gives the clip new keys. Characters that play it keep their time. An error changes nothing.
// The keys are always the original clip's: its mirrored and in-place forms are made again from them.
//
// The clip takes the keys' name too, so snapshots that name it by another no longer restore. To
// keep its name, pass a copy of the keys that has it. As with [Rig.AddClips], clips may share a name.
func (c *Clip) Replace(keys *skeleton.Clip) (skeleton.Mismatch, error) {
	if !c.Alive() {
		return skeleton.Mismatch{}, fmt.Errorf("sinew: Replace: %w", errStaleClip)
	}
	mismatch, err := compare(c.rig.Model().Skeleton, keys)
	if err == nil {
		err = c.original().replace(keys)
	}
	if err != nil {
		return mismatch, fmt.Errorf("sinew: Replace: %w", err)
	}
	return mismatch, nil
}

func (c *Clip) replace(keys *skeleton.Clip) error {
	r := c.rig
	change := clipChange{rig: r, replaced: c.withForms(), members: r.players(c.withForms())}
	var sources []residency.Source
	for _, clip := range change.replaced {
		sources = append(sources, clip.source(residency.Source{Keys: keys}, &r.body))
	}
	err := change.bind(r.body, sources)
	for i := 0; err == nil && i < len(change.members); i++ {
		member := change.members[i].lookUp()
		err = member.reserve(&change.room, member.footprint())
	}
	if err != nil {
		change.cancel()
		return err
	}
	change.commitAndRepublish()
	return nil
}

// Remove takes the clip and its mirrored and in-place forms from the rig. Characters stop playing it.
func (c *Clip) Remove() {
	if c.Alive() {
		change := clipChange{rig: c.rig, removed: c.withForms(), members: c.rig.players(c.withForms())}
		change.commitAndRepublish()
	}
}

// A clipChange replaces and removes some of a rig's clips, under the characters that play them.
type clipChange struct {
	rig               *Rig
	members           []Character
	replaced, removed []*Clip
	bindings          []*residency.Binding // For each of the replaced, and then for any that are added.
	room              frame.Reservation
}

// bind packs at once the sources that will take over from a clip in use.
func (c *clipChange) bind(to body, sources []residency.Source) (err error) {
	inUse := func(i int) bool { return i < len(c.replaced) && c.replaced[i].binding.InUse() }
	c.bindings, err = c.rig.service.bind(to, sources, inUse)
	return err
}

func (c *clipChange) cancel() {
	c.room.Cancel()
	c.rig.service.library.Unbind(c.bindings...)
}

func (c *clipChange) commitAndRepublish() {
	c.commit()
	for _, h := range c.members {
		h.lookUp().republish()
	}
}

// commit leaves the members' records with no plays, until they are republished.
func (c *clipChange) commit() {
	r, library := c.rig, &c.rig.service.library
	plays := make([][]mix.Play, len(c.members))
	for i, h := range c.members {
		member := h.lookUp()
		member.setRate(member.rate, member.playsClock())
		member.unpublishPlays()
		m := member.mixer()
		plays[i] = slices.Clone(m.Plays)
		m.Clear()
		member.keep(&m)
	}
	c.room.Commit()
	durations := map[mix.ClipID]float64{}
	for i, clip := range c.replaced {
		durations[clip.id] = clip.Duration()
		library.Unbind(clip.binding)
		r.clips.rebind(clip, c.bindings[i])
	}
	for _, clip := range c.removed {
		durations[clip.id] = clip.Duration()
		clip.discard()
	}
	removed := func(id mix.ClipID) bool { return r.clips.byID[id] == nil }
	before := func(id mix.ClipID) float64 {
		if duration, changed := durations[id]; changed {
			return duration
		}
		return r.clips.byID[id].Duration()
	}
	for i, h := range c.members {
		member := h.lookUp()
		m, posed := member.mixer(), member.mixerAt(member.poseClock())
		m.Adopt(posed.Carry(plays[i], removed, before))
		member.keep(&m)
	}
}

func (c *Clip) discard() {
	r := c.rig
	r.service.library.Unbind(c.binding)
	r.clips.remove(c)
	if c.base != nil {
		c.base.forms = slices.DeleteFunc(c.base.forms, func(form *Clip) bool { return form == c })
	}
	c.rig = nil
}
