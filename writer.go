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
	queue   command.Writer[call]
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
	h := Character{w.service, w.service.handles.Reserve()}
	written := w.queue.Write(w.item, call{kind: spawnCall, character: h, subject: rig})
	if !written {
		w.service.handles.Recycle(h.handle)
	}
	return h
}

// Remove is [Character.Remove].
func (w Writer) Remove(h Character) { w.queue.Write(w.item, call{kind: removeCall, character: h}) }

// Place is [Character.Place].
func (w Writer) Place(h Character, placement mgl32.Mat4) {
	w.queue.Write(w.item, call{kind: placeCall, character: h, placement: placement})
}

// Play is [Character.Play].
func (w Writer) Play(h Character, clip *Clip, options ...Option) {
	o := call{kind: playCall, character: h, subject: clip}
	o.fault = o.request.gather(options, playOptions|fadeOptions|weightOption)
	w.queue.Write(w.item, o)
}

// Blend is [Character.Blend].
func (w Writer) Blend(h Character, clip *Clip, weight float32, options ...Option) {
	o := call{kind: blendCall, character: h, subject: clip}
	o.fault = o.request.gatherBlend(weight, options)
	w.queue.Write(w.item, o)
}

// Upload is [Service.Upload]. The pose is read by the next Update: leave it alone until then.
func (w Writer) Upload(pose *skeleton.Pose) {
	w.queue.Write(w.item, call{kind: uploadCall, subject: pose})
}

// Want is [Service.Want].
func (w Writer) Want(clip *Clip, priority float32) {
	w.queue.Write(w.item, call{kind: wantCall, subject: clip, priority: priority})
}

// Do queues any other calls. The function runs inside Update, in its turn, and
// may use the service as its own goroutine does, but for calls that wait for writers.
func (w Writer) Do(calls func()) { w.queue.Write(w.item, call{kind: doCall, subject: calls}) }

// A call is one that a writer has queued.
type call struct {
	kind      callKind
	character Character
	subject   any
	fault     error
	request   request
	priority  float32
	placement mgl32.Mat4
}

type callKind uint8

const (
	spawnCall callKind = iota
	removeCall
	placeCall
	playCall
	blendCall
	uploadCall
	wantCall
	doCall
)

// applyCalls makes the calls that writers have queued. If one of the game's functions panics, those after it wait for the next time.
func (s *Service) applyCalls(calls []call) {
	if len(s.inbox.leftOver) > 0 {
		calls, s.inbox.leftOver = append(s.inbox.leftOver, calls...), nil
	}
	done := 0
	defer func() {
		s.inbox.leftOver = append(s.inbox.leftOver, calls[done:]...)
		clear(calls)
	}()
	for done < len(calls) {
		o := &calls[done]
		done++
		switch {
		case s.evaluator == nil:
		case o.fault != nil:
			s.report("Writer", o.fault)
		case o.character.service != nil && o.character.service != s:
			s.report("Writer", errOtherService)
		default:
			s.apply(o)
		}
	}
}

func (s *Service) apply(o *call) {
	h := o.character
	clip, _ := o.subject.(*Clip)
	switch o.kind {
	case spawnCall:
		rig, _ := o.subject.(*Rig)
		s.report("Spawn", s.spawn(h, rig))
	case removeCall:
		h.Remove()
	case placeCall:
		h.Place(o.placement)
	case playCall:
		h.service.report("Play", h.play(clip, &o.request))
	case blendCall:
		h.service.report("Blend", h.blend(clip, &o.request, true))
	case uploadCall:
		pose, _ := o.subject.(*skeleton.Pose)
		s.Upload(pose)
	case wantCall:
		s.Want(clip, o.priority)
	case doCall:
		if calls, _ := o.subject.(func()); calls != nil {
			calls()
		}
	}
}

// An inbox has two queues, so that the moment at which Update stops taking
// writers is also the one from which new writers are told to wait for it.
type inbox struct {
	mu       sync.Mutex
	queues   [2]command.Queue[call]
	open     int
	updating command.Signal
	busy     command.Dependency
	leftOver []call // Taken, but not made because of a panic.
}

// take waits for the open writers and returns their calls. Reopen must follow.
func (in *inbox) take() []call {
	in.mu.Lock()
	closed := in.open
	in.open, in.busy = 1-closed, in.updating.Begin()
	in.mu.Unlock()
	return in.queues[closed].Drain()
}

func (in *inbox) reopen() { in.updating.Complete() }

// free releases the memory of the queue that was last taken.
func (in *inbox) free() {
	in.queues[1-in.open].Reset()
	in.leftOver = nil
}

// pending waits for the open writers, and lists every call that has not been made.
func (in *inbox) pending(yield func(call) bool) {
	for _, c := range in.leftOver {
		if !yield(c) {
			return
		}
	}
	in.queues[in.open].Pending()(yield)
}
