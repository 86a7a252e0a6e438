package residency

import (
	"fmt"
	"math"
	"slices"

	"github.com/sinew/sinew/internal/centering"
	"github.com/sinew/sinew/internal/mirror"
	"github.com/sinew/sinew/skeleton"
)

// A Source says where a clip's keys come from: a clip or a stream, perhaps mirrored, less some root motion.
type Source struct {
	Keys    *skeleton.Clip
	Stream  *Stream
	Mirror  *mirror.Mirror // Unless nil, the clip is moved to its skeleton and mirrored.
	Removed RootMotion
	Rig     *skeleton.Skeleton // That on which the clip is centered, if it is.

	packed *packedCopy // If not nil, Keys has no tracks of its own.
}

// A Stream is a sinew.Stream.
type Stream struct {
	Name     string
	Duration float64
	Load     func() (*skeleton.Clip, error)
}

// A RootMotion is the travel of one joint along some axes. The zero value is none.
type RootMotion struct {
	Root string
	Axes skeleton.Axes
	// Centered takes out a smooth path beneath the joint instead; see package centering.
	Centered bool
}

// Sources returns a source for each clip.
func Sources(clips []*skeleton.Clip) (sources []Source) {
	for _, clip := range clips {
		sources = append(sources, Source{Keys: clip})
	}
	return sources
}

// Without returns the source less some root motion, whose root is named as in a rig's skeleton.
func (s Source) Without(motion RootMotion, rig *skeleton.Skeleton) Source {
	s.Removed = motion
	if motion.Axes == 0 || motion.Centered || s.Keys == nil {
		return s
	}
	root, err := rig.Find(motion.Root)
	if err != nil {
		return s
	}
	if own := slices.Index(s.Keys.Skeleton.Match(rig).Joints, root); own >= 0 {
		s.Removed.Root = s.Keys.Skeleton.UniqueName(own)
	}
	return s
}

// Load returns a valid clip. It may run on any goroutine, but with released keys not while the tables change.
func (s Source) Load() (*skeleton.Clip, error) {
	clip := s.Keys
	if s.packed != nil {
		clip = s.packed.unpack(clip)
	}
	if s.Stream != nil {
		var err error
		clip, err = s.Stream.load()
		if err != nil {
			return nil, fmt.Errorf("loading clip %q: %w", s.Stream.Name, err)
		}
	}
	if s.Mirror != nil {
		clip, _ = clip.Bind(s.Mirror.Skeleton())
		clip = s.Mirror.Clip(clip)
	}
	if s.Removed.Centered {
		clip, _ = clip.Bind(s.Rig)
		if hips, err := s.Rig.Find(s.Removed.Root); err == nil {
			clip = centering.Center(clip, hips).Clip
		}
	} else if s.Removed.Axes != 0 {
		root, _ := clip.Skeleton.Find(s.Removed.Root) // A clip without that joint has none of its motion.
		clip = clip.InPlace(root, s.Removed.Axes)
	}
	return clip, nil
}

func (s *Stream) load() (*skeleton.Clip, error) {
	clip, err := s.Load()
	if err == nil {
		err = clip.Validate()
	}
	if err == nil && math.Abs(clip.Duration-s.Duration) > 1e-3 {
		err = fmt.Errorf("it lasts %v s, but its stream says %v s", clip.Duration, s.Duration)
	}
	return clip, err
}
