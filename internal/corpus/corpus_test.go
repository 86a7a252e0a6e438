package corpus_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/corpus"
)

// The case's extent is 2.06, so a position may be off by 0.00103.
func TestCheckHoldsTheTolerances(t *testing.T) {
	cases := corpus.Cases(t)
	c := cases[slices.IndexFunc(cases, func(c *corpus.Case) bool { return c.Name == "saved/no-scenes" })]
	model, sample := c.Load(t), c.Samples[0]
	for _, e := range []struct {
		position, basis, vertex float32
		passes                  bool
	}{{0.0009, 1.9e-5, 0.0009, true}, {position: 0.0011}, {basis: 2.1e-5}, {vertex: 0.0011}} {
		exact := corpus.ResultOf(sample.Exact(t, model))
		result := corpus.Result{Matrices: slices.Clone(exact.Matrices), Positions: func(mesh, primitive int) []mgl32.Vec3 {
			positions := exact.Positions(mesh, primitive)
			positions[2][0] += e.vertex
			return positions
		}}
		result.Matrices[1][12] += e.position
		result.Matrices[1][1] += e.basis // Its columns are 0.01 long.
		if err := sample.Check(model, result); (err == nil) != e.passes {
			t.Errorf("%+v: got %v", e, err)
		}
	}
}
