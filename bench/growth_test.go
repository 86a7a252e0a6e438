package bench_test

import (
	"cmp"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

// BenchmarkGrowth grows a crowd by a fiftieth in every other frame, from 1,000 to 100,000. It gives the worst of
// those frames, spawning included, against the steady one after it. Each frame's time is its best of three runs.
func BenchmarkGrowth(b *testing.B) {
	for _, name := range []string{"unreserved", "reserved"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				best := grow(name == "reserved")
				for range 2 {
					for i, step := range grow(name == "reserved") {
						best[i].growing, best[i].steady = min(best[i].growing, step.growing), min(best[i].steady, step.steady)
					}
				}
				slices.SortFunc(best, func(a, b growthStep) int { return cmp.Compare(b.ratio(), a.ratio()) })
				b.ReportMetric(best[0].ratio(), "worst-x-steady")
				b.ReportMetric(float64(best[0].characters), "worst-at")
				b.ReportMetric(best[len(best)/2].ratio(), "median-x-steady")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

type growthStep struct {
	characters      int
	growing, steady float64
}

func (s growthStep) ratio() float64 { return s.growing / s.steady }

func grow(reserve bool) (steps []growthStep) {
	const first, last = 1000, 100_000
	debug.FreeOSMemory() // A game's new memory is not mapped yet, so this run's must not be.
	s := newScene(posesOnly, first, sweepModel(joints)).blending(2)
	defer closeAll(s)
	if reserve {
		succeed(s.rig.Reserve(last))
	}
	s.frame()
	clips := s.rig.Clips()
	for count := first; count < last; {
		more := min(count/50, last-count)
		count += more
		growing := nanoseconds(func() {
			for range more {
				s.blend(must(s.svc.Spawn(s.rig)), clips, 2)
			}
			s.frame()
		})
		steps = append(steps, growthStep{count, growing, nanoseconds(s.frame)})
	}
	return steps
}

// BenchmarkFirstView gives the frame of the first SetView against later ones, for 100,000 characters.
func BenchmarkFirstView(b *testing.B) {
	var first, later []float64
	for b.Loop() {
		debug.FreeOSMemory()
		s := newScene(posesOnly, 100_000, sweepModel(joints)).blending(2)
		s.frame()
		viewed := func() {
			s.svc.SetView(mgl32.Perspective(1, 1.7, 0.1, 200))
			s.frame()
		}
		first = append(first, nanoseconds(viewed))
		later = append(later, nanoseconds(viewed), nanoseconds(viewed))
		closeAll(s)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(slices.Min(first)/slices.Min(later), "x-steady")
}
