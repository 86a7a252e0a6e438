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
func BenchmarkAreas(b *testing.B) {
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
						plots[i], err = areas.Draw(raggedPlot(random, i), owners[i/4])
					case (tick+i)%10 == 0:
						_, err = areas.Erase(plot)
					default:
						if plot, err = areas.Edit(plot); err == nil {
							err = areas.Reshape(plot, raggedPlot(random, i))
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
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / 16)
		radius := 6 + 4*random.Float64()
		nodes[i] = mgl32.Vec3{float32(float64(cell%100*20) + radius*cos), random.Float32(), float32(float64(cell/100*20) + radius*sin)}
	}
	return nodes
}
