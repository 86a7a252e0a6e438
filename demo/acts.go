package demo

import "github.com/sinew/sinew/skeleton"

// Durations in seconds.
const (
	idleTime = 4
	waveTime = 2.4
	jumpTime = 1.6
	faceTime = 3
)

// The stance that the clips on the spot start from.
const (
	standingSplay = 9
	standingDrop  = -0.003
)

var (
	standingFoot = vec{0.112, 0, -0.022}
	relaxedArm   = armPose{swing: -2, raise: 10.5, turn: -10, elbow: 17, twist: -6, flex: 5, curl: 0.26}
)

func (p poser) stand() {
	for _, s := range sides {
		p.leg(s, planted(standingFoot, standingSplay, 0))
	}
}

// idle breathes twice while its weight goes from one leg to the other and back.
func idle(p poser, time float32) {
	phase := time / idleTime
	sway := func(lag float32) float32 { return sine(phase-lag) + 0.09*sine(3*(phase-lag)) }
	breath := sine(2 * phase)
	look := curve{{0, 0}, {0.1, 0}, {0.24, 11}, {0.42, 12}, {0.6, -8}, {0.8, -9}, {0.96, 0}, {1, 0}}.looped(phase)
	p.trunk(vec{0.026 * sway(0), standingDrop - 0.0036*sway(0)*sway(0), 0.003 * breath},
		euler(1, 2.5*sway(0), 2.6*sway(0)),
		euler(-0.5-1.1*breath, 0.2*look, -1.2*sway(0.04)),
		euler(0.7*sine(2*phase-0.15), look, 1.2*sway(0.1)))
	for _, s := range sides {
		a := relaxedArm
		a.shrug += 1.1 * breath
		a.raise += s.sign() * 2.2 * sway(0.05)
		a.swing += s.sign()*1.5*sway(0.1) - breath
		a.elbow += 1.6 * sine(2*phase-0.12)
		a.curl += 0.025 * sine(2*phase-0.2)
		p.arm(s, a)
	}
	p.stand()
}

// wave lifts the right hand, elbow first, waves it three times and lets it fall.
func wave(p poser, time float32) {
	raised := func(lag float32) float32 { return ease(lag, 0.5+lag, time) * ease(2.3+lag, 1.7+lag, time) }
	waving := func(lag float32) float32 {
		return sine((time-0.42-lag)/0.46) * ease(0.3, 0.55, time) * ease(1.95, 1.65, time)
	}
	body, up := raised(0), raised(0.03)
	p.trunk(vec{0.014 * body, standingDrop - 0.002*body, 0},
		euler(1, 0, 1.2*body),
		euler(-0.5-1.5*body, -5*body, -3.5*body+0.5*waving(0.05)),
		euler(-2*raised(0.08), -2*body, 5*raised(0.08)))
	a := relaxedArm
	a.raise += 3 * body
	p.arm(left, a)
	a = relaxedArm
	p.arm(right, armPose{
		shrug: mix(a.shrug, 12, up),
		reach: 4 * up,
		swing: mix(a.swing, 38, body),
		raise: mix(a.raise, 72, up) + 3*waving(-0.03),
		turn:  mix(a.turn, 42, up),
		elbow: mix(a.elbow, 82, ease(0, 0.38, time)*ease(2.38, 1.9, time)) + 19*waving(0),
		twist: mix(a.twist, -28, up),
		flex:  mix(a.flex, -8, raised(0.1)) + 22*up*(1-up),
		tilt:  17 * waving(0.06),
		curl:  mix(a.curl, 0.02, raised(0.08)),
	})
	p.stand()
}

