package ui

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/inkyblackness/imgui-go/v4"
)

// openLongTake opens 3,001 frames at 30 a second, which are still but for a twitch in frame 1777.
func (u *user) openLongTake() {
	text := "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 3001\n"
	text += fmt.Sprintf("Frame Time: %.9f\n", 1.0/30) + strings.Repeat("0 0 0\n", 1777) + "0 40 0\n" + strings.Repeat("0 0 0\n", 1223)
	if err := os.WriteFile("long.bvh", []byte(text), 0o600); err != nil {
		u.t.Fatal(err)
	}
	u.s.Open([]string{"long.bvh"}, true, nil)
	if err := u.s.Settle(); err != nil {
		u.t.Fatal(err)
	}
	u.s.Timeline.Seek(0)
	u.frame()
}

// atFrame returns a frame's place on the ruler, some way down it.
func (u *user) atFrame(frame int, down float32) Move {
	r := u.ruler()
	return Move{X: r.x(float64(frame) / r.rate), Y: r.from.Y + down}
}

func TestALongTakeIsCutToTheFrame(t *testing.T) {
	u := newUser(t)
	u.openLongTake()
	s := u.s
	ends := func() [2]int { return [2]int{s.Timeline.FrameAt(s.Range[0]), s.Timeline.FrameAt(s.Range[1])} }

	pointer := Move{X: 754, Y: u.ruler().from.Y + 30}
	before := u.ruler().seconds(pointer.X)
	u.send(pointer, Wheel(14))
	after, perFrame := u.ruler().seconds(pointer.X), u.atFrame(1, 0).X-u.atFrame(0, 0).X
	u.expect(math.Abs(after-before) < 1e-6 && perFrame > 20, "the wheel zooms about the pointer", before, after, perFrame)
	u.send(u.atFrame(1777, 30), Button{Down: true}, Button{}, Text('['), u.atFrame(1790, 30), Button{Down: true}, Button{}, Text(']'))
	u.expect(ends() == [2]int{1777, 1790}, "brackets put the range's ends at the playhead", ends())
	u.send(u.atFrame(1777, 10), Button{Down: true}, u.atFrame(1771, 10), Button{})
	u.expect(ends() == [2]int{1771, 1790} && s.Timeline.FrameAt(s.Time) == 1771, "dragging an end shows its pose", ends(), s.Time)
	u.send(u.atFrame(1790, 10), Button{Down: true}, u.atFrame(1760, 10), Button{})
	u.expect(ends() == [2]int{1771, 1772}, "an end stops short of the other", ends())

	grabbed := u.atFrame(1780, 30)
	u.send(grabbed, Button{Index: 1, Down: true}, Move{X: grabbed.X - 300, Y: grabbed.Y}, Button{Index: 1})
	u.expect(math.Abs(float64(u.atFrame(1780, 0).X-grabbed.X+300)) < 1 && s.Timeline.FrameAt(s.Time) == 1772, "a right drag pans", u.ruler(), s.Time)
	s.Timeline.Seek(10)
	u.frame()
	u.expect(u.ruler().shows(10) && u.ruler().span() < 2, "the view follows a jump", u.ruler())
	start := u.ruler().start
	u.send(grabbed, Button{Down: true}, Move{X: 1279, Y: grabbed.Y}, Button{})
	u.expect(u.ruler().start > start, "scrubbing past the edge scrolls", u.ruler())

	u.key("A")
	u.expect(u.ruler().shows(59.05) && math.Abs(u.ruler().span()*30-fewestFrames) < 1e-6, "A fits the range", u.ruler())
	u.key("A")
	u.expect(u.ruler().span() == s.Timeline.Length(), "and then all", u.ruler())

	s.Joint = "hips"
	highest := float32(0)
	u.takeCurves()[0][0].trace(u.ruler(), func(v float32) float32 { return v }, func(a, b imgui.Vec2) { highest = max(highest, a.Y, b.Y) })
	u.expect(math.Abs(float64(highest)-40) < 0.01, "one frame's twitch shows in the whole take", highest)
}

func TestCurvesOfTwoTakes(t *testing.T) {
	u := newUser(t)
	s := u.s
	s.Clip, s.Compare, s.Joint = "walk", "run", "shin.l"
	u.frame()
	for i, curves := range u.takeCurves() {
		clip := u.takeClips()[i]
		times := curves[0].times
		u.expect(len(curves) == 3 && times[len(times)-1] == float32(clip.Duration), "the curves of "+clip.Name, len(curves))
	}
	u.click(u.layout.Ruler.Min.Add(image.Pt(12, marksEnd+8)))
	u.expect(slices.Equal(u.panels.curves.hidden, []string{"X"}), "a click in the legend hides a curve", u.panels.curves.hidden)
	s.Clip, s.Compare, s.Joint, u.panels.morphSearch = "smile", "", "", "SMI"
	curves := u.takeCurves()[0]
	u.expect(len(curves) == 1 && curves[0].name == "smile", "with no joint, the morphs that the search finds", len(curves))
}

func TestPanelsRememberTheirSizes(t *testing.T) {
	sample, _ := filepath.Abs("../../../../testdata/panels-v1.json")
	u := newUser(t)
	u.RememberSizes(sample)
	u.expect(u.sizes == sizes{Left: 320, Right: 280, Timeline: 260, Graph: 420}, "the sample", u.sizes, u.s.Notice)

	path := filepath.Join("new folder", "panels.json")
	u.RememberSizes(path)
	u.frame()
	drag := func(from, to image.Point) { u.send(Move(point(from)), Button{Down: true}, Move(point(to)), Button{}) }
	drag(image.Pt(u.layout.Left.Max.X, 300), image.Pt(400, 300))
	drag(image.Pt(u.layout.Right.Min.X, 300), image.Pt(1279, 300))
	drag(image.Pt(600, u.layout.Timeline.Min.Y), image.Pt(600, 500))
	u.sizes = sizes{}
	u.RememberSizes(path)
	u.frame()
	u.expect(u.layout.Viewport == image.Rect(400, menuHeight+toolbarHeight, 1160, 500), "the viewport, after reading the sizes back", u.layout.Viewport)
	small := u.sizes.layout(image.Pt(500, 400), 0).Viewport
	u.expect(small.Dx() >= 100 && small.Dy() >= 80, "a small window keeps a viewport", small)
	u.send(Move{X: 400, Y: 300}, Button{Down: true}, Button{}, Button{Down: true}, Button{})
	u.expect(u.sizes.Left == 0, "a double click resets", u.sizes)

	const newer = `{"version": 2}`
	if err := os.WriteFile("newer.json", []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	u.sizesFile = ""
	u.RememberSizes("newer.json")
	u.keepSizes()
	kept, _ := os.ReadFile("newer.json")
	u.expect(u.s.Notice.Error && string(kept) == newer, "a file from a later viewer is reported, and kept", u.s.Notice, string(kept))
}
