// Package watch reports files that have changed.
//
// It polls. What a path leads to is then found afresh each time, so links, folders that are replaced and network drives
// need no care of their own. The system's notices follow a folder and not its path, and on Windows keep its parents from being renamed.
package watch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// interval is the least time between two looks. A file is reported once it has stayed the same for as long, so that an exporter can finish.
const interval = 200 * time.Millisecond

// A Watcher follows some files. Its methods may be called from any goroutine.
type Watcher struct {
	closed chan struct{}

	mutex   sync.Mutex
	paths   []string
	matters func(file string) bool
	seen    files
	changed map[string]bool // Since the last report.
}

// files holds what is known of each file that exists, by path.
type files map[string]fs.FileInfo

// New returns a watcher, which the caller must close. It calls report on a goroutine
// of its own with the files that were written, made or removed, in order of name.
func New(report func(changed []string)) *Watcher {
	w := newWatcher()
	go func() {
		for wait := interval; ; {
			select {
			case <-w.closed:
				return
			case <-time.After(wait):
			}
			start := time.Now()
			changed := w.poll()
			wait = min(max(interval, 50*time.Since(start)), 10*interval) // A huge folder must not keep a core busy.
			if len(changed) > 0 {
				report(changed)
			}
		}
	}()
	return w
}

func newWatcher() *Watcher {
	return &Watcher{closed: make(chan struct{}), matters: func(string) bool { return false }, changed: map[string]bool{}}
}

// Close stops the watcher. A report that is under way may still arrive.
func (w *Watcher) Close() { close(w.closed) }

// Follow replaces what is watched: of the files at, in and beside some absolute paths, those that matter.
// One that is new to the watcher counts as changed if it was written after the time at which it was read.
func (w *Watcher) Follow(paths []string, matters func(file string) bool, read time.Time) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	before, mattered := w.seen, w.matters
	w.paths, w.matters = paths, matters
	w.seen = w.look()
	for file, info := range w.seen {
		if mattered(file) {
			delete(w.seen, file) // What was known of it stands, so that the next look finds any change.
		} else if written := info.ModTime(); written.After(read) && written.Before(time.Now()) {
			w.changed[file] = true
		}
	}
	for file, info := range before {
		if matters(file) {
			w.seen[file] = info
		}
	}
}

// Repeat reports some files again a little later, for a caller that could not act on them yet.
func (w *Watcher) Repeat(changed []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, file := range changed {
		w.changed[file] = true
	}
}

// Accept takes a file that it follows as it now is, for a caller that wrote it and is about to read it anyway.
func (w *Watcher) Accept(file string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if info, err := os.Stat(file); err == nil && w.seen[file] != nil {
		w.seen[file] = info
		delete(w.changed, file)
	}
}

// poll looks once, and returns the files that have changed if nothing has since the last look.
func (w *Watcher) poll() (changed []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	now, quiet := w.look(), true
	for _, either := range []files{now, w.seen} {
		for file := range either {
			if !Same(now[file], w.seen[file]) {
				w.changed[file], quiet = true, false
			}
		}
	}
	if w.seen = now; quiet {
		changed = slices.Sorted(maps.Keys(w.changed))
		clear(w.changed)
	}
	return changed
}

// Same reports whether two descriptions are of one file, unchanged. Nil is of no file.
func Same(a, b fs.FileInfo) bool {
	return a != nil && b != nil && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b)
}

func (w *Watcher) look() files {
	found, listed := files{}, map[string]bool{}
	for _, path := range w.paths {
		for _, folder := range []string{path, filepath.Dir(path)} {
			if listed[folder] {
				continue
			}
			listed[folder] = true
			for _, file := range list(folder) {
				if !w.matters(file) {
					continue
				}
				if info, err := os.Stat(file); err == nil && !info.IsDir() {
					found[file] = info
				}
			}
		}
	}
	return found
}

// list returns the paths in a folder, if it is one. Readers take "Textures" for a missing "textures", and so does this.
func list(folder string) (paths []string) {
	entries, err := os.ReadDir(folder)
	if parent := filepath.Dir(folder); os.IsNotExist(err) && parent != folder {
		for _, sibling := range list(parent) {
			if strings.EqualFold(sibling, folder) {
				folder = sibling
				entries, _ = os.ReadDir(folder)
			}
		}
	}
	for _, entry := range entries {
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths
}
