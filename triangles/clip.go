package triangles

import "github.com/sinew/sinew/internal/posemath"

// A clip is a position in clip space. It is in view if x, y and z are all from -w to w.
type clip struct{ x, y, z, w float32 }

// A planeSet has a bit for each plane of the view, in the order of [clip.distances].
type planeSet uint8

const allPlanes planeSet = 1<<6 - 1

// distances are negative outside each plane. Depth comes first, so that the others cut only what is before the camera.
func (c *clip) distances() [6]float32 {
	return [6]float32{c.w + c.z, c.w - c.z, c.w + c.x, c.w - c.x, c.w + c.y, c.w - c.y}
}

// outside returns the planes that the position is beyond, which for NaN is all of them.
func (c *clip) outside() (planes planeSet) {
	if w := c.w; c.x > -w && c.x < w && c.y > -w && c.y < w && c.z > -w && c.z < w {
		return 0
	}
	for plane, distance := range c.distances() {
		if !(distance >= 0) {
			planes |= 1 << plane
		}
	}
	return planes
}

// winding is positive for a triangle that is seen to run anticlockwise, even if part of it is behind the camera.
// It takes differences first, or rounding would hide a small triangle in the distance.
func winding(a, b, c *clip) float32 {
	first := posemath.Vec3{X: b.x - a.x, Y: b.y - a.y, Z: b.w - a.w}
	second := posemath.Vec3{X: c.x - a.x, Y: c.y - a.y, Z: c.w - a.w}
	return first.Cross(second).Dot(posemath.Vec3{X: a.x, Y: a.y, Z: a.w})
}

// A corner is a lit vertex before it is divided by w.
type corner struct {
	clip
	u, v  float32
	color posemath.Vec3
	alpha float32
}

func (c *corner) towards(other *corner, share float32) corner {
	mix := func(from, to float32) float32 { return from + (to-from)*share }
	return corner{
		clip{mix(c.x, other.x), mix(c.y, other.y), mix(c.z, other.z), mix(c.w, other.w)},
		mix(c.u, other.u), mix(c.v, other.v), c.color.Lerp(other.color, share), mix(c.alpha, other.alpha),
	}
}

// A clipper cuts triangles by Sutherland and Hodgman's method.
type clipper struct{ polygon, next []corner }

// clip returns the polygon that is left within some planes. It holds until the next call.
func (k *clipper) clip(triangle *[3]corner, planes planeSet) []corner {
	k.polygon = append(k.polygon[:0], triangle[:]...)
	for plane := range 6 {
		if planes>>plane&1 == 0 {
			continue
		}
		k.next = k.next[:0]
		for i := range k.polygon {
			from, to := &k.polygon[i], &k.polygon[(i+1)%len(k.polygon)]
			here, there := from.distances()[plane], to.distances()[plane]
			if here >= 0 {
				k.next = append(k.next, *from)
			}
			// Always from the inside, so that both triangles of an edge get the same bits, and leave no crack.
			if here > 0 && there < 0 {
				k.next = append(k.next, from.towards(to, here/(here-there)))
			} else if here < 0 && there > 0 {
				k.next = append(k.next, to.towards(from, there/(there-here)))
			}
		}
		k.polygon, k.next = k.next, k.polygon
	}
	return k.polygon
}
