package session

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/zones"
	"github.com/sinew/sinew/icon"
)

var (
	square = []mgl32.Vec3{{10, 0, 0}, {30, 0, 0}, {30, 0, 20}, {10, 0, 20}}
	about  = cmpopts.EquateApprox(0, 1e-3)
)

func zoneBench(t *testing.T) *bench {
	b := postBench(t)
	b.Paused, b.Camera = true, scene.Camera{Pitch: 1.2, Distance: 150}
	return b
}

func (b *bench) draw(nodes ...mgl32.Vec3) {
	b.t.Helper()
	b.must(b.Zones.DrawZone())
	for _, node := range nodes {
		b.click(node)
	}
}

func (b *bench) do(action func() error) {
	b.t.Helper()
	b.must(action())
	b.settle()
}

func (b *bench) expectZones(what string, want ...[]mgl32.Vec3) {
	b.t.Helper()
	var got [][]mgl32.Vec3
	for _, area := range b.Zones.Areas() {
		got = append(got, area.Geometry.Vertices)
	}
	b.expect(cmp.Equal(got, want, about), what, got)
}

func TestZonesApplyUndoAndRedo(t *testing.T) {
	b := zoneBench(t)
	b.draw(append(slices.Clone(square), mgl32.Vec3{0, 0, 9})...)
	b.do(b.Undo)
	spots, _ := b.Crowds.DraftSpots()
	b.expect(len(spots) > 10 && b.Crowds.Population() == 1 && b.Unsaved(), "a preview spawns nobody", len(spots), b.Crowds.Population())
	b.do(b.Zones.ApplyZone)
	b.expectZones("the zone, less the corner that was undone", square)
	b.expect(b.Crowds.ZonePopulation(1) == len(spots), "it fills as the preview said", b.Crowds.ZonePopulation(1))
	for _, c := range b.Crowds.Members(1) {
		at := c.Placement().Col(3)
		b.expect(at.X() > 9.99 && at.X() < 30.01 && at.Z() > -0.01 && at.Z() < 20.01, "a character is inside", at)
	}

	b.click(mgl32.Vec3{20, 0, 10})
	b.drag(square[0], mgl32.Vec3{5, 0, 0})
	b.do(b.Zones.CancelZone)
	b.expectZones("cancelling", square)

	b.click(mgl32.Vec3{20, 0, 10})
	b.drag(mgl32.Vec3{20, 0, 0}, mgl32.Vec3{20, 0, -9})
	b.drag(mgl32.Vec3{20, 0, 10}, mgl32.Vec3{21, 0, 10})
	b.expectError(b.Zones.DrawZone(), "apply or cancel")
	b.do(b.Zones.ApplyZone)
	house := []mgl32.Vec3{{11, 0, 0}, {21, 0, -9}, {31, 0, 0}, {31, 0, 20}, {11, 0, 20}}
	b.expectZones("an edge split, and the whole moved", house)
	b.must(b.Zones.EditZone(1))
	b.do(b.Zones.DeleteZone)

	history := [][][]mgl32.Vec3{nil, {square}, {house}, nil}
	for i := 2; i >= 0; i-- {
		b.do(b.Undo)
		b.expectZones("undoing", history[i]...)
	}
	b.expect(!b.Unsaved() && b.Crowds.Population() == 1, "all is undone", b.Crowds.Population())
	b.do(b.Redo)
	b.expect(b.Crowds.ZonePopulation(1) == len(spots), "the same crowd comes back", b.Crowds.ZonePopulation(1))
	for _, want := range history[2:] {
		b.do(b.Redo)
		b.expectZones("redoing", want...)
	}
}

func (b *bench) icons(kind icon.Kind) []icon.Cluster {
	b.Update(1)
	b.Update(1)
	return slices.DeleteFunc(b.Icons(), func(c icon.Cluster) bool { return c.Icon.Kind != kind })
}

