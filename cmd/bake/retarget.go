package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/recipe"
	"github.com/sinew/sinew/skeleton"
)

type retargetFlags struct {
	output                   outputFlags
	reference                referenceFlag
	joints, writeMap, method string
	clips                    []string
	options                  bake.RetargetOptions
	pairs                    bool
}

func newRetargetCommand() *cobra.Command {
	var f retargetFlags
	command := &cobra.Command{
		Use:   "retarget TARGET SOURCE... -o OUT.glb",
		Short: "Put other files' clips on a character",
		Long: `Retarget writes the target with the sources' clips added to its own. Clips from
the same rig are merged exactly. Between two humanoids, limbs point where the
source's do, travel is scaled by leg length, and IK keeps the source's contacts:
planted feet, knees and a seat on the floor, hands that meet. A clip whose name
is taken is named after its file, and so is an FBX's "mixamo.com".

A source may be a folder. So may the target, and -o is then a folder too.

If a joint is matched wrongly or not at all, write the joint map with
--write-map, correct it, and pass it with --map. If the posture is off, name a
pose in which the source stands straight with --reference.`,
		Example: `  bake retarget Knight.glb idle.glb walk.glb run.glb -o Knight-all.glb
  bake retarget Knight.glb capture.bvh --from 1.5 --to 4 -o Knight-dance.glb
  bake retarget Hero.fbx clips/ -o Hero.glb
  bake retarget characters/ takes/ -o animated/
  bake retarget Knight.glb takes/ --reference takes/stand.bvh:stand@0.5 -o Knight-all.glb
  bake retarget Knight.glb odd.bvh --write-map joints.json
  bake retarget Knight.glb odd.bvh --map joints.json -o Knight-odd.glb`,
		Args: cobra.MinimumNArgs(2),
	}
	flags := command.Flags()
	f.output.add(command)
	f.reference.add(command, "a pose in which the sources stand straight")
	flags.StringArrayVar(&f.clips, "clip", nil, "take only the clip with this `name`, or '#2' for an index; may be repeated")
	flags.Float64Var(&f.options.From, "from", 0, "start each clip at this time, in `seconds`")
	flags.Float64Var(&f.options.To, "to", 0, "end each clip at this time, in `seconds` (default its end)")
	flags.StringVar(&f.joints, "map", "", "take joints and offsets from this joint map `file`")
	flags.StringVar(&f.writeMap, "write-map", "", "write the joint map to this `file`; -o is then optional")
	flags.StringVar(&f.method, "method", "", "force a `method`: merge, role or name (default the first of those that fits)")
	flags.BoolVar(&f.options.NoContacts, "no-contacts", false, "use no IK: limbs point exactly as the source's do")
	flags.BoolVar(&f.pairs, "pairs", false, "print which joint follows which")
	_ = command.RegisterFlagCompletionFunc("method", cobra.FixedCompletions(slices.Sorted(maps.Keys(recipe.Methods)), cobra.ShellCompDirectiveNoFileComp)) // It fails only for an unknown flag.
	runWithConsole(command, func(w *console, args []string) error {
		f.options.Method = cmp.Or(recipe.Methods[f.method], bake.Method(f.method)) // A report's own words are taken too.
		switch {
		case !(f.options.From >= 0) || flags.Changed("to") && !(f.options.To > f.options.From):
			return cli.Usagef("--from must be 0 or more, and --to more than that")
		case f.method != "" && !slices.Contains(slices.Collect(maps.Values(recipe.Methods)), f.options.Method):
			return cli.Usagef("--method must be merge, role or name, and is %q", f.method)
		case modelfile.Writable(f.writeMap):
			return cli.Usagef("--write-map writes JSON, and %q is a model's name", f.writeMap)
		case f.writeMap != "" && modelfile.IsFolder(args[0]):
			return cli.Usagef("--write-map needs one target, and %q is a folder", args[0])
		}
		run := retargetRun{retargetFlags: &f, console: w}
		err := run.all(command.Context(), args[0], args[1:])
		run.printWarnings()
		if err != nil {
			return err
		}
		return w.finish(run.reports, !run.failed)
	})
	return command
}

// A retargetRun is one use of the command. It keeps warnings back, so that they are printed last.
type retargetRun struct {
	*retargetFlags
	*console
	sources  []*clipSource
	reports  []retargetReport
	outcomes []outcome
	failed   bool
}

