package session

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// A bench is a session under test, with a folder of its own.
type bench struct {
	*Session
	t      *testing.T
	folder string
}

func newBench(t *testing.T) *bench {
	gpu := testpath.GPU(t)
	s, err := New(gpu, gpu.OnCPU(1), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	s.Size = mgl32.Vec2{800, 600}
	return &bench{s, t, t.TempDir()}
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) settle() {
	b.t.Helper()
	b.must(b.Settle())
}

func (b *bench) open(paths ...string) *bench {
	b.t.Helper()
	b.Open(paths, false, nil)
	b.settle()
	return b
}

func (b *bench) expect(ok bool, what string, got ...any) {
	b.t.Helper()
	if !ok {
		b.t.Errorf("%s: got %v", what, got)
	}
}

func (b *bench) expectError(err error, text string) {
	b.t.Helper()
	b.expect(err != nil && strings.Contains(err.Error(), text), "want an error with "+text, err)
}

func (b *bench) write(name, text string) string {
	path := filepath.Join(b.folder, name)
	b.must(os.MkdirAll(filepath.Dir(path), 0o777))
	b.must(os.WriteFile(path, []byte(text), 0o666))
	return path
}

func (b *bench) save(name string, model *skeleton.Model) string {
	path := b.write(name, "")
	_, err := asset.Save(path, model)
	b.must(err)
	return path
}

// post is a column of four joints, a metre apart, under a rigid triangle.
// In a second "slide" takes its base some way along X, and "rise" lifts its top from 1 to 3.
func post(slide float32) *skeleton.Model {
	s := &skeleton.Skeleton{}
	for i, name := range []string{"base", "low", "high", "top"} {
		rest := skeleton.Identity()
		rest.Translation[1] = float32(min(i, 1))
		s.Joints = append(s.Joints, skeleton.Joint{Name: name, Parent: i - 1, Rest: rest, Node: i})
	}
	clip := func(name string, joint int, values ...float32) *skeleton.Clip {
		return &skeleton.Clip{Name: name, Skeleton: s, Duration: 1, Tracks: []skeleton.Track{{Target: joint, Times: []float32{0, 1}, Values: values}}}
	}
	triangle := &skeleton.Primitive{Positions: []mgl32.Vec3{{-1, 0, 0}, {1, 0, 0}, {0, 3, 0}}, Indices: []uint32{0, 1, 2}}
	return &skeleton.Model{
		Skeleton: s, Meshes: []*skeleton.Mesh{{Name: "sail", Primitives: []*skeleton.Primitive{triangle}}},
		Clips: []*skeleton.Clip{clip("slide", 0, 0, 0, 0, slide, 0, 0), clip("rise", 3, 0, 1, 0, 0, 3, 0)},
	}
}

func postBench(t *testing.T) *bench {
	b := newBench(t)
	return b.open(b.save("post.glb", post(2)))
}

// expectTop checks the top joint, both as the service has it and as the overlays do.
func (b *bench) expectTop(what string, want mgl32.Vec3) {
	b.t.Helper()
	b.settle()
	top := b.Library.Joint("top")
	served, shown := b.Takes.Active()[0].Joint(top).Col(3).Vec3(), b.Takes.JointPosition(top)
	b.expect(served.Sub(want).Len() < 5e-3 && shown.Sub(want).Len() < 5e-3, what, served, shown, "want", want)
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

func TestTimeline(t *testing.T) {
	b := postBench(t)
	b.expect(b.Clip == "slide" && b.Busy(), "the first clip plays", b.Clip)
	b.Update(1.25)
	b.expectTop("a loop", mgl32.Vec3{0.5, 3, 0})
	b.Speed, b.Range = -1, [2]float64{0.2, 0.6}
	b.Update(0.1)
	b.expect(near(b.Time, 0.55), "backwards round a range", b.Time)
	b.Timeline.Seek(0.605)
	b.expect(near(b.Time, 0.6) && b.Paused, "seeking snaps to a frame", b.Time)
	b.Timeline.Step(1)
	b.expect(near(b.Time, 0.2), "a step goes round the range", b.Time)
	b.Timeline.StepKey(1)
	b.expect(b.Time == 1, "the next key", b.Time)

	b.Speed, b.Range, b.Once = 1, [2]float64{}, true
	b.Timeline.TogglePause()
	b.expect(b.Time == 0, "what has ended starts again", b.Time)
	b.Update(5)
	b.expect(b.Time == 1 && b.Paused, "once stops at the end", b.Time)
	b.expect(!b.Update(1) && !b.Busy(), "paused and untouched, there is nothing to do")
}

func TestBlendingAndPoses(t *testing.T) {
	b := postBench(t)
	b.Timeline.Seek(0.5)
	b.Layers = []scene.Layer{{Clip: "rise", Weight: 0.5}}
	b.expectTop("half a layer", mgl32.Vec3{1, 3.5, 0})
	b.Layers = []scene.Layer{{Clip: "slide", Weight: 1, Additive: true}}
	b.expectTop("an additive layer", mgl32.Vec3{2, 3, 0})
	b.Layers[0].Mask = "low"
	b.expectTop("a mask that leaves the base out", mgl32.Vec3{1, 3, 0})
	b.Layers, b.Fade = nil, scene.Fade{To: "rise", Start: 0.25, Duration: 1}
	b.expectTop("a quarter of a fade", mgl32.Vec3{0.75, 3.125, 0})
	b.expect(b.Timeline.Length() == 1.25, "the fade's timeline", b.Timeline.Length())
	b.Timeline.FadeTo("")
	b.InPlace = true
	b.expectTop("in place", mgl32.Vec3{0, 3, 0})
	b.InPlace, b.Pose = false, scene.Bind
	b.expectTop("the bind pose", mgl32.Vec3{0, 3, 0})
	b.Pose, b.Proportions["low"] = scene.Animated, scene.Proportion{Length: 2, Scale: 1}
	b.expectTop("a longer bone", mgl32.Vec3{1, 4, 0})
	b.Pose = scene.Rest
	b.expectTop("the rest pose, shaped", mgl32.Vec3{0, 4, 0})

	clear(b.Proportions)
	b.Pose, b.Compare = scene.Animated, "rise"
	b.settle()
	second := b.Takes.Active()[1].Joint(3).Col(3)
	b.expect(second.X() > 1.5 && mgl32.Abs(second.Y()-4) < 5e-3, "the second take stands beside the first, at the same time", second)

	b.must(b.Stage.UseGPU(true))
	b.expectTop("on the GPU", mgl32.Vec3{1, 3, 0})
	b.expect(b.Stage.Stats().Backend == "gpu", "the back end", b.Stage.Stats().Backend)
}

func (b *bench) place(point mgl32.Vec3) mgl32.Vec2 {
	at, _ := b.View.Project(point)
	return at
}

func (b *bench) drag(from, to mgl32.Vec3) {
	end := b.place(to)
	b.Press(b.place(from))
	b.Release(end)
	b.settle()
}

func (b *bench) click(point mgl32.Vec3) { b.drag(point, point) }

func TestPickingTargetsAndCamera(t *testing.T) {
	b := postBench(t)
	b.Timeline.Seek(0)
	b.View.SetView(viewport.Front)
	b.settle()
	for want, point := range map[string]mgl32.Vec3{"high": {0, 2, 0}, "low": {0, 1.5, 0}, "": {1, 2, 0}} {
		b.click(point)
		b.expect(b.Joint == want, "picking "+want, b.Joint)
	}
	b.Joint = "low"
	b.expectError(b.Takes.AddTarget(false), "no two bones")
	b.Joint = "top"
	b.must(b.Takes.AddTarget(false))
	b.drag(mgl32.Vec3{0, 3, 0}, mgl32.Vec3{1, 2, 0})
	b.expectTop("a dragged target", mgl32.Vec3{1, 2, 0})

	b.Targets = []scene.Target{{Joint: "top", Look: true, Position: mgl32.Vec3{9, 3, 0}, Weight: 1}}
	b.settle()
	pose, _ := b.Takes.ShownPose()
	b.expect(pose.Matrices[3].Col(2).X() > 0.999, "looking along X", pose.Matrices[3].Col(2))

	before := b.place(mgl32.Vec3{})
	b.View.Pan(mgl32.Vec2{30, -20})
	b.expect(b.place(mgl32.Vec3{}).Sub(before).Sub(mgl32.Vec2{30, -20}).Len() < 0.01, "the scene follows a pan", b.place(mgl32.Vec3{}), before)
	b.settle()
	b.View.Frame()
	b.expect(b.Update(0), "framing acts while paused", b.Camera)
	b.Stage.ToggleFollow()
	b.settle()
	b.Timeline.Seek(1)
	b.settle()
	b.expect(mgl32.Abs(b.Camera.Target.X()-2) < 5e-3, "following the root", b.Camera.Target)
}

func TestAnyScaleIsFramed(t *testing.T) {
	b := newBench(t)
	for name, scale := range map[string]float32{"tiny.glb": 1e-3, "huge.glb": 1e3} {
		model := post(0)
		model.Skeleton.Joints[0].Rest.Scale = mgl32.Vec3{scale, scale, scale}
		b.open(b.save(name, model))
		foot, head := b.place(mgl32.Vec3{}), b.place(mgl32.Vec3{0, 3 * scale, 0})
		b.expect(head.Y() > 0 && head.Y() < 100 && foot.Y() > 500 && foot.Y() < 600, name+" fills the viewport", head, foot)
	}
}

func TestGraph(t *testing.T) {
	b := postBench(t)
	graph := b.write("post.json", `{"parameters": [{"name": "go", "type": "trigger"}, {"name": "pace", "default": 0.5}], "layers": [{
		"states": [{"name": "wait"}, {"name": "up", "clip": "rise", "mode": "once", "speedBy": "pace"}],
		"transitions": [{"from": "wait", "to": "up", "when": ["go"]}], "shots": [{"name": "again", "clip": "rise"}]}]}`)
	b.open(graph)
	b.Parameters["pace"] = 0.25
	b.Animator.Fire(0)
	b.Update(0)
	b.Update(1)
	layers := b.Animator.Describe()
	b.expect(len(layers) == 1 && layers[0].State == "up", "the state", layers)
	b.expectTop("a quarter of the rise", mgl32.Vec3{0, 3.5, 0})
	b.Animator.PlayShot(0, "again")
	b.Update(0.5)
	b.expectTop("half of the shot", mgl32.Vec3{0, 4, 0})

	b.expectError(b.Animator.RunGraph(b.write("bad.json", `{"layers": [{"states": [{"name": "a", "clip": "rose"}]}]}`)), "rise")
	b.expect(b.Graph == graph, "a bad graph leaves the last running", b.Graph)
	b.Timeline.Play("slide")
	b.expectTop("back on the timeline", mgl32.Vec3{0, 3, 0})
}

// await updates until something is so.
func (b *bench) await(what string, done func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); b.Update(0) {
		if time.Sleep(5 * time.Millisecond); time.Now().After(deadline) {
			b.t.Fatalf("%s never happened: %+v", what, b.Notice)
		}
	}
}

func TestReloading(t *testing.T) {
	b := postBench(t)
	b.Loader.Watch()
	b.Timeline.Seek(0.5)
	b.View.Zoom(3)
	camera, good := b.Camera, b.Library
	whole, err := os.ReadFile(b.Files[0])
	b.must(err)

	b.write("post.glb", string(whole[:len(whole)/2]))
	b.await("the error", func() bool { return b.Notice.Error })
	b.expectError(b.Settle(), "post.glb")
	b.expect(b.Library.Model == good.Model, "the last good model stays")
	b.expectTop("and plays", mgl32.Vec3{1, 3, 0})

	b.save("post.glb", post(4))
	b.await("the reload", func() bool { return b.Library.Model != good.Model })
	b.expectTop("the new keys, at the old time", mgl32.Vec3{2, 3, 0})
	b.expect(b.Camera == camera && b.Paused && !b.Notice.Error, "the camera stays and the error goes", b.Camera, b.Notice)

	b.Open([]string{b.write("late/other.glb", "half")}, false, nil)
	b.expectError(b.Settle(), "other.glb")
	b.expect(filepath.Base(b.Files[0]) == "post.glb", "a bad file replaces nothing", b.Files)
	b.save("late/other.glb", post(1))
	b.await("opening it once it is whole", func() bool { return filepath.Base(b.Files[0]) == "other.glb" })
}

func TestFilesOfClips(t *testing.T) {
	b := postBench(t)
	clips := post(6)
	clips.Meshes, clips.Clips = nil, clips.Clips[:1]
	clips.Clips[0].Name = "far"
	b.open(b.save("exports/far.glb", clips))
	b.expect(b.Clip == "far" && !b.Library.Bare() && !b.Library.Origins[2].Retargeted, "clips play on the open character", b.Clip, b.Library.Origins)
	b.Timeline.Seek(0.5)
	b.expectTop("as they are", mgl32.Vec3{3, 3, 0})

	b.save("exports/near.glb", post(1))
	b.write("exports/torn.glb", "glTF")
	b.Open([]string{filepath.Join(b.folder, "exports")}, true, nil)
	b.expectError(b.Settle(), "torn.glb")
	b.expect(slices.Equal(b.Library.ClipNames, []string{"slide", "rise", "far"}), "a folder is one list", b.Library.ClipNames)

	b.open(modelfile.Demo).open(filepath.Join(b.folder, "exports/far.glb"))
	b.expect(b.Library.Bare() && strings.Contains(b.Notice.Text, "bare skeleton"), "clips that do not fit", b.Notice)

	giant := demo.Character()
	giant.Meshes, giant.Skeleton.Morphs, giant.Clips = nil, nil, giant.Clips[2:3]
	giant.Clips[0].Tracks = slices.DeleteFunc(giant.Clips[0].Tracks, func(t skeleton.Track) bool { return t.Channel != skeleton.Rotation })
	for i := range giant.Skeleton.Joints {
		rest := &giant.Skeleton.Joints[i].Rest
		rest.Translation = rest.Translation.Mul(2)
	}
	b.open(modelfile.Demo).open(b.save("giant.glb", giant))
	b.expect(b.Library.BuiltIn && strings.Contains(b.Notice.Text, "Retargeted giant.glb"), "retargeting is told", b.Notice)
}

func TestStart(t *testing.T) {
	b := postBench(t)
	half := 0.5
	b.must(b.Begin(Start{Clip: "#1", Time: &half, Hide: []string{"b*e"}, Joint: "top", Crowd: 30}))
	b.expectTop("the clip and the time", mgl32.Vec3{0, 4, 0})
	b.expect(b.Crowds.Population() == 30 && b.Selected() == 3, "the crowd and the joint", b.Crowds.Population(), b.Joint)
	phases := map[float64]bool{}
	for _, c := range append(b.Crowds.Members(0), b.Takes.Active()[0].Character) {
		for play := range c.Playing() {
			phases[play.Time] = true
			b.expect(play.Clip.Name() == "rise" && !c.Shows(0), "each plays the clip and hides the mesh", play.Clip.Name())
		}
	}
	b.expect(len(phases) == 30, "each has its own phase", len(phases))
	b.expectError(b.Begin(Start{Clip: "rose"}), "rise")
	b.expectError(b.Begin(Start{Hide: []string{"vase"}}), "base")
}

func TestAHugeCrowdNeedsNoVertexMemory(t *testing.T) {
	b := newBench(t).open(modelfile.Demo)
	b.Crowds.Gather(4000)
	b.settle()
	b.expect(b.Crowds.Population() == 4000 && b.Stage.Stats().Output.Bytes < 100<<20, "palettes alone", b.Crowds.Population(), b.Stage.Stats().Output)
}

func TestACrowdIsSeenFromTheFront(t *testing.T) {
	for _, count := range []int{10, 100} { // A small one is framed whole.
		var seen [2]mgl32.Vec3
		for i, front := range []mgl32.Vec3{{0, 0, 1}, {0, 0, -1}} {
			b := postBench(t)
			b.Library.Model.Front = front
			b.Crowds.Gather(count)
			b.settle()
			seen[i] = b.View.Lens().Eye()
			b.expect(seen[i].Dot(front) > 0, "the camera is in front", count, front, seen[i])
		}
		turned := mgl32.Vec3{-seen[1].X(), seen[1].Y(), -seen[1].Z()}
		if turned.Sub(seen[0]).Len() > 0.01*turned.Len() {
			t.Errorf("of %d, the cameras are at %v, want one turned half round from the other", count, seen)
		}
	}
}

func TestACrowdHasLevelsAndATakeHasNone(t *testing.T) {
	b := newBench(t).open(modelfile.Demo)
	triangles := func() int64 {
		b.must(b.Export.ExportScreenshot(filepath.Join(b.folder, "a.png"), image.Pt(32, 24)))
		b.settle()
		count, err := b.Stage.GPU.Triangles(0)
		b.must(err)
		return count
	}
	whole := triangles()
	b.Crowds.Gather(30)
	b.settle()
	b.View.Zoom(-10)
	crowd := triangles() - whole
	b.expect(crowd > 0 && crowd <= 29*whole/50, "far away, a crowd has a fiftieth of its triangles", crowd, whole)
}

func TestAWindowGrowsACrowdOnlyWhileFramesAreShort(t *testing.T) {
	b := newBench(t).open(modelfile.Demo)
	b.Paused, b.Hidden = true, b.Library.MeshNames
	b.Crowds.GrowCrowds()
	const grown = 1 + 4*24 // The take, and a crowd that has doubled twice.
	for _, c := range []struct{ asked, slowFrom, want int }{{150, 1000, 150}, {5000, 60, grown}} {
		b.Crowds.Gather(c.asked)
		for b.settle(); b.Busy(); b.settle() {
			took := time.Millisecond
			if b.Crowds.Population() >= c.slowFrom {
				took = time.Second
			}
			b.Crowds.NoteFrame(took)
		}
		b.expect(b.Crowds.Population() == c.want && strings.Contains(b.Notice.Text, "5000") == (c.want < c.asked), "the crowd", b.Crowds.Population(), b.Notice)
	}
	b.must(b.Export.ExportSheet(filepath.Join(b.folder, "all.png"), image.Pt(120, 80)))
	b.Update(0)
	b.expect(b.Crowds.Population() == 5000, "a picture has them all", b.Crowds.Population())
	b.Export.CancelExport()
	b.settle()
	b.expect(b.Crowds.Population() == grown, "the window does not keep them", b.Crowds.Population())
}

func TestParadeKeepsItsFeet(t *testing.T) {
	b := newBench(t).open(modelfile.Demo)
	b.Crowds.Gather(40)
	b.settle()
	walkers, foot := b.Crowds.Members(0), b.Library.Joint("toes.l")
	slowest, last := slices.Repeat([]float32{math.MaxFloat32}, len(walkers)), make([]mgl32.Vec3, len(walkers))
	b.Hidden = b.Library.MeshNames
	for range 40 {
		b.Update(0.03)
		for i, w := range walkers {
			now := w.Joint(foot).Col(3).Vec3()
			slowest[i], last[i] = min(slowest[i], now.Sub(last[i]).Len()/0.03), now
		}
	}
	b.expect(len(walkers) == 39 && slices.Max(slowest) < 0.15, "each foot comes to rest on the ground, while its walker goes at over 1 m/s", slowest)
}
