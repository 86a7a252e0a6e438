package animator_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

type vec = mgl32.Vec3

// The joints of the test rig.
const (
	root = iota
	dial // Clips show themselves by its x.
)

func joint(name string, parent int, at vec) skeleton.Joint {
	rest := skeleton.Identity()
	rest.Translation = at
	return skeleton.Joint{Name: name, Parent: parent, Rest: rest}
}

// testModel has these clips, each of 1 s unless it says otherwise:
//
//	zero, one, two  hold the dial there
//	ramp, quick     take the dial from 0 to 1; quick in 0.5 s
//	ahead, fast     take the root 1 m and 3 m along Z
//	bend            takes it 1 m round a quarter of a circle
//	hop             takes it 1 m along each axis
//	pose            has no length, and holds the dial at 1
func testModel() *skeleton.Model {
	s := &skeleton.Skeleton{Joints: []skeleton.Joint{joint("root", -1, vec{}), joint("dial", root, vec{})}}
	model := &skeleton.Model{Skeleton: s}
	add := func(name string, duration float32, target int, from, to vec) {
		model.Clips = append(model.Clips, &skeleton.Clip{Name: name, Skeleton: s, Duration: float64(duration), Tracks: []skeleton.Track{
			{Target: target, Channel: skeleton.Translation, Times: []float32{0, duration}, Values: append(from[:], to[:]...)},
		}})
	}
	for x, name := range []string{"zero", "one", "two"} {
		add(name, 1, dial, vec{float32(x)}, vec{float32(x)})
	}
	add("ramp", 1, dial, vec{}, vec{1})
	add("quick", 0.5, dial, vec{}, vec{1})
	add("pose", 0, dial, vec{1}, vec{1})
	add("ahead", 1, root, vec{}, vec{0, 0, 1})
	add("fast", 1, root, vec{}, vec{0, 0, 3})
	add("hop", 1, root, vec{}, vec{1, 1, 1})
	path, turn := skeleton.Track{Channel: skeleton.Translation}, skeleton.Track{Channel: skeleton.Rotation}
	for key := range 241 {
		at, yaw := arc(math.Pi/2, float64(key)/240), float64(key)/240*math.Pi/2
		path.Times, path.Values = append(path.Times, float32(key)/240), append(path.Values, at[:]...)
		turn.Times, turn.Values = path.Times, append(turn.Values, 0, float32(math.Sin(yaw/2)), 0, float32(math.Cos(yaw/2)))
	}
	model.Clips = append(model.Clips, &skeleton.Clip{Name: "bend", Skeleton: s, Duration: 1, Tracks: []skeleton.Track{path, turn}})
	return model
}

// arc returns where a path of some length ends, if it turns by so many radians a metre.
func arc(curvature, length float64) vec {
	sin, cos := math.Sincos(curvature * length)
	return vec{float32((1 - cos) / curvature), 0, float32(sin / curvature)}
}

// A scene is one animated character, and all that has happened to it.
type scene struct {
	*testing.T
	*animator.Animator
	svc    *sinew.Service
	rig    *sinew.Rig
	graph  *animator.Graph
	hero   sinew.Character
	fired  []animator.Event
	travel skeleton.Travel
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newService(t testing.TB) *sinew.Service {
	svc := must(sinew.New(sinew.Config{Workers: 1, Output: sinew.Output{SkinInShader: true}}))
	t.Cleanup(svc.Close)
	return svc
}

func newScene(t *testing.T, d *animator.Definition) *scene {
	return sceneOf(t, newService(t), testModel(), d)
}

func sceneOf(t *testing.T, svc *sinew.Service, model *skeleton.Model, d *animator.Definition) *scene {
	if model.Skeleton.Joints[root].Name == "root" && len(model.Skeleton.Joints) == 2 {
		d.Root.Joint = "root" // A guess would take the dial for it.
	}
	return join(t, svc, must(svc.Add(model, sinew.EveryJoint())), d)
}

func join(t *testing.T, svc *sinew.Service, rig *sinew.Rig, d *animator.Definition) *scene {
	s := &scene{T: t, svc: svc, rig: rig, graph: must(animator.Compile(d, rig)), hero: must(svc.Spawn(rig))}
	s.Animator = must(animator.New(s.graph, s.hero))
	return s
}

// single returns a graph of one state, with the float parameters x and y.
func single(state animator.State, events ...animator.ClipEvent) *animator.Definition {
	state.Name = "only"
	d := machine([]animator.State{state})
	d.Events = events
	return d
}

// machine returns a graph of one layer, with parameters of every type.
func machine(states []animator.State, transitions ...animator.Transition) *animator.Definition {
	return &animator.Definition{
		Parameters: []animator.Parameter{
			{Name: "x"}, {Name: "y"}, {Name: "n", Type: animator.Int}, {Name: "on", Type: animator.Bool}, {Name: "go", Type: animator.Trigger},
		},
		Layers: []animator.Layer{{States: states, Transitions: transitions}},
	}
}

// playing returns a state for each clip, of the same name.
func playing(clips ...string) (states []animator.State) {
	for _, clip := range clips {
		states = append(states, animator.State{Name: clip, Clip: clip})
	}
	return states
}

// line returns a state that blends clips at x = 0, 1, 2 and so on.
func line(clips ...string) animator.State {
	state := animator.State{Name: "blend", Blend: []string{"x"}}
	for x, clip := range clips {
		state.Points = append(state.Points, animator.Point{Clip: clip, At: []float64{float64(x)}})
	}
	return state
}

func when(conditions ...string) []string { return conditions }

func (s *scene) handle(name string) animator.ParameterID { return must(s.graph.Parameter(name)) }

func (s *scene) set(name string, value float64) { s.SetFloat(s.handle(name), value) }

func (s *scene) step(dt float64) {
	s.Helper()
	if err := s.Update(dt); err != nil {
		s.Fatal(err)
	}
	if err := s.svc.Update(dt); err != nil {
		s.Fatal(err)
	}
	s.fired, s.travel = append(s.fired, s.Events()...), s.travel.Then(s.Travel())
}

// run plays some seconds in equal steps.
func (s *scene) run(seconds float64, steps int) {
	s.Helper()
	for range steps {
		s.step(seconds / float64(steps))
	}
}

func (s *scene) count(event string) (count int) {
	for _, e := range s.fired {
		if e.Name == event {
			count++
		}
	}
	return count
}

// dial returns the dial's x in model space, as the back end drew it.
func (s *scene) dial() float64 {
	drawn := must(s.hero.Read())
	matrix, _ := drawn.Joint(dial)
	return float64(matrix[12])
}

func (s *scene) place() vec { return s.hero.Placement().Col(3).Vec3() }

func (s *scene) near(what string, got, want, within float64) {
	s.Helper()
	if !(math.Abs(got-want) <= within) {
		s.Errorf("%s is %v, want %v within %v", what, got, want, within)
	}
}

func (s *scene) nearPoint(what string, got, want vec, within float32) {
	s.Helper()
	if !(got.Sub(want).Len() <= within) {
		s.Errorf("%s is %v, want %v within %v", what, got, want, within)
	}
}

func (s *scene) isIn(state string) {
	s.Helper()
	if got := s.Status(sinew.Body).State; got != state {
		s.Errorf("the state is %q, want %q", got, state)
	}
}
