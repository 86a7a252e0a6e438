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
	// The program's vectors that move come first, then group by group those that restate the rest pose.
	// Those matter only where a layer below has left it: within[n] are needed if n groups have.
	moving int32
	keys   int // Where the clip starts in Animation.
	reach  reach
	// Clips of one rig have the same keyed if they key the same joints' rotations. It is 0 if they have more.
	keyed     int
	irregular bool // It has STEP keys or exact tracks.

	within  []int32
	ops     []kernel.Op      // The program's rotations, morphs and vectors, then the rotations of more.
	more    []kernel.Program // For more rotations, if the clip's skeleton is in another order.
	exact   []exactTrack     // In the order of their ops.
	binding *frame.Binding
}

// A clipPlanner is a plan in the making.
type clipPlanner struct {
	*clipPlan
	tables *frame.Tables
	rig    *rigPlan
	clip   pack.Clip
	shared *sharedPlans
	lanes  []float32 // Scratch.
	level  int       // Of detail, or -1 to sample every joint.
}

// A trackGroup is the tracks of one channel that share a vector's lanes. Those that an op has taken become unkeyed.
type trackGroup struct {
	channel   skeleton.Channel
	first     int // The joint or morph of lane 0.
	tracks    [frame.Lanes]pack.Track
	constants [frame.Lanes]mgl32.Vec4
	moves     bool // Some track leaves the rest pose.
}

func (g *trackGroup) pending() bool { return g.tracks != [frame.Lanes]pack.Track{} }

func planClip(t *frame.Tables, binding *frame.Binding, rig *rigPlan, level int, shared *sharedPlans) *clipPlan {
	clip := pack.Clip(t.Animation.Data[binding.Clip:])
	plan := &clipPlan{binding: binding, header: *clip.Header(), keys: int(binding.Clip)}
	p := clipPlanner{plan, t, rig, clip, shared, make([]float32, laneRows(kernel.Stepped)*rig.width), level}
	rotations := p.groups(skeleton.Rotation, rig.Joints)
	keyed := keyedJoints(rotations)
	p.takeOneOfEach(rotations)
	morphs := p.groups(skeleton.MorphWeight, rig.Morphs)
	for i := range morphs {
		p.takeAll(&morphs[i])
	}
	morphOps := len(p.ops) - rig.groups
	p.planVectors()
	firstMore := len(p.ops)
	for slices.ContainsFunc(rotations, func(g trackGroup) bool { return g.pending() }) {
		p.takeOneOfEach(rotations)
	}
	p.ops, p.within = shared.ops.acquire(p.ops), shared.counts.acquire(p.within)

	rows := kernel.Program{Lanes: p.ops[0].Lanes, RowBytes: int32(4 * p.header.RowWords), SecondBytes: int32(4 * p.header.Columns)}
	for first := firstMore; first < len(p.ops); first += rig.groups {
		rows.Rotations = &p.ops[first]
		p.more = append(p.more, rows)
	}
	p.program, p.program.MorphOps = rows, int32(morphOps)
	setOps(&p.program, p.ops, rig.groups)
	if p.moving > 0 {
		p.program.Lanes = p.program.Vectors.Lanes
	}
	if len(p.more) == 0 {
		p.keyed = rig.number(keyed)
	}
	return plan
}

// setOps points a program at its rotations, morphs and vectors, which lie in that order.
func setOps(program *kernel.Program, ops []kernel.Op, groups int) {
	program.Rotations = &ops[0]
	program.Morphs, program.Vectors = unsafe.SliceData(ops[groups:]), unsafe.SliceData(ops[groups+int(program.MorphOps):])
}

func keyedJoints(rotations []trackGroup) string {
	var keyed []byte
	for i := range rotations {
		for _, track := range rotations[i].tracks {
			keyed = append(keyed, byte(min(track.Kind(), 1)))
		}
	}
	return string(keyed)
}

// groups returns the tracks that a channel has for a number of joints or morphs.
func (p *clipPlanner) groups(channel skeleton.Channel, targets uint32) []trackGroup {
	rig := p.rig
	groups := make([]trackGroup, rig.groupsFor(int(targets)))
	for target := range int(targets) {
		g, l := &groups[target/rig.width], target%rig.width
		_, track := p.tables.Track(rig.Rig, p.binding.Span.At, channel, target)
		if p.level >= 0 && !rig.Samples(channel, target, p.level) {
			track = pack.Track(pack.Unkeyed)
		}
		g.channel, g.first, g.tracks[l] = channel, target-l, track
		if track.Kind() != pack.Constant {
			g.moves = g.moves || track.Kind() != pack.Unkeyed
			continue
		}
		// One that is near the rest value becomes it, so that skipping it changes no bit.
		g.constants[l] = rig.load(rig.rest, channel, target)
		if value := p.clip.Sample(track, channel, 0); !same(value, g.constants[l]) {
			g.constants[l], g.moves = value, true
		}
	}
	return groups
}

