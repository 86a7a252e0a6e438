package animator

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A warp is where an event with a length is to end.
type warp struct {
	event         string
	place, facing mgl32.Vec3
	layer         *layer  // Nil until it has started.
	turned        float64 // The yaw that it has added so far.
}

// Warp bends root motion so that an event with a length ends with the character's origin at a place in the
// world, and its model's front along facing. A zero facing leaves the heading to the clip. It serves the event of that
// name that is under way, or else the next, and is then forgotten. To follow a moving target, call it every frame.
//
// The place is reached as the clip moves, so a character that stands still for a part of the
// event does not slide then. It turns evenly through the event. Nothing is warped with [InPose].
// Each update starts from the character's placement, so a game that moves it must have placed it by then.
func (a *Animator) Warp(event string, place, facing mgl32.Vec3) {
	_, err := a.setWarp(event, place, facing)
	a.report("Warp", err)
}

func (a *Animator) setWarp(event string, place, facing mgl32.Vec3) (*warp, error) {
	if err := a.graph.checkSpan(event); err != nil {
		return nil, err
	}
	if !(place.Len() <= largest && facing.Len() <= largest) {
		return nil, fmt.Errorf("the place %v and the facing %v must be finite, and within %v", place, facing, largest)
	}
	at := slices.IndexFunc(*a.editWarps(), func(w warp) bool { return w.event == event })
	if at < 0 {
		at, *a.warps = len(*a.warps), append(*a.warps, warp{event: event})
	}
	w := &(*a.warps)[at]
	w.place, w.facing, a.changed = place, facing, true
	a.pace.Wake()
	return w, nil
}

func (a *Animator) editWarps() *[]warp {
	if a.warps == nil {
		a.warps = new([]warp)
	}
	return a.warps
}

// CancelWarp takes a warp back. From then on the clip travels as it was made.
func (a *Animator) CancelWarp(event string) {
	a.report("CancelWarp", a.graph.checkSpan(event))
	a.dropWarp(event)
}

func (a *Animator) dropWarp(event string) {
	if a.warps != nil {
		*a.warps = slices.DeleteFunc(*a.warps, func(w warp) bool { return w.event == event })
	}
}

func (a *Animator) isWarping() bool { return a.warps != nil && len(*a.warps) > 0 }

// measurePath notes, at even steps through a span, the share of its path that the root has covered.
// A little of it goes by time, so that a clip that stays in place is warped too.
func (s *span) measurePath(p *stateClip) {
	const steps, byTime = 32, 1e-4
	if p.motion == nil {
		s.path = []float64{0, 1}
		return
	}
	s.path = make([]float64, steps+1)
	for i := range steps {
		from := s.at + (s.end-s.at)*float64(i)/steps
		t := p.travel(from, from+(s.end-s.at)/steps)
		s.path[i+1] = s.path[i] + math.Sqrt(t.x*t.x+t.y*t.y+t.z*t.z) + byTime
	}
	for i := range s.path {
		s.path[i] /= s.path[steps]
	}
}

// pathLeft returns the share of the path that is left with some cycles to go.
func (s *span) pathLeft(cycles float64) float64 {
	steps := len(s.path) - 1
	at := clamp(1-cycles/(s.end-s.at), 0, 1) * float64(steps)
	i := min(int(at), steps-1)
	return 1 - (s.path[i] + (at-float64(i))*(s.path[i+1]-s.path[i]))
}

// A warping is a warp at work on one slice.
type warping struct {
	warp      *warp
	track     *track
	span      *span
	from, end float64 // The track's position as the slice starts, and as the span ends.
}

// findWarp returns the warp for the slice that is about to play, if there is
// one. It forgets those that the layer has started and is no longer in.
func (m *machine) findWarp(s *step) (found warping) {
	if !s.isWarping() || s.rootShare == 0 {
		return found
	}
	tracks, owner := m.tracks, m.rootOwner()
	for i := range m.fades() {
		if f := &m.history.fades[i]; f.group == owner {
			tracks = f.tracks
		}
	}
	*s.warps = slices.DeleteFunc(*s.warps, func(w warp) bool {
		return w.layer == m.layer && heaviestIn(tracks, w.event) == nil
	})
	for i := range *s.warps {
		w := &(*s.warps)[i]
		if t := heaviestIn(tracks, w.event); t != nil && (w.layer == nil || w.layer == m.layer) {
			w.layer = m.layer
			span := t.spanNamed(w.event)
			return warping{w, t, span, t.position, t.position + edgeMargin - t.cyclePlace() + span.end}
		}
	}
	return found
}

// heaviestIn returns the track with the most weight among those that play forwards in a span of a name.
func heaviestIn(tracks []track, name string) (heaviest *track) {
	for i := range tracks {
		if t := &tracks[i]; t.rate >= 0 && t.spanNamed(name) != nil && (heaviest == nil || t.weight > heaviest.weight) {
			heaviest = t
		}
	}
	return heaviest
}

// apply corrects the travel of a slice whose tracks have moved. It takes what the rest of the span would
// miss the target by, and gives the slice its share of that. The last slice so makes up for all that is left.
func (w *warping) apply(s *step, b *blend) {
	to := w.track.position
	toModel, invertible := skeleton.Inverse(s.character.Placement())
	if to == w.from || !invertible || s.stride == 0 {
		return
	}
	pathShare, timeShare := 1.0, 1.0
	var rest travel
	if w.end-to > edgeMargin {
		timeShare = (to - w.from) / (w.end - w.from)
		pathShare = 1 - w.span.pathLeft(w.end-to)/w.span.pathLeft(w.end-w.from)
		if w.track.stateClip.motion != nil {
			rest = w.track.stateClip.travel(to, w.end)
		}
	}
	// The path is worked out as if the warp had added no yaw, so that turning does not bend it.
	place := toModel.Mul4x1(w.warp.place.Vec4(1))
	wanted := travel{x: float64(place[0]), y: float64(place[1]), z: float64(place[2])}.scaled(1 / float64(s.stride))
	wanted = travel{x: wanted.x - s.travel.x, y: wanted.y - s.travel.y, z: wanted.z - s.travel.z}.turned(w.warp.turned - s.travel.yaw)
	slice := b.travel()
	reached := slice.then(rest)
	slice.x += pathShare * (wanted.x - reached.x)
	slice.y += pathShare * (wanted.y - reached.y)
	slice.z += pathShare * (wanted.z - reached.z)
	slice = slice.turned(-w.warp.turned)
	if facing := toModel.Mul4x1(w.warp.facing.Vec4(0)); facing[0] != 0 || facing[2] != 0 {
		turn := yawOf(facing.Vec3()) - yawOf(s.graph.front)
		yaw := timeShare * math.Remainder(turn-s.travel.yaw-reached.yaw, 2*math.Pi)
		slice.yaw, w.warp.turned = slice.yaw+yaw, w.warp.turned+yaw
	}
	*b = blend{alone: slice, heading: b.heading, position: 1, rotation: 1}
	if timeShare == 1 {
		s.dropWarp(w.warp.event)
	}
}

// yawOf returns the turn about Y from +Z to a direction.
func yawOf(way mgl32.Vec3) float64 { return math.Atan2(float64(way[0]), float64(way[2])) }
