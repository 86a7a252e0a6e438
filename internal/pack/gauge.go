package pack

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// The bounds on a packed clip's error.
const (
	// DefaultTolerance is how far a joint or a vertex may be off, as a share of the model's extent.
	DefaultTolerance = 2e-4
	// BasisTolerance is how far a joint's axes may be off, as a share of the longest.
	BasisTolerance = 1e-3
)

// A Gauge knows how far an error in each channel of a model moves what is
// drawn. It is made once for a model, and may be used from many goroutines.
type Gauge struct {
	skeleton *skeleton.Skeleton
	extent   float32
	limit    float32   // The distance that anything may be off.
	skin     []float32 // By joint: how far its vertices lie from it, in its own space.
	lever    []float32 // By joint: how far all that it moves lies from it, in model space.
	unit     []float32 // By joint: the length, in model space, of a translation of 1.
	travel   []float32 // By morph: how far a weight of 1 moves a vertex, in model space.
}

// NewGauge measures a valid model. Tolerance is a share of its extent: the
// diagonal of the box about its vertices at rest or, with none, its joints.
func NewGauge(model *skeleton.Model, tolerance float32) *Gauge {
	s := model.Skeleton
	g := &Gauge{
		skeleton: s,
		skin:     make([]float32, len(s.Joints)),
		lever:    make([]float32, len(s.Joints)),
		unit:     make([]float32, len(s.Joints)),
		travel:   make([]float32, len(s.Morphs)),
	}
	rest := skeleton.NewPose(model, 0)
	rest.Sample(nil, 0)
	var around box
	for _, mesh := range model.Meshes {
		for _, primitive := range mesh.Primitives {
			g.addPrimitive(&around, rest.Matrices, mesh, primitive)
		}
	}
	if around.diagonal() == 0 {
		for _, matrix := range rest.Matrices {
			around.add(matrix.Col(3).Vec3())
		}
	}
	if g.extent = around.diagonal(); g.extent == 0 {
		g.extent = 1 // A lone joint has no size to go by, so take a metre.
	}
	g.limit = tolerance * g.extent
	for j := len(s.Joints) - 1; j >= 0; j-- {
		g.lever[j] = max(g.lever[j], g.skin[j]*longestAxis(rest.Matrices[j]))
		g.unit[j] = 1
		if parent := s.Joints[j].Parent; parent >= 0 {
			g.unit[j] = longestAxis(rest.Matrices[parent])
			g.lever[parent] = max(g.lever[parent], g.lever[j]+g.unit[j]*s.Joints[j].Rest.Translation.Len())
		}
	}
	return g
}

func (g *Gauge) addPrimitive(around *box, rest []mgl32.Mat4, mesh *skeleton.Mesh, p *skeleton.Primitive) {
	skin := mesh.Skin
	if skin == nil {
		skin = &skeleton.Skin{Joints: []int{mesh.Joint}, InverseBinds: []mgl32.Mat4{mgl32.Ident4()}}
	}
	influences := []skeleton.Influence{{Weight: 1}}
	used := make([]bool, len(skin.Joints))
	for v, position := range p.Positions {
		if mesh.Skin != nil {
			influences = p.AppendInfluences(influences[:0], v)
		}
		var skinned mgl32.Vec3
		for _, influence := range influences {
			joint := skin.Joints[influence.Joint]
			local := skin.InverseBinds[influence.Joint].Mul4x1(position.Vec4(1))
			g.skin[joint] = max(g.skin[joint], local.Vec3().Len())
			skinned = skinned.Add(rest[joint].Mul4x1(local).Vec3().Mul(influence.Weight))
			used[influence.Joint] = true
		}
		around.add(skinned)
	}
	var stretch float32
	for i, joint := range skin.Joints {
		if used[i] {
			stretch = max(stretch, longestAxis(rest[joint].Mul4(skin.InverseBinds[i])))
		}
	}
	for t, target := range p.Targets {
		for _, delta := range target.Positions {
			g.travel[mesh.Morphs[t]] = max(g.travel[mesh.Morphs[t]], delta.Len()*stretch)
		}
	}
}

