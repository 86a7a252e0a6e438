// Package drivertest checks that a driver does what package driver says, and that Sinew is right on it.
//
//	func TestDriver(t *testing.T) { drivertest.Run(t, newDriver(device)) }
package drivertest

import (
	"slices"
	"testing"

	"github.com/sinew/sinew/gpu/driver"
	"github.com/sinew/sinew/internal/frame"
)

// Run tests a device, which nothing else may use meanwhile. The first subtests each try one rule, so mend those
// first. The others run a service, and compare it with package skeleton. A [driver.Graphics] also has to draw.
func Run(t *testing.T, device driver.Device) {
	type rule struct {
		name string
		test func(tester)
	}
	rules := []rule{
		{"new buffers are zero", tester.newBuffersAreZero},
		{"writes and copies keep their order", tester.writesAndCopiesKeepTheirOrder},
		{"dispatches keep their order", tester.dispatchesKeepTheirOrder},
		{"a bad kernel is an error", tester.badKernelIsAnError},
		{"a crowd is posed and skinned", tester.crowdIsPosedAndSkinned},
	}
	if _, times := device.(driver.Profiler); times {
		rules = append(rules, rule{"sections are timed", tester.sectionsAreTimed})
	}
	if _, draws := device.(driver.Graphics); draws {
		rules = append(rules, rule{"textures keep their texels", tester.texturesKeepTheirTexels}, rule{"a scene is drawn", tester.sceneIsDrawn})
	}
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			s := tester{t, device}
			r.test(s)
			s.check(device.Wait())
		})
	}
}

// A tester is one subtest on a device.
type tester struct {
	*testing.T
	device driver.Device
}

func (s tester) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// keep returns a resource that is released with the subtest.
func (s tester) keep(r driver.Resource, err error) driver.Resource {
	s.Helper()
	s.check(err)
	s.Cleanup(r.Release)
	return r
}

const copyable = driver.BufferCopySource | driver.BufferCopyDestination

func (s tester) buffer(words int, usage driver.BufferUsage) driver.Buffer {
	s.Helper()
	return s.keep(s.device.NewBuffer("test", 4*words, usage|copyable))
}

// write spoils the words afterwards, since a driver must not keep them.
func (s tester) write(b driver.Buffer, at int, words ...uint32) {
	s.Helper()
	s.check(s.device.Write(b, 4*at, frame.Cast[byte](words)))
	clear(words)
}

func (s tester) expect(b driver.Buffer, at int, want ...uint32) {
	s.Helper()
	got := slices.Repeat([]uint32{0xbad}, len(want))
	s.check(s.device.Read(b, 4*at, frame.Cast[byte](got)))
	if !slices.Equal(got, want) {
		s.Errorf("from word %d on the buffer holds %v, want %v", at, got, want)
	}
}

func (s tester) newBuffersAreZero() {
	const words = 1 << 18
	used, err := s.device.NewBuffer("test", 4*words, driver.BufferStorage|copyable)
	s.check(err)
	s.write(used, words-2, 1, 2)
	s.expect(used, words-3, 0, 1, 2)
	used.Release()
	s.check(s.device.Wait())
	s.expect(s.buffer(words, driver.BufferStorage), words-3, 0, 0, 0)
}

// These are the calls by which a buffer grows.
func (s tester) writesAndCopiesKeepTheirOrder() {
	old, err := s.device.NewBuffer("test", 16, driver.BufferStorage|copyable)
	s.check(err)
	grown := s.buffer(6, driver.BufferStorage)
	s.write(old, 0, 1, 2, 3, 4)
	s.check(s.device.Copy(grown, 8, old, 4, 12))
	s.write(old, 1, 9) // Too late for that copy.
	old.Release()
	s.write(grown, 3, 7)
	s.expect(grown, 0, 0, 0, 2, 7, 4, 0)
}

