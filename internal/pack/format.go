// Package pack turns clips into the compact form that both back ends sample.
//
// A packed clip is 32-bit words, and every offset counts from its start:
//
//	header   a [Header]
//	tracks   a [Track] for the translation, rotation and scale of each joint, then one for each morph
//	ranges   a [Range] for each sampled translation and scale
//	data     constant values and exact keys
//	rows     one for each key, at a uniform rate
//
// A row holds the first word of every column, then the second word of every
// column, then one float for each sampled morph. So a sample is two adjacent
// rows and no search, and neighbouring joints lie side by side for SIMD lanes
// and GPU threads alike. A column of STEP keys holds one of the two rows.
//
// A rotation's two words are x|y and z|w in 16 bits each. A vector's are x and
// y in the top 21 bits, with z in the 22 bits left over. A number is read by
// shifting it to the top of a word and converting that from int32. Whatever
// lies below it is not masked off: the packer has allowed for it.
package pack

import (
	"math"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A Clip is a packed clip, or any words that start with one.
type Clip []uint32

// A Header starts a packed clip.
type Header struct {
	// The pose kernel reads the first four in one load.
	Columns   uint32
	RowWords  uint32
	Ranges    uint32
	Joints    uint32
	Rows      uint32
	Intervals uint32 // One fewer than the rows.
	Duration  float32
}

// A Range maps a vector's column to its values: Bias + Scale × the number read.
type Range struct {
	Bias  mgl32.Vec3
	Scale float32
}

// A Track says how one channel is stored, in its low [KindBits] bits, and where, in the rest.
type Track uint32

// A Kind is a way of storing a track.
type Kind uint32

// The kinds, and what a track's place is for each.
const (
	Unkeyed  Kind = iota
	Constant      // The offset of its floats.
	Sampled       // Its column; for a morph, its word in a row.
	Exact         // The offset of its key count, interpolation, times and values.
	Stepped       // As for Sampled.
)

const (
	// KindBits is how many bits of a [Track] its kind takes.
	KindBits = 3
	// HeaderWords is the size of a [Header].
	HeaderWords = int(unsafe.Sizeof(Header{}) / 4)
	// RotationScale turns a number read from a rotation's column into a component.
	RotationScale = 1.0 / (32766 << 16)
	// LowBits is how many bits of a vector's z lie in each of its two words.
	LowBits = 11
	// StepShift makes a step early by 2⁻²² of its time, which is more than float32 can have moved its key.
	StepShift = 22
	// slackWords follow the last row, so that a vector load that starts in it stays inside the clip.
	slackWords = 16
)

func newTrack(kind Kind, place int) Track { return Track(place)<<KindBits | Track(kind) }

// Kind returns how the track is stored.
func (t Track) Kind() Kind { return Kind(t & (1<<KindBits - 1)) }

// Place returns where the track is stored; see [Kind].
func (t Track) Place() int { return int(t >> KindBits) }

// HasColumn reports whether the track is stored in the rows.
func (t Track) HasColumn() bool { return t.Kind() == Sampled || t.Kind() == Stepped }

// Header returns the clip's header.
func (c Clip) Header() *Header { return (*Header)(unsafe.Pointer(&c[:HeaderWords][0])) }

// Track returns the track of one of the clip's own joints or morphs.
func (c Clip) Track(channel skeleton.Channel, target int) Track {
	return Track(c[c.Header().trackAt(channel, target)])
}

func (h *Header) trackAt(channel skeleton.Channel, target int) int {
	if channel == skeleton.MorphWeight {
		return HeaderWords + 3*int(h.Joints) + target
	}
	return HeaderWords + 3*target + int(channel)
}

// Range returns the range of a column. Only translations and scales have their own.
func (c Clip) Range(channel skeleton.Channel, column int) Range {
	if channel == skeleton.Rotation || channel == skeleton.MorphWeight {
		return Range{Scale: 1}
	}
	f := floats(c[int(c.Header().Ranges)+4*column:][:4])
	return Range{mgl32.Vec3(f), f[3]}
}

// Locate returns the offset of the row at or before a phase, and the fraction
// of the way to the next. A phase runs from 0 at the start to 2³²-1 at the end.
func (h *Header) Locate(phase uint32) (row int, fraction float32) {
	position := uint64(phase) * uint64(h.Intervals)
	return int(h.Rows) + int(position>>32)*int(h.RowWords), float32(uint32(position)) / (1 << 32)
}

// Held returns the row that STEP keys hold at a phase: 0 for the one that [Header.Locate] gives, or 1 for the next.
func (h *Header) Held(phase uint32) int {
	position := uint64(phase) * uint64(h.Intervals)
	return int((position+position>>StepShift)>>32 - position>>32)
}

// Phase returns the phase of a time, which is clamped to the clip. It rounds
// up, so that the time of a STEP key gives that key.
func Phase(time, duration float64) uint32 {
	if !(duration > 0) {
		return 0
	}
	return uint32(math.Ceil(max(0, min(time/duration, 1)) * math.MaxUint32))
}

// Time returns the time of a phase, in seconds.
func (h *Header) Time(phase uint32) float64 {
	return float64(phase) * (1.0 / math.MaxUint32) * float64(h.Duration)
}

// Sample returns a keyed track's value at a phase, in the form of [skeleton.Track.Sample].
func (c Clip) Sample(track Track, channel skeleton.Channel, phase uint32) (value mgl32.Vec4) {
	h, place := c.Header(), track.Place()
	switch track.Kind() {
	case Constant:
		for i := range channel.Width() {
			value[i] = math.Float32frombits(c[place+i])
		}
		return value
	case Exact:
		return c.SampleExact(track, channel, h.Time(phase)).Vec4()
	}
	row, fraction := h.Locate(phase)
	next := row + int(h.RowWords)
	if track.Kind() == Stepped {
		row += h.Held(phase) * int(h.RowWords)
		next, fraction = row, 0
	}
	return interpolate(channel, c.Range(channel, place), c.key(channel, row+place), c.key(channel, next+place), fraction)
}

// key returns the key whose first word is at an offset.
func (c Clip) key(channel skeleton.Channel, at int) key {
	if channel == skeleton.MorphWeight {
		return key{c[at]}
	}
	return key{c[at], c[at+int(c.Header().Columns)]}
}

func floats(words []uint32) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(words))), len(words))
}
