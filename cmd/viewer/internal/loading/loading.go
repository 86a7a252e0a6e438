// Package loading reads the viewer's files in the background, and again when they change.
package loading

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/sinew/sinew/cmd/viewer/internal/jobs"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/watch"
)

// A Loader reads files in the background.
type Loader struct {
	*state.State
	Reader  library.Reader
	Loading string // Names what is being read, if anything is.

	jobs    *jobs.Queue
	user    User
	request int      // Counts them, so that only the last takes effect.
	tried   []string // The paths of a request that failed, which is made again when they change.
	retry   func()
	watcher *watch.Watcher
	graph   string           // The one that is being watched,
	library *library.Library // and whose files are.
}

// A User takes what a loader has read unasked.
type User struct {
	SetLibrary func(*library.Library) error
	SetGuest   func(path string, l *library.Library) error
	RunGraph   func(path string) error
}

// New returns a loader, which the caller must close.
func New(s *state.State, j *jobs.Queue, user User) *Loader {
	return &Loader{State: s, jobs: j, user: user}
}

// Update follows the scene's graph and library, and reads those of the zones' models that are new.
func (ld *Loader) Update(guests []string) {
	for _, path := range guests {
		if _, asked := ld.Guests[path]; !asked {
			ld.Guests[path] = nil
			ld.invite(path)
			ld.watch()
		}
	}
	if ld.graph != ld.Graph || ld.library != ld.Library {
		ld.graph, ld.library = ld.Graph, ld.Library
		ld.watch()
	}
}

func (ld *Loader) invite(path string) {
	ld.jobs.Start(func() func() {
		l, err := ld.Reader.Read([]string{path})
		return func() {
			if err == nil {
				err = errors.Join(ld.user.SetGuest(path, l), errors.Join(l.Problems...))
			}
			ld.Report(err)
			ld.watch()
		}
	})
}

// Load reads a library in the background, and uses it unless another was asked for meanwhile.
func (ld *Loader) Load(paths []string, read func() (*library.Library, error), use func(*library.Library) error) {
	ld.request++
	request, began := ld.request, time.Now()
	ld.Loading, ld.tried, ld.retry = filepath.Base(paths[0]), nil, nil
	ld.jobs.Start(func() func() {
		l, err := read()
		return func() {
			if request != ld.request {
				return
			}
			if ld.Loading = ""; err != nil {
				ld.tried, ld.retry = paths, func() { ld.Load(paths, read, use) }
				ld.Report(err)
			} else {
				ld.Tell("")
				ld.Report(errors.Join(use(l), errors.Join(l.Problems...)))
				go ld.Reader.Forget(append(ld.watched(), paths...)) // It waits for any read. The user may yet agree to the new paths.
			}
			ld.watchSince(began)
		}
	})
}

// Abandon stops waiting for a change to the files of a request that failed, since what it was to do is out of date.
func (ld *Loader) Abandon() { ld.tried, ld.retry = nil, nil }

// watched lists the paths that the scene is made of.
func (ld *Loader) watched() []string {
	paths := slices.Concat(ld.Files, ld.Library.Dependencies(), ld.tried, []string{ld.Graph})
	for path := range ld.Guests {
		paths = append(paths, ld.guestFiles(path)...)
	}
	return paths
}

// guestFiles lists the paths that a zone's model is made of.
func (ld *Loader) guestFiles(path string) []string {
	if guest := ld.Guests[path]; guest != nil {
		return append(guest.Dependencies(), path)
	}
	return []string{path}
}

// reload reads again whatever some changed files are part of.
func (ld *Loader) reload(changed []string) {
	affected := func(paths ...string) bool {
		return slices.ContainsFunc(changed, func(file string) bool { return library.Affects(file, paths) })
	}
	files := ld.Files
	switch parts := slices.Concat(files, ld.Library.Dependencies()); {
	case affected(ld.tried...):
		ld.retry()
	case affected(parts...) && (ld.Loading != "" || ld.Editing != ""):
		ld.watcher.Repeat(changed)
	case affected(parts...):
		plan := ld.Library.Plan(ld.Output)
		ld.Load(files, func() (*library.Library, error) { return ld.Reader.ReadEdited(files, plan) }, func(l *library.Library) error {
			ld.Tell("Reloaded " + filepath.Base(changed[0]) + ".")
			return errors.Join(ld.user.SetLibrary(l), l.StepFault())
		})
	case affected(ld.Graph):
		ld.Tell("Reloaded " + filepath.Base(ld.Graph) + ".")
		ld.Report(ld.user.RunGraph(ld.Graph))
	}
	for path := range ld.Guests {
		if affected(ld.guestFiles(path)...) {
			ld.invite(path)
		}
	}
}
