package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/skeleton"
)

// A clipSource is a file whose clips go on a character.
type clipSource struct {
	outcome
	file   *asset.File
	model  *skeleton.Model  // With its clips named as they will be in the output.
	chosen []*skeleton.Clip // Those of --clip.
	named  bool             // It was named outright, and so must fit. The other files of a folder go on without one that does not.
}

// readSources opens the inputs, which some arguments name.
func (r *retargetRun) readSources(ctx context.Context, inputs []input, args []string) error {
	all, err := runEach(ctx, inputs, func(_ input, file *asset.File, s *clipSource) error {
		s.file, s.model = file, modelfile.NameTakes(file)
		return nil
	})
	if err != nil {
		return err
	}
	for i := range all {
		s := &all[i]
		s.named = slices.Contains(args, s.File)
		r.warn(s.File, s.Warnings...)
		switch {
		case s.Error != "" && s.named:
			return errors.New(s.Error)
		case s.Error != "":
			r.fail(retargetReport{File: s.File}, errors.New(s.Error))
		case len(s.model.Clips) == 0 && !s.named:
			r.warn(s.File, "it has no clips, and is passed over")
		default:
			r.sources, r.options.Takes = append(r.sources, s), append(r.options.Takes, s.model)
		}
	}
	if len(r.sources) == 0 {
		return errors.New("there is no other file with clips to take")
	}
	return r.chooseClips()
}

// chooseClips finds each source's clips among those of --clip, and drops the sources with none. Every name must be in some source.
func (r *retargetRun) chooseClips() error {
	for _, name := range r.clips {
		var misses []error
		for _, s := range r.sources {
			if clip, err := modelfile.FindTake(s.file, s.model, name); err != nil {
				misses = append(misses, fmt.Errorf("%s: %w", cli.Printable(s.model.Name), err))
			} else if !slices.Contains(s.chosen, clip) {
				s.chosen = append(s.chosen, clip)
			}
		}
		if len(misses) == len(r.sources) {
			return errors.Join(misses...)
		}
	}
	r.sources = slices.DeleteFunc(r.sources, func(s *clipSource) bool { return len(r.clips) > 0 && s.chosen == nil })
	return nil
}
