// Package export writes what the viewer shows to files: pictures, sprites, poses, and a model in a new rest pose.
package export

import (
	"errors"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"strings"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/jobs"
	"github.com/sinew/sinew/cmd/viewer/internal/overlay"
	"github.com/sinew/sinew/cmd/viewer/internal/picture"
	"github.com/sinew/sinew/cmd/viewer/internal/preview"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/timeline"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/internal/atomicfile"
)

// An Exporter writes one thing at a time.
type Exporter struct {
	*state.State
	Counter bool // Screenshots, GIFs and frames show their frame's number and time.

	jobs     *jobs.Queue
	timeline *timeline.Timeline
	view     *viewport.View
	stage    *preview.Stage
	picture  *overlay.Picture
	export   *export // Nil unless pictures are being drawn.
}

// New returns the exporter of a stage.
func New(j *jobs.Queue, t *timeline.Timeline, view *viewport.View, stage *preview.Stage, pic *overlay.Picture) *Exporter {
	return &Exporter{State: stage.State, jobs: j, timeline: t, view: view, stage: stage, picture: pic}
}

// An export takes one step in each Update, so that the window stays alive.
type export struct {
	path        string
	steps, done int
	time        func(step int) float64 // Where the timeline is for a step.
	stride      float64                // How far what runs freely moves between steps, in seconds.
	take        func(step int) error   // Uses the frame on show.
	finish      func()
	resume      float64 // The time to go back to.
}

// A series is pictures that make one file.
type series struct {
	path          string
	size          image.Point
	count         int
	start, stride float64 // In seconds.
	labelled      bool    // The file shows the frames' labels, and so needs no counter.
	encode        func([]picture.Frame) ([]byte, error)
}

func label(frame int, seconds float64) string { return fmt.Sprintf("%d  %.2f s", frame, seconds) }

func (x *Exporter) beginSeries(s series) error {
	var frames []picture.Frame
	timeOf := func(step int) float64 { return s.start + float64(step)*s.stride }
	return x.begin(&export{
		path: s.path, steps: s.count, stride: s.stride, time: timeOf,
		take: func(step int) error {
			drawn, err := x.drawAt(s.size)
			if err != nil {
				return err
			}
			frames = append(frames, picture.Frame{Image: drawn, Label: label(x.timeline.FrameAt(timeOf(step)), timeOf(step))})
			if x.Counter && !s.labelled {
				picture.Stamp(drawn, frames[step].Label)
			}
			return nil
		},
		finish: func() {
			x.write(s.path, func() ([]string, error) { return nil, save(s.path, func() ([]byte, error) { return s.encode(frames) }) })
		},
	})
}

