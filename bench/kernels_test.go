//go:build cgo && (!linux || amd64)

package bench_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/shader"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/wgpu"
)

var levelled = sync.OnceValue(demo.CharacterWithLevels)

// A kernelCheck is a crowd of the built-in character that needs some of the kernels' variants.
type kernelCheck struct {
	name   string
	output sinew.Output
	dual   float32
	set    func(c sinew.Character, i int) // After the first frame.
	view   bool
}

var kernelChecks = []kernelCheck{
	{name: "Two clips", set: func(sinew.Character, int) {}},
	{name: "Shapes, overrides, motion vectors", output: sinew.Output{MotionVectors: true}, set: func(c sinew.Character, i int) {
		c.SetShape(&skeleton.Shape{Proportions: map[string]skeleton.Proportion{"spine": {Length: 1 + float32(i%4)/10}}})
		c.Override(skeleton.Override{Joint: must(c.Rig().Joint("head")), Local: skeleton.Identity(), Weight: 0.5})
		c.Play(must(c.Rig().Clip("smile")), sinew.On(sinew.Face))
	}},
	{name: "Exact tracks, dual quaternions", dual: 0.75, set: func(c sinew.Character, _ int) {
		c.Blend(must(c.Rig().Clip("jerk")), 0.5)
	}},
	{name: "A layer in model space", set: func(c sinew.Character, _ int) {
		aim := must(c.Rig().Layer("aim"))
		c.Play(must(c.Rig().Clip("wave")), sinew.On(aim))
		c.SetMask(aim, c.Rig().Branch(must(c.Rig().Joint("spine"))))
	}},
	{name: "Scattered moves, a view, levels", output: sinew.Output{SkinInShader: true}, view: true, set: func(c sinew.Character, i int) {
		if i%32 == 0 {
			c.Place(mgl32.Translate3D(0, 0, -3-float32(i)/8))
		}
	}},
}

// run returns the crowd after a few frames.
func (k kernelCheck) run(t *testing.T, backend sinew.Backend) (svc *sinew.Service, crowd []sinew.Character) {
	model := levelled().WithDualQuaternions(k.dual)
	jerk := skeleton.Track{Interpolation: skeleton.Step, Times: []float32{0, 0.0123, 0.777}, Values: []float32{0, 0, 0, 0, 1, 0, 1, 0, 0}}
	model.Clips = append(slices.Clip(model.Clips), &skeleton.Clip{Name: "jerk", Skeleton: model.Skeleton, Duration: 1, Tracks: []skeleton.Track{jerk}})
	svc = must(sinew.New(sinew.Config{Backend: backend, Output: k.output}))
	t.Cleanup(svc.Close)
	rig, count := must(svc.Add(model, sinew.Levels())), 4
	must(rig.AddLayer("aim", sinew.ModelSpace))
	if k.view {
		count = frame.ListRun + 50
		svc.SetView(mgl32.Perspective(0.6, 1, 0.1, 1000))
	}
	for i := range count {
		c := must(svc.Spawn(rig))
		c.Blend(must(rig.Clip("walk")), 0.6, sinew.At(unit(20, i, 0)))
		c.Blend(must(rig.Clip("run")), 0.4, sinew.At(unit(20, i, 1)))
		c.Place(mgl32.Translate3D(float32(60*signed(21, i, 0)), -1, float32(-150*unit(21, i, 1))))
		crowd = append(crowd, c)
	}
	succeed(svc.Update(frameSeconds))
	for i, c := range crowd {
		k.set(c, i)
	}
	succeed(svc.Update(0.1))
	succeed(svc.Update(0.1))
	return svc, crowd
}

// compare holds the GPU to the CPU back end. It returns the furthest that a vertex or a row of a palette is off, and the variants that ran.
func (k kernelCheck) compare(t *testing.T, gpu *wgpu.GPU) (worst float64, ran []string) {
	var before []int64
	for i := range shader.Chosen {
		before = append(before, shader.Chosen[i].Load())
	}
	svc, crowd := k.run(t, gpu)
	defer svc.Close()
	_, reference := k.run(t, nil)
	var triangles int64
	for i, c := range crowd {
		got, want := must(c.Read()), must(reference[i].Read())
		if got.InView != want.InView || got.Level != want.Level {
			t.Fatalf("%s: character %d has InView %v and level %d, want %v and %d", k.name, i, got.InView, got.Level, want.InView, want.Level)
		}
		for e, rows := range want.Palette {
			for r, row := range rows {
				worst = max(worst, float64(got.Palette[e][r].Sub(row).Len()))
			}
		}
		for m, mesh := range c.Rig().Model().Meshes {
			for p, primitive := range mesh.AtLevel(want.Level) {
				if !k.view || want.InView {
					triangles += int64(len(primitive.Indices) / 3)
				}
				a, b := got.Vertices(m, p), want.Vertices(m, p)
				for v, vertex := range b.Surface {
					worst = max(worst, float64(a.Surface[v].Position.Sub(vertex.Position).Len()))
					if !(a.Surface[v].Normal.Sub(vertex.Normal).Len() < 1e-3) {
						t.Fatalf("%s: character %d has the normal %v, want %v", k.name, i, a.Surface[v].Normal, vertex.Normal)
					}
				}
				for v, vertex := range b.Previous {
					worst = max(worst, float64(a.Previous[v].Position.Sub(vertex.Position).Len()))
				}
			}
		}
	}
	if drawn := must(gpu.Triangles(0)); worst > 1e-4 || math.IsNaN(worst) || drawn != triangles {
		t.Errorf("%s: a result is off by %.3f mm, and the batches have %d triangles of %d", k.name, 1000*worst, drawn, triangles)
	}
	for i, v := range shader.Variants {
		if shader.Chosen[i].Load() > before[i] {
			ran = append(ran, v.Name)
		}
	}
	return worst, ran
}

// checkKernels runs every check, tells of each, and fails if some variant was not run.
func checkKernels(t *testing.T, gpu *wgpu.GPU, tell func(name string, worst float64, first []string)) {
	var all []string
	for _, k := range kernelChecks {
		worst, ran := k.compare(t, gpu)
		ran = slices.DeleteFunc(ran, func(name string) bool { return slices.Contains(all, name) })
		all = append(all, ran...)
		tell(k.name, worst, ran)
	}
	for _, v := range shader.Variants {
		if !slices.Contains(all, v.Name) {
			t.Errorf("no check runs %s", v.Name)
		}
	}
}

func TestEveryKernelAgreesWithTheCPU(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles every kernel")
	}
	checkKernels(t, testpath.GPU(t), func(string, float64, []string) {})
}
