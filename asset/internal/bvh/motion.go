package bvh

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/skeleton"
)

// readMotion returns the clip, or nil if there are no frames.
func (r *reader) readMotion() (*skeleton.Clip, error) {
	if r.accept("") || r.width == 0 {
		return nil, nil
	}
	if r.keyword() != "FRAMES" {
		return nil, r.unexpected(`"Frames:"`)
	}
	stated, err := r.number()
	if err != nil {
		return nil, err
	}
	if word := r.keyword(); word != "FRAMETIME" && (word != "FRAME" || r.keyword() != "TIME") {
		return nil, r.unexpected(`"Frame Time:"`)
	}
	frameTime, err := r.number()
	if err != nil {
		return nil, err
	}
	frames, err := r.countFrames(stated)
	if err != nil || frames == 0 {
		return nil, err
	}
	if frames > 1 {
		frameTime = r.checkFrameTime(frameTime)
	}
	duration := float64(frames-1) * frameTime
	if frames > 1 && !(frameTime > 0 && duration < math.MaxFloat32) {
		return nil, r.unexpected("a frame time in seconds, above 0")
	}
	clip := &skeleton.Clip{Skeleton: r.skeleton, Duration: math.Abs(duration)}
	if clip.Tracks, err = r.newTracks(frames, frameTime); err != nil {
		return nil, err
	}
	for range frames {
		if err := r.readFrame(clip.Tracks); err != nil {
			return nil, err
		}
	}
	r.unfold(clip.Tracks)
	return clip, nil
}

// checkFrameTime returns the seconds between frames, for which people sometimes type the frames in a second.
func (r *reader) checkFrameTime(stated float64) float64 {
	const slowest, ntsc = 10, 0.002
	if stated >= slowest && math.Abs(stated-math.Round(stated)) < ntsc*stated {
		r.Warnf("line %d: the Frame Time of %v is read as frames per second; write it in seconds, as %.7f", r.line(r.start), stated, 1/stated)
		return 1 / stated
	}
	if stated > 1 {
		r.Warnf("line %d: the Frame Time is %v seconds; if that is a rate or milliseconds, write it in seconds", r.line(r.start), stated)
	}
	return stated
}

// unfold adds the offsets to the positions, in a file that counts them from there. It
// shows by most bones' positions being 0 throughout, which would fold the skeleton to a point.
func (r *reader) unfold(tracks []skeleton.Track) {
	isZero := func(track *skeleton.Track) bool {
		return !slices.ContainsFunc(track.Values, func(value float32) bool { return value != 0 })
	}
	var positions []*skeleton.Track
	var bones, folded int
	for i := range tracks {
		track, joint := &tracks[i], r.skeleton.Joints[tracks[i].Target]
		switch {
		case track.Channel != skeleton.Translation || joint.Rest.Translation == mgl32.Vec3{}:
		case joint.Parent >= 0:
			positions, bones = append(positions, track), bones+1
			if isZero(track) {
				folded++
			}
		case isZero(track): // A root that moves does so in the world.
			positions = append(positions, track)
		}
	}
	if 2*folded <= bones {
		return
	}
	r.Warnf("the positions of %d joints are 0 in every frame, so positions are taken to count from each joint's OFFSET", folded)
	for _, track := range positions {
		offset := r.skeleton.Joints[track.Target].Rest.Translation
		for axis := range offset {
			for i := axis; i < len(track.Values) && slices.Contains(r.channels[track.Target], channel{skeleton.Translation, axis}); i += 3 {
				track.Values[i] += offset[axis]
			}
		}
	}
}

