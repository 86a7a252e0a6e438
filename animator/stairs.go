package animator

import (
	"cmp"
	"math"
	"slices"

	"github.com/sinew/sinew/internal/posemath"
)

// This file has what [Feet] does with Smoothing. It comes before and after the fitting of the feet, so SIMD lanes share it.

// A smoothedHeight follows the ground under a foot or a pelvis, and spreads its jumps over time.
// Slopes and lifts change it steadily, and so are followed with no lag.
type smoothedHeight struct {
	joint     int
	lastSolve int           // In which it was used.
	point     posemath.Vec3 // Of the ground that it is on its way to, in the world.
	normal    posemath.Vec3 // In the world.
	lag, rate float32       // From that ground, in model space, and how that changes in a second.
	climbs    [2]float32    // How fast the ground rose in the last two frames, beyond what its slope explains.

	velocity posemath.Vec3 // A foot's, over the ground.
	farthest float32       // How far ahead of its hip a foot has lately come.
}

// A groundPlane is the ground about a point, in model space.
type groundPlane struct {
	point  posemath.Vec3
	normal posemath.Vec3
}

// heightAt takes no plane as steeper than about 60 degrees, since the normal at a step's edge may be anything.
func (g *groundPlane) heightAt(at posemath.Vec3) float32 {
	n := g.normal
	up := max(n.Y, 0.6*posemath.Sqrt(n.X*n.X+n.Z*n.Z), 1e-20)
	return g.point.Y - (n.X*(at.X-g.point.X)+n.Z*(at.Z-g.point.Z))/up
}

// A footing is what a smoothed foot has found in this frame.
type footing struct {
	ground      groundPlane // Smoothed.
	underPelvis groundPlane // The lowest that the foot is on, or is about to be.
	length      float32
	ceiling     float32 // The highest that the ankle may be, before the pelvis moves.
	found       bool
}

// ankleHeight returns where an ankle goes, before the pelvis rises, given where it fits the ground and the most that
// the leg lets the pelvis rise. A foot waits for a pelvis that lags, and so neither locks its knee nor folds it flat.
func (f *footing) ankleHeight(fitted, rise, limit float32) float32 {
	return min(fitted-min(rise, limit), f.ceiling)
}

// A legPose is where the clips have a leg, in model space. With no Toes, the toe is the ankle.
type legPose struct{ hip, knee, ankle, toe posemath.Vec3 }

const (
	// settled is the rate of a critically damped spring that covers 95% of its way in a unit of time.
	settled = 4.74
	// The pelvis takes so many times as long as a foot.
	pelvisSlowness = 2
	// nearestAnkle is the share of its length that a leg is folded to. An ankle that passes nearer its hip whips the knee round.
	nearestAnkle = 0.45
	// highestStep is how far, in lengths of a leg, a foot stands above the pelvis's floor before that rises too.
	highestStep = 0.3
	// teleported is the move in one frame, in lengths of a leg, after which the ground is found afresh, as after a Teleport.
	teleported = 3
)

func (s *Stack) heightOf(joint int) *smoothedHeight {
	at := slices.IndexFunc(s.heights, func(h smoothedHeight) bool { return h.joint == joint })
	if at < 0 {
		at, s.heights = len(s.heights), append(s.heights, smoothedHeight{joint: joint, lastSolve: -1})
	}
	return &s.heights[at]
}

// lastPoint returns the last frame's ground in this one's model space, and whether the height goes on from that.
func (h *smoothedHeight) lastPoint(p *Pose, at posemath.Vec3, length float32) (last posemath.Vec3, goesOn bool) {
	last = p.fromWorld(h.point)
	return last, h.lastSolve == p.stack.solves-1 && !p.input.Jumped && last.Sub(at).Len() < teleported*length
}

