package recipe

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinew/sinew/internal/modelfile"
)

// WithPaths returns a copy of the step in which each path of a file or a folder is changed.
func (s Step) WithPaths(change func(string) string) Step {
	paths := []*string{&s.Springs}
	if s.Retarget != nil {
		r := new(*s.Retarget)
		s.Retarget, r.Sources = r, slices.Clone(r.Sources)
		paths = append(paths, &r.Map)
		for i := range r.Sources {
			paths = append(paths, &r.Sources[i])
		}
		if r.Reference != nil {
			r.Reference = new(*r.Reference)
			paths = append(paths, &r.Reference.File)
		}
	}
	for _, path := range paths {
		if *path != "" {
			*path = change(*path)
		}
	}
	return s
}

// Resolved returns a copy whose paths are as the program can open them.
func (r *Recipe) Resolved() *Recipe { return r.withPaths(r.resolve) }

// At returns the copy to save at an absolute path, of a recipe whose own paths are absolute.
func (r *Recipe) At(path string) *Recipe {
	moved := r.withPaths(func(file string) string { return modelfile.Relative(filepath.Dir(path), file) })
	moved.Path = path
	return moved
}

func (r *Recipe) withPaths(change func(string) string) *Recipe {
	c := &Recipe{Character: change(r.Character), Output: change(r.Output), Compress: r.Compress}
	for _, step := range r.Steps {
		c.Steps = append(c.Steps, step.WithPaths(change))
	}
	return c
}

// resolve returns one of the recipe's paths as the program can open it. Backslashes are taken too, since Windows users paste them.
func (r *Recipe) resolve(path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if modelfile.IsBuiltIn(path) || filepath.IsAbs(path) {
		return path
	}
	if path = filepath.Join(filepath.Dir(r.Path), path); modelfile.IsBuiltIn(path) {
		return "." + string(filepath.Separator) + path
	}
	return path
}
