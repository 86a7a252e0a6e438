package wgpu_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/wgpu"
)

// However changes are scattered, a frame makes few writes, uploads no more than for all, and the device has every change.
func TestScatteredChangesTakeFewWrites(t *testing.T) {
	const count, tables, mostWrites = 1500, 2, 4
	game := testpath.GPU(t)
	manual := must(wgpu.Share(game.Device(), wgpu.WithLock(game), wgpu.RecordManually()))
	defer manual.Close()
	for _, gpu := range []*wgpu.GPU{game, manual} {
		s, r := newScene(t, gpu, sinew.Config{}, count), rand.New(rand.NewPCG(1, 2))
		s.update(0)
		steady, patched := s.update(0), 0
		want := make([]seen, count)
		for _, share := range []float64{1, 0.5, 0.1, 0.05, 0.01, 0.002} {
			for i, left := 0, 0; i < count; i++ {
				if r.Float64() < share {
					left = 1 + r.IntN(3) // Runs of neighbours are longer than one thread copies.
				}
				if left--; left >= 0 {
					z, value := float32(r.IntN(1000)), r.IntN(100)*count+i
					s.crowd[i].Place(mgl32.Translate3D(0, 0, z))
					s.crowd[i].SetValue(uint32(value))
					want[i] = seen{Z: z, Value: float32(value)}
				}
			}
			before := gpu.Writes()
			stats := s.update(0)
			uploaded := stats.UploadedBytes - steady.UploadedBytes
			if writes := gpu.Writes() - before; writes > 1+tables*mostWrites || uploaded > count*(48+64) {
				t.Errorf("changing %v of the crowd takes %d writes of %d bytes", share, writes, uploaded)
			}
			if stats.Dispatches > steady.Dispatches {
				patched++
			}
		}
		s.expect(s.crowd[0], 0) // This submits the frame that the game did not record.
		slices.SortFunc(want, func(a, b seen) int { return int(a.Value - b.Value) })
		if got := s.look(); !slices.Equal(got, want) {
			t.Error("the device's placements and values are not the game's")
		}
		if gpu == game && patched < 2 {
			t.Errorf("only %d frames were patched", patched)
		}
	}
}

// A new buffer costs a copy and new bind groups, and ends the game's render bundles.
func TestFirstPlaysOfASpawnedCrowdReplaceNoBuffer(t *testing.T) {
	s := newScene(t, testpath.GPU(t), sinew.Config{}, 0)
	for range 600 {
		s.crowd = append(s.crowd, must(s.svc.Spawn(s.rig)))
	}
	s.update(0)
	s.update(0)
	before := s.gpu.Generation()
	for some := range slices.Chunk(s.crowd, 100) {
		for _, h := range some {
			h.Play(s.rig.Clips()[0])
		}
		s.update(1)
	}
	if got := s.gpu.Generation(); got != before {
		t.Errorf("the generation went from %d to %d", before, got)
	}
	s.expect(s.crowd[0], 6)
}
