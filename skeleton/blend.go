package skeleton

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
)

// A Layer is clips that are blended together and laid over the layers below,
// the lowest of which lies over the rest pose.
//
// A layer that overrides takes a weighted sum. Weights that total more than 1
// are rescaled. What they lack of 1 comes from below, and so does the share of
// a clip that does not key the channel. Each rotation is added on the side of
// the sum so far, the one from below last, and the sum is normalised.
//
// An additive layer adds each clip's difference from its reference pose, in
// order. Its weights are never rescaled.
//
// A layer in model space overrides, and differs at each joint whose weight in the
// mask is above its parent's. That joint is pulled towards the rotation in model space
// that the layer's clips give it by themselves, whatever its ancestors do. The joints
// below it follow. Scales play no part in these rotations.
type Layer struct {
	Additive bool
	Weight   float32 // From 0 to 1. It scales the plays' weights, after any rescaling.
	Mask     Mask    // Scales them again, joint by joint.
	Plays    []Play

	ModelSpace bool // An additive layer takes no notice of it.
}

// A Play is a clip at one moment. It keys nothing unless its clips are on
// the pose's skeleton; see [Clip.Bind].
type Play struct {
	Clip   *Clip
	Time   float64 // In seconds. It is clamped to the clip, not looped.
	Weight float32 // 0 or more.

	// An additive layer takes the difference from Reference at ReferenceTime,
	// by default the clip's own first frame. What Reference leaves unkeyed is at rest.
	Reference     *Clip
	ReferenceTime float64
}

// An Override pulls one joint towards a transform, after the clips and the
// shape. Ragdolls and IK use it.
type Override struct {
	Joint  int
	Local  Transform // In the parent's space.
	Weight float32   // From 0 to 1.
}

// Apply returns the local transform that the override makes of another.
func (o Override) Apply(local Transform) Transform {
	result, target := local.plain(), o.Local.plain()
	result.Override(target.Translation, target.Rotation, target.Scale, o.Weight)
	return Transform{result.Translation.Array(), result.Rotation.Unit().Quat(), result.Scale.Array()}
}

// plain returns the transform in posemath's form, with a rotation of unit length.
func (t Transform) plain() posemath.Transform {
	return posemath.Transform{Translation: posemath.FromVec3(t.Translation), Rotation: posemath.FromQuat(t.Rotation).Unit(), Scale: posemath.FromVec3(t.Scale)}
}

// A blender holds every channel of a skeleton in one list: three for each joint, then the morphs.
type blender struct {
	skeleton  *Skeleton
	values    []mgl32.Vec4 // The result of the layers so far.
	scratch   []mgl32.Vec4 // A layer's sums, or an additive play's reference.
	weightSum []float32
	rotations []modelRotation // By joint.
}

func newBlender(s *Skeleton) blender {
	count := 3*len(s.Joints) + len(s.Morphs)
	return blender{s, make([]mgl32.Vec4, count), make([]mgl32.Vec4, count), make([]float32, count), make([]modelRotation, len(s.Joints))}
}

// place returns a track's index in the list, and the joint whose mask weight it takes.
func (b *blender) place(track *Track) (index, joint int) {
	if track.Channel == MorphWeight {
		return 3*len(b.skeleton.Joints) + track.Target, b.skeleton.Morphs[track.Target].Joint
	}
	return 3*track.Target + int(track.Channel), track.Target
}

func (b *blender) tracks(clip *Clip) []Track {
	if clip == nil || clip.Skeleton != b.skeleton {
		return nil
	}
	return clip.Tracks
}

func (b *blender) setRest(values []mgl32.Vec4) {
	for j, joint := range b.skeleton.Joints {
		values[3*j+int(Translation)] = joint.Rest.Translation.Vec4(0)
		values[3*j+int(Rotation)] = fromQuat(unit(joint.Rest.Rotation))
		values[3*j+int(Scale)] = joint.Rest.Scale.Vec4(0)
	}
	for m, morph := range b.skeleton.Morphs {
		values[3*len(b.skeleton.Joints)+m] = mgl32.Vec4{morph.Rest}
	}
}

func (b *blender) blend(layers []Layer, locals []Transform, weights []float32) {
	b.setRest(b.values)
	for i := range layers {
		switch layer := &layers[i]; {
		case layer.Additive:
			b.add(layer)
		case layer.ModelSpace:
			b.overrideInModelSpace(layer)
		default:
			b.override(layer)
		}
	}
	for j := range locals {
		v := b.values[3*j:]
		locals[j] = Transform{v[Translation].Vec3(), toQuat(v[Rotation]), v[Scale].Vec3()}
	}
	for m := range weights {
		weights[m] = b.values[3*len(locals)+m][0]
	}
}

// sum adds a layer's plays up in scratch, and their weights in weightSum. It returns what those would be if every play keyed all, with no mask.
func (b *blender) sum(layer *Layer, mask Mask) float32 {
	var total float32
	for _, play := range layer.Plays {
		total += play.Weight
	}
	sums := b.scratch
	clear(sums)
	clear(b.weightSum)
	for _, play := range layer.Plays {
		for t := range b.tracks(play.Clip) {
			track := &play.Clip.Tracks[t]
			i, joint := b.place(track)
			weight := play.Weight / max(total, 1) * layer.Weight * mask.at(joint)
			if weight == 0 {
				continue
			}
			value := track.Sample(play.Clip.clamp(play.Time))
			if track.Channel == Rotation {
				sums[i] = posemath.AddAligned(posemath.FromVec4(sums[i]), posemath.FromVec4(value), weight).Vec4()
			} else {
				sums[i] = sums[i].Add(value.Mul(weight))
			}
			b.weightSum[i] += weight
		}
	}
	return min(total, 1) * layer.Weight
}

func (b *blender) override(layer *Layer) {
	b.sum(layer, layer.Mask)
	sums := b.scratch
	for i, weight := range b.weightSum {
		switch {
		case weight == 0:
		case i < 3*len(b.skeleton.Joints) && Channel(i%3) == Rotation:
			b.values[i] = posemath.EndLayer(posemath.FromVec4(sums[i]), weight, posemath.FromVec4(b.values[i])).Vec4()
		default:
			b.values[i] = sums[i].Add(b.values[i].Mul(1 - weight))
		}
	}
}

func (b *blender) add(layer *Layer) {
	references := b.scratch
	for _, play := range layer.Plays {
		reference := play.Reference
		if reference == nil {
			reference = play.Clip
		}
		b.setRest(references)
		for t := range b.tracks(reference) {
			i, _ := b.place(&reference.Tracks[t])
			references[i] = reference.Tracks[t].Sample(reference.clamp(play.ReferenceTime))
		}
		for t := range b.tracks(play.Clip) {
			track := &play.Clip.Tracks[t]
			i, joint := b.place(track)
			weight := play.Weight * layer.Weight * layer.Mask.at(joint)
			value := track.Sample(play.Clip.clamp(play.Time))
			if track.Channel == Rotation {
				b.values[i] = posemath.AddDifference(posemath.FromVec4(b.values[i]), posemath.FromVec4(value), posemath.FromVec4(references[i]), weight).Vec4()
			} else {
				b.values[i] = b.values[i].Add(value.Sub(references[i]).Mul(weight))
			}
		}
	}
}

func (c *Clip) clamp(time float64) float64 { return max(0, min(time, c.Duration)) }
