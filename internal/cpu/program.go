package cpu

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// A clipPlan samples one clip for one rig. The joint map, the constants and the
// keyed bits all become lanes of ops, so a shared library is sampled as fast as a rig's own clips.
type clipPlan struct {
	overRest kernel.Program // Without the ops that only restate the rest pose.
	header   pack.Header
	reach    reach
	binding  *frame.Binding
	scalars  []scalarTrack
	whole    kernel.Program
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
	p := &clipPlan{binding: binding, header: *clip.Header()}
	p.overRest = kernel.Program{RowBytes: 4 * int(p.header.RowWords), SecondBytes: 4 * int(p.header.Columns)}
	p.whole = p.overRest
	for channel := range skeleton.MorphWeight {
		for group := range rig.groups {
			tracks := make([]pack.Track, rig.width)
			for l := range min(rig.width, int(rig.Joints)-group*rig.width) {
				_, tracks[l] = t.Track(rig.Rig, binding.Span.At, channel, group*rig.width+l)
			}
			p.planGroup(rig, clip, channel, group, tracks)
		}
	}
	for m, morph := range rig.Model.Skeleton.Morphs {
		if _, track := t.Track(rig.Rig, binding.Span.At, skeleton.MorphWeight, m); track.Kind() != pack.Unkeyed {
			p.scalars = append(p.scalars, scalarTrack{track, skeleton.MorphWeight, m, morph.Joint})
		}
	}
	return p
}

// planGroup adds an op for each window of columns that a group's tracks lie in. The first also takes the constants.
func (p *clipPlan) planGroup(rig *rigPlan, clip pack.Clip, channel skeleton.Channel, group int, tracks []pack.Track) {
	first, moves := group*rig.width, false
	for l, track := range tracks {
		switch track.Kind() {
		case pack.Exact:
			p.scalars = append(p.scalars, scalarTrack{track, channel, first + l, first + l})
			tracks[l], moves = pack.Track(pack.Unkeyed), true
		case pack.Sampled:
			moves = true
		case pack.Constant:
			moves = moves || !same(clip.Sample(track, channel, 0), rig.load(rig.rest, channel, first+l))
		}
	}
	if moves && channel == skeleton.Translation {
		p.reach.include(reach{moved: group + 1})
	} else if moves && channel == skeleton.Scale {
		p.reach.include(reach{scaled: group + 1})
	}
	for slices.ContainsFunc(tracks, func(t pack.Track) bool { return t.Kind() != pack.Unkeyed }) {
		column, lanes := takeWindow(clip, channel, tracks)
		op := kernel.Op{Column: int32(4 * column), Joint: int32(4 * first), Target: int32(4 * rig.index(channel, first))}
		if channel == skeleton.Rotation {
			op.Target, lanes = int32(4*kernel.SumRows*first), rig.share(lanes)
		}
		op.Lanes = &lanes[0]
		addOp(&p.whole, channel, op)
		if moves {
			addOp(&p.overRest, channel, op)
		}
	}
}

func addOp(program *kernel.Program, channel skeleton.Channel, op kernel.Op) {
	if channel == skeleton.Rotation {
		program.Rotations = append(program.Rotations, op)
	} else {
		program.Vectors = append(program.Vectors, op)
	}
}

// takeWindow returns the lanes of the tracks that one load can reach, and marks those unkeyed.
func takeWindow(clip pack.Clip, channel skeleton.Channel, tracks []pack.Track) (column int, lanes []float32) {
	width := len(tracks)
	column = int(clip.Header().Columns)
	for _, track := range tracks {
		if track.Kind() == pack.Sampled {
			column = min(column, track.Place())
		}
	}
	lanes = resized(nil, kernel.LaneRows*width)
	for l, track := range tracks {
		var bias mgl32.Vec4
		switch {
		case track.Kind() == pack.Constant:
			bias = clip.Sample(track, channel, 0)
		case track.Kind() == pack.Sampled && track.Place() < column+width:
			r := pack.Range{Scale: pack.RotationScale}
			if channel != skeleton.Rotation {
				r = clip.Range(track.Place())
			}
			bias, lanes[kernel.LaneScale*width+l] = r.Bias.Vec4(0), r.Scale
			lanes[kernel.LaneColumn*width+l] = math.Float32frombits(uint32(track.Place() - column))
		default:
			continue
		}
		for c, number := range bias {
			lanes[(kernel.LaneBias+c)*width+l] = number
		}
		lanes[kernel.LaneKeyed*width+l], tracks[l] = 1, pack.Track(pack.Unkeyed)
	}
	return column, lanes
}

// share returns the rig's one copy of lanes in which every joint is sampled, in order.
func (r *rigPlan) share(lanes []float32) []float32 {
	for l := range r.width {
		if lanes[kernel.LaneScale*r.width+l] == 0 || math.Float32bits(lanes[kernel.LaneColumn*r.width+l]) != uint32(l) {
			return lanes
		}
	}
	if r.dense == nil {
		r.dense = lanes
	}
	return r.dense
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
