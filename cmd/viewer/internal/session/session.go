// Package session is the viewer's state and its actions. It knows of no window and no
// widgets: those change [Session.Scene] or call an action, and [Session.Update] makes it so.
package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"runtime"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/wgpu"
)

// A Session is one open viewer. One goroutine uses it.
type Session struct {
	Scene
	Library  *library.Library
	Findings []bake.Finding // They arrive a little after the library.
	Checks   bool           // Whether to look for findings in what is opened.
	Checking bool
	Notice   Notice
	Path     string // Of the scene's file, if it has one.

	Size       mgl32.Vec2 // Of the viewport, in points.
	PixelScale float32    // Pixels to a point.

	GPU      *wgpu.GPU
	Renderer *render.Renderer
	svc      *sinew.Service

	jobs
	loader
	cast     *cast
	guests   map[string]*cast // The other models that zones use, by path. One that is loading, or bad, is nil.
	takes    [2]*take
	graph    *graph
	crowds   crowds
	board    *board
	recovery *recovery
	pointer  pointer
	export   *export
	framing  framing
	marks    marks
	picture  render.Scene
	scratch  scratch
	views    views

	evaluated []byte // The scene, as it last was.
	stale     bool   // Something else that shows has changed since.
	waiting   bool   // For clips to be packed.
	failure   error  // The last that was shown.
}

// A Notice tells the user of the last thing that happened.
type Notice struct {
	Text  string
	Error bool
}

// New returns a session that shows nothing yet, and that the caller must close before the GPU.
// Wake is called from any goroutine when there is reason to update.
func New(gpu *wgpu.GPU, backend sinew.Backend, wake func()) (s *Session, err error) {
	s = &Session{Scene: newScene(), Size: mgl32.Vec2{1280, 720}, PixelScale: 1, GPU: gpu, guests: map[string]*cast{}}
	s.crowds.groups = map[int]*group{}
	s.jobs = jobs{wake: wake, finished: make(chan func(), 64), closed: make(chan struct{})}
	// With a budget, clips are packed in the background, and only when they are needed.
	if s.svc, err = sinew.New(sinew.Config{Backend: backend, ClipBudget: 1 << 30, LoadsPerFrame: 2 * runtime.GOMAXPROCS(0)}); err != nil {
		return nil, err
	}
	if s.Renderer, err = render.New(gpu); err != nil {
		s.svc.Close()
		return nil, err
	}
	if s.board, err = newBoard(nil, nil); err == nil {
		err = s.setLibrary(library.Empty())
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close releases everything, once files that are being written are whole.
func (s *Session) Close() {
	s.stopJobs()
	s.watcher.close()
	s.Renderer.Close()
	s.svc.Close()
}

// Title names what is open.
func (s *Session) Title() string {
	title := "Sinew"
	if len(s.Files) > 0 {
		title = filepath.Base(s.Files[0]) + " - " + title
	}
	if s.Path != "" {
		title = filepath.Base(s.Path) + " - " + title
	}
	if s.Unsaved() {
		title = "*" + title
	}
	return title
}

// Report shows an error, if there is one.
func (s *Session) Report(err error) {
	if err != nil {
		s.Notice, s.failure = Notice{err.Error(), true}, err
	}
}

// Busy reports whether the picture goes on changing with no input.
func (s *Session) Busy() bool {
	return !s.Paused && s.moves() || s.waiting || s.export != nil || s.board.animating || s.growing()
}

func (s *Session) moves() bool {
	return s.Pose == Animated && (s.Length() > 0 || s.graph != nil) || s.Population() > len(s.activeTakes())
}

// Update takes in finished work and moves on by dt seconds. It reports whether the picture has changed.
func (s *Session) Update(dt float64) (changed bool) {
	s.collectJobs()
	step := 0.0
	if s.export != nil {
		s.Report(s.stepExport())
	} else if !s.Paused && s.moves() {
		step = dt * float64(s.Speed)
		s.advance(step)
	}
	if changed = s.stale || s.waiting || step != 0 || !bytes.Equal(s.fingerprint(), s.evaluated); changed {
		s.Report(s.evaluate(max(step, -step)))
	}
	s.Report(s.updateIcons(dt))
	s.updateRecovery()
	return changed
}

func (s *Session) fingerprint() []byte {
	data, _ := json.Marshal([]any{s.Scene, s.Size, s.PixelScale, s.board.draft}) // A number that is not finite gives nil.
	return data
}

// evaluate brings the service into line with the scene. What runs freely, such as a crowd, moves on by dt.
func (s *Session) evaluate(dt float64) error {
	s.waiting, s.stale = false, false
	s.Time = min(max(s.Time, 0), s.Length())
	err := errors.Join(s.driveTakes(dt), s.populate())
	dt = s.crowds.move(dt)
	s.setViews(s.stage())
	err = errors.Join(err, s.svc.Update(dt))
	if err != nil {
		s.waiting = false // What failed to load will not come.
	}
	s.aimCamera()
	s.evaluated = s.fingerprint()
	return err
}

// Settle waits for all that is loading or being exported, and returns the last error that was shown.
func (s *Session) Settle() error {
	for s.Update(0); s.pending > 0 || s.waiting || s.export != nil; s.Update(0) {
		if s.waiting {
			s.svc.WaitForClips()
		} else if s.export == nil {
			s.awaitJob()
		}
	}
	err := s.failure
	s.failure = nil
	return err
}
