package animator

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/centering"
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/matching"
	"github.com/sinew/sinew/internal/mirror"
)

// A matcher is what a matching state has in place of a blend space.
type matcher struct {
	*matching.Database
	kernels *kernel.Set
	takes   []matchedClip // By the database's takes.
	takeOf  map[*stateClip]int
	// poses has the other clips of the layer, from which the state may be entered.
	poses map[*stateClip]*matching.Poses

	hips      int
	legs      []leg
	tags      []tagRule // By bit.
	footEvent string

	stiffness, interval, blend, gain, maxTurn, maxStretch float64
}

// A matchedClip is one of the rig's clips, or its mirror image, as matching states play it.
type matchedClip struct {
	*stateClip
	of       *sinew.Clip
	mirrored bool
}

type tagRule struct {
	name string
	when []condition
}

// A matchCompiler is what the compiler keeps for all of a graph's matching states.
type matchCompiler struct {
	clips  []matchedClip
	takes  map[*stateClip]*centering.Take
	mirror *mirror.Mirror
	hips   int
}

// clipsNamed returns the name of the clip that a range names, or those of all that its pattern fits.
func (c *compiler) clipsNamed(at place, pattern string) (found []string) {
	if _, err := c.Clip(pattern); err == nil || !strings.Contains(pattern, "*") {
		return []string{pattern}
	}
	fits, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
	if !c.ok(at, err) {
		return nil
	}
	for i, clip := range c.rig.Clips() {
		name := clip.Name()
		if !fits.MatchString(name) {
			continue
		}
		if named, _ := c.rig.Clip(name); named != clip { // Others have the same.
			name = fmt.Sprint("#", i)
		}
		found = append(found, name)
	}
	c.require(at, len(found) > 0, "no clip of the rig has a name like %.100q", pattern)
	return found
}

func (c *compiler) readMatching(at place, d *Matching) {
	c.require(at, len(d.Clips) > 0, `matching needs clips, such as [{"clip": "*"}] for all of the rig's`)
	for i, r := range d.Clips {
		for _, name := range c.clipsNamed(at.at("clips", i, "clip"), r.Clip) {
			c.onlyHeld[c.read(at.at("clips", i, "clip"), name)] = false
		}
	}
}

// addMatcher builds a state's database.
func (c *compiler) addMatcher(at place, l *layer, s *state, state *State) {
	c.require(at, state.Clip == "" && len(state.Blend)+len(state.Points) == 0 && state.Aim == "" && state.Mode == "" && state.Sync == "" && state.MatchSpeed == "" && state.Axes == nil,
		"a matching state takes no clip, blend space, mode, sync, matchSpeed or axes")
	c.require(at, !l.additive, "an additive layer cannot match motion")
	c.require(at, c.matchingLayer == nil || c.matchingLayer == l, "all matching states must be on one layer")
	c.matchingLayer, s.style, at = l, style{matches: true}, at.at("matching")
	d, m := state.Matching, &matcher{takeOf: map[*stateClip]int{}, poses: map[*stateClip]*matching.Poses{}, footEvent: c.definition.FootEvent}
	var err error
	m.kernels, err = kernel.Choose()
	c.ok(at, err)
	config := c.matchConfig(at, m, d)
	c.addTags(at, m, d)
	takes := c.matchTakes(at, m, d)
	if c.err != nil {
		return
	}
	m.Database, err = matching.Build(config, takes)
	c.require(at.at("clips"), !errors.Is(err, matching.ErrNoFrames), "every stretch is left out, or too short: one that does not loop must last %.2g s", config.Margin+config.Shortest)
	c.require(at.at("clips"), !errors.Is(err, matching.ErrNoTravel), "none of its clips has root motion; for clips that walk on the spot, add it with bake edit --root-motion add")
	if !c.ok(at.at("clips"), err) {
		return
	}
	for i, tag := range m.tags {
		c.require(at.at("tags", i), m.Candidates(1<<i) > 0, "tag %.100q is empty: give it to a range that lasts %.2g s and is not left out, or take it out of the tags", tag.name, config.Margin+config.Shortest)
	}
	for _, take := range m.takes {
		s.clips, l.hasSpans = append(s.clips, take.stateClip), l.hasSpans || len(take.spans) > 0
	}
	s.matcher = m
}

