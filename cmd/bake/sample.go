package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/cobra"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/skeleton"
)

type sampleFlags struct {
	clip     *cli.ClipFlags
	backend  *cli.BackendFlags
	times    []float64
	pose     string
	vertices bool
}

func newSampleCommand() *cobra.Command {
	var flags sampleFlags
	command := &cobra.Command{
		Use:   "sample FILE",
		Short: "Print joint matrices and vertices, as the service computes them",
		Long: `Sample runs the service, reads its results back, and prints a line of JSON for
each time. Nodes, primitives and vertices keep the file's own indices and order,
in world space. Matrices are column-major. Time is clamped to the clip, not
looped. With no clip and no pose, the nodes are in their own pose.`,
		Example: `  bake sample demo --clip walk --time 0,0.25,0.5
  bake sample Knight.glb --pose crouch.json --vertices --backend gpu`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cli.CompleteModels,
		RunE: func(command *cobra.Command, args []string) error {
			return flags.run(args[0], command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	flags.clip, flags.backend = cli.AddClipFlags(command), cli.AddBackendFlags(command)
	command.Flags().Float64SliceVar(&flags.times, "time", nil, "the times to sample, in `seconds`, with commas between (default 0)")
	command.Flag("time").DefValue = "" // The help would show an empty list.
	command.Flags().StringVar(&flags.pose, "pose", "", "show the pose in this JSON `file`")
	command.Flags().BoolVar(&flags.vertices, "vertices", false, "print the skinned vertices too")
	return command
}

func (f *sampleFlags) check() error {
	if f.pose != "" && f.clip.Given() {
		return cli.Usagef("--pose and a clip each say what to show, so give only one")
	}
	if slices.ContainsFunc(f.times, func(time float64) bool { return math.IsNaN(time) || math.IsInf(time, 0) }) {
		return cli.Usagef("--time must be finite")
	}
	if len(f.times) == 0 {
		f.times = []float64{0}
	}
	return f.backend.Check()
}

func (f *sampleFlags) run(path string, out, warnings io.Writer) error {
	if err := f.check(); err != nil {
		return err
	}
	file, err := cli.Open(path, warnings)
	if err != nil {
		return err
	}
	clip, err := f.clip.Choose(file.Model)
	if err != nil {
		return err
	}
	model := *file.Model
	if model.Clips = nil; clip != nil { // The others need not be packed.
		model.Clips = []*skeleton.Clip{clip}
	}
	var pose *skeleton.Pose
	if f.pose != "" {
		if pose, err = asset.LoadPose(f.pose, &model); err != nil {
			return err
		}
	}
	if err := f.print(out, &model, pose); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (f *sampleFlags) print(out io.Writer, model *skeleton.Model, pose *skeleton.Pose) error {
	backend, release, err := f.backend.Open()
	if err != nil {
		return err
	}
	defer release()
	svc, err := sinew.New(sinew.Config{Backend: backend, Output: sinew.Output{SkinInShader: !f.vertices}})
	if err != nil {
		return err
	}
	defer svc.Close()
	rig, err := svc.Add(model, sinew.EveryJoint())
	if err != nil {
		return err
	}
	character, err := svc.Spawn(rig)
	if err != nil {
		return err
	}
	if pose != nil {
		svc.Upload(pose.Clone(character.Slot()))
	}
	for _, time := range f.times {
		for _, clip := range rig.Clips() {
			character.Play(clip, sinew.Once(), sinew.Speed(0), sinew.At(max(0, min(time, clip.Duration()))))
		}
		if err := svc.Update(0); err != nil {
			return err
		}
		drawn, err := character.Read()
		if err != nil {
			return err
		}
		if err := json.NewEncoder(out).Encode(newSampleLine(svc.Stats().Backend, model, &drawn, f.vertices)); err != nil {
			return fmt.Errorf("the pose at %v s cannot be printed: %w", time, err)
		}
	}
	return nil
}

type sampleLine struct {
	Backend string        `json:"backend"`
	Nodes   []sampledNode `json:"nodes"`
	Meshes  []sampledMesh `json:"meshes,omitzero"`
}

type sampledNode struct {
	Node  int        `json:"node"`
	Name  string     `json:"name"`
	World mgl32.Mat4 `json:"world"`
}

type sampledMesh struct {
	Node      int          `json:"node"`
	Primitive int          `json:"primitive"`
	Positions []mgl32.Vec3 `json:"positions"`
}

func newSampleLine(backend string, model *skeleton.Model, drawn *sinew.Drawn, vertices bool) sampleLine {
	line := sampleLine{Backend: backend}
	for j, joint := range model.Skeleton.Joints {
		world, _ := drawn.Joint(j)
		line.Nodes = append(line.Nodes, sampledNode{joint.Node, joint.Name, world})
	}
	slices.SortStableFunc(line.Nodes, func(a, b sampledNode) int { return a.Node - b.Node })
	if !vertices {
		return line
	}
	line.Meshes = []sampledMesh{}
	for m, mesh := range model.Meshes {
		for p := range mesh.Primitives {
			sampled := sampledMesh{model.Skeleton.Joints[mesh.Joint].Node, p, []mgl32.Vec3{}}
			for _, vertex := range drawn.Vertices(m, p).Surface {
				sampled.Positions = append(sampled.Positions, vertex.Position)
			}
			line.Meshes = append(line.Meshes, sampled)
		}
	}
	slices.SortStableFunc(line.Meshes, func(a, b sampledMesh) int { return a.Node - b.Node })
	return line
}
