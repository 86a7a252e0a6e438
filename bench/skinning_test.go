package bench_test

import (
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

// BenchmarkSkinning gives the best time for a vertex of some models. Portable Go's depends on how many joints their vertices have.
func BenchmarkSkinning(b *testing.B) {
	each := func(name string, load func() *skeleton.Model) {
		for _, c := range []struct {
			name  string
			model func() *skeleton.Model
		}{
			{"plain", func() *skeleton.Model { return talking(load(), 0) }},
			{"no-normals", func() *skeleton.Model { return withoutNormals(talking(load(), 0)) }},
			{"8-morphs", func() *skeleton.Model { return talking(withEightTargets(load()), 8) }},
		} {
			b.Run(name+"/"+c.name, func(b *testing.B) {
				s := skinning(c.model())
				defer closeAll(s)
				best := bestTimes(15, s)[0]
				for b.Loop() {
					best = min(best, bestTimes(1, s)[0])
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(best, "best-ns/vertex")
			})
		}
	}
	each("built-in", demo.Character)
	for _, file := range [][2]string{
		{"knight", "KayKit-Knight/Knight.glb"},
		{"body", "UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf"},
		{"avatar", "VALID-Avatar-Meshopt/Black_M_2_Busi.glb"},
	} {
		if path, found := corpus.Find(b, file[1]); found {
			each(file[0], func() *skeleton.Model { return must(asset.Load(path)) })
		}
	}
}

func withoutNormals(model *skeleton.Model) *skeleton.Model {
	for _, mesh := range model.Meshes {
		for _, p := range mesh.Primitives {
			p.Normals, p.Tangents = nil, nil
			for t := range p.Targets {
				p.Targets[t].Normals, p.Targets[t].Tangents = nil, nil
			}
		}
	}
	return model
}

// withEightTargets gives a model enough morphs for [talking] to key eight, unless it has them.
func withEightTargets(model *skeleton.Model) *skeleton.Model {
	if len(model.Skeleton.Morphs) >= 16 {
		return model
	}
	return withTargets(model, 16)
}
