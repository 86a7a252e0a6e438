package skeleton

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A Clip is one animation. What it has no track for, it leaves alone.
type Clip struct {
	Name     string    // May repeat, or be empty.
	Skeleton *Skeleton // The skeleton whose joints and morphs the tracks index.
	Duration float64   // In seconds from 0. It may be 0.
	Tracks   []Track   // At most one for each target and channel.
	Events   []Event
	Curves   []Curve // At most one of each name.
}

// An Event marks a moment of a clip, such as a footstep, or a stretch of it, such as when a blade can hit.
type Event struct {
	Name   string
	Time   float64 // In seconds, from 0 to the clip's duration.
	Length float64 // In seconds. It ends within the clip, and 0 makes it a moment.

	// Text and Number are its payload, which only the game gives a meaning.
	Text   string
	Number float64
	// SkipFadingOut keeps it from firing once an animator has left the state that plays the clip.
	SkipFadingOut bool
}

// A Channel is the property that a track animates.
type Channel uint8

// The channels, and the numbers that make one value of each.
const (
	Translation Channel = iota // x, y, z
	Rotation                   // x, y, z, w
	Scale                      // x, y, z
	MorphWeight                // the weight
)

// Width returns how many numbers make one value of the channel.
func (c Channel) Width() int { return [...]int{3, 4, 3, 1}[c] }

// String returns the channel's name in lower case.
func (c Channel) String() string {
	if c > MorphWeight {
		return "unknown channel"
	}
	return [...]string{"translation", "rotation", "scale", "morph weight"}[c]
}

// An Interpolation says how a track moves between its keys.
type Interpolation uint8

// The interpolations of glTF.
const (
	Linear      Interpolation = iota // Rotations by true slerp, the short way.
	Step                             // Each key holds until the next.
	CubicSpline                      // Hermite, with tangents in units per second.
)

// A Track is the keys of one channel of one joint or morph.
type Track struct {
	Target        int // Index in Skeleton.Morphs for MorphWeight, else in Skeleton.Joints.
	Channel       Channel
	Interpolation Interpolation
	Times         []float32 // At least one, in seconds, never decreasing. Two equal times make a cut.
	Values        []float32 // A value for each key; for CubicSpline, its in-tangent, value and out-tangent.
}

// Sample returns the track's value at a time, in the first Channel.Width
// numbers. Outside its keys a track holds the nearest. Rotations have unit length.
func (t *Track) Sample(time float64) mgl32.Vec4 {
	key, fraction := locate(t.Times, time)
	value := t.Key(key)
	switch {
	case fraction == 0 || t.Interpolation == Step:
		return value
	case t.Interpolation == CubicSpline:
		return t.hermite(key, fraction)
	case t.Channel == Rotation:
		return fromQuat(Slerp(toQuat(value), toQuat(t.Key(key+1)), fraction))
	}
	return value.Add(t.Key(key + 1).Sub(value).Mul(fraction))
}

// Key returns the value of one key, in the form that [Track.Sample] does.
func (t *Track) Key(key int) mgl32.Vec4 {
	if t.Interpolation == CubicSpline {
		key = 3*key + 1
	}
	return t.normalised(t.stored(key))
}

func (t *Track) hermite(key int, f float32) mgl32.Vec4 {
	interval := t.Times[key+1] - t.Times[key]
	g := 1 - f
	value := t.stored(3*key + 1).Mul(g * g * (1 + 2*f))
	value = value.Add(t.stored(3*key + 2).Mul(interval * f * g * g))
	value = value.Add(t.stored(3*key + 3).Mul(-interval * f * f * g))
	return t.normalised(value.Add(t.stored(3*key + 4).Mul(f * f * (1 + 2*g))))
}

func (t *Track) stored(index int) (value mgl32.Vec4) {
	width := t.Channel.Width()
	copy(value[:], t.Values[index*width:][:width])
	return value
}

func (t *Track) normalised(value mgl32.Vec4) mgl32.Vec4 {
	if t.Channel == Rotation {
		return fromQuat(unit(toQuat(value)))
	}
	return value
}

// locate returns the last key at or before time and the fraction of the way to
// the next. Outside the track it returns the nearest end key and 0.
func locate(times []float32, time float64) (key int, fraction float32) {
	// Keys are compared as float32, so that a time of 0.1 finds the key stored as 0.1.
	next, _ := slices.BinarySearchFunc(times, float32(time), func(key, time float32) int {
		if key <= time {
			return -1
		}
		return 1
	})
	if next == 0 || next == len(times) {
		return max(next-1, 0), 0
	}
	from, to := float64(times[next-1]), float64(times[next])
	return next - 1, float32(max(0, (time-from)/(to-from)))
}

func toQuat(v mgl32.Vec4) mgl32.Quat   { return mgl32.Quat{V: v.Vec3(), W: v[3]} }
func fromQuat(q mgl32.Quat) mgl32.Vec4 { return q.V.Vec4(q.W) }
