package skeleton

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// splitYaw returns the root's rotation without its yaw, and that yaw as the x of a translation.
func (r *rootTracks) splitYaw() (rest, yaw Track) {
	source := r.rotation
	s := yawSplitter{source: source, undoStart: toQuat(source.Sample(0)).Conjugate(), up: localAxis(r.toModel, mgl32.Vec3{0, 1, 0})}
	s.findFlips()
	for key, time := range source.Times {
		s.reach(time, toQuat(source.Key(key)), 0)
	}
	rest = Track{Target: source.Target, Channel: Rotation}
	if source.Interpolation == Step {
		rest.Interpolation, yaw.Interpolation = Step, Step
	}
	for _, key := range s.keys {
		rest.Times = append(rest.Times, key.time)
		rest.Values = append(rest.Values, key.rest.V[0], key.rest.V[1], key.rest.V[2], key.rest.W)
		yaw.Values = append(yaw.Values, key.yaw, 0, 0)
	}
	yaw.Times = rest.Times
	return rest, yaw
}

// A yawSplitter parts rotation keys into a yaw and the rest. The two do not
// interpolate as their product does, so it adds keys until they agree.
type yawSplitter struct {
	source    *Track
	undoStart mgl32.Quat
	up        mgl32.Vec3
	flips     []flip // In order of time.
	keys      []yawKey
}

type yawKey struct {
	time, yaw float32
	rest      mgl32.Quat
}

// reach adds a key, and as many before it as it needs.
func (s *yawSplitter) reach(time float32, rotation mgl32.Quat, depth int) {
	const deepest = 8
	if len(s.keys) == 0 {
		s.keys = append(s.keys, s.split(time, rotation, 0))
		return
	}
	previous := s.keys[len(s.keys)-1]
	key, middle := s.split(time, rotation, previous.yaw), (previous.time+time)/2
	divisible := s.source.Interpolation != Step && depth < deepest && previous.time < middle && middle < time
	if divisible && !s.agrees(previous, key) {
		s.reach(middle, toQuat(s.source.Sample(float64(middle))), depth+1)
		s.reach(time, rotation, depth+1)
		return
	}
	s.keys = append(s.keys, key)
}

// split parts a rotation, with its yaw in the turn nearest to a previous yaw.
func (s *yawSplitter) split(time float32, rotation mgl32.Quat, previous float32) yawKey {
	yaw := s.measure(time, rotation, previous).yaw
	i, _ := slices.BinarySearchFunc(s.flips, time, func(f flip, time float32) int { return cmp.Compare(f.to.time, time) })
	if i < len(s.flips) && s.flips[i].from.time < time {
		from, to := s.flips[i].from, s.flips[i].to
		yaw = nearestTurn(float64(from.yaw+(to.yaw-from.yaw)*(time-from.time)/(to.time-from.time)), previous)
	}
	return yawKey{time, yaw, unit(mgl32.QuatRotate(-yaw, s.up).Mul(rotation))}
}

// An attitude is how the root has turned since time 0: a twist about up, and a tilt.
type attitude struct {
	time, yaw float32
	tilt      float32 // The squared sine of half the angle: 0 upright, and 1 upside down.
}

const (
	upright  = 0.03 // A tilt of 20 degrees.
	inverted = 0.75 // One of 120.
)

// measure returns a rotation's attitude. Inverted, it has no twist to speak of, and keeps the previous yaw.
func (s *yawSplitter) measure(time float32, rotation mgl32.Quat, previous float32) attitude {
	turn := rotation.Mul(s.undoStart)
	sin, cos := turn.V.Dot(s.up), turn.W
	a := attitude{time, previous, 1 - sin*sin - cos*cos}
	if a.tilt < inverted {
		a.yaw = nearestTurn(2*math.Atan2(float64(sin), float64(cos)), previous)
	}
	return a
}

// nearestTurn returns an angle, give or take whole turns, as near as it can be to another.
func nearestTurn(angle float64, near float32) float32 {
	return near + float32(math.Remainder(angle-float64(near), 2*math.Pi))
}

// A flip is a span in which the root goes upside down, as in a somersault. On
// the way there the least lean reads as a wide swing of the twist, so the yaw
// goes evenly from one end of the span to the other instead.
type flip struct{ from, to attitude }

// findFlips widens each inverted span in both directions, for as long as the root is coming upright.
func (s *yawSplitter) findFlips() {
	path := s.attitudes()
	for i, done := 0, 0; i < len(path); i++ {
		if path[i].tilt < inverted {
			continue
		}
		within := func(at, next int) bool {
			return path[at].tilt >= inverted || path[at].tilt > upright && path[next].tilt < path[at].tilt
		}
		first := i
		for first > done && within(first, first-1) {
			first--
		}
		for i+1 < len(path) && within(i, i+1) {
			i++
		}
		f := flip{path[first], path[i]}
		if f.to.tilt >= inverted { // The clip ends upside down.
			f.to.yaw = f.from.yaw
		}
		s.flips, done = append(s.flips, f), i
	}
}

// attitudes measures the root at its keys, and between them about every 10 degrees.
func (s *yawSplitter) attitudes() (path []attitude) {
	var yaw float32
	add := func(time float32, rotation mgl32.Vec4) {
		a := s.measure(time, toQuat(rotation), yaw)
		path, yaw = append(path, a), a.yaw
	}
	t := s.source
	add(t.Times[0], t.Key(0))
	for key := 1; key < len(t.Times); key++ {
		from, to := t.Times[key-1], t.Times[key]
		if t.Interpolation != Step && from < to {
			steps := int(12 * math.Acos(float64(min(1, mgl32.Abs(t.Key(key-1).Dot(t.Key(key)))))))
			for step := 1; step < steps; step++ {
				time := from + (to-from)*float32(step)/float32(steps)
				add(time, t.Sample(float64(time)))
			}
		}
		add(to, t.Key(key))
	}
	return path
}

func (s *yawSplitter) agrees(from, to yawKey) bool {
	const tolerance = 4e-5 // Half of an angle.
	for _, f := range [...]float32{0.25, 0.5, 0.75} {
		joined := mgl32.QuatRotate(from.yaw+f*(to.yaw-from.yaw), s.up).Mul(Slerp(from.rest, to.rest, f))
		want := toQuat(s.source.Sample(float64(from.time) + float64(f*(to.time-from.time))))
		if joined.Mul(want.Conjugate()).V.Len() > tolerance {
			return false
		}
	}
	return true
}
