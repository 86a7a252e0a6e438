package wgpu_test

import (
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/wgpu"
	"github.com/sinew/sinew/wgsl"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A scene is a crowd of triangles, whose one clip has x equal to its time.
type scene struct {
	*testing.T
	gpu   *wgpu.GPU
	svc   *sinew.Service
	rig   *sinew.Rig
	crowd []sinew.Character
}

func newModel(vertices int) *skeleton.Model {
	s := &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}}
	p := &skeleton.Primitive{Positions: make([]mgl32.Vec3, vertices), Indices: []uint32{0, 1, 2}}
	p.Positions[1][1], p.Positions[2][2] = 1, 1
	return &skeleton.Model{
		Skeleton: s, Meshes: []*skeleton.Mesh{{Primitives: []*skeleton.Primitive{p}}},
		Clips: []*skeleton.Clip{{Skeleton: s, Duration: 100, Tracks: []skeleton.Track{{Times: []float32{0, 100}, Values: []float32{0, 0, 0, 100, 0, 0}}}}},
	}
}

func newScene(t *testing.T, gpu *wgpu.GPU, config sinew.Config, count int) *scene {
	if config.Backend == nil {
		config.Backend = gpu
	}
	s := &scene{T: t, gpu: gpu, svc: testpath.Start(t, "gpu", config)}
	s.rig = must(s.svc.Add(newModel(3)))
	s.spawn(count)
	return s
}

// spawn places each character at its own z, and gives it that number as its value.
func (s *scene) spawn(count int) {
	for range count {
		h := must(s.svc.Spawn(s.rig))
		h.Play(s.rig.Clips()[0])
		h.Place(mgl32.Translate3D(0, 0, float32(len(s.crowd))))
		h.SetValue(uint32(len(s.crowd)))
		s.crowd = append(s.crowd, h)
	}
}

func (s *scene) update(dt float64) sinew.FrameStats {
	s.Helper()
	if err := s.svc.Update(dt); err != nil {
		s.Fatal(err)
	}
	return s.svc.Stats().Frame
}

func (s *scene) expect(h sinew.Character, x float32) {
	s.Helper()
	drawn := must(h.Read())
	if got := drawn.Vertices(0, 0).Surface[1].Position; !(got.Sub(mgl32.Vec3{x, 1, 0}).Len() < 1e-3) {
		s.Fatalf("the vertex is at %v, want x = %v", got, x)
	}
}

func TestPagesAndGrowthKeepContents(t *testing.T) {
	s := newScene(t, testpath.NewGPU(t, wgpu.WithBufferLimit(64<<10)), sinew.Config{}, 1)
	s.update(2)
	s.crowd[0].SetRate(sinew.Frozen) // It is never evaluated again, so only a copy can keep it.
	s.update(0)
	for range 8 {
		generation := s.gpu.Generation()
		s.spawn(100)
		if s.update(1); s.gpu.Generation() == generation {
			t.Error("buffers grew, and the generation stayed")
		}
		s.expect(s.crowd[0], 2)
		s.expect(s.crowd[len(s.crowd)-1], 1)
	}
	s.update(0)
	generation := s.gpu.Generation()
	if stats, pages := s.update(0), s.svc.Stats().Output.Count; pages != 3 || stats.Dispatches != 1+3*pages || s.gpu.Generation() != generation {
		t.Errorf("801 palettes of 192 bytes take %d pages of 64 KiB and %d dispatches, want 3 and 10", pages, stats.Dispatches)
	}

	for _, vertices := range []int{1000, 5000} { // The second fills the mesh heap.
		if _, err := s.svc.Add(newModel(vertices)); errors.Is(err, sinew.ErrFull) != (vertices == 5000) {
			t.Errorf("a mesh of %d vertices gives %v", vertices, err)
		}
	}
	var err error
	for err == nil {
		_, err = s.svc.Spawn(s.rig)
	}
	if !errors.Is(err, sinew.ErrFull) || !strings.Contains(err.Error(), "record heap") {
		t.Errorf("past the limit the error is %v", err)
	}
	s.update(1)
	s.expect(s.crowd[1], 9)
}

func TestUploadsFollowChange(t *testing.T) {
	s := newScene(t, testpath.GPU(t), sinew.Config{}, 10_000)
	s.update(0)
	steady := s.update(0.01)
	if steady.UploadedBytes > 128 || steady.Evaluated != 10_000 || steady.Dispatches != 5 {
		t.Errorf("a steady frame is %+v", steady)
	}
	for _, count := range []int{10, 100} {
		for i := range count {
			s.crowd[i*97].Seek(s.rig.Clips()[0], 5)
			s.crowd[i*97].Place(mgl32.Ident4())
		}
		if got, want := s.update(0.01).UploadedBytes-steady.UploadedBytes, 2*(count*(48+8)+4); got != want {
			t.Errorf("a play and a placement for each of %d, with their addresses, upload %d bytes, want %d", count, got, want)
		}
	}
}

