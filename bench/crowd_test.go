package bench_test

import (
	"fmt"
	"math"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// A crowd is a workload on one path.
type crowd interface {
	// run returns when the frames are finished.
	run(t testing.TB, frames int, dt float64)
	read(t testing.TB, character int) (palette [][3]mgl32.Vec4, skinned [][2]mgl32.Vec3)
}

// A serviceCrowd goes through the public API alone, so its times include clocks and bookkeeping.
type serviceCrowd struct {
	svc        *sinew.Service
	rig        *sinew.Rig
	characters []sinew.Character
	poses      []*skeleton.Pose
	wait       func()
}

var paths = append([]string{"plain"}, testpath.Names()...)

func newCrowd(t testing.TB, w workload, path string) crowd {
	if path == "plain" {
		return newPlainCrowd(w)
	}
	return newServiceCrowd(t, w, w.model(), path)
}

var announce sync.Once

func newServiceCrowd(t testing.TB, w workload, model *skeleton.Model, path string) *serviceCrowd {
	c, config := &serviceCrowd{wait: func() {}}, sinew.Config{Output: sinew.Output{SkinInShader: !w.skin}}
	if path == "gpu" {
		var adapter string
		config.Backend, adapter, c.wait = testpath.Backend(t)
		announce.Do(func() { fmt.Println("adapter:", adapter) })
	}
	c.svc = testpath.Start(t, path, config)
	var err error
	if c.rig, err = c.svc.Add(model); err != nil {
		t.Fatal(err)
	}
	clips := c.rig.Clips()
	for i := range w.characters {
		character, err := c.svc.Spawn(c.rig)
		if err != nil {
			t.Fatal(err)
		}
		for l, p := range w.parts(i) {
			character.Blend(clips[p.clip], float32(p.weight), sinew.Instance(uint8(l)), sinew.At(p.phase), sinew.Speed(p.speed))
		}
		c.characters = append(c.characters, character)
	}
	if w.skin {
		c.showReference(newReference(w))
	}
	return c
}

// showReference has every frame upload the exact poses of the checked one, in place of playing clips.
func (c *serviceCrowd) showReference(r *reference) {
	for i, character := range c.characters {
		pose := skeleton.NewPose(c.rig.Model(), character.Slot())
		for j, matrix := range r.palette(i, checkedFrame) {
			pose.Matrices[j] = narrowMatrix(matrix.Mul4(binds[j]))
		}
		c.poses = append(c.poses, pose)
	}
}

func (c *serviceCrowd) run(t testing.TB, frames int, dt float64) {
	for range frames {
		for _, pose := range c.poses {
			pose.Updated = true
			c.svc.Upload(pose)
		}
		if err := c.svc.Update(dt); err != nil {
			t.Fatal(err)
		}
	}
	c.wait()
}

func (c *serviceCrowd) read(t testing.TB, character int) (palette [][3]mgl32.Vec4, skinned [][2]mgl32.Vec3) {
	drawn, err := c.characters[character].Read()
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range drawn.Vertices(0, 0).Surface {
		skinned = append(skinned, [2]mgl32.Vec3{v.Position, v.Normal})
	}
	return drawn.Palette, skinned
}

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// bound is the packing bound: a share of the diagonal of the mesh's box.
var bound = sync.OnceValue(func() float64 {
	low, high := mesh()[0].position, mesh()[0].position
	for _, v := range mesh() {
		for a, x := range v.position {
			low[a], high[a] = min(low[a], x), max(high[a], x)
		}
	}
	return pack.DefaultTolerance * high.Sub(low).Len()
})

// check brings a new crowd to the checked frame and holds up to most of its characters, evenly
// spread, to the reference. It returns the furthest that any of their joints or vertices is off.
func check(t testing.TB, w workload, c crowd, most int) (worst float64) {
	c.run(t, 1, checkedFrame*frameSeconds)
	r := newReference(w)
	for character := w.characters - 1; character >= 0; character -= (w.characters + most - 1) / most {
		want := r.palette(character, checkedFrame)
		palette, skinned := c.read(t, character)
		for j, rows := range palette {
			var off mgl64.Mat4
			for i := range 12 {
				off[i%4*4+i/4] = float64(rows[i/4][i%4]) - want[j].At(i/4, i%4)
				if !(math.Abs(off[i%4*4+i/4]) <= pack.BasisTolerance) {
					t.Fatalf("character %d, joint %d: the palette has %v, want %v", character, j, rows, want[j])
				}
			}
			worst = max(worst, off.Mul4x1(binds[j].Col(3)).Len())
		}
		if len(palette) != joints || w.skin && len(skinned) != vertices {
			t.Fatalf("character %d has %d matrices and %d vertices", character, len(palette), len(skinned))
		}
		for i, got := range skinned {
			position, normal := mesh()[i].skinned(&want)
			worst = max(worst, widen(got[0]).Sub(position).Len())
			if !(widen(got[0]).Sub(position).Len() <= bound() && widen(got[1]).Sub(normal).Len() <= pack.BasisTolerance) {
				t.Fatalf("character %d, vertex %d is %v, want %v and %v", character, i, got, position, normal)
			}
		}
	}
	if worst > bound() {
		t.Fatalf("a joint is off by %.3f mm, and the packing bound is %.3f mm", 1000*worst, 1000*bound())
	}
	return worst
}

func TestEveryPathMatchesTheReference(t *testing.T) {
	for _, w := range workloads {
		if w.characters > 1000 {
			continue // They differ only in size. The benchmarks check them too.
		}
		for _, path := range paths {
			t.Run(w.name+"/"+path, func(t *testing.T) { check(t, w, newCrowd(t, w, path), 50) })
		}
	}
}

func TestHundredThousandCharactersFitDefaultLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds on a software adapter")
	}
	w := workloads[len(workloads)-1]
	c := newServiceCrowd(t, w, w.model(), "gpu")
	check(t, w, c, 500)
	if stats := c.svc.Stats(); stats.Output.Count != 3 || stats.Frame.Dispatches != 1+3*3 {
		t.Errorf("300 MB of palettes take %d pages and %d dispatches, want 3 and 10", stats.Output.Count, stats.Frame.Dispatches)
	}
}

