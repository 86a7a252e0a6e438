// Package centering parts a clip into a smooth path over the ground and the body's motion about that path.
//
// Takes start anywhere and face any way, and their hips sway with each step. Once centered, every
// frame of every take stands over the origin and faces as the rest pose does, so any may follow any other.
package centering

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// A Place is a point of the ground and a heading. A point is Z + iX, so a turn about +Y is a product.
type Place struct {
	At  complex128
	Yaw float64 // It counts whole turns.
}

// Then returns where a second place is, which is given from this one.
func (p Place) Then(next Place) Place {
	return Place{p.At + next.At*cmplx.Rect(1, p.Yaw), p.Yaw + next.Yaw}
}

// Inverse returns where the origin is, as seen from the place.
func (p Place) Inverse() Place { return Place{-p.At * cmplx.Rect(1, -p.Yaw), -p.Yaw} }

// Level returns the point of the ground under a point.
func Level(v posemath.Vec3) complex128 { return complex(float64(v.Z), float64(v.X)) }

// Point is the reverse of [Level].
func Point(at complex128) posemath.Vec3 {
	return posemath.Vec3{X: float32(imag(at)), Z: float32(real(at))}
}

// A Take is a clip that has been centered.
type Take struct {
	Clip *skeleton.Clip
	// Loops says that it ends in the pose in which it starts.
	Loops bool

	path []Place // At even steps through the clip, from the origin.
}

// These are the standard deviations of the smoothing, in seconds. The hips turn to and fro by more than they sway.
const placeSmoothing, headingSmoothing = 0.15, 0.25

// Center returns a valid clip with all its travel taken out of the hips, and with the joints above those at rest.
// Branches that move beside the hips, as the feet of a rig made for IK do, keep their places about the body.
func Center(clip *skeleton.Clip, hips int) *Take {
	above := clip.Skeleton.Chain(nil, hips)
	carried := append([]int{hips}, movingBeside(clip, above)...)
	centered, moving := *clip, *clip
	centered.Tracks, moving.Tracks = nil, nil
	steps := max(1, int(math.Round(30*clip.Duration)))
	for _, track := range clip.Tracks {
		places := track.Channel == skeleton.Translation || track.Channel == skeleton.Rotation
		if places && (slices.Contains(above, track.Target) || slices.Contains(carried, track.Target)) {
			moving.Tracks, steps = append(moving.Tracks, track), max(steps, min(len(track.Times)-1, int(240*clip.Duration)))
		} else {
			centered.Tracks = append(centered.Tracks, track)
		}
	}
	// Keyed scales stay in their tracks, so these matrices have those of the rest pose.
	rest := NewSampler(&skeleton.Clip{Skeleton: clip.Skeleton}, hips)
	fromRest, _ := rest.At(0)[hips].Inverse()
	sampler, step := NewSampler(&moving, hips), clip.Duration/float64(steps)
	poses, path := make([]posemath.Affine, steps+1), make([]Place, steps+1)
	for i := range poses {
		poses[i] = sampler.At(float64(i) * step)[hips]
		turn, last := poses[i].Mul(&fromRest), path[max(i-1, 0)].Yaw
		yaw := math.Atan2(float64(turn.Z.X-turn.X.Z), float64(turn.X.X+turn.Z.Z))
		path[i] = Place{Level(poses[i].Origin), last + math.Remainder(yaw-last, 2*math.Pi)}
	}
	t := &Take{Clip: &centered}
	t.Loops = clip.Duration > 0 && endsAsItStarts(centered.Tracks) && alike(seenFrom(path[0], &poses[0]), seenFrom(path[steps], &poses[steps]))
	t.path = smooth(path, step, t.Loops)

	t.addTracks(hips, poses)
	for _, joint := range carried[1:] {
		sampler = NewSampler(&moving, joint)
		for i := range poses {
			poses[i] = sampler.At(float64(i) * step)[joint]
		}
		t.addTracks(joint, poses)
	}
	start := t.path[0].Inverse()
	for i := range t.path {
		t.path[i] = start.Then(t.path[i])
	}
	return t
}

// movingBeside returns the first joint of each branch that leaves a chain before its end, and in which a translation changes.
func movingBeside(clip *skeleton.Clip, above []int) (branches []int) {
	for i := range clip.Tracks {
		track := &clip.Tracks[i]
		if track.Channel != skeleton.Translation {
			continue
		}
		chain, shared := clip.Skeleton.Chain(nil, track.Target), 0
		for shared < min(len(chain), len(above)) && chain[shared] == above[shared] {
			shared++
		}
		if shared < min(len(chain), len(above)) && !slices.Contains(branches, chain[shared]) && changes(track) {
			branches = append(branches, chain[shared])
		}
	}
	return branches
}

func changes(track *skeleton.Track) bool {
	first := track.Key(0)
	for key := range track.Times {
		if track.Key(key).Sub(first).Len() > sameWithin*first.Len() {
			return true
		}
	}
	return false
}

// addTracks keys a joint whose parent is at rest, given its matrix at each place of the path.
func (t *Take) addTracks(joint int, poses []posemath.Affine) {
	s, toParent := t.Clip.Skeleton, posemath.Identity
	if parent := s.Joints[joint].Parent; parent >= 0 {
		toParent, _ = NewSampler(&skeleton.Clip{Skeleton: s}, parent).At(0)[parent].Inverse()
	}
	times, scale := t.times(), s.Joints[joint].Rest.Scale
	translation := skeleton.Track{Target: joint, Channel: skeleton.Translation, Times: times}
	rotation := skeleton.Track{Target: joint, Channel: skeleton.Rotation, Times: times}
	for i := range poses {
		model := seenFrom(t.path[i], &poses[i])
		local := toParent.Mul(&model)
		q := posemath.Rotation(local.X.Times(scale[0]), local.Y.Times(scale[1]), local.Z.Times(scale[2]))
		if !(q.Dot(q) > 0) { // The joint has no size.
			q = posemath.Quat{W: 1}
		}
		translation.Values = append(translation.Values, local.Origin.X, local.Origin.Y, local.Origin.Z)
		rotation.Values = append(rotation.Values, q.X, q.Y, q.Z, q.W)
	}
	t.Clip.Tracks = append(t.Clip.Tracks, translation, rotation)
}

