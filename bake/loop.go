package bake

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// CloseLoop returns a clip of a model that ends as it starts, in pose and in velocity. The gap in pose is spread over the
// whole clip, and the first frame stays as it is. Root motion is kept: a long way over the ground, a wide turn, or a climb by a joint named "root".
// A stray first or last frame, such as a take's T pose, is spread over the clip too, so [Cut] it off before.
func CloseLoop(model *skeleton.Model, clip *skeleton.Clip) (*skeleton.Clip, error) {
	return editClip(model, clip, (*editor).looped)
}

func (e *editor) looped(clip *skeleton.Clip) (*skeleton.Clip, error) {
	if clip.Duration == 0 {
		return clip, nil
	}
	travels := e.travels(clip)
	return orSame(clip, mapKeys(clip, func(track skeleton.Track) skeleton.Track {
		travel, ok := travels[track.Target]
		if !ok || track.Channel > skeleton.Rotation {
			travel = mgl32.Ident4()
		}
		return closed(track, float32(clip.Duration), travel)
	})), nil
}

// popsAtAnEnd reports whether [Check] would find a pop next to a clip's first or last key.
func (e *editor) popsAtAnEnd(clip *skeleton.Clip) bool {
	k := &checker{rules: map[string]Rule{"pop": defaultRule("pop")}, levers: e.levers()}
	return slices.ContainsFunc(clip.Tracks, func(track skeleton.Track) bool {
		return slices.ContainsFunc(k.popsOf(&track), func(p pop) bool {
			return p.time == float64(track.Times[0]) || p.time == float64(track.Times[len(track.Times)-2])
		})
	})
}

// travels returns, for each joint that carries root motion, how one pass moves it in its parent's space.
func (e *editor) travels(clip *skeleton.Clip) map[int]mgl32.Mat4 {
	b, end, travels := e.body(), float32(clip.Duration), map[int]mgl32.Mat4{}
	chain := chainOf(clip, b.hips)
	for i, k := range chain {
		if !k.moves() {
			continue
		}
		above := chain[:i].at(0)
		p := tracePath(chainKeys{k}.times(clip.Duration), func(time float32) mgl32.Mat4 { return above.Mul4(k.at(time).Matrix()) })
		moved, yaw := p.at[len(p.at)-1].Sub(p.at[0]), float32(math.Remainder(float64(p.yaw[len(p.yaw)-1]), 2*math.Pi))
		if mgl32.Abs(yaw) <= wideTurn || !e.feetTurn(clip, yaw) {
			yaw = 0
		}
		if !isRootName(e.model.Skeleton.Joints[k.joint].Name) || mgl32.Abs(moved[1]) <= longWay*e.levers().size { // Only a root climbs.
			moved[1] = 0
		}
		if space.Level(moved).Len() <= longWay*e.levers().size {
			moved[0], moved[2] = 0, 0
		}
		if yaw == 0 && moved == (mgl32.Vec3{}) {
			continue
		}
		travel := inSpace(above, yawMatrix(p.at[0], yaw, p.at[0].Add(moved)))
		for _, j := range e.children(e.model.Skeleton.Joints[k.joint].Parent) {
			// An IK foot ends nearer to where the travel takes it than to where it started.
			from, to := keysOf(clip, j).at(0).Translation, keysOf(clip, j).at(end).Translation
			if j == k.joint || mgl32.TransformCoordinate(from, travel).Sub(to).Len() < from.Sub(to).Len() {
				travels[j] = travel
			}
		}
	}
	return travels
}

// travelled returns a joint's value after a travel in its parent's space.
func travelled(channel skeleton.Channel, value mgl32.Vec4, travel mgl32.Mat4) mgl32.Vec4 {
	switch channel {
	case skeleton.Translation:
		return mgl32.TransformCoordinate(value.Vec3(), travel).Vec4(0)
	case skeleton.Rotation:
		return vecOf(space.Rotation(travel).Mul(quatOf(value)))
	}
	return value
}

// closed returns a track that ends where a travel takes its start, and moves there as it does at the start.
func closed(track skeleton.Track, end float32, travel mgl32.Mat4) skeleton.Track {
	if holdsStill(&track) {
		return track
	}
	p, turn := propertyOf(&track), space.Rotation(travel)
	goal := travelled(track.Channel, track.Sample(0), travel)
	meets := difference(p.channel, track.Sample(float64(end)), goal).Len() <= 1e-5*max(goal.Len(), track.Key(len(track.Times)/2).Len())
	if track.Interpolation == skeleton.Step {
		if meets {
			return track
		}
		track = trimmedTrack(&track, 0, float64(end))
		copy(track.Values[len(track.Values)-p.channel.Width():], goal[:])
		return track
	}
	gap := min(1.0/30, float64(end)/8)
	if track.Interpolation == skeleton.CubicSpline {
		gap /= 4
	}
	s := newSeam(filledIn(&track, end, gap), turn)
	if meets && s.smooth(newSeam(filledIn(&track, end, math.Inf(1)), turn)) {
		return track
	}
	s.closePose(goal)
	s.closeVelocity()
	return linearTrack(p, s.times, func(key int) mgl32.Vec4 { return s.values[key] })
}

