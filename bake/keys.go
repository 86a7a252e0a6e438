package bake

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// mapKeys returns a copy of a clip with every track changed, and every curve as if it were a morph's track with a target of -1.
func mapKeys(clip *skeleton.Clip, change func(skeleton.Track) skeleton.Track) *skeleton.Clip {
	result := *clip
	result.Tracks, result.Curves, result.Events = slices.Clone(clip.Tracks), slices.Clone(clip.Curves), slices.Clone(clip.Events)
	for i, track := range result.Tracks {
		result.Tracks[i] = change(track)
	}
	for i, curve := range result.Curves {
		track := change(skeleton.Track{Target: -1, Channel: skeleton.MorphWeight, Interpolation: curve.Interpolation, Times: curve.Times, Values: curve.Values})
		result.Curves[i].Interpolation, result.Curves[i].Times, result.Curves[i].Values = track.Interpolation, track.Times, track.Values
	}
	return &result
}

func sameTrack(a, b skeleton.Track) bool {
	return propertyOf(&a) == propertyOf(&b) && a.Interpolation == b.Interpolation && slices.Equal(a.Times, b.Times) && slices.Equal(a.Values, b.Values)
}

// orSame returns the clip before an edit if the edit changed nothing.
func orSame(before, after *skeleton.Clip) *skeleton.Clip {
	sameCurve := func(a, b skeleton.Curve) bool {
		return a.Name == b.Name && a.Interpolation == b.Interpolation && slices.Equal(a.Times, b.Times) && slices.Equal(a.Values, b.Values)
	}
	if before.Duration == after.Duration && slices.Equal(before.Events, after.Events) &&
		slices.EqualFunc(before.Tracks, after.Tracks, sameTrack) && slices.EqualFunc(before.Curves, after.Curves, sameCurve) {
		return before
	}
	return after
}

// withTracks returns a copy of a clip in which some tracks replace those of the same properties, or are added.
func withTracks(clip *skeleton.Clip, tracks ...skeleton.Track) *skeleton.Clip {
	result := *clip
	result.Tracks = slices.Clone(clip.Tracks)
	for _, track := range tracks {
		if i := slices.IndexFunc(result.Tracks, func(old skeleton.Track) bool { return propertyOf(&old) == propertyOf(&track) }); i >= 0 {
			result.Tracks[i] = track
		} else {
			result.Tracks = append(result.Tracks, track)
		}
	}
	return &result
}

// linearTrack returns the track that has a value at each of some times.
func linearTrack(p property, times []float32, value func(key int) mgl32.Vec4) skeleton.Track {
	width := p.channel.Width()
	track := skeleton.Track{Target: p.target, Channel: p.channel, Times: times, Values: make([]float32, 0, width*len(times))}
	var last mgl32.Vec4
	for key := range times {
		v := value(key)
		if p.channel == skeleton.Rotation && v.Dot(last) < 0 { // Not every tool turns the short way between keys of opposite sign.
			v = v.Mul(-1)
		}
		track.Values, last = append(track.Values, v[:width]...), v
	}
	return track
}

// filledIn returns a linear track from 0 to an end that has another's keys, and more where they are over a gap apart.
func filledIn(track *skeleton.Track, end float32, gap float64) skeleton.Track {
	const mostKeys = 100_000
	gap = max(1.01*gap, float64(end)/mostKeys)
	times, values := []float32{0}, []mgl32.Vec4{track.Sample(0)}
	reach := func(time float32, value mgl32.Vec4) {
		last := times[len(times)-1]
		steps := int(math.Ceil(float64(time-last) / gap))
		for step := 1; step < steps; step++ {
			between := last + (time-last)*float32(step)/float32(steps)
			times, values = append(times, between), append(values, track.Sample(float64(between)))
		}
		times, values = append(times, time), append(values, value)
	}
	for key, time := range track.Times {
		if time > 0 && time < end {
			reach(time, track.Key(key))
		}
	}
	reach(end, track.Sample(float64(end)))
	return linearTrack(propertyOf(track), times, func(key int) mgl32.Vec4 { return values[key] })
}

// mapValues returns a track whose values v have become linear(v) + offset. Mapping the keys so maps the whole curve.
func mapValues(track skeleton.Track, linear func(mgl32.Vec4) mgl32.Vec4, offset mgl32.Vec4) skeleton.Track {
	width := track.Channel.Width()
	track.Values = slices.Clone(track.Values)
	for i := range len(track.Values) / width {
		var v mgl32.Vec4
		copy(v[:], track.Values[i*width:][:width])
		v = linear(v)
		if isTangent := track.Interpolation == skeleton.CubicSpline && i%3 != 1; !isTangent {
			v = v.Add(offset)
		}
		copy(track.Values[i*width:], v[:width])
	}
	return track
}

func vecOf(q mgl32.Quat) mgl32.Vec4 { return q.V.Vec4(q.W) }

// jointKeys are what a clip does to one joint.
type jointKeys struct {
	joint  int
	rest   skeleton.Transform
	tracks [3]*skeleton.Track // By channel; nil where it rests.
}

