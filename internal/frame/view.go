package frame

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
)

// MaxViews is the most views that a frame has.
const MaxViews = 8

// Views are a frame's cameras, as the cull pass reads them.
type Views struct {
	ViewCount uint32
	_         [3]uint32
	// A point p is in a view where each plane's dot product with (p, 1) is not negative. Normals have a length of 1, or 0.
	Planes [MaxViews][6]mgl32.Vec4
	// Eyes have each view's position, and the share of its height that a metre takes from a metre
	// away. That is negative for a view with no perspective, and 0 for one that chooses no levels.
	Eyes [MaxViews]mgl32.Vec4
}

// Add adds a view, given its matrix from the world to clip space and a factor on the sizes that it sees.
func (v *Views) Add(m mgl32.Mat4, detail float32) {
	planes, w := &v.Planes[v.ViewCount], m.Row(3)
	for axis := range 3 {
		planes[2*axis], planes[2*axis+1] = unitPlane(w.Add(m.Row(axis))), unitPlane(w.Sub(m.Row(axis)))
	}
	eye, zoom := eyeOf(m)
	v.Eyes[v.ViewCount] = eye.Vec4(zoom * detail)
	v.ViewCount++
}

func unitPlane(p mgl32.Vec4) mgl32.Vec4 {
	if size := math.Hypot(math.Hypot(float64(p[0]), float64(p[1])), float64(p[2])); size > 1e-20 {
		return p.Mul(float32(1 / size))
	}
	return mgl32.Vec4{3: 1} // A far plane at infinity.
}

// eyeOf returns the point at which a matrix gives x = y = w = 0, and its zoom as [Views] has it.
func eyeOf(m mgl32.Mat4) (eye mgl32.Vec3, zoom float32) {
	x, y, w := m.Row(0), m.Row(1), m.Row(3)
	across, up, ahead := x.Vec3(), y.Vec3(), w.Vec3()
	volume := across.Dot(up.Cross(ahead))
	if volume == 0 {
		return eye, -up.Len() / (2 * max(abs(w[3]), 1e-20))
	}
	eye = up.Cross(ahead).Mul(x[3]).Add(ahead.Cross(across).Mul(y[3])).Add(across.Cross(up).Mul(w[3])).Mul(-1 / volume)
	return eye, up.Cross(ahead).Len() / (2 * ahead.LenSqr())
}

// A ViewSet has a bit for each view.
type ViewSet uint8

// Seeing returns the views that may see something within a radius of a placement's origin, in the model's own units.
func (v *Views) Seeing(placement *Affine, radius float32) (seeing ViewSet) {
	if radius <= 0 {
		return 0
	}
	x, y, z := placement[0][3], placement[1][3], placement[2][3]
	var squared float32 // Of the radius in the world, once it is needed.
	for view := range v.ViewCount {
		var outside float32
		for i := range &v.Planes[view%MaxViews] {
			p := &v.Planes[view%MaxViews][i]
			if distance := p[0]*x + p[1]*y + p[2]*z + p[3]; distance < outside {
				outside = distance
			}
		}
		if outside < 0 && squared == 0 {
			squared = radius * radius * placement.stretchSquared()
		}
		if outside*outside <= squared {
			seeing |= 1 << view
		}
	}
	return seeing
}

// mayAnySee is a rough [Views.Seeing] for up to 64 placements. It returns a bit for each, which is clear only if no view sees it.
func (v *Views) mayAnySee(placements []Affine, radii []float32) (bits uint64) {
	all, fours := uint64(1)<<len(placements)-1, len(placements)&^3
	hidden := uint64(1)<<fours - 1
	for view := range v.ViewCount {
		hidden &= outside(&v.Planes[view], placements[:fours], radii[:fours])
	}
	return all &^ hidden
}

// outsideInGo returns a bit for each placement whose radius lies well outside some plane. Their number is a
// multiple of 4. No branch depends on the place, since a crowd's would be mispredicted.
func outsideInGo(planes *[6]mgl32.Vec4, placements []Affine, radii []float32) (bits uint64) {
	squares := func(row *mgl32.Vec4) float32 { return row[0]*row[0] + row[1]*row[1] + row[2]*row[2] }
	for i := range placements {
		a := &placements[i]
		x, y, z, reach := a[0][3], a[1][3], a[2][3], 1.5*radii[i]*posemath.Sqrt(squares(&a[0])+squares(&a[1])+squares(&a[2]))
		sign := func(p *mgl32.Vec4) uint32 { return math.Float32bits(p[0]*x + p[1]*y + (p[2]*z + (p[3] + reach))) }
		signs := sign(&planes[0]) | sign(&planes[1]) | sign(&planes[2]) | sign(&planes[3]) | sign(&planes[4]) | sign(&planes[5])
		if reach < unbounded {
			bits |= uint64(signs>>31) << i
		}
	}
	return bits
}

// stretchSquared returns the square of the most that the matrix lengthens a vector by, or with shear a little more.
func (a *Affine) stretchSquared() float32 {
	x0, y0, z0, x1, y1, z1, x2, y2, z2 := a[0][0], a[0][1], a[0][2], a[1][0], a[1][1], a[1][2], a[2][0], a[2][1], a[2][2]
	longest := x0*x0 + x1*x1 + x2*x2
	if yy := y0*y0 + y1*y1 + y2*y2; yy > longest {
		longest = yy
	}
	if zz := z0*z0 + z1*z1 + z2*z2; zz > longest {
		longest = zz
	}
	// No eigenvalue of the columns' dot products is above this, by Gershgorin's theorem.
	return longest + abs(x0*y0+x1*y1+x2*y2) + abs(x0*z0+x1*z1+x2*z2) + abs(y0*z0+y1*z1+y2*z2)
}

// Size returns the largest share of a view's height that a rig with levels takes.
func (v *Views) Size(rig *Rig, placement *Affine) float32 {
	c := &rig.center
	at := func(row *mgl32.Vec4) float32 { return row[0]*c[0] + row[1]*c[1] + row[2]*c[2] + row[3] }
	return rig.extent * posemath.Sqrt(v.nearness(at(&placement[0]), at(&placement[1]), at(&placement[2]))*placement.stretchSquared())
}

// HeightAt returns the least that any view is high at a placement, in metres.
func (v *Views) HeightAt(placement *Affine) float32 {
	return 1 / posemath.Sqrt(v.nearness(placement[0][3], placement[1][3], placement[2][3]))
}

// nearness returns the square of the largest share of a view's height that a metre takes at a point.
func (v *Views) nearness(x, y, z float32) (most float32) {
	for i := range v.Eyes[:v.ViewCount] {
		eye := &v.Eyes[i]
		squared := eye[3] * eye[3]
		if eye[3] > 0 {
			squared /= (x-eye[0])*(x-eye[0]) + (y-eye[1])*(y-eye[1]) + (z-eye[2])*(z-eye[2]) + 1e-20
		}
		if squared > most {
			most = squared
		}
	}
	return most
}