func TestACrossedZoneStaysAPreview(t *testing.T) {
	b := zoneBench(t)
	b.draw(square[0], square[2], square[1], square[3])
	b.expectError(b.Zones.ApplyZone(), "crosses itself")
	faults := b.icons(zones.FaultIcon)
	b.expect(len(faults) == 1 && faults[0].Icon.Location.Sub(mgl32.Vec3{20, 0, 10}).Len() < 0.01, "an icon marks the crossing", faults)
	b.drag(square[1], mgl32.Vec3{20, 0, 30})
	b.do(b.Zones.ApplyZone)
	b.expect(len(b.icons(zones.FaultIcon)) == 0 && b.Crowds.ZonePopulation(1) > 0, "once it is mended it applies")

	b.draw(mgl32.Vec3{-10, 0, 0}, mgl32.Vec3{-30, 0, 0}, mgl32.Vec3{-30, 0, 20})
	b.do(b.Zones.ApplyZone)
	apart := b.icons(zones.ZoneIcon)
	b.View.Zoom(-25)
	merged := b.icons(zones.ZoneIcon)
	b.expect(len(apart) == 2 && len(merged) == 1 && merged[0].Count == 2, "icons cluster as the camera pulls back", apart, merged)
}

func TestScenesMoveWithTheirFolder(t *testing.T) {
	b := zoneBench(t)
	b.draw(square...)
	b.Zones.Draft().Model, b.Zones.Draft().Clips = b.save("guests/other.glb", post(1)), []string{"rise"}
	b.do(b.Zones.ApplyZone)
	b.Timeline.Seek(0.5)
	b.Layers, b.Joint, b.Overlays = []scene.Layer{{Clip: "rise", Weight: 0.5}}, "top", []string{scene.Trails}
	b.expectError(b.Save(filepath.Join(b.folder, "no/such.json")), "such.json")
	b.expect(b.Unsaved() && b.Path == "", "a failed save saves nothing")
	b.must(b.Save(b.write("scenes/yard.json", "")))
	b.expect(!b.Unsaved(), "it is saved")

	c := newBench(t)
	moved := filepath.Join(c.folder, "moved")
	c.must(os.Rename(b.folder, moved))
	c.open(filepath.Join(moved, "scenes/yard.json"))
	want := b.Clone()
	want.Files = []string{filepath.Join(moved, "post.glb")}
	c.expect(cmp.Equal(c.Scene, want, cmpopts.EquateEmpty()), "the scene", cmp.Diff(want, c.Scene, cmpopts.EquateEmpty()))
	c.expectZones("its zone", square)
	c.expect(c.Crowds.Population() == b.Crowds.Population() && c.Crowds.Population() > 10 && !c.Unsaved(), "its crowd", c.Crowds.Population())
	c.expectTop("its pose", mgl32.Vec3{1, 3.5, 0})

	c.open(c.write("short.json", `{"files": ["moved/post.glb"], "zones": [{"density": 1, "nodes": [[10, 0, 0], [30, 0, 0], [30, 0, 20], [10, 0, 20]]}]}`))
	middle := c.place(mgl32.Vec3{20, 0, 10})
	c.expect(middle.Sub(c.Size.Mul(0.5)).Len() < 200, "a scene with no camera frames its crowds", middle)

	for text, want := range map[string]string{
		`{"files": ["demo"], "version": 3}`:       "version",
		`{"files": []}`:                           "one or more files",
		`{"files": ["gone.glb"]}`:                 "gone.glb",
		`{"files": ["demo"], "crowd": -1}`:        "crowd",
		`{"files": ["demo"], "pose": "bound"}`:    `"bind"`,
		`{"files": ["demo"], "overlays": ["no"]}`: "overlays",
		`{"files": ["demo"], "zo`:                 "bad.json",
		`{"files": ["moved/post.glb"], "zones": [{"density": 1, "nodes": [[0, 0, 0]]}]}`: "zones[0]",
	} {
		c.Open([]string{c.write("bad.json", text)}, false, nil)
		c.expectError(c.Settle(), want)
		c.expectZones("a bad scene changes nothing", square)
	}
}