// measure times a crowd in rounds of a few frames. Beside the mean it reports
// the best round, which is what holds still on a machine that does other work.
func measure(b *testing.B, c crowd, items int, unit string) {
	frames := max(1, min(10_000/items, 100))
	c.run(b, frames, frameSeconds)
	best := time.Duration(math.MaxInt64)
	b.ResetTimer()
	for range b.N { // With b.Loop, the first of -cpu 1,2 would run on the last one's cores.
		start := time.Now()
		c.run(b, frames, frameSeconds)
		best = min(best, time.Since(start))
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*frames*items), "ns/"+unit)
	b.ReportMetric(float64(best)/float64(frames*items), "best-ns/"+unit)
	b.ReportMetric(0, "ns/op")
	if c, ok := c.(*serviceCrowd); ok && c.svc.Stats().Backend == "gpu" {
		frame := c.svc.Stats().Frame
		b.ReportMetric(float64(frame.Pose+frame.Skin+frame.Cull)/float64(items), "kernel-ns/"+unit)
	}
}

func BenchmarkCrowd(b *testing.B) {
	for _, w := range workloads {
		for _, path := range paths {
			b.Run(w.name+"/"+path, func(b *testing.B) {
				c := newCrowd(b, w, path)
				worst := check(b, w, c, 10_000)
				if w.skin {
					measure(b, c, w.characters*vertices, "vertex")
				} else {
					measure(b, c, w.characters, "char")
				}
				b.ReportMetric(1000*worst, "error-mm")
			})
		}
	}
	for _, path := range testpath.Names() {
		b.Run("layered/"+path, func(b *testing.B) { measure(b, newLayeredCrowd(b, path), pose2.characters, "char") })
	}
	for _, path := range testpath.Names() {
		b.Run("knight/"+path, func(b *testing.B) {
			model, w := loadKnight(b), pose2
			w.clips = len(model.Clips)
			measure(b, newServiceCrowd(b, w, model, path), w.characters, "char")
			b.ReportMetric(float64(len(model.Skeleton.Joints)), "joints")
		})
	}
}

// newLayeredCrowd is pose2 with a clip masked to the upper body, an additive clip and one of eight shapes.
func newLayeredCrowd(t testing.TB, path string) *serviceCrowd {
	c := newServiceCrowd(t, pose2, pose2.model(), path)
	upper, _ := c.rig.AddLayer("upper", sinew.Override)
	added, _ := c.rig.AddLayer("added", sinew.Additive)
	clips, mask := c.rig.Clips(), c.rig.Branch(2)
	for i, character := range c.characters {
		for l, layer := range []sinew.Layer{upper, added} {
			character.Play(clips[int(8*unit(15, i, l))], sinew.On(layer), sinew.Weight(0.7), sinew.At(2*unit(16, i, l)))
		}
		character.SetMask(upper, mask)
		character.SetShape(bodyShape(i % 8))
	}
	return c
}

// bodyShape returns one of eight shapes, which scale the head and stretch the limbs.
func bodyShape(number int) *skeleton.Shape {
	size := 0.9 + 0.03*float32(number)
	return &skeleton.Shape{Proportions: map[string]skeleton.Proportion{
		"4": {Scale: mgl32.Vec3{size, size, size}}, "9": {Length: size}, "33": {Length: size}, "57": {Length: size}, "61": {Length: size},
	}}
}

func loadKnight(t testing.TB) *skeleton.Model {
	model, err := asset.Load(corpus.Shared(t, "KayKit-Knight/Knight.glb"))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func BenchmarkLoadAndPackKnight(b *testing.B) {
	for b.Loop() {
		svc, err := sinew.New(sinew.Config{})
		if err == nil {
			_, err = svc.Add(loadKnight(b))
		}
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(svc.Stats().Animation.Bytes), "packed-B")
		svc.Close()
	}
}
