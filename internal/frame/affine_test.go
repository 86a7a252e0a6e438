package frame

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestSetAffinesStopsAtWhatIsNotFinite(t *testing.T) {
	const huge = math.MaxFloat32 // Finite, though no sum of two is.
	good := mgl32.Mat4{1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, huge, huge, -huge, 1}
	rows := Affine{{1, 5, 9, huge}, {2, 6, 10, huge}, {3, 7, 11, -huge}}
	for _, set := range []func([]Affine, []mgl32.Mat4) int{SetAffines, setAffinesInGo} {
		for i := range good {
			for _, number := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
				from, to := slices.Repeat([]mgl32.Mat4{good}, 4), make([]Affine, 4)
				from[2][i] = float32(number)
				if n := set(to, from); n != 2 || !slices.Equal(to, []Affine{rows, rows, {}, {}}) {
					t.Fatalf("with %v at %d of the third matrix, %d were set: %v", number, i, n, to)
				}
				if n := set(to[3:], from[3:]); n != 1 || to[3] != rows {
					t.Fatalf("the last alone gives %d, %v", n, to[3])
				}
			}
		}
	}
}

func TestChangingFindsEachNumberThatDiffers(t *testing.T) {
	same := mgl32.Mat4{1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 1}
	placement := NewAffine(&same)
	for _, find := range []func([]Move) uint64{Changing, changingInGo} {
		for at := range 64 {
			other, number := same, at%16
			other[number] = []float32{-1, float32(math.NaN())}[at/32]
			moves := slices.Repeat([]Move{{&placement, &same}}, 64)
			moves[at].To = &other
			want := uint64(1) << at
			if number%4 == 3 { // A placement has no last row.
				want = 0
			}
			if got, before := find(moves), find(moves[:at]); got != want || before != 0 {
				t.Fatalf("with number %d of move %d changed, the bits are %x, and %x before it", number, at, got, before)
			}
		}
	}
}
