package main

import (
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/ui"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/skeleton"
)

const sceneName = "test.scene.json"

// saved sends what should save the scene, and reads that.
func (d *display) saved(args ...any) (file scene.File) {
	d.Helper()
	path := filepath.Join(d.folder, sceneName)
	_ = os.Remove(path)
	d.send(args...)
	d.await("the scene to be saved", func() bool { _, err := os.Stat(path); return err == nil })
	file, err := scene.Read(path)
	d.must(err)
	return file
}

func pixelOf(point mgl32.Vec3, file scene.File, view image.Rectangle) image.Point {
	p := mgl32.TransformCoordinate(point, render.Camera(file.Camera).ViewProjection(float32(view.Dx())/float32(view.Dy())))
	return view.Min.Add(image.Pt(int((1+p.X())/2*float32(view.Dx())), int((1-p.Y())/2*float32(view.Dy()))))
}

func around(p image.Point, reach int) image.Rectangle { return image.Rectangle{p, p}.Inset(-reach) }

// TestWindow uses the real window as an animator would, with real key and mouse events.
func TestWindow(t *testing.T) {
	testpath.GPU(t)
	d := newDisplay(t)
	d.must(os.WriteFile(filepath.Join(d.folder, "walk.json"), []byte(`{"files": ["demo"], "clip": "walk", "paused": true, "inPlace": true}`), 0o666))
	d.start("--size", "760x520", "--ui-scale", "1", "--time", "0")
	layout := ui.NewLayout(image.Pt(760, 520))
	view := layout.Viewport
	d.await("the character", func() bool { return warmPixels(d.screen(), view) > 500 })

	// Open a scene through the picker, and scrub to the middle of its clip.
	d.send("key", "ctrl+o", "type", "--delay", "0", "walk.json")
	d.send("key", "Return")
	d.awaitTitle("walk.json - demo - Sinew")
	ruler := layout.Ruler
	d.send("mousemove", ruler.Min.X+60, ruler.Min.Y+8, "mousedown", 1, "mousemove", (ruler.Min.X+ruler.Max.X)/2, ruler.Min.Y+8, "mouseup", 1)
	d.send("key", "ctrl+shift+s", "type", "--delay", "0", "test")
	file := d.saved("key", "Return")
	if file.Clip != "walk" || file.Time != 0.5 || !file.Paused {
		t.Fatalf("after scrubbing, the scene has %q at %v", file.Clip, file.Time)
	}

	// Pick the left knee, which gets an orange dot.
	model := demo.Character()
	walk, _ := model.Clip("walk")
	pose := skeleton.NewPose(model, 0)
	pose.Sample(walk.InPlace(0, skeleton.AxisX|skeleton.AxisZ), 0.5)
	joint, _ := model.Skeleton.Find("shin.l")
	knee := pixelOf(pose.Matrices[joint].Col(3).Vec3(), file, view)
	d.click(knee)
	d.await("the picked joint to show", func() bool {
		return countPixels(d.screen(), around(knee, 3), func(c color.RGBA) bool { return c == color.RGBA{255, 176, 64, 255} }) > 20
	})

	// From above, draw a zone to the character's right, and apply it.
	file = d.saved("mousemove", knee.X, knee.Y, "key", "3", "click", "--repeat", 14, "--delay", 0, 5, "key", "ctrl+s")
	corners := []mgl32.Vec3{{1, 0, -1.5}, {4, 0, -1.5}, {4, 0, 1.5}, {1, 0, 1.5}}
	zone := image.Rectangle{pixelOf(corners[0], file, view), pixelOf(corners[2], file, view)}
	if file.Joint != "shin.l" || !zone.In(view) {
		t.Fatalf("the scene has the joint %q, and room for a zone at %v in %v", file.Joint, zone, view)
	}
	d.send("key", "z")
	for _, corner := range corners {
		d.click(pixelOf(corner, file, view))
	}
	file = d.saved("key", "Return", "ctrl+s")
	if len(file.Zones) != 1 || len(file.Zones[0].Nodes) != 4 || file.Zones[0].Nodes[2].Sub(corners[2]).Len() > 0.1 {
		t.Fatalf("the zones are %+v", file.Zones)
	}
	green := func(c color.RGBA) bool { return c.G > c.R+25 && c.G > c.B }
	filled := func() bool { s := d.screen(); return countPixels(s, zone, green) > 100 && warmPixels(s, zone) > 5 }
	d.await("the zone to fill", filled)

	if file = d.saved("key", "ctrl+z", "ctrl+s"); len(file.Zones) != 0 {
		t.Fatalf("after undoing, the zones are %+v", file.Zones)
	}
	d.await("the zone to go", func() bool { s := d.screen(); return countPixels(s, zone, green)+warmPixels(s, zone) == 0 })

	// Paused and untouched, it sleeps.
	d.await("it to rest", d.resting)

	// Hide it, shrink it to nothing and enlarge it.
	d.send("windowunmap", "--sync", d.window, "windowmap", "--sync", d.window, "windowsize", "--sync", d.window, 1, 1)
	time.Sleep(200 * time.Millisecond)
	d.send("windowsize", "--sync", d.window, 1000, 640, "windowfocus", "--sync", d.window)
	view = ui.NewLayout(image.Pt(1000, 640)).Viewport
	d.await("the viewport to grow", func() bool {
		return countPixels(d.screen(), around(view.Max, 4), func(c color.RGBA) bool { return math.Abs(float64(c.B)-110) < 25 }) == 16
	})

	// With a zone unsaved, quitting asks: first cancel, and then save.
	d.send("key", "ctrl+shift+z", "ctrl+q", "Escape")
	d.awaitTitle("*" + sceneName + " - demo - Sinew")
	if file = d.saved("key", "ctrl+q", "Return"); len(file.Zones) != 1 {
		t.Errorf("on quitting, the zones are %+v", file.Zones)
	}
	d.await("it to quit", d.ended)
	if !d.viewer.ProcessState.Success() || strings.Contains(d.output.String(), "panic") || len(d.recoveryFiles()) > 0 {
		t.Errorf("it ended with %v, and left %v:\n%s", d.viewer.ProcessState, d.recoveryFiles(), &d.output)
	}
}
