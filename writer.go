package sinew

import (
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/skeleton"
)

// A Writer queues calls from any goroutine, both those that allocate and those
// that animate. The next Update waits for it to be closed, then makes the calls
// of all writers sorted by key, then by item, then in the order written. So the
// result does not depend on scheduling. Errors are reported by that Update.
//
// A writer is a small value that may be copied and shared. Once closed it ignores every call.
type Writer struct {
	service *Service
	queue   command.Writer[order]
	item    int
}

// Writer opens a writer, which the caller must close. The key names the caller
// and decides the order, so give each system its own.
//
// The writer can be used at once. The dependency is complete when no Update is
// running; from then until the writer is closed none will get to its work, and
// so the caller may also ask things of characters, such as [Character.Joint].
// Do not wait for it while an earlier writer of yours is open: Update waits for that.
func (s *Service) Writer(key uint64) (Writer, command.Dependency) {
	in := &s.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	return Writer{service: s, queue: in.queues[in.open].Open(key)}, in.busy
}

// Item returns the writer for one item of a parallel loop, whose calls are sorted by that index.
func (w Writer) Item(index int) Writer {
	w.item = index
	return w
}

// Close completes the writer.
func (w Writer) Close() { w.queue.Close() }

// CloseAfter completes the writer when some work is complete, and returns at once.
func (w Writer) CloseAfter(work command.Dependency) { w.queue.CloseAfter(work) }

// Spawn is [Service.Spawn]. Writers take the handle at once, and it is alive after the next Update.
func (w Writer) Spawn(rig *Rig) Character {
	if w.service == nil {
		return Character{}
	}
	h := w.service.handles.reserve(w.service)
	if !w.queue.Write(w.item, order{kind: spawnOrder, character: h, subject: rig}) {
		w.service.handles.recycle(h)
	}
	return h
}

// Remove is [Character.Remove].
func (w Writer) Remove(h Character) { w.queue.Write(w.item, order{kind: removeOrder, character: h}) }

// Place is [Character.Place].
func (w Writer) Place(h Character, placement mgl32.Mat4) {
	w.queue.Write(w.item, order{kind: placeOrder, character: h, placement: placement})
}

// Play is [Character.Play].
func (w Writer) Play(h Character, clip *Clip, options ...Option) {
	o := order{kind: playOrder, character: h, subject: clip}
	o.fault = o.settings.gather(options, playOptions|fadeOptions|weightOption)
	w.queue.Write(w.item, o)
}

// Blend is [Character.Blend].
func (w Writer) Blend(h Character, clip *Clip, weight float32, options ...Option) {
	o := order{kind: blendOrder, character: h, subject: clip}
	o.fault = o.settings.gatherBlend(weight, options)
	w.queue.Write(w.item, o)
}

// Upload is [Service.Upload]. The pose is read by the next Update: leave it alone until then.
func (w Writer) Upload(pose *skeleton.Pose) {
	w.queue.Write(w.item, order{kind: uploadOrder, subject: pose})
}

// Want is [Service.Want].
func (w Writer) Want(clip *Clip, priority float32) {
	w.queue.Write(w.item, order{kind: wantOrder, subject: clip, settings: settings{weight: priority}})
}

// Do queues any other calls. The function runs inside Update, in its turn, and
// may use the service as its own goroutine does, but for calls that wait for writers.
func (w Writer) Do(calls func()) { w.queue.Write(w.item, order{kind: doOrder, subject: calls}) }

// An order is one call that a writer has queued.
type order struct {
	kind      orderKind
	character Character
	subject   any
	fault     error
	settings  settings
	placement mgl32.Mat4
}

type orderKind uint8

const (
	spawnOrder orderKind = iota
	removeOrder
	placeOrder
	playOrder
	blendOrder
	uploadOrder
	wantOrder
	doOrder
)

func (s *Service) applyOrders(orders []order) {
	for i := 0; i < len(orders) && s.evaluator != nil; i++ {
		switch o := &orders[i]; {
		case o.fault != nil:
			s.report("Writer", o.fault)
		case o.character.service != nil && o.character.service != s:
			s.report("Writer", errOtherService)
		default:
			s.apply(o)
		}
	}
	clear(orders)
}

func (s *Service) apply(o *order) {
	h := o.character
	clip, _ := o.subject.(*Clip)
	switch o.kind {
	case spawnOrder:
		rig, _ := o.subject.(*Rig)
		s.report("Spawn", s.spawn(h, rig))
	case removeOrder:
		h.Remove()
	case placeOrder:
		h.Place(o.placement)
	case playOrder:
		if c := h.check("Play", clip, &o.settings); c != nil {
			c.play(clip, &o.settings)
		}
	case blendOrder:
		if c := h.check("Blend", clip, &o.settings); c != nil {
			s.report("Blend", c.blend(clip, &o.settings))
		}
	case uploadOrder:
		pose, _ := o.subject.(*skeleton.Pose)
		s.Upload(pose)
	case wantOrder:
		s.Want(clip, o.settings.weight)
	case doOrder:
		if calls, _ := o.subject.(func()); calls != nil {
			calls()
		}
	}
}

// An inbox has two queues, so that the moment at which Update stops taking
// writers is also the one from which new writers are told to wait for it.
type inbox struct {
	mu       sync.Mutex
	queues   [2]command.Queue[order]
	open     int
	updating command.Signal
	busy     command.Dependency
}

// take waits for the open writers and returns their orders. Reopen must follow.
func (in *inbox) take() []order {
	in.mu.Lock()
	closed := in.open
	in.open, in.busy = 1-closed, in.updating.Begin()
	in.mu.Unlock()
	return in.queues[closed].Drain()
}

func (in *inbox) reopen() { in.updating.Complete() }

// free releases the memory of the queue that was last taken.
func (in *inbox) free() { in.queues[1-in.open].Reset() }

func (in *inbox) wait() { in.queues[in.open].Wait() }
