package posemath

import "github.com/go-gl/mathgl/mgl32"

// SetMatrix sets m to a scale, then a rotation of any length, and then a translation.
func SetMatrix(m *mgl32.Mat4, translation *mgl32.Vec3, rotation *mgl32.Quat, scale *mgl32.Vec3) {
	x, y, z, w := rotation.V[0], rotation.V[1], rotation.V[2], rotation.W
	var k float32
	if size := x*x + y*y + z*z + w*w; size > 0 {
		k = 2 / size
	}
	sx, sy, sz := scale[0], scale[1], scale[2]
	m[0], m[1], m[2], m[3] = (1-k*(y*y+z*z))*sx, k*(x*y+z*w)*sx, k*(x*z-y*w)*sx, 0
	m[4], m[5], m[6], m[7] = k*(x*y-z*w)*sy, (1-k*(x*x+z*z))*sy, k*(y*z+x*w)*sy, 0
	m[8], m[9], m[10], m[11] = k*(x*z+y*w)*sz, k*(y*z-x*w)*sz, (1-k*(x*x+y*y))*sz, 0
	m[12], m[13], m[14], m[15] = translation[0], translation[1], translation[2], 1
}
