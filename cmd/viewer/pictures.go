package main

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/cobra"

	"github.com/sinew/sinew/cmd/viewer/internal/session"
	"github.com/sinew/sinew/internal/cli"
)

func writePictures(command *cobra.Command, s *session.Session, files []string, o *options) error {
	opened := false
	for _, p := range []struct {
		path   string
		size   image.Point
		export func(string, image.Point) error
	}{
		{o.screenshot, o.size.or(1280, 720), s.Export.ExportScreenshot},
		{o.gif, o.size.or(640, 480), s.Export.ExportGIF},
		{o.sheet, o.size.or(1920, 1080), s.Export.ExportSheet},
	} {
		if p.path == "" {
			continue
		}
		if !opened {
			s.Size, opened = mgl32.Vec2{float32(p.size.X), float32(p.size.Y)}, true
			s.Open(files, true, func() error { return s.Begin(o.start) })
			if err := s.Settle(); err != nil {
				return err
			}
			warn(command.ErrOrStderr(), s)
			if err := cmp.Or(s.Spare(o.screenshot), s.Spare(o.gif), s.Spare(o.sheet)); err != nil {
				return cli.Usagef("%w", err)
			}
		}
		if err := p.export(p.path, p.size); err != nil {
			return err
		}
		if err := s.Settle(); err != nil {
			return err
		}
		fmt.Fprintf(command.OutOrStdout(), "Wrote %s\n", cli.Printable(p.path))
	}
	if o.screenshot == "" {
		return nil
	}
	return printTimes(command.OutOrStdout(), s)
}

func warn(w io.Writer, s *session.Session) {
	for _, warning := range s.Library.Warnings {
		fmt.Fprintf(w, "warning: %s\n", cli.Printable(warning))
	}
	for i, origin := range s.Library.Origins {
		if origin.Retargeted && (i == 0 || origin != s.Library.Origins[i-1]) {
			fmt.Fprintf(w, "note: the clips of %s were retargeted\n", cli.Printable(origin.Path))
		}
	}
}

func printTimes(w io.Writer, s *session.Session) error {
	backend, adapter, software := s.Stage.Stats().Backend, s.Stage.GPU.Adapter(), ""
	if adapter.Software && backend == "gpu" {
		software = ", a software adapter, whose times say nothing about a GPU"
	} else if adapter.Software {
		software = ", a software adapter"
	}
	fmt.Fprintf(w, "Back end:   %s\nDrawn by:   %v%s\nCharacters: %d\n", strings.ToUpper(backend), adapter, software, s.Crowds.Population())
	if s.Library.Bare() {
		return nil // With no palette, the service has no work to time.
	}
	triangles, err := s.Stage.GPU.Triangles(0)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "Triangles:  %d in the main pass\n", triangles)
	pose, skin, err := s.Stage.Measure()
	if err != nil || pose == 0 { // Nor has it with no clip.
		return err
	}
	fmt.Fprintf(w, "Animation:  %.2f µs per character (%d joints: sample, blend, pose)\n", 1e6*pose.Seconds(), len(s.Library.JointNames))
	if skin > 0 {
		fmt.Fprintf(w, "Skinning:   %.2f µs per character (%d vertices)\n", 1e6*skin.Seconds(), s.VertexCount())
	}
	return nil
}
