package forward_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/forward"
)

func TestFramingFitsAnyBoxAndRaysMeetTheirPixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		between := func(low, high float32) float32 { return rapid.Float32Range(low, high).Draw(t, "number") }
		scale, aspect := rapid.SampledFrom([]float32{1e-4, 1, 1e5}).Draw(t, "scale"), between(0.5, 3)
		box := sinew.Box{Min: mgl32.Vec3{between(-3, 3), between(-3, 3), between(-3, 3)}.Mul(scale)}
		box.Max = box.Min.Add(mgl32.Vec3{between(0.5, 2), between(0.5, 2), between(0.5, 2)}.Mul(scale))
		camera := forward.Camera{Yaw: between(-4, 4), Pitch: between(-1.57, 1.57), Orthographic: rapid.Bool().Draw(t, "flat")}.Framing(box, aspect)

		var edges forward.Overlay
		edges.AddBox(box, redTexel, 1)
		var widest float32
		for _, edge := range edges.Lines {
			for _, corner := range []mgl32.Vec3{edge.From, edge.To} {
				p := mgl32.TransformCoordinate(corner, camera.ViewProjection(aspect))
				widest = max(widest, mgl32.Abs(p.X()), mgl32.Abs(p.Y()))
				origin, direction := camera.Ray(p.X(), p.Y(), aspect)
				if miss := corner.Sub(origin).Cross(direction.Normalize()).Len(); miss > 1e-3*scale || p.Z() <= 0 || p.Z() >= 1 {
					t.Fatalf("corner %v is at %v, and the ray there misses it by %v", corner, p, miss)
				}
			}
		}
		if widest > 1 || widest < 0.9 {
			t.Fatalf("the box reaches %v of the way to the picture's edge", widest)
		}
	})
}
