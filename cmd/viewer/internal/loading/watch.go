package loading

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/watch"
)

// Watch makes files that change on disk reload, from now on.
func (ld *Loader) Watch() {
	ld.watcher = watch.New(func(changed []string) { ld.jobs.Post(func() { ld.reload(changed) }) })
	ld.watch()
}

// Close stops watching.
func (ld *Loader) Close() {
	if ld.watcher != nil {
		ld.watcher.Close()
	}
}

// Accept keeps a file that the viewer wrote itself from reloading. Call it before reading that file.
func (ld *Loader) Accept(path string) {
	if ld.watcher != nil {
		ld.watcher.Accept(path)
	}
}

// watch follows the paths that the scene now has.
func (ld *Loader) watch() { ld.watchSince(time.Now()) }

// watchSince also reloads those that are new, and have changed since a time at which they were read.
func (ld *Loader) watchSince(read time.Time) {
	if ld.watcher == nil {
		return
	}
	paths := slices.DeleteFunc(ld.watched(), func(path string) bool { return !filepath.IsAbs(path) }) // A built-in character has no file.
	ld.watcher.Follow(paths, func(file string) bool { return library.Affects(file, paths) }, read)
}
