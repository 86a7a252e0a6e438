package fbx

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/asset/internal/fbx/record"
	"github.com/sinew/sinew/asset/internal/intake"
)

// A take is one of the file's animation stacks, which becomes a clip.
type take struct {
	load        *intake.Load
	settings    *settings
	object      *object
	start, stop float64 // In the file's seconds.

	motions  []motion // One for each node.
	percents map[slider]*signal

	hasCurves         bool
	firstKey, lastKey float64
	schedules         map[*timeline]*schedule
}

// readTakes reads the takes that have curves. Exporters add an empty one, usually "Take 001".
func (r *reader) readTakes() error {
	summaries := map[string]record.Record{}
	for summary := range r.file.Root().Child("Takes").Children() {
		summaries[string(summary.Bytes())] = summary
	}
	for i := range r.objects {
		o := &r.objects[i]
		if !o.Is("AnimationStack") {
			continue
		}
		if err := r.Reserve(len(r.nodes), int(unsafe.Sizeof(motion{}))); err != nil {
			return err
		}
		t := &take{
			load: r.Load, settings: &r.settings, object: o, motions: r.newMotions(), firstKey: math.Inf(1), lastKey: math.Inf(-1),
			percents: map[slider]*signal{}, schedules: map[*timeline]*schedule{},
		}
		if err := r.check(o, r.readLayers(t)); err != nil {
			return err
		}
		if t.hasCurves {
			r.readSpan(t, summaries[r.nameOf(o)])
			r.takes = append(r.takes, t)
		}
	}
	return nil
}

// readSpan takes the start and the stop from the stack, else from its entry in the Takes section, else from its keys.
func (r *reader) readSpan(t *take, summary record.Record) {
	p := r.properties(t.object)
	start, stop := p.integer("LocalStart", 0), p.integer("LocalStop", 0)
	stated := p.hasOwn("LocalStart") || p.hasOwn("LocalStop")
	if span := summary.Child("LocalTime").Values(); !stated && span.More() {
		start, stop, stated = span.Int(), span.Int(), true
	}
	t.start, t.stop = float64(start)/r.ticksPerSecond, float64(stop)/r.ticksPerSecond
	if stop > start || stop == start && stated {
		return
	}
	t.start, t.stop = 0, 0
	if t.lastKey > t.firstKey {
		t.start, t.stop = t.firstKey, t.lastKey
		r.Warnf("%s has no start and stop, so it runs from its first key to its last", r.describe(t.object))
	}
}

func (r *reader) readLayers(t *take) error {
	sources := slices.Collect(t.object.sources("AnimationLayer"))
	anySolo := slices.ContainsFunc(sources, func(l link) bool { return r.properties(l.object).integer("Solo", 0) != 0 })
	for i, source := range sources {
		p := r.properties(source.object)
		if i > 0 && (p.integer("Mute", 0) != 0 || anySolo && p.integer("Solo", 0) == 0) {
			continue
		}
		l := &layer{
			mode:      p.integer("BlendMode", blendAdd),
			weight:    &signal{rest: mgl64.Vec3{p.number("Weight", 100)}},
			addAngles: p.integer("RotationAccumulationMode", 0) != 0,
			addScales: p.integer("ScaleAccumulationMode", 0) != 0,
		}
		if i == 0 || l.mode != blendAdd && l.mode != blendMix {
			l.mode = blendOverride
		}
		if err := r.readLayer(t, source.object, l); err != nil {
			return err
		}
	}
	return nil
}

// overriding is the layer of a weight's own curve.
var overriding = &layer{mode: blendOverride}

func (r *reader) readLayer(t *take, source *object, l *layer) error {
	if err := r.visit(source); err != nil {
		return err
	}
	for group := range source.sources("AnimationCurveNode") {
		if err := r.visit(group.object); err != nil {
			return err
		}
		t.hasCurves = t.hasCurves || hasKeys(group.object)
		for _, target := range group.outputs {
			s, owner := r.signalFor(t, target), l
			if string(target.property) == "Weight" && target.object == source {
				s, owner = l.weight, overriding
			}
			if s == nil {
				continue
			}
			if err := r.addPart(t, s, owner, group.object); err != nil {
				return err
			}
		}
	}
	return nil
}

func hasKeys(curveNode *object) bool {
	for source := range curveNode.sources("AnimationCurve") {
		if !source.Child("KeyValueFloat").IsEmpty() {
			return true
		}
	}
	return false
}

// signalFor returns the signal of a property, or nil if a clip has no place for it.
func (r *reader) signalFor(t *take, target link) *signal {
	switch {
	case target.object == nil:
	case target.node != nil:
		index := slices.Index(termNames[:], string(target.property))
		if index < 0 {
			return nil
		}
		m := &t.motions[target.node.index]
		if m.signals[index] == nil {
			m.signals[index] = &signal{rest: m.rest[index], term: term(index), order: m.order}
		}
		return m.signals[index]
	case target.isA("BlendShapeChannel") && string(target.property) == percentName, target.Is("Geometry"):
		at := slider{target.object, string(target.property)}
		if t.percents[at] == nil {
			t.percents[at] = &signal{rest: mgl64.Vec3{r.restPercent(at)}}
		}
		return t.percents[at]
	}
	return nil
}

func (r *reader) addPart(t *take, s *signal, l *layer, curveNode *object) error {
	if err := cmp.Or(r.visit(curveNode), r.Reserve(1+len(curveNode.inputs), int(unsafe.Sizeof(curve{})))); err != nil {
		return err
	}
	p := part{layer: l, values: s.rest}
	if l.mode == blendAdd {
		p.values = zeros
		if s.term == scaling && !l.addScales {
			p.values = ones
		}
	}
	for name, values := range eachProperty(curveNode.Record) {
		if values.More() {
			p.values[axisOf(name)] = values.Float()
		}
	}
	for source := range curveNode.sources("AnimationCurve") {
		c, err := r.readCurve(source.object)
		if err := r.check(source.object, err); err != nil {
			return err
		}
		if c == nil || p.curves[axisOf(source.property)] != nil {
			continue
		}
		p.curves[axisOf(source.property)] = c
		if c.timeline != nil {
			t.firstKey, t.lastKey = min(t.firstKey, c.times[0]), max(t.lastKey, c.times[len(c.times)-1])
		}
	}
	if last := len(s.parts) - 1; last >= 0 && s.parts[last].layer == l { // A layer has one say.
		s.parts = s.parts[:last]
	}
	s.parts = append(s.parts, p)
	return nil
}

// axisOf reads the name of a curve node's property: "d|X", "d|Y", "d|Z", or anything else for a plain number.
func axisOf(name []byte) int {
	switch string(name) {
	case "d|Y":
		return 1
	case "d|Z":
		return 2
	}
	return 0
}
