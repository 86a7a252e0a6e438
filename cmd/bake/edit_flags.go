package main

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/cobra"

	"github.com/sinew/sinew/bake"
)

// editFlags fill in an edit. Those with a syntax of their own are kept as text until parse.
type editFlags struct {
	bake.Edit
	command        *cobra.Command
	from, to       string
	splits, events []string
	offsets        []string
	additive       string
	springs        string // The path of a springs file.
	none           bool   // Only the springs change, or the way that the file is stored.
}

func addEditFlags(command *cobra.Command) *editFlags {
	f, flags := &editFlags{command: command}, command.Flags()
	flags.StringArrayVar(&f.Clips, "clip", nil, "edit the clips with this `name`, in which * is any text, or '#2' for an index; may be repeated (default all)")
	flags.Float64Var(&f.FPS, "fps", 0, "frames a second, for times such as 12f (default the `rate` of the clip's keys)")
	flags.StringVar(&f.from, "from", "", "cut off what comes before this `time`")
	flags.StringVar(&f.to, "to", "", "cut off what comes after this `time`")
	flags.StringArrayVar(&f.splits, "split", nil, "make a clip of a range, as `NAME=FROM:TO`, and edit that; may be repeated")
	flags.BoolVar(&f.FindCycle, "find-cycle", false, "cut to the part that loops best")
	flags.StringVar(&f.Copy, "copy", "", "edit a copy with this `name`, in which * is the clip's own")
	flags.StringVar(&f.Rename, "rename", "", "give the clip this `name`, in which * is its old one")
	flags.BoolVar(&f.Delete, "delete", false, "delete the clips; with --split, the one that is split")
	flags.StringVar(&f.springs, "springs", "", "give the model the springs in this JSON `file`, in place of its own")
	flags.StringVar(&f.Up, "up", "", "turn the whole model so that this `axis`, such as z, becomes +Y")
	flags.Float64Var(&f.Turn, "turn", 0, "turn the whole model about +Y by these `degrees`")
	flags.Float64Var(&f.Scale, "scale", 0, "scale the whole model by this `factor`, leaving no scale on its root")
	flags.Float64Var(&f.Speed, "speed", 0, "play this `factor` times as fast")
	flags.BoolVar(&f.Reverse, "reverse", false, "play backwards")
	flags.BoolVar(&f.Mirror, "mirror", false, "swap left and right")
	flags.StringArrayVar(&f.offsets, "offset", nil, "turn a joint by degrees about its own axes, and move it in its parent's, as `JOINT=X,Y,Z[:X,Y,Z]`; may be repeated")
	flags.BoolVar(&f.Loop, "loop", false, "close the seam in pose and velocity, and keep root motion")
	flags.BoolVar(&f.Origin, "origin", false, "start at the origin, facing +Z, on the floor")
	flags.BoolVar(&f.PlantFeet, "plant-feet", false, "keep the feet from sliding")
	flags.BoolVar(&f.BakeSprings, "bake-springs", false, "turn the springs into keys, which loop if the clip does; the model loses them once all its clips are baked")
	flags.StringVar(&f.RootMotion, "root-motion", "", "`how`: extract it from the hips to a root joint, strip it, or add it to a walk in place (before --plant-feet)")
	flags.StringArrayVar(&f.RemoveEvents, "remove-event", nil, "remove the events with this `name`, in which * is any text; may be repeated")
	flags.BoolVar(&f.Footsteps, "footsteps", false, "add an event wherever a foot lands")
	flags.StringArrayVar(&f.events, "event", nil, "add an event, as `NAME@TIME[:END]`; may be repeated")
	flags.StringVar(&f.additive, "additive", "", "take the difference from the pose `CLIP[@TIME]`, and lay it over the rest pose")
	flags.StringArrayVar(&f.OnlyJoints, "only-joints", nil, "keep only the tracks of this `joint` and those below it; may be repeated")
	flags.Float64Var(&f.Resample, "resample", 0, "give every track keys at this `rate` a second")
	flags.BoolVar(&f.Reduce, "reduce", false, "keep the fewest keys that move no vertex by more than --tolerance")
	flags.Float64Var(&f.Tolerance, "tolerance", 0, "for --reduce, a `distance` in the model's units (default 0.02% of its size)")
	for flag, values := range map[string][]string{"root-motion": {"extract", "strip", "add"}, "up": {"z", "-z", "x", "-x", "-y"}} {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // It fails only for an unknown flag.
	}
	return f
}

