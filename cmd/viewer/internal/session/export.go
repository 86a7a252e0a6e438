package session

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/picture"
	"github.com/sinew/sinew/internal/atomicfile"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/skeleton"
)

// An export draws one picture in each Update, so that the window stays alive.
type export struct {
	path          string
	size          image.Point
	count         int
	start, stride float64 // In seconds.
	resume        float64 // The time to go back to.
	encode        func([]picture.Frame) ([]byte, error)
	frames        []picture.Frame
}

// ExportScreenshot starts to write the viewport as a PNG of some size.
func (s *Session) ExportScreenshot(path string, size image.Point) error {
	return s.startExport(&export{path: path, size: size, count: 1, start: s.Time, encode: func(f []picture.Frame) ([]byte, error) { return picture.PNG(f[0].Image) }})
}

// ExportGIF starts to write what plays as an animated GIF, at 25 frames a second unless that would make over 250.
func (s *Session) ExportGIF(path string, size image.Point) error {
	const mostFrames, mostPixels = 250, 1 << 28
	from, to := s.exportSpan()
	seconds := (to - from) / max(math.Abs(float64(s.Speed)), 0.01)
	delay := max(4, int(math.Ceil(100*seconds/mostFrames)))
	count := max(int(math.Round(100*seconds/float64(delay))), 1)
	if size.X*size.Y > mostPixels/count {
		return fmt.Errorf("%d frames of %d by %d pixels would take too much memory: choose a smaller size or a shorter range", count, size.X, size.Y)
	}
	return s.startExport(&export{path: path, size: size, count: count, start: from, stride: (to - from) / float64(count),
		encode: func(f []picture.Frame) ([]byte, error) { return picture.GIF(f, delay) }})
}

// ExportSheet starts to write a PNG of some size, with twelve moments of what plays from its first to its last.
func (s *Session) ExportSheet(path string, size image.Point) error {
	const columns, rows = 6, 2
	from, to := s.exportSpan()
	return s.startExport(&export{path: path, size: picture.Cell(size, columns, rows), count: columns * rows, start: from, stride: (to - from) / (columns*rows - 1),
		encode: func(f []picture.Frame) ([]byte, error) { return picture.PNG(picture.Sheet(f, size, columns)) }})
}

// exportSpan gives a graph, which has no end, a few seconds.
func (s *Session) exportSpan() (from, to float64) {
	if s.graph != nil {
		return 0, 3
	}
	return s.Span()
}

func (s *Session) startExport(e *export) error {
	if s.export != nil {
		return errors.New("another export is under way")
	}
	if err := s.Spare(e.path); err != nil {
		return err
	}
	e.resume, s.export = s.Time, e
	return nil
}

// Exporting returns how much of an export is drawn, from 0 to 1, and whether there is one.
func (s *Session) Exporting() (float32, bool) {
	if s.export == nil {
		return 0, false
	}
	return float32(len(s.export.frames)) / float32(s.export.count), true
}

// CancelExport stops an export, which then writes nothing.
func (s *Session) CancelExport() {
	if s.export != nil {
		s.Time, s.export, s.stale = s.export.resume, nil, true
	}
}

func (s *Session) stepExport() error {
	e := s.export
	s.Time = e.start + float64(len(e.frames))*e.stride
	err := s.evaluate(e.stride * float64(min(len(e.frames), 1)))
	if s.stale = true; err == nil && s.waiting {
		return nil
	}
	var drawn *image.RGBA
	if err == nil {
		drawn, err = s.drawAt(e.size)
	}
	if err != nil {
		s.CancelExport()
		return err
	}
	label := fmt.Sprintf("%d  %.2f s", s.FrameAt(s.Time), s.Time)
	if e.frames = append(e.frames, picture.Frame{Image: drawn, Label: label}); len(e.frames) == e.count {
		s.CancelExport()
		s.write(e.path, func() ([]string, error) {
			data, err := e.encode(e.frames)
			if err == nil {
				err = atomicfile.Write(e.path, data)
			}
			if err != nil {
				return nil, fmt.Errorf("cannot write %s: %w", e.path, err)
			}
			return nil, nil
		})
	}
	return nil
}

// drawAt draws off screen. A picture that is narrower than the viewport backs away as far as the subject needs.
func (s *Session) drawAt(size image.Point) (*image.RGBA, error) {
	scene := *s.Picture()
	if aspect := float32(size.X) / float32(max(size.Y, 1)); aspect < s.aspect() {
		subject := s.subject()
		scene.Camera.Distance *= scene.Camera.Framing(subject, aspect).Distance / scene.Camera.Framing(subject, s.aspect()).Distance
	}
	if err := s.lookAt(&scene, size); err != nil {
		return nil, err
	}
	return s.Renderer.Image(&scene, size.X, size.Y)
}

// Spare returns an error if writing to a path would replace an open model, or a buffer or a texture of one.
func (s *Session) Spare(path string) error { return s.spareExcept(path, "") }

// spareExcept lets one model's own file be replaced.
func (s *Session) spareExcept(path, model string) error {
	var inputs modelfile.Inputs
	for _, c := range append(slices.Collect(maps.Values(s.guests)), s.cast) {
		if c == nil {
			continue
		}
		for source, file := range c.Sources {
			if source != model {
				inputs.Add(source)
			}
			inputs.AddDependencies(source, file)
		}
	}
	if role := inputs.Role(path); role != "" {
		return fmt.Errorf("%s is %s; write somewhere else", path, role)
	}
	return nil
}

// write makes a file in the background, and says how that went.
func (s *Session) write(path string, work func() (warnings []string, err error)) {
	s.writing.Add(1)
	s.start(func() func() {
		defer s.writing.Done()
		warnings, err := work()
		return func() {
			s.Notice = Notice{Text: strings.Join(append([]string{"Wrote " + filepath.Base(path) + "."}, warnings...), "\n")}
			s.Report(err)
		}
	})
}

// ExportPose writes the pose on show as JSON.
func (s *Session) ExportPose(path string) {
	if err := s.Spare(path); err != nil {
		s.Report(err)
		return
	}
	pose, _ := s.ShownPose()
	pose = pose.Clone(0)
	s.write(path, func() ([]string, error) { return nil, asset.SavePose(path, pose) })
}

// ExportRest writes the model with the pose on show as its rest pose. It may replace the character's own file.
func (s *Session) ExportRest(path string) {
	if err := s.spareExcept(path, s.Library.Path); err != nil {
		s.Report(err)
		return
	}
	shown, _ := s.ShownPose()
	pose, file := shown.Clone(0), s.Library.File
	var shape *skeleton.Shape
	if t := s.takes[0]; t != nil && !t.drawn && s.Pose != Bind {
		// Baked as a shape, the sliders hold under every clip too.
		pose, shape = skeleton.NewPose(s.Library.Model, 0), s.shape()
		s.sample(pose, 0, s.Time, s.InPlace)
	}
	s.write(path, func() ([]string, error) {
		model, err := bake.Rest(pose, shape)
		if err != nil {
			return nil, err
		}
		return file.SaveWith(path, model, asset.SaveOptions{})
	})
}
