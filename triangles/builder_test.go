package triangles_test

import (
	"errors"
	"image"
	"image/color"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/triangles"
)

func TestWhatIsShown(t *testing.T) {
	svc, b := newService(t), newBuilder()
	hero := spawn(svc, rigid(card(-2, nil), card(-3, nil)), mgl32.Ident4())
	want := func(what string, cards int) {
		t.Helper()
		if got := count(must(b.Build(ahead, hero))); got != 2*cards {
			t.Errorf("%s: there are %d triangles, want %d", what, got, 2*cards)
		}
		check(svc.Update(0))
	}
	want("both meshes", 2)
	hero.Show(0, false)
	want("one hidden", 1)

	shield := svc.PropID("shield")
	check(hero.Rig().SetPropModel(shield, must(svc.Add(rigid(card(-4, nil)))), 0, mgl32.Ident4()))
	hero.SetProp(shield)
	want("a prop that no Update has seen", 1)
	want("a prop", 2)
	hero.SetVisible(false)
	want("all hidden", 0)
	hero.SetVisible(true)
	check(svc.Update(0))
	want("shown again", 2)
}

func TestLevelsAndCulling(t *testing.T) { testpath.Each(t, testLevelsAndCulling) }

func testLevelsAndCulling(t *testing.T, start func(sinew.Config) *sinew.Service) {
	svc, b := start(sinew.Config{}), newBuilder()
	coarse := card(0, nil)
	coarse.Indices = coarse.Indices[:3]
	model := rigid(card(0, nil))
	model.Levels = []skeleton.Level{{MinSize: 0.1}, {}}
	model.Meshes[0].Levels = [][]*skeleton.Primitive{{card(0, nil), card(0.1, nil)}, {coarse}}
	plain, detailed := must(svc.Spawn(must(svc.Add(model)))), must(svc.Spawn(must(svc.Add(model, sinew.Levels()))))
	behind := ahead
	behind.ViewProjection = ahead.ViewProjection.Mul4(mgl32.HomogRotate3DY(math.Pi))
	svc.SetView(ahead.ViewProjection)
	for _, c := range []struct {
		name            string
		placement       mgl32.Mat4
		scene           triangles.Scene
		plain, detailed int
	}{
		{"near", mgl32.Translate3D(0, 0, -3), ahead, 2, 4},
		{"far", mgl32.Translate3D(0, 0, -90), ahead, 2, 1},
		{"culled", mgl32.Translate3D(0, 0, 90), ahead, 0, 0},
		{"culled, and seen by another camera", mgl32.Translate3D(0, 0, 90).Mul4(mgl32.HomogRotate3DY(math.Pi)), behind, 2, 4},
	} {
		svc.Place([]sinew.Character{plain, detailed}, []mgl32.Mat4{c.placement, c.placement})
		check(svc.Update(0))
		if got := [2]int{count(must(b.Build(c.scene, plain))), count(must(b.Build(c.scene, detailed)))}; got != [2]int{c.plain, c.detailed} {
			t.Errorf("%s: the rigs without and with levels have %v triangles, want %d and %d", c.name, got, c.plain, c.detailed)
		}
	}
}

func TestOnlyAnOpaqueMaterialLosesItsAlpha(t *testing.T) {
	faint := color.NRGBA{200, 100, 50, 0}
	opaque := painted(faint)
	opaque.Color[3] = 0.5
	blended := *opaque
	blended.Alpha = skeleton.AlphaBlend
	batches := build(t, ahead, rigid(card(-3, opaque), card(-2, &blended)), mgl32.Ident4())
	for i, want := range []struct {
		texel color.NRGBA
		alpha float32
	}{{color.NRGBA{200, 100, 50, 255}, 1}, {faint, 0.5}} {
		if texel, alpha := batches[i].Image.At(0, 0), batches[i].Vertices[0].ColorA; texel != want.texel || alpha != want.alpha {
			t.Errorf("batch %d has the texel %v and the alpha %v, want %v", i, texel, alpha, want)
		}
	}
}

func TestAnImageLastsAsLongAsItsTexture(t *testing.T) {
	var uploads []weak.Pointer[image.NRGBA]
	b := triangles.New[vertex](func(picture image.Image) image.Image {
		uploads = append(uploads, weak.Make(picture.(*image.NRGBA)))
		return picture
	})
	drawAnother := func(svc *sinew.Service) sinew.Character {
		character := spawn(svc, rigid(card(-2, painted(color.NRGBA{}))), mgl32.Ident4())
		must(b.Build(ahead, character))
		return character
	}
	svc := newService(t)
	kept := drawAnother(svc)
	drawAnother(must(sinew.New(sinew.Config{}))).Rig().Remove()
	for range 3 { // Pools take two.
		runtime.GC()
	}
	drawAnother(svc)
	must(b.Build(ahead, kept))
	runtime.GC()
	if len(uploads) != 3 || uploads[0].Value() == nil || uploads[1].Value() != nil {
		t.Errorf("there were %d uploads, want 3, of which only the second is dropped", len(uploads))
	}
	runtime.KeepAlive(b)
}

