package gait

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// Distances are shares of the leg's length, and speeds are leg lengths a second.
const (
	rate        = 60
	mostSteps   = 20_000
	nearGround  = 0.03  // A foot below this may be bearing weight.
	onGround    = 0.005 // One below this is, or else is being dragged.
	stillSpeed  = 0.15  // A foot slower than this stays put,
	stillShare  = 0.25  // as does one slower than this share of the body's speed.
	inPlace     = 0.25  // A body that ends nearer than this to its start has not travelled.
	longCreep   = 0.05  // A foot that gets this far while seeming to stay put has slid.
	briefestGap = 0.04  // Seconds between two contacts. A contact lasts half that or more.
)

// Legs analyse one model's clips. They may be used from many goroutines.
type Legs struct {
	*anatomy.Legs
	model *skeleton.Model
}

// FindLegs returns a valid model's legs, if it has two or more.
func FindLegs(model *skeleton.Model) (*Legs, bool) {
	legs, ok := anatomy.FindLegs(model)
	if !ok {
		return nil, false
	}
	return &Legs{legs, model}, true
}

// A Gait is how one clip meets the ground. Velocities are level, in model space, per second.
type Gait struct {
	Travel   mgl32.Vec3 // The hips' mean velocity.
	Ground   mgl32.Vec3 // The velocity of the treadmill under a walk in place, else 0.
	Contacts []Span     // When a foot bears on the ground, in order of Start.
	Slides   []Span     // The parts of the contacts in which it does not stay put.
	Loops    bool       // The feet end where they start, beneath the hips.

	// Slips say, for each foot and each of some equal steps through the clip, how far it moves over the ground while it bears on that.
	Slips [][]mgl32.Vec3
}

// A Span is a stretch of time for one foot. In a clip that loops, one that
// runs over the end is given once, with an End past the clip's duration.
type Span struct {
	Foot       int // Index in Legs.Feet.
	Start, End float64
	Distance   float32 // How far the foot moves over the ground.
}

// Velocity returns the body's velocity over the ground, whether the clip has root motion or walks in place.
func (g Gait) Velocity() mgl32.Vec3 { return g.Travel.Sub(g.Ground) }

// Speed returns the length of [Gait.Velocity].
func (g Gait) Speed() float32 { return g.Velocity().Len() }

// A step is one foot between two samples.
type step struct {
	clearance float32
	slip      float32    // The speed over the ground of the stillest of its points that are down; negative if none is.
	velocity  mgl32.Vec3 // That point's.
}

// Analyse works out the gait of one of the model's clips.
func (l *Legs) Analyse(clip *skeleton.Clip) Gait {
	var g Gait
	if clip.Duration <= 0 {
		return g
	}
	r := l.record(clip)
	moved := space.Level(r.hips[1].Sub(r.hips[0]))
	g.Loops, g.Slips = r.loops, make([][]mgl32.Vec3, len(l.Feet))
	g.Travel = moved.Mul(float32(1 / clip.Duration))
	if moved.Len() < inPlace*l.Length {
		g.Ground = r.treadmill()
	}
	still := max(stillSpeed*l.Length, stillShare*g.Speed())
	feet := make([][]step, len(l.Feet))
	least := slices.Repeat([]float32{math.MaxFloat32}, r.steps) // The slip of the stillest foot.
	for foot := range feet {
		feet[foot] = r.follow(foot, g.Ground)
		for i, s := range feet[foot] {
			if s.slip >= 0 {
				least[i] = min(least[i], s.slip)
			}
		}
	}
	for foot, steps := range feet {
		// A swinging foot passes close to the ground too, but only while a stiller one holds the body up.
		bears := func(i int) bool {
			return steps[i].slip >= 0 && (steps[i].slip < still || least[i] >= still && steps[i].slip < least[i]+still || r.dragged(steps, i, still))
		}
		g.Slips[foot] = make([]mgl32.Vec3, len(steps))
		for i, s := range steps {
			if bears(i) {
				g.Slips[foot][i] = slipOver(g.Ground, s.velocity).Mul(float32(r.interval))
			}
		}
		g.Contacts = append(g.Contacts, r.spans(foot, steps, bears)...)
		slides := r.spans(foot, steps, func(i int) bool { return steps[i].slip >= still && bears(i) })
		g.Slides = append(g.Slides, slices.DeleteFunc(slides, func(s Span) bool { return r.lands(steps, s, still) })...)
		if g.Ground == (mgl32.Vec3{}) {
			g.Slides = append(g.Slides, r.creeps(foot, steps, still)...)
		}
	}
	g.Slides = slices.DeleteFunc(g.Slides, func(s Span) bool { return anatomy.Swims(clip) || r.weightless(s) })
	byStart := func(a, b Span) int { return cmp.Compare(a.Start, b.Start) }
	slices.SortStableFunc(g.Contacts, byStart)
	slices.SortStableFunc(g.Slides, byStart)
	return g
}

