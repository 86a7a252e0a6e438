package bake

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/gait"
	"github.com/sinew/sinew/skeleton"
)

// A leg is the joints that put one foot in its place.
type leg struct {
	feet         []int // Indices in Legs.Feet. A rig may have an IK foot, and the end of the shin in the same place.
	ankle        int   // The first of them.
	upper, lower int   // The two bones that bend, or -1.
}

// findLegs groups the model's feet by leg.
func (e *editor) findLegs() (legs []leg) {
	const together = 0.12 // Of the leg's length.
	all, s, rest := e.legs(), e.model.Skeleton, e.levers().rest
	// ownsOnly reports whether a joint is in one leg: the feet below it are all together.
	ownsOnly := func(joint int, feet []int) bool {
		for foot, j := range all.Feet {
			if joint < 0 || !slices.Contains(feet, foot) && slices.Contains(s.Chain(nil, j), joint) {
				return false
			}
		}
		return true
	}
	for foot, joint := range all.Feet {
		at := slices.IndexFunc(legs, func(l leg) bool {
			apart := space.Position(rest.Matrices[l.ankle]).Sub(space.Position(rest.Matrices[joint])).Len()
			return len(e.model.Meshes) > 0 && apart < together*all.Length && e.mirror().Joints[joint] != l.ankle
		})
		if at < 0 {
			at, legs = len(legs), append(legs, leg{ankle: joint, upper: -1, lower: -1})
		}
		legs[at].feet = append(legs[at].feet, foot)
	}
	for i := range legs {
		l := &legs[i]
		for _, foot := range l.feet {
			if lower := s.Joints[all.Feet[foot]].Parent; ownsOnly(lower, l.feet) && ownsOnly(s.Joints[lower].Parent, l.feet) {
				l.upper, l.lower = s.Joints[lower].Parent, lower
			}
			for _, side := range humanoid.Sides { // Roles see past twist joints, and know the leg of an IK foot.
				if rig := e.roles().Rig; e.isHumanoid() && slices.Contains(s.Chain(nil, all.Feet[foot]), rig[side.Of(humanoid.Foot)]) {
					l.upper, l.lower, l.ankle = rig[side.Of(humanoid.UpperLeg)], rig[side.Of(humanoid.LowerLeg)], rig[side.Of(humanoid.Foot)]
				}
			}
		}
	}
	return legs
}

// AddFootsteps returns a clip of a model with an event wherever a foot lands: "footstep.l" and "footstep.r", or with more legs
// "footstep.front.l" and "footstep.back.l". They replace any that it has of those names. A foot that is down from the start has not landed.
func AddFootsteps(model *skeleton.Model, clip *skeleton.Clip) (*skeleton.Clip, error) {
	return editClip(model, clip, (*editor).withFootsteps)
}

func (e *editor) withFootsteps(clip *skeleton.Clip) (*skeleton.Clip, error) {
	if e.legs() == nil {
		return nil, errNoLegs
	}
	g, legs := e.legs().Analyse(clip), e.findLegs()
	var steps []skeleton.Event
	var names []string
	for _, l := range legs {
		names = append(names, e.footstepName(l, legs))
		for _, time := range landings(g, l, clip.Duration) {
			steps = append(steps, skeleton.Event{Name: names[len(names)-1], Time: time})
		}
	}
	if len(steps) == 0 {
		return clip, nil
	}
	result := *clip
	result.Events = slices.DeleteFunc(slices.Clone(clip.Events), func(event skeleton.Event) bool { return slices.Contains(names, event.Name) })
	return withEvents(&result, steps), nil
}

// withEvents returns a copy of a clip with more events, in order of time.
func withEvents(clip *skeleton.Clip, events []skeleton.Event) *skeleton.Clip {
	result := *clip
	result.Events = slices.Concat(clip.Events, events)
	slices.SortStableFunc(result.Events, func(a, b skeleton.Event) int { return cmp.Compare(a.Time, b.Time) })
	return &result
}

// landings returns when a leg's contacts start, apart from those that follow another too soon for a step.
func landings(g gait.Gait, l leg, duration float64) (times []float64) {
	const stride = 0.12 // The least seconds in the air.
	contacts := slices.DeleteFunc(slices.Clone(g.Contacts), func(s gait.Span) bool { return !slices.Contains(l.feet, s.Foot) })
	lifted := 0.0
	if g.Loops {
		lifted = -duration
		for _, span := range contacts {
			lifted = max(lifted, span.End-duration)
		}
	}
	for i, span := range contacts {
		if span.Start-lifted >= min(stride, duration/4) || i == 0 && !g.Loops && span.Start > 0 {
			times = append(times, math.Round(span.Start*1e4)/1e4)
		}
		lifted = max(lifted, span.End)
	}
	return times
}

func (e *editor) footstepName(l leg, legs []leg) string {
	for _, side := range humanoid.Sides { // A capture may rest with its feet anywhere.
		if e.isHumanoid() && len(legs) == 2 && l.lower == e.roles().Rig[side.Of(humanoid.LowerLeg)] {
			return map[bool]string{true: "footstep.l", false: "footstep.r"}[side == humanoid.Left]
		}
	}
	var offset mgl32.Vec3
	for _, other := range legs {
		offset = offset.Add(space.Position(e.levers().rest.Matrices[l.ankle]).Sub(space.Position(e.levers().rest.Matrices[other.ankle])))
	}
	// The head end is the one that the hips are further from, which tells left from right.
	left := e.mirror().Normal
	if rig, rest := e.roles().Rig, e.levers().rest.Matrices; e.isHumanoid() {
		left = space.Position(rest[rig[humanoid.Left.Of(humanoid.UpperLeg)]]).Sub(space.Position(rest[rig[humanoid.Right.Of(humanoid.UpperLeg)]]))
	}
	front := left.Cross(space.Up)
	if !e.isHumanoid() && len(legs) > 2 && e.hipsOffset().Sub(space.Level(space.Position(e.levers().rest.Matrices[l.ankle]))).Add(offset.Mul(1/float32(len(legs)))).Dot(front) > e.body().leg/4 {
		left, front = left.Mul(-1), front.Mul(-1)
	}
	name := "footstep"
	if len(legs) > 2 {
		name += map[bool]string{true: ".front", false: ".back"}[offset.Dot(front) > 0]
	}
	return name + map[bool]string{true: ".l", false: ".r"}[offset.Dot(left) > 0]
}
