package animator

import (
	"cmp"
	"math"
	"slices"

	"github.com/sinew/sinew/internal/gait"
	"github.com/sinew/sinew/skeleton"
)

// readClips reads the keys of every clip that a state plays.
func (c *compiler) readClips() {
	for i := range c.definition.Layers {
		layer := &c.definition.Layers[i]
		for j := range layer.States {
			state := &layer.States[j]
			at := state.place(layer.place(i), j)
			if state.Clip != "" {
				c.read(at.at("clip"), state.Clip)
			}
			for k, p := range state.Points {
				c.read(at.at("points", k, "clip"), p.Clip)
			}
		}
	}
}

// read returns the compiler's own copy of a clip, or nil after a fault.
func (c *compiler) read(at place, name string) *skeleton.Clip {
	clip, err := c.rig.Clip(name)
	if !c.ok(at, err) {
		return nil
	}
	if c.sources[clip] == nil {
		source, err := clip.Source()
		if !c.ok(at, err) {
			return nil
		}
		own := *source
		own.Events = slices.Clone(source.Events)
		c.sources[clip] = &own
	}
	return c.sources[clip]
}

func (c *compiler) addEvents() {
	for i, event := range c.definition.Events {
		at := place{}.at("events", i).called("event %.100q", event.Name)
		c.require(at.at("name"), event.Name != "", "it needs a name")
		source := c.read(at.at("clip"), event.Clip)
		if source == nil {
			return
		}
		// Files hold times as float32, so a person's "0.6" may be just past the end.
		if math.Abs(event.Time-source.Duration) < 1e-6*source.Duration {
			event.Time = source.Duration
		}
		c.within(at, "time", event.Time, 0, source.Duration)
		source.Events = append(source.Events, skeleton.Event{Name: event.Name, Time: event.Time})
	}
	footsteps, at := c.definition.Footsteps, place{}.at("footsteps")
	c.require(at, len(footsteps) == 0 || len(footsteps) == 2 && footsteps[0] != footsteps[1], "footsteps must name two events, one for each foot")
	for i, name := range footsteps {
		found := false
		for _, source := range c.sources {
			found = found || slices.ContainsFunc(source.Events, func(e skeleton.Event) bool { return e.Name == name })
		}
		c.require(at.at(i), found, "footsteps: no clip of the graph has an event %.100q", name)
	}
}

func (c *compiler) findJoints() {
	if legs, ok := gait.FindLegs(c.rig.Model()); ok {
		c.legs = legs
	}
	at, root := place{}.at("root").called("root"), c.definition.Root
	c.axes = c.axesOf(at, root.Axes, skeleton.GroundAxes)
	if root.Joint != "" {
		var err error
		c.root, err = c.skeleton.Find(root.Joint)
		c.ok(at.at("joint"), err)
		return
	}
	played := skeleton.Model{Skeleton: c.skeleton}
	for _, source := range c.sources {
		played.Clips = append(played.Clips, source)
	}
	c.root, _ = played.GuessRoot()
}

// stateClip returns the one stateClip for a style and a clip, which readClips has found.
func (c *compiler) stateClip(name string, s style) *stateClip {
	clip, _ := c.rig.Clip(name)
	if i := slices.IndexFunc(c.stateClips, func(p *stateClip) bool { return p.clip == clip && p.style == s }); i >= 0 {
		return c.stateClips[i]
	}
	source := c.sources[clip]
	p := &stateClip{style: s, name: name, clip: clip, inPlace: clip, length: cmp.Or(source.Duration, 1), strides: 1, free: source.Duration == 0}
	for _, event := range source.Events {
		at := event.Time / p.length
		if s.pingPong {
			at /= 2
		}
		p.eventMarks = append(p.eventMarks, eventMark{event.Name, at})
		if s.pingPong && at > 0 && at < 0.5 {
			p.eventMarks = append(p.eventMarks, eventMark{event.Name, 1 - at})
		}
	}
	if s.pingPong {
		p.length *= 2
	}
	c.addMotion(p, source)
	if s.byFeet {
		p.markers = markersOf(c.contacts(source))
		p.free, p.strides = p.markers == nil, float64(max(1, len(p.markers)/2))
		p.perStep = 0.5 / p.strides
	}
	c.stateClips = append(c.stateClips, p)
	return p
}

func (c *compiler) addMotion(p *stateClip, source *skeleton.Clip) {
	moves := false
	for i := range source.Tracks {
		track := &source.Tracks[i]
		switch {
		case track.Target != c.root:
		case track.Channel == skeleton.Translation:
			p.keysPosition, moves = true, p.axes&^skeleton.AxisYaw != 0 && varies(track)
		case track.Channel == skeleton.Rotation:
			p.keysRotation, p.turns = true, p.axes&skeleton.AxisYaw != 0 && varies(track)
		}
	}
	if (moves || p.turns) && source.Duration > 0 {
		p.motion = source.Motion(c.root, p.axes)
	}
}

