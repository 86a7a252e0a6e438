package main

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/skeleton"
)

type restFlags struct {
	output                     outputFlags
	reference                  referenceFlag
	clip                       *cli.ClipFlags
	stand                      bake.HumanPoseOptions
	time                       float64
	pose, shape, joints        string
	tPose, aPose, bind, static bool
}

type restReport struct {
	outcome
	Drift *restDrift `json:"drift,omitempty"`
}

type restDrift struct {
	bake.Drift
	ClipName  string `json:"clipName"`
	JointName string `json:"jointName"`
}

func newRestCommand() *cobra.Command {
	var f restFlags
	command := &cobra.Command{
		Use:   "rest FILE... -o OUT.glb",
		Short: "Make a pose a model's rest and bind pose",
		Long: `Rest makes a pose the model's rest and bind pose: by default, the nodes' own.
Vertices, morph targets and inverse binds are rewritten, and every clip still
puts every joint where it was. Vertices that several joints share do move a
little in other poses, and the report says how far.

With several files or a folder, -o is a folder.`,
		Example: `  bake rest Knight.glb --tpose -o Knight-T.glb
  bake rest Knight.glb --clip Idle --time 0.5 -o Knight-idle.glb
  bake rest demo --shape tall.json -o tall.glb
  bake rest Knight.glb --clip Cheer --time 1 --static -o statue.glb
  bake rest models/ --bind -o bound/`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := command.Flags()
	f.clip = cli.AddClipFlags(command)
	f.output.add(command)
	flags.Float64Var(&f.time, "time", 0, "the time in the clip, in `seconds`")
	flags.StringVar(&f.pose, "pose", "", "the pose in this JSON `file`")
	flags.BoolVar(&f.tPose, "tpose", false, "a humanoid's T pose")
	flags.BoolVar(&f.aPose, "apose", false, "a humanoid's A pose, with the arms 45° down")
	flags.StringVar(&f.joints, "map", "", "for --tpose and --apose, take the joints from the target of this joint map `file`")
	f.reference.add(command, "for --tpose and --apose, a pose in which the model stands straight")
	flags.StringVar(&f.shape, "shape", "", "bake in the morphs and proportions of this JSON `file`")
	flags.BoolVar(&f.bind, "bind", false, "put the nodes back at the bind pose instead, which changes no vertex")
	flags.BoolVar(&f.static, "static", false, "write the posed meshes with no skin and no clips")
	command.MarkFlagsMutuallyExclusive("clip", "clip-index", "pose", "tpose", "apose", "bind")
	command.MarkFlagsMutuallyExclusive("bind", "shape")
	command.MarkFlagsMutuallyExclusive("bind", "static")
	runWithConsole(command, func(w *console, args []string) error {
		switch {
		case flags.Changed("time") && !f.clip.Given():
			return cli.Usagef("--time needs --clip or --clip-index")
		case !(f.time >= 0) || math.IsInf(f.time, 0):
			return cli.Usagef("--time must be a number from 0")
		case f.joints+f.reference.text != "" && !f.tPose && !f.aPose:
			return cli.Usagef("--map and --reference need --tpose or --apose")
		}
		return f.run(command.Context(), w, args)
	})
	return command
}

func (f *restFlags) run(ctx context.Context, w *console, args []string) error {
	var err error
	if f.stand.Reference, err = f.reference.load(); err != nil {
		return err
	}
	if f.stand.Joints, err = loadJointMap(f.joints); err != nil {
		return err
	}
	if f.aPose {
		f.stand.ArmsDown = bake.APose
	}
	reports, err := rewriteEach(ctx, &f.output, args, []string{f.pose, f.shape, f.joints, f.reference.path()}, func(file *asset.File, report *restReport) (*skeleton.Model, error) {
		return f.bake(file.Model, report)
	})
	if err != nil {
		return err
	}
	return tellEach(w, reports, func(report *restReport) {
		if d := report.Drift; d != nil && d.Percent < 0.005 {
			w.printf("  no vertex moves in any clip\n")
		} else if d != nil {
			w.printf("  in the clips, vertices move by up to %.3g (%.2f%% of the model's size): near %q, in %q at %.2f s\n",
				d.Distance, d.Percent, d.JointName, d.ClipName, d.Time)
		}
	})
}

func (f *restFlags) bake(model *skeleton.Model, report *restReport) (*skeleton.Model, error) {
	if f.bind {
		return bake.Bind(model)
	}
	pose, err := f.choosePose(model, report)
	if err != nil {
		return nil, err
	}
	var shape *skeleton.Shape
	if f.shape != "" {
		if shape, err = asset.LoadShape(f.shape, model.Skeleton); err != nil {
			return nil, err
		}
	}
	if f.static {
		if len(model.Clips) > 0 {
			report.Warnings = append(report.Warnings, fmt.Sprintf("a static model has no clips, so it loses %d", len(model.Clips)))
		}
		return bake.Static(pose, shape)
	}
	baked, err := bake.Rest(pose, shape)
	if err != nil || len(model.Clips) == 0 {
		return baked, err
	}
	drift, err := bake.MeasureDrift(model, shape, baked)
	report.Drift = &restDrift{Drift: drift}
	if drift.Clip >= 0 {
		report.Drift.ClipName, report.Drift.JointName = clipName(model, drift.Clip), model.Skeleton.UniqueName(drift.Joint)
	}
	return baked, err
}

func clipName(model *skeleton.Model, index int) string {
	return cmp.Or(model.Clips[index].Name, fmt.Sprint("#", index))
}

func (f *restFlags) choosePose(model *skeleton.Model, report *restReport) (*skeleton.Pose, error) {
	if f.pose != "" {
		return asset.LoadPose(f.pose, model)
	}
	if f.tPose || f.aPose {
		pose, warnings, err := bake.HumanPoseWith(model, f.stand)
		report.Warnings = append(report.Warnings, warnings...)
		return pose, err
	}
	clip, err := f.clip.Choose(model)
	if err != nil {
		return nil, err
	}
	if clip != nil && float32(f.time) > float32(clip.Duration) {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the clip ends at %.4g s, so its last pose is used", clip.Duration))
	}
	pose := skeleton.NewPose(model, 0)
	pose.Sample(clip, f.time)
	return pose, nil
}
