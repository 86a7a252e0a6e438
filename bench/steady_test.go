package bench_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/testpath"
)

func crowdOf(t testing.TB, characters int, path string) *serviceCrowd {
	w := pose2
	w.characters = characters
	c := newServiceCrowd(t, w, w.model(), path)
	c.run(t, 5, frameSeconds)
	return c
}

// BenchmarkSteady is 10,000 characters that keep playing. On the GPU, the allocations are the WebGPU binding's.
func BenchmarkSteady(b *testing.B) {
	for name, path := range map[string]string{"cpu": testpath.Names()[0], "gpu": "gpu"} {
		b.Run(name, func(b *testing.B) {
			c := crowdOf(b, 10_000, path)
			b.ReportAllocs()
			for b.Loop() {
				c.run(b, 1, frameSeconds)
			}
			b.ReportMetric(float64(c.svc.Stats().Frame.UploadedBytes), "upload-B/frame")
		})
	}
}

// BenchmarkHost is the host's share of a GPU frame: the best of a few, up to the
// passes, which a software adapter would run on the same cores.
func BenchmarkHost(b *testing.B) {
	for _, characters := range []int{1000, 100_000} {
		for _, moving := range []bool{false, true} {
			b.Run(fmt.Sprintf("%d/moving=%t", characters, moving), func(b *testing.B) {
				c := crowdOf(b, characters, "gpu")
				placements, copied := make([]mgl32.Mat4, characters), make([]mgl32.Mat4, characters)
				best := [3]time.Duration{time.Hour, time.Hour, time.Hour}
				timed := func(which int, f func()) {
					start := time.Now()
					f()
					best[which] = min(best[which], time.Since(start))
				}
				for b.Loop() {
					for i := range placements {
						placements[i] = mgl32.Translate3D(float32(i), 0, 0)
					}
					if moving {
						timed(0, func() { copy(copied, placements) })
						timed(1, func() { c.svc.Place(c.characters, placements) })
					}
					c.run(b, 1, frameSeconds)
					best[2] = min(best[2], c.svc.Stats().Frame.Time)
				}
				b.ReportMetric(0, "ns/op")
				if b.ReportMetric(float64(best[2]), "update-ns"); moving {
					b.ReportMetric(float64(best[0]), "copy-ns")
					b.ReportMetric(float64(best[1]), "place-ns")
				}
			})
		}
	}
}

func TestCharacterTakesUnder512BytesBesideItsPalette(t *testing.T) {
	const characters = 20_000
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	measure := func(count int) int64 {
		before := heap()
		c := crowdOf(t, count, testpath.Names()[0])
		return heap() - before - c.svc.Stats().Output.BufferBytes - int64(16*cap(c.characters)) + int64(count)*c.paletteSlack()
	}
	mesh() // It is made once, and would count against the first crowd.
	each := (measure(2*characters) - measure(characters)) / characters
	t.Logf("%d bytes a character", each)
	if each >= 512 || each < 64 {
		t.Errorf("a character that plays two clips takes %d bytes, want under 512", each)
	}
}

// paletteSlack returns what a character takes of its page beside the palette itself.
func (c *serviceCrowd) paletteSlack() int64 {
	return c.svc.Stats().Output.Bytes/int64(len(c.characters)) - joints*48
}
