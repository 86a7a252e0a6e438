package animator

import (
	"math"
	"math/cmplx"
	"sync"

	"github.com/sinew/sinew/internal/centering"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/matching"
	"github.com/sinew/sinew/skeleton"
)

// A comparison is the scratch memory of one search.
type comparison struct {
	matching.Search
	query, playing  [matching.MostFeatures]float32
	wanted, matched matching.Trajectory
	body            matching.Body
	moment          matching.Moment
}

var spareComparisons = sync.Pool{New: func() any { return new(comparison) }}

const (
	// leastGain is the cost that a jump must save besides the state's share, so that a good match is never left for a slightly better one.
	leastGain = 0.1
	// A jump does not land this many seconds behind or ahead of where it starts.
	nearBehind, nearAhead = 0.5, 0.15
	// remembered is the seconds for which the frames that it leaves are not jumped to either.
	remembered = 0.6
	// feedback is the rate at which the trajectory's velocity is drawn to the clip's, so that it asks for what a body can do.
	feedback = 5
	// After patience seconds at the wrong speed, the trajectory counts urgentEmphasis times as much against the pose.
	patience, urgentEmphasis = 0.15, 10
	// A character at rest that has to jump does so with restingEmphasis. So it settles in a take that stands for long, and does not fidget in the ends of others.
	restingEmphasis = 100

	resting       = 0.3  // A speed, in leg lengths a second.
	turnGain      = 4    // The rate of turn for each radian by which the data misses.
	turnEasing    = 0.08 // The seconds over which that rate changes.
	stretchChange = 0.5  // How much the pace may change in a second.
)

// searchIfDue searches if it is time to, and returns how many of some seconds may be played before it must be called again.
func (m *machine) searchIfDue(s *step, seconds float64) float64 {
	st, mr := s.steering, m.state.matcher
	if s.isUnseen {
		m.tracks = m.tracks[:0] // It is entered afresh, from the pose of the shot.
		return seconds
	}
	tempo := m.matchTempo(s.Animator)
	if tempo*seconds > mr.interval {
		seconds = mr.interval / tempo
	}
	forced := len(m.tracks) == 0
	if !forced {
		forced = m.moment().Left < tempo*st.Pace*seconds
	}
	// The service starts an inertialization with its frame, so a search waits for the next, unless the step is long.
	if forced || st.UntilSearch <= 0 && tempo > 0 && (s.elapsed == 0 || st.UntilSearch <= -mr.interval) {
		m.search(s, forced)
	}
	return seconds
}

// matchTempo returns how fast a matching state's time passes. It cannot run backwards.
func (m *machine) matchTempo(a *Animator) float64 { return clamp(a.speed*m.tempo(a), 0, fastest) }

// matchedRates is updateRates for a matching state, whose phase is its time.
func (m *machine) matchedRates(a *Animator) float64 {
	tempo := m.matchTempo(a)
	for i := range m.tracks {
		m.tracks[i].rate = min(tempo*a.steering.Pace/m.tracks[i].stateClip.length, fastest)
	}
	return tempo
}

// playing returns the take and the time that a matching state is at, once it has a track.
func (m *machine) playing() (take int, time float64) {
	t := &m.tracks[0]
	return m.state.matcher.takeOf[t.stateClip], t.stateClip.time(t.position)
}

func (m *machine) moment() matching.Moment { return m.state.matcher.MomentAt(m.playing()) }

// body returns the character as it will be after some travel.
func (a *Animator) body(after travel) (b matching.Body) {
	var ahead skeleton.Travel
	after.scaled(float64(a.stride)).narrow(&ahead)
	placement := frame.NewAffine(new(a.character.Placement()))
	placement.Carry(&ahead)
	world := placement.Columns()
	b.At = centering.Level(world.Origin)
	if toModel, ok := world.Inverse(); ok && a.stride > 0 {
		b.X, b.Z = centering.Level(toModel.X.Times(1/a.stride)), centering.Level(toModel.Z.Times(1/a.stride))
	}
	return b
}

// compare fills in the query, and what is playing.
func (m *machine) compare(a *Animator, c *comparison) {
	st, mr := a.steering, m.state.matcher
	c.Query, c.Tags = c.query[:mr.Width], 0
	for i := range mr.tags {
		if m.allows(&step{Animator: a}, mr.tags[i].when) {
			c.Tags |= 1 << i
		}
	}
	if len(m.tracks) > 0 {
		take, time := m.playing()
		c.moment = mr.MomentAt(take, time)
		mr.Sample(c.playing[:], c.moment)
		copy(c.Query, c.playing[:])
		_, turn := matching.MotionOf(mr.Takes[take].Take, time)
		c.body.Turn = turn*st.Pace + st.Turn
	}
	mr.Predict(&c.wanted, &st.Goal, st.Spring, &c.body, st.stiffness(mr))
	if st.Goal.Velocity != 0 { // The way to the game's place is a part of the way to go.
		for h, ahead := range mr.Horizons {
			c.wanted.Places[h] += c.body.FromWorld(st.Gap) * complex(min(ahead, 1), 0)
		}
	}
	mr.WriteTrajectory(c.Query, &c.wanted)
}