// down returns a point's velocity over one step, and whether it is on the ground then.
func (r *recording) down(point, i int) (mgl32.Vec3, bool) {
	from, to := r.paths[point][i], r.paths[point][i+1]
	velocity, height := to.Sub(from).Mul(float32(1/r.interval)), (from[1]+to[1])/2/r.Length
	const underwater = -0.12
	return space.Level(velocity), height < nearGround && height > underwater
}

// treadmill returns the median velocity of the lowest point while that is down. In a run, many
// of those steps are a foot on its way down or up, so only the lower half of them count.
func (r *recording) treadmill() mgl32.Vec3 {
	var down, bearing []step
	for i := range r.steps {
		lowest := 0
		for p, path := range r.paths {
			if path[i][1]+path[i+1][1] < r.paths[lowest][i][1]+r.paths[lowest][i+1][1] {
				lowest = p
			}
		}
		if velocity, ok := r.down(lowest, i); ok {
			down = append(down, step{clearance: r.paths[lowest][i][1] + r.paths[lowest][i+1][1], velocity: velocity})
			if r.Points[lowest].Foot == r.lowestFoot(i) { // Or else it is a toe that dips as it swings past.
				bearing = append(bearing, down[len(down)-1])
			}
		}
	}
	if flies := len(down) < r.steps*3/4; flies {
		slices.SortStableFunc(bearing, func(a, b step) int { return cmp.Compare(a.clearance, b.clearance) })
		down = bearing[:(len(bearing)+1)/2]
	}
	if len(down) == 0 {
		return mgl32.Vec3{}
	}
	var xs, zs []float32
	for _, s := range down {
		xs, zs = append(xs, s.velocity[0]), append(zs, s.velocity[2])
	}
	slices.Sort(xs)
	slices.Sort(zs)
	ground := mgl32.Vec3{xs[len(xs)/2], 0, zs[len(zs)/2]}
	if ground.Len() < stillSpeed*r.Length {
		return mgl32.Vec3{}
	}
	return ground
}

// lowestFoot returns the foot whose points are lowest on average, over one step.
func (r *recording) lowestFoot(i int) (lowest int) {
	least := float32(math.MaxFloat32)
	for foot := range r.Feet {
		var sum, count float32
		for p, path := range r.paths {
			if r.Points[p].Foot == foot {
				sum, count = sum+path[i][1]+path[i+1][1], count+1
			}
		}
		if sum/count < least {
			lowest, least = foot, sum/count
		}
	}
	return lowest
}

func (r *recording) follow(foot int, ground mgl32.Vec3) []step {
	steps := slices.Repeat([]step{{clearance: math.MaxFloat32, slip: -1}}, r.steps)
	for p, point := range r.Points {
		for i := 0; point.Foot == foot && i < r.steps; i++ {
			s := &steps[i]
			s.clearance = min(s.clearance, r.paths[p][i][1])
			if velocity, ok := r.down(p, i); ok {
				if slip := slipOver(ground, velocity).Len(); s.slip < 0 || slip < s.slip {
					s.slip, s.velocity = slip, velocity
				}
			}
		}
	}
	return steps
}

