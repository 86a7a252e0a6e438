package modelfile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sinew/sinew/internal/realpath"
)

// A Search lists the models that some paths name. It follows symbolic links, and
// takes each file and folder once however many ways lead to it. The zero value is ready.
type Search struct {
	Deep bool // Whether folders are searched at any depth.

	seen map[string]bool // By path, with no links in it.
}

// A Found is a model, or a folder that gave none.
type Found struct {
	Path     string
	Name     string // Its path from the folder that was named, or else its last element.
	Repeated bool   // It was named outright, and had been found before.
	Err      error  // Why a folder gave no models.
}

// IsFolder reports whether a path names a folder, or a link to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && !IsBuiltIn(path)
}

// Skip keeps a file or a folder from being found in a folder.
func (s *Search) Skip(path string) { s.isNew(path) }

// Add returns the model at a path, or those in a folder that are not hidden.
func (s *Search) Add(path string) []Found {
	isNew := s.isNew(path)
	if !IsFolder(path) {
		return []Found{{Path: path, Name: filepath.Base(path), Repeated: !isNew}}
	}
	found, passedOver := s.list(path, "")
	if len(found) == 0 && !passedOver {
		return []Found{{Path: path, Err: fmt.Errorf("%s: the folder has no .%s file", path, strings.Join(Extensions(), ", ."))}}
	}
	return found
}

// list searches a folder below top, and reports whether it passed over a model that had been found before.
func (s *Search) list(top, folder string) (found []Found, passedOver bool) {
	entries, err := os.ReadDir(filepath.Join(top, folder))
	if err != nil {
		found = append(found, Found{Path: filepath.Join(top, folder), Err: err})
	}
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		path := filepath.Join(top, name)
		isFolder := entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && IsFolder(path)
		switch {
		case Hidden(name), isFolder && !s.Deep, !isFolder && !Readable(name):
		case !entry.IsDir() && !entry.Type().IsRegular() && s.leadsInto(top, path): // It is found under its own name.
		case !s.isNew(path):
			passedOver = passedOver || !isFolder
		case isFolder:
			below, passed := s.list(top, name)
			found, passedOver = append(found, below...), passedOver || passed
		default:
			found = append(found, Found{Path: path, Name: name})
		}
	}
	return found, passedOver
}

// leadsInto reports whether a link leads to something that the search of a folder reaches without it.
func (s *Search) leadsInto(folder, link string) bool {
	target := realpath.Of(link)
	inside, err := filepath.Rel(realpath.Of(folder), target)
	if err != nil || !filepath.IsLocal(inside) || !IsFolder(target) && !Readable(target) {
		return false
	}
	if _, err := os.Stat(link); err != nil {
		return false
	}
	return !strings.Contains(filepath.ToSlash("/"+inside), "/.") && (s.Deep || filepath.Dir(inside) == ".")
}

func (s *Search) isNew(path string) bool {
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	if !IsBuiltIn(path) {
		path = realpath.Of(path)
	}
	seen := s.seen[path]
	s.seen[path] = true
	return !seen
}