// search jumps to the best frame, if that is forced or worth it, and then makes up for what that lacks.
func (m *machine) search(s *step, forced bool) {
	st, mr := s.steering, m.state.matcher
	c, _ := spareComparisons.Get().(*comparison)
	defer spareComparisons.Put(c)
	c.body = s.body(s.travel)
	st.Leg = cmplx.Abs(c.body.ToWorld(complex(mr.Leg, 0)))
	if len(m.tracks) == 0 {
		m.startMatching(st, c)
	} else if st.Stuck < 3*patience { // Drawn to the wrong speed for good, it would never ask for another gait.
		take, time := m.playing()
		velocity, _ := matching.MotionOf(mr.Takes[take].Take, time)
		st.Spring.Velocity += (c.body.ToWorld(velocity*complex(st.Pace, 0)) - st.Spring.Velocity) * complex(min(feedback*mr.interval, 0.5), 0)
	}
	st.Advance(c.body.At, st.Leg)
	m.compare(s.Animator, c)
	if frame := m.chooseFrame(st, c, forced); frame >= 0 {
		m.jumpTo(s, c, frame)
	}
	if st.UntilSearch <= 0 {
		st.UntilSearch = mr.interval + math.Mod(st.UntilSearch, mr.interval)
	}
	m.correct(st, c)
}

// chooseFrame returns the frame to jump to, or -1.
func (m *machine) chooseFrame(st *steering, c *comparison, forced bool) int {
	mr := m.state.matcher
	c.Skip, c.Emphasis, c.Frame = c.Skip[:0], 1, -1
	if len(m.tracks) > 0 {
		around := mr.Around(c.moment, nearBehind, nearAhead)
		c.Skip = append(c.Skip, around[:]...)
	}
	for i := range st.Played {
		if played := &st.Played[i]; played.Left > 0 {
			c.Skip = append(c.Skip, played.Frames[:]...)
		}
	}
	if !forced && mr.Suits(c.moment, c.Tags) && !mr.findBetter(st, c) {
		return -1
	}
	if st.Goal.Velocity == 0 && cmplx.Abs(st.Spring.Velocity) < resting/2*st.Leg {
		c.Emphasis = restingEmphasis
	} else if c.Frame >= 0 {
		return c.Frame
	}
	c.Cost = matching.Unlimited
	if mr.Search(&c.Search, mr.kernels); c.Frame < 0 { // There is nothing else.
		c.Skip = c.Skip[:0]
		mr.Search(&c.Search, mr.kernels)
	}
	return c.Frame
}

// findBetter reports whether a frame is enough better than the one that plays to be worth a jump.
func (mr *matcher) findBetter(st *steering, c *comparison) bool {
	distance := matching.Distance(0, c.Query[:mr.PoseAt], c.playing[:])
	c.Cost = c.moment.Bias + distance*float32(1-mr.gain) - leastGain
	if mr.Search(&c.Search, mr.kernels); c.Frame >= 0 || st.Stuck < patience {
		return c.Frame >= 0
	}
	// The data may have no way from this pose to the speed that is wanted, as with loops and no starts.
	// Then the pose counts for less, but only for a frame that follows the trajectory far better.
	c.Emphasis = urgentEmphasis * float32(min(st.Stuck/patience, 4))
	c.Cost = c.Emphasis * (c.moment.Bias + distance/2)
	mr.Search(&c.Search, mr.kernels)
	return c.Frame >= 0
}

// correct sets the turn and the pace that bring the clip's trajectory to the wanted one.
func (m *machine) correct(st *steering, c *comparison) {
	mr := m.state.matcher
	take, time := m.playing()
	mr.TrajectoryAt(&c.matched, take, time)
	miss := mr.Miss(&c.wanted, &c.matched, len(st.Path) > 0)
	velocity, _ := matching.MotionOf(mr.Takes[take].Take, time)
	st.Stuck = (st.Stuck + mr.interval) * truth(miss.WrongSpeed)
	limit := mr.maxTurn * clamp(2*cmplx.Abs(velocity)/mr.Leg-resting, 0, 1) // Turning a body that stands would twist its legs,
	if st.Stuck > patience && st.Goal.Velocity != 0 {                       // but it may have no other way to set off.
		limit = mr.maxTurn
	}
	st.WantedTurn = clamp(turnGain*miss.Turn, -limit, limit)
	pace := clamp(miss.Pace, 1-mr.maxStretch, 1+mr.maxStretch)
	st.Pace = clamp(pace, st.Pace-stretchChange*mr.interval, st.Pace+stretchChange*mr.interval)
}

