package bake

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

var jointChannels = []skeleton.Channel{skeleton.Translation, skeleton.Rotation, skeleton.Scale}

// A property is what one track animates.
type property struct {
	target  int
	channel skeleton.Channel
}

func propertyOf(track *skeleton.Track) property { return property{track.Target, track.Channel} }

// valueOf returns one channel of a transform, as a track would give it.
func valueOf(t skeleton.Transform, channel skeleton.Channel) mgl32.Vec4 {
	switch channel {
	case skeleton.Translation:
		return t.Translation.Vec4(0)
	case skeleton.Rotation:
		return t.Rotation.V.Vec4(t.Rotation.W)
	}
	return t.Scale.Vec4(0)
}

func quatOf(v mgl32.Vec4) mgl32.Quat { return mgl32.Quat{V: v.Vec3(), W: v[3]} }

// alike reports whether two values of a channel differ by no more than rounding.
func alike(channel skeleton.Channel, a, b mgl32.Vec4) bool {
	const rounding = 2e-6
	if channel == skeleton.Rotation && a.Dot(b) < 0 {
		b = b.Mul(-1)
	}
	return a.Sub(b).Len() <= rounding*max(a.Len(), b.Len())
}

// holdsStill reports whether a track has one value throughout.
func holdsStill(track *skeleton.Track) bool {
	first := track.Key(0)
	for key, time := range track.Times[1:] {
		// A cubic track may leave a key and come back to it.
		if between := (3*track.Times[key] + time) / 4; !alike(track.Channel, first, track.Key(key+1)) ||
			track.Interpolation == skeleton.CubicSpline && !alike(track.Channel, first, track.Sample(float64(between))) {
			return false
		}
	}
	return true
}

func constantTrack(p property, value mgl32.Vec4) skeleton.Track {
	return skeleton.Track{Target: p.target, Channel: p.channel, Times: []float32{0}, Values: value[:p.channel.Width()]}
}

// pins returns a constant track for each channel in which some locals differ from a skeleton's rest pose.
func pins(s *skeleton.Skeleton, locals []skeleton.Transform) (tracks []skeleton.Track) {
	for j, joint := range s.Joints {
		for _, channel := range jointChannels {
			if value := valueOf(locals[j], channel); !alike(channel, value, valueOf(joint.Rest, channel)) {
				tracks = append(tracks, constantTrack(property{j, channel}, value))
			}
		}
	}
	return tracks
}

// pinned returns a clip on a skeleton, with the pins whose channels it leaves unkeyed.
func pinned(clip *skeleton.Clip, s *skeleton.Skeleton, pins []skeleton.Track) *skeleton.Clip {
	keyed := map[property]bool{}
	for i := range clip.Tracks {
		keyed[propertyOf(&clip.Tracks[i])] = true
	}
	result := *clip
	result.Skeleton, result.Tracks = s, slices.Clone(clip.Tracks)
	for _, pin := range pins {
		if !keyed[propertyOf(&pin)] {
			result.Tracks = append(result.Tracks, pin)
		}
	}
	return &result
}

// trimmed returns the part of a clip between two times, moved to start at 0.
func trimmed(clip *skeleton.Clip, from, to float64) *skeleton.Clip {
	result := &skeleton.Clip{Name: clip.Name, Skeleton: clip.Skeleton, Duration: to - from}
	for _, track := range clip.Tracks {
		// glTF has no keys before 0, though some files do.
		if from > 0 || to < clip.Duration || track.Times[0] < 0 {
			track = trimmedTrack(&track, from, to)
		}
		result.Tracks = append(result.Tracks, track)
	}
	for _, event := range clip.Events {
		// One with a length keeps the part that is inside, and is dropped if it only touches an end.
		start, end := max(event.Time, from), min(event.Time+event.Length, to)
		if start < end || start == end && event.Length == 0 {
			if start != event.Time || end != event.Time+event.Length {
				event.Length = end - start
			}
			event.Time = start - from
			result.Events = append(result.Events, event)
		}
	}
	for _, curve := range clip.Curves {
		if from > 0 || to < clip.Duration {
			track := trimmedTrack(&skeleton.Track{Channel: skeleton.MorphWeight, Interpolation: curve.Interpolation, Times: curve.Times, Values: curve.Values}, from, to)
			curve.Times, curve.Values = track.Times, track.Values
		}
		result.Curves = append(result.Curves, curve)
	}
	return result
}

func trimmedTrack(track *skeleton.Track, from, to float64) skeleton.Track {
	result := skeleton.Track{Target: track.Target, Channel: track.Channel, Interpolation: track.Interpolation}
	width, parts := track.Channel.Width(), 1
	if track.Interpolation == skeleton.CubicSpline {
		parts = 3
	}
	cut := func(time float64) {
		value := track.Sample(time)
		result.Times = append(result.Times, float32(time-from))
		if parts == 1 {
			result.Values = append(result.Values, value[:width]...)
			return
		}
		in, value, out := splitCubic(track, time)
		result.Values = append(result.Values, slices.Concat(in[:width], value[:width], out[:width])...)
	}
	cut(from)
	for key, time := range track.Times {
		// Of the two keys of a cut at the end, the first is still needed.
		if cuts := key+1 < len(track.Times) && track.Times[key+1] == time; time > float32(from) && (time < float32(to) || time == float32(to) && cuts) {
			result.Times = append(result.Times, float32(float64(time)-from))
			result.Values = append(result.Values, track.Values[key*parts*width:][:parts*width]...)
			// A cubic track holds still outside its keys, whatever tangents they have there.
			if values := result.Values[len(result.Values)-parts*width:]; parts == 3 && key == 0 {
				clear(values[:width])
			}
			if parts == 3 && key == len(track.Times)-1 {
				clear(result.Values[len(result.Values)-width:])
			}
		}
	}
	if float32(to) > float32(from) {
		cut(to)
	}
	if parts == 3 && track.Channel == skeleton.Rotation {
		return withUnitEnds(result)
	}
	return result
}