func (r *retargetRun) all(ctx context.Context, target string, sources []string) error {
	targets, toFolder, err := r.plan(target, sources)
	if err != nil {
		return err
	}
	if r.options.Reference, err = r.reference.load(); err != nil {
		return err
	}
	if r.options.Joints, err = loadJointMap(r.joints); err != nil {
		return err
	}
	if err := r.readSources(ctx, gather(sources, target, r.output.path), sources); err != nil {
		return err
	}
	for _, in := range targets {
		err := r.onto(ctx, in, toFolder)
		if err != nil && (!modelfile.IsFolder(target) || ctx.Err() != nil) {
			return err
		}
		if err != nil {
			r.fail(retargetReport{File: in.Path, Target: in.Path}, err)
		}
	}
	return nil
}

// plan lists the targets and where each goes, and makes sure that no output replaces an input.
func (r *retargetRun) plan(target string, sources []string) (targets []input, toFolder bool, err error) {
	read := []string{r.joints, r.reference.path()}
	skipped := []string{target}
	if modelfile.IsFolder(r.output.path) {
		skipped = append(skipped, r.output.path)
	}
	for _, in := range gather(sources, skipped...) {
		read = append(read, in.Path)
	}
	targets = gather([]string{target})
	if r.output.path != "" || r.writeMap == "" {
		targets, toFolder, err = r.output.plan([]string{target}, read)
	}
	return targets, toFolder, cmp.Or(err, r.output.spare(r.writeMap, append(read, target)...))
}

func loadJointMap(path string) (*bake.JointMap, error) {
	if path == "" {
		return nil, nil
	}
	return bake.LoadJointMap(path)
}

// onto puts every source's clips on one target, and writes it.
func (r *retargetRun) onto(ctx context.Context, in input, toFolder bool) error {
	if in.Err != nil {
		return in.Err
	}
	target, err := modelfile.Open(in.Path)
	if err != nil {
		return err
	}
	r.warn(in.Path, target.Warnings...)
	if r.writeMap != "" { // It is needed most when retargeting fails.
		whole, err := bake.MatchJoints(target.Model, r.options.Takes, r.options.Joints)
		if err != nil {
			return err
		}
		if err := whole.Save(r.writeMap); err != nil {
			return err
		}
	}
	first, own := len(r.reports), modelfile.NameTakes(target)
	model, err := r.addSources(ctx, own, in.Path)
	if err != nil {
		return err
	}
	r.summarise(r.reports[first:])
	if in.output == "" {
		return nil
	}
	if len(model.Clips) == len(own.Clips) {
		return fmt.Errorf("no clip moves anything that %s has, so there is nothing to write", in.Path)
	}
	if toFolder {
		if err := os.MkdirAll(filepath.Dir(in.output), 0o777); err != nil {
			return err
		}
	}
	warnings, err := r.output.save(target, in.output, model)
	if err != nil {
		return err
	}
	r.warn(in.Path, warnings...)
	r.printf("%s has %s, %d of them new\n", in.output, count(len(model.Clips), "clip"), len(model.Clips)-len(own.Clips))
	return nil
}

// addSources returns a target with the sources' clips.
func (r *retargetRun) addSources(ctx context.Context, target *skeleton.Model, path string) (*skeleton.Model, error) {
	results, errs, referred := make([]*bake.Retargeted, len(r.sources)), make([]error, len(r.sources)), make([]bool, len(r.sources))
	if err := inParallel(ctx, len(r.sources), func(i int) {
		options := r.options
		options.Clips = r.sources[i].chosen
		results[i], errs[i] = bake.Retarget(target, r.sources[i].model, options)
		referred[i] = !errors.Is(errs[i], bake.ErrReferenceMismatch)
		if !referred[i] { // It may be meant for the other sources.
			options.Reference = nil
			results[i], errs[i] = bake.Retarget(target, r.sources[i].model, options)
		}
	}); err != nil {
		return nil, err
	}
	if len(referred) > 0 && !slices.Contains(referred, true) {
		return nil, fmt.Errorf("%s: %w", r.reference.path(), bake.ErrReferenceMismatch)
	}
	model := target
	for i, s := range r.sources {
		report := retargetReport{File: s.File, Target: path, Retargeted: results[i], Clips: []string{}}
		if errs[i] != nil {
			err := fmt.Errorf("%s onto %s: %w%s", s.File, path, errs[i], r.advice(errs[i]))
			if s.named {
				return nil, err
			}
			r.fail(report, err)
			continue
		}
		model = bake.AddClips(model, results[i].Clips, stem(s.File))
		for _, clip := range model.Clips[len(model.Clips)-len(results[i].Clips):] {
			report.Clips = append(report.Clips, clip.Name)
		}
		if !referred[i] {
			r.warn(s.File, "it has another skeleton than --reference, which is not used for it")
		}
		r.warn(s.File, results[i].Warnings...)
		r.reports = append(r.reports, report)
	}
	return model, nil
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
