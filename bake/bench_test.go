package bake_test

import (
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

// BenchmarkRetarget times what a game would do as it loads.
func BenchmarkRetarget(b *testing.B) {
	const library = "UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf"
	for _, c := range []struct{ name, target, source, clip string }{
		{"library", "KayKit-Knight/Knight.glb", library, ""},
		{"walk", "VALID-Avatar-Meshopt/Black_M_2_Busi.glb", library, "Walk_Loop"},
		{"fall", "KayKit-Knight/Knight.glb", library, "Death01"},
		{"capture", "", "BVH-CMU-131_01/131_01.bvh", ""},
		{"merge", library, library, "Walk_Loop"},
	} {
		b.Run(c.name, func(b *testing.B) {
			target, source := demo.Character(), must(asset.Load(corpus.Shared(b, c.source)))
			if c.target != "" {
				target = must(asset.Load(corpus.Shared(b, c.target)))
			}
			var options bake.RetargetOptions
			if c.clip != "" {
				options.Clips = []*skeleton.Clip{must(source.Clip(c.clip))}
			}
			for b.Loop() {
				must(bake.Retarget(target, source, options))
			}
		})
	}
}
