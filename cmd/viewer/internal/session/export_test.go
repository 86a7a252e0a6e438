package session

import (
	"image"
	"image/draw"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/zones"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/render"
)

func (b *bench) file(name string) *os.File {
	file, err := os.Open(filepath.Join(b.folder, name))
	b.must(err)
	b.t.Cleanup(func() { file.Close() })
	return file
}

// middle returns the mean X of the white sail within an area, from its left.
func middle(picture image.Image, area image.Rectangle) int {
	sum, count := 0, 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if r, _, _, _ := picture.At(x, y).RGBA(); r > 0xb000 {
				sum, count = sum+x-area.Min.X, count+1
			}
		}
	}
	return sum / max(count, 1)
}

func TestPictureExports(t *testing.T) {
	b, size := postBench(t), image.Pt(80, 60)
	b.Timeline.Seek(0.5)
	b.Speed = 5
	// The picture is 8 m wide, so the sail slides from pixel 40 to 60.
	b.Camera = scene.Camera{Target: mgl32.Vec3{0, 1.5, 0}, Distance: 3, FieldOfView: mgl32.DegToRad(90), Orthographic: true}
	b.do(func() error { return b.Export.ExportScreenshot(filepath.Join(b.folder, "a.png"), size) })
	b.do(func() error { return b.Export.ExportGIF(filepath.Join(b.folder, "a.gif"), size) })
	b.do(func() error {
		return b.Export.ExportSheet(filepath.Join(b.folder, "sheet.png"), image.Pt(6*84+4, 2*84+4))
	})
	b.expect(b.Time == 0.5, "exports put the time back", b.Time)
	expectAt := func(what string, picture image.Image, area image.Rectangle, want int) {
		got := middle(picture, area)
		b.expect(got >= want-1 && got <= want, what, got, "want", want)
	}

	still, err := png.Decode(b.file("a.png"))
	b.must(err)
	expectAt("the screenshot", still, still.Bounds(), 50)

	loop, err := gif.DecodeAll(b.file("a.gif"))
	b.must(err)
	b.expect(slices.Equal(loop.Delay, []int{4, 4, 4, 4, 4}), "a fifth of a second", loop.Delay)
	shown := image.NewRGBA(still.Bounds())
	for i, frame := range loop.Image {
		draw.Draw(shown, shown.Rect, frame, image.Point{}, draw.Over)
		expectAt("a frame of the GIF", shown, shown.Rect, 40+4*i)
	}

	sheet, err := png.Decode(b.file("sheet.png"))
	b.must(err)
	expectAt("the sheet's first", sheet, still.Bounds().Add(image.Pt(4, 4)), 40)
	expectAt("the sheet's last", sheet, still.Bounds().Add(image.Pt(4+5*84, 4+84)), 60)

	b.must(b.Export.ExportGIF(filepath.Join(b.folder, "never.gif"), size))
	b.Update(0)
	b.Export.CancelExport()
	b.settle()
	_, err = os.Stat(filepath.Join(b.folder, "never.gif"))
	b.expect(err != nil && b.Time == 0.5, "a cancelled export writes nothing")
	b.must(b.Export.ExportScreenshot(filepath.Join(b.folder, "no/such.png"), size))
	b.expectError(b.Settle(), "such.png")
}

func TestAnExportStopsWhenTheModelChanges(t *testing.T) {
	b := postBench(t)
	path := filepath.Join(b.folder, "a.gif")
	b.must(b.Export.ExportGIF(path, image.Pt(80, 60)))
	b.Update(0)
	b.must(b.setLibrary(b.Library))
	b.expectError(b.Settle(), "export again")
	_, err := os.Stat(path)
	b.expect(err != nil, "it writes nothing")
}

func TestPoseExports(t *testing.T) {
	b := postBench(t)
	b.Timeline.Play("rise")
	b.Timeline.Seek(0.5)
	b.settle()
	posePath, restPath := filepath.Join(b.folder, "pose.json"), filepath.Join(b.folder, "rest.glb")
	b.Export.ExportPose(posePath)
	b.Export.ExportRest(restPath)
	b.settle()
	pose, err := asset.LoadPose(posePath, b.Library.Model)
	b.must(err)
	b.expect(pose.Locals[3].Translation == mgl32.Vec3{0, 2, 0}, "the pose", pose.Locals[3])
	b.open(restPath).Pose = scene.Rest
	b.expectTop("the new rest pose", mgl32.Vec3{0, 4, 0})

	b.Library.Model.Clips[0].Tracks = nil
	b.Export.ExportRest(restPath)
	b.settle()
	b.expect(strings.Contains(b.Notice.Text, "left out"), "what the file could not hold is told", b.Notice)
}

