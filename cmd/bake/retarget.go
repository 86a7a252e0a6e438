package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/skeleton"
)

type retargetFlags struct {
	output           outputFlags
	joints, writeMap string
	clips            []string
	from, to         float64
}

type retargetReport struct {
	File string `json:"file"`
	*bake.Retargeted
	Clips []string `json:"clips"` // As they are named in the output.
}

func newRetargetCommand() *cobra.Command {
	var f retargetFlags
	command := &cobra.Command{
		Use:   "retarget TARGET SOURCE... -o OUT.glb",
		Short: "Put other files' clips on a character",
		Long: `Retarget writes the target with the sources' clips added to its own. Clips from
the same rig are merged exactly. Between two humanoids, joints are matched by
name and structure, limbs point where the source's do, travel is scaled by leg
length, and the feet are kept on the ground. A clip whose name is taken is named
after its file, and so is an FBX's "mixamo.com". A SOURCE may be a folder.

If a joint is matched wrongly or not at all, write the joint map with
--write-map, correct it, and pass it with --map.`,
		Example: `  bake retarget Knight.glb idle.glb walk.glb run.glb -o Knight-all.glb
  bake retarget Hero.fbx clips/ -o Hero.glb
  bake retarget Knight.glb capture.bvh --from 1.5 --to 4 -o Knight-dance.glb
  bake retarget Knight.glb demo --clip walk --clip run -o Knight-moving.glb
  bake retarget Knight.glb odd.bvh --write-map joints.json
  bake retarget Knight.glb odd.bvh --map joints.json -o Knight-odd.glb`,
		Args: cobra.MinimumNArgs(2),
	}
	flags := command.Flags()
	f.output.add(command, "the .glb or .gltf `file` to write")
	flags.StringArrayVar(&f.clips, "clip", nil, "take only the clip with this `name`, or '#2' for an index; may be repeated")
	flags.Float64Var(&f.from, "from", 0, "start each clip at this time, in `seconds`")
	flags.Float64Var(&f.to, "to", 0, "end each clip at this time, in `seconds` (default its end)")
	flags.StringVar(&f.joints, "map", "", "take joints from this joint map `file`")
	flags.StringVar(&f.writeMap, "write-map", "", "write the joint map to this `file`; -o is then optional")
	runWithConsole(command, func(w *console, args []string) error {
		if !(f.from >= 0) || flags.Changed("to") && !(f.to > f.from) {
			return cli.Usagef("--from must be 0 or more, and --to more than that")
		}
		if err := f.checkOutputs(args); err != nil {
			return err
		}
		return f.run(w, args[0], args[1:])
	})
	return command
}

func (f *retargetFlags) checkOutputs(args []string) error {
	if f.output.path != "" || f.writeMap == "" {
		if err := checkModelName(f.output.path); err != nil {
			return err
		}
	}
	if modelfile.Writable(f.writeMap) {
		return cli.Usagef("--write-map writes JSON, and %q is a model's name", f.writeMap)
	}
	inputs := []string{args[0], f.joints}
	for _, in := range gather(args[1:]) {
		inputs = append(inputs, in.Path)
	}
	return cmp.Or(f.output.spare(f.output.path, inputs...), f.output.spare(f.writeMap, inputs...))
}

func loadJointMap(path string) (*bake.JointMap, error) {
	if path == "" {
		return nil, nil
	}
	return bake.LoadJointMap(path)
}

func (f *retargetFlags) run(w *console, targetPath string, paths []string) error {
	target, err := cli.Open(targetPath, w.err)
	if err != nil {
		return err
	}
	sources, err := openSources(w, paths, targetPath, f.output.path)
	if err != nil {
		return err
	}
	joints, err := f.jointMap(target.Model, sources)
	if err != nil {
		return err
	}
	if err := chooseClips(sources, f.clips); err != nil {
		return err
	}
	model := modelfile.NameTakes(target)
	own := len(model.Clips)
	var reports []retargetReport
	for _, source := range sources {
		if len(f.clips) > 0 && source.chosen == nil {
			continue
		}
		result, err := bake.Retarget(target.Model, source.model, bake.RetargetOptions{Clips: source.chosen, From: f.from, To: f.to, Joints: joints})
		if err != nil {
			return fmt.Errorf("%s onto %s: %w%s", source.path, targetPath, err, f.advice(err))
		}
		model = bake.AddClips(model, result.Clips, stem(source.path))
		report := retargetReport{File: source.path, Retargeted: result, Clips: []string{}}
		for _, clip := range model.Clips[len(model.Clips)-len(result.Clips):] {
			report.Clips = append(report.Clips, clip.Name)
		}
		cli.Warn(w.err, source.path, result.Warnings...)
		report.print(w, reports)
		reports = append(reports, report)
	}
	if f.output.path != "" {
		if len(model.Clips) == own {
			return errors.New("no clip moves anything that the target has, so there is nothing to write")
		}
		warnings, err := target.Save(f.output.path, model)
		if err != nil {
			return err
		}
		cli.Warn(w.err, targetPath, warnings...)
		w.printf("%s has %s, %d of them new\n", f.output.path, count(len(model.Clips), "clip"), len(model.Clips)-own)
	}
	return w.finish(reports, true)
}

// jointMap returns the map that was given, and writes the whole one first, since it is needed most when retargeting fails.
func (f *retargetFlags) jointMap(target *skeleton.Model, sources []clipSource) (*bake.JointMap, error) {
	given, err := loadJointMap(f.joints)
	if err != nil || f.writeMap == "" {
		return given, err
	}
	var models []*skeleton.Model
	for _, source := range sources {
		models = append(models, source.model)
	}
	whole, err := bake.MatchJoints(target, models, given)
	if err != nil {
		return nil, err
	}
	return given, whole.Save(f.writeMap)
}

func (f *retargetFlags) advice(err error) string {
	switch {
	case !errors.Is(err, bake.ErrUnmatched):
		return ""
	case f.writeMap != "" || f.joints != "":
		return fmt.Sprintf("\nName the joints in %s, and pass it with --map.", cmp.Or(f.writeMap, f.joints))
	}
	return "\nWrite the joint map with --write-map joints.json, name the joints in it, and pass it with --map."
}

func (r retargetReport) print(w *console, earlier []retargetReport) {
	switch {
	case r.Method == bake.Merged:
		w.printf("%s: the same rig; %s merged by name\n", r.File, count(len(r.Pairs), "joint"))
	case slices.ContainsFunc(earlier, func(other retargetReport) bool { return slices.Equal(other.Pairs, r.Pairs) }):
		w.printf("%s: matched %s as above; travel is multiplied by %.4g\n", r.File, r.Method, r.Scale)
	default:
		w.printf("%s: matched %s; travel is multiplied by %.4g\n", r.File, r.Method, r.Scale)
		rows := [][]any{{"ROLE", "TARGET", "SOURCE"}}
		for _, pair := range r.Pairs {
			rows = append(rows, []any{cmp.Or(pair.Role, "-"), pair.Target, cmp.Or(pair.Source, "-")})
		}
		w.table(rows)
	}
	for _, name := range r.Clips {
		w.printf("  + %s\n", name)
	}
}
