package posemath

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func aboutY(degrees float64) Quat {
	sin, cos := math.Sincos(degrees * math.Pi / 360)
	return Quat{Y: float32(sin), W: float32(cos)}
}

func wantRotation(t *testing.T, what string, got, want Quat) {
	t.Helper()
	if cos := got.Unit().Dot(want); !(cos*cos > 1-1e-6) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestRotationsBlendTheShortWay(t *testing.T) {
	wantRotation(t, "half of a layer", EndLayer(aboutY(80).Times(-0.5), 0.5, aboutY(20)), aboutY(50))
	wantRotation(t, "half of a difference", AddDifference(aboutY(10), aboutY(70).Times(-1), aboutY(30), 0.5), aboutY(30))
}

func TestOverrideIgnoresTheLengthOfWhatIsBelow(t *testing.T) {
	local := Transform{Vec3{X: 2}, aboutY(20).Times(0.3), Vec3{1, 1, 1}}
	local.Override(Vec3{X: 6}, aboutY(80), Vec3{3, 1, 1}, 0.5)
	wantRotation(t, "the rotation", local.Rotation, aboutY(50))
	if local.Translation != (Vec3{X: 4}) || local.Scale != (Vec3{2, 1, 1}) {
		t.Errorf("the transform is %v", local)
	}
}

func TestMatricesAgreeWithMathgl(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	number := func() float32 { return 2*random.Float32() - 1 }
	for range 200 {
		got, want := Identity, mgl32.Ident4()
		for range 3 {
			local := Transform{Vec3{number(), number(), number()}, Quat{number(), number(), number(), number()}, Vec3{1.2, 0.9, -1}}
			turn := local.Rotation.Unit().Quat().Mat4()
			axes := FromMat4(&turn)
			wantRotation(t, "the rotation of its axes", Rotation(axes.X, axes.Y.Times(3), axes.Z), local.Rotation.Unit())
			got.Compose(&got, &local)
			want = want.Mul4(mgl32.Translate3D(local.Translation.Array().Elem())).Mul4(turn).Mul4(mgl32.Scale3D(1.2, 0.9, -1))
		}
		inverse, ok := got.Inverse()
		undone := inverse.Mul(&got)
		near := func(a, b float32) bool { return mgl32.Abs(a-b) < 1e-4 }
		if !got.Mat4().ApproxFuncEqual(want, near) || !ok || !undone.Mat4().ApproxFuncEqual(mgl32.Ident4(), near) {
			t.Fatalf("the matrix is %v, want %v; times its inverse it is %v", got, want, undone)
		}
	}
	if _, ok := new(Affine).Inverse(); ok {
		t.Error("a matrix of zeros has an inverse")
	}
}
