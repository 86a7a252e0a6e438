package animator

import (
	"cmp"
	"math"
	"slices"

	"github.com/sinew/sinew/internal/gait"
	"github.com/sinew/sinew/internal/mirror"
	"github.com/sinew/sinew/skeleton"
)

// deepest is how far machines, and blend spaces, may lie within each other.
const deepest = 16

// readClips reads the keys of every clip that a state plays.
func (c *compiler) readClips() {
	for i := range c.definition.Layers {
		layer := &c.definition.Layers[i]
		for j := range layer.States {
			c.readState(layer.States[j].place(layer.place(i), j), &layer.States[j], 1)
		}
		for j := range layer.Shots {
			c.readState(layer.Shots[j].place(layer.place(i), j), &layer.Shots[j].State, 1)
		}
	}
}

func (c *compiler) readState(at place, d *State, depth int) {
	if c.err != nil || !c.require(at, depth <= deepest, "it lies more than %d machines deep", deepest) {
		return
	}
	if d.Clip != "" {
		c.onlyHeld[c.read(at.at("clip"), d.Clip)] = false
	}
	if d.Matching != nil {
		c.readMatching(at.at("matching"), d.Matching)
	}
	c.readPoints(at, d.Points, 1)
	for i := range d.States {
		c.readState(d.States[i].place(at, i), &d.States[i], depth+1)
	}
}

func (c *compiler) readPoints(at place, points []Point, depth int) {
	for i, p := range points {
		switch at := at.at("points", i); {
		case c.err != nil || !c.require(at, depth <= deepest, "it lies more than %d blend spaces deep", deepest):
		case p.isBlend():
			c.require(at.at("clip"), p.Clip == "" && p.Time == nil, "a point has both a clip and a blend space")
			c.readPoints(at, p.Points, depth+1)
		default:
			source := c.read(at.at("clip"), p.Clip)
			held, seen := c.onlyHeld[source]
			c.onlyHeld[source] = p.Time != nil && (held || !seen)
		}
	}
}

func (p *Point) isBlend() bool { return len(p.Blend) > 0 || len(p.Points) > 0 }

// read returns the compiler's own copy of a clip, or nil after a fault.
func (c *compiler) read(at place, name string) *skeleton.Clip {
	clip, err := c.Clip(name)
	if !c.ok(at, err) {
		return nil
	}
	if c.sources[clip] == nil {
		source, err := clip.Source()
		if !c.ok(at, err) {
			return nil
		}
		own := *source
		own.Events, own.Curves = slices.Clone(source.Events), slices.Clone(source.Curves)
		c.sources[clip], c.named[clip] = &own, name
	}
	return c.sources[clip]
}

// rounding is the share of a clip by which a person's "0.6" may miss its end, since files hold times as float32.
const rounding = 1e-6

// timeIn checks a time of a clip, and returns it.
func (c *compiler) timeIn(at place, key string, time float64, source *skeleton.Clip) float64 {
	if math.Abs(time-source.Duration) < rounding*source.Duration {
		time = source.Duration
	}
	c.within(at, key, time, 0, source.Duration)
	return time
}

