package cpu

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
)

// A dualSkinner is a worker's memory for skinning by dual quaternions. It grows when a part first needs it.
//
// Of q and -q, a vertex takes the rotation on the side of its earlier joints'. One choice for each
// joint nearly always suits all vertices. Only tiles where it does not have theirs made one by one.
type dualSkinner struct {
	rotations                []posemath.Quat
	matrices, normalMatrices []kernel.Columns
	variant                  int  // Of the kernel, but for tangents.
	linearVariant            int  // Likewise, if linear skinning is needed too.
	mirrored                 bool // Some joint turns the bitangent over.
	unaligned                []bool

	influences [][4]uint32 // A tile of them, with signed weights.
	output     []float32   // A tile of vertices, and then of tangents.
	job        kernel.DualJob
	mix        kernel.MixJob
}

// loadDual readies the skinner for a part.
func (s *skinner) loadDual(part *frame.Part, palette []frame.Affine, entries []uint32) {
	d := &s.dual
	d.matrices = frame.Cast[kernel.Columns](resized(frame.Cast[float32](d.matrices), 16*len(s.matrices)))
	d.normalMatrices = frame.Cast[kernel.Columns](resized(frame.Cast[float32](d.normalMatrices), 16*len(s.matrices)))
	d.output = resized(d.output, 11*frame.Tile)
	d.rotations, d.mirrored = d.rotations[:0], false
	scale := commonScale(palette, entries)
	for _, entry := range entries {
		x, y, z := axesOf(&palette[entry])
		if scale != 0 {
			d.rotations = append(d.rotations, posemath.Rotation(x, y, z))
		} else {
			d.rotations, d.mirrored = append(d.rotations, posemath.SkinRotation(x, y, z)), d.mirrored || x.Dot(y.Cross(z)) < 0
		}
	}
	d.align(part)
	if scale == 0 || part.Dual < 1 {
		d.linearVariant = s.loadMatrices(palette, entries)
	}
	switch {
	case scale != 0:
		d.loadEven(part.Geometry, palette, entries, scale)
	case d.linearVariant == kernel.WithNormalMatrices:
		d.loadUneven(s.matrices, s.normalMatrices)
	default:
		d.loadUneven(s.matrices, s.matrices)
	}
}

func axesOf(m *frame.Affine) (x, y, z posemath.Vec3) {
	return posemath.Vec3{X: m[0][0], Y: m[1][0], Z: m[2][0]}, posemath.Vec3{X: m[0][1], Y: m[1][1], Z: m[2][1]}, posemath.Vec3{X: m[0][2], Y: m[1][2], Z: m[2][2]}
}

// commonScale returns the scale of matrices that differ only by rotations and translations, to a part in 10,000. Else it returns 0.
func commonScale(palette []frame.Affine, entries []uint32) float32 {
	first, _, _ := axesOf(&palette[entries[0]])
	square := first.Dot(first)
	for _, entry := range entries {
		x, y, z := axesOf(&palette[entry])
		lengths := posemath.Vec3{X: x.Dot(x) - square, Y: y.Dot(y) - square, Z: z.Dot(z) - square}
		shears := posemath.Vec3{X: x.Dot(y), Y: y.Dot(z), Z: z.Dot(x)}
		if !(lengths.Dot(lengths)+4*shears.Dot(shears) < 4e-8*square*square && x.Dot(y.Cross(z)) > 0) {
			return 0
		}
	}
	return posemath.Sqrt(square)
}

// align chooses each rotation's sign, and marks the tiles where two that meet are still on opposite sides.
func (d *dualSkinner) align(part *frame.Part) {
	g, tiles := part.Geometry, int(part.Stride+frame.Tile-1)/frame.Tile
	d.unaligned = slices.Grow(d.unaligned[:0], tiles)[:tiles]
	clear(d.unaligned)
	d.influences = slices.Grow(d.influences[:0], 2*frame.Tile*int(part.Sets))[:2*frame.Tile*part.Sets]
	for i := range g.Pairs {
		switch pair := &g.Pairs[i]; {
		case d.rotations[pair.A].Dot(d.rotations[pair.B]) >= 0:
		case i < g.Spanning:
			d.rotations[pair.B] = d.rotations[pair.B].Times(-1)
		default:
			for tile := pair.FirstTile; tile < pair.EndTile; tile++ {
				d.unaligned[tile] = true
			}
		}
	}
}

