package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/skeleton"
)

// A clipSource is a file whose clips go on a character.
type clipSource struct {
	path   string
	model  *skeleton.Model  // With its clips named as they will be in the output.
	stored *skeleton.Model  // With the file's own names.
	chosen []*skeleton.Clip // Those of --clip.
}

// openSources opens the files and folders that some arguments name. Of a folder's
// files, it leaves out those in skip, and with a warning those that have no clips.
func openSources(w *console, args []string, skip ...string) (sources []clipSource, err error) {
	for _, in := range gather(args, skip...) {
		if in.Err != nil {
			return nil, in.Err
		}
		file, err := cli.Open(in.Path, w.err)
		if err != nil {
			return nil, err
		}
		if len(file.Model.Clips) == 0 && !slices.Contains(args, in.Path) {
			cli.Warn(w.err, in.Path, "it has no clips, and is passed over")
			continue
		}
		sources = append(sources, clipSource{path: in.Path, model: modelfile.NameTakes(file), stored: file.Model})
	}
	if len(sources) == 0 {
		return nil, errors.New("there is no other file with clips to take")
	}
	return sources, nil
}

// chooseClips finds each source's clips among some names. Every name must be in some source.
func chooseClips(sources []clipSource, names []string) error {
	for _, name := range names {
		var misses []error
		for i := range sources {
			source := &sources[i]
			clip, err := source.clip(name)
			if err != nil {
				misses = append(misses, fmt.Errorf("%s: %w", cli.Printable(source.model.Name), err))
			} else if !slices.Contains(source.chosen, clip) {
				source.chosen = append(source.chosen, clip)
			}
		}
		if len(misses) == len(sources) {
			return errors.Join(misses...)
		}
	}
	return nil
}

// clip finds a clip by either of its names.
func (s *clipSource) clip(name string) (*skeleton.Clip, error) {
	clip, err := s.model.Clip(name)
	if err == nil {
		return clip, nil
	}
	if renamed := modelfile.PlaceholderTake(s.stored); renamed != nil && renamed.Name == name && s.model != s.stored {
		return s.model.Clip(s.model.Name)
	}
	return nil, err
}
