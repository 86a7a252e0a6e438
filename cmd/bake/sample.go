package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spf13/cobra"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/spring"
	"github.com/sinew/sinew/skeleton"
)

const longestSimulation = 3600 // Seconds.

type sampleFlags struct {
	clip        *cli.ClipFlags
	backend     *cli.BackendFlags
	times       []float64
	pose        string
	vertices    bool
	springs     bool
	expressions []string
}

func newSampleCommand() *cobra.Command {
	var flags sampleFlags
	command := &cobra.Command{
		Use:   "sample FILE",
		Short: "Print joint matrices and vertices, as the service computes them",
		Long: `Sample runs the service, reads its results back, and prints a line of JSON for
each time. Nodes, primitives and vertices keep the file's own indices and order,
in world space. Matrices are column-major. Time is clamped to the clip, not
looped. With no clip and no pose, the nodes are in their own pose.

A VRM's node constraints always apply. With --springs, those start at rest at
time 0, and take 60 steps a second up to each time, even past the clip's end.`,
		Example: `  bake sample demo --clip walk --time 0,0.25,0.5
  bake sample Knight.glb --pose crouch.json --vertices --backend gpu
  bake sample avatar.vrm --clip run --time 1.5 --springs --expression happy=0.8`,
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
	command.Flags().BoolVar(&flags.springs, "springs", false, "simulate the model's springs from time 0")
	command.Flags().StringArrayVar(&flags.expressions, "expression", nil, "show an expression, as `NAME=WEIGHT`; give it once for each")
	return command
}

func (f *sampleFlags) check() error {
	if f.pose != "" && f.clip.Given() {
		return cli.Usagef("--pose and a clip each say what to show, so give only one")
	}
	if slices.ContainsFunc(f.times, func(time float64) bool { return math.IsNaN(time) || math.IsInf(time, 0) }) {
		return cli.Usagef("--time must be finite")
	}
	if f.springs && f.pose != "" {
		return cli.Usagef("--springs needs a clip or the rest pose, and cannot go with --pose")
	}
	if f.springs && slices.ContainsFunc(f.times, func(time float64) bool { return time > longestSimulation }) {
		return cli.Usagef("--springs simulates at most %d s", longestSimulation)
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
	weights, err := expressionWeights(model, f.expressions)
	if err != nil {
		return err
	}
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
	s := sampler{svc: svc, avatar: animator.NewAvatar(character), steps: -1}
	for i, weight := range weights {
		if weight != 0 {
			s.avatar.Face.Expressions[model.Expressions[i].Name] = weight
		}
	}
	if !f.springs {
		s.avatar.Springs.Weight = 0
	}
	if pose != nil {
		pose = pose.Clone(character.Slot())
		pose.Constrain()
		model.Express(pose.Weights, weights)
		svc.Upload(pose)
	}
	for _, time := range f.times {
		if err := s.show(time); err != nil {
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

// expressionWeights returns a weight for each of a model's expressions, from some NAME=WEIGHT.
func expressionWeights(model *skeleton.Model, given []string) ([]float32, error) {
	weights := make([]float32, len(model.Expressions))
	for _, text := range given {
		at := strings.LastIndex(text, "=")
		weight, err := strconv.ParseFloat(text[at+1:], 32)
		if at < 0 || err != nil || weight*0 != 0 {
			return nil, cli.Usagef("--expression %q must be a name and a number, as in happy=0.5", text)
		}
		i, err := model.Expression(text[:at])
		if err != nil {
			return nil, err
		}
		weights[i] = float32(weight)
	}
	return weights, nil
}

// A sampler takes one character to any time.
type sampler struct {
	svc    *sinew.Service
	avatar *animator.Avatar
	steps  int // How many the springs have taken, or -1 before they start.
}

func (s *sampler) show(time float64) error {
	if s.avatar.Springs.Weight == 0 {
		return errors.Join(s.solve(time, 0), s.svc.Update(0))
	}
	steps := int(math.Round(max(time, 0) * spring.Rate))
	if s.steps < 0 || steps < s.steps {
		s.avatar.Release()
		if err := errors.Join(s.solve(0, 0), s.svc.Update(0)); err != nil {
			return err
		}
		s.steps = 0
	}
	for ; s.steps < steps; s.steps++ {
		if err := s.solve(float64(s.steps+1)/spring.Rate, 1.0/spring.Rate); err != nil {
			return err
		}
	}
	return s.svc.Update(0)
}

func (s *sampler) solve(time, dt float64) error {
	character := s.avatar.Character()
	for _, clip := range character.Rig().Clips() {
		character.Play(clip, sinew.Once(), sinew.Speed(0), sinew.At(max(0, min(time, clip.Duration()))))
	}
	return s.avatar.Update(dt)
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
