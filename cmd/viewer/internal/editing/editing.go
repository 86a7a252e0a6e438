// Package editing changes the viewer's library by the steps of a recipe, keeps those and
// the scene's setup in the history, and saves the result.
package editing

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/history"
	"github.com/sinew/sinew/cmd/viewer/internal/jobs"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/loading"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/timeline"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/cmd/viewer/internal/zones"
	"github.com/sinew/sinew/internal/recipe"
)

// An Editor does one thing at a time, in the background. See [state.State.Editing].
type Editor struct {
	*state.State
	jobs     *jobs.Queue
	history  *history.History
	loader   *loading.Loader
	timeline *timeline.Timeline
	view     *viewport.View
	zones    *zones.Zones
	show     func(*library.Library) error

	saved    []*recipe.Step // Those that some file has.
	savedIn  string         // The last scene or recipe that was given steps.
	recorded scene.Setup    // As the history has it.
	lastClip string         // The one to go back to, when a joint map works again.
	renames  []renaming     // Of the change that is being made.
}

// New returns an editor that calls show with each library that it makes.
func New(j *jobs.Queue, h *history.History, ld *loading.Loader, t *timeline.Timeline, view *viewport.View, z *zones.Zones, show func(*library.Library) error) *Editor {
	return &Editor{State: t.State, jobs: j, history: h, loader: ld, timeline: t, view: view, zones: z, show: show}
}

// Ready returns an error while the library is being read, edited or saved.
func (e *Editor) Ready() error {
	switch {
	case e.loader.Loading != "":
		return fmt.Errorf("wait until %s has loaded", e.loader.Loading)
	case e.Editing != "":
		return fmt.Errorf("wait until this is done: %s", e.Editing)
	}
	return nil
}

// Steps returns those that have been taken, oldest first.
func (e *Editor) Steps() []*recipe.Step { return e.Library.Plan("").Steps }

// Apply makes an edit, which names clips by [library.Library.Reference].
func (e *Editor) Apply(edit bake.Edit) { e.Do(recipe.Step{Edit: &edit}) }

// Do takes a step, whose paths are absolute. One that fails is told, and leaves no trace.
func (e *Editor) Do(step recipe.Step) {
	name := Describe(step)
	e.follow(name, append(e.Steps(), &step), func(l *library.Library) error {
		done := l.Steps[len(l.Steps)-1]
		if errors.Is(done.Err, bake.ErrNoEffect) {
			e.Tell(name + ": " + Cause(done.Err) + ".")
			return nil
		} else if done.Err != nil {
			return fmt.Errorf("%s: %s", name, Cause(done.Err))
		}
		return e.commit(name, l, func(before moment) {
			e.lookAt(before.library, done, before.scene)
			e.Tell(summary(name, done, l))
		})
	})
}

// Remove takes the step of an index out, and does those after it again.
func (e *Editor) Remove(index int) {
	name := "Remove step " + strconv.Itoa(index+1)
	e.follow(name, slices.Delete(e.Steps(), index, index+1), func(l *library.Library) error {
		e.Tell("")
		return errors.Join(e.commit(name, l, func(before moment) { e.keepInView(before.library, before.scene) }), l.StepFault())
	})
}

// follow works out the library that some steps make, and then uses it.
func (e *Editor) follow(name string, steps []*recipe.Step, use func(*library.Library) error) {
	if err := e.Ready(); err != nil {
		e.Report(err)
		return
	}
	before, plan := e.Library, library.Plan{Steps: steps, Output: e.Output}
	e.Editing = name
	e.loader.Abandon()
	e.jobs.Start(func() func() {
		l := before.Follow(plan)
		return func() {
			if e.Editing = ""; e.Library == before && e.loader.Loading == "" { // Otherwise another file has been opened meanwhile.
				e.Report(use(l))
			}
		}
	})
}

// commit shows a library, has the scene adjusted to it, and makes the two one change.
func (e *Editor) commit(name string, l *library.Library, adjust func(before moment)) error {
	e.Record()
	before := e.now()
	if err := e.show(l); err != nil {
		return err
	}
	e.renames = nil
	adjust(before)
	e.Forget()
	renames := e.renames
	e.renameInZones(renames, false)
	to := func(m moment, back bool) func() error {
		return func() error {
			err := e.restore(m)
			if err == nil {
				e.renameInZones(renames, back)
			}
			return err
		}
	}
	e.history.Push(history.Change{Name: name, Undo: to(before, true), Redo: to(e.now(), false)})
	return nil
}

// A moment is what an edit changes.
type moment struct {
	library *library.Library
	scene   scene.Scene
}

func (e *Editor) now() moment { return moment{e.Library, e.Clone()} }

// restore goes back or on to a moment. If the files have been read again since, its steps are done to those.
func (e *Editor) restore(m moment) error {
	use := func(l *library.Library) error {
		before := e.now()
		if err := e.show(l); err != nil {
			return err
		}
		e.Setup, e.Compare = m.scene.Setup.Clone(), m.scene.Compare
		if l.Clip(m.scene.Clip) >= 0 || m.scene.Clip == "" {
			e.Clip, e.Time, e.Range = m.scene.Clip, m.scene.Time, m.scene.Range
		}
		e.Forget()
		e.keepInView(before.library, before.scene)
		return nil
	}
	if err := e.Ready(); err != nil {
		return err
	}
	if m.library.Unedited() == e.Library.Unedited() {
		e.loader.Abandon()
		return use(m.library)
	}
	e.follow("Do the steps again", m.library.Plan("").Steps, func(l *library.Library) error { return errors.Join(use(l), l.StepFault()) })
	return nil
}

// Record adds to the history what has changed in the scene's setup. It is called when no drag is under way.
func (e *Editor) Record() {
	name := e.Difference(&e.recorded)
	if name == "" {
		return
	}
	to := func(setup scene.Setup) func() error {
		return func() error {
			e.Setup, e.recorded = setup.Clone(), setup
			return nil
		}
	}
	before := e.recorded
	e.Forget()
	e.history.Push(history.Change{Name: "Change " + name, Undo: to(before), Redo: to(e.recorded)})
}

// Forget takes the setup as it is for the one that the history has.
func (e *Editor) Forget() { e.recorded = e.Setup.Clone() }
