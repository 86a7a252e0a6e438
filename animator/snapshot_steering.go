package animator

import (
	"fmt"

	"github.com/sinew/sinew/internal/matching"
	"github.com/sinew/sinew/internal/saved"
)

func savePoint(p complex128) saved.Point { return saved.Point{imag(p), real(p)} }

func (s *steering) save() *saved.Steering {
	if s == nil {
		return nil
	}
	to := &saved.Steering{
		Wanted: savePoint(s.Goal.Velocity), Facing: savePoint(s.Facing), Velocity: savePoint(s.Spring.Velocity), Acceleration: savePoint(s.Acceleration),
		UntilSearch: s.UntilSearch, Pace: s.Pace, Turn: s.Turn, WantedTurn: s.WantedTurn, Jumps: s.Jumps, Contacts: s.Contacts, Lifted: s.Lifted[:],
		Following: s.Following, Followed: savePoint(s.Followed), Within: s.Within, Gap: savePoint(s.Gap), Leg: s.Leg, Stuck: s.Stuck, NewPath: s.NewPath,
	}
	for _, p := range s.Played {
		to.Played = append(to.Played, saved.Played{Frames: [4]int{p.Frames[0].From, p.Frames[0].To, p.Frames[1].From, p.Frames[1].To}, Left: p.Left})
	}
	for _, point := range s.Path {
		to.Path = append(to.Path, savePoint(point))
	}
	return to
}

// steering restores that of an animator whose graph still matches motion.
func (r *resolver) steering(to *steering, from *saved.Steering) {
	if to == nil || from == nil {
		return
	}
	point := func(p saved.Point) complex128 {
		r.within(-farthest, farthest, p[0], p[1])
		return complex(p[1], p[0])
	}
	*to = steering{
		Goal: matching.Goal{Velocity: point(from.Wanted), Facing: point(from.Facing)}, Spring: matching.Spring{Velocity: point(from.Velocity), Acceleration: point(from.Acceleration)},
		UntilSearch: from.UntilSearch, Pace: from.Pace, Turn: from.Turn, WantedTurn: from.WantedTurn, Jumps: from.Jumps, Contacts: from.Contacts,
		Following: from.Following, Followed: point(from.Followed), Within: from.Within, Gap: point(from.Gap), Leg: from.Leg, Stuck: from.Stuck, NewPath: from.NewPath,
	}
	for i, p := range from.Played[:min(len(from.Played), len(to.Played))] {
		to.Played[i] = played{[2]matching.Span{{From: p.Frames[0], To: p.Frames[1]}, {From: p.Frames[2], To: p.Frames[3]}}, p.Left}
	}
	copy(to.Lifted[:], from.Lifted)
	for _, p := range from.Path {
		to.Path = append(to.Path, point(p))
	}
	r.within(-farthest, 1, from.UntilSearch)
	r.within(-100, 100, from.Turn, from.WantedTurn)
	r.within(0.5, 1.5, from.Pace)
	r.within(0, farthest, from.Within, from.Leg, from.Stuck)
	r.within(0, 1<<53, float64(from.Jumps))
}

// checkMatched reports the tracks of a matching state that are not one clip of its database.
func (r *resolver) checkMatched(m *machine) {
	r.within(0, 1, float64(len(m.tracks)))
	for i := range m.tracks {
		t := &m.tracks[i]
		if _, own := m.state.matcher.takeOf[t.stateClip]; !own {
			r.ok(fmt.Errorf("state %q no longer matches clip %q", m.state.name, t.stateClip.name))
		}
		t.targetWeight = 1
	}
}
