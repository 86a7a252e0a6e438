package frame

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestTheRoughCullKeepsAllThatIsSeenAndDropsMostOfTheRest(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	within := func(size float32) float32 { return size * (2*r.Float32() - 1) }
	var seen, unseen, kept int
	for round := range 260 {
		var views Views
		for range 1 + round%3 {
			views.Add(mgl32.Perspective(1, 1.5, 0.1, 30).Mul4(mgl32.HomogRotate3DY(within(3))).Mul4(mgl32.HomogRotate3DX(within(1))), 1)
		}
		placements, radii := make([]Affine, round%65), make([]float32, round%65)
		for i := range placements {
			for row := range 3 {
				placements[i][row] = mgl32.Vec4{within(1), within(1), within(1), within(40)}
			}
			radii[i] = []float32{0, -1, unbounded, 0.1, 0.5, 1, 2, 3}[r.IntN(8)]
		}
		near, fours := views.mayAnySee(placements, radii), len(radii)&^3
		if got, want := outside(&views.Planes[0], placements[:fours], radii), outsideInGo(&views.Planes[0], placements[:fours], radii); got != want || near>>len(radii) != 0 {
			t.Fatalf("round %d: %x are outside, and in Go %x; %x of %d are near", round, got, want, near, len(radii))
		}
		for i := range placements {
			switch bit := int(near >> i & 1); {
			case views.Seeing(&placements[i], radii[i]) == 0:
				unseen, kept = unseen+1, kept+bit
			case bit == 0:
				t.Fatalf("round %d: placement %d is seen, and was dropped", round, i)
			default:
				seen++
			}
		}
	}
	if seen < 500 || kept > unseen/4 {
		t.Errorf("%d were seen, and of the %d others %d were kept", seen, unseen, kept)
	}
}
