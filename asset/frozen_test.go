package asset_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

func TestVersion1PoseOpensWhole(t *testing.T) {
	got, err := asset.LoadPose("../testdata/pose-v1.json", puppet(t))
	if err != nil {
		t.Fatal(err)
	}
	want := skeleton.NewPose(got.Model(), 0)
	want.Sample(nil, 0)
	want.Locals[1] = skeleton.Transform{
		Translation: mgl32.Vec3{1, 2, 3}, Rotation: mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 0, 1}), Scale: mgl32.Vec3{2, 3, 4},
	}
	want.Locals[2].Translation, want.Locals[3].Scale, want.Locals[4].Translation = mgl32.Vec3{5, 0, 0}, mgl32.Vec3{6, 6, 6}, mgl32.Vec3{0, 0, 7}
	equal(t, got.Locals, want.Locals)
	equal(t, got.Weights, []float32{0.25, 0.75})
}

func TestVersion1ShapeOpensWhole(t *testing.T) {
	got, err := asset.LoadShape("../testdata/shape-v1.json", puppet(t).Skeleton)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, got, &skeleton.Shape{
		Morphs: map[string]float32{"smile": 0.25},
		Proportions: map[string]skeleton.Proportion{
			"root": {Length: 1.5, Scale: mgl32.Vec3{2, 3, 4}}, "root/elbow": {Length: 0.5}, "#4": {Scale: mgl32.Vec3{1, 2, 1}},
		},
		Floating: true,
	})
}
