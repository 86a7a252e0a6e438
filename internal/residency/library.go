// Package residency keeps one packed copy of each clip, however many rigs play
// it, and decides which clips are resident, loading or evicted.
package residency

import (
	"fmt"
	"slices"
	"sync"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// A Library is the clips of one service. Set its exported fields before using it.
type Library struct {
	Tables        *frame.Tables
	Pool          *command.Pool // For packing.
	Budget        int           // In bytes. With 0, clips are packed when they are added and never evicted.
	LoadsPerFrame int
	Report        func(error) // Told of each load that fails.

	bySource  map[Source]*Clip
	byBinding []*Clip // By the ID of a frame.Binding.
	added     int

	arrivals      bool // A clip has become resident since TakeArrivals.
	resident      []*Clip
	residentBytes int
	demanded      []*Clip // Not resident, and lately played or wanted.
	victims       victims

	loading int
	loaders sync.WaitGroup
	mu      sync.Mutex
	arrived []loaded
}

// A Clip is one source's place in the animation heap.
type Clip struct {
	Source
	Name     string
	Duration float64

	gauge    Gauges
	serial   int // The order in which it was added, which keeps choices among clips repeatable.
	bindings []*Binding

	span      frame.Span         // None unless it is resident.
	packedFor *skeleton.Skeleton // Nil unless it is resident.
	position  int                // In Library.resident.
	users     int                // Plays, both asked for and drawn.
	demand
}

// Gauges give the gauge that a clip of some skeleton is packed against.
type Gauges func(*skeleton.Skeleton) *pack.Gauge

// A Binding maps a clip onto one rig's joints.
type Binding struct {
	*Clip
	Address uint32 // In Index, or 0 unless the clip is resident.

	rig    *frame.Rig
	stored *frame.Binding
}

// Use changes the count of the clip's plays. A clip that has any is never evicted.
func (c *Clip) Use(change int) { c.users += change }

// InUse reports whether the clip has any plays, on any rig.
func (c *Clip) InUse() bool { return c.users > 0 }

// UseEncoded is [Clip.Use] for each play of a record.
func (l *Library) UseEncoded(plays []frame.Play, change int) {
	for i := range plays {
		if plays[i].Binding != 0 {
			l.byBinding[l.Tables.BindingAt(plays[i].Binding).ID].users += change
		}
	}
}

// Counts returns how many clips are resident, and how many are loading.
func (l *Library) Counts() (resident, loading int) { return len(l.resident), l.loading }

// TakeArrivals reports whether any clip has become resident since the last call.
func (l *Library) TakeArrivals() (some bool) {
	some, l.arrivals = l.arrivals, false
	return some
}

// A loaded clip has been packed, but is not in the heap yet.
type loaded struct {
	clip      *Clip
	words     pack.Clip
	packedFor *skeleton.Skeleton
	err       error
}

// load may run on any goroutine.
func (c *Clip) load() loaded {
	keys, err := c.Load()
	if err != nil {
		return loaded{clip: c, err: err}
	}
	words, _ := c.gauge(keys.Skeleton).Pack(keys)
	return loaded{clip: c, words: words, packedFor: keys.Skeleton}
}

// Bind binds all of the sources to a rig, or none. Without a budget, those that are
// not streams are packed now. With one, only those for which urgent returns true are.
func (l *Library) Bind(rig *frame.Rig, gauge Gauges, sources []Source, urgent func(source int) bool) ([]*Binding, error) {
	bindings := make([]*Binding, len(sources))
	var packing []loaded
	listed := map[*Clip]bool{}
	var err error
	for i, source := range sources {
		c := l.find(source, gauge)
		bindings[i] = &Binding{Clip: c, rig: rig}
		c.bindings = append(c.bindings, bindings[i])
		switch {
		case err != nil:
		case c.span.Len > 0:
			err = l.connect(bindings[i])
		case source.Stream == nil && !listed[c] && (l.Budget == 0 || urgent != nil && urgent(i)):
			packing, listed[c] = append(packing, loaded{clip: c}), true
		}
	}
	if err == nil {
		l.Pool.For(len(packing), 1, func(_, i, _ int) { packing[i] = packing[i].clip.load() })
		l.growOnce(packing)
	}
	for i := 0; i < len(packing) && err == nil; i++ {
		err = l.admit(packing[i])
	}
	if err != nil {
		l.Unbind(bindings...)
		return nil, err
	}
	return bindings, nil
}

// growOnce gives the heap room for some clips in one step, which leaves none to spare after the first model.
func (l *Library) growOnce(clips []loaded) {
	words := 0
	for _, c := range clips {
		words += len(c.words)
	}
	var room frame.Reservation
	_ = l.Tables.Animation.Reserve(&room, &frame.Span{}, words) // They may still fit one by one.
	room.Cancel()
}

// find returns a source's clip, which it adds if there is none.
func (l *Library) find(source Source, gauge Gauges) *Clip {
	if c := l.bySource[source]; c != nil {
		return c
	}
	c := &Clip{Source: source, gauge: gauge, serial: l.added}
	if source.Stream != nil {
		c.Name, c.Duration = source.Stream.Name, source.Stream.Duration
	} else {
		c.Name, c.Duration = source.Keys.Name, source.Keys.Duration
	}
	if l.bySource == nil {
		l.bySource = map[Source]*Clip{}
	}
	l.bySource[source] = c
	l.added++
	return c
}

// Unbind removes bindings that no play uses, and the clips that are left with none.
func (l *Library) Unbind(bindings ...*Binding) {
	for _, b := range bindings {
		l.disconnect(b)
		c := b.Clip
		c.bindings = slices.DeleteFunc(c.bindings, func(other *Binding) bool { return other == b })
		if len(c.bindings) == 0 {
			l.evict(c)
			delete(l.bySource, c.Source)
		}
	}
}

// admit makes a clip resident for every rig that has it, or for none.
func (l *Library) admit(from loaded) (err error) {
	c := from.clip
	c.span, err = l.Tables.Animation.Store(from.words)
	if err != nil {
		return fmt.Errorf("clip %q: %w", c.Name, err)
	}
	l.arrivals = true
	c.packedFor, c.position, c.lastNeeded = from.packedFor, len(l.resident), l.Tables.Frame
	l.resident, l.residentBytes = append(l.resident, c), l.residentBytes+c.residentBytes()
	for _, b := range c.bindings {
		if err := l.connect(b); err != nil {
			l.evict(c)
			return err
		}
	}
	return nil
}

func (c *Clip) residentBytes() int { return 4 * int(c.span.Len) }

func (l *Library) evict(c *Clip) {
	if c.span.Len == 0 {
		return
	}
	for _, b := range c.bindings {
		l.disconnect(b)
	}
	last := len(l.resident) - 1
	l.resident[c.position], l.resident[last].position = l.resident[last], c.position
	l.resident, l.residentBytes = slices.Delete(l.resident, last, last+1), l.residentBytes-c.residentBytes()
	l.Tables.Animation.Release(c.span)
	c.span, c.packedFor = frame.Span{}, nil
}

func (l *Library) connect(b *Binding) (err error) {
	b.stored, err = l.Tables.Bind(b.rig, b.span.At, b.packedFor)
	if err != nil {
		return fmt.Errorf("clip %q: %w", b.Name, err)
	}
	for len(l.byBinding) <= int(b.stored.ID) {
		l.byBinding = append(l.byBinding, nil)
	}
	l.byBinding[b.stored.ID], b.Address = b.Clip, b.stored.Span.At
	return nil
}

func (l *Library) disconnect(b *Binding) {
	if b.stored != nil {
		l.Tables.Unbind(b.stored)
		l.byBinding[b.stored.ID], b.stored, b.Address = nil, nil, 0
	}
}

// Close waits for the loaders.
func (l *Library) Close() { l.loaders.Wait() }