func (t *Take) times() []float32 {
	times := make([]float32, len(t.path))
	for i := range times {
		times[i] = float32(t.Clip.Duration * float64(i) / float64(len(times)-1))
	}
	return times
}

// seenFrom returns a matrix in the space of a place.
func seenFrom(p Place, m *posemath.Affine) posemath.Affine {
	p = p.Inverse()
	front := cmplx.Rect(1, p.Yaw)
	to := posemath.Affine{X: Point(front * 1i), Y: posemath.Vec3{Y: 1}, Z: Point(front), Origin: Point(p.At)}
	return to.Mul(m)
}

// sameWithin is how nearly the ends of a loop agree, as a share of a value's size.
const sameWithin = 2e-3

func alike(a, b posemath.Affine) bool {
	near := func(a, b posemath.Vec3) bool { return a.Sub(b).Len() <= sameWithin*a.Len() }
	return near(a.X, b.X) && near(a.Y, b.Y) && near(a.Origin, b.Origin)
}

func endsAsItStarts(tracks []skeleton.Track) bool {
	return !slices.ContainsFunc(tracks, func(t skeleton.Track) bool {
		first, last := t.Key(0), t.Key(len(t.Times)-1)
		return t.Channel == skeleton.Rotation && min(first.Sub(last).Len(), first.Add(last).Len()) > sameWithin
	})
}

// smooth fits a line to the places around each, with Gaussian weights. Unlike their mean, that does not slow down at the ends.
func smooth(path []Place, step float64, loops bool) []Place {
	if step == 0 {
		return path
	}
	count, reach := len(path), min(int(3*headingSmoothing/step)+1, 1000)
	first := 0
	if loops {
		pass := path[count-1].Then(path[0].Inverse())
		for range reach {
			path = append(path, pass.Then(path[len(path)-count+1]))
		}
		for ; first < reach; first++ {
			path = slices.Insert(path, 0, pass.Inverse().Then(path[count-2]))
		}
	}
	fit := func(deviation float64, value func(Place) complex128, set func(*Place, complex128), to []Place) {
		weights := make([]float64, 2*reach+1)
		for k := range weights {
			x := float64(k-reach) * step / deviation
			weights[k] = math.Exp(-x * x / 2)
		}
		for i := range to {
			var n, x, xx float64
			var y, xy complex128
			for k := max(-reach, -first-i); k <= reach && first+i+k < len(path); k++ {
				w, at, v := weights[k+reach], float64(k), value(path[first+i+k])
				n, x, xx, y, xy = n+w, x+w*at, xx+w*at*at, y+complex(w, 0)*v, xy+complex(w*at, 0)*v
			}
			k := 1 / (n*xx - x*x)
			set(&to[i], complex(k*xx, 0)*y-complex(k*x, 0)*xy)
		}
	}
	smoothed := make([]Place, count)
	fit(placeSmoothing, func(p Place) complex128 { return p.At }, func(p *Place, v complex128) { p.At = v }, smoothed)
	fit(headingSmoothing, func(p Place) complex128 { return complex(p.Yaw, 0) }, func(p *Place, v complex128) { p.Yaw = real(v) }, smoothed)
	return smoothed
}

// At returns the place at a time from 0 on. Past its end a loop starts again, and another take goes straight on as it was going.
func (t *Take) At(time float64) Place {
	duration, end := t.Clip.Duration, t.path[len(t.path)-1]
	switch {
	case duration == 0:
		return Place{}
	case time > duration && t.Loops:
		return end.Then(t.At(time - duration))
	case time > duration:
		span := min(duration, 0.1)
		return Place{end.At + (end.At-t.At(duration-span).At)*complex((time-duration)/span, 0), end.Yaw}
	}
	position := max(0, time) / duration * float64(len(t.path)-1)
	i := min(int(position), len(t.path)-2)
	from, to, share := t.path[i], t.path[i+1], position-float64(i)
	return Place{from.At + (to.At-from.At)*complex(share, 0), from.Yaw + (to.Yaw-from.Yaw)*share}
}

// Motion returns the path as root motion.
func (t *Take) Motion() *skeleton.Motion {
	translation := skeleton.Track{Channel: skeleton.Translation, Times: t.times()}
	rotation := skeleton.Track{Channel: skeleton.Rotation, Times: translation.Times}
	for _, p := range t.path {
		at, turn := Point(p.At), mgl32.QuatRotate(float32(p.Yaw), mgl32.Vec3{0, 1, 0})
		translation.Values, rotation.Values = append(translation.Values, at.X, 0, at.Z), append(rotation.Values, 0, turn.V[1], 0, turn.W)
	}
	path := skeleton.Clip{
		Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}},
		Duration: t.Clip.Duration, Tracks: []skeleton.Track{translation, rotation},
	}
	return path.Motion(0, skeleton.GroundAxes)
}

// WithoutKeys returns the take with a clip that has only its name and its duration, to keep once it has been measured.
func (t *Take) WithoutKeys() *Take {
	return &Take{&skeleton.Clip{Name: t.Clip.Name, Duration: t.Clip.Duration}, t.Loops, t.path}
}
