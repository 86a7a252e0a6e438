package ui

import (
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/session"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// A user works the panels with no window.
type user struct {
	*UI
	t      *testing.T
	copied string
}

func (u *user) Text() (string, error) { return u.copied, nil }
func (u *user) SetText(text string)   { u.copied = text }

// The window is 1280 by 800 points. Few pixels keep a software adapter quick.
const scale = 0.25

var window = image.Pt(320, 200)

func newUser(t *testing.T) *user {
	t.Chdir(t.TempDir())
	gpu := testpath.GPU(t)
	s, err := session.New(gpu, gpu.OnCPU(1), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	u := &user{t: t}
	if u.UI, err = New(s, u); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(u.Close)
	u.send(Move{})
	s.Open([]string{modelfile.Demo}, true, nil)
	if err := s.Settle(); err != nil {
		t.Fatal(err)
	}
	s.Paused, s.Hidden = true, s.Library.MeshNames
	return u
}

func (u *user) frame() {
	if err := u.Update(window, scale, 0.02); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) send(events ...Event) {
	for _, event := range events {
		u.Send(event)
	}
	for len(u.input.queue) > 0 {
		u.frame()
	}
	u.frame()
}

func (u *user) click(at image.Point) {
	u.send(Move(point(at)), Button{Down: true}, Button{})
}

func (u *user) key(chord string) {
	parts := strings.Split(chord, "+")
	held := func(name string) bool { return slices.Contains(parts, name) }
	u.send(Key{parts[len(parts)-1], true, Modifiers{held("Ctrl"), held("Shift"), held("Alt"), held("Super")}}, Key{})
}

func (u *user) write(text string) {
	for _, letter := range text {
		u.Send(Key{Name: strings.ToUpper(string(letter)), Down: true})
		u.Send(Text(letter))
	}
	u.send()
}

func (u *user) expect(ok bool, what string, got ...any) {
	u.t.Helper()
	if !ok {
		u.t.Errorf("%s: got %v", what, got)
	}
}

func TestPanels(t *testing.T) {
	u := newUser(t)
	s := u.s

	u.click(image.Pt(100, 80))
	u.write("sw")
	u.key("Backspace")
	u.expect(u.panels.clipSearch == "s" && len(s.Overlays) == 0, "letters in a field are no commands", u.panels.clipSearch, s.Overlays)
	u.click(image.Pt(100, 113))
	u.expect(s.Clip == "smile", "the first clip that the search leaves", s.Clip)
	u.key("Space")
	u.key("End")
	u.key("Left")
	u.expect(s.Paused && s.Timeline.FrameAt(s.Time) == s.Timeline.FrameAt(3)-1, "the last frame but one", s.Time)

	ruler := u.layout.Ruler
	along := func(share float32) Move {
		return Move{X: float32(ruler.Min.X) + share*float32(ruler.Dx()), Y: float32(ruler.Min.Y + 30)}
	}
	shift := Modifiers{Shift: true}
	u.send(along(2.0/3), Button{0, true, shift}, along(1.0/3), Button{0, false, shift})
	u.expect(s.Range == [2]float64{1, 2}, "a range, dragged backwards", s.Range)

	s.Checks.Findings = []bake.Finding{{ID: "pop", Clip: s.Library.Clip("smile"), Joint: s.Library.Joint("head"), Time: 1.5}}
	u.send(along(0.502), Button{Down: true}, Button{}, Button{Index: 1, Down: true}, Button{Index: 1})
	u.expect(s.Time == 1.5 && s.Joint == "head", "a finding on the timeline", s.Time, s.Joint)
	u.expect(u.copied == "viewer demo --clip=smile --time=1.5 --joint=head", "its command", u.copied)

	u.click(image.Pt(87, 48))
	u.click(image.Pt(20, 80))
	u.expect(len(s.Hidden) == 0, "All, on the tab of meshes", s.Hidden)
	s.Hidden = s.Library.MeshNames

	if err := os.WriteFile("demo.scene.json", []byte("precious"), 0o666); err != nil {
		t.Fatal(err)
	}
	u.key("Ctrl+S")
	u.key("Enter")
	kept, _ := os.ReadFile("demo.scene.json")
	u.expect(string(kept) == "precious", "saving over a file warns first", u.picker.problem)
	u.key("Enter")
	u.expect(filepath.Base(s.Path) == "demo.scene.json", "and then saves", s.Path, u.picker.problem)

	distance := s.Camera.Distance
	u.send(Move(point(u.layout.Viewport.Min.Add(image.Pt(50, 50)))), Wheel(3), Key{"S", true, Modifiers{Ctrl: true}}, Key{})
	saved, err := scene.Read(s.Path)
	u.expect(err == nil && saved.Camera.Distance < distance, "events that come together act in order", saved.Camera, err)

	u.key("Z")
	u.click(u.layout.Viewport.Max.Sub(image.Pt(90, 90)))
	u.send(Drop{s.Path})
	u.expect(u.dialogs.unsaved != nil && s.Loader.Loading == "", "dropping a scene on an unsaved zone asks", s.Zones.Draft())
	u.key("Escape")
	u.send(Close{})
	u.key("Enter")
	u.expect(!u.Quit && s.Notice.Error, "a zone that cannot be saved stops the quit", s.Notice)
	u.key("Escape")
	u.send(Close{})
	u.expect(u.Quit, "with nothing to lose it quits at once")
}

// ImGui's assertions are panics, so this shows that no page breaks its rules, whatever is clicked.
func TestRandomUse(t *testing.T) {
	u, random := newUser(t), rand.New(rand.NewPCG(1, 2))
	var keys []string
	for _, c := range u.commands() {
		if c.menu != "File" {
			keys = append(keys, c.keys...)
		}
	}
	within := func(area image.Rectangle) image.Point {
		return area.Min.Add(image.Pt(random.IntN(area.Dx()), random.IntN(min(area.Dy(), 300))))
	}
	for _, page := range []string{"Joints", "Pose", "Blend", "Checks", "Graph", "Crowd", "Clips", "Stats"} {
		for range 2 {
			u.panels.show, u.s.Crowd, u.s.Paused = page, min(u.s.Crowd, 3), true
			u.key("Escape")
			u.key(keys[random.IntN(len(keys))])
			for _, area := range []image.Rectangle{u.layout.Left, u.layout.Right, u.layout.Viewport, u.layout.Timeline} {
				u.click(within(area))
				u.s.Crowd = min(u.s.Crowd, 3)
			}
		}
	}
	for _, size := range []image.Point{{1, 1}, {3, 200}, {200, 3}} {
		for _, scale := range []float32{1, 2} {
			if err := u.Update(size, scale, 0); err != nil {
				t.Errorf("at %v: %v", size, err)
			}
		}
	}
}

func TestFFramesTheSelectedJoint(t *testing.T) {
	u := newUser(t)
	s := u.s
	s.Joint = "hand.l"
	u.key("Shift+F")
	whole := s.Camera
	u.key("F")
	hand, _ := s.View.Project(s.Takes.JointPosition(s.Selected()))
	elbow, _ := s.View.Project(s.Takes.JointPosition(s.Library.Model.Skeleton.Joints[s.Selected()].Parent))
	u.expect(hand.Sub(s.Size.Mul(0.5)).Len() < 1 && s.Camera.Distance < whole.Distance/2, "the hand is in the middle, and close", hand, s.Camera)
	u.expect(elbow.Sub(hand).Len() < s.Size.Y()/2, "the elbow is in sight", elbow)
	u.key("Escape")
	u.key("F")
	u.expect(s.Camera == whole, "with no joint, all is framed", s.Camera, whole)
}

func TestEulerDegrees(t *testing.T) {
	for _, want := range []mgl32.Vec3{{10, 20, 30}, {-170, -80, 100}, {40, 90, 0}} {
		q := mgl32.QuatIdent()
		for axis, degrees := range want {
			var about mgl32.Vec3
			about[axis] = 1
			q = mgl32.QuatRotate(mgl32.DegToRad(degrees), about).Mul(q)
		}
		if got := space.Euler(q); got.Sub(want).Len() > 0.05 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestTheJointTreeIndentsOnlyAtForks(t *testing.T) {
	var tree skeleton.Skeleton
	for _, parent := range []int{-1, 0, 1, 2, 1, 3} {
		tree.Joints = append(tree.Joints, skeleton.Joint{Parent: parent})
	}
	want := []jointRow{{0, 0, false, true}, {1, 0, true, true}, {2, 1, false, true}, {3, 1, true, true}, {5, 1, true, false}, {4, 1, false, false}}
	if got := jointRows(&tree, func(int) bool { return false }); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := jointRows(&tree, func(joint int) bool { return joint == 2 }); !slices.Equal(got, slices.Delete(want, 3, 5)) {
		t.Errorf("with a chain closed, got %v", got)
	}
	if got := namespace([]string{"Armature", "mixamorig:Hips", "mixamorig:Spine"}); got != "mixamorig:" {
		t.Errorf("the namespace is %q", got)
	}
}

func TestMorphsAreFoundSetAndReset(t *testing.T) {
	u := newUser(t)
	u.panels.morphSearch = "JAW"
	u.frame()
	bar := image.Pt(u.layout.Right.Max.X-20, 274)
	u.click(bar)
	u.expect(len(u.s.Morphs) == 1 && u.s.Morphs["jaw"] > 0.9, "the only bar that the search leaves", u.s.Morphs)
	u.send(Button{Index: 1, Down: true}, Button{Index: 1})
	u.expect(len(u.s.Morphs) == 0, "a right click resets it", u.s.Morphs)
	u.s.Morphs["blink"] = 1
	u.click(bar.Sub(image.Pt(0, 59)))
	u.expect(len(u.s.Morphs) == 0, "Reset, beside the heading", u.s.Morphs)
}

func TestLongNamesKeepBothEnds(t *testing.T) {
	u := newUser(t)
	const name = "2H_Melee_Attack_Slice_Diagonal_Left"
	short := shortened(name, 150)
	u.expect(strings.HasPrefix(short, "2H") && strings.HasSuffix(short, "_Left") && textWidth(short) <= 150, "a long name", short)
	short = shortened("mixamorig:LeftHandIndex1", 130)
	u.expect(short == "…LeftHandIndex1", "a namespace goes first", short)
	u.expect(shortened(name, 900) == name && shortened("é", 0) == "…", "with all the room, and none", shortened("é", 0))
}

// A source that does not fit is shown with no clip.
func TestAFadeOutlivesItsClip(t *testing.T) {
	u := newUser(t)
	u.s.Timeline.FadeTo("run")
	u.s.Clip, u.panels.show = "", "Blend"
	for range 3 {
		u.frame()
	}
	u.expect(u.s.Fade.To == "run", "the fade stays", u.s.Fade)
}
