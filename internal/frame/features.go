package frame

import (
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// Features are what a kernel can be compiled without, for a frame that does not use them.
type Features uint32

// The features. Package shader names each for the kernels.
const (
	WithScales Features = 1 << iota // A clip moves a scale from its rest value.
	WithSteps
	WithExactTracks
	WithAdditiveLayers
	WithShapes
	WithOverrides
	WithUploads
	WithHistory
	WithInertia
	WithModelSpace
	WithDualQuaternions

	// AllFeatures has every one of them.
	AllFeatures Features = 1<<iota - 1
)

func (f Features) when(used bool) Features {
	if used {
		return f
	}
	return 0
}

// recordFeatures returns what a record uses, apart from its plays.
func (t *Tables) recordFeatures(r *Record) Features {
	return WithShapes.when(r.Shape != 0) | WithOverrides.when(r.OverrideCount != 0) | WithUploads.when(r.Uploaded != 0)
}

func (t *Tables) playFeatures(p *Play) Features {
	features := WithAdditiveLayers.when(p.Flags&Additive != 0) | WithInertia.when(p.Flags&Inertial != 0) | WithModelSpace.when(p.Flags&ModelSpace != 0)
	if p.Binding != 0 {
		features |= t.BindingAt(p.Binding).Features
	}
	return features
}

// trackFeatures returns what the tracks of the binding at an address need.
func (t *Tables) trackFeatures(rig *Rig, binding uint32) (features Features) {
	add := func(channel skeleton.Channel, target int) (pack.Clip, pack.Track) {
		clip, track := t.Track(rig, binding, channel, target)
		features |= WithSteps.when(track.Kind() == pack.Stepped) | WithExactTracks.when(track.Kind() == pack.Exact)
		return clip, track
	}
	for j, joint := range rig.Model.Skeleton.Joints {
		add(skeleton.Translation, j)
		add(skeleton.Rotation, j)
		clip, scale := add(skeleton.Scale, j)
		atRest := scale.Kind() == pack.Constant && clip.Sample(scale, skeleton.Scale, 0).Vec3() == joint.Rest.Scale
		features |= WithScales.when(scale.Kind() != pack.Unkeyed && !atRest)
	}
	for m := range int(rig.Morphs) {
		add(skeleton.MorphWeight, m)
	}
	return features
}

// A [Census] looks over at least censusSlots records in a frame, beside those that changed, and over all within censusFrames.
const censusSlots, censusFrames = 64, 256

// A Census follows which features the tables use. It sees a new one at once, in what has changed.
// It lets go of one only after a sweep of all the records, which in a large crowd takes some frames.
// It must see every frame. The zero value is ready.
type Census struct {
	started bool
	used    Features

	next  int      // The slot that the sweep has come to, or 0 between sweeps.
	found Features // Since the sweep began.
	stale bool     // Something has changed since then.
}

// Update returns the features of the frame, and perhaps some that it has stopped using.
func (c *Census) Update(t *Tables) Features {
	if !c.started {
		c.started, c.used = true, t.featuresOf(0, t.Records.End())
	}
	var changed Features
	for record := range t.Records.changes {
		changed, c.stale = changed|t.recordFeatures(record), true
	}
	for play := range t.Plays.changes {
		changed, c.stale = changed|t.playFeatures(play), true
	}
	c.used, c.found = c.used|changed, c.found|changed
	if c.next == 0 && c.stale && c.used != 0 {
		c.next, c.found, c.stale = 1, 0, false
	}
	if c.next != 0 {
		c.sweep(t)
	}
	return c.used | WithHistory.when(t.Options&History != 0) | WithDualQuaternions.when(t.dualParts > 0)
}

func (c *Census) sweep(t *Tables) {
	end := min(c.next+max(censusSlots, t.Records.End()/censusFrames+1), t.Records.End())
	c.found |= t.featuresOf(c.next, end)
	c.next = end
	if end == t.Records.End() {
		c.next, c.used = 0, c.found
	}
}

// featuresOf returns what the records in a range of slots use, with their plays.
func (t *Tables) featuresOf(from, to int) (features Features) {
	for slot := from; slot < to; slot++ {
		record := &t.Records.Data[slot]
		features |= t.recordFeatures(record)
		plays := t.PlaysOf(record)
		for i := range plays {
			features |= t.playFeatures(&plays[i])
		}
	}
	return features
}
