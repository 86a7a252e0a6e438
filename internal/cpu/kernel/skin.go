package kernel

import (
	"math"
	"unsafe"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
)

// morph takes two terms at a time, which halves the loads and stores of the vertices.
func morph(job *MorphJob) {
	from, to, count := job.From, job.To, job.Count
	for i := 0; i < len(job.Terms); i += 2 {
		first, second := job.Terms[i], MorphTerm{Deltas: job.Terms[i].Deltas}
		if i+1 < len(job.Terms) {
			second = job.Terms[i+1]
		}
		a, b, wa, wb := at[float32](job.Geometry, first.Deltas), at[float32](job.Geometry, second.Deltas), first.Weight, second.Weight
		for v := range count {
			before, after, a, b := nth[column](from, v), nth[column](to, v), nth[column](a, v), nth[column](b, v)
			after[0] = before[0] + wa*a[0] + wb*b[0]
			after[1] = before[1] + wa*a[1] + wb*b[1]
			after[2] = before[2] + wa*a[2] + wb*b[2]
			after[3] = before[3]
		}
		from = to
	}
}

func skin(job *SkinJob, variant int) {
	job.skinBy(job.Matrices, true, variant&WithTangents != 0)
	if variant&WithNormalMatrices != 0 {
		job.skinBy(job.NormalMatrices, false, false)
	}
}

// skinBy writes normals, and positions and tangents if asked. Scalar code pays for every joint, and most vertices
// have one or two, so it skips pairs with no weight. All that it calls is inlined, since calls are slow in wasm.
func (job *SkinJob) skinBy(matrices *Columns, withPositions, withTangents bool) {
	var sum Columns
	// A position that is not wanted goes where the normal then does.
	positionAt := 12
	if withPositions {
		positionAt = 0
	}
	influences, arrayBytes, pairs, positions, normals, output := job.Influences, job.ArrayBytes, job.pairs(), job.Positions, job.Normals, job.Output
	for in, out, end := 0, 0, 16*job.Count; in < end; in, out = in+16, out+24 {
		joints := at[[2]uint32](influences, in)
		m := matrixOf(matrices, joints[0])
		if weights := at[[2]float32](joints, arrayBytes); math.Float32bits(weights[0]) != math.Float32bits(1) {
			a, b, wa, wb := m, matrixOf(matrices, joints[1]), weights[0], weights[1]
			m = &sum
			setSum(&sum[0], &a[0], &b[0], wa, wb)
			setSum(&sum[1], &a[1], &b[1], wa, wb)
			setSum(&sum[2], &a[2], &b[2], wa, wb)
			setSum(&sum[3], &a[3], &b[3], wa, wb)
			sum[3][3] = wa*a[3][3] + wb*b[3][3]
			for pair := 1; pair < pairs; pair++ {
				joints := at[[2]uint32](joints, pairOffset(pair, arrayBytes))
				if weights := at[[2]float32](joints, arrayBytes); !areZero(weights) {
					a, b, wa, wb := matrixOf(matrices, joints[0]), matrixOf(matrices, joints[1]), weights[0], weights[1]
					addSum(&sum[0], &a[0], &b[0], wa, wb)
					addSum(&sum[1], &a[1], &b[1], wa, wb)
					addSum(&sum[2], &a[2], &b[2], wa, wb)
					addSum(&sum[3], &a[3], &b[3], wa, wb)
					sum[3][3] += wa*a[3][3] + wb*b[3][3]
				}
			}
		}
		vertex, p, n := at[[6]float32](output, out), at[column](positions, in), at[column](normals, in)
		px, py, pz, nx, ny, nz, position := p[0], p[1], p[2], n[0], n[1], n[2], at[[3]float32](vertex, positionAt)
		position[0], vertex[3] = m.turn(0, px, py, pz)+m[3][0], m.turn(0, nx, ny, nz)
		position[1], vertex[4] = m.turn(1, px, py, pz)+m[3][1], m.turn(1, nx, ny, nz)
		position[2], vertex[5] = m.turn(2, px, py, pz)+m[3][2], m.turn(2, nx, ny, nz)
		if withTangents {
			tangent, turned := at[column](job.Tangents, in), at[column](job.OutputTangents, in)
			x, y, z := tangent[0], tangent[1], tangent[2]
			turned[0], turned[1], turned[2] = m.turn(0, x, y, z), m.turn(1, x, y, z), m.turn(2, x, y, z)
			turned[3] = posemath.WithSign(tangent[3], m[3][3])
		}
	}
}

// A column is one of a matrix, or a vertex's part of an array.
type column = [4]float32

// pairs returns how many pairs of influences each vertex has, and pairOffset where the joints of one lie from its first.
func (job *SkinJob) pairs() int           { return 2 + 2*job.MoreSets }
func pairOffset(pair, arrayBytes int) int { return pair&^1*arrayBytes + pair&1*8 }

func areZero(weights *[2]float32) bool {
	return math.Float32bits(weights[0])|math.Float32bits(weights[1]) == 0
}

// matrixOf multiplies in 32 bits. In 64, the compiler for amd64 works out the address of each number by itself.
func matrixOf(matrices *Columns, joint uint32) *Columns {
	return (*Columns)(unsafe.Add(unsafe.Pointer(matrices), joint*uint32(unsafe.Sizeof(*matrices)/frame.JointStep)))
}

// setSum sets the first three numbers of a column to a weighted sum, and addSum adds one to them.
func setSum(sum, a, b *column, wa, wb float32) {
	sum[0] = wa*a[0] + wb*b[0]
	sum[1] = wa*a[1] + wb*b[1]
	sum[2] = wa*a[2] + wb*b[2]
}

func addSum(sum, a, b *column, wa, wb float32) {
	sum[0] = sum[0] + wa*a[0] + wb*b[0]
	sum[1] = sum[1] + wa*a[1] + wb*b[1]
	sum[2] = sum[2] + wa*a[2] + wb*b[2]
}

// turn returns one row of the first three columns times a vector.
func (m *Columns) turn(row int, x, y, z float32) float32 {
	return m[0][row]*x + m[1][row]*y + m[2][row]*z
}
