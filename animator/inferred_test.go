package animator_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

func TestBlendSpacesWithinBlendSpaces(t *testing.T) {
	s := sceneOfJSON(t, `"states": [{"name": "a", "blend": ["x"], "points": [
		{"blend": ["y"], "points": [{"clip": "zero", "at": [0]}, {"clip": "two", "at": [1]}]},
		{"blend": ["y"], "points": [{"clip": "ahead", "at": [0]}, {"clip": "fast", "at": [1]}]},
		{"at": [4], "blend": ["y"], "points": [{"clip": "ramp", "time": 0.25, "at": [0]}, {"clip": "ramp", "time": 0.75, "at": [1]}]}]}]`)
	s.set("y", 0.25)
	for _, c := range []struct{ x, dial, speed float64 }{{0, 0.5, 0}, {0.5, 0.375, 0.375}, {2, 0, 1.5}, {3, 0.1875, 0.75}, {4, 0.375, 0}} {
		s.set("x", c.x) // The second point is at the mean of 1 and 3 m/s.
		s.step(0.3)
		s.near("the pose", s.dial(), c.dial, mm)
		s.near("the speed", float64(s.Travel().Translation.Z())/0.3, c.speed, mm)
	}
}

func TestAnAimOffsetPointsWhereItsParametersSay(t *testing.T) {
	for _, front := range []vec{{0, 0, 1}, {0, 0, -1}, {1, 0, 0}} {
		t.Run(fmt.Sprint("facing ", front), func(t *testing.T) { testAimOffset(t, front) })
	}
}

func testAimOffset(t *testing.T, front vec) {
	up := vec{0, 1, 0}
	left := up.Cross(front)
	// One clip has nine poses, a second apart, of a joint whose own axes are not the model's.
	model, rest := testModel(), mgl32.QuatRotate(1, vec{0, 0.6, 0.8})
	model.Skeleton.Joints[dial].Rest.Rotation, model.Front = rest, front
	track, state := skeleton.Track{Target: dial, Channel: skeleton.Rotation}, animator.State{Name: "aim", Blend: []string{"x", "y"}, Aim: "dial"}
	for i := range 9 {
		yaw, pitch := []float32{0, -0.8, 0.8}[i%3], []float32{0, -0.5, 0.5}[i/3]
		q := mgl32.QuatRotate(yaw, up).Mul(mgl32.QuatRotate(-pitch, left)).Mul(rest)
		track.Times, track.Values = append(track.Times, float32(8-i)), append(track.Values, q.W, q.V[2], q.V[1], q.V[0])
		state.Points = append(state.Points, animator.Point{Clip: "aims", Time: new(float64(8 - i))})
	}
	slices.Reverse(track.Times)
	slices.Reverse(track.Values)
	model.Clips = append(model.Clips, &skeleton.Clip{Name: "aims", Skeleton: model.Skeleton, Duration: 8, Tracks: []skeleton.Track{track}})
	d := machine(playing("zero"))
	d.Layers = append(d.Layers, animator.Layer{Name: "aim", Additive: true, States: []animator.State{state}})
	s := sceneOf(t, newService(t), model, d)
	if at := s.graph.Inferred().Layers[1].States[0].Points[5].At; !slices.Equal(at, []float64{0.8, -0.5}) {
		t.Errorf("a point is at %v", at)
	}
	// Between the poses, a blend of rotations is within a few degrees of the blend of their angles.
	for _, c := range [][3]float64{{0, 0, mm}, {0.8, -0.5, mm}, {-0.4, 0, 0.01}, {0, 0.2, 0.01}, {0.5, 0.3, 0.08}} {
		s.set("x", c[0])
		s.set("y", c[1])
		s.step(0.1)
		drawn := must(s.hero.Read())
		matrix, _ := drawn.Joint(dial)
		want := mgl32.Mat3FromCols(left, up, front).Mul3x1(vec{float32(math.Sin(c[0]) * math.Cos(c[1])), float32(math.Sin(c[1])), float32(math.Cos(c[0]) * math.Cos(c[1]))})
		s.nearPoint("the aim", matrix.Mat3().Mul3x1(rest.Inverse().Rotate(front)), want, float32(c[2]))
	}
}

func TestWhatWasInferredCanBeReadAndOverruled(t *testing.T) {
	svc, rig := heroRig(t)
	d := single(animator.State{Blend: []string{"x"}, Sync: animator.ByFeet, Points: []animator.Point{{Clip: "idle"}, {Clip: "walk"}, {Clip: "run"}}})
	d.FootEvent = "lands"
	s := join(t, svc, rig, d)
	inferred := s.graph.Inferred()
	walk := &inferred.Gaits[slices.IndexFunc(inferred.Gaits, func(g animator.Gait) bool { return g.Clip == "walk" })]
	s.near("the walk's speed", walk.Velocity[1], 1.35, mm)
	s.near("its place", inferred.Layers[0].States[0].Points[1].At[0], 1.35, mm)
	if inferred.Root.Joint != "root" || len(walk.Contacts) != 2 || d.Layers[0].States[0].Points[1].At != nil {
		t.Fatalf("the root is %q, and the contacts are %v", inferred.Root.Joint, walk.Contacts)
	}
	again := must(animator.LoadBytes(must(json.Marshal(inferred)), rig))
	if diff := cmp.Diff(inferred, again.Inferred()); diff != "" {
		t.Error(diff)
	}

	// Each foot lands within a few frames of the event that the clip was made with, and an idle has no footfalls.
	s.run(3, 30)
	s.tells("")
	s.set("x", 1.35)
	s.Seek(sinew.Body, 0.1)
	s.step(3)
	for _, e := range s.fired {
		made := func(other animator.Event) bool {
			return other.Name == "footstep"+e.Text[len("foot"):] && math.Abs(other.Age-e.Age) < 0.05
		}
		if e.Name == "lands" && !slices.ContainsFunc(s.fired, made) {
			t.Errorf("%+v is not near a footstep among %v", e, s.fired)
		}
	}
	s.near("the footfalls", float64(s.count("lands")), 6, 0)

	*walk = animator.Gait{Clip: "walk", Velocity: []float64{0, 2}, Contacts: []animator.Contact{{Foot: "toes.l", Start: 0.25, End: 0.5}}}
	inferred.Layers[0].States[0] = animator.State{Name: "walk", Clip: "walk", MatchSpeed: "x"}
	s = join(t, svc, rig, inferred)
	s.set("x", 1)
	s.step(0.75)
	s.near("the time at half its pace", s.Status(sinew.Body).Time, 0.375, 1e-6)
	if last := s.fired[len(s.fired)-1]; last.Name != "lands" || last.Text != "foot.l" || math.Abs(last.Age-0.25) > 1e-6 {
		t.Errorf("the last event is %+v", last)
	}
}