// loadEven makes each matrix of its rotation alone. What that leaves out is least amid the joint's vertices, where it is made up for.
func (d *dualSkinner) loadEven(g *frame.Geometry, palette []frame.Affine, entries []uint32, scale float32) {
	d.variant, d.job.Shrink = 0, 1/scale
	for i, rotation := range d.rotations {
		q, m, c, at := rotation.Times(scale), &palette[entries[i]], &d.matrices[i], g.Centers[i]
		x, y, z := axesOf(m)
		moved := x.Times(at.X).Add(y.Times(at.Y)).Add(z.Times(at.Z)).Add(posemath.Vec3{X: m[0][3], Y: m[1][3], Z: m[2][3]}).Before(rotation)
		turned := q.Mul(posemath.Quat{X: at.X, Y: at.Y, Z: at.Z})
		c[0][0], c[0][1], c[0][2], c[0][3] = q.W, q.Z, -q.Y, -q.X
		c[1][0], c[1][1], c[1][2], c[1][3] = -q.Z, q.W, q.X, -q.Y
		c[2][0], c[2][1], c[2][2], c[2][3] = q.Y, -q.X, q.W, -q.Z
		c[3][0], c[3][1], c[3][2], c[3][3] = moved.X-turned.X, moved.Y-turned.Y, moved.Z-turned.Z, moved.W-turned.W
	}
}

// loadUneven takes the matrices of linear skinning.
func (d *dualSkinner) loadUneven(matrices, normalMatrices []kernel.Columns) {
	d.variant, d.job.Shrink = kernel.WithNormalMatrices, 1
	for i, q := range d.rotations {
		times := func(column [4]float32) [4]float32 {
			return posemath.Vec3{X: column[0], Y: column[1], Z: column[2]}.Before(q).Vec4()
		}
		m, n := &matrices[i], &normalMatrices[i]
		d.matrices[i] = kernel.Columns{times(m[0]), times(m[1]), times(m[2]), times(m[3])}
		d.normalMatrices[i] = kernel.Columns{times(n[0]), times(n[1]), times(n[2]), {q.W, q.Z, -q.Y, -q.X}}
	}
}

// skinDual skins a run of tiles, whose first vertex the sources start with.
func (w *worker) skinDual(part *frame.Part, first, end uint32, sources [3][]mgl32.Vec4, output, tangents []float32) {
	d, linear := &w.skinner.dual, &w.skinner.job
	influences := w.tables.Meshes.Data[part.Base+part.Influences:]
	variant, mixed := 0, part.Dual < 1
	if tangents != nil {
		variant, mixed = kernel.WithTangents, mixed || d.mirrored
	}
	for at, stop := first, first; at < end; at = stop {
		unaligned := d.unaligned[at/frame.Tile]
		for stop += frame.Tile; stop < end && !mixed && !unaligned && !d.unaligned[stop/frame.Tile]; {
			stop += frame.Tile
		}
		stop = min(stop, end)
		aim(linear, influences, at, stop, [3][]mgl32.Vec4{sources[0][at-first:], sources[1][at-first:], sources[2][at-first:]}, output, tangents)
		d.job.SkinJob = *linear
		d.job.Matrices, d.job.NormalMatrices = &d.matrices[0], &d.normalMatrices[0]
		if unaligned {
			d.signWeights(part, influences[at:])
		}
		if !mixed {
			w.kernels.Dual[d.variant+variant](&d.job)
			continue
		}
		ownTangents := d.output[7*frame.Tile:]
		d.job.Output, d.job.OutputTangents = &d.output[0], &ownTangents[0]
		w.kernels.Dual[d.variant+variant](&d.job)
		w.kernels.Skin[d.linearVariant+variant](linear)
		d.mix = kernel.MixJob{Count: 6 * linear.Count, From: d.job.Output, To: linear.Output, Share: part.Dual}
		w.kernels.Mix(&d.mix)
		if tangents != nil {
			for v := 0; d.mirrored && v < linear.Count; v++ {
				ownTangents[4*v+3] = tangents[4*(int(at)+v)+3] // Only linear skinning finds the side.
			}
			d.mix.Count, d.mix.From, d.mix.To = 4*linear.Count, d.job.OutputTangents, linear.OutputTangents
			w.kernels.Mix(&d.mix)
		}
	}
}

// signWeights points the job to a copy of a tile's influences, with weights that are negative where a rotation must be.
func (d *dualSkinner) signWeights(part *frame.Part, influences [][4]uint32) {
	for array := range 2 * int(part.Sets) {
		copy(d.influences[array*frame.Tile:], influences[array*int(part.Stride):][:d.job.Count])
	}
	weights := frame.Cast[[4]float32](d.influences[frame.Tile:])
	for v := range d.job.Count {
		var sum posemath.Quat
		for at := v; at < len(weights); at += 2 * frame.Tile {
			for i, joint := range &d.influences[at] {
				q, weight := d.rotations[joint/frame.JointStep], weights[at][i]
				if sum.Dot(q) < 0 {
					weight = -weight
				}
				weights[at][i], sum = weight, posemath.Quat{X: sum.X + weight*q.X, Y: sum.Y + weight*q.Y, Z: sum.Z + weight*q.Z, W: sum.W + weight*q.W}
			}
		}
	}
	d.job.Influences, d.job.ArrayBytes = &d.influences[0][0], 16*frame.Tile
}