func TestFindings(t *testing.T) {
	b, model := newBench(t), post(0)
	model.Clips[1].Name = "it's $(odd)"
	b.Checks.On, b.Overlays = true, []string{scene.Findings}
	b.open(b.save("my post.glb", model))
	b.Checks.Findings = append(b.Checks.Findings[:0], bake.Finding{Clip: 1, Joint: 3, Time: 0.25, Severity: bake.Error})
	b.expect(len(b.icons(zones.FindingIcon)) == 0, "another clip's finding has no icon")
	b.Checks.GoTo(b.Checks.Findings[0])
	b.View.Frame()
	icons := b.icons(zones.FindingIcon)
	b.expect(b.Joint == "top" && len(icons) == 1 && icons[0].Screen.Sub(b.place(mgl32.Vec3{0, 3.5, 0})).Len() < 1, "the icon is on its joint, at its time", icons)

	t.Chdir(b.folder)
	if want := `viewer './my post.glb' --clip='it'\''s $(odd)' --time=0.25 --joint=top`; runtime.GOOS != "windows" {
		b.expect(b.Checks.Command(b.Checks.Findings[0]) == want, "the command", b.Checks.Command(b.Checks.Findings[0]))
	}

	model.Clips[0].Tracks[0].Times, model.Clips[0].Tracks[0].Values = []float32{0, 0.5, 0.52, 1}, []float32{0, 0, 0, 0, 0, 0, 9, 0, 0, 9, 0, 0}
	b.open(b.save("pop.glb", model))
	want, _ := bake.Check(b.Library.Model, bake.CheckOptions{})
	b.expect(len(want) > 0 && slices.Equal(b.Checks.Findings, want), "a file's findings are those of the check", b.Checks.Findings, want)
}

func TestOverlays(t *testing.T) {
	b := postBench(t)
	b.Timeline.Seek(0.5)
	// Each overlay has a line to a point that arithmetic gives, which nothing else reaches.
	reaches := func(scene *render.Scene, point mgl32.Vec3) bool {
		return slices.ContainsFunc(slices.Concat(scene.Overlay.Lines, scene.OnTop.Lines), func(l render.Line) bool {
			return min(l.From.Sub(point).Len(), l.To.Sub(point).Len()) < 5e-3
		})
	}
	for overlay, point := range map[string]mgl32.Vec3{
		scene.Skeleton: {1, 2, 0}, scene.Axes: {1, 2, 0.075}, scene.Wireframe: {2, 0, 0}, scene.Bounds: {2, 3, 0}, scene.Trails: {0.2, 0, 0}, scene.RootPath: {2, 0, 0}, scene.Motion: {1 - 2.0/30, 3, 0},
	} {
		b.Overlays = nil
		b.settle()
		without := reaches(b.Picture.Scene(), point)
		b.Overlays = []string{overlay}
		b.expect(!without && reaches(b.Picture.Scene(), point), overlay+" reaches", point)
	}
	b.Overlays = []string{scene.Onion}
	ghosts := b.Picture.Scene().Overlay.Triangles
	b.expect(len(ghosts) == 4 && b.place(ghosts[0][2].Position).Sub(b.place(mgl32.Vec3{0.6, 3, 0})).Len() < 0.5, "four ghosts, from 0.2 s before", ghosts)

	b.Overlays, b.Joint = []string{scene.Weights}, "base"
	hot := b.Picture.Scene().Overlay.Triangles[0][0].Color
	b.Joint = "top"
	cold := b.Picture.Scene().Overlay.Triangles[0][0].Color
	b.expect(hot.R > 2*hot.B && cold.B > 2*cold.R, "weights run from blue to red", cold, hot)

	b.open(modelfile.Demo).Overlays = []string{scene.Normals}
	b.expect(len(b.Picture.Scene().Overlay.Lines) == b.VertexCount(), "a normal for each vertex", len(b.Picture.Scene().Overlay.Lines))
}

func TestEveryCorpusModelOpens(t *testing.T) {
	models, _ := filepath.Glob("../../../../../shared/corpus/[A-Z]*/*.*")
	if models = slices.DeleteFunc(models, func(path string) bool { return !modelfile.Readable(path) }); len(models) == 0 || testing.Short() {
		t.Skip("there is no corpus, or no time for it")
	}
	b := newBench(t)
	for _, path := range models {
		b.Open([]string{path}, true, nil)
		b.settle()
		box := b.Picture.Scene().Bounds
		at := b.place(box.Min.Add(box.Max).Mul(0.5))
		b.expect(strings.HasSuffix(path, filepath.Base(b.Files[0])) && at.X() > 0 && at.X() < 800 && at.Y() > 0 && at.Y() < 600, path+" is in view", at)
	}
}
