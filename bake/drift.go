package bake

import (
	"cmp"
	"errors"
	"slices"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A Drift is the furthest that rebinding has moved a vertex in any clip.
type Drift struct {
	Distance float32 `json:"distance"` // In model space.
	Percent  float32 `json:"percent"`  // Of the model's size: the longest side of its box at rest.
	Clip     int     `json:"clip"`     // Index in Model.Clips, or -1 where nothing moved.
	Time     float64 `json:"time"`
	Joint    int     `json:"joint"` // The one that moves the vertex most.
}

// MeasureDrift compares a model under a shape, which may be nil, with what
// [Rest] made of the two. It samples each clip 10 times a second, and from 9 to 65 times in all.
func MeasureDrift(before *skeleton.Model, shape *skeleton.Shape, after *skeleton.Model) (Drift, error) {
	drift := Drift{Clip: -1, Joint: -1}
	if err := cmp.Or(valid("before", before), valid("after", after)); err != nil {
		return drift, err
	}
	if len(after.Clips) < len(before.Clips) || !slices.EqualFunc(before.Meshes, after.Meshes, sameVertexCounts) {
		return drift, errors.New("the second model was not made from the first: their clips or meshes differ")
	}
	old, now := skeleton.NewPose(before, 0), space.RestPose(after)
	size := anatomy.Size(now)
	if err := old.SetShape(shape); err != nil {
		return drift, err
	}
	var pairs [][2]*skeleton.Mesh
	for i, mesh := range before.Meshes {
		if mesh.Skin != after.Meshes[i].Skin {
			pairs = append(pairs, [2]*skeleton.Mesh{positionsOnly(mesh), positionsOnly(after.Meshes[i])})
		}
	}
	var was, is skeleton.Vertices
	for c, clip := range before.Clips {
		steps := int(min(max(10*clip.Duration, 8), 64))
		for step := 0; step <= steps && len(pairs) > 0; step++ {
			time := clip.Duration * float64(step) / float64(steps)
			old.Sample(clip, time)
			now.Sample(after.Clips[c], time)
			for _, pair := range pairs {
				for i, p := range pair[0].Primitives {
					old.Skin(&was, pair[0], i)
					now.Skin(&is, pair[1], i)
					for v, at := range was.Positions {
						if distance := at.Sub(is.Positions[v]).Len(); distance > drift.Distance {
							drift = Drift{distance, 100 * distance / size, c, time, space.MainJoint(pair[0], p, v)}
						}
					}
				}
			}
		}
	}
	return drift, nil
}

func sameVertexCounts(a, b *skeleton.Mesh) bool {
	return slices.EqualFunc(a.Primitives, b.Primitives, func(a, b *skeleton.Primitive) bool { return len(a.Positions) == len(b.Positions) })
}

func positionsOnly(mesh *skeleton.Mesh) *skeleton.Mesh {
	result := *mesh
	result.Primitives = slices.Clone(mesh.Primitives)
	for i, p := range mesh.Primitives {
		bare := *p
		bare.Normals, bare.Tangents = nil, nil
		result.Primitives[i] = &bare
	}
	return &result
}
