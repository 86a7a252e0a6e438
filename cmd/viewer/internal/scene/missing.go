package scene

import (
	"maps"
	"slices"

	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/internal/names"
)

// clipNames returns each place where the scene names a clip of its own files.
func (s *File) clipNames() []*string {
	places := []*string{&s.Clip, &s.Compare, &s.Fade.To, &s.CrowdClip}
	for i := range s.Layers {
		places = append(places, &s.Layers[i].Clip)
	}
	zones := s.Zones
	if s.Preview != nil {
		zones = append(slices.Clip(zones), s.Preview.Zone)
	}
	for _, zone := range zones {
		for i := 0; zone.Model == "" && i < len(zone.Clips); i++ {
			places = append(places, &zone.Clips[i])
		}
	}
	return places
}

// MigrateClipNames replaces the names that only release 1 gave a library's clips.
func (s *File) MigrateClipNames(l *library.Library) {
	current := l.FormerClipNames()
	for _, name := range s.clipNames() {
		if now, known := current[*name]; known && l.Clip(*name) < 0 {
			*name = now
		}
	}
}

// MissingFrom returns a warning for each name in the scene that a library lacks.
func (s *File) MissingFrom(l *library.Library) (warnings []string) {
	var clips []string
	for _, name := range s.clipNames() {
		clips = append(clips, *name)
	}
	joints := append(slices.Collect(maps.Keys(s.Proportions)), s.Joint)
	for _, layer := range s.Layers {
		joints = append(joints, layer.Mask)
	}
	for _, target := range s.Targets {
		joints = append(joints, target.Joint)
	}
	for _, offset := range s.Offsets {
		joints = append(joints, offset.Joint)
	}
	var morphs, expressions []string
	for _, e := range l.Model.Expressions {
		expressions = append(expressions, e.Name)
	}
	for _, morph := range l.Model.Skeleton.Morphs {
		morphs = append(morphs, morph.Name)
	}
	check := func(kind string, wanted, known []string) {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(wanted))) {
			if name != "" && !slices.Contains(known, name) {
				warnings = append(warnings, names.Missing(kind, name, known).Error())
			}
		}
	}
	check("clip", clips, l.ClipNames)
	check("joint", joints, l.JointNames)
	check("mesh", s.Hidden, l.MeshNames)
	check("morph", slices.Collect(maps.Keys(s.Morphs)), morphs)
	check("expression", slices.Collect(maps.Keys(s.Expressions)), expressions)
	return warnings
}
