// Package window is the viewer's window. Its state and actions are in package
// session, and its panels in package ui; neither knows of the window.
package window

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"runtime"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/sinew/sinew/cmd/viewer/internal/session"
	"github.com/sinew/sinew/cmd/viewer/internal/ui"
)

// ErrNoDisplay is wrapped by the error for a window that cannot be opened.
var ErrNoDisplay = errors.New("there is no display to open a window on")

// A Window shows a session. Make and use it on the main thread.
type Window struct {
	// SizesFile, unless empty, is where the panels' sizes are kept.
	SizesFile string

	glfw    *glfw.Window
	cursors map[ui.Cursor]*glfw.Cursor // The arrow is nil.
	cursor  ui.Cursor
	scale   float32 // Pixels to a point, or 0 to follow the screen.
	title   string
}

// Open opens a window of some size in points, or as much of that as the screen has. The caller must close it.
func Open(size image.Point, scale float32) (w *Window, err error) {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		return nil, fmt.Errorf("%w, since DISPLAY is not set", ErrNoDisplay)
	}
	defer func() { // The binding logs the platform's errors and goes on, to panic in the next call.
		if recover() != nil {
			w, err = nil, ErrNoDisplay
		}
	}()
	if err := glfw.Init(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoDisplay, err)
	}
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	glfw.WindowHint(glfw.Visible, glfw.False)
	w = &Window{scale: scale}
	if w.glfw, err = glfw.CreateWindow(size.X, size.Y, "Sinew", nil, nil); err != nil {
		glfw.Terminate()
		return nil, fmt.Errorf("%w: %w", ErrNoDisplay, err)
	}
	perPoint := w.pixelsPerPoint() / w.pixelsPerUnit()
	size = image.Pt(int(float32(size.X)*perPoint), int(float32(size.Y)*perPoint))
	if monitor := glfw.GetPrimaryMonitor(); monitor != nil {
		_, _, width, height := monitor.GetWorkarea()
		size = image.Pt(max(min(size.X, width), 1), max(min(size.Y, height), 1))
	}
	w.glfw.SetSize(size.X, size.Y)
	w.cursors = map[ui.Cursor]*glfw.Cursor{
		ui.Caret: glfw.CreateStandardCursor(glfw.IBeamCursor), ui.Across: glfw.CreateStandardCursor(glfw.HResizeCursor), ui.UpAndDown: glfw.CreateStandardCursor(glfw.VResizeCursor),
	}
	w.glfw.Show()
	return w, nil
}

// Close closes the window.
func (w *Window) Close() { glfw.Terminate() }

// Wake makes the window update. It may be called from any goroutine, until the window is closed.
func (*Window) Wake() { glfw.PostEmptyEvent() }

func (w *Window) pixelsPerPoint() float32 {
	if w.scale > 0 {
		return w.scale
	}
	scale, _ := w.glfw.GetContentScale()
	return min(max(scale, 1), 4)
}

// pixelsPerUnit converts the system's own coordinates, which on a Mac are not pixels.
func (w *Window) pixelsPerUnit() float32 {
	pixels, _ := w.glfw.GetFramebufferSize()
	units, _ := w.glfw.GetSize()
	return float32(max(pixels, 1)) / float32(max(units, 1))
}

// Run shows a session until the user quits or the context is done. If the window is taken away,
// nothing can be closed and Run cannot return: it calls lost, which must end the program.
func (w *Window) Run(ctx context.Context, s *session.Session, lost func(error)) error {
	defer w.watchForLoss(lost)()
	surface, err := newSurface(s.Stage.GPU, w.glfw)
	if err != nil {
		return err
	}
	defer surface.close()
	panels, err := ui.New(s, clipboard{})
	if err != nil {
		return err
	}
	defer panels.Close()
	if w.SizesFile != "" {
		panels.RememberSizes(w.SizesFile)
	}
	w.listen(panels)
	s.Crowds.GrowCrowds()
	woken := make(chan struct{})
	stop := context.AfterFunc(ctx, func() { w.Wake(); close(woken) })
	defer func() {
		if !stop() {
			<-woken
		}
	}()

	for last := time.Now(); !panels.Quit; {
		if err := ctx.Err(); err != nil {
			return err
		}
		now := time.Now()
		dt := min(now.Sub(last).Seconds(), 1)
		last = now
		size, shown := surface.room()
		if !shown {
			panels.UpdateHidden()
		} else if err := w.frame(s, panels, surface, size, dt); err != nil {
			return err
		}
		_, exporting := s.Export.Exporting()
		switch {
		case panels.Quit:
		case exporting || shown && (panels.Busy() || surface.lost > 0):
			const shortest = time.Second / 240 // Where presenting does not wait for the screen.
			time.Sleep(shortest - time.Since(now))
			glfw.PollEvents()
		case shown && panels.Typing():
			glfw.WaitEventsTimeout(0.4)
		default:
			glfw.WaitEvents()
		}
	}
	return nil
}

func (w *Window) frame(s *session.Session, panels *ui.UI, surface *surface, size image.Point, dt float64) error {
	start := time.Now()
	if err := panels.Update(size, w.pixelsPerPoint(), dt); err != nil {
		return err
	}
	if err := surface.present(size, panels.Draw); err != nil {
		return err
	}
	s.Pace(start)
	if cursor := panels.Cursor(); cursor != w.cursor {
		w.cursor = cursor
		w.glfw.SetCursor(w.cursors[cursor])
	}
	if title := s.Title(); title != w.title {
		w.title = title
		w.glfw.SetTitle(title)
	}
	return nil
}

type clipboard struct{}

func (clipboard) Text() (string, error) { return glfw.GetClipboardString(), nil }
func (clipboard) SetText(text string)   { glfw.SetClipboardString(text) }