// difference returns the change from one value to another. That of a rotation is its axis times its angle, in the parent's space.
func difference(channel skeleton.Channel, from, to mgl32.Vec4) mgl32.Vec3 {
	if channel != skeleton.Rotation {
		return to.Sub(from).Vec3()
	}
	turn := quatOf(to).Mul(quatOf(from).Conjugate())
	if turn.W < 0 {
		turn = turn.Scale(-1)
	}
	return space.Unit(turn.V).Mul(2 * space.Atan2(turn.V.Len(), turn.W))
}

// changed is the inverse of [difference].
func changed(channel skeleton.Channel, value mgl32.Vec4, by mgl32.Vec3) mgl32.Vec4 {
	if channel != skeleton.Rotation {
		return value.Add(by.Vec4(0))
	}
	return vecOf(mgl32.QuatRotate(by.Len(), space.Unit(by)).Mul(quatOf(value)))
}

// A seam is a linear track whose ends are being joined.
type seam struct {
	channel skeleton.Channel
	times   []float32
	values  []mgl32.Vec4
	turn    mgl32.Quat // What one pass does to a velocity.

	// Velocities are measured from the start to the one key, and from the other to the end. A cut may have left a sliver of a frame there.
	second, penultimate int
}

func newSeam(track skeleton.Track, turn mgl32.Quat) *seam {
	s := &seam{channel: track.Channel, times: track.Times, turn: turn, second: 1, penultimate: len(track.Times) - 2}
	for key := range track.Times {
		s.values = append(s.values, track.Key(key))
	}
	const sliver = 1e-3 // Seconds.
	for s.second+1 < s.penultimate && s.times[s.second] < sliver {
		s.second++
	}
	for s.second+1 < s.penultimate && s.end()-s.times[s.penultimate] < sliver {
		s.penultimate--
	}
	return s
}

func (s *seam) end() float32 { return s.times[len(s.times)-1] }

func (s *seam) velocity(from, to int) mgl32.Vec3 {
	return difference(s.channel, s.values[from], s.values[to]).Mul(1 / max(s.times[to]-s.times[from], 1e-6))
}

// jolt returns the change of velocity over the seam.
func (s *seam) jolt() mgl32.Vec3 {
	return s.turn.Rotate(s.velocity(0, s.second)).Sub(s.velocity(s.penultimate, len(s.times)-1))
}

// smooth reports whether the velocity changes no more over the seam than it does at the keys beside it, here or in the track's own keys.
func (s *seam) smooth(own *seam) bool {
	const slack, rounding = 1.5, 1e-3
	return slices.ContainsFunc([]*seam{s, own}, func(s *seam) bool {
		first, last := s.velocity(0, s.second), s.velocity(s.penultimate, len(s.times)-1)
		var usual float32
		if s.second < s.penultimate {
			usual = max(s.velocity(s.second, s.second+1).Sub(first).Len(), s.velocity(s.penultimate-1, s.penultimate).Sub(last).Len())
		}
		return s.jolt().Len() <= slack*usual+rounding*first.Len()
	})
}

func (s *seam) closePose(goal mgl32.Vec4) {
	last := len(s.times) - 1
	gap := difference(s.channel, s.values[last], goal)
	for key, time := range s.times {
		s.values[key] = changed(s.channel, s.values[key], gap.Mul(time/s.end()))
	}
	s.values[last] = goal
}

// closeVelocity gives each end half of the jolt. That dies away within a short time, since a velocity kept up would carry the joint far off.
func (s *seam) closeVelocity() {
	const longest = 0.25 // Seconds.
	window, half := min(longest, s.end()/2), s.jolt().Mul(0.5)
	bump := func(since, measured float32) float32 {
		fade := max(0, 1-since/window) / (1 - measured/window)
		return since * fade * fade
	}
	for key, time := range s.times {
		start := s.turn.Conjugate().Rotate(half).Mul(bump(time, s.times[s.second]))
		end := half.Mul(bump(s.end()-time, s.end()-s.times[s.penultimate]))
		s.values[key] = changed(s.channel, s.values[key], start.Add(end).Mul(-1))
	}
}
