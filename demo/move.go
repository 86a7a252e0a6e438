package demo

import (
	"slices"

	"github.com/sinew/sinew/skeleton"
)

// A path is a curve through keys of a time and three values.
type path [][4]float32

// between returns the path as a function of time. Where it has no key at the start or at the end, it takes those values.
func (p path) between(start, end vec, duration float32) func(time float32) vec {
	if len(p) == 0 || p[0][0] > 0 {
		p = slices.Concat(path{{0, start[0], start[1], start[2]}}, p)
	}
	if p[len(p)-1][0] < duration {
		p = slices.Concat(p, path{{duration, end[0], end[1], end[2]}})
	}
	var axes [3]curve
	for _, key := range p {
		for a := range axes {
			axes[a] = append(axes[a], [2]float32{key[0], key[1+a]})
		}
	}
	return func(time float32) vec { return vec{axes[0].at(time), axes[1].at(time), axes[2].at(time)} }
}

// A move is a clip that plays once, keyed as an animator would. Each part starts and ends standing, unless its path says otherwise.
type move struct {
	name     string
	duration float32
	events   []skeleton.Event
	curves   []skeleton.Curve

	root                    path // Over the ground. It stays at its last key.
	hips                    path // In the root's space.
	pelvis, shoulders, gaze path // As for euler.
	limbs                   [2]limbPaths
}

// limbPaths are those of one side, with X outward.
type limbPaths struct {
	wrist, elbow path // As for reach.
	hand         path // Its twist, flex and tilt.
	curl         float32
	ankle        path // Over the ground, so that a planted foot is still.
	foot         path // Its tip, and its toes' bend.
}

func (m *move) clip(r *rig) *skeleton.Clip {
	var end vec
	if len(m.root) > 0 {
		end = vec(m.root[len(m.root)-1][1:])
	}
	from := func(standing vec, p path) func(float32) vec { return p.between(standing, standing, m.duration) }
	travel, place := m.root.between(vec{}, end, m.duration), from(vec{0, hipsHeight + standingDrop, 0}, m.hips)
	pelvis, shoulders, gaze := from(vec{1, 0, 0}, m.pelvis), from(vec{}, m.shoulders), from(vec{}, m.gaze)
	turn := func(angles vec) quat { return euler(angles.Elem()) }

	var limbs [2]func(p poser, time float32)
	for s, l := range m.limbs {
		standing := planted(standingFoot, standingSplay, 0).ankle
		wrist, elbow := from(vec{0.265, 0.878, 0.04}, l.wrist), from(vec{0.2, 0, -1}, l.elbow)
		angles := from(vec{relaxedArm.twist, relaxedArm.flex, 0}, l.hand)
		ankle, sole := l.ankle.between(standing, standing.Add(end), m.duration), from(vec{}, l.foot)
		limbs[s] = func(p poser, time float32) {
			a := relaxedArm
			a.twist, a.flex, a.tilt = angles(time).Elem()
			a.curl = mix(a.curl, l.curl, ease(0, 0.1, time)*ease(m.duration, m.duration-0.2, time))
			p.arm(side(s), a)
			p.reach(side(s), wrist(time), elbow(time))
			p.leg(side(s), footPose{ankle(time).Sub(travel(time)), standingSplay, sole(time)[0], sole(time)[1]})
		}
	}

	times := keyTimes(float64(m.duration))
	tracks := r.key(times, func(p poser, key int) {
		time := times[key]
		p.trunk(place(time).Sub(vec{0, hipsHeight, 0}), turn(pelvis(time)), turn(shoulders(time)), turn(gaze(time)))
		limbs[left](p, time)
		limbs[right](p, time)
	})
	rootTrack := skeleton.Track{Target: root, Channel: skeleton.Translation, Times: times}
	for _, time := range times {
		at := travel(time)
		rootTrack.Values = append(rootTrack.Values, at[:]...)
	}
	clip := r.clipOf(m.name, float64(len(times)-1)/keysPerSecond, append(tracks, rootTrack))
	clip.Events, clip.Curves = m.events, m.curves
	return clip
}

// step returns the path of an ankle that goes a lunge ahead, between two times.
func step(from, to float32) path {
	x, y, z := standingFoot[0], float32(ankleHeight), standingFoot[2]
	return path{{from, x, y, z}, {(from + to) / 2, x + 0.015, y + 0.06, z + lunge/2}, {to, x, y, z + lunge}}
}
