package frame

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/internal/shaping"
	"github.com/sinew/sinew/skeleton"
)

// A Query works out single joints of a character on the host, from the same
// tables and by the same rules as the kernels. It only reads them.
type Query struct {
	Tables    *Tables
	Rig       *Rig
	Plays     []Play
	Shape     uint32
	Overrides []Override
	Clock     uint64
}

// Local returns a joint's transform in its parent's space.
func (q *Query) Local(joint int) skeleton.Transform {
	channels := [3]mgl32.Vec4(q.Tables.Bones.Data[int(q.Rig.Rest)+3*joint:])
	for c := range channels {
		channels[c] = q.blend(skeleton.Channel(c), joint, joint, channels[c])
	}
	local := Transform(channels)
	if q.Shape != 0 {
		shape := q.Tables.Shape(q.Rig, q.Shape)
		plane := func(p int) float32 { return shape.Planes[p*shape.Stride+joint] }
		shaping.Joint{
			Stretch: plane(0), Lift: mgl32.Vec3{plane(1), plane(2), plane(3)}, Scale: mgl32.Vec3{plane(4), plane(5), plane(6)},
		}.Apply(&local.Translation, &local.Scale)
	}
	if i, found := FindOverride(q.Overrides, joint); found {
		local = q.Overrides[i].Apply(local)
	}
	return local
}

// FindOverride returns where a joint's override is, or belongs, in a sorted list.
func FindOverride(overrides []Override, joint int) (int, bool) {
	return slices.BinarySearchFunc(overrides, float32(joint), func(o Override, joint float32) int { return cmp.Compare(o.Joint, joint) })
}

// Matrix returns a joint's matrix in model space, at the cost of its chain.
func (q *Query) Matrix(joint int) mgl32.Mat4 {
	joints := q.Rig.Model.Skeleton.Joints
	matrix := q.Local(joint).Matrix()
	for parent := joints[joint].Parent; parent >= 0; parent = joints[parent].Parent {
		matrix = q.Local(parent).Matrix().Mul4(matrix)
	}
	return matrix
}

// AppendMatrices appends every joint's matrix in model space.
func (q *Query) AppendMatrices(matrices []mgl32.Mat4) []mgl32.Mat4 {
	first := len(matrices)
	for j, joint := range q.Rig.Model.Skeleton.Joints {
		matrix := q.Local(j).Matrix()
		if joint.Parent >= 0 {
			matrix = matrices[first+joint.Parent].Mul4(matrix)
		}
		matrices = append(matrices, matrix)
	}
	return matrices
}

// Weight returns a morph's weight.
func (q *Query) Weight(morph int) float32 {
	m := q.Rig.Model.Skeleton.Morphs[morph]
	weight := q.blend(skeleton.MorphWeight, morph, m.Joint, mgl32.Vec4{m.Rest})[0]
	if q.Shape != 0 {
		weight += q.Tables.Shape(q.Rig, q.Shape).Weights[morph]
	}
	return weight
}

func (q *Query) blend(channel skeleton.Channel, target, joint int, rest mgl32.Vec4) mgl32.Vec4 {
	value := rest
	var sum mgl32.Vec4
	var total, held float32
	for i := range q.Plays {
		play := &q.Plays[i]
		if play.Flags&StartsLayer != 0 {
			value = settle(channel, value, sum, total)
			sum, total, held = mgl32.Vec4{}, 0, 0
		}
		weight := play.Weigh(q.Clock, &held)
		if play.Mask != 0 {
			weight *= q.Tables.Bones.Data[int(play.Mask)+joint/4][joint%4]
		}
		if weight == 0 {
			continue
		}
		sample, keyed := q.sample(play, channel, target)
		switch {
		case !keyed:
		case play.Flags&Additive == 0:
			sum, total = accumulate(channel, sum, sample, weight), total+weight
		default:
			reference, keyed := q.sample(&q.Plays[i-1], channel, target)
			if !keyed {
				reference = rest
			}
			value = addDifference(channel, value, sample, reference, weight)
		}
	}
	return settle(channel, value, sum, total)
}

func (q *Query) sample(play *Play, channel skeleton.Channel, target int) (value mgl32.Vec4, keyed bool) {
	clip, track := q.Tables.Track(q.Rig, play.Binding, channel, target)
	if track.Kind() == pack.Unkeyed {
		return value, false
	}
	return clip.Sample(track, channel, play.Phase(q.Clock)), true
}

func accumulate(channel skeleton.Channel, sum, value mgl32.Vec4, weight float32) mgl32.Vec4 {
	if channel == skeleton.Rotation && sum.Dot(value) < 0 {
		weight = -weight
	}
	return sum.Add(value.Mul(weight))
}

// settle ends a layer: what its weights lack of 1 comes from below.
func settle(channel skeleton.Channel, below, sum mgl32.Vec4, total float32) mgl32.Vec4 {
	if total == 0 {
		return below
	}
	if sum = accumulate(channel, sum, below, 1-total); channel == skeleton.Rotation {
		return sum.Normalize()
	}
	return sum
}

func addDifference(channel skeleton.Channel, base, value, reference mgl32.Vec4, weight float32) mgl32.Vec4 {
	if channel != skeleton.Rotation {
		return base.Add(value.Sub(reference).Mul(weight))
	}
	identity := mgl32.Vec4{3: 1}
	difference := multiply(reference.Vec3().Mul(-1).Vec4(reference[3]), value)
	if difference[3] < 0 {
		difference = difference.Mul(-1)
	}
	return multiply(base, difference.Mul(weight).Add(identity.Mul(1-weight))).Normalize()
}

func multiply(a, b mgl32.Vec4) mgl32.Vec4 {
	product := mgl32.Quat{V: a.Vec3(), W: a[3]}.Mul(mgl32.Quat{V: b.Vec3(), W: b[3]})
	return product.V.Vec4(product.W)
}