func (p *clipPlanner) planVectors() {
	first := len(p.ops)
	translations, scales := p.groups(skeleton.Translation, p.rig.Joints), p.groups(skeleton.Scale, p.rig.Joints)
	for i := range p.rig.groups {
		if translations[i].moves {
			p.reach.include(reach{moved: i + 1})
			p.takeAll(&translations[i])
		}
		if scales[i].moves {
			p.reach.include(reach{scaled: i + 1})
			p.takeAll(&scales[i])
		}
	}
	p.moving = int32(len(p.ops) - first)
	p.within = append(p.within, p.moving)
	for i := range p.rig.groups {
		p.takeAll(&translations[i])
		p.takeAll(&scales[i])
		p.within = append(p.within, int32(len(p.ops)-first))
	}
}

func (p *clipPlanner) takeOneOfEach(groups []trackGroup) {
	for i := range groups {
		p.take(&groups[i])
	}
}

func (p *clipPlanner) takeAll(g *trackGroup) {
	for g.pending() {
		p.take(g)
	}
}

// window returns the lanes that the group's next op may take, the joint of their mask, and their first column.
func (p *clipPlanner) window(g *trackGroup) (lanes laneSet, joint, column int) {
	joint, column = g.first, math.MaxInt
	for l, track := range g.tracks {
		if track.Kind() == pack.Unkeyed {
			continue
		}
		// The morphs of an op share one weight of the mask, so that it needs no gather.
		if g.channel == skeleton.MorphWeight {
			own := p.rig.Model.Skeleton.Morphs[g.first+l].Joint
			if lanes != 0 && own != joint {
				continue
			}
			joint = own
		}
		lanes |= 1 << l
		if track.HasColumn() {
			column = min(column, track.Place())
		}
	}
	return lanes, joint, column
}

// take adds an op for the tracks of a group that one load can reach, and for those that need none.
func (p *clipPlanner) take(g *trackGroup) {
	rig, width := p.rig, p.rig.width
	candidates, joint, column := p.window(g)
	target := rig.index(g.channel, g.first)
	op := kernel.Op{Kind: kernel.Constant, Joint: int32(4 * joint), Target: int32(4 * target)}
	clear(p.lanes)
	if g.channel == skeleton.Rotation {
		copy(p.lanes[kernel.LaneBias*width:], rig.rest[target:][:kernel.RotationRows*width])
	}
	var columns, inPlace, steps int
	for l := range candidates.all {
		track, lane, bias := g.tracks[l], p.lanes[l:], g.constants[l]
		switch {
		case track.Kind() == pack.Exact:
			p.exact = append(p.exact, exactTrack{track, g.channel, uint8(l), int32(len(p.ops))})
		case !track.HasColumn():
		case track.Place() >= column+width:
			continue
		default:
			values, row := p.clip.Range(g.channel, track.Place()), kernel.LaneScale
			if track.Kind() == pack.Stepped {
				row, steps = kernel.LaneStep, steps+1
			}
			if track.Place() == column+l {
				inPlace++
			}
			bias, lane[row*width], columns = values.Bias.Vec4(0), values.Scale, columns+1
			lane[kernel.LaneColumn*width] = math.Float32frombits(uint32(track.Place() - column))
		}
		for c, number := range bias {
			lane[(kernel.LaneBias+c)*width] = number
		}
		lane[kernel.LaneKeyed*width], g.tracks[l] = 1, pack.Track(pack.Unkeyed)
	}
	if columns > 0 {
		op.Kind, op.Column = columnsKind(steps > 0, inPlace == width), int32(4*column)
	}
	op.Lanes = &p.shared.lanes.acquire(p.lanes[:laneRows(op.Kind)*width])[0]
	p.ops, p.irregular = append(p.ops, op), p.irregular || steps+len(p.exact) > 0
}

func columnsKind(stepped, inPlace bool) kernel.OpKind {
	switch {
	case stepped:
		return kernel.Stepped
	case inPlace:
		return kernel.Dense
	}
	return kernel.Scattered
}

func laneRows(kind kernel.OpKind) int {
	if kind == kernel.Stepped {
		return kernel.LaneStep + 1
	}
	return kernel.LaneStep
}

func lanesOf(op *kernel.Op, width int) []float32 {
	return unsafe.Slice(op.Lanes, laneRows(op.Kind)*width)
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
