package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/sinew/sinew/internal/frame"
)

// aligned returns random floats from 0.5 to 1 that start on a cache line.
func aligned(r *rand.Rand, count int) []float32 {
	floats := make([]float32, count+15)
	floats = floats[-uintptr(unsafe.Pointer(&floats[0]))%64/4:][:count]
	for i := range floats {
		floats[i] = 0.5 + r.Float32()/2
	}
	return floats
}

// walk runs a set's kernels down a random hierarchy of one group, and returns each character's palette and then its matrices.
func walk(set *Set, width, variant int) []float32 {
	const poseRows = LocalScale + VectorRows
	r, vectorBytes := rand.New(rand.NewPCG(1, uint64(variant))), int32(4*width)
	poses, worlds := aligned(r, width*poseRows*width), aligned(r, (1+width)*MatrixRows*width)
	job := BlockJob{PoseBytes: 4 * poseRows * width, Locals: &aligned(r, width*LocalRows*width)[0], Worlds: &worlds[0], Palettes: new([frame.Lanes]*float32)}
	for _, rows := range [][2]int{{LocalRotation, RotationRows}, {LocalTranslation, VectorRows}, {LocalScale, VectorRows}} {
		job.Poses, job.FirstRow, job.Rows = &poses[rows[0]*width], rows[0], rows[1]
		set.Gather(&job)
	}
	for j := range int32(width) {
		world := (1 + j) * MatrixRows * vectorBytes
		job.Steps = append(job.Steps, Step{j * LocalRows * vectorBytes, r.Int32N(1+j) * MatrixRows * vectorBytes, world, [3]float32(aligned(r, 3))})
		job.Entries = append(job.Entries, Entry{world, matrix(aligned(r, MatrixRows))})
	}
	set.Compose[variant](&job)
	output := aligned(r, width*2*width*MatrixRows)
	for character := range width {
		job.Palettes[character] = &output[character*2*width*MatrixRows]
	}
	set.Emit(&job)
	job.Offset = 4 * width * MatrixRows
	set.EmitWorlds(&job)
	return output
}

func TestBlockKernelsMatchTheirTwins(t *testing.T) {
	for _, set := range accelerated() {
		twins := blocks(set.Width).addTo(Set{})
		for variant := range set.Compose {
			t.Run(fmt.Sprintf("%s/%d", set.Name, variant), func(t *testing.T) {
				got, want := walk(set, set.Width, variant), walk(&twins, set.Width, variant)
				for i := range want {
					if !(math.Abs(float64(got[i]-want[i])) < 1e-5) {
						t.Fatalf("float %d is %v, want %v", i, got[i], want[i])
					}
				}
			})
		}
	}
}