// withUnitEnds mends a cubic rotation that was cut between keys, where its curve is shorter than glTF lets a key be.
// Giving that key unit length would bend the curve, so the piece next to it is followed with more keys.
func withUnitEnds(track skeleton.Track) skeleton.Track {
	const pieces, allowed = 8, 1e-3
	last := len(track.Times) - 1
	isShort := func(key int) bool { return mgl32.Abs(mgl32.Vec4(track.Values[12*key+4:]).Len()-1) > allowed }
	refines := func(piece int) bool {
		return piece >= 0 && piece < last && track.Times[piece] < track.Times[piece+1] && (piece == 0 && isShort(0) || piece == last-1 && isShort(last))
	}
	result := track
	result.Times, result.Values = nil, nil
	add := func(time float32, in, value, out mgl32.Vec4, unitIn, unitOut bool) {
		size := max(value.Len(), mgl32.MinNormal)
		ofUnit := func(tangent mgl32.Vec4) mgl32.Vec4 {
			return tangent.Sub(value.Mul(value.Dot(tangent) / (size * size))).Mul(1 / size)
		}
		if unitIn {
			in = ofUnit(in)
		}
		if unitOut {
			out = ofUnit(out)
		}
		if unitIn || unitOut {
			value = value.Mul(1 / size)
		}
		result.Times, result.Values = append(result.Times, time), append(result.Values, slices.Concat(in[:], value[:], out[:])...)
	}
	if !refines(0) && !refines(last-1) {
		return track
	}
	for key, time := range track.Times {
		stored := track.Values[12*key:]
		add(time, mgl32.Vec4(stored), mgl32.Vec4(stored[4:]), mgl32.Vec4(stored[8:]), refines(key-1), refines(key))
		for step := float32(1); step < pieces && refines(key); step++ {
			between := time + (track.Times[key+1]-time)*step/pieces
			in, value, out := splitCubic(&track, float64(between))
			add(between, in, value, out, true, true)
		}
	}
	return result
}

// splitCubic returns the key that can be put into a cubic track at a time without changing its curve.
func splitCubic(track *skeleton.Track, time float64) (in, value, out mgl32.Vec4) {
	width, last := track.Channel.Width(), len(track.Times)-1
	stored := func(key, part int) (v mgl32.Vec4) {
		copy(v[:], track.Values[(3*key+part)*width:][:width])
		return v
	}
	next, onKey := slices.BinarySearch(track.Times, float32(time))
	switch {
	case onKey:
		if next > 0 {
			in = stored(next, 0)
		}
		if next < last {
			out = stored(next, 2)
		}
		return in, stored(next, 1), out
	case next == 0 || next > last:
		return in, stored(min(next, last), 1), out
	}
	// De Casteljau's construction, on the Bézier form of the interval.
	span := track.Times[next] - track.Times[next-1]
	f := (float32(time) - track.Times[next-1]) / span
	mix := func(a, b mgl32.Vec4) mgl32.Vec4 { return a.Add(b.Sub(a).Mul(f)) }
	a, d := stored(next-1, 1), stored(next, 1)
	b, c := a.Add(stored(next-1, 2).Mul(span/3)), d.Sub(stored(next, 0).Mul(span/3))
	before, after := mix(mix(a, b), mix(b, c)), mix(mix(b, c), mix(c, d))
	slope := after.Sub(before).Mul(3 / span)
	return slope, mix(before, after), slope
}

// frameTimes returns when to sample a clip so that nothing in it is lost: at
// its keys, just before its cuts, and 30 times a second or more in between.
func frameTimes(clip *skeleton.Clip) []float32 {
	const (
		instant    = 1e-4 // Seconds.
		mostFilled = 100_000
	)
	keys := []float32{0, float32(clip.Duration)}
	for i := range clip.Tracks {
		track := &clip.Tracks[i]
		if track.Channel == skeleton.MorphWeight || holdsStill(track) {
			continue
		}
		for key, time := range track.Times {
			keys = append(keys, time)
			if key > 0 && (track.Interpolation == skeleton.Step || time == track.Times[key-1]) {
				keys = append(keys, time-2*instant)
			}
		}
		slices.Sort(keys)
		keys = slices.Compact(keys)
	}
	gap := max(1.01/30, clip.Duration/mostFilled)
	times := []float32{0}
	for _, key := range keys {
		last := times[len(times)-1]
		if key-last < instant || key > float32(clip.Duration) {
			continue
		}
		steps := int(math.Ceil(float64(key-last) / gap))
		for step := 1; step < steps; step++ {
			times = append(times, last+(key-last)*float32(step)/float32(steps))
		}
		times = append(times, key)
	}
	return times
}
