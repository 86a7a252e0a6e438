package bench_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/area"
	"github.com/sinew/sinew/ecs"
)

// BenchmarkAreas times, on one core, the whole frame in which previews are
// applied: checks, the barrier, triangles, the index and the clean-up. Each has
// 16 nodes and a new, concave outline. Eight in ten update an area, one creates
// one and one deletes one. Making the previews is not timed.
func BenchmarkAreas(b *testing.B) { applyPlots(b, raggedPlot) }

// BenchmarkHorseshoes is BenchmarkAreas for outlines that are not star-shaped,
// whose edges must be tested in pairs.
func BenchmarkHorseshoes(b *testing.B) { applyPlots(b, horseshoePlot) }

func applyPlots(b *testing.B, outline func(random *rand.Rand, cell int) []mgl32.Vec3) {
	for _, count := range []int{1000, 10_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			check := func(err error) {
				if err != nil {
					b.Fatal(err)
				}
			}
			world := ark.NewWorld()
			areas, scheduler := area.NewSystem(&world, nil, 0), ecs.NewScheduler(&world, nil)
			check(scheduler.Add(ecs.PreRender, areas))
			random := rand.New(rand.NewPCG(1, 2))
			plots, owners := make([]ark.Entity, count), make([]ark.Entity, count/4)
			for i := range owners {
				owners[i] = world.NewEntity()
			}

			tick := 0
			preview := func() {
				tick++
				for i, plot := range plots {
					var err error
					switch {
					case !world.Alive(plot):
						plots[i], err = areas.Draw(outline(random, i), owners[i/4])
					case (tick+i)%10 == 0:
						_, err = areas.Erase(plot)
					default:
						if plot, err = areas.Edit(plot); err == nil {
							err = areas.Reshape(plot, outline(random, i))
						}
					}
					check(err)
				}
				areas.Apply()
			}
			for range 12 {
				preview()
				check(scheduler.Update(1.0 / 60))
			}
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				preview()
				b.StartTimer()
				check(scheduler.Update(1.0 / 60))
			}
			left := ark.NewFilter1[ecs.Temp](&world).Query()
			defer left.Close()
			if left.Count() != 0 {
				b.Fatalf("%d previews were not applied", left.Count())
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/area")
		})
	}
}

// raggedPlot returns 16 nodes, each 6 to 10 m from the middle of a cell in a grid.
func raggedPlot(random *rand.Rand, cell int) []mgl32.Vec3 {
	nodes := make([]mgl32.Vec3, 16)
	for i := range nodes {
		nodes[i] = plotNode(random, cell, float64(i)/16, 6+4*random.Float64())
	}
	return nodes
}

// horseshoePlot goes three quarters of the way round a cell, and back further in.
func horseshoePlot(random *rand.Rand, cell int) []mgl32.Vec3 {
	nodes := make([]mgl32.Vec3, 16)
	for i := range 8 {
		turns := 0.75 * float64(i) / 7
		nodes[i] = plotNode(random, cell, turns, 7+3*random.Float64())
		nodes[15-i] = plotNode(random, cell, turns, 3+3*random.Float64())
	}
	return nodes
}

func plotNode(random *rand.Rand, cell int, turns, radius float64) mgl32.Vec3 {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return mgl32.Vec3{float32(float64(cell%100*20) + radius*cos), random.Float32(), float32(float64(cell/100*20) + radius*sin)}
}
