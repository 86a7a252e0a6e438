package demo

import "github.com/sinew/sinew/skeleton"

// A gait is a walk or a run. Its curves are in phase: the left heel lands at 0 and the right at 0.5.
type gait struct {
	name     string
	duration float64
	stride   float32 // Metres a loop.

	landing vec     // Where the left foot will lie flat, from the root at phase 0.
	splay   float32 // Toes outward.
	liftOff float32 // The phase at which it leaves the ground.
	tip     curve   // Its pitch, toes down.
	swing   []swingKey

	heading float32 // Of its travel. The legs face that way, and the head still looks ahead.

	bob   curve // The hips' height from rest, over one step.
	trunk func(p poser, phase, height float32)
	arm   func(phase float32) armPose // The left one.
}

// A swingKey is a place that the ankle passes in the air, measured from the root.
type swingKey struct{ phase, ahead, height float32 }

func walk() gait {
	return gait{
		name: "walk", duration: 1, stride: 1.35,
		landing: vec{0.074, 0, 0.302}, splay: 6, liftOff: 34.0 / 60,
		tip:   curve{{0, -20}, {7.0 / 60, 0}, {17.0 / 60, 0}, {0.42, 8}, {0.5, 22.5}, {0.567, 50}, {0.64, 62}, {0.8, 14}, {0.95, -18}, {1, -20}},
		swing: []swingKey{{0.66, -0.325, 0.24}, {0.79, -0.04, 0.162}, {0.92, 0.243, 0.116}},
		bob:   curve{{0.03, -0.037}, {0.26, -0.009}, {0.53, -0.037}},
		trunk: func(p poser, phase, height float32) {
			stride, stance := cosine(phase), sine(phase-0.04)
			nod := sine(2 * (phase - 0.02))
			p.trunk(vec{0.017 * stance, height, 0.005 * sine(2*phase)},
				euler(3, -6.5*stride, 3*sine(phase+0.08)),
				euler(2.5+0.8*nod, 6*cosine(phase-0.03), -1.4*stance),
				euler(1+0.9*sine(2*(phase-0.1)), 0.8*stride, -0.5*stance))
		},
		arm: func(phase float32) armPose {
			forward := func(lag float32) float32 { return -cosine(phase - lag) }
			return armPose{
				reach: 3 * forward(0.02), swing: -5 + 18*forward(0.02), raise: 11 - forward(0), turn: -6,
				elbow: 23 + 12*forward(0.08), twist: -6, flex: 4, tilt: 6 * forward(0.17), curl: 0.28,
			}
		},
	}
}

func run() gait {
	return gait{
		name: "run", duration: 0.6, stride: 2.16,
		landing: vec{0.06, 0, 0.26}, splay: 4, liftOff: 1.0 / 3,
		tip:   curve{{0, -10}, {1.0 / 18, 0}, {5.0 / 36, 0}, {1.0 / 3, 56}, {0.52, 108}, {0.68, 72}, {0.84, 10}, {0.95, -11}, {1, -10}},
		swing: []swingKey{{0.43, -0.5, 0.335}, {0.56, -0.39, 0.45}, {0.7, -0.08, 0.39}, {0.84, 0.25, 0.245}, {0.93, 0.315, 0.158}},
		bob:   curve{{0.15, -0.088}, {0.41, -0.016}, {0.65, -0.088}},
		trunk: func(p poser, phase, height float32) {
			stance, impact := sine(phase+0.08), cosine(2*(phase-0.2))
			p.trunk(vec{0.009 * stance, height, 0.02},
				euler(11-1.5*impact, -8*cosine(phase+0.1), 3.5*sine(phase+0.1)),
				euler(11+1.8*impact, 13*cosine(phase+0.1), -1.6*stance),
				euler(3+1.4*cosine(2*(phase-0.26)), 1.5*cosine(phase+0.1), 0))
		},
		arm: func(phase float32) armPose {
			forward := func(lag float32) float32 { return -cosine(phase + 0.1 - lag) }
			return armPose{
				shrug: 1, reach: 6 * forward(0), swing: -10 + 37*forward(0), raise: 16 - 3*forward(0), turn: -8 - 4*forward(0),
				elbow: 96 + 12*forward(0.05), twist: -4, flex: 2, tilt: 7 * forward(0.14), curl: 0.8,
			}
		},
	}
}

func (g gait) clip(r *rig) *skeleton.Clip {
	footAt := g.footPath()
	clip := r.record(g.name, g.duration, func(p poser, time float32) {
		phase := time / float32(g.duration)
		g.trunk(p, phase, g.bob.looped(phase))
		for _, s := range sides {
			own := fraction(phase + float32(s)/2)
			p.arm(s, g.arm(own))
			p.leg(s, footAt(own))
		}
		if g.heading != 0 {
			p.turnLegs(g.heading)
		}
	})
	travel := skeleton.Track{Target: root, Channel: skeleton.Translation, Times: keyTimes(g.duration)}
	for key := range travel.Times {
		at := yaw(g.heading).Rotate(vec{0, 0, g.stride * float32(key) / float32(len(travel.Times)-1)})
		travel.Values = append(travel.Values, at[:]...)
	}
	clip.Tracks = append(clip.Tracks, travel)
	clip.Events = []skeleton.Event{{Name: "footstep.l"}, {Name: "footstep.r", Time: g.duration / 2}}
	return clip
}

// footPath returns the left foot at any phase. The path is laid out over the
// ground, where a planted foot is still, and only then moved into the root's space.
func (g gait) footPath() func(phase float32) footPose {
	onGround := func(phase float32) footPose {
		return planted(g.landing.Add(vec{0, 0, g.stride * (phase - fraction(phase))}), g.splay, g.tip.looped(phase))
	}
	var path [3]curve
	pass := func(phase float32, ankle vec) {
		for a := range path {
			path[a] = append(path[a], [2]float32{phase, ankle[a]})
		}
	}
	// Two keys on the ground at each end give the swing its speed there.
	const moment = 0.01
	pass(g.liftOff-moment, onGround(g.liftOff-moment).ankle)
	pass(g.liftOff, onGround(g.liftOff).ankle)
	for _, key := range g.swing {
		clearance := 0.02 * sine((key.phase-g.liftOff)/(1-g.liftOff)/2) // Round the other leg.
		pass(key.phase, vec{g.landing[0] + clearance, key.height, key.ahead + g.stride*key.phase})
	}
	pass(1, onGround(1).ankle)
	pass(1+moment, onGround(1+moment).ankle)

	return func(phase float32) footPose {
		f := onGround(phase)
		if phase > g.liftOff {
			f.ankle = vec{path[0].at(phase), path[1].at(phase), path[2].at(phase)}
			f.bend = min(f.bend, g.tip.looped(g.liftOff)+12) * ease(g.liftOff+0.17, g.liftOff, phase)
		}
		f.ankle[2] -= g.stride * phase
		return f
	}
}
