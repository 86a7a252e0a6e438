package sinew

import (
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
)

// A Velocity is how a joint moves in the world.
type Velocity struct {
	Linear  mgl32.Vec3 // Of its origin, in metres a second.
	Angular mgl32.Vec3 // Along the axis that it turns about, in radians a second.
}

// TrackVelocities has every Update keep the character's last two poses, for
// [Character.Velocities]. That costs about as much as asking for a joint in every frame.
func (h Character) TrackVelocities(track bool) {
	c := h.find("TrackVelocities")
	if c == nil {
		return
	}
	m := c.editMotion()
	if track && !m.tracked {
		m.restart(c, c.drawnMatrices(), c.lastDueAt(c.tables().Frame-1))
	}
	m.tracked = track
}

func (c *character) editMotion() *motion {
	e, s := c.extra(), c.rig.service
	if e.motion == nil {
		e.motion, s.tracked = &motion{}, append(s.tracked, c.handle())
	}
	return e.motion
}

// Velocities appends to dst the velocity of each of some joints, or with nil of
// every joint. [Character.TrackVelocities] must be on.
//
// They are the change between the last two Updates in which time passed, whatever
// made it: clips, overrides, constraints or the placement. They are zero until
// there have been two, as after a spawn, a teleport, a restore or [Rig.Replace].
// At a rate above 1, the pose's part is its mean between the last two evaluations.
func (h Character) Velocities(dst []Velocity, joints []int) []Velocity {
	m := &motion{}
	c := h.find("Velocities")
	if c != nil && c.extras != nil && c.extras.motion != nil {
		m = c.extras.motion
	}
	count := 0
	if c != nil {
		count = int(c.rig.tables.Joints)
		if !m.tracked {
			h.service.report("Velocities", errors.New("the character's velocities are not tracked; call TrackVelocities a frame ahead"))
		}
	}
	for joint := range chosen(joints, count) {
		var velocity Velocity
		if c != nil && uint(joint) >= uint(count) {
			h.service.report("Velocities", c.rig.checkJoint(joint))
		} else if m.tracked && m.step > 0 {
			velocity = m.velocity(joint)
		}
		dst = append(dst, velocity)
	}
	return dst
}

// A motion is a character's last two placements and poses. At a lower rate, the poses are further apart than the placements.
type motion struct {
	tracked                  bool
	placement, lastPlacement frame.Affine
	pose, lastPose           []frame.Affine
	clock, poseClock         uint64
	step, poseStep           uint64 // The ticks between the two of each, or 0.
}

func (m *motion) copyFrom(from *motion) {
	pose, lastPose := m.pose[:0], m.lastPose[:0]
	pose, lastPose = append(pose, from.pose...), append(lastPose, from.lastPose...)
	*m = *from
	m.pose, m.lastPose = pose, lastPose
}

func (m *motion) restart(c *character, pose []frame.Affine, poseClock uint64) {
	m.placement, m.pose, m.step, m.poseStep = c.tables().Placements.Data[c.slot], append(m.pose[:0], pose...), 0, 0
	m.clock, m.poseClock = c.tables().Clock, poseClock
}

// trackMotion runs once the frame's poses and placements are final.
func (s *Service) trackMotion() {
	s.tracked = slices.DeleteFunc(s.tracked, func(h Character) bool {
		c := h.lookUp()
		if c != nil && c.extras.motion.tracked {
			c.extras.motion.advance(c, c.lastDueAt(s.tables.Frame))
			return false
		}
		if c != nil {
			c.extras.motion = nil
		}
		return true
	})
}

func (m *motion) advance(c *character, poseClock uint64) {
	t := c.tables()
	pose, _ := c.rig.service.host.Evaluate(c.slot, poseClock)
	if c.hasJumped() {
		m.restart(c, pose, poseClock)
		return
	}
	if t.Clock == m.clock {
		return
	}
	m.lastPlacement, m.placement, m.step, m.clock = m.placement, t.Placements.Data[c.slot], t.Clock-m.clock, t.Clock
	if poseClock > m.poseClock {
		m.lastPose, m.pose = m.pose, m.lastPose
		m.pose, m.poseStep, m.poseClock = append(m.pose[:0], pose...), poseClock-m.poseClock, poseClock
	}
}

func (m *motion) velocity(joint int) Velocity {
	now, placement, lastPlacement := m.pose[joint].Columns(), m.placement.Columns(), m.lastPlacement.Columns()
	before := now
	if m.poseStep > 0 {
		before = now.Lerp(m.lastPose[joint].Columns(), float32(m.step)/float32(m.poseStep))
	}
	now, before = placement.Mul(&now), lastPlacement.Mul(&before)
	perSecond := float32(frame.TicksPerSecond) / float32(m.step)
	velocity := Velocity{Linear: now.Origin.Sub(before.Origin).Times(perSecond).Array()}
	// Taking the third axis from the other two gives a mirrored joint a rotation too.
	turn := posemath.Rotation(now.X, now.Y, now.X.Cross(now.Y)).Mul(posemath.Rotation(before.X, before.Y, before.X.Cross(before.Y)).Conjugate())
	axis := posemath.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}
	if sin := axis.Len(); sin > 0 { // It is NaN for a joint of no size.
		angle := 2 * float32(math.Atan2(float64(sin), math.Abs(float64(turn.W))))
		velocity.Angular = axis.Times(posemath.WithSign(angle*perSecond/sin, turn.W)).Array()
	}
	return velocity
}
