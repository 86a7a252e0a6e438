package simplify

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

const (
	measuredMoments = 48 // The poses of the clips in which error is measured.
	fittedMoments   = 7  // The first of those also steer the collapses,
	bentPoses       = 4  // with these, which stand for the clips that a game may add.
)

// A moment is a time in a clip.
type moment struct {
	clip *skeleton.Clip
	time float64
}

// distinctMoments returns moments of the clips, each as unlike the rest pose and those before it as can be.
func distinctMoments(model *skeleton.Model, count int) (chosen []moment) {
	const rate, budget = 15, 2000
	pose := skeleton.NewPose(model, 0)
	last := features(pose)
	var moments []moment
	var all [][]float32
	for _, clip := range model.Clips {
		steps := int(min(math.Ceil(clip.Duration*rate), float64(max(2, budget/len(model.Clips)))))
		for step := range steps + 1 {
			time := clip.Duration * float64(step) / float64(max(steps, 1))
			pose.Sample(clip, time)
			moments, all = append(moments, moment{clip, time}), append(all, features(pose))
		}
	}
	nearest := slices.Repeat([]float32{math.MaxFloat32}, len(all))
	for len(chosen) < min(count, len(all)) {
		for i, other := range all {
			var sum float32
			for f, value := range other {
				sum += (value - last[f]) * (value - last[f])
			}
			nearest[i] = min(nearest[i], sum)
		}
		furthest := slices.Index(nearest, slices.Max(nearest))
		if furthest < 0 || nearest[furthest] == 0 {
			break
		}
		chosen, last = append(chosen, moments[furthest]), all[furthest]
	}
	return chosen
}

// features returns numbers that are close for two poses which bend the skin alike.
func features(pose *skeleton.Pose) []float32 {
	values := slices.Clone(pose.Weights)
	for j, joint := range pose.Model().Skeleton.Joints {
		local := pose.Locals[j]
		turn := joint.Rest.Rotation.Conjugate().Mul(local.Rotation)
		if turn.W < 0 {
			turn = turn.Scale(-1)
		}
		values = append(values, turn.V[0], turn.V[1], turn.V[2], change(joint.Rest.Scale, local.Scale), change(joint.Rest.Translation, local.Translation))
	}
	return values
}

// change is from 0 to 1, whatever the units.
func change(a, b mgl32.Vec3) float32 { return a.Sub(b).Len() / (a.Len() + b.Len() + 1e-6) }

// bend turns every joint a little about an axis of its own, and sets the nth part of the morphs.
func bend(pose *skeleton.Pose, n int) {
	const angle = 0.4
	pose.Blend(nil)
	random := rand.New(rand.NewPCG(uint64(n), 1))
	for j := range pose.Locals {
		axis := mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}
		pose.Locals[j].Rotation = pose.Locals[j].Rotation.Mul(mgl32.QuatRotate(angle, axis.Normalize()))
	}
	for m := n; m < len(pose.Weights); m += bentPoses {
		pose.Weights[m]++
	}
	pose.Compose()
}

// A skinner gives the positions of all a model's vertices, primitive after primitive.
type skinner struct {
	meshes    []*skeleton.Mesh // With no normals or tangents, which would only take time.
	scratch   skeleton.Vertices
	positions []mgl32.Vec3
}

func newSkinner(model *skeleton.Model) *skinner {
	k := &skinner{}
	for _, mesh := range model.Meshes {
		k.meshes = append(k.meshes, mesh.MapPrimitives(func(p *skeleton.Primitive) *skeleton.Primitive {
			bare := *p
			bare.Normals, bare.Tangents = nil, nil
			return &bare
		}))
	}
	return k
}

// skin's result holds until the next call.
func (k *skinner) skin(pose *skeleton.Pose) []mgl32.Vec3 {
	k.positions = k.positions[:0]
	for _, mesh := range k.meshes {
		for p := range mesh.Primitives {
			pose.Skin(&k.scratch, mesh, p)
			k.positions = append(k.positions, k.scratch.Positions...)
		}
	}
	return k.positions
}
