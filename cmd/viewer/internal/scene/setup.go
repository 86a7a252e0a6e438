package scene

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/sinew/sinew/bake"
)

// A Setup is the part of a scene whose changes can be undone. The rest only says what is being looked at.
type Setup struct {
	Fade        Fade                  `json:"fade,omitzero"`
	Layers      []Layer               `json:"layers,omitempty"`
	Morphs      map[string]float32    `json:"morphs,omitempty"`
	Expressions map[string]float32    `json:"expressions,omitempty"`
	NoSprings   bool                  `json:"noSprings,omitempty"` // The model's springs do not swing.
	Proportions map[string]Proportion `json:"proportions,omitempty"`
	Offsets     []bake.JointOffset    `json:"offsets,omitempty"` // They lie over whatever the first take plays.
	Targets     []Target              `json:"targets,omitempty"`
	Hidden      []string              `json:"hidden,omitempty"`
	Crowd       int                   `json:"crowd,omitempty"` // How many characters there are, with the one at the origin.
	CrowdClip   string                `json:"crowdClip,omitempty"`
}

// Clone returns a copy that shares no memory.
func (s *Setup) Clone() Setup {
	c := *s
	c.Layers, c.Targets, c.Hidden = slices.Clone(s.Layers), slices.Clone(s.Targets), slices.Clone(s.Hidden)
	c.Offsets = slices.Clone(s.Offsets)
	c.Morphs, c.Expressions, c.Proportions = maps.Clone(s.Morphs), maps.Clone(s.Expressions), maps.Clone(s.Proportions)
	return c
}

// Difference names the first part in which two setups differ, as in "the targets", or returns "".
func (s *Setup) Difference(other *Setup) string {
	for field, a := range reflect.ValueOf(s).Elem().Fields() {
		b := reflect.ValueOf(other).Elem().FieldByIndex(field.Index)
		if kind := a.Kind(); (kind == reflect.Slice || kind == reflect.Map) && a.Len()+b.Len() == 0 {
			continue
		}
		if !reflect.DeepEqual(a.Interface(), b.Interface()) {
			return "the " + cmp.Or(partNames[field.Name], strings.ToLower(field.Name))
		}
	}
	return ""
}

var partNames = map[string]string{"NoSprings": "springs", "Offsets": "pose", "Hidden": "meshes", "CrowdClip": "crowd's clip"}

// RenameClip makes all that names a clip name another.
func (s *Scene) RenameClip(from, to string) {
	uses := []*string{&s.Clip, &s.Compare, &s.Fade.To, &s.CrowdClip}
	for i := range s.Layers {
		uses = append(uses, &s.Layers[i].Clip)
	}
	for _, use := range uses {
		if *use == from {
			*use = to
		}
	}
}