func varies(track *skeleton.Track) bool {
	for key := range track.Times {
		if track.Key(key) != track.Key(0) {
			return true
		}
	}
	return track.Interpolation == skeleton.CubicSpline
}

// addForms gives the rig the in-place form of each clip that travels.
func (c *compiler) addForms() {
	for _, p := range c.stateClips {
		if p.motion != nil {
			var err error
			p.inPlace, err = p.clip.InPlace(c.root, p.axes)
			c.ok(place{}.called("clip %q", p.name), err)
		}
	}
}

func (c *compiler) gaitOf(source *skeleton.Clip) gait.Gait {
	g, known := c.gaits[source]
	switch {
	case known || source.Duration == 0:
	case c.legs != nil:
		g = c.legs.Analyse(source)
	default:
		pass := source.Motion(c.root, skeleton.AxisX|skeleton.AxisZ).Between(0, source.Duration)
		g.Travel = pass.Translation.Mul(float32(1 / source.Duration))
	}
	c.gaits[source] = g
	return g
}

// measureMatched notes the ground covered by each clip that may play while a speed is
// matched. Through a transition in step, that is any clip of the state's style.
func (c *compiler) measureMatched() {
	matched := map[style]bool{}
	for _, l := range c.layers {
		for _, s := range l.states {
			matched[s.style] = matched[s.style] || s.matchSpeed != none
		}
	}
	for _, p := range c.stateClips {
		if matched[p.style] {
			velocity := c.velocity(p)
			own := p.heading.inverse().turn(travel{x: velocity.x, z: velocity.y})
			p.ground = vec2{own.x, own.z}.times(p.length / p.strides)
		}
	}
}

// velocity returns a clip's velocity over the ground, along X and Z.
func (c *compiler) velocity(p *stateClip) vec2 {
	const still = 1e-3 // Leg lengths a second.
	g := c.gaitOf(c.sources[p.clip])
	if c.legs != nil && g.Speed() < still*c.legs.Length {
		return vec2{}
	}
	return vec2{float64(g.Velocity().X()), float64(g.Velocity().Z())}
}

// A contact is when one of two feet is on the ground, in cycles.
type contact struct {
	foot       int
	start, end float64
}

// contacts returns those of a clip's first two feet, if it takes steps.
func (c *compiler) contacts(source *skeleton.Clip) (contacts []contact) {
	const standing = 0.9 // A foot that is down for this share of a clip takes no step.
	for _, event := range source.Events {
		if foot := slices.Index(c.definition.Footsteps, event.Name); foot >= 0 && source.Duration > 0 {
			contacts = append(contacts, contact{foot, event.Time / source.Duration, event.Time / source.Duration})
		}
	}
	if contacts != nil {
		return contacts
	}
	var down [2]float64
	for _, span := range c.gaitOf(source).Contacts {
		if span.Foot < len(down) {
			down[span.Foot] += span.End - span.Start
			contacts = append(contacts, contact{span.Foot, span.Start / source.Duration, span.End / source.Duration})
		}
	}
	if max(down[0], down[1]) >= standing*source.Duration {
		return nil
	}
	return contacts
}

// markersOf returns the middle of each stance. There a foot passes under the
// body in any gait, whereas a walk lands much earlier in its swing than a run.
// A foot that comes down twice before the other has, heel and then toe, makes one stance.
func markersOf(contacts []contact) (markers []float64) {
	slices.SortStableFunc(contacts, func(a, b contact) int { return cmp.Compare(a.start, b.start) })
	count, first := len(contacts), 0
	for first < count && (contacts[first].foot != 0 || contacts[(first+count-1)%count].foot == 0) {
		first++
	}
	if first == count {
		return nil
	}
	var stances []contact
	for i := first; i < first+count; i++ {
		next, cycle := contacts[i%count], float64(i/count)
		if last := len(stances) - 1; last >= 0 && stances[last].foot == next.foot {
			stances[last].end = cycle + next.end
		} else {
			stances = append(stances, contact{next.foot, cycle + next.start, cycle + next.end})
		}
	}
	for _, stance := range stances {
		markers = append(markers, (stance.start+stance.end)/2)
	}
	markers = append(markers, markers[0]+1)
	// In a hop or a gallop both feet are down nearly together, and a step must take some time.
	for i := 1; i < len(markers); i += 2 {
		margin := (markers[i+1] - markers[i-1]) / 10
		if margin <= 0 {
			return nil
		}
		markers[i] = clamp(markers[i], markers[i-1]+margin, markers[i+1]-margin)
	}
	return markers
}
