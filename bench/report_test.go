//go:build cgo && (!linux || amd64)

package bench_test

import (
	"flag"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/wgpu"
)

var report = flag.Bool("report", false, "check and time the GPU, and print tables of the results")

// TestGPUReport prints Markdown. See make gpu-report.
func TestGPUReport(t *testing.T) {
	if !*report {
		t.Skip("it needs -report")
	}
	announce.Do(func() {}) // It would break a table.

	t.Run("kernels", func(t *testing.T) { // The GPU is lent again to each later subtest, with its kernels compiled.
		gpu, start := testpath.GPU(t), time.Now()
		succeed(gpu.Compile())
		fmt.Printf("Adapter: %v, on %s/%s. Compiling every kernel took %.1f s.\n", gpu.Adapter(), runtime.GOOS, runtime.GOARCH, time.Since(start).Seconds())
		if gpu.Adapter().Software {
			fmt.Println("It is a software adapter, so its times say nothing about a GPU.")
		}
		heading("Check", "Kernels that it adds", "Furthest from the CPU, mm")
		checkKernels(t, gpu, func(name string, worst float64, first []string) {
			row(name, strings.Join(first, ", "), fmt.Sprintf("%.4f", 1000*worst))
		})
	})
	heading("Case", "Characters", "Error, mm", "Pose, ms", "Skin, ms", "Lists, ms", "Frame, ms")
	for _, w := range workloads {
		t.Run(w.name, func(t *testing.T) {
			c := newServiceCrowd(t, w, w.model(), "gpu")
			worst := check(t, w, c, 200)
			times := medians(c.svc, func() { c.run(t, 1, frameSeconds) })
			row(append([]any{w.name, w.characters, fmt.Sprintf("%.2f", 1000*worst)}, times.cells()...)...)
		})
	}
	t.Run("drawn", func(t *testing.T) { reportDrawnCrowds(t, testpath.GPU(t)) })
}

func heading(names ...any) {
	fmt.Println()
	row(names...)
	fmt.Println(strings.Repeat("|---", len(names)) + "|")
}

func row(cells ...any) {
	for _, cell := range cells {
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

// frameTimes are those of the three passes, by the device's timestamps, and then of a whole frame until the device has finished it.
type frameTimes [4]time.Duration

func (f frameTimes) cells() (cells []any) {
	for _, d := range f {
		if d == 0 {
			cells = append(cells, "-") // The device has no timestamps.
		} else {
			cells = append(cells, fmt.Sprintf("%.3f", 1000*d.Seconds()))
		}
	}
	return cells
}

// medians runs frames for about half a second, so that a GPU's clocks rise, and returns the medians of the later half.
func medians(svc *sinew.Service, frame func()) (middle frameTimes) {
	const fewest = 6 // Timestamps arrive some frames late.
	var all [len(middle)][]time.Duration
	for began := time.Now(); len(all[0]) < fewest || time.Since(began) < time.Second/2; {
		start := time.Now()
		frame()
		took, stats := time.Since(start), svc.Stats().Frame
		for i, d := range (frameTimes{stats.Pose, stats.Skin, stats.Cull, took}) {
			all[i] = append(all[i], d)
		}
	}
	for i, times := range all {
		times = times[len(times)/2:]
		slices.Sort(times)
		middle[i] = times[len(times)/2]
	}
	return middle
}

// reportDrawnCrowds draws the built-in character with its levels and shadows, all in view.
func reportDrawnCrowds(t *testing.T, gpu *wgpu.GPU) {
	const width, height, spacing = 1920, 1080, 1.4
	const longest = 300 * time.Millisecond // The next crowd stays well within a driver's timeout.
	svc := testpath.Start(t, "gpu", sinew.Config{Backend: gpu, Output: sinew.Output{SkinInShader: true}})
	rig, renderer := must(svc.Add(levelled(), sinew.Levels())), must(render.New(gpu))
	defer renderer.Close()
	texture := must(gpu.Device().CreateTexture(&webgpu.TextureDescriptor{
		Size: webgpu.Extent3D{Width: width, Height: height, DepthOrArrayLayers: 1}, MipLevelCount: 1, SampleCount: 1,
		Dimension: webgpu.TextureDimension_2D, Format: webgpu.TextureFormat_RGBA8Unorm, Usage: webgpu.TextureUsage_RenderAttachment,
	}))
	defer texture.Release()
	target := render.Target{View: must(texture.CreateView(nil)), Format: webgpu.TextureFormat_RGBA8Unorm, Width: width, Height: height}
	defer target.View.Release()

	heading("Crowd drawn at 1920×1080", "Triangles", "Pose, ms", "Culling and lists, ms", "Frame, ms")
	spawned, last := 0, time.Duration(0)
	for _, count := range []int{1000, 3000, 10_000, 30_000, 100_000} {
		if last > longest {
			row(count, "not drawn: the last took too long", "", "", "")
			continue
		}
		var radius float64
		for ; spawned < count; spawned++ { // A spiral fills a disc evenly.
			c := must(svc.Spawn(rig))
			c.Blend(must(rig.Clip("idle")), 0.5, sinew.At(unit(20, spawned, 0)))
			c.Blend(must(rig.Clip("wave")), 0.5, sinew.At(unit(20, spawned, 1)))
			radius = spacing * math.Sqrt(float64(spawned)/math.Pi)
			sin, cos := math.Sincos(float64(spawned) * 2 * math.Pi / (math.Phi * math.Phi))
			c.Place(mgl32.Translate3D(float32(radius*sin), 0, float32(radius*cos)))
		}
		reach := float32(radius + spacing)
		scene := render.NewScene(sinew.Box{Min: mgl32.Vec3{-reach, 0, -reach}, Max: mgl32.Vec3{reach, 2, reach}}, float32(width)/height)
		svc.SetViews(scene.Views(width, height)...)
		times := medians(svc, func() {
			succeed(svc.Update(frameSeconds))
			succeed(renderer.Draw(scene, target))
			gpu.Wait()
		})
		cells := times.cells()
		row(count, must(gpu.Triangles(0)), cells[0], cells[2], cells[3])
		last = times[3]
	}
}
