package sinew_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

var soakFrames = flag.Int("soak-frames", 1500, "how many frames the soak test runs")

// A footprint is memory in bytes, with the garbage collected.
type footprint struct{ heap, process, buffers int64 }

func measureFootprint(svc *sinew.Service) (f footprint) {
	runtime.GC()
	debug.FreeOSMemory()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	f.heap = int64(memory.HeapAlloc)
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil { // Only Linux says.
		var size int64
		_, _ = fmt.Sscan(string(statm), &size, &f.process)
		f.process *= int64(os.Getpagesize())
	}
	if svc != nil {
		s := svc.Stats()
		for _, heap := range []sinew.HeapStats{s.Bones, s.Animation, s.Indices, s.Records, s.Plays, s.Meshes, s.Output} {
			f.buffers += heap.BufferBytes
		}
	}
	return f
}

// wantFlat allows for what the crowd of the moment holds, and for the allocators' own slack.
func wantFlat(t *testing.T, before, after footprint) {
	t.Helper()
	t.Logf("from %+v to %+v", before, after)
	if after.heap > before.heap+1<<20 || after.process > before.process+24<<20 || after.buffers > 2*before.buffers {
		t.Errorf("memory grew from %+v to %+v", before, after)
	}
}

func onBothBackEnds(t *testing.T, test func(t *testing.T, path string)) {
	for _, path := range []string{testpath.Names()[0], "gpu"} {
		t.Run(path, func(t *testing.T) { test(t, path) })
	}
}

func TestSoak(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector and emulators have memory of their own")
	}
	onBothBackEnds(t, func(t *testing.T, path string) {
		r := newRandom(5)
		svc := testpath.Start(t, path, sinew.Config{ClipBudget: 8000, Output: sinew.Output{MotionVectors: true, Bounds: true}})
		newModel := func() *skeleton.Model { return r.model(10+r.IntN(20), 6) }
		rigs := []*sinew.Rig{must(svc.Add(newModel())), must(svc.Add(newModel()))}
		var crowd [8]sinew.Character
		var saved sinew.Checkpoint
		var warm footprint
		for frame := range *soakFrames {
			h, rig := &crowd[r.IntN(len(crowd))], pick(r, rigs)
			if h.Alive() && r.IntN(4) == 0 {
				h.Remove()
			}
			if !h.Alive() {
				*h = must(svc.Spawn(rig))
				h.SetShape(&skeleton.Shape{Morphs: map[string]float32{"m1": r.Float32()}})
				h.SetMask(sinew.Face, rig.Branch(r.IntN(10)))
				h.TrackVelocities(r.IntN(2) == 0)
				animator.NewStack(*h, pushing(1)) // It is never solved or released.
			}
			must(0, h.Save(&saved))
			fade := pick(r, []sinew.Option{sinew.Fade(0.1), sinew.Inertialize(0.1)})
			h.Play(pick(r, h.Rig().Clips()), fade, sinew.On(pick(r, []sinew.Layer{sinew.Body, sinew.Face})))
			h.SetTimeScale(float64(r.IntN(3)))
			if r.IntN(4) == 0 {
				must(0, errors.Join(h.Step(0.1), h.Load(&saved)))
			}
			svc.Want(pick(r, rig.Clips()), r.Float32())
			if frame%100 == 99 {
				if err := rig.Replace(newModel()); err != nil {
					t.Fatal(err)
				}
				runtime.GC()
			}
			update(t, svc, 1.0/60)
			if frame == *soakFrames/5 {
				warm = measureFootprint(svc)
			}
		}
		wantFlat(t, warm, measureFootprint(svc))
	})
}

func TestSoakOpeningAndClosing(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector and emulators have memory of their own")
	}
	model := newRandom(6).model(30, 2)
	onBothBackEnds(t, func(t *testing.T, path string) {
		var config sinew.Config
		if path == "gpu" {
			config.Backend, _, _ = testpath.Backend(t)
		}
		var warm footprint
		var goroutines int
		for i := range 200 {
			svc := must(sinew.New(config))
			rig := must(svc.Add(model))
			must(svc.Spawn(rig)).Play(rig.Clips()[0])
			update(t, svc, 0.1)
			svc.Close()
			if i == 20 {
				warm, goroutines = measureFootprint(nil), runtime.NumGoroutine()
			}
		}
		wantFlat(t, warm, measureFootprint(nil))
		if runtime.NumGoroutine() > goroutines+runtime.GOMAXPROCS(0) {
			t.Errorf("goroutines went from %d to %d", goroutines, runtime.NumGoroutine())
		}
	})
}