func crowd(svc *sinew.Service, model *skeleton.Model, size int) (characters []sinew.Character) {
	rig := must(svc.Add(model))
	for i := range size {
		character := must(svc.Spawn(rig))
		character.Place(mgl32.Translate3D(float32(i%5-2)*0.7, -0.9, -2-float32(i/5)))
		character.Play(must(rig.Clip("#0")))
		characters = append(characters, character)
	}
	check(svc.Update(0.3))
	return characters
}

func TestABatchHasAnyNumberOfVertices(t *testing.T) {
	characters, b := crowd(newService(t), demo.Character(), 30), newBuilder()
	var want int
	for _, character := range characters {
		want += count(must(b.Build(ahead, character)))
	}
	batches := must(b.Build(ahead, characters...))
	if last := slices.Max(batches[0].Indices); len(batches) != 1 || count(batches) != want || last <= math.MaxUint16 || int(last) != len(batches[0].Vertices)-1 {
		t.Errorf("there are %d batches of %d triangles, want 1 of %d; the last index is %d", len(batches), count(batches), want, last)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	svc, b := newService(t), newBuilder()
	characters := crowd(svc, demo.Textured(), 2)
	characters[1].Place(mgl32.Translate3D(0, -1.5, -0.55).Mul4(mgl32.Scale3D(-1, 1, 1))) // Through the near plane.
	if got := testpath.Allocations(t, 5, func() {
		check(svc.Update(0))
		must(b.Build(ahead, characters[0], characters[1]))
	}); got != 0 {
		t.Errorf("a frame allocates %v times", got)
	}
}

// What is left over from another frame changes nothing.
func TestABuilderIsAsGoodAsNew(t *testing.T) {
	svc, b := newService(t), newBuilder()
	characters := crowd(svc, demo.Textured(), 3)
	must(b.Build(ahead, characters...))
	if !reflect.DeepEqual(must(b.Build(ahead, characters[1])), must(newBuilder().Build(ahead, characters[1]))) {
		t.Error("the batches differ")
	}
}

func TestMisuse(t *testing.T) {
	svc := newService(t)
	hero := spawn(svc, rigid(card(-2, nil)), mgl32.Ident4())
	if batches, err := newBuilder().Build(ahead, sinew.Character{}, hero); !errors.Is(err, sinew.ErrStale) || count(batches) != 2 {
		t.Errorf("with a stale character there are %d triangles, and the error %v", count(batches), err)
	}
	notFinite := ahead
	notFinite.Sun[0] = float32(math.Inf(1))
	check(svc.SetOutput(sinew.Output{SkinInShader: true}))
	check(svc.Update(0))
	for want, c := range map[string]struct {
		builder *builder
		scene   triangles.Scene
	}{
		"from New":          {&builder{}, ahead},
		"no ViewProjection": {newBuilder(), triangles.Scene{Screen: ahead.Screen}},
		"no pixels":         {newBuilder(), triangles.Scene{ViewProjection: ahead.ViewProjection}},
		"infinite":          {newBuilder(), notFinite},
		"SkinInShader":      {newBuilder(), ahead},
	} {
		if _, err := c.builder.Build(c.scene, hero); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}

// Any placement and camera, however extreme, leave every vertex on the screen.
func TestEveryCorpusCaseStaysOnTheScreen(t *testing.T) {
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		if !strings.HasPrefix(c.Name, "cases/") { // The others are large, and less awkward.
			return
		}
		model := c.Load(t)
		svc, b := newService(t), newBuilder()
		hero := spawn(svc, &skeleton.Model{Skeleton: model.Skeleton, Meshes: append(model.Meshes, rigid(card(-2, painted(color.NRGBA{}))).Meshes...)}, mgl32.Ident4())
		endless := ahead
		endless.ViewProjection.SetRow(2, mgl32.Vec4{3: 1e-30})
		for _, scale := range []float32{0, 1e-30, 1, 1e6, 1e19, 3e38} {
			hero.Place(mgl32.Translate3D(0, 0, -0.6).Mul4(mgl32.Scale3D(scale, scale, scale)))
			check(svc.Update(0))
			for _, scene := range []triangles.Scene{ahead, endless} {
				for _, batch := range must(b.Build(scene, hero)) {
					for _, v := range batch.Vertices {
						if !near(v.DstX, 50, 50) || !near(v.DstY, 50, 50) || !near(v.ColorR, 0.5, 0.501) {
							t.Fatalf("at a scale of %v a vertex is %v", scale, v)
						}
					}
				}
			}
		}
	})
}

// Its figure is for each triangle of the models, whether or not that is drawn.
func BenchmarkBuild(b *testing.B) {
	scene := ahead
	scene.Screen = image.Rect(0, 0, 1080, 1080)
	for name, model := range map[string]*skeleton.Model{"one texture": demo.Character(), "two textures": demo.Textured()} {
		b.Run(name, func(b *testing.B) {
			characters, builder := crowd(newService(b), model, 10), newBuilder()
			var indices, batches int
			for _, mesh := range model.Meshes {
				for _, p := range mesh.Primitives {
					indices += len(characters) * len(p.Indices)
				}
			}
			for b.Loop() {
				batches = len(must(builder.Build(scene, characters...)))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*indices/3), "ns/triangle")
			b.ReportMetric(float64(batches), "batches")
		})
	}
}
