package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/cobra"

	"github.com/sinew/sinew/cmd/viewer/internal/session"
	"github.com/sinew/sinew/cmd/viewer/internal/sprite"
	"github.com/sinew/sinew/internal/cli"
)

func writePictures(command *cobra.Command, s *session.Session, files []string, o *options) error {
	outputs := o.outputs()
	first := o.size.or(outputs[0].size.X, outputs[0].size.Y)
	s.Size = mgl32.Vec2{float32(first.X), float32(first.Y)}
	s.Open(files, true, func() error { return s.Begin(o.start) })
	if err := s.Settle(); err != nil {
		return err
	}
	warn(command.ErrOrStderr(), s)
	if err := spare(s, o); err != nil {
		return cli.Usagef("%w", err)
	}
	for _, p := range outputs {
		if err := writePicture(command, s, p, o); err != nil {
			return err
		}
	}
	if o.screenshot == "" {
		return nil
	}
	return printTimes(command.OutOrStdout(), s)
}

// spare finds a file that must not be replaced, before any is written.
func spare(s *session.Session, o *options) error {
	err := s.Spare(o.screenshot, o.gif, o.sheet, o.sprites)
	if err == nil && o.frames != "" {
		err = s.Spare(s.Export.FramePaths(o.frames, cmp.Or(o.rate, s.Timeline.Rate()))...)
	}
	if err == nil && o.sprites != "" {
		err = s.Export.SpareAtlas(o.sprites)
	}
	return err
}

func writePicture(command *cobra.Command, s *session.Session, p output, o *options) (err error) {
	size, report := o.size.or(p.size.X, p.size.Y), "Wrote "+p.path
	switch p.flag {
	case "screenshot":
		err = s.Export.ExportScreenshot(p.path, size)
	case "gif":
		err = s.Export.ExportGIF(p.path, size)
	case "sheet":
		err = s.Export.ExportSheet(p.path, size)
	case "frames":
		err = s.Export.ExportFrames(p.path, size, cmp.Or(o.rate, s.Timeline.Rate()))
	case "sprites":
		err = s.Export.ExportSprites(p.path, o.spriteOptions(command), cmp.Or(o.rate, sprite.DefaultRate))
		report += " and " + sprite.AtlasPath(p.path)
	}
	if err == nil {
		err = s.Settle()
	}
	if err != nil {
		return err
	}
	if p.flag == "frames" { // Only the export knows their numbers.
		report = s.Notice.Text
	}
	for line := range strings.SplitSeq(report, "\n") {
		fmt.Fprintln(command.OutOrStdout(), cli.Printable(line))
	}
	return nil
}

func warn(w io.Writer, s *session.Session) {
	for _, warning := range s.Library.Warnings {
		fmt.Fprintf(w, "warning: %s\n", cli.Printable(warning))
	}
	for i, origin := range s.Library.Origins {
		if origin.Retargeted && (i == 0 || origin.Path != s.Library.Origins[i-1].Path) {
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
