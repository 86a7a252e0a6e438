package forward

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/gpu/driver"
)

const (
	shadowSize = 2048 // Of each shadow map, in texels.
	shadowMaps = 2    // One of the whole scene and, when that is coarse, one of what is near the camera.
)

// A view is the twin of View in view.wgsl.
type view struct {
	Clip    mgl32.Mat4
	Shadows [shadowMaps]mgl32.Mat4
	Radii   mgl32.Vec4 // Of what each shadow map covers, or 0 if it is not drawn.

	// The line of sight through x, y starts at Origins × (x, y, 1), and runs along Directions × (x, y, 1).
	Origins, Directions [3]mgl32.Vec4

	Sun    mgl32.Vec3
	Scale  float32
	Focus  mgl32.Vec3 // The camera's target.
	Reach  float32    // The camera's distance.
	Size   mgl32.Vec2 // In pixels.
	Ground float32
	Linear float32 // 1 if the target encodes sRGB itself.

	Sunken mgl32.Vec4 // sRGB.
	Fill   mgl32.Vec3 // Towards the lamp on the sun's other side.
	Bare   float32    // 1 if there is no sky or ground.
	Back   mgl32.Vec3 // Towards the lamp opposite the sun.
	_      float32
}

func newView(s *Scene, target driver.Target) view {
	aspect := float32(target.Width) / float32(target.Height)
	v := view{
		Clip: s.Camera.ViewProjection(aspect), Sun: mgl32.Vec3{-0.45, 0.8, 0.55}, Scale: 2,
		Focus: s.Camera.Target, Reach: s.Camera.distance(),
		Size: mgl32.Vec2{float32(target.Width), float32(target.Height)}, Ground: s.Ground,
	}
	if s.Sun.Len() > 0 {
		v.Sun = s.Sun
	}
	v.Sun = v.Sun.Normalize()
	heading := float32(math.Atan2(float64(v.Sun.X()), float64(v.Sun.Z())))
	_, _, v.Fill = Camera{Yaw: heading + 1.7, Pitch: 0.25}.Axes()
	_, _, v.Back = Camera{Yaw: heading - 2.3, Pitch: 0.5}.Axes()
	v.Sunken = mgl32.Vec4{float32(s.SunkenTint.R), float32(s.SunkenTint.G), float32(s.SunkenTint.B), float32(s.SunkenTint.A)}.Mul(1.0 / math.MaxUint8)
	if s.Transparent {
		v.Bare = 1
	}
	if s.Scale > 0 {
		v.Scale = s.Scale
	}
	if encodesSRGB[target.Format] {
		v.Linear = 1
	}

	origin, direction := s.Camera.Ray(0, 0, aspect)
	v.Origins[2], v.Directions[2] = origin.Vec4(0), direction.Vec4(0)
	for i, edge := range [2]mgl32.Vec2{{1, 0}, {0, 1}} {
		o, d := s.Camera.Ray(edge.X(), edge.Y(), aspect)
		v.Origins[i], v.Directions[i] = o.Sub(origin).Vec4(0), d.Sub(direction).Vec4(0)
	}

	centre, half := measure(s.Bounds)
	whole := roundUp(half.Len() + 0.1*v.Scale)
	v.Shadows[0], v.Radii[0] = shadowMatrix(v.Sun, centre, whole, centre, whole), whole
	if near := roundUp(0.5 * v.Reach); near < 0.6*whole && whole > 2*v.Scale {
		focus := v.Focus.Sub(direction.Mul(0.2 * v.Reach))
		v.Shadows[1], v.Radii[1] = shadowMatrix(v.Sun, focus, near, centre, whole), near
	}
	return v
}

// roundUp grows a radius by up to a fifth, so that a shadow map's texels stay put while its bounds breathe.
func roundUp(radius float32) float32 {
	return float32(math.Exp2(math.Ceil(4*math.Log2(float64(radius))) / 4))
}

// shadowMatrix looks from the sun at one sphere, with a depth that falls from 1 to 0 across another.
func shadowMatrix(sun, centre mgl32.Vec3, radius float32, depthCentre mgl32.Vec3, depthRadius float32) mgl32.Mat4 {
	right, up, _ := Camera{
		Yaw:   float32(math.Atan2(float64(sun.X()), float64(sun.Z()))),
		Pitch: float32(math.Asin(float64(mgl32.Clamp(sun.Y(), -1, 1)))),
	}.Axes()
	across := func(axis mgl32.Vec3) mgl32.Vec4 {
		// Moving by whole texels keeps the shadows' edges still.
		const texels = shadowSize / 2
		return axis.Mul(1 / radius).Vec4(-float32(math.Round(float64(axis.Dot(centre)/radius*texels))) / texels)
	}
	depth := sun.Vec4(depthRadius - sun.Dot(depthCentre)).Mul(0.5 / depthRadius)
	return mgl32.Mat4FromRows(across(right), across(up), depth, mgl32.Vec4{3: 1})
}