// slipOver returns a point's velocity over the ground. A treadmill's own speed is
// only inferred, and walks are keyed unevenly, so it may run slower or faster.
func slipOver(ground, velocity mgl32.Vec3) mgl32.Vec3 {
	const slowest, fastest = 0.5, 2
	if size := ground.LenSqr(); size > 0 {
		ground = ground.Mul(mgl32.Clamp(velocity.Dot(ground)/size, slowest, fastest))
	}
	return velocity.Sub(ground)
}

// lands reports whether a slide is only a foot landing or pushing off: it is brief, and the foot is still just after it or just before.
func (r *recording) lands(steps []step, s Span, still float32) bool {
	const brief, just = 0.11, 0.05 // Seconds.
	from, to := max(0, int((s.Start-just)/r.interval)), min(int((s.End+just)/r.interval)+1, len(steps))
	atEdge := s.Start == 0 || to == len(steps) // The clip may cut the rest of the step off.
	return s.End-s.Start < brief && (atEdge || slices.ContainsFunc(steps[from:to], func(s step) bool { return s.slip >= 0 && s.slip < still }))
}

// dragged reports whether a moving foot stays on the ground until it stops, and has since it started.
func (r *recording) dragged(steps []step, at int, still float32) bool {
	for _, way := range []int{-1, 1} {
		for i := at; i >= 0 && i < len(steps) && (i-at)*way < rate; i += way {
			if steps[i].slip < 0 || steps[i].clearance > onGround*r.Length || mgl32.Abs(steps[i].clearance-steps[at].clearance) > 2*onGround*r.Length {
				return false
			}
			if steps[i].slip < still {
				break
			}
		}
	}
	return true
}

// spans returns the runs of steps that pass a test, bridging and dropping those that are too brief.
func (r *recording) spans(foot int, steps []step, test func(int) bool) (spans []Span) {
	for i, s := range steps {
		if !test(i) {
			continue
		}
		start := float64(i) * r.interval
		if len(spans) == 0 || start-spans[len(spans)-1].End > briefestGap {
			spans = append(spans, Span{Foot: foot, Start: start})
		}
		last := &spans[len(spans)-1]
		last.End, last.Distance = float64(i+1)*r.interval, last.Distance+s.slip*float32(r.interval)
	}
	duration := float64(r.steps) * r.interval
	if n := len(spans) - 1; n > 0 && spans[0].Start+duration-spans[n].End <= briefestGap && r.loops {
		spans[n].End, spans[n].Distance = duration+spans[0].End, spans[n].Distance+spans[0].Distance
		spans = spans[1:]
	}
	return slices.DeleteFunc(spans, func(s Span) bool { return s.End-s.Start < min(briefestGap/2, duration) })
}

// creeps returns the slides that are too slow to notice from one step to the next. Jitter cancels out.
func (r *recording) creeps(foot int, steps []step, still float32) []Span {
	isStill := func(i int) bool { return steps[i].slip >= 0 && steps[i].slip < still }
	spans := r.spans(foot, steps, isStill)
	for s, span := range spans {
		var moved mgl32.Vec3
		spans[s].Distance = 0
		for i := int(math.Round(span.Start / r.interval)); i < int(math.Round(span.End/r.interval)); i++ {
			if isStill(i % r.steps) {
				moved = moved.Add(steps[i%r.steps].velocity.Mul(float32(r.interval)))
				spans[s].Distance = max(spans[s].Distance, moved.Len())
			}
		}
	}
	return slices.DeleteFunc(spans, func(s Span) bool { return s.Distance < longCreep*r.Length })
}