// save writes a file whole or not at all.
func save(path string, encode func() ([]byte, error)) error {
	data, err := encode()
	if err == nil {
		err = atomicfile.Write(path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// ExportScreenshot starts to write the viewport as a PNG of some size.
func (x *Exporter) ExportScreenshot(path string, size image.Point) error {
	return x.beginSeries(series{path: path, size: size, count: 1, start: x.Time, encode: func(f []picture.Frame) ([]byte, error) { return picture.PNG(f[0].Image) }})
}

// ExportGIF starts to write what plays as an animated GIF, at 25 frames a second unless that would make over 250.
func (x *Exporter) ExportGIF(path string, size image.Point) error {
	const mostFrames, mostPixels = 250, 1 << 28
	from, to := x.exportSpan()
	seconds := (to - from) / max(math.Abs(float64(x.Speed)), 0.01)
	delay := max(4, int(math.Ceil(100*seconds/mostFrames)))
	count := max(int(math.Round(100*seconds/float64(delay))), 1)
	if size.X*size.Y > mostPixels/count {
		return fmt.Errorf("%d frames of %d by %d pixels would take too much memory: choose a smaller size or a shorter range", count, size.X, size.Y)
	}
	return x.beginSeries(series{path: path, size: size, count: count, start: from, stride: (to - from) / float64(count),
		encode: func(f []picture.Frame) ([]byte, error) { return picture.GIF(f, delay) }})
}

// ExportSheet starts to write a PNG of some size, with twelve moments of what plays from its first to its last.
func (x *Exporter) ExportSheet(path string, size image.Point) error {
	const columns, rows = 6, 2
	from, to := x.exportSpan()
	return x.beginSeries(series{path: path, size: picture.Cell(size, columns, rows), count: columns * rows, start: from, stride: (to - from) / (columns*rows - 1), labelled: true,
		encode: func(f []picture.Frame) ([]byte, error) { return picture.PNG(picture.Sheet(f, size, columns)) }})
}

// exportSpan gives a graph, which has no end, a few seconds.
func (x *Exporter) exportSpan() (from, to float64) {
	if x.stage.Animator.Running() {
		return 0, 3
	}
	return x.timeline.Span()
}

func (x *Exporter) begin(e *export) error {
	if x.export != nil {
		return errors.New("another export is under way")
	}
	if err := x.Spare(e.path); err != nil {
		return err
	}
	e.resume, x.export, x.stage.Crowds.Whole = x.Time, e, true
	return nil
}

// Exporting returns how much of an export is drawn, from 0 to 1, and whether there is one.
func (x *Exporter) Exporting() (float32, bool) {
	if x.export == nil {
		return 0, false
	}
	return float32(x.export.done) / float32(x.export.steps), true
}

// CancelExport stops an export, which then writes nothing more.
func (x *Exporter) CancelExport() {
	if x.export != nil {
		x.Time, x.export, x.Stale = x.export.resume, nil, true
		x.stage.Crowds.Whole = false
	}
}

// Step takes the next step of the export that is under way.
func (x *Exporter) Step() error {
	e := x.export
	x.Time = e.time(e.done)
	err := x.stage.Evaluate(e.stride * float64(min(e.done, 1)))
	if x.Stale = true; err == nil && x.stage.Waiting() {
		return nil
	}
	if err == nil {
		err = e.take(e.done)
	}
	if err != nil {
		x.CancelExport()
		return err
	}
	if e.done++; e.done == e.steps {
		x.CancelExport()
		e.finish()
	}
	return nil
}

// drawAt draws off screen. A picture that is narrower than the viewport backs away as far as the subject needs.
func (x *Exporter) drawAt(size image.Point) (*image.RGBA, error) {
	scene := *x.picture.Scene()
	if aspect := float32(size.X) / float32(max(size.Y, 1)); aspect < x.view.Aspect() {
		subject := x.stage.Subject()
		scene.Camera.Distance *= scene.Camera.Framing(subject, aspect).Distance / scene.Camera.Framing(subject, x.view.Aspect()).Distance
	}
	if err := x.stage.LookAt(&scene, size); err != nil {
		return nil, err
	}
	return x.picture.Renderer.Image(&scene, size.X, size.Y)
}

// write makes a file in the background, and says how that went.
func (x *Exporter) write(path string, work func() (warnings []string, err error)) {
	x.jobs.Write(func() func() {
		warnings, err := work()
		return func() {
			x.Tell(strings.Join(append([]string{"Wrote " + filepath.Base(path) + "."}, warnings...), "\n"))
			x.Report(err)
		}
	})
}

// ExportPose writes the pose on show as JSON.
func (x *Exporter) ExportPose(path string) {
	if err := x.Spare(path); err != nil {
		x.Report(err)
		return
	}
	pose, _ := x.stage.Takes.ShownPose()
	pose = pose.Clone(0)
	x.write(path, func() ([]string, error) { return nil, asset.SavePose(path, pose) })
}

// ExportRest writes the model with the pose on show as its rest pose. It may replace the character's own file, unless steps would then be done to that again.
func (x *Exporter) ExportRest(path string) {
	own := x.Library.Path
	if len(x.Library.Steps) > 0 {
		own = ""
	}
	if err := x.SpareExcept(path, own); err != nil {
		x.Report(err)
		return
	}
	pose, shape := x.stage.Takes.PoseToBake()
	file := x.Library.File
	x.write(path, func() ([]string, error) {
		model, err := bake.Rest(pose, shape)
		if err != nil {
			return nil, err
		}
		return file.SaveWith(path, model, asset.SaveOptions{})
	})
}
