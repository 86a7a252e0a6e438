package bench_test

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
)

// BenchmarkIcons times a whole frame on one core: recording the commands,
// playing them, animating and cleaning up. Two systems each visit the owners in
// a shuffled order, with ten commands for an owner between them. One restates
// six icons and removes all others. The other asks for an update, and adds and
// removes an icon, so that in every frame a tenth of the owners gain one and
// another tenth lose one. A tenth of the owners move.
func BenchmarkIcons(b *testing.B) {
	const restated, period = 6, 10
	for _, commands := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(commands), func(b *testing.B) {
			world := ark.NewWorld()
			ark.AddResource(&world, &icon.Config{
				Kinds:  make([]icon.Template, restated+2),
				Layers: []icon.Style{{Appear: 0.05, Resolve: 0.05}},
			})
			icons, scheduler := icon.NewSystem(&world), ecs.NewScheduler(&world, nil)
			matrices := ecs.NewLookup[ecs.WorldMatrix](&world)
			var owners []ark.Entity
			ark.NewMap2[ecs.WorldMatrix, icon.Bounds](&world).NewBatchFn(commands/10,
				func(owner ark.Entity, matrix *ecs.WorldMatrix, bounds *icon.Bounds) {
					matrix.Mat4, bounds.Max = mgl32.Translate3D(float32(len(owners)), 0, 0), mgl32.Vec3{1, 2, 1}
					owners = append(owners, owner)
				})
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(owners), func(i, j int) { owners[i], owners[j] = owners[j], owners[i] })

			tick := 0
			frame := func() error {
				tick++
				problems, events := icons.Open(1), icons.Open(2)
				for i, owner := range owners {
					for kind := range icon.Kind(restated) {
						problems.Add(owner, icon.Icon{Kind: kind, Priority: icon.Problem})
					}
					problems.RemoveAll(owner, icon.Problem)

					if (tick+i)%period == period/2 {
						matrices.Get(owner).Mat4[14]++
					}
					turn := icon.Kind((tick + i) / period % 2)
					events.Update(owner)
					events.Add(owner, icon.Icon{Kind: restated + turn})
					events.Remove(owner, restated+1-turn, ark.Entity{})
				}
				problems.Close()
				events.Close()
				return scheduler.Update(1.0 / 60)
			}
			err := scheduler.Add(ecs.PreRender, icons)
			for range 2 * period {
				err = errors.Join(err, frame())
			}
			runtime.GC() // Of what the set-up left.
			b.ReportAllocs()
			for b.Loop() {
				err = errors.Join(err, frame())
			}
			if err != nil {
				b.Fatal(err)
			}
			if got := len(ecs.NewLookup[icon.List](&world).Get(owners[0]).All()); got <= restated {
				b.Fatalf("an owner has only %d icons", got)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*commands), "ns/command")
		})
	}
}
