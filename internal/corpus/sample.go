package corpus

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

const (
	positionTolerance = 5e-4 // Of the model's extent.
	basisTolerance    = 2e-3 // Of a matrix's longest column.
)

// A Sample is one pose of a case's model, with its reference result.
type Sample struct {
	Clip int     // Index in Model.Clips, or -1 for none.
	Time float64 // In seconds. It is clamped to the clip, not looped.
	Pose []byte  // If not nil, the text of a pose file to show.

	extent float64
	want   expectation
}

type expectation struct {
	poseFile
	Clip   *int
	Time   float64
	Frame  *float64
	Nodes  map[int][16]float64
	Joints map[string][3]float64
	Meshes []expectedMesh
}

type poseFile struct {
	Locals  json.RawMessage `json:"locals,omitempty"`
	Weights json.RawMessage `json:"weights,omitempty"`
}

type expectedMesh struct {
	Node, Primitive, Count int
	Min, Max               [3]float64
	Vertices               map[int][3]float64
}

// A Result is a posed model, in model space.
type Result struct {
	Matrices  []mgl32.Mat4                           // One for each joint.
	Positions func(mesh, primitive int) []mgl32.Vec3 // By index in Model.Meshes. The slice may be reused by the next call.
}

// ResultOf returns the result of the exact evaluation.
func ResultOf(pose *skeleton.Pose) Result {
	var vertices skeleton.Vertices
	return Result{pose.Matrices, func(mesh, primitive int) []mgl32.Vec3 {
		pose.Skin(&vertices, pose.Model().Meshes[mesh], primitive)
		return vertices.Positions
	}}
}

// Exact returns the sample's pose by the exact evaluation.
func (s *Sample) Exact(t testing.TB, model *skeleton.Model) *skeleton.Pose {
	t.Helper()
	if s.Pose != nil {
		pose, err := asset.LoadPoseBytes(s.Pose, model)
		if err != nil {
			t.Fatal(err)
		}
		return pose
	}
	var clip *skeleton.Clip
	if s.Clip >= 0 {
		clip = model.Clips[s.Clip]
	}
	pose := skeleton.NewPose(model, 0)
	pose.Sample(clip, s.Time)
	return pose
}

// String names the sample.
func (s *Sample) String() string {
	switch {
	case s.Pose != nil:
		return "posed"
	case s.Clip < 0:
		return "at rest"
	}
	return fmt.Sprintf("clip %d at %v s", s.Clip, s.Time)
}

// Check returns an error, which names the sample, if a result is further from the reference than the tolerances allow.
func (s *Sample) Check(model *skeleton.Model, got Result) error {
	err := s.checkJoints(model.Skeleton.Joints, got.Matrices)
	for _, want := range s.want.Meshes {
		if err == nil {
			err = s.checkMesh(model, got, want)
		}
	}
	if err != nil {
		return fmt.Errorf("%v: %w", s, err)
	}
	return nil
}

func (s *Sample) checkJoints(joints []skeleton.Joint, matrices []mgl32.Mat4) error {
	if len(matrices) != len(joints) {
		return fmt.Errorf("there are %d matrices for %d joints", len(matrices), len(joints))
	}
	for node, want := range s.want.Nodes {
		j := slices.IndexFunc(joints, func(joint skeleton.Joint) bool { return joint.Node == node })
		if j < 0 {
			return fmt.Errorf("node %d is not a joint", node)
		}
		if err := s.checkMatrix(matrices[j], want); err != nil {
			return fmt.Errorf("node %d %q: %w", node, joints[j].Name, err)
		}
	}
	for name, want := range s.want.Joints {
		j := slices.IndexFunc(joints, func(joint skeleton.Joint) bool { return joint.Name == name })
		if j < 0 {
			return fmt.Errorf("there is no joint %q", name)
		}
		if err := near(matrices[j].Col(3).Vec3(), want, s.extent, positionTolerance); err != nil {
			return fmt.Errorf("joint %q: %w", name, err)
		}
	}
	return nil
}

func (s *Sample) checkMatrix(got mgl32.Mat4, want [16]float64) error {
	var longest float64
	for c := range 3 {
		longest = max(longest, distance(mgl32.Vec3{}, [3]float64(want[4*c:])))
	}
	if longest == 0 {
		longest = 1
	}
	for c := range 3 {
		if err := near(got.Col(c).Vec3(), [3]float64(want[4*c:]), longest, basisTolerance); err != nil {
			return fmt.Errorf("column %d: %w", c, err)
		}
	}
	return near(got.Col(3).Vec3(), [3]float64(want[12:]), s.extent, positionTolerance)
}

func (s *Sample) checkMesh(model *skeleton.Model, got Result, want expectedMesh) error {
	place := fmt.Sprintf("node %d, primitive %d", want.Node, want.Primitive)
	mesh := slices.IndexFunc(model.Meshes, func(m *skeleton.Mesh) bool { return model.Skeleton.Joints[m.Joint].Node == want.Node })
	if mesh < 0 || want.Primitive >= len(model.Meshes[mesh].Primitives) {
		return fmt.Errorf("%s is missing", place)
	}
	positions := got.Positions(mesh, want.Primitive)
	if len(positions) != want.Count || want.Count == 0 {
		return fmt.Errorf("%s has %d vertices, want %d", place, len(positions), want.Count)
	}
	for v, position := range want.Vertices {
		if err := near(positions[v], position, s.extent, positionTolerance); err != nil {
			return fmt.Errorf("%s, vertex %d: %w", place, v, err)
		}
	}
	low, high := positions[0], positions[0]
	for _, position := range positions {
		for a, x := range position {
			low[a], high[a] = min(low[a], x), max(high[a], x)
		}
	}
	if err := near(low, want.Min, s.extent, positionTolerance); err != nil {
		return fmt.Errorf("%s, lower bound: %w", place, err)
	}
	if err := near(high, want.Max, s.extent, positionTolerance); err != nil {
		return fmt.Errorf("%s, upper bound: %w", place, err)
	}
	return nil
}

func near(got mgl32.Vec3, want [3]float64, scale, tolerance float64) error {
	if off := distance(got, want) / scale; !(off <= tolerance) {
		return fmt.Errorf("off by %.1e (limit %.0e): got %v, want %v", off, tolerance, got, want)
	}
	return nil
}

func distance(a mgl32.Vec3, b [3]float64) float64 {
	return math.Hypot(math.Hypot(float64(a[0])-b[0], float64(a[1])-b[1]), float64(a[2])-b[2])
}
