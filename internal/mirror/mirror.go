// Package mirror swaps left and right in clips, whatever axes a skeleton's joints have.
//
// A joint's mirrored matrix is S × (its counterpart's matrix) × C, where S reflects model
// space and C is a constant reflection that takes the joint's axes to its counterpart's. In
// a parent's space that is a linear map of each channel, so mapping the keys is exact.
package mirror

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A Mirror is the symmetry of one skeleton. It never changes.
type Mirror struct {
	Joints   []int      // Each joint's counterpart. One in the middle, or with none, is its own.
	Morphs   []int      // Likewise.
	Normal   mgl32.Vec3 // Of the plane, in model space.
	Warnings []string   // What could not be paired, or had to be guessed.

	skeleton *skeleton.Skeleton
	maps     []jointMap
}

// A jointMap makes a joint's local transform from its counterpart's.
type jointMap struct {
	linear        mgl32.Mat3 // A translation becomes linear × it + offset.
	offset        mgl32.Vec3
	before, after mgl32.Quat // A rotation becomes before × it × after.
	axes          [3]int     // Each axis takes the scale of this one,
	factors       mgl32.Vec3 // times this.
}

var unchanged = jointMap{linear: mgl32.Ident3(), before: mgl32.QuatIdent(), after: mgl32.QuatIdent(), axes: [3]int{0, 1, 2}, factors: mgl32.Vec3{1, 1, 1}}

// Find works out the mirror of a valid model. One with no sides is mirrored in X.
func Find(model *skeleton.Model) *Mirror {
	f := newFinder(model)
	f.pairJoints()
	m := &Mirror{Joints: f.pairs, Morphs: pairMorphs(model.Skeleton, f.pairs), Normal: f.normal, skeleton: model.Skeleton}
	m.maps = f.jointMaps()
	m.pairFace(&model.Rigging)
	m.Warnings = f.warnings()
	return m
}

// Skeleton returns the skeleton that the mirror is of.
func (m *Mirror) Skeleton() *skeleton.Skeleton { return m.skeleton }

// Clip returns the mirror image of a valid clip on the mirror's skeleton. Bones keep their lengths.
// Where the rest pose is lopsided, channels that the clip leaves at rest gain a constant track.
func (m *Mirror) Clip(clip *skeleton.Clip) *skeleton.Clip {
	result := *clip
	result.Tracks = make([]skeleton.Track, 0, len(clip.Tracks))
	keyed := make([][3]bool, len(m.Joints))
	for _, track := range clip.Tracks {
		if track.Channel == skeleton.MorphWeight {
			track.Target = m.Morphs[track.Target]
		} else {
			track.Target = m.Joints[track.Target]
			track.Values = m.maps[track.Target].values(&track)
			keyed[track.Target][track.Channel] = true
		}
		result.Tracks = append(result.Tracks, track)
	}
	for j, joint := range m.skeleton.Joints {
		theirs := m.skeleton.Joints[m.Joints[j]].Rest
		for channel := skeleton.Translation; channel <= skeleton.Scale; channel++ {
			if keyed[j][channel] {
				continue
			}
			pin := skeleton.Track{Target: j, Channel: channel, Times: []float32{0}, Values: channelOf(theirs, channel)}
			pin.Values = m.maps[j].values(&pin)
			if !alike(channel, pin.Values, channelOf(joint.Rest, channel)) {
				result.Tracks = append(result.Tracks, pin)
			}
		}
	}
	result.Events = slices.Clone(clip.Events)
	for i := range result.Events {
		result.Events[i].Name = Name(result.Events[i].Name)
	}
	result.Curves = slices.Clone(clip.Curves)
	for i := range result.Curves {
		result.Curves[i].Name = Name(result.Curves[i].Name)
	}
	return &result
}

// values returns a track's numbers, mapped.
func (m *jointMap) values(track *skeleton.Track) []float32 {
	width := track.Channel.Width()
	mapped := make([]float32, len(track.Values))
	for i := range len(mapped) / width {
		from, to := track.Values[i*width:], mapped[i*width:]
		v := mgl32.Vec3(from)
		switch track.Channel {
		case skeleton.Translation:
			v = m.linear.Mul3x1(v)
			if isTangent := track.Interpolation == skeleton.CubicSpline && i%3 != 1; !isTangent {
				v = v.Add(m.offset)
			}
		case skeleton.Rotation:
			q := m.before.Mul(mgl32.Quat{V: v, W: from[3]}).Mul(m.after)
			v, to[3] = q.V, q.W
		default:
			for a, axis := range m.axes {
				v[a] = from[axis] * m.factors[a]
			}
		}
		copy(to, v[:])
	}
	return mapped
}

func channelOf(t skeleton.Transform, channel skeleton.Channel) []float32 {
	switch channel {
	case skeleton.Translation:
		return t.Translation[:]
	case skeleton.Rotation:
		q := t.Rotation.Scale(1 / t.Rotation.Len())
		return append(q.V[:], q.W)
	}
	return t.Scale[:]
}

// alike reports whether two values of a channel differ by no more than the rounding of a bind pose.
func alike(channel skeleton.Channel, a, b []float32) bool {
	const rounding = 2e-5
	var u, v mgl32.Vec4
	copy(u[:], a)
	copy(v[:], b)
	if channel == skeleton.Rotation && u.Dot(v) < 0 {
		v = v.Mul(-1)
	}
	return u.Sub(v).Len() <= rounding*max(u.Len(), v.Len())
}
