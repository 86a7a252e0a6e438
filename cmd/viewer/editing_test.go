package main

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/ui"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/recipe"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// TestFinishingAClip takes a raw capture to a game's cycle in the real window.
func TestFinishingAClip(t *testing.T) {
	testpath.GPU(t)
	d := newDisplay(t)
	path := func(name string) string { return filepath.Join(d.folder, name) }
	read := func(path string) []byte {
		data, err := os.ReadFile(path)
		d.must(err)
		return data
	}
	character := demo.Character()
	character.Clips = nil
	_, err := asset.Save(path("hero.glb"), character)
	d.must(err)
	d.must(os.WriteFile(path("take.bvh"), read("../../docs/testdata/take.bvh"), 0o666))
	capture, err := asset.Open(path("take.bvh"))
	d.must(err)

	d.start("--size", "560x400", "--ui-scale", "1", "--time", "0")
	enter := func(key, text string) {
		d.send("key", key, "type", "--delay", "0", text)
		d.send("key", "Return")
	}
	ruler := ui.NewLayout(image.Pt(560, 400)).Ruler
	x := func(share float64) int { return ruler.Min.X + int(math.Round(share*float64(ruler.Dx()))) }
	enter("ctrl+o", "hero.glb")
	d.awaitTitle("hero.glb - Sinew")
	enter("ctrl+o", "take.bvh")
	d.await("the capture's timeline", func() bool {
		return countPixels(d.screen(), ruler, func(c color.RGBA) bool { return c == color.RGBA{128, 178, 255, 255} }) > 50
	})

	// Frames 34 to 65 are one stride.
	frames, y := 30*capture.Model.Clips[0].Duration, ruler.Max.Y-4
	d.send("key", "space", "keydown", "shift", "mousemove", x(34/frames), y, "mousedown", 1, "mousemove", x(65/frames), y, "mouseup", 1, "keyup", "shift", "key", "c")
	d.awaitTitle("*hero.glb - Sinew")
	enter("F2", "walk")
	d.send("key", "shift+l", "shift+o", "shift+p", "shift+r", "m")

	// Add an event to the copy at frame 10, and drag it to 20. Undo and redo both, and delete the copy by mistake.
	d.click(image.Pt(x(10.0/31), y))
	enter("e", "dust")
	y = ruler.Min.Y + 30
	d.send("mousemove", x(10.0/31), y, "mousedown", 1, "mousemove", x(20.0/31), y, "mouseup", 1)
	d.send("key", "ctrl+z", "ctrl+z", "ctrl+shift+z", "ctrl+shift+z", "shift+Delete", "ctrl+z")
	enter("ctrl+e", "done")
	enter("ctrl+r", "done")
	d.send("key", "ctrl+q")
	d.await("it to quit with nothing to ask", d.ended)

	saved, err := asset.Open(path("done.glb"))
	d.must(err)
	model := saved.Model
	if len(model.Clips) != 2 || model.Clips[0].Name != "walk" || model.Clips[1].Name != "walk mirrored" || math.Abs(30*model.Clips[1].Duration-31) > 0.01 {
		t.Fatalf("the clips are %+v", model.Clips)
	}
	if events := model.Clips[1].Events; len(events) != 1 || events[0].Name != "dust" || math.Abs(30*events[0].Time-20) > 0.01 {
		t.Errorf("the copy's events are %+v", events)
	}
	joint := func(clip int, time float64, name string) mgl32.Vec3 {
		index, err := model.Skeleton.Find(name)
		d.must(err)
		pose := skeleton.NewPose(model, 0)
		pose.Sample(model.Clips[clip], time)
		return pose.Matrices[index].Col(3).Vec3()
	}
	if end := joint(0, 2, "root"); end.Z() < 0.8 || mgl32.Abs(end.X()) > 0.05 {
		t.Errorf("after a stride, the root is at %v", end)
	}
	if left, right := joint(0, 0.3, "foot.l"), joint(1, 0.3, "foot.r"); left.Sub(mgl32.Vec3{-right.X(), right.Y(), right.Z()}).Len() > 0.01 {
		t.Errorf("the left foot is at %v, and the copy's right at %v", left, right)
	}
	findings, err := bake.Check(model, bake.CheckOptions{})
	d.must(err)
	for _, f := range findings {
		if f.ID == "loop-seam" || f.ID == "foot-slide" {
			t.Errorf("the check finds %+v", f)
		}
	}

	r, err := recipe.Load(path("done.recipe.json"))
	d.must(err)
	r.Instead = path("built.glb")
	built, err := r.Build(t.Context())
	d.must(err)
	_, err = built.Save()
	d.must(err)
	if !bytes.Equal(read(path("built.glb")), read(path("done.glb"))) {
		t.Errorf("the recipe builds other bytes:\n%s", read(r.Path))
	}
}
