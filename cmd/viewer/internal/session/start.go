package session

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/internal/names"
)

// A Start is what a command line asks of the files that it opens. A zero field changes nothing.
type Start struct {
	Clip, Compare, Joint  string
	Time                  *float64 // It pauses there.
	Hide                  []string // Names, or patterns such as "*Sword*".
	Overlays              []string
	View, Pose            string
	InPlace, NoSunkenTint bool
	ShowSource            bool
	Crowd                 int
}

// Begin applies a start to the open library. It returns every name that is not there.
func (s *Session) Begin(start Start) (err error) {
	find := func(kind, name string, candidates []string) string {
		i, miss := names.Find(kind, name, candidates)
		if err = errors.Join(err, miss); miss != nil {
			return ""
		}
		return candidates[i]
	}
	l := s.Library
	if start.Clip != "" {
		s.Timeline.Play(find("clip", start.Clip, l.ClipNames))
	}
	if chosen := s.Clip; start.ShowSource {
		s.Mapper.Show(true)
		if s.Stage.Source.Retarget() == nil || start.Clip != "" && s.Clip != chosen {
			err = errors.Join(err, fmt.Errorf("the clip %q was not retargeted, so it has no source; give the character, and then the file with the clip", chosen))
		}
	}
	if start.Compare != "" {
		s.Compare = find("clip", start.Compare, l.ClipNames)
	}
	for _, pattern := range start.Hide {
		matches := slices.DeleteFunc(slices.Clone(l.MeshNames), func(name string) bool {
			match, _ := path.Match(pattern, name) // What is no pattern may still be a name.
			return !match
		})
		if len(matches) == 0 || slices.Contains(l.MeshNames, pattern) {
			matches = []string{find("mesh", pattern, l.MeshNames)}
		}
		for _, name := range matches {
			scene.Switch(&s.Hidden, name, true)
		}
	}
	if s.InPlace = s.InPlace || start.InPlace; start.Pose != "" {
		s.Pose = start.Pose
	}
	s.NoSunkenTint = s.NoSunkenTint || start.NoSunkenTint
	if start.Time != nil {
		s.Time, s.Paused = *start.Time, true
		s.Crowds.SkipAhead(max(s.Time, 0))
	}
	if start.Crowd > 0 {
		if start.Clip != "" {
			s.CrowdClip = s.Clip
		} else if l.BuiltIn && start.Crowd > 1 {
			s.Clip = "wave"
		}
		s.Crowds.Gather(start.Crowd)
	}
	if start.View != "" {
		s.View.SetView(start.View)
	}
	if start.Joint != "" {
		joint, miss := l.Model.Skeleton.Find(start.Joint)
		if err = errors.Join(err, miss); miss == nil {
			s.Joint = l.JointNames[joint]
		}
	}
	for _, overlay := range start.Overlays {
		scene.Switch(&s.Overlays, overlay, true)
	}
	return err
}