const kernelSource = `
@group(0) @binding(0) var<uniform> scale: vec4u;
@group(0) @binding(2) var<storage, read> source: array<u32>;
@group(0) @binding(5) var<storage, read_write> result: array<u32>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    let i = 3u * id.y + id.x;
    result[i] = scale.x * source[i] + arrayLength(&result);
}`

func (s tester) kernelLayout() driver.Layout {
	return s.keep(s.device.NewLayout([]driver.LayoutEntry{
		{Binding: 0, Stages: driver.StageCompute, Type: driver.BindingUniform},
		{Binding: 2, Stages: driver.StageCompute, Type: driver.BindingReadOnlyStorage},
		{Binding: 5, Stages: driver.StageCompute, Type: driver.BindingStorage},
	}))
}

func (s tester) kernelGroup(layout driver.Layout, scale, source, result driver.Buffer) driver.BindGroup {
	return s.keep(s.device.NewBindGroup(layout, []driver.Binding{{Binding: 0, Buffer: scale}, {Binding: 2, Buffer: source}, {Binding: 5, Buffer: result}}))
}

func (s tester) dispatchesKeepTheirOrder() {
	layout := s.kernelLayout()
	kernel := s.keep(s.device.NewKernel("test", kernelSource, layout))
	scale, a, b := s.buffer(4, driver.BufferUniform), s.buffer(6, driver.BufferStorage), s.buffer(7, driver.BufferStorage)
	s.write(scale, 0, 10)
	s.write(a, 0, 1, 2, 3, 4, 5, 6)
	s.check(s.device.BeginFrame())
	s.check(s.device.Compute(driver.ComputePass{}))
	s.check(s.device.Compute(driver.ComputePass{Dispatches: []driver.Dispatch{
		{Kernel: kernel, BindGroup: s.kernelGroup(layout, scale, a, b), X: 3, Y: 2},
		{Kernel: kernel, BindGroup: s.kernelGroup(layout, scale, b, a), X: 2, Y: 1, Section: 2},
	}}))
	s.write(scale, 0, 99) // Too late for that pass.
	s.expect(b, 0, 17, 27, 37, 47, 57, 67, 0)
	s.expect(a, 0, 176, 276, 3, 4, 5, 6)
}

// A timer may skip passes and be late, so it has several frames. It must leave their results alone.
func (s tester) sectionsAreTimed() {
	const sections, frames = 5, 8
	timer, err := s.device.(driver.Profiler).NewTimer(sections)
	s.check(err)
	if timer == nil {
		return // The device has no timestamps.
	}
	s.Cleanup(timer.Release)
	layout := s.kernelLayout()
	kernel := s.keep(s.device.NewKernel("test", kernelSource, layout))
	scale, a, b := s.buffer(4, driver.BufferUniform), s.buffer(1, driver.BufferStorage), s.buffer(1, driver.BufferStorage)
	s.write(scale, 0, 1)
	pass := driver.ComputePass{Timer: timer, Dispatches: []driver.Dispatch{
		{Kernel: kernel, BindGroup: s.kernelGroup(layout, scale, a, b), X: 1, Y: 1, Section: 1},
		{Kernel: kernel, BindGroup: s.kernelGroup(layout, scale, b, a), X: 1, Y: 1, Section: sections - 1},
	}}
	for range frames {
		s.check(s.device.BeginFrame())
		if times := timer.Times(); len(times) != sections || slices.Min(times) < 0 {
			s.Fatalf("the times are %v, want %d that are not negative", times, sections)
		}
		s.check(s.device.Compute(pass))
		s.check(s.device.Wait())
	}
	s.expect(a, 0, 2*frames) // Each dispatch adds 1.
}

func (s tester) badKernelIsAnError() {
	kernel, err := s.device.NewKernel("test", kernelSource+"this is not WGSL", s.kernelLayout())
	if err == nil {
		defer kernel.Release()
		err = s.device.Wait()
	}
	if err == nil {
		s.Error("neither NewKernel nor the next Wait reports bad WGSL")
	}
}