// follow returns the smoothed height of a ground. It hurries once it lags by some distance, as when running upstairs.
func (h *smoothedHeight) follow(p *Pose, ground *groundPlane, last posemath.Vec3, seconds, most float32) float32 {
	dt := float32(p.dt)
	jump := ground.heightAt(last) - last.Y
	if dt > 0 {
		climb := jump / dt
		steady := max(0, min(climb, h.climbs[0], h.climbs[1])) + min(0, max(climb, h.climbs[0], h.climbs[1]))
		jump, h.climbs = jump-steady*dt, [2]float32{climb, h.climbs[0]}
	}
	lag := max(-2*most, min(h.lag-jump, 2*most))
	strain := lag * lag / (most * most)
	stiffness := settled / seconds * (1 + min(strain*strain, 1))
	pull, decay := h.rate+stiffness*lag, float32(math.Exp(float64(-stiffness*dt)))
	h.lag, h.rate = (lag+pull*dt)*decay, (h.rate-stiffness*pull*dt)*decay
	if h.lag*h.lag+h.rate*h.rate < 1e-14*most*most { // Denormal numbers are slow.
		h.lag, h.rate = 0, 0
	}
	h.lastSolve, h.point = p.stack.solves, p.input.Placement.Point(ground.point)
	return ground.point.Y + h.lag
}

func (c *Feet) planeUnder(p *Pose, at posemath.Vec3) (plane groundPlane, found bool, err error) {
	plane.point = at
	plane.point.Y, plane.normal, found, err = c.probe(p, at)
	return plane, found, err
}

// findFootings finds those of every leg, given where the clips have each joint.
func (c *Feet) findFootings(p *Pose, position func(joint int) posemath.Vec3) (err error) {
	p.footings = slices.Grow(p.footings[:0], len(c.Legs))[:len(c.Legs)]
	for i := 0; err == nil && i < len(c.Legs); i++ {
		leg := &c.Legs[i]
		at := legPose{position(leg.Upper), position(leg.Lower), position(leg.Tip), position(leg.Tip)}
		if c.Toes != nil {
			at.toe = position(c.Toes[i])
		}
		err = c.findFooting(p, i, &at)
	}
	return err
}

// findFooting smooths the ground under a leg: the highest step that its heel or its toe is on, or that its swing is about to reach.
func (c *Feet) findFooting(p *Pose, leg int, at *legPose) error {
	f, h := &p.footings[leg], p.stack.heightOf(c.Legs[leg].Tip)
	f.length = at.knee.Sub(at.hip).Len() + at.ankle.Sub(at.knee).Len()
	var shift posemath.Vec3 // This frame's is not known yet.
	if c.Toes != nil {
		shift = lastShift(p, c.Toes[leg]).Times(c.Weight)
	}
	ankle := at.ankle.Add(shift)
	span, nearest := ankle.Sub(at.hip), nearestAnkle*f.length
	f.ceiling = at.hip.Y + max(span.Y, (span.X*span.X+span.Z*span.Z)/(2*nearest+1e-30)-nearest)
	last, goesOn := h.lastPoint(p, ankle, f.length)
	if !goesOn {
		*h = smoothedHeight{joint: h.joint, lastSolve: -1, farthest: f.length / 3}
	} else if p.dt > 0 {
		h.velocity = posemath.Vec3{X: ankle.X - last.X, Z: ankle.Z - last.Z}.Times(float32(1 / p.dt))
	}
	ground, found, err := c.planeUnder(p, ankle)
	if err != nil {
		return err
	}
	toe := at.toe.Add(shift)
	ahead := h.lookAhead(p, span, c.Smoothing)
	highest, lowest := ground.point.Y, ground.point.Y
	for i, point := range [...]posemath.Vec3{toe, toe.Add(ahead)} {
		if i == 0 && c.Toes == nil || i == 1 && ahead == (posemath.Vec3{}) {
			continue
		}
		other, there, err := c.planeUnder(p, point)
		if err != nil {
			return err
		}
		// Only what neither plane's slope explains is a step.
		own, ankles := other.heightAt(ankle), ground.point.Y+other.point.Y-ground.heightAt(point)
		if there {
			highest = max(highest, min(own, ankles))
		}
		if i == 0 {
			lowest = highest
		} else if there {
			lowest = min(lowest, max(own, ankles))
		}
	}
	step := cmp.Or(c.MaxStep, f.length/2)
	ground.point.Y = max(-step, min(highest, step))
	f.ground, f.underPelvis, f.found = ground, ground, found || goesOn
	f.underPelvis.point.Y = max(-step, min(lowest, step))
	if !f.found || !(f.length > 0) {
		return nil // The smoothing starts from the first ground that there is.
	}
	if !goesOn {
		last = ground.point
	}
	f.ground.point.Y = h.follow(p, &ground, last, c.Smoothing, step)
	f.ground.normal = h.followNormal(p, ground.normal, c.Smoothing)
	return nil
}

