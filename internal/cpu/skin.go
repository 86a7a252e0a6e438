package cpu

import (
	"math"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
)

// A skinner is a worker's memory for skinning.
type skinner struct {
	matrices, normalMatrices []kernel.Columns
	morphed                  []mgl32.Vec4          // A tile each of positions, normals and tangents.
	terms                    [3][]kernel.MorphTerm // For each of those.
	morphJob                 kernel.MorphJob
	job                      kernel.SkinJob
	dual                     dualSkinner
}

func (s *skinner) fit(joints int) {
	s.matrices = frame.Cast[kernel.Columns](resized(frame.Cast[float32](s.matrices), 16*joints))
	s.normalMatrices = frame.Cast[kernel.Columns](resized(frame.Cast[float32](s.normalMatrices), 16*joints))
	s.morphed = frame.Cast[mgl32.Vec4](resized(frame.Cast[float32](s.morphed), 4*len(s.terms)*frame.Tile))
	s.dropPointers()
}

// dropPointers leaves the jobs with none into pages or tables.
func (s *skinner) dropPointers() {
	s.job, s.morphJob = kernel.SkinJob{Matrices: &s.matrices[0], NormalMatrices: &s.normalMatrices[0]}, kernel.MorphJob{}
	s.dual.job, s.dual.mix = kernel.DualJob{}, kernel.MixJob{}
}

func (w *worker) skinCharacter(slot uint32) {
	t := w.tables
	record, sight := &t.Records.Data[slot], w.backend.sight(slot)
	if sight&frame.Posed != 0 || sight&frame.Moved != 0 && t.Options&frame.History != 0 {
		w.skinLevel(record, sight.Level(), w.backend.output(record), w.backend.pages[record.Page].vertices[record.Vertices:])
	}
}

// skinLevel skins what a record shows at a level, given its range of a page's palettes.
func (w *worker) skinLevel(record *frame.Record, level int, output []mgl32.Vec4, vertices []float32) {
	t := w.tables
	rig, history := t.Rigs.ByID[record.RigID], t.Options&frame.History != 0
	for i := range rig.Parts {
		part := &rig.Parts[i]
		if part.Count == 0 || !part.ShownAt(level) || !t.Shows(record, part.Mesh) {
			continue
		}
		var tangents []float32
		if part.Tangents != 0 {
			tangents = vertices[part.OutputTangents:]
		}
		w.skinPart(rig, part, output, vertices[part.Output:], tangents)
		if history {
			w.skinPart(rig, part, output[rig.Previous:], vertices[part.OutputPrevious:], nil)
		}
	}
}

// skinPart skins runs of tiles straight from the geometry, and morphs the others into scratch first.
func (w *worker) skinPart(rig *frame.Rig, part *frame.Part, pose []mgl32.Vec4, output, tangents []float32) {
	t, job := w.tables, &w.skinner.job
	palette, entries, variant := frame.Cast[frame.Affine](pose), t.Index.Data[part.Palette:][:len(part.Geometry.Joints)], 0
	if part.Dual != 0 {
		w.skinner.loadDual(part, palette, entries)
	} else {
		variant = w.skinner.loadMatrices(palette, entries)
	}
	if tangents != nil {
		variant += kernel.WithTangents
	}
	geometry := t.Meshes.Data[part.Base:]
	floats := frame.Cast[mgl32.Vec4](geometry)
	job.ArrayBytes, job.MoreSets = 16*int(part.Stride), int(part.Sets)-1
	run := func(first, end uint32, sources [3][]mgl32.Vec4) {
		if part.Dual != 0 {
			w.skinDual(part, first, end, sources, output, tangents)
		} else if first != end {
			aim(job, geometry[part.Influences:], first, end, sources, output, tangents)
			w.kernels.Skin[variant](job)
		}
	}
	unmorphed := func(first uint32) [3][]mgl32.Vec4 {
		return [3][]mgl32.Vec4{floats[first:], floats[part.Normals+first:], floats[part.Tangents+first:]}
	}
	done := uint32(0)
	for first := uint32(0); part.Tiles != 0 && first < part.Count; first += frame.Tile {
		if sources := unmorphed(first); w.morphTile(part, first, frame.Cast[float32](pose[rig.Weights:]), &sources) {
			run(done, first, unmorphed(done))
			done = min(first+frame.Tile, part.Stride)
			run(first, done, sources)
		}
	}
	run(done, part.Stride, unmorphed(done))
}

// aim points a job to a range of a part's vertices. Only the sources start at the first of them.
func aim(job *kernel.SkinJob, influences [][4]uint32, first, end uint32, sources [3][]mgl32.Vec4, output, tangents []float32) {
	job.Count, job.Influences, job.Output = int(end-first), &influences[first][0], &output[6*first]
	job.Positions, job.Normals, job.Tangents = &sources[0][0][0], &sources[1][0][0], &sources[2][0][0]
	if tangents != nil {
		job.OutputTangents = &tangents[4*first]
	}
}

