package animator

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/gait"
	"github.com/sinew/sinew/internal/mirror"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// readGaits checks the gaits that the definition gives.
func (c *compiler) readGaits() {
	for i, given := range c.definition.Gaits {
		at := place{}.at("gaits", i).called("gait of %.100q", given.Clip)
		source := c.read(at.at("clip"), given.Clip)
		if source == nil {
			return
		}
		_, twice := c.given[source]
		c.require(at, !twice, "the clip has two")
		c.given[source] = i
		if v := given.Velocity; v != nil {
			c.require(at.at("velocity"), len(v) == 2 && math.Abs(v[0]) <= largest && math.Abs(v[1]) <= largest, "velocity is %v, but must be two numbers, along X and Z", v)
		}
		for j, contact := range given.Contacts {
			at := at.at("contacts", j)
			c.foot(at.at("foot"), contact.Foot)
			c.within(at, "start", contact.Start, 0, source.Duration*(1+rounding))
			c.within(at, "end", contact.End, contact.Start, contact.Start+source.Duration*(1+rounding))
		}
	}
	c.require(place{}.at("footEvent"), c.definition.FootEvent == "" || len(c.feet) > 0, "footEvent: no feet were found on the rig, so give the clips' contacts in gaits")
}

// foot returns the index of the foot that a joint belongs to. On a rig whose legs were not found, each joint that is named is a foot.
func (c *compiler) foot(at place, name string) int {
	joint, err := c.skeleton.Find(name)
	if !c.ok(at, err) {
		return 0
	}
	if c.legs == nil && !slices.Contains(c.feet, joint) {
		c.feet = append(c.feet, joint)
	}
	for ; joint >= 0; joint = c.skeleton.Joints[joint].Parent {
		if foot := slices.Index(c.feet, joint); foot >= 0 {
			return foot
		}
	}
	var feet []string
	for _, joint := range c.feet {
		feet = append(feet, c.skeleton.UniqueName(joint))
	}
	c.require(at, false, "joint %.100q is not in one of the feet, which are %s", name, names.Quoted(feet))
	return 0
}

// gaitOf returns a clip's gait as the definition gives it, and measures what that leaves out.
func (c *compiler) gaitOf(source *skeleton.Clip) gait.Gait {
	const still = 1e-3 // Leg lengths a second.
	g, known := c.gaits[source]
	if known {
		return g
	}
	var given Gait
	if i, ok := c.given[source]; ok {
		given = c.definition.Gaits[i]
	}
	switch {
	case source.Duration == 0 || given.Velocity != nil && given.Contacts != nil:
	case c.legs != nil:
		g = c.legs.Analyse(source)
		if g.Speed() < still*c.legs.Length {
			g.Travel, g.Ground = mgl32.Vec3{}, mgl32.Vec3{}
		}
	default:
		pass := source.Motion(c.root, skeleton.AxisX|skeleton.AxisZ).Between(0, source.Duration)
		g.Travel = pass.Translation.Mul(float32(1 / source.Duration))
	}
	if v := given.Velocity; v != nil {
		g.Travel, g.Ground = mgl32.Vec3{float32(v[0]), 0, float32(v[1])}, mgl32.Vec3{}
	}
	if given.Contacts != nil && source.Duration > 0 {
		g.Contacts = nil
		for _, contact := range given.Contacts {
			g.Contacts = append(g.Contacts, gait.Span{Foot: c.foot(place{}, contact.Foot), Start: contact.Start, End: contact.End})
		}
	}
	c.gaits[source] = g
	return g
}

// listGaits notes each gait that has been used in the inferred definition.
func (c *compiler) listGaits() {
	for _, clip := range slices.SortedFunc(maps.Keys(c.sources), func(a, b *sinew.Clip) int { return cmp.Compare(c.named[a], c.named[b]) }) {
		source := c.sources[clip]
		g, used := c.gaits[source]
		if !used {
			continue
		}
		listed := Gait{Clip: c.named[clip], Velocity: []float64{float64(g.Velocity().X()), float64(g.Velocity().Z())}, Contacts: []Contact{}}
		for _, span := range g.Contacts {
			listed.Contacts = append(listed.Contacts, Contact{c.skeleton.UniqueName(c.feet[span.Foot]), span.Start, span.End})
		}
		if i, given := c.given[source]; given {
			c.inferred.Gaits[i] = listed
		} else {
			c.inferred.Gaits = append(c.inferred.Gaits, listed)
		}
	}
}

// standing is the share of a clip for which a foot that takes no step is down.
const standing = 0.9

// footfalls returns an event for each time that a foot comes down in a clip.
func (c *compiler) footfalls(source *skeleton.Clip, s style) (events []skeleton.Event) {
	for _, span := range c.gaitOf(source).Contacts {
		// Unless the clip loops, a foot that is down at the start has not landed there.
		if span.End-span.Start < standing*source.Duration && (span.Start > 0 || s.loops()) {
			events = append(events, skeleton.Event{
				Name: c.definition.FootEvent, Time: min(span.Start, source.Duration), Text: c.skeleton.UniqueName(c.feet[span.Foot]), Number: float64(span.Foot),
			})
		}
	}
	return events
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
	if p.held {
		return vec2{}
	}
	g := c.gaitOf(c.sources[p.clip])
	return vec2{float64(g.Velocity().X()), float64(g.Velocity().Z())}
}

// A contact is when one of two feet is on the ground, in cycles.
type contact struct {
	foot       int
	start, end float64
}

// contacts returns those of a clip's first two feet, if it takes steps.
func (c *compiler) contacts(source *skeleton.Clip) (contacts []contact) {
	footsteps := c.definition.Footsteps
	if len(footsteps) > 0 && c.isImage(source) { // Each is now the other foot's, whether or not its name has a side to swap.
		footsteps = []string{mirror.Name(footsteps[1]), mirror.Name(footsteps[0])}
	}
	for _, event := range source.Events {
		if foot := slices.Index(footsteps, event.Name); foot >= 0 && source.Duration > 0 {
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
