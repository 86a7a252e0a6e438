package sinew_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

// newLevelledModel is a stage's, a metre across. Its triangle's second vertex is at an x of 1, 0.5 and 0.25 in its three levels.
func newLevelledModel() *skeleton.Model {
	model := newStageModel()
	addClip(model, "grow", slide(0, 1), skeleton.Track{Channel: skeleton.MorphWeight, Times: []float32{0, 1}, Values: []float32{0, 1}})
	model.Levels = []skeleton.Level{{MinSize: 0.1}, {MinSize: 0.01}, {}}
	mesh := model.Meshes[0]
	for _, x := range []float32{1, 0.5, 0.25} {
		p := *mesh.Primitives[0]
		p.Positions = []mgl32.Vec3{{0, 0, 0}, {x, 0, 0}, {0, 0, 1}}
		mesh.Levels = append(mesh.Levels, []*skeleton.Primitive{&p})
	}
	return model
}

func onEachLevelledStage(t *testing.T, config sinew.Config, levels []sinew.Level, test func(s *stage)) {
	onEachPath(t, func(t *testing.T, start starter) {
		svc := start(config)
		rig := must(svc.Add(newLevelledModel(), sinew.EveryJoint(), sinew.Levels(levels...)))
		test(&stage{t, svc, rig, must(svc.Spawn(rig))})
	})
}

// sized returns a view in which the arm takes a share of the height. At 90 degrees, that height is twice the distance.
func sized(share float32) sinew.View {
	return sinew.View{ViewProjection: mgl32.Perspective(math.Pi/2, 1.5, 0.1, 1e4).Mul4(mgl32.Translate3D(-0.5, 0, -0.5-0.5/share))}
}

// shows updates with some views, and expects a level and its triangle.
func (s *stage) shows(level int, views ...sinew.View) {
	s.Helper()
	s.svc.SetViews(views...)
	update(s, s.svc, 0)
	drawn := must(s.hero.Read())
	if drawn.Level != level {
		s.Fatalf("the level is %d, want %d", drawn.Level, level)
	}
	want := mgl32.Vec3{1 / float32(int(1)<<level), 0, 0}
	near(s, "its vertex", drawn.Vertices(0, 0).Surface[1].Position, want, 1e-5)
	near(s, "its vertex a frame before", drawn.Vertices(0, 0).Previous[1].Position, want, 1e-5)
}

func TestLevelsGoBySizeOnScreen(t *testing.T) {
	onEachLevelledStage(t, sinew.Config{Output: sinew.Output{MotionVectors: true}}, nil, func(s *stage) {
		s.shows(0)
		s.shows(0, sized(0.2))
		s.shows(0, sized(0.093)) // It keeps a level down to nine tenths of its size,
		s.shows(1, sized(0.087))
		s.shows(1, sized(0.097)) // and has it back at the whole.
		s.shows(0, sized(0.103))
		s.shows(2, sized(0.005))
		s.shows(1, sized(0.005), sized(0.05))

		shadow, keen := sized(0.5), sized(0.005)
		shadow.Shadow, keen.Detail = true, 4
		s.shows(2, sized(0.005), shadow)
		s.shows(0, shadow)
		s.shows(1, keen)
		s.shows(2, sinew.View{ViewProjection: around(mgl32.Vec3{}, 60)}) // 1 m of 120.
		s.hero.Place(mgl32.Scale3D(2, 2, 2))
		s.shows(1, sinew.View{ViewProjection: around(mgl32.Vec3{}, 60)})
		s.shows(0)
		s.shows(0)
	})
}

func TestALevelPosesLessOftenAndFewerJoints(t *testing.T) {
	levels := []sinew.Level{1: {Rate: 3}, 2: {Rate: 1, Still: []string{"shoulder"}}}
	onEachLevelledStage(t, sinew.Config{Output: sinew.Output{MotionVectors: true}}, levels, func(s *stage) {
		s.hero.Play(s.clip("grow"))
		s.svc.SetViews(sized(0.05))
		update(s, s.svc, 0)
		last, _ := s.world()
		changes := 0
		for frame := 1; frame <= 9; frame++ {
			update(s, s.svc, 0.05)
			now, before := s.world()
			x := 0.05 * float32(frame)
			near(s, "the joint that is asked for", s.hero.Joint(hand).Col(3).Vec3(), mgl32.Vec3{x, 0, 0}, 1e-4)
			near(s, "the vertex a frame before", before[0], last[0], 0)
			if now[0] != last[0] {
				near(s, "a vertex that has moved", now[0], mgl32.Vec3{x, x, 0}, 1e-4)
				changes++
			}
			last = now
		}
		if changes != 3 {
			s.Errorf("it moved in %d frames of 9, want 3", changes)
		}

		s.svc.SetViews(sized(0.005))
		s.hero.SetShape(&skeleton.Shape{Morphs: map[string]float32{"reach": 2}})
		update(s, s.svc, 0.05)
		now, _ := s.world()
		near(s, "a vertex that only the shape moves", now[0], mgl32.Vec3{0, 2, 0}, 1e-5)
		near(s, "the joint that is asked for", s.hero.Joint(hand).Col(3).Vec3(), mgl32.Vec3{0.5, 0, 0}, 1e-4)
		s.svc.ClearView()
		s.step(0.05, 0.55)
	})
}

func TestAMeshThatIsShownAgainDoesNotWaitForItsLevel(t *testing.T) {
	onEachLevelledStage(t, sinew.Config{}, []sinew.Level{1: {Rate: 200}}, func(s *stage) {
		s.hero.Play(s.clip("slide"))
		s.hero.Show(0, false)
		s.svc.SetViews(sized(0.05))
		s.step(0.25, 0.25)
		s.hero.Show(0, true)
		s.step(0.25, 0.5)
		near(s, "its vertex", s.vertices().Surface[1].Position, mgl32.Vec3{1, 0, 0}, 1e-4)
	})
}

func TestLevelsAreAskedForAndShareTheirRoom(t *testing.T) {
	var bytes []int64
	for level, option := range []sinew.RigOption{nil, sinew.Levels()} {
		svc := must(sinew.New(sinew.Config{Workers: 1, Output: sinew.Output{MotionVectors: true}}))
		defer svc.Close()
		rig := must(svc.Add(newLevelledModel(), option))
		s := &stage{t, svc, rig, must(svc.Spawn(rig))}
		s.shows(level, sized(0.05))
		bytes = append(bytes, svc.Stats().Output.Bytes)
	}
	if bytes[0] != bytes[1] {
		t.Errorf("a character takes %d bytes with one level, and %d with three", bytes[0], bytes[1])
	}
}

func TestBadLevelsAreRefused(t *testing.T) {
	svc := must(sinew.New(sinew.Config{Workers: 1}))
	defer svc.Close()
	for says, levels := range map[string][]sinew.Level{
		"the limit is 8":              make([]sinew.Level, 9),
		"level 1: MinSize is 0.5":     {1: {MinSize: 0.5}},
		"level 0: MinSize is NaN":     {{MinSize: mgl32.NaN}},
		"level 2: Rate is 256":        {2: {Rate: 256}},
		"level 3 would never be used": {3: {Rate: 2}},
		"level 0 is the whole pose":   {{Still: []string{"hand"}}},
		`"hnad"`:                      {1: {Still: []string{"hnad"}}},
	} {
		_, err := svc.Add(newLevelledModel(), sinew.Levels(levels...))
		wantError(t, err, says)
	}
	wantEmpty(t, svc)
}
