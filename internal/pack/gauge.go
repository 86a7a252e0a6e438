package pack

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/space"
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
	levers   *anatomy.Levers
	limit    float32 // The distance that anything may be off.
}

// NewGauge measures a valid model. Tolerance is a share of its extent: the
// diagonal of the box about its vertices at rest or, with none, its joints.
func NewGauge(model *skeleton.Model, tolerance float32) *Gauge {
	levers := anatomy.NewLevers(model)
	return &Gauge{skeleton: model.Skeleton, levers: levers, limit: tolerance * levers.Box.Diagonal()}
}

// tolerance returns the error, as [difference] gives it, at which a track alone would use up the bounds.
func (g *Gauge) tolerance(track *skeleton.Track) float32 {
	switch track.Channel {
	case skeleton.Translation:
		return g.limit / max(g.levers.Unit[track.Target], 1e-6)
	case skeleton.MorphWeight:
		return min(BasisTolerance, g.limit/g.levers.Morph[track.Target])
	}
	return min(BasisTolerance, g.limit/g.levers.Reach[track.Target])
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
	h, model := packed.Header(), &skeleton.Model{Skeleton: g.skeleton}
	got, want := skeleton.NewPose(model, 0), skeleton.NewPose(model, 0)
	got.Sample(nil, 0)
	want.Sample(nil, 0)
	for i, time := range times {
		phase := Phase(time, source.Duration)
		time = float64(phase) / math.MaxUint32 * source.Duration
		held := int(uint64(phase)*uint64(h.Intervals)>>32) + h.Held(phase)
		for t := range source.Tracks {
			track := &source.Tracks[t]
			stored := packed.Track(track.Channel, track.Target)
			if i > 0 && stored.Kind() == Constant {
				continue
			}
			set(got, track, packed.Sample(stored, track.Channel, phase))
			if stored.Kind() == Stepped {
				set(want, track, rowValue(track, held, source.Duration, int(h.Intervals)))
			} else {
				set(want, track, track.Sample(time))
			}
		}
		got.Compose()
		want.Compose()
		var morphed, stretched float32 // Morphs have errors of their own, and move the skin further from its joints.
		for m, travel := range g.levers.Morph {
			morphed += mgl32.Abs(got.Weights[m]-want.Weights[m]) * travel
			stretched += mgl32.Abs(want.Weights[m]) * travel
		}
		for j := range want.Matrices {
			off := got.Matrices[j].Sub(want.Matrices[j])
			distance := off.Col(3).Len() + morphed
			if turned := space.LongestAxis(off); turned > 0 {
				basis := turned / space.LongestAxis(want.Matrices[j])
				distance, worst.Basis = distance+turned*g.levers.Skin[j]+basis*stretched, max(worst.Basis, basis)
			}
			worst.Distance = max(worst.Distance, distance)
		}
	}
	worst.Share = worst.Distance / g.levers.Box.Diagonal()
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
