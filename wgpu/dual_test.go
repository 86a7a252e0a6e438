package wgpu_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// A vertex at y = 1, between a still joint and one a quarter turn about Z, goes to x = -sin 45°. Linear skinning has -1/2.
func TestSnippetSkinsByDualQuaternions(t *testing.T) {
	model, turned := newModel(3), skeleton.Identity()
	turned.Rotation = mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 0, 1})
	model.Skeleton.Joints = append(model.Skeleton.Joints, skeleton.Joint{Rest: turned})
	model.Meshes[0].Skin = &skeleton.Skin{Joints: []int{0, 1}, InverseBinds: []mgl32.Mat4{mgl32.Ident4(), mgl32.Ident4()}}
	p := model.Meshes[0].Primitives[0]
	p.Influences, p.Joints, p.Weights = 2, slices.Repeat([]uint16{0, 1}, 3), slices.Repeat([]float32{0.5}, 6)
	for _, inShader := range []bool{true, false} {
		s := newScene(t, testpath.GPU(t), sinew.Config{Output: sinew.Output{SkinInShader: inShader, MotionVectors: true}}, 0)
		s.rig = must(s.svc.Add(model.WithDualQuaternions(1)))
		s.spawn(1)
		s.update(0)
		s.update(1)
		const want = -math.Sqrt2 / 2
		if got := s.look()[0]; !(mgl32.Abs(got.X-want-1) < 1e-3 && mgl32.Abs(got.PreviousX-want) < 1e-3) {
			t.Errorf("with SkinInShader %v the vertex is at x = %v and was at %v", inShader, got.X, got.PreviousX)
		}
	}
}
