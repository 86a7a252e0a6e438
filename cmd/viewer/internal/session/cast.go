package session

import (
	"fmt"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/crowd"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/skeleton"
)

// A cast is a library in the service.
type cast struct {
	*library.Library
	rig     *sinew.Rig
	troupe  *crowd.Troupe
	layers  []sinew.Layer                     // The body's, and one for each that a scene may have.
	packed  map[*skeleton.Clip]*sinew.Clip    // The service's form of each clip, and of each in place.
	inPlace map[*skeleton.Clip]*skeleton.Clip // Each is made when first played.
	extras  *cast                             // What its crowds are made of, once there has been one.
}

func newCast(svc *sinew.Service, l *library.Library, options ...sinew.RigOption) (c *cast, err error) {
	c = &cast{Library: l, layers: []sinew.Layer{sinew.Body}, packed: map[*skeleton.Clip]*sinew.Clip{}, inPlace: map[*skeleton.Clip]*skeleton.Clip{}}
	if c.rig, err = svc.Add(l.Model, options...); err != nil {
		return nil, err
	}
	for i, clip := range c.rig.Clips() {
		c.packed[l.Model.Clips[i]] = clip
	}
	c.troupe, err = crowd.NewTroupe(svc, c.rig, l)
	for i := 1; i <= MaxLayers && err == nil; i++ {
		var layer sinew.Layer
		layer, err = c.rig.AddLayer(fmt.Sprint("viewer ", i), sinew.Override)
		c.layers = append(c.layers, layer)
	}
	if err != nil {
		c.rig.Remove()
		return nil, err
	}
	return c, nil
}

// forCrowds returns the cast with levels of detail, if its model has any. Takes never have them, so they show the file as it is.
func (c *cast) forCrowds(svc *sinew.Service) (_ *cast, err error) {
	if c.extras != nil {
		return c.extras, nil
	}
	c.extras = c
	if l := c.WithLevels(); len(l.Model.Levels) > 0 {
		if c.extras, err = newCast(svc, l, sinew.Levels()); err != nil {
			c.extras, err = c, fmt.Errorf("the crowd has no levels of detail: %w", err)
		}
	}
	return c.extras, err
}

// keys returns the clip with a name, or nil.
func (c *cast) keys(name string, inPlace bool) *skeleton.Clip {
	i := c.Clip(name)
	if i < 0 {
		return nil
	}
	clip := c.Model.Clips[i]
	if !inPlace || c.Root < 0 {
		return clip
	}
	if c.inPlace[clip] == nil {
		packed, err := c.troupe.InPlace(c.packed[clip])
		if err != nil {
			return clip
		}
		c.inPlace[clip] = clip.InPlace(c.Root, skeleton.AxisX|skeleton.AxisZ)
		c.packed[c.inPlace[clip]] = packed
	}
	return c.inPlace[clip]
}

// clips returns those of some names that there are, or with none all that suit a crowd.
func (c *cast) clips(names ...string) (clips []*sinew.Clip) {
	for _, name := range names {
		if keys := c.keys(name, false); keys != nil {
			clips = append(clips, c.packed[keys])
		}
	}
	if len(clips) == 0 {
		return c.troupe.Clips()
	}
	return clips
}

// dismiss removes a cast, which may be nil, and its characters.
func (s *Session) dismiss(c *cast) {
	if c != nil {
		s.crowds.drop(func(g *group) bool { return g.cast == c })
		c.rig.Remove()
		if c.extras != nil && c.extras != c {
			c.extras.rig.Remove()
		}
	}
}

// guest returns the cast of a zone's model, or nil until that has loaded.
func (s *Session) guest(path string) *cast {
	if path == "" {
		return s.cast
	}
	if _, asked := s.guests[path]; !asked {
		s.guests[path] = nil
		s.invite(path)
		s.watch()
	}
	return s.guests[path]
}

func (s *Session) invite(path string) {
	s.start(func() func() {
		l, err := s.reader.Read([]string{path})
		return func() {
			var c *cast
			if err == nil {
				c, err = newCast(s.svc, l)
			}
			if s.Report(err); err == nil {
				s.dismiss(s.guests[path])
				s.guests[path], s.stale = c, true
				s.watch()
				for _, problem := range l.Problems {
					s.Report(problem)
				}
			}
		}
	})
}

// ZoneLibrary returns the library of a zone's model, or nil until that has loaded.
func (s *Session) ZoneLibrary(zone *Zone) *library.Library {
	if c := s.guest(zone.Model); c != nil {
		return c.Library
	}
	return nil
}
