package bench_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

const (
	sweepCrowd = 1000
	// cliff is the ratio beyond which two costs that should be alike are reported.
	cliff = 1.25
)

// A series is scenes whose items should cost about the same from one point to the next.
type series struct {
	name   string
	points []int
	scene  func(point int) *scene
	// With added, a point counts things that are added to the scene of point 0, and it is each of those that should cost the same.
	added bool
}

func plainScene(models ...*skeleton.Model) *scene {
	return newScene(posesOnly, sweepCrowd, models...).blending(2)
}

// steps counts from first to last: by ones, until a share of the count is more.
func steps(first, last int, share float64) (points []int) {
	for point := first; point < last; point += max(1, int(share*float64(point))) {
		points = append(points, point)
	}
	return append(points, last)
}

func doubling(first, last int) []int { return steps(first, last, 1) }

func allSeries() []series {
	body := func() *skeleton.Model { return sweepModel(joints) }
	keyed := func(change func(*skeleton.Model) *skeleton.Model) func(int) *scene {
		return func(point int) *scene {
			if point == 0 {
				return plainScene(body())
			}
			return plainScene(change(body()))
		}
	}
	return []series{
		{name: "joints", points: steps(16, 260, 0), scene: func(count int) *scene {
			s := plainScene(sweepModel(count))
			s.items *= count
			return s
		}},
		{name: "crowd", points: steps(1, 100_000, 0.2), scene: func(count int) *scene { return newScene(posesOnly, count, body()).blending(2) }},
		{name: "rigs", points: []int{1, 4, 50}, scene: func(count int) *scene {
			models := make([]*skeleton.Model, count)
			for i := range models {
				models[i] = body()
			}
			return plainScene(models...)
		}},
		{name: "matched-crowd", points: []int{64, 256, 1024}, scene: func(count int) *scene {
			c := newSteeredCrowd(walker(nil), count)
			c.play(mindFrames)
			return c.scene
		}},
		{name: "stepped-keys", points: []int{0, 1}, scene: keyed(func(m *skeleton.Model) *skeleton.Model { return stepped(m, "") })},
		{name: "cubic-keys", points: []int{0, 1}, scene: keyed(cubic)},
		{"clips", doubling(1, 7), func(count int) *scene { return newScene(posesOnly, sweepCrowd, body()).blending(1 + count) }, true},
		{"layers", doubling(1, 16), func(count int) *scene { return plainScene(body()).layered(count, false) }, true},
		{"views", doubling(2, 8), func(count int) *scene { return plainScene(body()).viewed(max(count, 1)) }, true},
		{"keyed-morphs", doubling(32, 512), func(count int) *scene { return plainScene(withFace(body(), count)) }, true},
		{"skinned-morphs", doubling(8, 128), func(count int) *scene { return skinning(talking(withTargets(pose2.model(), 256), count)) }, true},
		{"overrides", doubling(8, 64), func(count int) *scene {
			s := plainScene(body())
			if count > 0 {
				s.overriding(count)
			}
			return s
		}, true},
		{"spring-chains", doubling(2, 8), func(count int) *scene { return plainScene(body()).swinging(1+count, true) }, true},
		{"constraints", doubling(2, 32), func(count int) *scene {
			return plainScene(body()).constrained(func() (stack []animator.Constraint) {
				for i := range count {
					neck := 4 + 4*(i%15) // Every chain of four starts at a multiple of 4.
					stack = append(stack, lookAt(neck+i/15, neck+i/15+1))
				}
				return stack
			})
		}, true},
	}
}

// BenchmarkSweep looks for cliffs: neighbours in a series whose costs differ by over a quarter, and
// pairs of features that cost over a quarter more than their parts. It prints the costs, then the cliffs.
func BenchmarkSweep(b *testing.B) {
	run := func(name string, sweep func() (cliffs []string)) {
		b.Run(name, func(b *testing.B) {
			var cliffs []string
			for b.Loop() {
				cliffs = sweep()
			}
			for _, found := range cliffs {
				fmt.Printf("cliff in %s: %s\n", name, found)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(cliffs)), "cliffs")
		})
	}
	for _, s := range allSeries() {
		run(s.name, s.sweep)
	}
	run("pairs", sweepPairs)
}

// confirmedTimes is bestTimes in a few rounds and, if those show a cliff, in enough to tell it from noise.
func confirmedTimes(isCliff func(times []float64) bool, scenes ...*scene) (times []float64, found bool) {
	times = bestTimes(2, scenes...)
	if isCliff(times) {
		times = bestTimes(12, scenes...)
	}
	return times, isCliff(times)
}

func (s series) sweep() (cliffs []string) {
	scenes := []*scene{nil, s.scene(s.points[0])}
	if s.added {
		scenes = append(scenes, s.scene(0))
	}
	var line strings.Builder
	for i, point := range s.points[1:] {
		last := s.points[i]
		scenes[0], scenes[1] = scenes[1], s.scene(point)
		expected := func(times []float64) float64 {
			if s.added {
				return times[2] + max(0, times[0]-times[2])*float64(point)/float64(last)
			}
			return times[0]
		}
		times, found := confirmedTimes(func(times []float64) bool {
			return times[1] > cliff*expected(times) || cliff*times[1] < expected(times)
		}, scenes...)
		if i == 0 {
			if s.added {
				fmt.Fprintf(&line, " 0=%.4g", times[2])
			}
			fmt.Fprintf(&line, " %d=%.4g", last, times[0])
		}
		fmt.Fprintf(&line, " %d=%.4g", point, times[1])
		if found {
			cliffs = append(cliffs, fmt.Sprintf("%d takes %.4g ns, and going by %d it would take %.4g: %.2f times",
				point, times[1], last, expected(times), times[1]/expected(times)))
		}
		closeAll(scenes[0])
	}
	closeAll(scenes[1:]...)
	fmt.Printf("%s, in ns an item:%s\n", s.name, &line)
	return cliffs
}