// matchConfig checks a state's numbers, and fills in the defaults.
func (c *compiler) matchConfig(at place, m *matcher, d *Matching) (config matching.Config) {
	const heaviest = 1000
	d.MaxTurn, d.MaxStretch = cmp.Or(d.MaxTurn, new(3.0)), cmp.Or(d.MaxStretch, new(0.2))
	for _, n := range []struct {
		key                  string
		value                *float64
		otherwise, low, high float64
	}{
		{"pathWeight", &d.PathWeight, 1.5, 0, heaviest}, {"headingWeight", &d.HeadingWeight, 0.8, 0, heaviest},
		{"halfLife", &d.HalfLife, 0.25, 0.01, 10}, {"interval", &d.Interval, 0.1, 0.01, 1}, {"blendTime", &d.BlendTime, 0.25, 0.01, 2},
		{"minGain", &d.MinGain, 0.2, 0, 0.99}, {"maxTurn", d.MaxTurn, 0, 0, 20}, {"maxStretch", d.MaxStretch, 0, 0, 0.5},
	} {
		*n.value = cmp.Or(*n.value, n.otherwise)
		c.within(at, n.key, *n.value, n.low, n.high)
	}
	m.stiffness, m.interval, m.blend, m.gain, m.maxTurn, m.maxStretch = matching.Stiffness(d.HalfLife), d.Interval, d.BlendTime, d.MinGain, *d.MaxTurn, *d.MaxStretch
	if len(d.Horizons) == 0 {
		d.Horizons = []float64{1.0 / 3, 2.0 / 3, 1}
	}
	config = matching.Config{Horizons: slices.Clone(d.Horizons), PathWeight: d.PathWeight, HeadingWeight: d.HeadingWeight, Front: level(c.rig.Model().Front), Margin: d.BlendTime, Shortest: 2 * d.Interval}
	c.require(at.at("horizons"), len(d.Horizons) <= matching.MostHorizons, "there are more than %d horizons", matching.MostHorizons)
	for i, horizon := range d.Horizons {
		c.within(at, "horizons", horizon, 0.01, 10)
		c.require(at.at("horizons", i), i == 0 || horizon > d.Horizons[i-1], "the horizons must rise")
	}
	if c.findLegs(at.at("feet"), m, d); c.err != nil {
		return config
	}
	for _, leg := range m.legs {
		config.Toes, config.Leg = append(config.Toes, leg.toe), max(config.Leg, leg.length)
		config.Toeless = config.Toeless || leg.toe == leg.Tip
	}
	if len(d.Joints) == 0 {
		for _, foot := range d.Feet {
			d.Joints = append(d.Joints, MatchJoint{Joint: foot, Position: 1.25, Velocity: 1})
		}
		d.Joints = append(d.Joints, MatchJoint{Joint: c.skeleton.UniqueName(m.hips), Velocity: 2})
	}
	c.require(at.at("joints"), len(d.Joints) <= matching.MostJoints, "there are more than %d joints", matching.MostJoints)
	for i, j := range d.Joints {
		at := at.at("joints", i)
		index, err := c.skeleton.Find(j.Joint)
		c.ok(at.at("joint"), err)
		c.within(at, "position", j.Position, 0, heaviest)
		c.within(at, "velocity", j.Velocity, 0, heaviest)
		c.require(at, j.Position+j.Velocity > 0, "joint %.100q needs a weight for its position or its velocity", j.Joint)
		config.Joints = append(config.Joints, matching.Joint{Name: j.Joint, Index: index, Position: j.Position, Velocity: j.Velocity})
	}
	return config
}

func (c *compiler) addTags(at place, m *matcher, d *Matching) {
	c.require(at.at("tags"), len(d.Tags) <= 64, "there are more than 64 tags")
	for i, tag := range d.Tags {
		at, rule := at.at("tags", i), tagRule{name: tag.Tag}
		c.require(at, m.tag(tag.Tag) < 0, "there are two tags named %.100q", tag.Tag)
		c.require(at, len(tag.When) > 0, "tag %.100q needs a condition", tag.Tag)
		for j, text := range tag.When {
			when, err := c.parseCondition(text)
			if c.ok(at.at("when", j), err) {
				c.require(at.at("when", j), c.parameters[when.parameter].kind != Trigger, "a tag cannot follow a trigger; use a bool")
			}
			rule.when = append(rule.when, when)
		}
		m.tags = append(m.tags, rule)
	}
}

func (m *matcher) tag(name string) int {
	return slices.IndexFunc(m.tags, func(rule tagRule) bool { return rule.name == name })
}

