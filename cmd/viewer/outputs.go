package main

import (
	"image"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/cmd/viewer/internal/export"
	"github.com/sinew/sinew/cmd/viewer/internal/sprite"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/internal/cli"
)

// pictures are the flags that write pictures in place of opening a window.
type pictures struct {
	screenshot, gif, sheet, frames, sprites string

	counter bool
	rate    float64
	sprite  sprite.Options
}

func (p *pictures) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&p.screenshot, "screenshot", "", "write a PNG `file`, and print the time that animation takes")
	flags.StringVar(&p.gif, "gif", "", "write the clip as an animated GIF `file`")
	flags.StringVar(&p.sheet, "sheet", "", "write twelve moments of the clip as one PNG `file`")
	flags.StringVar(&p.frames, "frames", "", "write each frame as a PNG `file`: walk.png gives walk-0000.png and on")
	flags.StringVar(&p.sprites, "sprites", "", "write the clip from all round as a transparent PNG `file`, with a JSON atlas beside it")
	flags.BoolVar(&p.counter, "frame-counter", false, "show the frame's number and time in a screenshot, a GIF or frames")
	flags.Float64Var(&p.rate, "fps", 0, "write this `number` of frames or sprites a second (default the clip's for frames, and 12 for sprites)")
	flags.IntVar(&p.sprite.Directions, "directions", sprite.DefaultDirections, "draw sprites from this `number` of directions")
	flags.IntVar(&p.sprite.Height, "sprite-height", 0, "draw sprites with this many `pixels` to the character's height (default 128, or what fills --size)")
	flags.Float64Var(&p.sprite.Pitch, "pitch", sprite.DefaultPitch, "look down on sprites by this many `degrees`")
}

// An output is a flag that names a picture.
type output struct {
	flag, path, ending string
	size               image.Point // Without --size.
}

// outputs returns those that were given.
func (p *pictures) outputs() []output {
	return slices.DeleteFunc([]output{
		{"screenshot", p.screenshot, ".png", image.Pt(1280, 720)},
		{"gif", p.gif, ".gif", image.Pt(640, 480)},
		{"sheet", p.sheet, ".png", image.Pt(1920, 1080)},
		{"frames", p.frames, ".png", image.Pt(1280, 720)},
		{"sprites", p.sprites, ".png", image.Pt(1280, 720)},
	}, func(o output) bool { return o.path == "" })
}

func (o *options) checkFlags(command *cobra.Command) error {
	outputs := o.outputs()
	for i, p := range outputs {
		// A model whose name follows --screenshot by mistake must not be taken for the picture.
		if !strings.EqualFold(filepath.Ext(p.path), p.ending) {
			return cli.Usagef("--%s must end in %s, and is %q", p.flag, p.ending, p.path)
		}
		for _, other := range outputs[:i] {
			if filepath.Clean(other.path) == filepath.Clean(p.path) {
				return cli.Usagef("--%s and --%s are both %q", other.flag, p.flag, p.path)
			}
		}
	}
	for _, f := range []struct {
		flag, needs      string
		used             bool
		value, low, high float64
	}{
		{"fps", "--frames or --sprites", o.frames+o.sprites != "", o.rate, 1, export.MostRate},
		{"directions", "--sprites", o.sprites != "", float64(o.sprite.Directions), 1, sprite.MostDirections},
		{"sprite-height", "--sprites", o.sprites != "", float64(o.sprite.Height), sprite.LeastHeight, sprite.MostHeight},
		{"pitch", "--sprites", o.sprites != "", o.sprite.Pitch, 0, 90},
	} {
		switch {
		case !command.Flags().Changed(f.flag):
		case !f.used:
			return cli.Usagef("--%s needs %s", f.flag, f.needs)
		case !(f.value >= f.low && f.value <= f.high):
			return cli.Usagef("--%s is %v, but must be from %v to %v", f.flag, f.value, f.low, f.high)
		}
	}
	return nil
}

// spriteOptions start from --view, if that was given.
func (o *options) spriteOptions(command *cobra.Command) sprite.Options {
	const degrees = 180 / math.Pi
	options := o.sprite
	options.Cell = image.Point(o.size)
	if view, given := viewport.Views[o.start.View]; given {
		options.Heading = 360 - math.Round(float64(view.Yaw)*degrees)
		if !command.Flags().Changed("pitch") {
			options.Pitch = math.Round(float64(view.Pitch) * degrees)
		}
	}
	return options
}