// jump crouches with its arms back, springs, falls under gravity, and lands on its toes.
func jump(p poser, time float32) {
	const (
		takeOff, touchDown = 0.55, 1.05
		tiptoe, gravity    = 0.046, 9.81 // The hips' height at those times.
		speed              = gravity * (touchDown - takeOff) / 2
		moment             = 0.01
	)
	flight := max(0, gravity/2*(time-takeOff)*(touchDown-time))
	height := tiptoe + flight
	if flight == 0 {
		height = curve{
			{0, standingDrop}, {0.34, -0.25}, {takeOff, tiptoe}, {takeOff + moment, tiptoe + speed*moment},
			{touchDown - moment, tiptoe + speed*moment}, {touchDown, tiptoe}, {1.22, -0.21}, {1.56, standingDrop},
		}.at(time)
	}
	lean := curve{{0, 0}, {0.33, 38}, {0.56, 4}, {0.72, -3}, {1.03, 8}, {1.25, 30}, {1.58, 0}}.at(time)
	back := curve{{0, 0}, {0.33, -0.11}, {0.56, 0.01}, {1.03, 0}, {1.23, -0.085}, {1.58, 0}}.at(time)
	p.trunk(vec{0, height, back}, pitch(1+0.75*lean), pitch(-0.5+1.1*lean),
		pitch(curve{{0, 0}, {0.3, 14}, {0.6, -12}, {0.85, -4}, {1.1, 8}, {1.3, 16}, {1.6, 0}}.at(time)))

	a := relaxedArm
	a.swing = curve{{0, a.swing}, {0.3, -42}, {0.62, 118}, {0.78, 128}, {1.05, 52}, {1.24, 48}, {1.5, -6}, {1.6, a.swing}}.at(time)
	a.raise = curve{{0, a.raise}, {0.3, 15}, {0.5, 16}, {0.8, 32}, {1.05, 38}, {1.3, 18}, {1.6, a.raise}}.at(time)
	a.shrug = curve{{0, a.shrug}, {0.42, 2}, {0.72, 16}, {1.05, 6}, {1.26, -3}, {1.6, a.shrug}}.at(time)
	a.elbow = curve{{0, a.elbow}, {0.12, 24}, {0.36, 12}, {0.56, 42}, {0.78, 24}, {1.05, 30}, {1.3, 46}, {1.6, a.elbow}}.at(time)
	a.curl = curve{{0, a.curl}, {0.36, 0.6}, {0.7, 0.08}, {1.1, 0.12}, {1.3, 0.4}, {1.6, a.curl}}.at(time)

	tip := curve{{0.43, 0}, {takeOff, 42}, {0.63, 52}, {0.85, 42}, {0.98, 44}, {touchDown, 40}, {1.15, 0}}.at(time)
	f := planted(standingFoot, standingSplay, tip)
	tuck := ease(takeOff+0.03, 0.82, time) * ease(touchDown, 0.82, time)
	f.ankle = f.ankle.Add(vec{0, flight + 0.17*tuck, -0.07 * tuck})
	f.bend *= ease(0.2, 0, flight)
	for _, s := range sides {
		p.arm(s, a)
		p.leg(s, f)
	}
}

func (r *rig) blinkClip() *skeleton.Clip {
	return r.faceClip("blink", morphTrack(blinkMorph, curve{{0.4, 0}, {0.5, 1}, {0.55, 1}, {0.72, 0}}))
}

func (r *rig) smileClip() *skeleton.Clip {
	return r.faceClip("smile",
		morphTrack(smileMorph, curve{{0, 0}, {0.5, 1}, {2.2, 1}, {faceTime, 0}}),
		morphTrack(jawMorph, curve{{0.2, 0}, {0.7, 0.45}, {1.6, 0.3}, {2.4, 0}}))
}

func (r *rig) faceClip(name string, tracks ...skeleton.Track) *skeleton.Clip {
	return &skeleton.Clip{Name: name, Skeleton: r.skeleton, Duration: faceTime, Tracks: tracks}
}

func morphTrack(morph int, weight curve) skeleton.Track {
	track := skeleton.Track{Target: morph, Channel: skeleton.MorphWeight, Times: keyTimes(faceTime)}
	for _, time := range track.Times {
		track.Values = append(track.Values, weight.at(time))
	}
	return track
}