func (f *editFlags) parse() error {
	if err := cmp.Or(f.refuseZeros(), setTime("from", &f.From, f.from), setTime("to", &f.To, f.to)); err != nil {
		return err
	}
	if f.to != "" && f.To.Value == 0 {
		return fmt.Errorf("--to must be above 0")
	}
	if f.from != "" && f.From.Value == 0 && f.to == "" {
		return fmt.Errorf("--from: %w: clips start at 0", bake.ErrNoEffect)
	}
	for _, text := range f.splits {
		name, span, named := cutLast(text, "=")
		from, to, ranged := strings.Cut(span, ":")
		split := bake.Split{Name: name}
		if err := cmp.Or(setTime("split", &split.From, from), setTime("split", &split.To, to)); !named || !ranged || err == nil && to != "" && split.To.Value == 0 {
			return fmt.Errorf("--split takes NAME=FROM:TO, with TO after FROM, and is %q", text)
		} else if err != nil {
			return err
		}
		f.Splits = append(f.Splits, split)
	}
	for _, text := range f.events {
		name, span, _ := cutLast(text, "@")
		time, end, _ := strings.Cut(span, ":")
		if time == "" {
			return fmt.Errorf("--event takes NAME@TIME, and is %q", text)
		}
		event := bake.EditEvent{Name: name}
		if err := cmp.Or(setTime("event", &event.Time, time), setTime("event", &event.End, end)); err != nil {
			return err
		}
		f.Events = append(f.Events, event)
	}
	for _, text := range f.offsets {
		joint, values, _ := cutLast(text, "=")
		rotate, move, _ := strings.Cut(values, ":")
		offset := bake.JointOffset{Joint: joint}
		if rotate+move == "" || !setVector(&offset.Rotate, rotate) || !setVector(&offset.Move, move) {
			return fmt.Errorf("--offset takes JOINT=X,Y,Z in degrees, with :X,Y,Z for a move after that or in its place, and is %q", text)
		}
		f.Offsets = append(f.Offsets, offset)
	}
	if f.additive != "" {
		f.Additive = &bake.ClipTime{Clip: f.additive}
		// Unity's clips have names such as "hero@walk".
		if clip, time, timed := cutLast(f.additive, "@"); timed && f.Additive.Time.Set(time) == nil {
			f.Additive.Clip = clip
		}
	}
	f.none = reflect.ValueOf(f.Edit).IsZero() && (f.springs != "" || f.command.Flags().Changed("compress"))
	if f.none {
		return nil
	}
	return f.Validate()
}

// refuseZeros catches the values that an edit takes for a field that is not set.
func (f *editFlags) refuseZeros() error {
	for _, name := range []string{"fps", "from", "to", "copy", "rename", "springs", "up", "turn", "scale", "speed", "root-motion", "additive", "resample", "tolerance"} {
		switch flag := f.command.Flag(name); {
		case !flag.Changed || flag.Value.String() != flag.DefValue && flag.Value.String() != "-0":
		case name == "turn":
			return fmt.Errorf("--turn: %w: that is no turn", bake.ErrNoEffect)
		case flag.DefValue == "":
			return fmt.Errorf("--%s must not be empty", name)
		default:
			return fmt.Errorf("--%s must be above 0", name)
		}
	}
	return nil
}

// setTime leaves a time at 0 if its text is empty.
func setTime(flag string, time *bake.Time, text string) error {
	if err := time.Set(cmp.Or(text, "0")); err != nil {
		return fmt.Errorf("--%s: %w", flag, err)
	}
	return nil
}

// setVector reports whether a text is three numbers with commas between, or is empty.
func setVector(v *mgl32.Vec3, text string) bool {
	parts := strings.Split(cmp.Or(text, "0,0,0"), ",")
	for i, part := range parts {
		number, err := strconv.ParseFloat(strings.TrimSpace(part), 32)
		if err != nil || len(parts) != len(v) {
			return false
		}
		v[i] = float32(number)
	}
	return true
}

func cutLast(text, separator string) (before, after string, found bool) {
	if at := strings.LastIndex(text, separator); at >= 0 {
		return text[:at], text[at+len(separator):], true
	}
	return text, "", false
}
