package frame

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// Offsets are what an [Inertial] play adds to a pose, as Bones holds them.
//
// The first vector has, for each channel, the number of joints or morphs up to the
// last that has an offset. Then come the channels in turn, in blocks of [Lanes] joints
// or morphs. A block has a row for each number of a [posemath.Decay] or [posemath.MorphOffset].
type Offsets []mgl32.Vec4

// The rows of a block of [Offsets].
const (
	DecayRows      = 6
	MorphDecayRows = 2
)

// negligible offsets are left out, so that those of a pose that is interrupted again and again come to an end.
const negligible = 1e-9

// Set lays out the offsets of every joint and morph, in the memory that it has.
func (o *Offsets) Set(joints []posemath.Offset, morphs []posemath.MorphOffset) {
	var counts mgl32.Vec4
	data := Cast[float32]((*o)[:cap(*o)])[:0]
	data = append(slices.Grow(data, 4*MostOffsetVectors(len(joints), len(morphs))), counts[:]...)
	for channel := range skeleton.MorphWeight {
		data, counts[channel] = appendBlocks(data, Cast[float32](joints)[DecayRows*int(channel):], len(joints), 3*DecayRows, DecayRows)
	}
	data, counts[skeleton.MorphWeight] = appendBlocks(data, Cast[float32](morphs), len(morphs), MorphDecayRows, MorphDecayRows)
	*o = Cast[mgl32.Vec4](data[:cap(data)])[:len(data)/4]
	(*o)[0] = counts
}

// appendBlocks transposes the first rows numbers of some items, which lie a stride apart. It returns how many it kept.
func appendBlocks(data, items []float32, count, stride, rows int) (_ []float32, kept float32) {
	for ; count > 0; count-- {
		var size float32
		for _, x := range items[(count-1)*stride:][:rows] {
			size += x * x
		}
		if size > negligible*negligible {
			break
		}
	}
	for first := 0; first < count; first += Lanes {
		data = data[:len(data)+rows*Lanes]
		block, lanes := Cast[[Lanes]float32](data[len(data)-rows*Lanes:]), min(Lanes, count-first)
		for row := range block {
			to, from := &block[row], items[first*stride+row:]
			for l := range lanes {
				to[l] = from[l*stride]
			}
			clear(to[lanes:])
		}
	}
	return data, float32(count)
}

// MostOffsetVectors returns the length of the longest [Offsets] of a skeleton.
func MostOffsetVectors(joints, morphs int) int {
	return 1 + (3*DecayRows*roundUp(joints, Lanes)+MorphDecayRows*roundUp(morphs, Lanes))/4
}

// Count returns how many joints or morphs have offsets in a channel.
func (o Offsets) Count(channel skeleton.Channel) int { return int(o[0][channel]) }

// Blocks returns the offsets from the first block of a channel on.
func (o Offsets) Blocks(channel skeleton.Channel) []float32 {
	before := 0
	for c := range channel {
		before += DecayRows * roundUp(o.Count(c), Lanes)
	}
	return Cast[float32](o)[4+before:]
}

// Joint returns a joint's offset.
func (o Offsets) Joint(joint int) (offset posemath.Offset) {
	for channel, decay := range [...]*posemath.Decay{&offset.Translation, &offset.Rotation, &offset.Scale} {
		if joint < o.Count(skeleton.Channel(channel)) {
			v := o.Blocks(skeleton.Channel(channel))[joint/Lanes*Lanes*DecayRows+joint%Lanes:]
			decay.Start = posemath.Vec3{X: v[0], Y: v[Lanes], Z: v[2*Lanes]}
			decay.Slope = posemath.Vec3{X: v[3*Lanes], Y: v[4*Lanes], Z: v[5*Lanes]}
		}
	}
	return offset
}

// Morph returns a morph's offset.
func (o Offsets) Morph(morph int) posemath.MorphOffset {
	if morph >= o.Count(skeleton.MorphWeight) {
		return posemath.MorphOffset{}
	}
	v := o.Blocks(skeleton.MorphWeight)[morph/Lanes*Lanes*MorphDecayRows+morph%Lanes:]
	return posemath.MorphOffset{Start: v[0], Slope: v[Lanes]}
}

// InertialPlay returns the one of some plays that is [Inertial], or nil.
func InertialPlay(plays []Play) *Play {
	if last := len(plays) - 1; last >= 0 && plays[last].Flags&Inertial != 0 {
		return &plays[last]
	}
	return nil
}

// DecayWeights returns the factors of an [Inertial] play's offsets.
func (p *Play) DecayWeights(clock uint64) (start, slope float32) {
	return posemath.DecayWeights(p.Share * p.Remaining(clock))
}

// OffsetsOf returns a view that starts with the offsets of an [Inertial] play.
func (t *Tables) OffsetsOf(play *Play) Offsets { return t.Bones.Data[play.Mask:] }

// OffsetsPadding is how many vectors more than some offsets a span needs, for [OffsetsIn].
const OffsetsPadding = 3

// OffsetsIn returns the address of the offsets in a span, at which their blocks start on cache lines.
func OffsetsIn(span Span) uint32 { return span.At | 3 }
