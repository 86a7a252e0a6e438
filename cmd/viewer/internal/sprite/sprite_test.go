package sprite_test

import (
	"image"
	"image/color"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/sinew/sinew/cmd/viewer/internal/sprite"
	"github.com/sinew/sinew/skeleton"
)

// box is 1 wide and deep, and 2 high.
var box = []mgl32.Vec3{{-0.5, 0, -0.5}, {0.5, 2, 0.5}}

func fitted(o sprite.Options, frames int) (*sprite.Layout, error) {
	l := sprite.New(o, frames, 0, 2)
	l.Include(box, mgl32.Vec3{})
	return l, l.Fit()
}

// Games keep these files, so what version 1 says may never change.
func TestTheAtlasIsThatOfVersion1(t *testing.T) {
	l, err := fitted(sprite.Options{Directions: 2, Heading: 90, Height: 30}, 3)
	if err != nil {
		t.Fatal(err)
	}
	got, err := l.Atlas("walk.png", sprite.Clip{
		Name: "walk", Interval: 1.0 / 3, Loops: true, Velocity: mgl32.Vec3{0, 0, 1.5}, Events: []skeleton.Event{{Name: "step", Time: 0.6}, {Name: "step", Time: 0.95}},
	})
	if err != nil {
		t.Fatal(err)
	}
	want, _ := os.ReadFile("../../../../testdata/atlas-v1.json")
	if diff := cmp.Diff(strings.Fields(string(want)), strings.Fields(string(got))); diff != "" || !sprite.IsAtlas(want) {
		t.Error("the atlas is not the sample:", diff)
	}
}

func TestEveryPointIsInsideItsCell(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := sprite.Options{Directions: rapid.IntRange(1, 9).Draw(t, "directions"), Pitch: rapid.Float64Range(0, 90).Draw(t, "pitch")}
		if rapid.Bool().Draw(t, "sized") {
			o.Cell = image.Pt(rapid.IntRange(8, 99).Draw(t, "width"), rapid.IntRange(8, 99).Draw(t, "height"))
		}
		number := rapid.Float32Range(-1, 1)
		pivot := mgl32.Vec3{number.Draw(t, "x"), number.Draw(t, "y"), number.Draw(t, "z")}
		l := sprite.New(o, 1, 3*number.Draw(t, "front"), 2)
		l.Include(box, pivot)
		if err := l.Fit(); err != nil {
			t.Fatal(err)
		}
		half := mgl32.Vec2{float32(l.Cell.X) / 2, float32(l.Cell.Y) / 2}
		for direction := range o.Directions {
			clip := l.Camera(direction, pivot).ViewProjection(half.X() / half.Y())
			for _, point := range box {
				if at := clip.Mul4x1(point.Vec4(1)); min(half.X()*(1-mgl32.Abs(at.X())), half.Y()*(1-mgl32.Abs(at.Y()))) < 1.99 {
					t.Fatalf("%v is at %v of a cell of %v, inside the margin", point, at, l.Cell)
				}
			}
		}
	})
}

func TestAnEdgeKeepsItsColor(t *testing.T) {
	l, err := fitted(sprite.Options{Directions: 1, Cell: image.Pt(8, 8)}, 1)
	if err != nil {
		t.Fatal(err)
	}
	picture := image.NewRGBA(image.Rect(0, 0, 16, 16))
	picture.SetRGBA(6, 6, color.RGBA{200, 100, 40, 255})
	picture.SetRGBA(7, 6, color.RGBA{40, 20, 8, 51})
	l.Put(0, 0, picture)
	for x, want := range map[int]color.NRGBA{3: {200, 100, 40, 77}, 4: {200, 100, 40, 0}, 5: {}} {
		if got := l.Sheet().NRGBAAt(x, 3); got != want {
			t.Errorf("pixel %d is %v, want %v", x, got, want)
		}
	}
}

func TestLongRowsWrap(t *testing.T) {
	l, err := fitted(sprite.Options{Directions: 2, Cell: image.Pt(1000, 8)}, 5)
	if err != nil || l.Sheet().Rect.Size() != image.Pt(3000, 32) {
		t.Fatal(l.Sheet().Rect, err)
	}
	picture := image.NewRGBA(image.Rect(0, 0, 2000, 16))
	picture.Pix[3] = math.MaxUint8
	if l.Put(1, 4, picture); l.Sheet().NRGBAAt(1000, 24).A == 0 {
		t.Error("the last sprite is not the second of the last row")
	}
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	for want, o := range map[string]sprite.Options{
		"need a cell of 34x64": {Directions: 1, Height: 60, Cell: image.Pt(32, 64)},
		"no room":              {Directions: 1, Cell: image.Pt(4, 4)},
		"too much":             {Directions: 64, Height: 2048},
	} {
		if _, err := fitted(o, 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