// tolerance returns the error, as [difference] gives it, at which a track alone would use up the bounds.
func (g *Gauge) tolerance(track *skeleton.Track) float32 {
	switch track.Channel {
	case skeleton.Translation:
		return g.limit / max(g.unit[track.Target], 1e-6)
	case skeleton.MorphWeight:
		return min(BasisTolerance, g.limit/g.travel[track.Target])
	}
	return min(BasisTolerance, g.limit/g.lever[track.Target])
}

// difference returns how far a value is off: an angle for a rotation, a share
// for a scale, so that 0 has to stay 0, and a distance for the rest.
func difference(channel skeleton.Channel, got, want mgl32.Vec4) (off float32) {
	switch channel {
	case skeleton.Rotation:
		return 2 * got.Sub(want.Mul(got.Dot(want))).Len()
	case skeleton.Scale:
		for a := range 3 {
			if got[a] != want[a] {
				off = max(off, mgl32.Abs((got[a]-want[a])/want[a]))
			}
		}
		return off
	}
	return got.Sub(want).Len()
}

// An Error is the most that a packed clip was found to differ from its source.
type Error struct {
	Distance float32 // Of a joint or the skin, in model space.
	Share    float32 // That distance, as a share of the model's extent.
	Basis    float32 // Of a joint's axes, as a share of the longest.
}

func (g *Gauge) allows(e Error) bool { return e.Distance <= g.limit && e.Basis <= BasisTolerance }

// measure compares a packed clip with its source in model space, at the given times.
func (g *Gauge) measure(packed Clip, source *skeleton.Clip, times []float64) (worst Error) {
	model := &skeleton.Model{Skeleton: g.skeleton}
	got, want := skeleton.NewPose(model, 0), skeleton.NewPose(model, 0)
	got.Sample(nil, 0)
	want.Sample(nil, 0)
	for i, time := range times {
		phase := Phase(time, source.Duration)
		time = float64(phase) / math.MaxUint32 * source.Duration
		for t := range source.Tracks {
			track := &source.Tracks[t]
			stored := packed.Track(track.Channel, track.Target)
			if i == 0 || stored.Kind() != Constant {
				set(got, track, packed.Sample(stored, track.Channel, phase))
				set(want, track, track.Sample(time))
			}
		}
		got.Compose()
		want.Compose()
		var morphed, stretched float32 // Morphs have errors of their own, and move the skin further from its joints.
		for m, travel := range g.travel {
			morphed += mgl32.Abs(got.Weights[m]-want.Weights[m]) * travel
			stretched += mgl32.Abs(want.Weights[m]) * travel
		}
		for j := range want.Matrices {
			off := got.Matrices[j].Sub(want.Matrices[j])
			distance := off.Col(3).Len() + morphed
			if turned := longestAxis(off); turned > 0 {
				basis := turned / longestAxis(want.Matrices[j])
				distance, worst.Basis = distance+turned*g.skin[j]+basis*stretched, max(worst.Basis, basis)
			}
			worst.Distance = max(worst.Distance, distance)
		}
	}
	worst.Share = worst.Distance / g.extent
	return worst
}

func set(pose *skeleton.Pose, track *skeleton.Track, value mgl32.Vec4) {
	switch track.Channel {
	case skeleton.Translation:
		pose.Locals[track.Target].Translation = value.Vec3()
	case skeleton.Rotation:
		pose.Locals[track.Target].Rotation = mgl32.Quat{V: value.Vec3(), W: value[3]}
	case skeleton.Scale:
		pose.Locals[track.Target].Scale = value.Vec3()
	case skeleton.MorphWeight:
		pose.Weights[track.Target] = value[0]
	}
}

func longestAxis(m mgl32.Mat4) float32 {
	x, y, z := m[0]*m[0]+m[1]*m[1]+m[2]*m[2], m[4]*m[4]+m[5]*m[5]+m[6]*m[6], m[8]*m[8]+m[9]*m[9]+m[10]*m[10]
	return float32(math.Sqrt(float64(max(x, y, z))))
}

// A box is empty until a point is added.
type box struct {
	low, high mgl32.Vec3
	filled    bool
}

func (b *box) add(point mgl32.Vec3) {
	if !b.filled {
		*b = box{point, point, true}
	}
	for a, value := range point {
		b.low[a], b.high[a] = min(b.low[a], value), max(b.high[a], value)
	}
}

func (b *box) diagonal() float32 { return b.high.Sub(b.low).Len() }
