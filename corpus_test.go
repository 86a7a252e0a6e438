package sinew_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/corpus"
)

func TestCorpus(t *testing.T) {
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		model := c.Load(t)
		onEachPath(t, func(t *testing.T, start starter) {
			svc := start(sinew.Config{})
			rig := must(svc.Add(model, sinew.EveryJoint()))
			for _, sample := range c.Samples {
				hero := must(svc.Spawn(rig))
				if sample.Clip >= 0 {
					hero.Play(rig.Clips()[sample.Clip], sinew.Once(), sinew.At(sample.Time), sinew.Speed(0))
				}
				if sample.Pose != nil {
					svc.Upload(must(asset.LoadPoseBytes(sample.Pose, model)).Clone(hero.Slot()))
				}
				update(t, svc, 0)
				drawn := must(hero.Read())
				result := corpus.Result{Positions: func(mesh, primitive int) (positions []mgl32.Vec3) {
					for _, vertex := range drawn.Vertices(mesh, primitive).Surface {
						positions = append(positions, vertex.Position)
					}
					return positions
				}}
				for j := range model.Skeleton.Joints {
					matrix, _ := drawn.Joint(j)
					result.Matrices = append(result.Matrices, matrix)
				}
				if err := sample.Check(model, result); err != nil {
					t.Error(err)
				}
				hero.Remove()
			}
		})
	})
}
