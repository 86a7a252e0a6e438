package main

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/session"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
)

type options struct {
	screenshot, gif, sheet string
	size                   size
	scale                  float32
	start                  session.Start
	backend                *cli.BackendFlags
}

var (
	views = slices.Sorted(maps.Keys(viewport.Views))
	poses = []string{scene.Animated, scene.Rest, scene.Bind}
)

func addOptions(command *cobra.Command) *options {
	o, flags := &options{backend: cli.AddBackendFlags(command)}, command.Flags()
	flags.StringVar(&o.screenshot, "screenshot", "", "write a PNG `file`, and print the time that animation takes")
	flags.StringVar(&o.gif, "gif", "", "write the clip as an animated GIF `file`")
	flags.StringVar(&o.sheet, "sheet", "", "write twelve moments of the clip as one PNG `file`")
	flags.Var(&o.size, "size", "the size of the pictures, or of the window")
	flags.Float32Var(&o.scale, "ui-scale", 0, "draw the window with this many `pixels` to a point (default the screen's)")

	s := &o.start
	flags.StringVar(&s.Clip, "clip", "", "play the clip with this `name`, or '#2' for an index (default the first)")
	flags.StringVar(&s.Compare, "compare", "", "play the clip with this `name` on a second character")
	flags.Func("time", "pause at this many `seconds`", func(text string) error {
		seconds, err := strconv.ParseFloat(text, 64)
		if s.Time = &seconds; err != nil || math.IsNaN(seconds) || math.Abs(seconds) > 1e6 {
			return errors.New("it must be a number of seconds, up to a million")
		}
		return nil
	})
	flags.StringVar(&s.Joint, "joint", "", "select the joint with this `name`")
	flags.StringSliceVar(&s.Hide, "hide", nil, "hide the meshes with these `names`, which may have * and ?, with commas between")
	flags.StringSliceVar(&s.Overlays, "overlay", nil, "draw these `overlays`: "+strings.Join(scene.Overlays, ", "))
	flags.StringVar(&s.View, "view", "", "look from this `side`: "+strings.Join(views, ", "))
	flags.StringVar(&s.Pose, "pose", "", "show this `pose`: "+strings.Join(poses, ", "))
	flags.BoolVar(&s.InPlace, "in-place", false, "take the root's travel out")
	flags.IntVar(&s.Crowd, "crowd", 0, "show this `number` of characters")
	for flag, choices := range map[string][]string{"overlay": scene.Overlays, "view": views, "pose": poses} {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // The flags exist.
	}
	return o
}

func (o *options) wantsPictures() bool { return o.screenshot+o.gif+o.sheet != "" }

// check finds what is wrong before a window opens or a file is read.
func (o *options) check(files []string) error {
	for _, choice := range []struct {
		flag           string
		given, choices []string
	}{{"view", []string{o.start.View}, views}, {"pose", []string{o.start.Pose}, poses}, {"overlay", o.start.Overlays, scene.Overlays}} {
		for _, given := range choice.given {
			if !slices.Contains(choice.choices, given) && (given != "" || choice.flag == "overlay") {
				return cli.Usagef("--%s is %q, but must be one of %s", choice.flag, given, strings.Join(choice.choices, ", "))
			}
		}
	}
	if o.start.Crowd < 0 || o.start.Crowd > scene.MaxCrowd {
		return cli.Usagef("--crowd is %d, but must be from 0 to %d", o.start.Crowd, scene.MaxCrowd)
	}
	if o.scale != 0 && !(o.scale >= 0.5 && o.scale <= 4) {
		return cli.Usagef("--ui-scale is %v, but must be from 0.5 to 4", o.scale)
	}
	if len(files) > 1 && slices.ContainsFunc(files, scene.IsScene) {
		return cli.Usagef("a scene names its own files, so give it alone")
	}
	if err := o.backend.Check(); err != nil {
		return err
	}
	if err := o.checkFiles(files); err != nil {
		return err
	}
	// A model whose name follows --screenshot by mistake must not be taken for the picture.
	for _, p := range [][3]string{{"screenshot", o.screenshot, ".png"}, {"gif", o.gif, ".gif"}, {"sheet", o.sheet, ".png"}} {
		if flag, path, ending := p[0], p[1], p[2]; path != "" && !strings.EqualFold(filepath.Ext(path), ending) {
			return cli.Usagef("--%s must end in %s, and is %q", flag, ending, path)
		}
	}
	if o.sheet != "" && filepath.Clean(o.sheet) == filepath.Clean(o.screenshot) {
		return cli.Usagef("--screenshot and --sheet are both %q", o.sheet)
	}
	return nil
}

func (o *options) checkFiles(files []string) error {
	for _, file := range files {
		if modelfile.IsBuiltIn(file) {
			continue
		}
		input, err := os.Stat(file)
		if err != nil {
			return fmt.Errorf("%s: %w", file, errors.Unwrap(err))
		}
		for _, path := range []string{o.screenshot, o.gif, o.sheet} {
			if output, err := os.Stat(path); err == nil && os.SameFile(input, output) {
				return cli.Usagef("%s is to be opened, so a picture cannot be written over it", path)
			}
		}
	}
	return nil
}

// A size is a flag such as 1280x720.
type size image.Point

func (s *size) Type() string { return "WxH" }

func (s *size) String() string {
	if s.X == 0 {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.X, s.Y)
}

func (s *size) Set(text string) error {
	const largest = 8192
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	s.X, _ = strconv.Atoi(width)
	s.Y, _ = strconv.Atoi(height)
	if min(s.X, s.Y) < 1 || max(s.X, s.Y) > largest {
		return fmt.Errorf("it must be like 1280x720, from 1 to %d each way", largest)
	}
	return nil
}

func (s *size) or(width, height int) image.Point {
	if s.X == 0 {
		return image.Pt(width, height)
	}
	return image.Point(*s)
}
