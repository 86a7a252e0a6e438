package frame

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/shaping"
	"github.com/sinew/sinew/skeleton"
)

// This file lays out what a record points to in Bones and Index.

// MaskData returns a mask as Bones holds it.
func MaskData(mask skeleton.Mask) []mgl32.Vec4 { return appendFloats(nil, mask, Lanes) }

// ShapePlanes is the number of arrays by joint in a shape.
const ShapePlanes = 7

// ShapeData returns a shape as Bones holds it. The first vector has the number
// of joints up to the last that it moves, and up to the last that it scales.
// Then come an array each of stretch, lift x, y, z and scale x, y, z, in whole
// [Lanes], and the morphs' weights.
func ShapeData(fit *shaping.Fit) []mgl32.Vec4 {
	stride := roundUp(len(fit.Joints), Lanes)
	planes := make([]float32, ShapePlanes*stride)
	var reach mgl32.Vec4
	for j, joint := range fit.Joints {
		planes[j] = joint.Stretch
		for a := range 3 {
			planes[(1+a)*stride+j], planes[(4+a)*stride+j] = joint.Lift[a], joint.Scale[a]
		}
		if joint.Stretch != 1 || joint.Lift != (mgl32.Vec3{}) {
			reach[0] = float32(j + 1)
		}
		if joint.Scale != (mgl32.Vec3{1, 1, 1}) {
			reach[1] = float32(j + 1)
		}
	}
	return appendFloats(appendFloats([]mgl32.Vec4{reach}, planes, 4), fit.Weights, 4)
}

// A Shape is a view of [ShapeData].
type Shape struct {
	Moved, Scaled int
	Stride        int
	Planes        []float32
	Weights       []float32
}

// Shape returns a view of the shape at an address.
func (t *Tables) Shape(rig *Rig, address uint32) Shape {
	data, stride := Cast[float32](t.Bones.Data[address:]), roundUp(int(rig.Joints), Lanes)
	return Shape{int(data[0]), int(data[1]), stride, data[4:], data[4+ShapePlanes*stride:][:rig.Morphs]}
}

// AppendGiven appends a pose as Bones holds it: an [Affine] for each joint, then the
// morphs' weights. It reports whether every matrix is finite.
func AppendGiven(data []mgl32.Vec4, pose *skeleton.Pose) ([]mgl32.Vec4, bool) {
	start, size := len(data), 3*len(pose.Matrices)
	data = slices.Grow(data, size)[:start+size]
	finite := SetAffines(Cast[Affine](data[start:]), pose.Matrices) == len(pose.Matrices)
	return appendFloats(data, pose.Weights, 4), finite
}

// Given returns a view of the pose at an address.
func (t *Tables) Given(rig *Rig, address uint32) (matrices []Affine, weights []float32) {
	data := t.Bones.Data[address:]
	return Cast[Affine](data)[:rig.Joints], Cast[float32](data[3*rig.Joints:])[:rig.Morphs]
}

// NewOverride returns an override as Bones holds it.
func NewOverride(o skeleton.Override) Override {
	rotation := o.Local.Rotation.V.Vec4(o.Local.Rotation.W).Normalize()
	return Override{o.Local.Translation, o.Weight, rotation, o.Local.Scale, float32(o.Joint)}
}

// Apply returns the local transform that the override makes of another.
func (o *Override) Apply(local skeleton.Transform) skeleton.Transform {
	target := Transform([3]mgl32.Vec4{o.Translation.Vec4(0), o.Rotation, o.Scale.Vec4(0)})
	return skeleton.Override{Local: target, Weight: o.Weight}.Apply(local)
}

// Overrides returns a view of a record's overrides.
func (t *Tables) Overrides(record *Record) []Override {
	return Cast[Override](t.Bones.Data[record.Overrides:])[:record.OverrideCount]
}

// Transform returns the transform that has the given values by channel.
func Transform(channels [3]mgl32.Vec4) skeleton.Transform {
	rotation := channels[skeleton.Rotation]
	return skeleton.Transform{
		Translation: channels[skeleton.Translation].Vec3(),
		Rotation:    mgl32.Quat{V: rotation.Vec3(), W: rotation[3]},
		Scale:       channels[skeleton.Scale].Vec3(),
	}
}

// Shows reports whether a record shows a mesh.
func (t *Tables) Shows(record *Record, mesh uint32) bool {
	return record.Hidden == 0 || t.Index.Data[record.Hidden+mesh/32]>>(mesh%32)&1 == 0
}
