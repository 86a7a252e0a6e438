package triangles

import (
	"errors"
	"fmt"
	"image"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// A Scene is a camera and its light.
type Scene struct {
	// ViewProjection goes from the world to clip space, with +Y up, as for [sinew.Service.SetView]. Its depth may run
	// either way, from 0 or from -1. One with no perspective must not mirror, since nothing else tells which way it looks.
	ViewProjection mgl32.Mat4
	// Screen is the part of the target that the view fills, in pixels. Nothing is drawn outside it.
	Screen image.Rectangle

	// Sun points towards the light, in the world. Zero means from above, and from the left of a camera at +Z.
	Sun mgl32.Vec3
	// Sunlight and Ambient are in linear RGB. A texture is never made brighter than it is. If both are zero, it is daylight.
	// An Ambient of 1, 1, 1 alone draws the characters unlit.
	Sunlight, Ambient mgl32.Vec3

	_ [0]func() // A Scene cannot be compared, so that it may gain fields of any type.
}

func (s *Scene) validate() error {
	for _, numbers := range [][]float32{s.ViewProjection[:], s.Sun[:], s.Sunlight[:], s.Ambient[:]} {
		for _, number := range numbers {
			if number*0 != 0 {
				return errors.New("a number of the scene is NaN or infinite")
			}
		}
	}
	if s.ViewProjection == (mgl32.Mat4{}) {
		return errors.New("the scene has no ViewProjection")
	}
	if s.Screen.Empty() {
		return fmt.Errorf("the scene's Screen is %v, which has no pixels", s.Screen)
	}
	return nil
}

// depthAxis returns the row that gives a point's distance along the line of sight, and whether the camera mirrors.
func (s *Scene) depthAxis() (row mgl32.Vec4, mirrored bool) {
	across, up, w := s.ViewProjection.Row(0).Vec3(), s.ViewProjection.Row(1).Vec3(), s.ViewProjection.Row(3)
	ahead := up.Normalize().Cross(across.Normalize())
	if w.Vec3() == (mgl32.Vec3{}) {
		return ahead.Vec4(0), false
	}
	return w, ahead.Dot(w.Vec3()) < 0
}

// A light is a scene's, with the defaults filled in.
type light struct {
	sun, sunlight, ambient posemath.Vec3
	srgb                   *srgbTable
}

func (s *Scene) light() light {
	l := light{posemath.FromVec3(s.Sun), posemath.FromVec3(s.Sunlight), posemath.FromVec3(s.Ambient), srgb()}
	if l.sun.Len() == 0 {
		l.sun = posemath.Vec3{X: -0.4, Y: 0.7, Z: 0.6}
	}
	if s.Sunlight == (mgl32.Vec3{}) && s.Ambient == (mgl32.Vec3{}) {
		l.sunlight, l.ambient = posemath.Vec3{X: 0.7, Y: 0.67, Z: 0.6}, posemath.Vec3{X: 0.3, Y: 0.33, Z: 0.4}
	}
	l.sun = l.sun.Times(1 / l.sun.Len())
	return l
}

// shade returns in sRGB a linear colour on a surface, whose normal in the world may have any length.
func (l *light) shade(s *surface, color, normal posemath.Vec3) posemath.Vec3 {
	if s.material.Shading != skeleton.ShadingUnlit {
		amount := l.ambient
		if facing, size := normal.Dot(l.sun), normal.Len(); facing > 0 && size > 0 {
			amount = amount.Add(l.sunlight.Times(facing / size))
		}
		color = color.Scaled(amount).Add(s.glow)
	}
	return posemath.Vec3{X: l.srgb.encode(color.X), Y: l.srgb.encode(color.Y), Z: l.srgb.encode(color.Z)}
}

// An srgbTable has so many steps of light that the nearest is within half of an 8-bit code.
type srgbTable [4096]float32

var srgb = sync.OnceValue(func() *srgbTable {
	t := new(srgbTable)
	for i := range t {
		light := float64(i) / float64(len(t)-1)
		t[i] = float32(12.92 * light)
		if light > 0.0031308 {
			t[i] = float32(1.055*math.Pow(light, 1/2.4) - 0.055)
		}
	}
	return t
})

func (t *srgbTable) encode(light float32) float32 {
	switch {
	case light >= 1:
		return 1
	case light > 0:
		return t[int(light*float32(len(t)-1)+0.5)]
	}
	return 0
}
