package scene

import (
	"maps"
	"slices"

	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/internal/names"
)

// MissingFrom returns a warning for each name in the scene that a library lacks.
func (s *File) MissingFrom(l *library.Library) (warnings []string) {
	clips := []string{s.Clip, s.Compare, s.Fade.To, s.CrowdClip}
	joints := append(slices.Collect(maps.Keys(s.Proportions)), s.Joint)
	for _, layer := range s.Layers {
		clips, joints = append(clips, layer.Clip), append(joints, layer.Mask)
	}
	for _, target := range s.Targets {
		joints = append(joints, target.Joint)
	}
	for _, offset := range s.Offsets {
		joints = append(joints, offset.Joint)
	}
	for _, zone := range s.Zones {
		if zone.Model == "" {
			clips = append(clips, zone.Clips...)
		}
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
