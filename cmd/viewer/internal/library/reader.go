package library

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/cmd/viewer/internal/watch"
	"github.com/sinew/sinew/internal/modelfile"
)

// A Reader remembers the last good version of each file. The zero value is ready, for any number of goroutines.
type Reader struct {
	mutex sync.Mutex
	files map[string]version
}

type version struct {
	path string
	file *asset.File
	info os.FileInfo
}

// read returns a file. If that has gone bad it returns both the last good version and the error.
func (r *Reader) read(path string) (version, error) {
	last, now := r.files[path], version{path: path}
	if modelfile.IsBuiltIn(path) && last.file != nil {
		return last, nil
	}
	if info, err := os.Stat(path); err == nil {
		now.info = info
		if last.file != nil && watch.Same(info, last.info) && len(last.file.Dependencies) == 0 {
			return last, nil
		}
	}
	var err error
	if now.file, err = modelfile.Open(path); err != nil {
		return last, err
	}
	r.files[path] = now
	return now, nil
}

// Affects reports whether a change to a file matters to the library of some paths. A glTF
// that failed for want of a buffer has not said which, so any buffer beside one counts.
func Affects(changed string, paths []string) bool {
	folder, isBuffer := filepath.Dir(changed), strings.EqualFold(filepath.Ext(changed), ".bin")
	return slices.ContainsFunc(paths, func(path string) bool {
		besideText := strings.EqualFold(filepath.Ext(path), ".gltf") && filepath.Dir(path) == folder
		return strings.EqualFold(path, changed) || path == folder && (modelfile.Readable(changed) || isBuffer) || isBuffer && besideText
	})
}

// Forget drops the files that are not among some paths or in their folders.
func (r *Reader) Forget(except []string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for path := range r.files {
		if !slices.Contains(except, path) && !slices.Contains(except, filepath.Dir(path)) {
			delete(r.files, path)
		}
	}
}

// Read returns the library of one or more files and folders. The character is the first
// model with meshes, or else the first, and the clips of the others are put on it.
// A bad file is one of the library's problems, unless there is no good one.
func (r *Reader) Read(paths []string) (*Library, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.files == nil {
		r.files = map[string]version{}
	}
	l := &Library{Paths: paths, Sources: map[string]*asset.File{}}
	var versions []version
	for _, path := range l.expand() {
		v, err := r.read(path)
		if err != nil {
			l.Problems = append(l.Problems, err)
		}
		if v.file != nil {
			versions = append(versions, v)
			l.Warn(path, v.file.Warnings...)
			l.Sources[path] = v.file
		}
	}
	if len(versions) == 0 {
		return nil, errors.Join(l.Problems...)
	}
	first := max(slices.IndexFunc(versions, func(v version) bool { return len(v.file.Model.Meshes) > 0 }), 0)
	l.File, l.Path = versions[first].file, versions[first].path
	l.Model, l.BuiltIn = l.File.Model, modelfile.IsBuiltIn(l.Path)
	if len(versions) > 1 {
		l.Model = modelfile.NameTakes(l.File)
	}
	l.Origins = slices.Repeat([]Origin{{Path: l.Path}}, len(l.Model.Clips))
	others := slices.DeleteFunc(slices.Delete(versions, first, first+1), func(v version) bool {
		if len(v.file.Model.Clips) == 0 {
			l.Warn(v.path, "it has no clips to add to "+filepath.Base(l.Path))
		}
		return len(v.file.Model.Clips) == 0
	})
	l.own = new(*l)
	for _, v := range others {
		l.adopt(l.retarget(v.path, v.file))
	}
	l.survey()
	return l, nil
}

// expand lists the files, each once.
func (l *Library) expand() (files []string) {
	var search modelfile.Search
	for _, path := range l.Paths {
		for _, found := range search.Add(path) {
			if found.Err != nil {
				l.Problems = append(l.Problems, found.Err)
			} else if !found.Repeated {
				files = append(files, found.Path)
			}
		}
	}
	return files
}

// Warn adds warnings about a file.
func (l *Library) Warn(path string, warnings ...string) {
	for _, warning := range warnings {
		l.Warnings = append(l.Warnings, filepath.Base(path)+": "+warning)
	}
}

// ReadOnto returns the library that opening more files makes of an open one. Files
// with only clips are added to its character if they fit that; others replace it.
func (r *Reader) ReadOnto(open *Library, paths []string) (*Library, error) {
	alone, err := r.Read(paths)
	if err != nil || !alone.Bare() || open.Bare() {
		return alone, err
	}
	all := slices.DeleteFunc(slices.Clone(open.Paths), func(path string) bool { return slices.Contains(paths, path) })
	joined, err := r.Read(append(all, paths...))
	if err == nil && slices.ContainsFunc(joined.Origins, func(o Origin) bool { return o.Path == alone.Path }) {
		return joined, nil
	}
	alone.Warnings = append(alone.Warnings, fmt.Sprintf("%s does not fit %s, so it plays as a bare skeleton", filepath.Base(alone.Path), filepath.Base(open.Path)))
	return alone, nil
}

// Absolute returns a path as a library has it.
func Absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil && !modelfile.IsBuiltIn(path) {
		return whole
	}
	return path
}
