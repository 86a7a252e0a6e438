package animator

import (
	"math"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

// A stateClip is a clip as states of one style play it. Its positions are in cycles,
// and count every pass. A cycle of ping-pong is there and back.
type stateClip struct {
	style
	name          string           // As the definition has it.
	clip, inPlace *sinew.Clip      // They are the same if there is nothing to take out.
	motion        *skeleton.Motion // Nil then.
	length        float64          // Of a cycle, in seconds. A clip of no length has 1.
	eventMarks    []eventMark      // Its events of no length.

	// markers are the positions at which the two feet bear the body by turns, and then
	// the first one's again. Phase is counted in strides if there are any, else in cycles.
	markers []float64
	strides float64 // In a cycle.
	perStep float64 // Cycles, on average, in half a stride.
	ground  vec2    // The ground covered in one unit of phase, along its heading's X and Z.
	free    bool    // It keeps in step with no other.

	keysPosition, keysRotation bool // Of the root joint.
	turns                      bool
	heading                    heading

	spans                   []span // Its events with a length.
	curves, referenceCurves []skeleton.Curve

	// A clip that is held shows one time, whatever its position. The service tells a clip's held times apart by instance.
	held     bool
	heldAt   float64
	instance uint8
}

// An eventMark is an event and its place in a cycle, from 0 to 1.
type eventMark struct {
	at float64
	skeleton.Event
	footfall bool
}

// positionAt returns the position that is in step with a state's phase.
func (p *stateClip) positionAt(phase float64) float64 {
	if p.markers == nil {
		return phase
	}
	step := math.Floor(2 * phase)
	cycle, i := p.marker(step)
	return cycle + p.markers[i] + (2*phase-step)*(p.markers[i+1]-p.markers[i])
}

// marker returns the cycle, and the index in it, of the marker that starts a step.
func (p *stateClip) marker(step float64) (cycle float64, index int) {
	cycle = math.Floor((step + 0.5) * p.perStep)
	return cycle, int(clamp(step-cycle*2*p.strides, 0, float64(len(p.markers)-2)))
}

// slope returns the cycles for each unit of phase, during a step.
func (p *stateClip) slope(step float64) float64 {
	if p.markers == nil {
		return 1
	}
	_, i := p.marker(step)
	return 2 * (p.markers[i+1] - p.markers[i])
}

// limit keeps a position within a clip that plays once.
func (s *style) limit(position float64) float64 {
	if s.once {
		return clamp(position, 0, 1)
	}
	return position
}

// ahead returns how far it is to the next pass of a mark that lies some cycles ahead, or
// behind if they are negative. A mark that is within the margin counts as passed.
func (s *style) ahead(cycles, margin float64) float64 {
	switch {
	case !s.once:
		return cycles - math.Ceil(cycles-margin) + 1
	case cycles > margin:
		return cycles
	}
	return math.MaxFloat64
}

func (p *stateClip) travel(from, to float64) travel {
	if p.pingPong {
		from, to = math.Abs(math.Remainder(from, 1)), math.Abs(math.Remainder(to, 1))
	}
	t := p.motion.Between(from*p.length, to*p.length)
	return travel{float64(t.Translation[0]), float64(t.Translation[1]), float64(t.Translation[2]), float64(t.Yaw)}
}

// time returns the clip's own time at a position, in seconds.
func (p *stateClip) time(position float64) float64 {
	switch {
	case p.held:
		return p.heldAt
	case p.pingPong:
		position = math.Abs(math.Remainder(position, 1))
	case !p.once:
		position -= math.Floor(position)
	}
	return position * p.length
}

func (p *stateClip) has(event *Event) bool {
	for i := range p.eventMarks {
		if p.eventMarks[i].Name == event.Name && p.eventMarks[i].Text == event.Text {
			return true
		}
	}
	return false
}
