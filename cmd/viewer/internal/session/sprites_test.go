package session

import (
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/sprite"
	"github.com/sinew/sinew/skeleton"
)

type atlas struct {
	Frames     map[int]struct{ Frame struct{ X, Y, W, H int } }
	Loop       bool
	Pivot      image.Point
	Directions []struct{ Velocity struct{ X, Y float64 } }
}

// sprites exports from the front and the back at 10 pixels to a metre, and returns the middle of each sprite from its pivot.
func (b *bench) sprites(rate float64) (a atlas, middles []mgl32.Vec2) {
	b.t.Helper()
	b.do(func() error {
		return b.Export.ExportSprites(filepath.Join(b.folder, "a.png"), sprite.Options{Directions: 2, Height: 30}, rate)
	})
	b.must(json.NewDecoder(b.file("a.json")).Decode(&a))
	sheet, err := png.Decode(b.file("a.png"))
	b.must(err)
	for i := range len(a.Frames) {
		f, sum := a.Frames[i].Frame, mgl32.Vec3{}
		for at := range f.W * f.H {
			x, y := at%f.W, at/f.W
			c := sheet.At(f.X+x, f.Y+y).(color.NRGBA)
			if c.A > 0 && (c.R < 250 || c.G > 0 || c.B > 0) {
				b.t.Fatalf("sprite %d has a pixel of %v, which is not red", i, c)
			}
			sum = sum.Add(mgl32.Vec3{float32(x-a.Pivot.X) + 0.5, float32(y-a.Pivot.Y) + 0.5, 1}.Mul(float32(c.A) / 255))
		}
		b.expect(mgl32.Abs(sum[2]-300) < 2, "the sail's 3 square metres", sum[2])
		middles = append(middles, sum.Vec2().Mul(1/sum[2]))
	}
	return a, middles
}

func TestSprites(t *testing.T) {
	b, model := newBench(t), post(4)
	model.Meshes[0].Primitives[0].Material = &skeleton.Material{Color: mgl32.Vec4{1, 0, 0, 1}, DoubleSided: true, Shading: skeleton.ShadingUnlit}
	model.Clips[0].Tracks[0].Times, model.Clips[0].Tracks[0].Values = []float32{0, 0.5, 1}, []float32{0, 0, 0, 2.5, 0, 0, 4, 0, 0}
	b.open(b.save("post.glb", model))
	expect := func(what string, rate float64, loop bool, velocity float64, xs ...float32) {
		t.Helper()
		a, middles := b.sprites(rate)
		b.expect(a.Loop == loop && math.Abs(a.Directions[0].Velocity.X-velocity) < 0.1 && math.Abs(a.Directions[1].Velocity.X+velocity) < 0.1, what, a)
		// A triangle's middle is a third of the way up.
		b.expect(slices.EqualFunc(middles, xs, func(m mgl32.Vec2, x float32) bool { return m.Sub(mgl32.Vec2{x, -10}).Len() < 0.15 }), what, middles)
	}
	expect("a cycle keeps its sway about a steady pace", 2, true, 40, 0, 5, 0, -5)
	b.Range = [2]float64{0.5, 1}
	expect("a range starts at the pivot", 2, true, 30, 0, 0)
	b.Range, b.Once = [2]float64{0, 0.25}, true
	expect("a short move that ends stays in its cell", 4, false, 0, 0, 12.5, 0, -12.5)
	b.Pose = scene.Rest
	expect("the rest pose", 4, false, 0, 0, 0)

	options, mine := sprite.Options{Directions: 1}, b.write("mine.json", "precious")
	b.expectError(b.Export.ExportSprites(strings.Replace(mine, ".json", ".png", 1), options, 1), "would replace")
	b.Hidden = b.Library.MeshNames
	b.must(b.Export.ExportSprites(filepath.Join(b.folder, "b.png"), options, 1))
	b.expectError(b.Settle(), "nothing to draw")
	b.Compare = "rise"
	b.settle()
	b.expectError(b.Export.ExportSprites(filepath.Join(b.folder, "b.png"), options, 1), "one character")
}

// From one side, a source with meshes would stand in front of the character.
func TestSpritesLeaveNoSourceInThePicture(t *testing.T) {
	b := postBench(t)
	b.Edits.AddSource(b.save("other.glb", post(1)))
	b.settle()
	export := func() error {
		return b.Export.ExportSprites(filepath.Join(b.folder, "a.png"), sprite.Options{Directions: 1, Height: 8}, 1)
	}
	b.expectError(export(), "source")
	b.Export.CancelExport()
	b.Mapper.Show(false)
	b.settle()
	b.do(export)
}

func TestNumberedFrames(t *testing.T) {
	b, size := postBench(t), image.Pt(80, 60)
	// The picture is 8 m wide, so the sail slides from pixel 40 to 60.
	b.Camera = scene.Camera{Target: mgl32.Vec3{0, 1.5, 0}, Distance: 3, FieldOfView: mgl32.DegToRad(90), Orthographic: true}
	b.Range = [2]float64{0.5, 1}
	b.write("take/a-0005.png", "old")
	b.do(func() error { return b.Export.ExportFrames(filepath.Join(b.folder, "take/a.png"), size, 4) })
	b.expect(strings.Contains(b.Notice.Text, "a-0005.png is left"), "a frame that does not belong is told of", b.Notice)
	for name, want := range map[string]int{"a-0002.png": 50, "a-0003.png": 55, "a-0004.png": 60} {
		frame, err := png.Decode(b.file("take/" + name))
		b.must(err)
		got := middle(frame, frame.Bounds())
		b.expect(got >= want-1 && got <= want, name, got, "want", want)
	}

	b.Hidden, b.Export.Counter = b.Library.MeshNames, true
	b.do(func() error { return b.Export.ExportFrames(filepath.Join(b.folder, "new/b.png"), size, 2) })
	first, _ := os.ReadFile(filepath.Join(b.folder, "new/b-0001.png"))
	second, _ := os.ReadFile(filepath.Join(b.folder, "new/b-0002.png"))
	b.expect(len(first) > 0 && len(second) > 0 && !slices.Equal(first, second), "only the counter tells empty frames apart")
}

func TestWhatHasSunkIsTinted(t *testing.T) {
	b := postBench(t)
	b.expect(b.Picture.Scene().SunkenTint.A > 0, "at first")
	b.NoSunkenTint = true
	b.expect(b.Picture.Scene().SunkenTint.A == 0, "when it is switched off")
}
