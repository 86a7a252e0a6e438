package animator

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
)

// A swing takes an aim from one shoulder to the other through the front, after its target has passed behind.
type swing struct {
	joint     int     // The last of the chain.
	lastSolve int     // In which it was used.
	bearing   float32 // The target's, from the line of sight.
	lag       float32 // Added to that, and on its way to 0.
}

const (
	swingSpeed = 7 // Radians a second.
	// behind is the bearing beyond which a change of side is a pass behind, and not another target.
	behind = 0.75 * math.Pi
	// furthest keeps the aim clear of straight behind, where each joint would choose a shoulder for itself.
	furthest = math.Pi - 0.35
)

// steer returns the point to aim at, given where the last joint is and looks. That is the target, unless it is behind or has just passed there.
func (c *Aim) steer(p *Pose, target, origin, sight posemath.Vec3) posemath.Vec3 {
	s, last, offset := p.stack, c.Chain[len(c.Chain)-1], target.Sub(origin)
	along, across := sight.X*offset.X+sight.Z*offset.Z, sight.Z*offset.X-sight.X*offset.Z
	at := slices.IndexFunc(s.swings, func(w swing) bool { return w.joint == last && w.lastSolve == s.solves-1 })
	if at < 0 && along >= 0 || c.goesRound() {
		return target
	}
	now := swing{joint: last, lastSolve: s.solves, bearing: float32(math.Atan2(float64(across), float64(along)))}
	if at >= 0 {
		now.lag = s.swings[at].lagAt(now.bearing, p.Delta())
		s.swings[at].lastSolve = -1
	}
	s.swings = slices.DeleteFunc(s.swings, func(w swing) bool { return w.lastSolve < s.solves-1 })
	if now.lag != 0 || along < 0 {
		s.swings = append(s.swings, now)
	}
	turn := mgl32.Clamp(now.bearing+now.lag, -furthest, furthest) - now.bearing
	if turn == 0 {
		return target
	}
	return origin.Add(posemath.FromVec3(mgl32.Rotate3DY(turn).Mul3x1(offset.Array())))
}

// lagAt returns the lag after a step in which the target has moved to a bearing.
func (w *swing) lagAt(bearing float32, dt float64) float32 {
	lag := w.lag
	if w.bearing*bearing < 0 && min(mgl32.Abs(w.bearing), mgl32.Abs(bearing)) > behind {
		lag += posemath.WithSign(2*math.Pi, w.bearing)
	}
	return posemath.WithSign(max(0, mgl32.Abs(lag)-swingSpeed*float32(dt)), lag)
}

// goesRound reports whether the chain can face straight behind, and so follows its target on round.
func (c *Aim) goesRound() bool {
	var total float32
	for i := range c.Chain {
		if i >= len(c.Limits) {
			return c.Weight == 1
		}
		total += max(0, c.Limits[i])
	}
	return c.Weight == 1 && total >= math.Pi
}