// lookAhead returns where a foot will be in some seconds, from where it is now. It stops
// short at the foot's landing, which is about as far ahead of the hip as the last ones were.
func (h *smoothedHeight) lookAhead(p *Pose, fromHip posemath.Vec3, seconds float32) posemath.Vec3 {
	const (
		forgetSeconds = 4   // In which the farthest falls to a third.
		overGround    = 1.5 // The hip moves on too, so the foot has about so many times as far to go.
	)
	speed := h.velocity.Len()
	if !(speed*seconds > 0.02*h.farthest) {
		return posemath.Vec3{}
	}
	ahead := fromHip.Dot(h.velocity) / speed
	h.farthest = max(ahead, h.farthest/(1+float32(p.dt)/forgetSeconds))
	return h.velocity.Times(min(seconds, overGround*(h.farthest-ahead)/speed))
}

// followNormal turns towards a normal in model space, and returns the result there.
func (h *smoothedHeight) followNormal(p *Pose, normal posemath.Vec3, seconds float32) posemath.Vec3 {
	world := p.toModel.Transposed(normal)
	if size := world.Len(); size > 0 {
		world = world.Times(1 / size)
	}
	if h.normal != (posemath.Vec3{}) {
		world = world.Lerp(h.normal, 1/(1+settled*float32(p.dt)/seconds))
	}
	h.normal = world
	return p.input.Placement.Transposed(world)
}

// smoothPelvis returns how far the pelvis rises, given where it is and the most that the legs allow.
// While it lags above the feet's ground, it may be that much higher than they allow.
func (c *Feet) smoothPelvis(p *Pose, at posemath.Vec3, limit float32) float32 {
	length, found := float32(0), false
	for i := range p.footings {
		length, found = max(length, p.footings[i].length), found || p.footings[i].found
	}
	step := cmp.Or(c.MaxStep, length/2)
	ground := pelvisGround(p.footings, at, step, func(f *footing) *groundPlane { return &f.underPelvis })
	if !found || !(length > 0) {
		return min(c.Weight*ground.point.Y, limit)
	}
	h := p.stack.heightOf(c.Pelvis)
	last, goesOn := h.lastPoint(p, ground.point, length)
	if !goesOn {
		*h, last = smoothedHeight{joint: h.joint}, ground.point
	}
	rise := h.follow(p, &ground, last, pelvisSlowness*c.Smoothing, step)
	// The lag itself would not do here, since it jumps at each step.
	smoothed := pelvisGround(p.footings, at, step, func(f *footing) *groundPlane { return &f.ground })
	return min(c.Weight*rise, limit+c.Weight*max(0, rise-smoothed.point.Y))
}

// pelvisGround returns the lowest of the feet's planes at a point, raised as far as the highest foot needs.
func pelvisGround(footings []footing, at posemath.Vec3, step float32, planeOf func(*footing) *groundPlane) groundPlane {
	ground, least := groundPlane{point: posemath.Vec3{X: at.X, Y: math.MaxFloat32, Z: at.Z}}, float32(-math.MaxFloat32)
	for i := range footings {
		plane := planeOf(&footings[i])
		height := plane.heightAt(at)
		least = max(least, height-highestStep*footings[i].length)
		if height < ground.point.Y {
			ground.point.Y, ground.normal = height, plane.normal
		}
	}
	ground.point.Y = max(-step, min(max(ground.point.Y, least), step))
	return ground
}