func keysOf(clip *skeleton.Clip, joint int) jointKeys {
	k := jointKeys{joint: joint, rest: clip.Skeleton.Joints[joint].Rest}
	for i := range clip.Tracks {
		if track := &clip.Tracks[i]; track.Target == joint && movesJoint(*track) {
			k.tracks[track.Channel] = track
		}
	}
	return k
}

// track returns a channel's track, which is a constant where the joint rests.
func (k jointKeys) track(channel skeleton.Channel) skeleton.Track {
	if k.tracks[channel] != nil {
		return *k.tracks[channel]
	}
	return constantTrack(property{k.joint, channel}, valueOf(k.rest, channel))
}

func (k jointKeys) moves() bool {
	return slices.ContainsFunc(k.tracks[:], func(track *skeleton.Track) bool { return track != nil && !holdsStill(track) })
}

func (k jointKeys) at(time float32) skeleton.Transform {
	local := k.rest
	if track := k.tracks[skeleton.Translation]; track != nil {
		local.Translation = track.Sample(float64(time)).Vec3()
	}
	if track := k.tracks[skeleton.Rotation]; track != nil {
		local.Rotation = quatOf(track.Sample(float64(time)))
	}
	if track := k.tracks[skeleton.Scale]; track != nil {
		local.Scale = track.Sample(float64(time)).Vec3()
	}
	return local
}

// moved returns the tracks that change when the joint is moved rigidly in its parent's space.
func (k jointKeys) moved(by mgl32.Mat4) (tracks []skeleton.Track) {
	turn := space.Rotation(by)
	if old := k.track(skeleton.Translation); !space.IsIdentity(by, 0) {
		tracks = append(tracks, mapValues(old, by.Mat3().Mat4().Mul4x1, space.Position(by).Vec4(0)))
	}
	if turn.V.Len() > 1e-7 {
		tracks = append(tracks, mapValues(k.track(skeleton.Rotation), func(v mgl32.Vec4) mgl32.Vec4 { return vecOf(turn.Mul(quatOf(v))) }, mgl32.Vec4{}))
	}
	return tracks
}

// fitted returns the tracks that must change for the joint to move as a function says. They have keys at
// some times, and between them where that is needed. Reach is how far off its translation may be.
func (k jointKeys) fitted(times []float32, reach float32, exact func(time float32) skeleton.Transform) (tracks []skeleton.Track) {
	const angle, deepest = 2e-5, 4
	near := func(channel skeleton.Channel, a, b skeleton.Transform) bool {
		if channel == skeleton.Rotation {
			return space.Angle(a.Rotation, b.Rotation) <= angle
		}
		return a.Translation.Sub(b.Translation).Len() <= reach
	}
	keys, locals := times[:1:1], []skeleton.Transform{exact(times[0])}
	var add func(time float32, local skeleton.Transform, depth int)
	add = func(time float32, local skeleton.Transform, depth int) {
		const shortest = 1e-3 // Seconds. What jumps in less is a cut.
		if from, last := keys[len(keys)-1], locals[len(keys)-1]; depth < deepest && time-from > shortest {
			middle := exact((from + time) / 2)
			blend := skeleton.Transform{Translation: last.Translation.Add(local.Translation).Mul(0.5), Rotation: skeleton.Slerp(last.Rotation, local.Rotation, 0.5)}
			if !near(skeleton.Translation, middle, blend) || !near(skeleton.Rotation, middle, blend) {
				add((from+time)/2, middle, depth+1)
				add(time, local, depth+1)
				return
			}
		}
		keys, locals = append(keys, time), append(locals, local)
	}
	for _, time := range times[1:] {
		add(time, exact(time), 0)
	}
	for _, channel := range jointChannels[:2] {
		for key, time := range keys {
			if !near(channel, locals[key], k.at(time)) {
				tracks = append(tracks, linearTrack(property{k.joint, channel}, keys, func(key int) mgl32.Vec4 { return valueOf(locals[key], channel) }))
				break
			}
		}
	}
	return tracks
}

// chainKeys are what a clip does to a line of joints, from the highest.
type chainKeys []jointKeys

// chainOf returns the keys of a joint and its ancestors. Those of -1 are none.
func chainOf(clip *skeleton.Clip, joint int) (chain chainKeys) {
	for _, j := range clip.Skeleton.Chain(nil, joint) {
		chain = append(chain, keysOf(clip, j))
	}
	return chain
}

// at returns the last joint's matrix.
func (c chainKeys) at(time float32) mgl32.Mat4 {
	matrix := mgl32.Ident4()
	for _, k := range c {
		matrix = matrix.Mul4(k.at(time).Matrix())
	}
	return matrix
}

// times returns when to sample the joints so that nothing is lost.
func (c chainKeys) times(duration float64) []float32 {
	clip := skeleton.Clip{Duration: duration}
	for _, k := range c {
		for _, track := range k.tracks {
			if track != nil {
				clip.Tracks = append(clip.Tracks, *track)
			}
		}
	}
	times := frameTimes(&clip)
	times[len(times)-1] = float32(duration) // The last key may lie a hair before it.
	return times
}