// morphTile points sources to morphed copies, and reports whether any target with weight moves the tile.
func (w *worker) morphTile(part *frame.Part, first uint32, weights []float32, sources *[3][]mgl32.Vec4) (moved bool) {
	s, geometry := &w.skinner, w.tables.Meshes.Data[part.Base:]
	tile := geometry[part.Tiles+first/frame.Tile]
	if tile[1] == 0 {
		return false
	}
	s.findTerms(frame.Cast[frame.Deltas](geometry[tile[0]:][:tile[1]]), w.tables.Index.Data[part.Morphs:], weights)
	job := &s.morphJob
	job.Count, job.Geometry = int(min(frame.Tile, part.Stride-first)), &geometry[0][0]
	for array, terms := range &s.terms {
		if len(terms) == 0 {
			continue
		}
		// The last term prefetches for the next array, whose deltas follow those of this one.
		job.Terms = append(terms, kernel.MorphTerm{Deltas: terms[0].Deltas + 16*int32(job.Count)})[:len(terms)]
		morphed := s.morphed[array*frame.Tile:]
		job.From, job.To = &sources[array][0][0], &morphed[0][0]
		w.kernels.Morph(job)
		sources[array], moved = morphed, true
	}
	return moved
}

// findTerms lists, array by array, the deltas of a tile whose targets have weight.
func (s *skinner) findTerms(targets []frame.Deltas, morphs []uint32, weights []float32) {
	for array := range s.terms {
		s.terms[array] = slices.Grow(s.terms[array][:0], len(targets)+1)
	}
	for i := range targets {
		deltas := &targets[i]
		weight := weights[morphs[deltas.Target]]
		if weight == 0 {
			continue
		}
		for array, offset := range [...]uint32{deltas.Positions, deltas.Normals, deltas.Tangents} {
			if offset != 0 {
				s.terms[array] = append(s.terms[array], kernel.MorphTerm{Deltas: 16 * int32(offset), Weight: weight})
			}
		}
	}
}

// loadMatrices turns some entries of a palette into columns, and returns the variant of the kernel that they need.
func (s *skinner) loadMatrices(palette []frame.Affine, entries []uint32) (variant int) {
	for i, entry := range entries {
		m, c := &palette[entry], &s.matrices[i]
		x0, x1, x2, y0, y1, y2, z0, z1, z2 := m[0][0], m[1][0], m[2][0], m[0][1], m[1][1], m[2][1], m[0][2], m[1][2], m[2][2]
		c[0][0], c[0][1], c[0][2], c[1][0], c[1][1], c[1][2], c[2][0], c[2][1], c[2][2] = x0, x1, x2, y0, y1, y2, z0, z1, z2
		c[3][0], c[3][1], c[3][2], c[3][3] = m[0][3], m[1][3], m[2][3], 1
		if x0*(y1*z2-y2*z1)+x1*(y2*z0-y0*z2)+x2*(y0*z1-y1*z0) < 0 {
			c[3][3] = -1
		}
		// Where the axes are square and of one length to a part in 3,000, normals can share the matrix.
		xx, yy, zz := x0*x0+x1*x1+x2*x2, y0*y0+y1*y1+y2*y2, z0*z0+z1*z1+z2*z2
		xy, xz, yz := x0*y0+x1*y1+x2*y2, x0*z0+x1*z1+x2*z2, y0*z0+y1*z1+y2*z2
		if (xx-yy)*(xx-yy)+(xx-zz)*(xx-zz)+4*(xy*xy+xz*xz+yz*yz) > 4e-7*xx*xx {
			variant = kernel.WithNormalMatrices
		}
	}
	for i := 0; variant != 0 && i < len(entries); i++ {
		s.normalMatrices[i] = normalMatrix(&s.matrices[i])
	}
	return variant
}

// normalMatrix returns a matrix's cofactors, sized like the matrix, as package skeleton defines.
func normalMatrix(m *kernel.Columns) (normal kernel.Columns) {
	axes := (*[3]mgl32.Vec4)(unsafe.Pointer(m))
	size := float32(math.Sqrt(float64(axes[0].LenSqr() + axes[1].LenSqr() + axes[2].LenSqr())))
	if size == 0 {
		return normal
	}
	x, y, z := axes[0].Vec3().Mul(1/size), axes[1].Vec3().Mul(1/size), axes[2].Vec3().Mul(1/size)
	a, b, c := y.Cross(z), z.Cross(x), x.Cross(y)
	if area := float32(math.Sqrt(float64(a.LenSqr() + b.LenSqr() + c.LenSqr()))); area > 0 {
		k := m[3][3] * size / area
		normal[0], normal[1], normal[2] = a.Mul(k).Vec4(0), b.Mul(k).Vec4(0), c.Mul(k).Vec4(0)
	}
	return normal
}
