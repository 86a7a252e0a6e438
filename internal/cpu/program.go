package cpu

import (
	"math"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// A clipPlan samples one clip for one rig. The joint map, the constants and the
// keyed bits all become lanes of ops, so a shared library is sampled as fast as a rig's own clips.
type clipPlan struct {
	program kernel.Program
	header  pack.Header
	keys    int // Where the clip starts in Animation.
	reach   reach
	// Clips of one rig have the same keyed if they key the same joints' rotations. It is 0 if they need more than program.
	keyed int
	// The program's vectors that move come first, then group by group those that restate the rest pose.
	// Those matter only where a layer below has left it: within[n] are needed if n groups have.
	moving int32
	within []int32

	more                    []kernel.Program // For more rotations, if the clip's skeleton is in another order.
	exactRotations, scalars []scalarTrack
	binding                 *frame.Binding
}

// A scalarTrack is a morph or a track with exact keys, which the kernels leave to Go.
type scalarTrack struct {
	track   pack.Track
	channel skeleton.Channel
	target  int
	joint   int
}

func planClip(t *frame.Tables, binding *frame.Binding, rig *rigPlan) *clipPlan {
	clip := pack.Clip(t.Animation.Data[binding.Clip:])
	p := &clipPlan{binding: binding, header: *clip.Header(), keys: int(binding.Clip)}
	var rotations [][]kernel.Op // By program, then by group.
	var moving, still []kernel.Op
	var keyed []byte
	for group := range rig.groups {
		p.within = append(p.within, int32(len(still)))
		for channel := range skeleton.MorphWeight {
			tracks := make([]pack.Track, rig.width)
			for l := range min(rig.width, int(rig.Joints)-group*rig.width) {
				_, tracks[l] = t.Track(rig.Rig, binding.Span.At, channel, group*rig.width+l)
				if channel == skeleton.Rotation {
					keyed = append(keyed, byte(min(tracks[l].Kind(), 1)))
				}
			}
			ops, moves := p.planGroup(rig, clip, channel, group, tracks)
			switch {
			case channel == skeleton.Rotation:
				for program, op := range ops {
					if program == len(rotations) {
						rotations = append(rotations, slices.Clone(rig.unkeyed))
					}
					rotations[program][group] = op
				}
			case !moves:
				still = append(still, ops...)
			case channel == skeleton.Scale:
				p.reach.include(reach{scaled: group + 1})
				fallthrough
			default:
				p.reach.include(reach{moved: group + 1})
				moving = append(moving, ops...)
			}
		}
	}
	p.moving, p.within = int32(len(moving)), append(p.within, int32(len(still)))
	for n := range p.within {
		p.within[n] += p.moving
	}
	for m, morph := range rig.Model.Skeleton.Morphs {
		if _, track := t.Track(rig.Rig, binding.Span.At, skeleton.MorphWeight, m); track.Kind() != pack.Unkeyed {
			p.scalars = append(p.scalars, scalarTrack{track, skeleton.MorphWeight, m, morph.Joint})
		}
	}
	p.program = kernel.Program{
		Rotations: &rig.unkeyed[0], Vectors: unsafe.SliceData(append(moving, still...)),
		RowBytes: int32(4 * p.header.RowWords), SecondBytes: int32(4 * p.header.Columns),
	}
	if len(moving) > 0 {
		p.program.Lanes = moving[0].Lanes
	}
	for i, ops := range rotations {
		if i == 0 {
			p.program.Rotations = &ops[0]
		} else {
			p.more = append(p.more, p.programOf(ops))
		}
	}
	if len(p.more)+len(p.exactRotations)+len(p.scalars) == 0 {
		p.keyed = rig.number(string(keyed))
	}
	return p
}

// programOf returns a program of other rotations from the same keys.
func (p *clipPlan) programOf(rotations []kernel.Op) kernel.Program {
	return kernel.Program{Rotations: &rotations[0], RowBytes: p.program.RowBytes, SecondBytes: p.program.SecondBytes}
}

// planGroup returns an op for each window of columns that a group's tracks lie
// in, of which the first also takes the constants, and whether any leaves the rest pose.
func (p *clipPlan) planGroup(rig *rigPlan, clip pack.Clip, channel skeleton.Channel, group int, tracks []pack.Track) (ops []kernel.Op, moves bool) {
	first, constants := group*rig.width, make([]mgl32.Vec4, rig.width)
	for l, track := range tracks {
		exact := (scalarTrack{track, channel, first + l, first + l})
		switch {
		case track.Kind() == pack.Exact && channel == skeleton.Rotation:
			p.exactRotations, tracks[l] = append(p.exactRotations, exact), pack.Track(pack.Unkeyed)
		case track.Kind() == pack.Exact:
			p.scalars, tracks[l], moves = append(p.scalars, exact), pack.Track(pack.Unkeyed), true
		case track.Kind() == pack.Sampled:
			moves = true
		case track.Kind() == pack.Constant:
			// One that is near the rest value becomes it, so that skipping it changes no bit.
			constants[l] = rig.load(rig.rest, channel, first+l)
			if !same(clip.Sample(track, channel, 0), constants[l]) {
				constants[l], moves = clip.Sample(track, channel, 0), true
			}
		}
	}
	for slices.ContainsFunc(tracks, func(t pack.Track) bool { return t.Kind() != pack.Unkeyed }) {
		ops = append(ops, rig.takeWindow(clip, channel, group, tracks, constants))
	}
	return ops, moves
}

// takeWindow returns an op for the tracks that one load can reach, and marks those unkeyed.
func (r *rigPlan) takeWindow(clip pack.Clip, channel skeleton.Channel, group int, tracks []pack.Track, constants []mgl32.Vec4) kernel.Op {
	width, column := r.width, int(clip.Header().Columns)
	for _, track := range tracks {
		if track.Kind() == pack.Sampled {
			column = min(column, track.Place())
		}
	}
	lanes, inPlace := r.restLanes(channel, group), 0
	op := kernel.Op{Lanes: &lanes[0], Kind: kernel.Constant, Column: int32(4 * column), Joint: int32(4 * group * width), Target: int32(4 * r.index(channel, group*width))}
	for l, track := range tracks {
		var bias mgl32.Vec4
		switch {
		case track.Kind() == pack.Constant:
			bias = constants[l]
		case track.Kind() == pack.Sampled && track.Place() < column+width:
			values := pack.Range{Scale: 1}
			if channel != skeleton.Rotation {
				values = clip.Range(track.Place())
			}
			op.Kind, bias, lanes[kernel.LaneScale*width+l] = kernel.Scattered, values.Bias.Vec4(0), values.Scale
			lanes[kernel.LaneColumn*width+l] = math.Float32frombits(uint32(track.Place() - column))
			if track.Place() == column+l {
				inPlace++
			}
		default:
			continue
		}
		for c, number := range bias {
			lanes[(kernel.LaneBias+c)*width+l] = number
		}
		lanes[kernel.LaneKeyed*width+l], tracks[l] = 1, pack.Track(pack.Unkeyed)
	}
	if inPlace == width {
		op.Kind = kernel.Dense
	}
	return op
}

// restLanes returns the lanes of an op that keys nothing.
func (r *rigPlan) restLanes(channel skeleton.Channel, group int) []float32 {
	lanes := resized(nil, kernel.LaneRows*r.width)
	copy(lanes[kernel.LaneBias*r.width:], r.rest[r.index(channel, group*r.width):][:channelRows[channel]*r.width])
	return lanes
}

// number returns the same number, from 1 up, for each set of keyed joints that is the same.
func (r *rigPlan) number(keyed string) int {
	if r.keyedSets[keyed] == 0 {
		r.keyedSets[keyed] = len(r.keyedSets) + 1
	}
	return r.keyedSets[keyed]
}

// same allows for the rounding that exporters leave in a value that does not change.
func same(a, b mgl32.Vec4) bool { return a.Sub(b).Len() <= 5e-7*b.Len() }

// load and store take one joint's channel, or one morph, out of a pose's lanes and put it back.
func (r *rigPlan) load(pose []float32, channel skeleton.Channel, target int) (value mgl32.Vec4) {
	at := r.index(channel, target)
	for c := range channel.Width() {
		value[c] = pose[at+c*r.width]
	}
	return value
}

func (r *rigPlan) store(pose []float32, channel skeleton.Channel, target int, value mgl32.Vec4) {
	at := r.index(channel, target)
	for c := range channel.Width() {
		pose[at+c*r.width] = value[c]
	}
}
