package bench_test

import (
	"runtime"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // Pools take two cycles to empty.
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// heapOfRigs returns the Go heap that some rigs of a model keep after a frame on the CPU, and their packed bytes.
func heapOfRigs(b *testing.B, load func() *skeleton.Model, rigs int, release bool) (heap, packed int64) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	before := liveHeap()
	svc, err := sinew.New(sinew.Config{Workers: 1})
	check(err)
	defer svc.Close()
	model := load()
	for range rigs {
		rig, err := svc.Add(model)
		check(err)
		_, err = svc.Spawn(rig)
		check(err)
	}
	if release {
		check(svc.ReleaseKeys())
	}
	check(svc.Update(frameSeconds))
	return liveHeap() - before, svc.Stats().Animation.Bytes
}

// BenchmarkClipMemory is all the Go heap that a model's clips keep: that of a
// service with them, less that of one with the same model and no clips.
func BenchmarkClipMemory(b *testing.B) {
	for _, set := range []struct{ name, file string }{
		{"demo", ""},
		{"knight", "KayKit-Knight/Knight.glb"},
		{"library", "UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf"},
		{"capture", "BVH-CMU-01_01/01_01.bvh"},
	} {
		b.Run(set.name, func(b *testing.B) {
			load := func() *skeleton.Model {
				if set.file == "" {
					return demo.Character()
				}
				model, err := asset.Load(corpus.Shared(b, set.file))
				if err != nil {
					b.Fatal(err)
				}
				return model
			}
			bare := func() *skeleton.Model {
				model := load()
				model.Clips = nil
				return model
			}
			for b.Loop() {
				load() // Whatever a reader sets up once is not the clips'.
				none, _ := heapOfRigs(b, bare, 1, false)
				kept, packed := heapOfRigs(b, load, 1, false)
				released, _ := heapOfRigs(b, load, 1, true)
				noneTwice, _ := heapOfRigs(b, bare, 2, false)
				twice, _ := heapOfRigs(b, load, 2, true)
				b.ReportMetric(float64(packed), "packed-B")
				b.ReportMetric(float64(kept-none), "heap-B")
				b.ReportMetric(float64(released-none), "released-heap-B")
				b.ReportMetric(float64(twice-noneTwice-(released-none)), "second-rig-B")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
