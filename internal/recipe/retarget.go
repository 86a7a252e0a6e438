package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// Retarget adds other files' clips, as `bake retarget` does. Every source must fit, since a build must not lose a clip unnoticed.
type Retarget struct {
	Sources    []string       `json:"sources"`         // Files and folders.
	Clips      []string       `json:"clips,omitempty"` // With none, all are taken.
	From       float64        `json:"from,omitempty"`
	To         float64        `json:"to,omitempty"`
	Map        string         `json:"map,omitempty"`    // A joint map's file,
	Joints     *bake.JointMap `json:"joints,omitempty"` // or the map itself.
	Reference  *Reference     `json:"reference,omitempty"`
	Method     string         `json:"method,omitempty"` // One of Methods.
	NoContacts bool           `json:"noContacts,omitempty"`
}

// A Reference is a pose in which the sources stand straight.
type Reference struct {
	File string  `json:"file"`
	Clip string  `json:"clip,omitempty"`
	Time float64 `json:"time,omitempty"`
}

// Methods are the words by which a recipe or a flag forces a method.
var Methods = map[string]bake.Method{"merge": bake.Merged, "role": bake.ByRole, "name": bake.ByName}

func (r *Retarget) validate() error {
	switch {
	case len(r.Sources) == 0 || slices.Contains(r.Sources, ""):
		return at(errors.New("it must name one or more files or folders"), "retarget", "sources")
	case r.From < 0 || r.To != 0 && r.To <= r.From:
		return at(errors.New(`"from" must be 0 or more, and "to" more than that`), "retarget", "to")
	case r.Map != "" && r.Joints != nil:
		return at(errors.New(`a step has "map" or "joints", and not both`), "retarget", "joints")
	case r.Reference != nil && r.Reference.File == "":
		return at(errors.New("it must name a model"), "retarget", "reference", "file")
	case r.Reference != nil && r.Reference.Time < 0:
		return at(errors.New("it must be a number of seconds from 0"), "retarget", "reference", "time")
	case r.Method != "" && Methods[r.Method] == "":
		return at(names.Missing("method", r.Method, slices.Sorted(maps.Keys(Methods))), "retarget", "method")
	}
	return nil
}

// A Source is one file of a retargeting step: what [bake.Retarget] was given, and what it made.
type Source struct {
	Path          string
	File          *asset.File
	Model, Target *skeleton.Model
	Options       bake.RetargetOptions
	Result        *bake.Retargeted // Nil if the step failed here, or before.

	entry int // Its index in Sources, or its folder's.
}

// Originals returns the clip that each of the result's was made from.
func (s *Source) Originals() (originals []*skeleton.Clip) {
	left := s.Options.Clips
	if left == nil {
		left = s.Model.Clips
	}
	for _, clip := range s.Result.Clips { // They keep their names and their order, but some may be left out.
		left = left[slices.IndexFunc(left, func(c *skeleton.Clip) bool { return c.Name == clip.Name }):]
		originals, left = append(originals, left[0]), left[1:]
	}
	return originals
}

func (b *Built) retarget(ctx context.Context, r *Retarget) error {
	options, err := b.retargetOptions(r)
	if err != nil {
		return err
	}
	sources, err := b.readSources(r)
	if err != nil {
		return err
	}
	for _, s := range sources {
		options.Takes = append(options.Takes, s.Model)
	}
	target := b.Model
	for _, s := range sources {
		s.Target, s.Options = target, options
	}
	if b.Sources, err = chooseClips(sources, r.Clips); err != nil {
		return err
	}
	for _, s := range b.Sources {
		s.Result, err = bake.Retarget(target, s.Model, s.Options)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return at(fmt.Errorf("%s: %w", s.Path, err), "retarget", "sources", s.entry)
		}
		b.Model = AddClips(b.Model, s.Result.Clips, s.Path)
		b.warn(s.Path, s.Result.Warnings)
	}
	if len(b.Model.Clips) == len(target.Clips) {
		return at(errors.New("no clip moves anything that the character has"), "retarget", "sources")
	}
	return nil
}

// AddClips adds the clips that were retargeted from the file at a path, under the names that a step gives them.
func AddClips(model *skeleton.Model, clips []*skeleton.Clip, path string) *skeleton.Model {
	return bake.AddClips(model, clips, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}

func (b *Built) retargetOptions(r *Retarget) (options bake.RetargetOptions, err error) {
	options = bake.RetargetOptions{From: r.From, To: r.To, Joints: r.Joints, Method: Methods[r.Method], NoContacts: r.NoContacts}
	if r.Map != "" {
		b.note(b.recipe.resolve(r.Map))
		if options.Joints, err = bake.LoadJointMap(b.recipe.resolve(r.Map)); err != nil {
			return options, at(err, "retarget", "map")
		}
	}
	if r.Joints != nil { // It has no file of its own for an error to point into.
		if _, err := bake.MatchJoints(b.Model, nil, r.Joints); err != nil {
			return options, at(err, "retarget", "joints")
		}
	}
	if r.Reference == nil {
		return options, nil
	}
	file, err := b.open(b.recipe.resolve(r.Reference.File))
	if err == nil {
		options.Reference, err = modelfile.Pose(file, r.Reference.Clip, r.Reference.Time)
	}
	return options, at(err, "retarget", "reference")
}

func (b *Built) readSources(r *Retarget) (sources []*Source, err error) {
	search := modelfile.Search{Deep: true}
	for _, path := range []string{b.Output, b.recipe.resolve(b.recipe.Output), b.recipe.resolve(b.recipe.Character)} {
		search.Skip(path)
	}
	for entry, path := range r.Sources {
		path = b.recipe.resolve(path)
		b.Read.Add(path)
		for _, found := range search.Add(path) {
			if found.Err != nil {
				return nil, at(found.Err, "retarget", "sources", entry)
			}
			file, err := b.open(found.Path)
			if err != nil {
				return nil, at(err, "retarget", "sources", entry)
			}
			if len(file.Model.Clips) == 0 && found.Path != path {
				b.warn(found.Path, []string{"it has no clips, and is passed over"})
				continue
			}
			sources = append(sources, &Source{Path: found.Path, File: file, entry: entry, Model: modelfile.NameTakes(file)})
		}
	}
	return sources, nil
}

// chooseClips returns the sources that have some of the named clips. Every name must be in one.
func chooseClips(sources []*Source, clips []string) ([]*Source, error) {
	for i, name := range clips {
		var all []string
		found := false
		for _, s := range sources {
			clip, err := modelfile.FindTake(s.File, s.Model, name)
			if err == nil && !slices.Contains(s.Options.Clips, clip) {
				s.Options.Clips = append(s.Options.Clips, clip)
			}
			found = found || err == nil
			for _, clip := range s.Model.Clips {
				all = append(all, clip.Name)
			}
		}
		if !found {
			_, err := names.Find("clip", name, all)
			return nil, at(cmp.Or(err, names.Missing("clip", name, all)), "retarget", "clips", i)
		}
	}
	return slices.DeleteFunc(sources, func(s *Source) bool { return len(clips) > 0 && s.Options.Clips == nil }), nil
}
