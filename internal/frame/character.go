package frame

import (
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/shaping"
	"github.com/sinew/sinew/skeleton"
)

// This file lays out what a record points to in Bones and Index.

// MaskData returns a mask as Bones holds it.
func MaskData(mask skeleton.Mask) []mgl32.Vec4 { return appendFloats(nil, mask, Lanes) }

// ShapePlanes is the number of arrays by joint in a shape.
const ShapePlanes = 7

// ShapeData returns a shape as Bones holds it. The first vector has the number
// of joints up to the last that it moves, and up to the last that it scales, and what it adds to
// the rig's radius and multiplies that by. Then come an array each of stretch, lift x, y, z and scale x, y, z, in whole
// [Lanes], and the morphs' weights.
func (r *Rig) ShapeData(fit *shaping.Fit) []mgl32.Vec4 {
	stride := roundUp(len(fit.Joints), Lanes)
	planes := make([]float32, ShapePlanes*stride)
	g := r.shapeGrowth(fit)
	reach := mgl32.Vec4{2: g.added, 3: g.factor}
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

// A Shape is a view of [Rig.ShapeData].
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

// AppendUploaded appends a pose as Bones holds it: an [Affine] for each joint, then the
// morphs' weights. It reports whether every matrix is finite.
func AppendUploaded(data []mgl32.Vec4, pose *skeleton.Pose) ([]mgl32.Vec4, bool) {
	start, size := len(data), 3*len(pose.Matrices)
	data = slices.Grow(data, size)[:start+size]
	finite := SetAffines(Cast[Affine](data[start:]), pose.Matrices) == len(pose.Matrices)
	return appendFloats(data, pose.Weights, 4), finite
}

// UploadedVectors returns how many vectors [AppendUploaded] appends for a pose of the rig.
func (r *Rig) UploadedVectors() int { return 3*int(r.Joints) + Vectors(int(r.Morphs)) }

// Uploaded returns a view of the pose at an address.
func (t *Tables) Uploaded(rig *Rig, address uint32) (matrices []Affine, weights []float32) {
	data := t.Bones.Data[address:]
	return Cast[Affine](data)[:rig.Joints], Cast[float32](data[3*rig.Joints:])[:rig.Morphs]
}

// OverrideVectors is the size of an [Override] in Bones.
const OverrideVectors = 3

// Set takes the values of a valid override.
func (o *Override) Set(from *skeleton.Override) {
	t, q, s := &from.Local.Translation, &from.Local.Rotation, &from.Local.Scale
	o.Translation, o.Scale = posemath.Vec3{X: t[0], Y: t[1], Z: t[2]}, posemath.Vec3{X: s[0], Y: s[1], Z: s[2]}
	o.Rotation, o.Weight, o.Joint = posemath.Quat{X: q.V[0], Y: q.V[1], Z: q.V[2], W: q.W}.Unit(), from.Weight, float32(from.Joint)
}

// Apply pulls a local transform towards the override.
func (o *Override) Apply(local *posemath.Transform) {
	local.Override(o.Translation, o.Rotation, o.Scale, o.Weight)
}

// FirstMorph is the Joint of an override that adds the X of its Translation to the weight of morph 0. Those of morphs so come last.
const FirstMorph = skeleton.MaxJoints

// MorphOverride returns an override that adds to a morph's weight.
func MorphOverride(morph int, amount float32) Override {
	return Override{Translation: posemath.Vec3{X: amount}, Weight: 1, Joint: float32(FirstMorph + morph)}
}

// Morph is the reverse of [MorphOverride].
func (o *Override) Morph() (morph int, amount float32) {
	return int(o.Joint) - FirstMorph, o.Translation.X
}

// SplitOverrides returns the two parts of a sorted list.
func SplitOverrides(all []Override) (joints, morphs []Override) {
	at := len(all)
	for at > 0 && all[at-1].Joint >= FirstMorph {
		at--
	}
	return all[:at], all[at:]
}

// FindOverride returns where a joint's override is, or belongs, in a sorted list.
func FindOverride(overrides []Override, joint int) (at int, found bool) {
	// The search of package slices would copy an override for each comparison.
	at = sort.Search(len(overrides), func(i int) bool { return overrides[i].Joint >= float32(joint) })
	return at, at < len(overrides) && overrides[at].Joint == float32(joint)
}

// PlaysOf returns a view of a record's plays.
func (t *Tables) PlaysOf(record *Record) []Play {
	return t.Plays.Data[record.Plays:][:record.PlayCount]
}

// Overrides returns a view of a record's overrides.
func (t *Tables) Overrides(record *Record) []Override {
	return Cast[Override](t.Bones.Data[record.Overrides:])[:record.OverrideCount]
}

// Shows reports whether a record shows a mesh.
func (t *Tables) Shows(record *Record, mesh uint32) bool {
	return record.Hidden == 0 || record.Hidden != AllHidden && t.Index.Data[record.Hidden+mesh/32]>>(mesh%32)&1 == 0
}
