package asset

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/skeleton"
)

const shapeVersion = 1

type shapeFile struct {
	Morphs      map[string]float32         `json:"morphs,omitempty"`
	Proportions map[string]proportionEntry `json:"proportions,omitempty"`
	Floating    bool                       `json:"floating,omitempty"`
}

type proportionEntry struct {
	Length *float32    `json:"length,omitempty"`
	Scale  *mgl32.Vec3 `json:"scale,omitempty"`
}

// LoadShape reads a shape file, in which every part is optional:
//
//	{"version": 1,
//	 "morphs": {"smile": 0.3},
//	 "proportions": {"thigh.l": {"length": 1.1}, "head": {"scale": [1.2, 1.2, 1.2]}},
//	 "floating": false}
//
// A joint or a morph that the skeleton lacks is an error with its line. With a
// nil skeleton, names are not checked until the shape is used.
func LoadShape(path string, s *skeleton.Skeleton) (*skeleton.Shape, error) {
	var content shapeFile
	file, err := jsonfile.Read(path, shapeVersion, &content)
	if err != nil {
		return nil, err
	}
	return content.shape(file, s)
}

// LoadShapeBytes is like [LoadShape], for a file's bytes.
func LoadShapeBytes(data []byte, s *skeleton.Skeleton) (*skeleton.Shape, error) {
	var content shapeFile
	file, err := jsonfile.Decode("shape", data, shapeVersion, &content)
	if err != nil {
		return nil, err
	}
	return content.shape(file, s)
}

// SaveShape writes a shape file. An error leaves the old file as it was.
func SaveShape(path string, shape *skeleton.Shape) error {
	if shape == nil {
		return fmt.Errorf("cannot write %s: the shape is nil", path)
	}
	content := shapeFile{Morphs: shape.Morphs, Proportions: map[string]proportionEntry{}, Floating: shape.Floating}
	for name, p := range shape.Proportions {
		entry := proportionEntry{Length: changed(p.Length, 0), Scale: changed(p.Scale, mgl32.Vec3{})}
		if _, err := entry.proportion(); err != nil {
			return fmt.Errorf("cannot write %s: joint %q: %w", path, name, err)
		}
		content.Proportions[name] = entry
	}
	return jsonfile.Write(path, shapeVersion, content)
}

func (f *shapeFile) shape(file *jsonfile.File, s *skeleton.Skeleton) (*skeleton.Shape, error) {
	if s != nil {
		if err := s.Validate(); err != nil {
			return nil, fmt.Errorf("a shape needs a valid skeleton, or nil: %w", err)
		}
	}
	shape := &skeleton.Shape{Morphs: f.Morphs, Proportions: map[string]skeleton.Proportion{}, Floating: f.Floating}
	for _, name := range slices.Sorted(maps.Keys(f.Proportions)) {
		p, err := f.Proportions[name].proportion()
		if err == nil && s != nil {
			_, err = s.Find(name)
		}
		if err != nil {
			return nil, file.Fault(err, "proportions", name)
		}
		shape.Proportions[name] = p
	}
	if s == nil {
		return shape, nil
	}
	for _, name := range slices.Sorted(maps.Keys(f.Morphs)) {
		alone := skeleton.Shape{Morphs: map[string]float32{name: f.Morphs[name]}}
		if err := alone.Validate(s); err != nil {
			return nil, file.Fault(errors.Unwrap(err), "morphs", name)
		}
	}
	return shape, nil
}

// proportion refuses zeros, which a skeleton.Proportion would take to mean no change.
func (e proportionEntry) proportion() (p skeleton.Proportion, err error) {
	if e.Length != nil {
		if p.Length = *e.Length; p.Length <= 0 {
			return p, errors.New("the length must be above 0; 1 changes nothing")
		}
	}
	if e.Scale != nil {
		if p.Scale = *e.Scale; p.Scale == (mgl32.Vec3{}) {
			return p, errors.New("the scale must not be all zeros; [1, 1, 1] changes nothing")
		}
	}
	return p, nil
}