func TestOnlyTheBindingAllocatesInASteadyFrame(t *testing.T) {
	s := newScene(t, testpath.GPU(t), sinew.Config{Output: sinew.Output{MotionVectors: true, Bounds: true}}, 100)
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	count := func() (ours, all int64) {
		for range 10 {
			s.update(0.01)
		}
		runtime.GC()
		runtime.GC()
		records := make([]runtime.MemProfileRecord, 1<<14)
		n, _ := runtime.MemProfile(records, true)
		for _, record := range records[:n] {
			var stack []string
			for frames, more := runtime.CallersFrames(record.Stack()), true; more; {
				var f runtime.Frame
				if f, more = frames.Next(); !strings.HasPrefix(f.Function, "runtime") {
					stack = append(stack, f.Function)
				}
			}
			if slices.ContainsFunc(stack, func(name string) bool { return strings.HasSuffix(name, "(*Service).Update") }) {
				if all += record.AllocObjects; strings.Contains(stack[0], "/sinew") {
					ours += record.AllocObjects
				}
			}
		}
		return ours, all
	}
	ours, all := count()
	if oursAfter, allAfter := count(); oursAfter != ours || allAfter == all {
		t.Errorf("ten frames allocate %d times, %d of them in Sinew", allAfter-all, oursAfter-ours)
	}
}

// A seen is what the snippet says of the second vertex of one instance.
type seen struct{ X, Z, PreviousX, Value float32 }

// look runs the snippet over every instance of every batch, in a compute shader.
func (s *scene) look() (all []seen) {
	device := s.gpu.Device()
	module := must(device.CreateShaderModule(&webgpu.ShaderModuleDescriptor{WGSLDescriptor: &webgpu.ShaderModuleWGSLDescriptor{Code: wgsl.Snippet(1) + `
		@group(0) @binding(0) var<storage, read_write> items: array<vec4f>;
		@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
			let instance = vec2u(items[id.x].xy);
			let v = sinew_vertex(instance, 1u);
			items[id.x] = vec4f(v.position.x, sinew_palette(instance, 0u)[3].z, v.previous_position.x, f32(v.value));
		}`}}))
	own := must(device.CreateBindGroupLayout(&webgpu.BindGroupLayoutDescriptor{Entries: []webgpu.BindGroupLayoutEntry{
		{Visibility: webgpu.ShaderStage_Compute, Buffer: webgpu.BufferBindingLayout{Type: webgpu.BufferBindingType_Storage}},
	}}))
	pipeline := must(device.CreateComputePipeline(&webgpu.ComputePipelineDescriptor{
		Layout:  must(device.CreatePipelineLayout(&webgpu.PipelineLayoutDescriptor{BindGroupLayouts: []*webgpu.BindGroupLayout{own, s.gpu.DrawLayout()}})),
		Compute: webgpu.ProgrammableStageDescriptor{Module: module, EntryPoint: "main"},
	}))
	for _, batch := range s.gpu.Batches() {
		count := int(binary.LittleEndian.Uint32(must(s.gpu.ReadBuffer(batch.Draws, int(batch.Arguments)+4, 4))))
		items := make([]mgl32.Vec4, count+1)
		for i, instance := range frame.Cast[[2]uint32](must(s.gpu.ReadBuffer(batch.Draws, int(batch.Instances), 8*count))) {
			items[i] = mgl32.Vec4{float32(instance[0]), float32(instance[1])}
		}
		buffer := must(device.CreateBufferInit(&webgpu.BufferInitDescriptor{Contents: frame.Cast[byte](items), Usage: webgpu.BufferUsage_Storage | webgpu.BufferUsage_CopySrc}))
		encoder := must(device.CreateCommandEncoder(nil))
		pass := encoder.BeginComputePass(nil)
		pass.SetPipeline(pipeline)
		pass.SetBindGroup(0, must(device.CreateBindGroup(&webgpu.BindGroupDescriptor{Layout: own, Entries: []webgpu.BindGroupEntry{{Buffer: buffer, Size: webgpu.WholeSize}}})), nil)
		pass.SetBindGroup(1, batch.BindGroup, nil)
		pass.DispatchWorkgroups(uint32(count), 1, 1)
		if err := pass.End(); err != nil {
			s.Fatal(err)
		}
		device.GetQueue().Submit(must(encoder.Finish(nil)))
		all = append(all, frame.Cast[seen](must(s.gpu.ReadBuffer(buffer, 0, 16*count)))...)
	}
	slices.SortFunc(all, func(a, b seen) int { return int(a.Value - b.Value) })
	return all
}

