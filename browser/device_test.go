//go:build js

package browser_test

import (
	"errors"
	"strings"
	"syscall/js"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/browser"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/gpu"
	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/gpu/drivertest"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// evaluate runs the body of a function of one value, whose name there is "it".
func evaluate(body string, it any) js.Value {
	return js.Global().Get("Function").New("it", body).Invoke(it)
}

func lend(t *testing.T) *browser.Device { return testpath.Core(t).Device().(*browser.Device) }

func TestDriverConforms(t *testing.T) { drivertest.Run(t, lend(t)) }

func TestDawnCompilesEveryKernel(t *testing.T) {
	backend := testpath.Core(t)
	if err := errors.Join(backend.Compile(), backend.Device().Wait()); err != nil {
		t.Error(err)
	}
}

func triangle() *skeleton.Model {
	return &skeleton.Model{
		Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}},
		Meshes:   []*skeleton.Mesh{{Primitives: []*skeleton.Primitive{{Positions: []mgl32.Vec3{{}, {0, 1, 0}, {1, 0, 0}}, Indices: []uint32{0, 1, 2}}}}},
	}
}

// countCalls wraps every method of WebGPU's classes, and returns an object with their count and a way to undo that.
// Draws and dispatches are only counted, since a software adapter would take minutes over them.
const countCalls = `
	const counter = { calls: 0, undo: [] };
	for (const name of Object.getOwnPropertyNames(globalThis).filter(name => name.startsWith("GPU"))) {
		const methods = globalThis[name].prototype ?? {};
		for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(methods))) {
			if (typeof value !== "function" || key === "constructor") continue;
			methods[key] = function (...values) {
				counter.calls++;
				if (!/^(draw|dispatch)/.test(key)) return value.apply(this, values);
			};
			counter.undo.push(() => methods[key] = value);
		}
	}
	return counter;`

// Each frame runs inside a call from JavaScript, where a wait would never end.
func TestAFrameNeverWaitsAndItsCallsDoNotGrow(t *testing.T) {
	backend := testpath.Core(t)
	svc := testpath.Start(t, "gpu", sinew.Config{Backend: backend})
	renderer, rig := must(forward.New(backend)), must(svc.Add(triangle()))
	defer renderer.Close()
	canvas := must(backend.Device().(*browser.Device).NewCanvas(js.Global().Get("OffscreenCanvas").New(16, 16)))
	var crowd []sinew.Character
	frames := 0
	frame := js.FuncOf(func(js.Value, []js.Value) any {
		for i := 0; i < len(crowd); i += 20 {
			crowd[i].Place(mgl32.Translate3D(float32(i), float32(frames), 0))
		}
		frames++
		check(svc.Update(0.01))
		check(renderer.Draw(&forward.Scene{}, canvas.Target()))
		return nil
	})
	defer frame.Release()

	counter := evaluate(countCalls, nil)
	defer evaluate("it.undo.forEach(undo => undo())", counter)
	var calls []int
	for _, count := range []int{2000, 20000} {
		for len(crowd) < count {
			crowd = append(crowd, must(svc.Spawn(rig)))
		}
		for range 3 {
			counter.Set("calls", 0)
			frame.Invoke()
		}
		calls = append(calls, counter.Get("calls").Int())
		check(backend.Device().Wait())
	}
	if t.Logf("the frames make %v calls", calls); calls[0] == 0 || calls[1] > calls[0] {
		t.Error("a crowd of ten times the size makes more")
	}
}

func TestThePageShowsThroughATransparentScene(t *testing.T) {
	backend := testpath.Core(t)
	renderer, element := must(forward.New(backend)), js.Global().Get("OffscreenCanvas").New(4, 4)
	defer renderer.Close()
	canvas := must(backend.Device().(*browser.Device).NewCanvas(element))
	for transparent, want := range map[bool]int{false: 255, true: 0} {
		check(renderer.Draw(&forward.Scene{Transparent: transparent}, canvas.Target()))
		const readAlpha = `const copy = new OffscreenCanvas(4, 4).getContext("2d"); copy.drawImage(it, 0, 0); return copy.getImageData(0, 0, 1, 1).data[3]`
		if got := evaluate(readAlpha, element).Int(); got != want {
			t.Errorf("with Transparent %v the canvas's alpha is %d, want %d", transparent, got, want)
		}
	}
}

func TestALostDeviceLeavesTheCPU(t *testing.T) {
	lend(t) // It skips the test if there is no WebGPU.
	device := must(browser.Open())
	defer device.Close()
	backend := must(gpu.New(device, gpu.Config{}))
	defer backend.Close()
	svc := testpath.Start(t, "gpu", sinew.Config{Backend: backend})
	hero := must(svc.Spawn(must(svc.Add(triangle()))))
	check(svc.Update(0))

	device.Value().Call("destroy")
	if _, err := hero.Read(); err == nil {
		t.Error("a destroyed device was read")
	}
	var err error
	for frame := 0; frame < 100 && err == nil; frame++ { // The news may come late.
		browser.NextFrame()
		err = svc.Update(0)
	}
	if !errors.Is(err, driver.ErrLost) {
		t.Fatalf("Update gives %v", err)
	}
	check(svc.SetBackend(nil))
	check(svc.Update(0))
	if got := must(hero.Read()).Vertices(0, 0).Surface[1].Position; got != (mgl32.Vec3{0, 1, 0}) {
		t.Errorf("on the CPU the vertex is at %v", got)
	}
}

func TestASharedDeviceStaysThePages(t *testing.T) {
	page := lend(t)
	shared := must(browser.Share(page.Value()))
	must(page.NewBuffer("the page's mistake", 4, 0))
	if ours, theirs := shared.Wait(), page.Wait(); ours != nil || theirs == nil {
		t.Errorf("the sharer's error is %v, and the page's %v", ours, theirs)
	}
	shared.Close()
	if ours, theirs := shared.Wait(), page.Wait(); !errors.Is(ours, driver.ErrLost) || theirs != nil {
		t.Errorf("after Close the sharer's error is %v, and the page's %v", ours, theirs)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	device := lend(t)
	second := func(_ any, err error) error { return err }
	for text, err := range map[string]error{
		"not a GPUDevice": second(browser.Share(js.Null())),
		"not a canvas":    second(device.NewCanvas(js.Null())),
		"another kind":    second(device.NewCanvas(evaluate(`const c = new OffscreenCanvas(1, 1); c.getContext("2d"); return c`, nil))),
		"createBuffer":    second(device.NewBuffer("thrown", -4, driver.BufferStorage)),
	} {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("the error is %v, want one that says %q", err, text)
		}
	}
}

// This draws a character into the page's canvas, for as long as the page is open.
func Example() {
	device := must(browser.Open())
	backend := must(gpu.New(device, gpu.Config{}))
	svc := must(sinew.New(sinew.Config{Backend: backend}))
	renderer := must(forward.New(backend))
	canvas := must(device.NewCanvas(js.Global().Get("document").Call("querySelector", "canvas")))

	rig := must(svc.Add(demo.Character()))
	hero := must(svc.Spawn(rig))
	hero.Play(must(rig.Clip("wave")))
	scene := forward.NewScene(hero.Bounds(), 2)
	for last := browser.NextFrame(); ; {
		now := browser.NextFrame()
		check(svc.Update(now - last))
		check(renderer.Draw(scene, canvas.Target()))
		last = now
	}
}
