package loading

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
)

// quiet is how long an exporter must have left its files alone before they are read.
const quiet = 150 * time.Millisecond

// A watcher reports changed files. It watches their folders, since programs often save by renaming.
type watcher struct {
	*fsnotify.Watcher
	wanted  chan []string // The paths that matter.
	delayed chan []string // Changes to report again.
}

// Watch makes files that change on disk reload, from now on.
func (ld *Loader) Watch() error {
	inner, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("files will not reload when they change: %w", err)
	}
	ld.watcher = &watcher{inner, make(chan []string, 1), make(chan []string, 1)}
	go ld.watcher.run(func(changed []string) { ld.jobs.Post(func() { ld.reload(changed) }) })
	ld.watch()
	return nil
}

// watch follows the paths that the scene now has.
func (ld *Loader) watch() {
	w := ld.watcher
	if w == nil {
		return
	}
	paths := ld.watched()
	replace(w.wanted, paths)
	var folders []string
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			path = filepath.Dir(path)
		}
		if filepath.IsAbs(path) {
			folders = append(folders, path)
			_ = w.Add(path) // A folder that is missing or unreadable has given its error already, to the reader.
		}
	}
	for _, folder := range w.WatchList() {
		if !slices.Contains(folders, folder) {
			_ = w.Remove(folder) // It fails only if the folder has gone.
		}
	}
}

// replace puts a value in a channel of one, from its only sender, and never waits.
func replace(slot chan []string, value []string) {
	select {
	case <-slot:
	default:
	}
	slot <- value
}

func (w *watcher) again(changed []string) { replace(w.delayed, changed) }

func (w *watcher) run(report func(changed []string)) {
	var paths, changed []string
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-w.Events:
			if !open {
				return
			}
			select {
			case paths = <-w.wanted:
			default:
			}
			if event.Op != fsnotify.Chmod && library.Affects(event.Name, paths) {
				scene.Switch(&changed, event.Name, true)
				settled = time.After(quiet)
			}
		case <-w.Errors: // Events were lost, so anything may have changed.
			changed, settled = slices.Clone(paths), time.After(quiet)
		case more := <-w.delayed:
			changed, settled = append(changed, more...), time.After(quiet)
		case <-settled:
			report(changed)
			changed = nil
		}
	}
}

func (w *watcher) close() {
	if w != nil {
		w.Close()
	}
}