func TestBatchesHoldWhatIsShownAndInView(t *testing.T) {
	gpu := testpath.GPU(t)
	for name, backend := range map[string]sinew.Backend{"gpu": gpu, "cpu": gpu.OnCPU(1)} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, gpu, sinew.Config{Backend: backend}, 200)
			s.svc.SetView(mgl32.Ortho(-50, 50, -5, 5, -14.5, -11.5)) // It takes in the triangles at z = 11 to 14.
			s.crowd[13].Show(0, false)
			for i, inShader := range []bool{false, true, false} {
				if err := s.svc.SetOutput(sinew.Output{SkinInShader: inShader, MotionVectors: true}); err != nil {
					t.Fatal(err)
				}
				s.update(1)
				s.update(1)
				x := float32(2*i + 2)
				want := []seen{{x, 11, x - 1, 11}, {x, 12, x - 1, 12}, {x, 14, x - 1, 14}}
				if got := s.look(); !slices.EqualFunc(got, want, func(a, b seen) bool {
					return mgl32.Vec4{a.X - b.X, a.Z - b.Z, a.PreviousX - b.PreviousX, a.Value - b.Value}.Len() < 1e-3
				}) {
					t.Errorf("with SkinInShader %v the batches hold %v, want %v", inShader, got, want)
				}
			}
		})
	}
}

func TestSharedDeviceRecordsIntoTheGamesEncoder(t *testing.T) {
	game := testpath.GPU(t)
	gpu := must(wgpu.Share(game.Device(), wgpu.WithLock(game), wgpu.RecordManually()))
	defer gpu.Close()
	s := newScene(t, gpu, sinew.Config{}, 1)
	s.update(1)
	s.update(1) // That submits the frame before, which nobody recorded.
	if x := s.look()[0].X; mgl32.Abs(x-1) > 1e-3 {
		t.Errorf("before the passes are recorded x is %v, want last frame's", x)
	}
	game.Lock()
	encoder := must(game.Device().CreateCommandEncoder(nil))
	err := gpu.Record(encoder)
	game.Device().GetQueue().Submit(must(encoder.Finish(nil)))
	game.Unlock()
	if x := s.look()[0].X; err != nil || mgl32.Abs(x-2) > 1e-3 {
		t.Errorf("after them x is %v, %v", x, err)
	}
	s.update(1)
	s.expect(s.crowd[0], 3)
}

func TestPassesAreTimed(t *testing.T) {
	s := newScene(t, testpath.GPU(t), sinew.Config{}, 500)
	if !s.gpu.Device().HasFeature(webgpu.FeatureName_TimestampQuery) {
		t.Skip("the adapter has no timestamp queries")
	}
	var stats sinew.FrameStats
	for range 6 {
		stats = s.update(0.01)
		s.gpu.Wait()
	}
	if stats.Pose <= 0 || stats.Skin <= 0 {
		t.Errorf("the passes have no times: %+v", stats)
	}
}

func TestReadBackSurvivesTheCollector(t *testing.T) {
	s := newScene(t, testpath.GPU(t), sinew.Config{}, 1)
	stop := make(chan struct{})
	defer close(stop)
	go func() {
		for {
			select {
			case <-stop:
				return
			default:
				runtime.GC()
			}
		}
	}()
	for frame := range 50 {
		s.update(1)
		s.expect(s.crowd[0], float32(frame+1))
	}
}

func TestMisuseIsAnError(t *testing.T) {
	s := newScene(t, testpath.NewGPU(t), sinew.Config{}, 1)
	s.update(0)
	says := func(text string, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("the error is %v, want one that says %q", err, text)
		}
	}
	second := func(_ any, err error) error { return err }
	says("another service", second(sinew.New(sinew.Config{Backend: s.gpu})))
	says(`nearest: "vulkan"`, second(wgpu.Open(wgpu.WithAPI("vulcan"))))
	says(`has "no such card" in its name; this machine has`, second(wgpu.Open(wgpu.WithAdapter("no such card"))))
	t.Setenv("SINEW_ADAPTER", "forgotten")
	says(`has "forgotten" in its name (from $SINEW_ADAPTER) and is hardware`, second(wgpu.Open(wgpu.HardwareOnly())))
	says("are for Open", second(wgpu.Share(s.gpu.Device(), wgpu.WithAPI("metal"))))
	says("is nil", second(wgpu.Share(nil)))
	says("within the buffer", second(s.gpu.ReadBuffer(s.gpu.Batches()[0].Draws, 0, 1<<30)))
	says("RecordManually", s.gpu.Record(&webgpu.CommandEncoder{}))
	says("not a back end", s.svc.SetBackend((*wgpu.GPU)(nil)))
	says("not a back end", s.svc.SetBackend(&wgpu.GPU{}))
	s.gpu.Close()
	says("closed", s.gpu.Submit(func(*webgpu.CommandEncoder) error { return nil }))
	says("closed", s.svc.Update(0))
	says("closed", second(s.crowd[0].Read()))
	if err := s.svc.SetBackend(nil); err != nil { // The game can go on without it.
		t.Fatal(err)
	}
	s.update(1)
	s.expect(s.crowd[0], 1)
}