// matchTakes returns the takes that a state's ranges lie in. A clip that is only left out is none.
func (c *compiler) matchTakes(at place, m *matcher, d *Matching) (takes []matching.Take) {
	var clips []string
	ranges := map[string][]matching.Range{}
	for i, r := range d.Clips {
		at, tags := at.at("clips", i), uint64(0)
		c.within(at, "bias", r.Bias, -largest, largest)
		for j, name := range r.Tags {
			if c.require(at.at("tags", j), m.tag(name) >= 0, `tag %.100q is not in "tags", which says when it is played`, name) {
				tags |= 1 << m.tag(name)
			}
		}
		for _, name := range c.clipsNamed(at, r.Clip) {
			source := c.read(at, name)
			from, to := c.timeIn(at, "from", r.From, source), c.timeIn(at, "to", cmp.Or(r.To, source.Duration), source)
			c.require(at, from <= to, "the range ends before it starts")
			clips, ranges[name] = appendNew(clips, name), append(ranges[name], matching.Range{From: from, To: to, Tags: tags, Bias: float32(r.Bias), LeaveOut: r.LeaveOut})
		}
	}
	for _, name := range clips {
		duration := c.read(at, name).Duration
		whole := slices.ContainsFunc(ranges[name], func(r matching.Range) bool { return r.LeaveOut && r.To-r.From == duration })
		for _, mirrored := range []bool{false, true} {
			if c.err != nil || whole || mirrored && !d.Mirror {
				continue
			}
			clip := c.matchedClip(name, mirrored, m.hips)
			m.takeOf[clip.stateClip], m.takes = len(takes), append(m.takes, clip)
			image := len(takes) ^ int(truth(d.Mirror)) // They come in pairs.
			takes = append(takes, matching.Take{Take: c.match.takes[clip.stateClip], Ranges: ranges[name], Image: image})
		}
	}
	return takes
}

// matchedClip returns the one matchedClip for a clip or its image. It gets its form once all else has passed.
func (c *compiler) matchedClip(name string, mirrored bool, hips int) matchedClip {
	clip, _ := c.Clip(name)
	if i := slices.IndexFunc(c.match.clips, func(m matchedClip) bool { return m.of == clip && m.mirrored == mirrored }); i >= 0 {
		return c.match.clips[i]
	}
	source, suffix := c.sources[clip], " (matched)"
	if mirrored {
		if c.match.mirror == nil {
			bare := *c.rig.Model() // As the rig finds its own.
			bare.Clips = nil
			c.match.mirror = mirror.Find(&bare)
		}
		source, suffix = c.match.mirror.Clip(source), " (matched, mirrored)"
	}
	take := centering.Center(source, hips)
	p := &stateClip{
		style: style{once: !take.Loops}, name: name + suffix, length: cmp.Or(source.Duration, 1), strides: 1, free: true,
		keysPosition: true, keysRotation: true, curves: source.Curves,
	}
	for _, curve := range p.curves {
		c.curveNames = appendNew(c.curveNames, curve.Name)
	}
	for _, event := range source.Events {
		c.addMark(p, source, eventMark{Event: event})
	}
	if c.match.takes == nil {
		c.match.takes = map[*stateClip]*centering.Take{}
	}
	c.stateClips, c.match.takes[p], c.match.clips = append(c.stateClips, p), take, append(c.match.clips, matchedClip{p, clip, mirrored})
	return c.match.clips[len(c.match.clips)-1]
}

// addMatchedForms gives the rig the centered form of each clip that is matched, and each matcher the poses that it may be entered from.
func (c *compiler) addMatchedForms() {
	l := c.matchingLayer
	if l == nil {
		return
	}
	for _, s := range l.states {
		if s.matcher != nil {
			c.addEntryPoses(s.matcher, slices.Concat(l.states, l.shots))
		}
	}
	for _, clip := range c.match.clips {
		form, err := bridge.Centered(clip.of, c.match.hips, clip.mirrored)
		if !c.ok(place{}.called("clip %q", clip.of.Name()), err) {
			return
		}
		clip.clip, clip.motion = form.(*sinew.Clip), c.match.takes[clip.stateClip].Motion()
		clip.inPlace = clip.clip
	}
}

func (c *compiler) addEntryPoses(m *matcher, states []*state) {
	for _, s := range states {
		for _, p := range s.clips {
			take := c.match.takes[p]
			if _, own := m.takeOf[p]; own || m.poses[p] != nil {
				continue
			} else if take == nil {
				take = centering.Center(c.sources[p.clip], m.hips)
			}
			m.poses[p] = m.PosesOf(take)
		}
	}
}