func (c *compiler) addEvents() {
	for i, event := range c.definition.Events {
		at := place{}.at("events", i).called("event %.100q", event.Name)
		c.require(at.at("name"), event.Name != "", "it needs a name")
		source := c.read(at.at("clip"), event.Clip)
		if source == nil {
			return
		}
		time := c.timeIn(at, "time", event.Time, source)
		if event.Length > source.Duration*(1+rounding)-time || !(event.Length >= 0) {
			c.within(at, "length", event.Length, 0, source.Duration-time)
		}
		c.within(at, "number", event.Number, -math.MaxFloat64, math.MaxFloat64)
		added := skeleton.Event{Name: event.Name, Time: time, Length: event.Length, Text: event.Text, Number: event.Number, SkipFadingOut: event.SkipFadingOut}
		source.Events = append(source.Events, added)
		if image := c.imageOf(event.Clip); image != nil {
			added.Name = mirror.Name(added.Name)
			image.Events = append(image.Events, added)
		}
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

func (c *compiler) addCurves() {
	for i, given := range c.inferred.Curves {
		at := place{}.at("curves", i)
		curve := skeleton.Curve{Name: given.Name, Times: given.Times, Values: given.Values}
		source := c.read(at.at("clip").called("curve %.100q", given.Name), given.Clip)
		if source == nil || !c.ok(at, curve.Validate()) {
			return
		}
		setCurve(source, curve)
		if image := c.imageOf(given.Clip); image != nil {
			curve.Name = mirror.Name(curve.Name)
			setCurve(image, curve)
		}
	}
}

func setCurve(clip *skeleton.Clip, curve skeleton.Curve) {
	clip.Curves = append(slices.DeleteFunc(clip.Curves, func(own skeleton.Curve) bool { return own.Name == curve.Name }), curve)
}

// hasCurves reports whether any clip has one. If none has, a reference clip need not be read.
func (c *compiler) hasCurves() bool {
	for _, source := range c.sources {
		if len(source.Curves) > 0 {
			return true
		}
	}
	return false
}

func (c *compiler) findJoints() {
	if legs, ok := gait.FindLegs(c.rig.Model()); ok {
		c.legs, c.feet = legs, legs.Feet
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
		if !c.onlyHeld[source] { // A row of poses may end anywhere, and is no travel.
			played.Clips = append(played.Clips, source)
		}
	}
	c.root, _ = played.GuessRoot()
	if c.root >= 0 {
		c.inferred.Root.Joint = c.skeleton.UniqueName(c.root)
	}
}

// stateClip returns the one stateClip for a style and a clip, which readClips has found. With a time, it holds still there.
func (c *compiler) stateClip(name string, s style, time *float64) *stateClip {
	clip, _ := c.Clip(name)
	source := c.sources[clip]
	p := &stateClip{style: s, name: name, clip: clip, inPlace: clip, length: cmp.Or(source.Duration, 1), strides: 1, free: source.Duration == 0, curves: source.Curves}
	if time != nil {
		p.held, p.heldAt, p.length, p.free = true, *time, 1, true
	}
	for _, other := range c.stateClips {
		if other.clip == clip && other.style == s && other.held == p.held && other.heldAt == p.heldAt {
			return other
		}
		if other.clip == clip && other.style == s && other.held && p.held {
			p.instance = other.instance
		}
	}
	c.stateClips = append(c.stateClips, p)
	for _, curve := range p.curves {
		c.curveNames = appendNew(c.curveNames, curve.Name)
	}
	if reference := c.sources[s.reference]; reference != nil {
		p.referenceCurves = reference.Curves
	}
	c.addMotion(p, source)
	if p.held {
		p.instance++
		c.require(place{}.called("clip %q", name), p.instance != 0, "it is held at more than %d times", math.MaxUint8)
		return p
	}
	if s.pingPong {
		p.length *= 2
	}
	for _, event := range source.Events {
		c.addMark(p, source, eventMark{Event: event})
	}
	if c.definition.FootEvent != "" {
		for _, event := range c.footfalls(source, s) {
			c.addMark(p, source, eventMark{Event: event, footfall: true})
		}
	}
	if s.byFeet {
		p.markers = markersOf(c.contacts(source))
		p.free, p.strides = p.markers == nil, float64(max(1, len(p.markers)/2))
		p.perStep = 0.5 / p.strides
	}
	return p
}

// addMark puts an event in a stateClip's cycle, which for ping-pong passes it twice.
func (c *compiler) addMark(p *stateClip, source *skeleton.Clip, mark eventMark) {
	mark.at = mark.Time / p.length
	if mark.Length == 0 {
		p.eventMarks = append(p.eventMarks, mark)
		if p.pingPong && mark.at > 0 && mark.at < 0.5 {
			mark.at = 1 - mark.at
			p.eventMarks = append(p.eventMarks, mark)
		}
		return
	}
	end := mark.Time + mark.Length
	if end > source.Duration*(1-rounding) {
		end = source.Duration
	}
	added := span{eventMark: mark, end: end / p.length}
	added.measurePath(p)
	p.spans, c.spanNames = append(p.spans, added), appendNew(c.spanNames, mark.Name)
	if p.pingPong {
		added.at, added.end = 1-added.end, 1-added.at
		added.measurePath(p)
		p.spans = append(p.spans, added)
	}
}

func appendNew(list []string, name string) []string {
	if slices.Contains(list, name) {
		return list
	}
	return append(list, name)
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
		if p.held {
			p.motion, p.turns = nil, false
		}
	}
}
