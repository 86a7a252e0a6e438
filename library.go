package sinew

import (
	"fmt"
	"math"
	"slices"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// A library holds one packed copy of each clip, however many rigs play it.
type library struct {
	bySource  map[source]*packed
	all       []*packed // In the order added, which keeps choices among them repeatable.
	byBinding []*packed

	resident, residentBytes int
	streaming
}

// A source says where a clip's keys come from: a clip or a stream, less some root motion.
type source struct {
	clip   *skeleton.Clip
	stream *Stream
	cut    cut
}

func sourcesOf(clips []*skeleton.Clip) (sources []source) {
	for _, clip := range clips {
		sources = append(sources, source{clip: clip})
	}
	return sources
}

// with returns the source less a cut, whose root is named as in a rig's skeleton.
func (s source) with(cut cut, rig *skeleton.Skeleton) source {
	if root, err := rig.Find(cut.Root); err == nil && s.clip != nil {
		if own := slices.Index(s.clip.Skeleton.Match(rig).Joints, root); own >= 0 {
			cut.Root = s.clip.Skeleton.UniqueName(own)
		}
	}
	s.cut = cut
	return s
}

// load returns a valid clip. It may run on any goroutine.
func (s source) load() (*skeleton.Clip, error) {
	clip := s.clip
	if s.stream != nil {
		var err error
		if clip, err = s.stream.Load(); err == nil {
			err = clip.Validate()
		}
		if err == nil && math.Abs(clip.Duration-s.stream.Duration) > 1e-3 {
			err = fmt.Errorf("it lasts %v s, but its stream says %v s", clip.Duration, s.stream.Duration)
		}
		if err != nil {
			return nil, fmt.Errorf("loading clip %q: %w", s.stream.Name, err)
		}
	}
	if s.cut.Axes != 0 {
		root, _ := clip.Skeleton.Find(s.cut.Root) // A clip without that joint has none of its motion.
		clip = clip.InPlace(root, s.cut.Axes)
	}
	return clip, nil
}

// A packed is one source's place in the animation heap.
type packed struct {
	source
	name     string
	duration float64
	gauge    func(*skeleton.Skeleton) *pack.Gauge
	bounds   []*bound

	span     frame.Span         // None unless it is resident.
	skeleton *skeleton.Skeleton // The one that it is packed for.
	users    int                // Plays, both asked for and drawn.
	demand
}

// A bound is a packed clip on one body.
type bound struct {
	*packed
	body    *frame.Rig
	binding *frame.Binding // Nil unless it is resident.
}

// A parcel is a clip that has been loaded and packed, but is not in the heap yet.
type parcel struct {
	to       *packed
	words    pack.Clip
	skeleton *skeleton.Skeleton
	err      error
}

// prepare may run on any goroutine.
func (p *packed) prepare() parcel {
	clip, err := p.load()
	if err != nil {
		return parcel{to: p, err: err}
	}
	words, _ := p.gauge(clip.Skeleton).Pack(clip)
	return parcel{to: p, words: words, skeleton: clip.Skeleton}
}

// gauges returns a function that measures a body's own clips against its meshes, and others against their joints.
func (s *Service) gauges(b body) func(*skeleton.Skeleton) *pack.Gauge {
	own, gauge, tolerance := b.tables.Model.Skeleton, b.gauge, s.config.Tolerance
	return func(of *skeleton.Skeleton) *pack.Gauge {
		if of == own {
			return gauge()
		}
		return pack.NewGauge(&skeleton.Model{Skeleton: of}, tolerance)
	}
}

// bind binds all of the sources to a body, or none. Those that are not to be
// streamed are packed now, and so are those that will take over from a clip in use:
// the first sources stand for the replaced clips, if there are any.
func (s *Service) bind(b body, sources []source, replaced ...*Clip) (bounds []*bound, err error) {
	l, gauge := &s.library, s.gauges(b)
	var parcels []parcel
	for i, source := range sources {
		p := l.bySource[source]
		if p == nil {
			p = l.add(source, gauge)
		}
		urgent := s.config.ClipBudget == 0 || i < len(replaced) && replaced[i].users > 0
		if urgent && source.clip != nil && p.span.Len == 0 && !slices.ContainsFunc(parcels, func(other parcel) bool { return other.to == p }) {
			parcels = append(parcels, parcel{to: p})
		}
		added := &bound{packed: p, body: b.tables}
		p.bounds, bounds = append(p.bounds, added), append(bounds, added)
		if p.span.Len > 0 && err == nil {
			err = l.connect(s.tables, added)
		}
	}
	if len(parcels) > 0 && err == nil {
		pool := command.NewPool(s.config.Workers)
		pool.For(len(parcels), 1, func(_, i, _ int) { parcels[i] = parcels[i].to.prepare() })
		pool.Close()
	}
	for i := 0; i < len(parcels) && err == nil; i++ {
		err = l.admit(s.tables, parcels[i])
	}
	if err != nil {
		l.unbind(s.tables, bounds...)
		return nil, err
	}
	return bounds, nil
}

func (l *library) add(from source, gauge func(*skeleton.Skeleton) *pack.Gauge) *packed {
	p := &packed{source: from, gauge: gauge}
	if from.stream != nil {
		p.name, p.duration = from.stream.Name, from.stream.Duration
	} else {
		p.name, p.duration = from.clip.Name, from.clip.Duration
	}
	if l.bySource == nil {
		l.bySource = map[source]*packed{}
	}
	l.bySource[from], l.all = p, append(l.all, p)
	return p
}

// unbind removes bounds that no play uses, and the clips that are left with none.
func (l *library) unbind(t *frame.Tables, bounds ...*bound) {
	for _, b := range bounds {
		l.disconnect(t, b)
		p := b.packed
		if p.bounds = slices.DeleteFunc(p.bounds, func(other *bound) bool { return other == b }); len(p.bounds) == 0 {
			l.evict(t, p)
			delete(l.bySource, p.source)
			l.all = slices.DeleteFunc(l.all, func(other *packed) bool { return other == p })
		}
	}
}

// admit makes a clip resident for every rig that has it, or for none.
func (l *library) admit(t *frame.Tables, parcel parcel) (err error) {
	p := parcel.to
	if p.span, err = t.Animation.Store(parcel.words); err != nil {
		return fmt.Errorf("clip %q: %w", p.name, err)
	}
	p.skeleton = parcel.skeleton
	l.resident, l.residentBytes = l.resident+1, l.residentBytes+4*int(p.span.Len)
	for _, b := range p.bounds {
		if err := l.connect(t, b); err != nil {
			l.evict(t, p)
			return err
		}
	}
	return nil
}

func (l *library) evict(t *frame.Tables, p *packed) {
	if p.span.Len == 0 {
		return
	}
	for _, b := range p.bounds {
		l.disconnect(t, b)
	}
	t.Animation.Release(p.span)
	l.resident, l.residentBytes = l.resident-1, l.residentBytes-4*int(p.span.Len)
	p.span, p.skeleton = frame.Span{}, nil
}

func (l *library) connect(t *frame.Tables, b *bound) (err error) {
	if b.binding, err = t.Bind(b.body, b.span.At, b.skeleton); err != nil {
		return fmt.Errorf("clip %q: %w", b.name, err)
	}
	for len(l.byBinding) <= int(b.binding.ID) {
		l.byBinding = append(l.byBinding, nil)
	}
	l.byBinding[b.binding.ID] = b.packed
	return nil
}

func (l *library) disconnect(t *frame.Tables, b *bound) {
	if b.binding != nil {
		t.Unbind(b.binding)
		l.byBinding[b.binding.ID], b.binding = nil, nil
	}
}

// pin counts the plays of a record as users of their clips, or with -1 stops doing so.
func (l *library) pin(t *frame.Tables, plays []frame.Play, change int) {
	for i := range plays {
		if plays[i].Binding != 0 {
			l.byBinding[t.BindingAt(plays[i].Binding).ID].users += change
		}
	}
}

// pin is [library.pin] for a play that the game has asked for.
func (c *character) pin(p *play, change int) {
	for _, index := range [...]uint16{p.shown, p.reference} {
		if index != 0 {
			c.rig.clips[index].users += change
		}
	}
}

// clear waits for the loaders, and forgets everything.
func (l *library) clear() {
	l.loaders.Wait()
	*l = library{}
}
