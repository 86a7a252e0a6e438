package matching

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/sinew/sinew/internal/cpu/kernel"
)

// randomDatabase has frames on a coarse grid, so that many cost the same.
func randomDatabase(r *rand.Rand, count int) *Database {
	d := &Database{Width: 1 + r.IntN(30), frames: make([]frame, count), groups: []group{{tags: 0b001}, {tags: 0b110}}}
	d.PoseAt = r.IntN(d.Width + 1)
	for i := range count {
		d.frames[i].bias = float32(r.IntN(3) - 1)
		g := &d.groups[min(i, r.IntN(2))]
		g.frames = append(g.frames, int32(i))
		for range d.Width {
			d.features = append(d.features, 0.3*float32(r.IntN(4)))
		}
	}
	if len(d.groups[1].frames) == 0 {
		d.groups = d.groups[:1]
	}
	for i, g := range d.groups {
		d.groups[i].tree = d.newTree(append([]int32(nil), g.frames...))
	}
	return d
}

func TestEverySetOfKernelsFindsWhatAScanDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{1, 2, 16, 17, 33, 255, 600, 9000} {
		d := randomDatabase(r, count)
		for range 20 {
			from := r.IntN(count)
			asked := Search{Tags: r.Uint64N(8), Emphasis: []float32{1, 10}[r.IntN(2)], Cost: []float32{Unlimited, 1}[r.IntN(2)], Skip: []Span{{from, from + r.IntN(count)}}}
			for range d.Width {
				asked.Query = append(asked.Query, 0.15*float32(r.IntN(9)))
			}
			want := asked
			d.Scan(&want)
			for _, kernels := range kernel.Available() {
				got := asked
				if d.Search(&got, kernels); got.Frame != want.Frame || got.Cost != want.Cost {
					t.Fatalf("%s, of %d frames: %d at %v, and a scan finds %d at %v", kernels.Name, count, got.Frame, got.Cost, want.Frame, want.Cost)
				}
			}
		}
	}
}

func TestSpringGetsHalfWayInItsHalfLifeAtAnyFrameRate(t *testing.T) {
	const target, halfLife, steps = 2 + 4i, 0.3, 3000
	whole, far := Spring{}.After(halfLife, target, Stiffness(halfLife))
	var parts Spring
	var sum complex128
	for range steps {
		before := parts.Velocity
		parts, _ = parts.After(halfLife/steps, target, Stiffness(halfLife))
		sum += (before + parts.Velocity) / 2 * (halfLife / steps)
	}
	if miss := cmplx.Abs(whole.Velocity-target/2) + cmplx.Abs(parts.Velocity-target/2) + cmplx.Abs(far-sum); math.IsNaN(miss) || miss > 1e-6 {
		t.Errorf("velocities of %v and %v, and distances of %v and %v", whole.Velocity, parts.Velocity, far, sum)
	}
}
