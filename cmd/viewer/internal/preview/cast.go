package preview

import (
	"fmt"
	"slices"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/crowd"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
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
	c = &cast{layers: []sinew.Layer{sinew.Body}}
	if c.rig, err = svc.Add(l.Model, options...); err != nil {
		return nil, err
	}
	err = c.adopt(svc, l)
	for i := 1; i <= scene.MaxLayers && err == nil; i++ {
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

// adopt takes a library whose model the rig has.
func (c *cast) adopt(svc *sinew.Service, l *library.Library) (err error) {
	c.Library, c.packed, c.inPlace = l, map[*skeleton.Clip]*sinew.Clip{}, map[*skeleton.Clip]*skeleton.Clip{}
	// A new model leaves the rig's clips in their old order, but those of one name are in the model's.
	namesakes := map[string][]*sinew.Clip{}
	for _, clip := range c.rig.Clips() {
		namesakes[clip.Name()] = append(namesakes[clip.Name()], clip)
	}
	for _, keys := range l.Model.Clips {
		c.packed[keys], namesakes[keys.Name] = namesakes[keys.Name][0], namesakes[keys.Name][1:]
	}
	c.troupe, err = crowd.NewTroupe(svc, c.rig, l)
	return err
}

// replace gives the cast a new version of its library, under its living characters.
func (c *cast) replace(svc *sinew.Service, l *library.Library) error {
	if err := c.rig.Replace(l.Model); err != nil {
		return err
	}
	return c.adopt(svc, l)
}

// suitsCrowdsOf reports whether a crowd of another version of the library would stand and play as the cast's do.
func (c *cast) suitsCrowdsOf(l *library.Library) bool {
	sameRoot := func(before, now *skeleton.Clip) bool { return c.RootOf(before) == l.RootOf(now) }
	return c.extras == c && len(l.Model.Levels) == 0 && c.Box == l.Box && slices.EqualFunc(c.Model.Clips, l.Model.Clips, sameRoot) &&
		slices.Equal(c.ClipNames, l.ClipNames) && slices.Equal(c.JointNames, l.JointNames) && slices.Equal(c.MeshNames, l.MeshNames)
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
	clip := c.Keys(name)
	if clip == nil || !inPlace || c.Root < 0 {
		return clip
	}
	if c.inPlace[clip] == nil {
		packed, err := c.troupe.InPlace(c.packed[clip])
		if err != nil {
			return clip
		}
		c.inPlace[clip] = clip.InPlace(c.RootOf(clip), skeleton.AxisX|skeleton.AxisZ)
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

// A service is the animation service, and the libraries that are in it.
type service struct {
	svc     *sinew.Service
	cast    *cast
	guests  map[string]*cast // By path, once they have loaded.
	waiting bool             // For clips to be packed.
}

// castOf returns the cast of a zone's model, or nil until that has loaded.
func (s *service) castOf(zone *scene.Zone) *cast {
	if zone.Model == "" {
		return s.cast
	}
	return s.guests[zone.Model]
}
