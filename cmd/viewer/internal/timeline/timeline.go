// Package timeline is the viewer's clock: what plays, for how long, and where its frames and keys are.
package timeline

import (
	"math"
	"slices"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/skeleton"
)

// A Timeline plays the scene's clips.
type Timeline struct {
	*state.State
	marks marks
}

// Keys returns the clip that is chosen, or nil.
func (t *Timeline) Keys() *skeleton.Clip { return t.Library.Keys(t.Clip) }

// Length returns the timeline's in seconds: enough for the clip, its fade, the second take and each layer.
func (t *Timeline) Length() (length float64) {
	duration := func(name string) float64 {
		if clip := t.Library.Keys(name); clip != nil {
			return clip.Duration
		}
		return 0
	}
	if length = duration(t.Clip); t.Library.Clip(t.Fade.To) >= 0 {
		length = float64(t.Fade.Start) + max(float64(t.Fade.Duration), duration(t.Fade.To))
	}
	for _, layer := range t.Layers {
		length = max(length, duration(layer.Clip))
	}
	return max(length, duration(t.Compare))
}

// Span returns the part of the timeline that plays.
func (t *Timeline) Span() (from, to float64) {
	length := t.Length()
	from, to = max(t.Range[0], 0), min(t.Range[1], length)
	if t.Range[1] == 0 {
		to = length
	}
	if from >= to {
		return 0, length
	}
	return from, to
}

// Advance plays on by some seconds, or below 0 back.
func (t *Timeline) Advance(seconds float64) {
	from, to := t.Span()
	switch t.Time += seconds; {
	case t.Time >= from && t.Time <= to || to == from:
	case t.Once:
		t.Time, t.Paused = min(max(t.Time, from), to), true
	default:
		t.Time -= (to - from) * math.Floor((t.Time-from)/(to-from))
	}
}

// Play plays a clip from its start, in place of any graph.
func (t *Timeline) Play(clip string) {
	t.Graph = ""
	t.Clip, t.Time, t.Range, t.Pose, t.Paused = clip, 0, [2]float64{}, scene.Animated, false
}

// TogglePause pauses or plays. What has played once starts again.
func (t *Timeline) TogglePause() {
	if from, to := t.Span(); t.Paused && t.Once && t.Speed > 0 && t.Time >= to {
		t.Time = from
	} else if t.Paused && t.Once && t.Speed < 0 && t.Time <= from {
		t.Time = to
	}
	t.Paused = !t.Paused
}

// Seek pauses at the frame that is nearest a time.
func (t *Timeline) Seek(seconds float64) {
	rate := t.Rate()
	t.Time, t.Paused, t.Pose = min(max(math.Round(seconds*rate)/rate, 0), t.Length()), true, scene.Animated
}

// Step pauses some frames on or back, and goes round at the ends of what plays.
func (t *Timeline) Step(frames int) {
	from, to := t.Span()
	first, last := t.FrameAt(from), t.FrameAt(to)
	count := last - first + 1
	t.Seek(float64(first+((t.FrameAt(t.Time)+frames-first)%count+count)%count) / t.Rate())
}

// StepKey pauses at the next key, or with a direction of -1 at the one before.
func (t *Timeline) StepKey(direction int) {
	times := t.KeyTimes()
	i, on := slices.BinarySearch(times, float32(t.Time))
	if on || direction < 0 {
		i += direction
	}
	if i >= 0 && i < len(times) {
		t.Time, t.Paused = float64(times[i]), true
	}
}

// FrameAt returns the number of the frame that is nearest a time, from 0.
func (t *Timeline) FrameAt(seconds float64) int { return int(math.Round(seconds * t.Rate())) }

// marks are what the timeline shows of one clip and joint.
type marks struct {
	clip  *skeleton.Clip
	joint int
	rate  float64
	times []float32
}

// Rate returns the frames in a second: the clip's, if its keys show one, and else 30.
func (t *Timeline) Rate() float64 { return t.currentMarks().rate }

// KeyTimes returns the times of the selected joint's keys in order, or with no selection the whole clip's.
func (t *Timeline) KeyTimes() []float32 { return t.currentMarks().times }

func (t *Timeline) currentMarks() *marks {
	clip, joint := t.Keys(), t.Selected()
	if m := &t.marks; m.clip == clip && m.joint == joint && m.rate > 0 {
		return m
	}
	t.marks = marks{clip: clip, joint: joint, rate: 30}
	if clip != nil {
		t.marks.times = keyTimes(clip.Tracks)
		if t.marks.rate = guessRate(t.marks.times); joint >= 0 {
			t.marks.times = keyTimes(t.Curves(clip))
		}
	}
	return &t.marks
}

// Curves returns a clip's tracks of the selected joint, and of the morphs that it carries. With no selection, it returns those of all morphs.
func (t *Timeline) Curves(clip *skeleton.Clip) (tracks []skeleton.Track) {
	joint := t.Selected()
	if clip == nil {
		return nil
	}
	for _, track := range clip.Tracks {
		target := track.Target
		if track.Channel == skeleton.MorphWeight {
			target = clip.Skeleton.Morphs[target].Joint
		}
		if target == joint || joint < 0 && track.Channel == skeleton.MorphWeight {
			tracks = append(tracks, track)
		}
	}
	return tracks
}

func keyTimes(tracks []skeleton.Track) (times []float32) {
	var last []float32
	for _, track := range tracks {
		if !slices.Equal(track.Times, last) {
			times, last = append(times, track.Times...), track.Times
		}
	}
	slices.Sort(times)
	return slices.Compact(times)
}

// RateOf returns the frames in a second of a clip, if its keys show that, and else 30.
func RateOf(clip *skeleton.Clip) float64 { return guessRate(keyTimes(clip.Tracks)) }

// guessRate returns the first of the usual rates on whose frames all but a few keys lie.
func guessRate(times []float32) float64 {
	for _, rate := range []float64{30, 24, 25, 60, 50, 48, 100, 120, 240} {
		astray := 0
		for _, t := range times {
			if frame := float64(t) * rate; math.Abs(frame-math.Round(frame)) > 0.1 {
				astray++
			}
		}
		if astray <= len(times)/10 {
			return rate
		}
	}
	return 30
}

// AddLayer adds a layer that plays the chosen clip on the selected joint and those below it.
func (t *Timeline) AddLayer() {
	if len(t.Layers) < scene.MaxLayers {
		t.Layers = append(t.Layers, scene.Layer{Clip: t.Clip, Weight: 1, Mask: t.Joint})
	}
}

// FadeTo cross-fades to a clip, late in the chosen one. With no name there is no fade.
func (t *Timeline) FadeTo(clip string) {
	switch keys := t.Keys(); {
	case clip == "" || keys == nil:
		t.Fade = scene.Fade{}
	case t.Fade.To == "":
		t.Fade = scene.Fade{To: clip, Start: float32(0.75 * keys.Duration), Duration: 0.3}
		t.InPlace = true // Each clip travels from the origin, so the fade would slide back there.
	default:
		t.Fade.To = clip
	}
}
