package session

import (
	"math"
	"slices"

	"github.com/sinew/sinew/skeleton"
)

// Keys returns the clip that is chosen, or nil.
func (s *Session) Keys() *skeleton.Clip { return s.cast.keys(s.Clip, false) }

// Length returns the timeline's in seconds: enough for the clip, its fade, the second take and each layer.
func (s *Session) Length() (length float64) {
	duration := func(name string) float64 {
		if clip := s.cast.keys(name, false); clip != nil {
			return clip.Duration
		}
		return 0
	}
	if length = duration(s.Clip); s.Library.Clip(s.Fade.To) >= 0 {
		length = float64(s.Fade.Start) + max(float64(s.Fade.Duration), duration(s.Fade.To))
	}
	for _, layer := range s.Layers {
		length = max(length, duration(layer.Clip))
	}
	return max(length, duration(s.Compare))
}

// Span returns the part of the timeline that plays.
func (s *Session) Span() (from, to float64) {
	length := s.Length()
	from, to = max(s.Range[0], 0), min(s.Range[1], length)
	if s.Range[1] == 0 {
		to = length
	}
	if from >= to {
		return 0, length
	}
	return from, to
}

func (s *Session) advance(seconds float64) {
	from, to := s.Span()
	switch s.Time += seconds; {
	case s.Time >= from && s.Time <= to || to == from:
	case s.Once:
		s.Time, s.Paused = min(max(s.Time, from), to), true
	default:
		s.Time -= (to - from) * math.Floor((s.Time-from)/(to-from))
	}
}

// Play plays a clip from its start.
func (s *Session) Play(clip string) {
	s.StopGraph()
	s.Clip, s.Time, s.Range, s.Pose, s.Paused = clip, 0, [2]float64{}, Animated, false
}

// TogglePause pauses or plays. What has played once starts again.
func (s *Session) TogglePause() {
	if from, to := s.Span(); s.Paused && s.Once && s.Speed > 0 && s.Time >= to {
		s.Time = from
	} else if s.Paused && s.Once && s.Speed < 0 && s.Time <= from {
		s.Time = to
	}
	s.Paused = !s.Paused
}

// Seek pauses at the frame that is nearest a time.
func (s *Session) Seek(seconds float64) {
	rate := s.Rate()
	s.Time, s.Paused, s.Pose = min(max(math.Round(seconds*rate)/rate, 0), s.Length()), true, Animated
}

// Step pauses some frames on or back, and goes round at the ends of what plays.
func (s *Session) Step(frames int) {
	from, to := s.Span()
	first, last := s.FrameAt(from), s.FrameAt(to)
	count := last - first + 1
	s.Seek(float64(first+((s.FrameAt(s.Time)+frames-first)%count+count)%count) / s.Rate())
}

// StepKey pauses at the next key, or with a direction of -1 at the one before.
func (s *Session) StepKey(direction int) {
	times := s.KeyTimes()
	i, on := slices.BinarySearch(times, float32(s.Time))
	if on || direction < 0 {
		i += direction
	}
	if i >= 0 && i < len(times) {
		s.Time, s.Paused = float64(times[i]), true
	}
}

// FrameAt returns the number of the frame that is nearest a time, from 0.
func (s *Session) FrameAt(seconds float64) int { return int(math.Round(seconds * s.Rate())) }

// marks are what the timeline shows of one clip and joint.
type marks struct {
	clip  *skeleton.Clip
	joint int
	rate  float64
	times []float32
}

// Rate returns the frames in a second: the clip's, if its keys show one, and else 30.
func (s *Session) Rate() float64 { return s.currentMarks().rate }

// KeyTimes returns the times of the selected joint's keys in order, or with no selection the whole clip's.
func (s *Session) KeyTimes() []float32 { return s.currentMarks().times }

func (s *Session) currentMarks() *marks {
	clip, joint := s.Keys(), s.Selected()
	if m := &s.marks; m.clip == clip && m.joint == joint && m.rate > 0 {
		return m
	}
	s.marks = marks{clip: clip, joint: joint, rate: 30}
	if clip != nil {
		s.marks.times = keyTimes(clip.Tracks)
		if s.marks.rate = guessRate(s.marks.times); joint >= 0 {
			s.marks.times = keyTimes(s.Curves())
		}
	}
	return &s.marks
}

// Curves returns the clip's tracks of the selected joint, and of the morphs that it carries.
func (s *Session) Curves() (tracks []skeleton.Track) {
	clip, joint := s.Keys(), s.Selected()
	if clip == nil {
		return nil
	}
	for _, track := range clip.Tracks {
		target := track.Target
		if track.Channel == skeleton.MorphWeight {
			target = clip.Skeleton.Morphs[target].Joint
		}
		if target == joint {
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
