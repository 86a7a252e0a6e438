package frame

import (
	"unsafe"

	"github.com/sinew/sinew/internal/posemath"
)

// A Record is one character. It changes only when the game changes something:
// the passing of time is worked out from the frame's clock.
type Record struct {
	Rig           uint32 // In Index: a RigHeader.
	RigID         uint32
	Plays         uint32 // In Plays: layer by layer, oldest first.
	PlayCount     uint32
	Shape         uint32 // In Bones; see ShapeData.
	Overrides     uint32 // In Bones: Override values, sorted by joint.
	OverrideCount uint32
	Uploaded      uint32 // In Bones: a pose that stands in for all of the above; see AppendUploaded.
	Hidden        uint32 // In Index: a bit for each mesh. Or AllHidden.
	Page          uint32
	Palette       uint32 // In its page's palettes; RigHeader gives the layout.
	Vertices      uint32 // In its page's vertices; Part gives the layout.
	Every         uint32 // When it is evaluated; see Every. With 0 it is not,
	Forced        uint32 // except in this frame.
	Fresh         uint32 // The frame in which history equals the present.
	Value         uint32 // The game's own.
}

// AllHidden is the Hidden of a record that shows no mesh.
const AllHidden = 1<<32 - 1

// Due reports whether the record in a slot is evaluated in a frame.
func (r *Record) Due(slot, frame uint32) bool {
	return r.Every == 1 || r.Forced == frame || r.Every != 0 && Turn(r.Every, slot, frame) == 0
}

// Every returns a Record.Every: the frames between evaluations, and above them a shift of which frames those are.
func Every(rate, shift uint8) uint32 { return uint32(rate) | uint32(shift)<<8 }

// Rate returns the frames between the evaluations of a Record.Every.
func Rate(every uint32) uint32 { return every & 0xff }

// Turn returns how many frames ago a Record.Every, which must not be 0, last made a slot due.
func Turn(every, slot, frame uint32) uint32 { return (frame + slot + every>>8) % Rate(every) }

// TicksPerSecond is the clock's rate. It divides evenly by every usual frame rate.
const TicksPerSecond = 705_600_000

// Never is a clock that is never reached.
const Never = 1<<63 - 1

// A Play is one clip on one character.
//
// A play that is fading out has given up part of its Share of the layer, and as
// much of its Weight. The other plays, which come after, scale their weights by
// all that has been given up. So the total never jumps, however fades overlap.
type Play struct {
	// The phase is Offset + Rate × clock, in units of 2⁻⁶⁴ of a cycle. It wraps
	// as the integers do, so it is as precise after a month as at the start.
	Offset, Rate uint64
	FadeEnd      uint64  // The clock at which the fade is over.
	FadePerTick  float32 // 0 for a play that is not fading out.
	Weight       float32
	Share        float32
	Flags        PlayFlags
	Mask         uint32 // In Bones: a float for each joint, in whole Lanes.
	Binding      uint32 // In Index: a BindingHeader. With none, the play only holds a share.
}

// PlayFlags say how a play is blended.
type PlayFlags uint32

// The flags of a play.
const (
	StartsLayer PlayFlags = 1 << iota
	Additive
	Reference // It is not blended, but is the reference pose of the additive play that follows.
	PingPong  // A cycle is there and back.
	Eased
	// Inertial marks a record's last play as an inertialization. It has no clip and no
	// weight. Its Mask is the address of its [Offsets], which are spent as its Share is given up.
	Inertial
	ModelSpace // It always has a Mask.
)

// MostModelSpaceLayers is how many a rig may have. A GPU's thread keeps two rotations for each.
const MostModelSpaceLayers = 4

// Phase returns where the play is in its clip.
func (p *Play) Phase(clock uint64) uint32 {
	cycle := p.Offset + p.Rate*clock
	if p.Flags&PingPong != 0 {
		cycle = cycle<<1 ^ uint64(int64(cycle)>>63)
	}
	return uint32(cycle >> 32)
}

// Remaining returns how much of a fading play is left, from 1 down to 0.
func (p *Play) Remaining(clock uint64) float32 {
	left := max(0, min(float32(int64(p.FadeEnd-clock))*p.FadePerTick, 1))
	if p.Flags&Eased != 0 {
		return posemath.Ease(left)
	}
	return left
}

// Weigh returns the play's weight. Held is the share that the layer's fading
// plays still hold; it starts at 0 and is passed from play to play.
func (p *Play) Weigh(clock uint64, held *float32) float32 {
	if p.FadePerTick == 0 {
		if *held >= 1 {
			return 0
		}
		return p.Weight * (1 - *held)
	}
	left := p.Remaining(clock)
	*held += p.Share * left
	return p.Weight * left
}

// Freeze makes the play stay as it is at a clock.
func (p *Play) Freeze(clock uint64) {
	p.Offset, p.Rate = p.Offset+p.Rate*clock, 0
	if p.FadePerTick != 0 {
		left := p.Remaining(clock)
		p.Weight, p.Share, p.FadeEnd, p.FadePerTick = p.Weight*left, p.Share*left, Never, 1
	}
}

// An Override is a [skeleton.Override] as Bones holds it.
type Override struct {
	Translation posemath.Vec3
	Weight      float32
	Rotation    posemath.Quat // Of unit length.
	Scale       posemath.Vec3
	Joint       float32
}

// Uniforms are all that a back end needs for a frame in which nothing changed.
type Uniforms struct {
	Clock   uint64
	Frame   uint32
	Options Options

	// The rest counts only with Culling.
	Views
	Clocks [256]uint64 // Of the last frames; see ClockOf. No record waits longer to be due.
}

// Bytes returns as much of the uniforms as the frame reads.
func (u *Uniforms) Bytes() []byte {
	all := Cast[byte](unsafe.Slice(u, 1))
	if u.Options&Culling == 0 {
		return all[:unsafe.Offsetof(u.Views)]
	}
	return all
}

// Options are what a frame works out beside palettes.
type Options uint32

// The options.
const (
	Skinning Options = 1 << iota
	History
	Culling   // The cull pass runs first, and the others follow each character's Sight.
	FirstCull // The last frame had no sights.
)

// Layout returns the options that decide how much of a page a character takes.
func (o Options) Layout() Options { return o & (Skinning | History) }
