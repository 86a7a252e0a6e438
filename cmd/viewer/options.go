package main

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"os"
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
	pictures
	size    size
	scale   float32
	start   session.Start
	backend *cli.BackendFlags
}

var (
	views = slices.Sorted(maps.Keys(viewport.Views))
	poses = []string{scene.Animated, scene.Rest, scene.Bind}
)

func addOptions(command *cobra.Command) *options {
	o, flags := &options{backend: cli.AddBackendFlags(command)}, command.Flags()
	o.addFlags(command)
	flags.Var(&o.size, "size", "the size of the pictures, of each sprite, or of the window")
	flags.Float32Var(&o.scale, "ui-scale", 0, "draw the window with this many `pixels` to a point (default the screen's)")

	s := &o.start
	flags.StringVar(&s.Clip, "clip", "", "play the clip with this `name`, or '#2' for an index (default the first)")
	flags.StringVar(&s.Compare, "compare", "", "play the clip with this `name` on a second character")
	flags.BoolVar(&s.ShowSource, "show-source", false, "play what the clip was retargeted from beside it, and mark the contacts of both")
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
	flags.BoolVar(&s.NoSunkenTint, "no-sunken-tint", false, "leave what is under the ground its own colour")
	flags.IntVar(&s.Crowd, "crowd", 0, "show this `number` of characters")
	for flag, choices := range map[string][]string{"overlay": scene.Overlays, "view": views, "pose": poses} {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // The flags exist.
	}
	return o
}

// check finds what is wrong before a window opens or a file is read.
func (o *options) check(command *cobra.Command, files []string) error {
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
	return o.checkFlags(command)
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
		for _, p := range o.outputs() {
			if output, err := os.Stat(p.path); err == nil && os.SameFile(input, output) {
				return cli.Usagef("%s is to be opened, so a picture cannot be written over it", p.path)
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
