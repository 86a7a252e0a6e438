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
	header pack.Header
	keys   int // Where the clip starts in Animation.
	reach  reach

	// A sheet has an op for each group's rotations. One is enough, unless the clip's skeleton is in another order.
	sheets [][]kernel.Op
	// The vectors that move come first, then group by group those that restate the rest pose.
	// Those matter only where a layer below has left it: within[n] are needed if n groups have.
	vectors []kernel.Op
	within  []int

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
	p := &clipPlan{binding: binding, header: *clip.Header(), keys: int(binding.Clip), sheets: [][]kernel.Op{make([]kernel.Op, rig.groups)}}
	var still []kernel.Op
	for group := range rig.groups {
		p.within = append(p.within, len(still))
		for channel := range skeleton.MorphWeight {
			tracks := make([]pack.Track, rig.width)
			for l := range min(rig.width, int(rig.Joints)-group*rig.width) {
				_, tracks[l] = t.Track(rig.Rig, binding.Span.At, channel, group*rig.width+l)
			}
			switch ops, moves := p.planGroup(rig, clip, channel, group, tracks); {
			case channel == skeleton.Rotation:
				p.addRotations(ops, group)
			case !moves:
				still = append(still, ops...)
			case channel == skeleton.Scale:
				p.reach.include(reach{scaled: group + 1})
				fallthrough
			default:
				p.reach.include(reach{moved: group + 1})
				p.vectors = append(p.vectors, ops...)
			}
		}
	}
	p.within = append(p.within, len(still))
	for n := range p.within {
		p.within[n] += len(p.vectors)
	}
	p.vectors = append(p.vectors, still...)
	for m, morph := range rig.Model.Skeleton.Morphs {
		if _, track := t.Track(rig.Rig, binding.Span.At, skeleton.MorphWeight, m); track.Kind() != pack.Unkeyed {
			p.scalars = append(p.scalars, scalarTrack{track, skeleton.MorphWeight, m, morph.Joint})
		}
	}
	return p
}

func (p *clipPlan) addRotations(ops []kernel.Op, group int) {
	for sheet, op := range ops {
		if sheet == len(p.sheets) {
			p.sheets = append(p.sheets, make([]kernel.Op, len(p.sheets[0])))
		}
		p.sheets[sheet][group] = op
	}
}

// planGroup returns an op for each window of columns that a group's tracks lie
// in, of which the first also takes the constants, and whether any leaves the rest pose.
func (p *clipPlan) planGroup(rig *rigPlan, clip pack.Clip, channel skeleton.Channel, group int, tracks []pack.Track) (ops []kernel.Op, moves bool) {
	first, constants := group*rig.width, make([]mgl32.Vec4, rig.width)
	for l, track := range tracks {
		switch exact := (scalarTrack{track, channel, first + l, first + l}); {
		case track.Kind() == pack.Exact && channel == skeleton.Rotation:
			p.exactRotations, tracks[l] = append(p.exactRotations, exact), pack.Track(pack.Unkeyed)
		case track.Kind() == pack.Exact:
			p.scalars, tracks[l], moves = append(p.scalars, exact), pack.Track(pack.Unkeyed), true
		case track.Kind() == pack.Sampled:
			moves = true
		case track.Kind() == pack.Constant:
			// One that is near the rest value becomes it, so that skipping it changes no bit.
			if constants[l] = rig.load(rig.rest, channel, first+l); !same(clip.Sample(track, channel, 0), constants[l]) {
				constants[l], moves = clip.Sample(track, channel, 0), true
			}
		}
	}
	for slices.ContainsFunc(tracks, func(t pack.Track) bool { return t.Kind() != pack.Unkeyed }) {
		column, lanes := takeWindow(clip, channel, tracks, constants)
		if channel == skeleton.Rotation {
			lanes = rig.share(lanes)
		}
		ops = append(ops, kernel.Op{Lanes: &lanes[0], Column: int32(4 * column), Joint: int32(4 * first), Target: int32(4 * rig.index(channel, first))})
	}
	return ops, moves
}

// takeWindow returns the lanes of the tracks that one load can reach, and marks those unkeyed.
func takeWindow(clip pack.Clip, channel skeleton.Channel, tracks []pack.Track, constants []mgl32.Vec4) (column int, lanes []float32) {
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
			bias = constants[l]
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
