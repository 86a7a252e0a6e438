package sinew_test

import (
	"encoding/json"
	"errors"
	"runtime"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

func newCPUStage(t *testing.T, change ...func(*skeleton.Model)) *stage {
	svc := must(sinew.New(sinew.Config{Workers: 1 << 30}))
	t.Cleanup(svc.Close)
	return newStage(t, svc, change...)
}

func TestAPanicInAWritersFunctionLosesNoOtherCall(t *testing.T) {
	s := newCPUStage(t)
	w, _ := s.svc.Writer(1)
	w.Do(func() { panic("the game's") })
	w.Play(s.hero, s.clip("x3"))
	w.Close()
	func() {
		defer func() { _ = recover() }()
		_ = s.svc.Update(0)
	}()
	w, ready := s.svc.Writer(1)
	w.Close()
	if !ready.Done() {
		t.Fatal("no Update is running, but writers are told to wait for one")
	}
	s.step(0, 3)
}

func TestStatsCountWhatWritersHaveQueued(t *testing.T) {
	s := newCPUStage(t)
	w, _ := s.svc.Writer(1)
	for range 3 {
		w.Play(w.Spawn(s.rig), s.clip("x1"))
	}
	w.Close()
	queued := s.svc.Stats()
	update(t, s.svc, 0)
	done := s.svc.Stats()
	if queued.Queued != 6 || done.Queued != 0 || queued.Records.Count != 4 || queued.Records.Bytes != done.Records.Bytes || queued.Output.Bytes != done.Output.Bytes {
		t.Errorf("before the Update the figures are %+v, and after it %+v", queued, done)
	}
}

func TestAnotherServicesPoseIsRefused(t *testing.T) {
	s, other := newCPUStage(t), newCPUStage(t)
	s.hero.Play(s.clip("x2"))
	s.svc.Upload(skeleton.NewPose(s.rig.Model(), other.hero.Slot()))
	s.refuses("not that of a character of this service")
	s.step(0, 2)
}

func TestAForecastOutlivesItsClip(t *testing.T) {
	s := newCPUStage(t)
	s.hero.Play(s.clip("x2"))
	var forecast sinew.Forecast
	_ = forecast.Set(s.hero, 0.1)
	s.clip("x2").Remove()
	for range 8 {
		s.step(0.1, 0)
	}
	near(t, "the forecast", forecast.Joint(hand).Col(3).Vec3(), mgl32.Vec3{2}, 1e-5)
}

func TestNamesThatAreNotUTF8SurviveASnapshot(t *testing.T) {
	s := newCPUStage(t, func(m *skeleton.Model) {
		m.Clips[2].Name, m.Clips[3].Name, m.Meshes[0].Name, m.Skeleton.Joints[shoulder].Name = "caf\xe8", "caf\xe9", "\xff", "\xe9paule"
	})
	s.hero.Play(s.clip("caf\xe9"))
	s.hero.Show(0, false)
	s.hero.SetShape(&skeleton.Shape{Proportions: map[string]skeleton.Proportion{"\xe9paule": {Length: 2}}})
	snapshot := must(s.hero.Snapshot())
	s.restore(must(json.Marshal(snapshot)))
	s.step(0, 6)
	if err := s.hero.Restore(snapshot); err != nil {
		t.Errorf("writing the snapshot changed it: %v", err)
	}
}

func TestAShapeThatOverflowsIsRefused(t *testing.T) {
	s := newCPUStage(t)
	huge := skeleton.Proportion{Scale: mgl32.Vec3{1e10, 1e10, 1e10}}
	s.hero.SetShape(&skeleton.Shape{Proportions: map[string]skeleton.Proportion{"shoulder": huge, "hand": huge}})
	s.refuses(`joint "hand" too large`)
	s.step(0, 0)
}

func TestAnOversizeMeshIsRefusedBeforeItIsLaidOut(t *testing.T) {
	svc := must(sinew.New(sinew.Config{Backend: limitedTo(1 << 20)}))
	defer svc.Close()
	model := newArm()
	model.Meshes = []*skeleton.Mesh{{Primitives: []*skeleton.Primitive{{Positions: make([]mgl32.Vec3, 1e6)}}}}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := svc.Add(model)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, sinew.ErrFull) || taken > 1<<20 {
		t.Errorf("Add allocated %d bytes, and returned %v", taken, err)
	}
}

func TestAServiceThatIsZeroOrClosedDoesNotPanic(t *testing.T) {
	closed := newCPUStage(t)
	closed.svc.Close()
	for _, svc := range []*sinew.Service{{}, closed.svc} {
		_, added := svc.Add(newArm())
		_, spawned := svc.Spawn(closed.rig)
		svc.SetView(mgl32.Ident4())
		svc.ClearView()
		svc.Want(nil, 1)
		svc.WaitForClips()
		svc.Upload(skeleton.NewPose(newArm(), closed.hero.Slot()))
		svc.Place([]sinew.Character{closed.hero}, make([]mgl32.Mat4, 1))
		for _, err := range []error{added, spawned, svc.SetOutput(sinew.Output{}), svc.SetBackend(nil), svc.Reset(), svc.Update(0)} {
			if !errors.Is(err, sinew.ErrClosed) || svc.Stats() != (sinew.Stats{}) {
				t.Errorf("the error is %v, want ErrClosed", err)
			}
		}
		svc.Close()
	}
}