// startMatching gives the query the pose that the layer is leaving, or else one at rest, and the trajectory the speed of that.
func (m *machine) startMatching(st *steering, c *comparison) {
	mr := m.state.matcher
	copy(c.query[:], mr.Features(mr.Stillest))
	var velocity complex128
	if fades := m.fades(); len(fades) > 0 && len(fades[len(fades)-1].tracks) > 0 {
		tracks := fades[len(fades)-1].tracks
		from := &tracks[0]
		for i := range tracks {
			if tracks[i].weight > from.weight {
				from = &tracks[i]
			}
		}
		time := from.stateClip.time(from.position)
		if take, own := mr.takeOf[from.stateClip]; own {
			mr.Sample(c.query[:], mr.MomentAt(take, time))
			velocity, _ = matching.MotionOf(mr.Takes[take].Take, time)
		} else if poses := mr.poses[from.stateClip]; poses != nil {
			velocity = poses.Sample(c.query[mr.PoseAt:mr.Width], time)
		}
	}
	st.Spring, st.Pace, st.Turn = matching.Spring{Velocity: c.body.ToWorld(velocity)}, 1, 0
	// Where a character starts sets the frames in which it searches. That spreads a crowd's, whatever order it was made in.
	_, share := math.Modf(math.Abs(7.548776662*real(c.body.At) + 5.698402910*imag(c.body.At)))
	st.UntilSearch = mr.interval * (1 - share)
}

func (m *machine) jumpTo(s *step, c *comparison, frame int) {
	st, mr := s.steering, m.state.matcher
	for i, part := range mr.Parts {
		st.JumpCosts[i] = matching.Distance(0, c.Query[part.From:part.To], mr.Features(frame)[part.From:])
	}
	if len(m.tracks) > 0 {
		st.Played[st.Jumps%len(st.Played)] = played{mr.Around(c.moment, nearBehind, 0), remembered}
		m.editHistory()
		m.release(s, &transition{duration: mr.blend, fadeKind: fadeKind{eased: true, inertialize: true}})
	}
	take, time := mr.Locate(frame)
	p := mr.takes[take].stateClip
	m.tracks = append(m.tracks, track{stateClip: p, position: time / p.length, weight: 1, targetWeight: 1, sentWeight: -1})
	st.Jumps, st.Stuck = st.Jumps+1, 0
}

// steer moves the trajectory on by a slice that has been played, and turns the character by what the data lacks.
func (m *machine) steer(s *step, seconds float64) {
	if len(m.tracks) == 0 {
		return
	}
	st, mr := s.steering, m.state.matcher
	seconds *= m.matchTempo(s.Animator)
	st.UntilSearch -= seconds
	for i := range st.Played {
		st.Played[i].Left = max(0, st.Played[i].Left-seconds)
	}
	st.Spring, _ = st.After(seconds, st.Goal.Velocity, st.stiffness(mr))
	st.Turn += (st.WantedTurn - st.Turn) * min(seconds/turnEasing, 1)
	if math.Abs(st.Turn) < 1e-9 {
		st.Turn = 0
	}
	if s.rootShare > 0 {
		s.travel.yaw += st.Turn * lesser(seconds, mr.interval)
	}
	m.stepFeet(s, seconds)
}

// shortestStep is the seconds for which a foot must have been up, for its coming down to be an event. A jump may lift one for less.
const shortestStep = 0.15

// stepFeet notes which feet are planted, and fires the events of those that have come down.
func (m *machine) stepFeet(s *step, seconds float64) {
	st, mr := s.steering, m.state.matcher
	st.Contacts = m.moment().Contacts
	for foot := range mr.legs {
		if st.Contacts>>foot&1 == 0 {
			st.Lifted[foot] += float32(seconds)
			continue
		}
		if st.Lifted[foot] >= shortestStep && mr.footEvent != "" && m.layer.movesFeet && s.weight > 0 {
			s.events = append(s.events, Event{
				Name: mr.footEvent, Clip: m.tracks[0].stateClip.clip, Age: max(0, s.dt-s.elapsed), Weight: s.weight * (1 - m.held(0)*float32(truth(m.fading > 0))),
				Layer: m.layer.id, State: m.state.name, Text: mr.legs[foot].ankleName, Number: float64(foot),
			})
		}
		st.Lifted[foot] = 0
	}
}