// countFrames looks ahead, since the count that a file states is often wrong.
// Frames laid out other than one to a line are believed only if that count
// bears them out, or else a missing number would shift all that follow.
func (r *reader) countFrames(stated float64) (int, error) {
	ahead := r.scanner
	var numbers int
	var row, odd struct{ start, numbers int } // The current line, and the first that is not one frame.
	for ahead.word() != nil {
		if ahead.firstOfRow || numbers == 0 {
			if odd.numbers == 0 && row.numbers != r.width {
				odd = row
			}
			row.start, row.numbers = ahead.start, 0
		}
		numbers++
		row.numbers++
	}
	if odd.numbers == 0 && (row.numbers > r.width || numbers < r.width) {
		odd = row
	}
	frames := numbers / r.width
	switch {
	case float64(numbers) == stated*float64(r.width) && (odd.numbers == 0 || odd.start == r.firstWord()):
	case odd.numbers != 0:
		r.start = odd.start
		return 0, fmt.Errorf("the frame has %d numbers, but the joints have %d channels", odd.numbers, r.width)
	case numbers%r.width != 0:
		r.Warnf("line %d: the last frame is cut short and is left out, which leaves %d of %.0f", r.line(row.start), frames, stated)
	default:
		r.Warnf("the file says that it has %v frames, but has %d", stated, frames)
	}
	return frames, nil
}

// firstWord returns where the next word starts.
func (r *reader) firstWord() int {
	ahead := r.scanner
	ahead.word()
	return ahead.start
}

// newTracks returns an empty track for each property that has a channel, joint by joint.
func (r *reader) newTracks(frames int, frameTime float64) ([]skeleton.Track, error) {
	var tracks []skeleton.Track
	for joint, channels := range r.channels {
		for _, property := range []skeleton.Channel{skeleton.Translation, skeleton.Rotation, skeleton.Scale} {
			if slices.ContainsFunc(channels, func(c channel) bool { return c.property == property }) {
				tracks = append(tracks, skeleton.Track{Target: joint, Channel: property})
			}
		}
	}
	if err := errors.Join(r.AddKeys(frames, len(tracks)), r.Reserve(frames, 16*len(tracks)+4)); err != nil {
		return nil, err
	}
	times := make([]float32, frames)
	for frame := range times {
		times[frame] = float32(float64(frame) * frameTime)
	}
	for i := range tracks {
		tracks[i].Times, tracks[i].Values = times, make([]float32, 0, frames*tracks[i].Channel.Width())
	}
	return tracks, nil
}

// readFrame adds a key to every track.
func (r *reader) readFrame(tracks []skeleton.Track) error {
	var local skeleton.Transform
	for i := range tracks {
		track := &tracks[i]
		if i == 0 || track.Target != tracks[i-1].Target {
			var err error
			if local, err = r.readLocal(track.Target); err != nil {
				return err
			}
		}
		switch track.Channel {
		case skeleton.Translation:
			track.Values = append(track.Values, local.Translation[:]...)
		case skeleton.Scale:
			track.Values = append(track.Values, local.Scale[:]...)
		default:
			q := local.Rotation.V.Vec4(local.Rotation.W)
			// An angle that wraps from 180 to -180 flips the sign, which not every tool allows for.
			if n := len(track.Values); n > 0 && q.Dot(mgl32.Vec4(track.Values[n-4:])) < 0 {
				q = q.Mul(-1)
			}
			track.Values = append(track.Values, q[:]...)
		}
	}
	return nil
}

// readLocal reads one joint's numbers. Positions replace its offset, and rotations multiply in the order written.
func (r *reader) readLocal(joint int) (skeleton.Transform, error) {
	local, rotation := r.skeleton.Joints[joint].Rest, mgl64.QuatIdent()
	for _, c := range r.channels[joint] {
		number, err := r.number()
		if err != nil {
			return local, err
		}
		switch c.property {
		case skeleton.Translation:
			local.Translation[c.axis] = float32(number)
		case skeleton.Scale:
			local.Scale[c.axis] = float32(number)
		default:
			var turn mgl64.Quat
			turn.V[c.axis], turn.W = math.Sincos(number * math.Pi / 360)
			rotation = rotation.Mul(turn)
		}
	}
	local.Rotation = mgl32.Quat{W: float32(rotation.W), V: mgl32.Vec3{float32(rotation.V[0]), float32(rotation.V[1]), float32(rotation.V[2])}}
	return local, nil
}
