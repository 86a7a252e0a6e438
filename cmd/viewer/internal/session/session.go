// Package session joins the viewer's parts. It knows of no window and no widgets: those change the
// scene or call one of the parts, and [Session.Update] makes it so.
package session

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/checks"
	"github.com/sinew/sinew/cmd/viewer/internal/editing"
	"github.com/sinew/sinew/cmd/viewer/internal/export"
	"github.com/sinew/sinew/cmd/viewer/internal/gizmo"
	"github.com/sinew/sinew/cmd/viewer/internal/history"
	"github.com/sinew/sinew/cmd/viewer/internal/jobs"
	"github.com/sinew/sinew/cmd/viewer/internal/loading"
	"github.com/sinew/sinew/cmd/viewer/internal/mapping"
	"github.com/sinew/sinew/cmd/viewer/internal/overlay"
	"github.com/sinew/sinew/cmd/viewer/internal/posing"
	"github.com/sinew/sinew/cmd/viewer/internal/preview"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/timeline"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/cmd/viewer/internal/zones"
	"github.com/sinew/sinew/icon"
	"github.com/sinew/sinew/wgpu"
)

// A Session is one open viewer. One goroutine uses it.
type Session struct {
	*state.State
	Path string // Of the scene's file, if it has one.

	Loader   *loading.Loader
	History  *history.History
	Timeline *timeline.Timeline
	View     *viewport.View
	Zones    *zones.Zones
	Stage    *preview.Stage
	Takes    *preview.Takes
	Animator *preview.Animator
	Crowds   *preview.Crowds
	Picture  *overlay.Picture
	Export   *export.Exporter
	Checks   *checks.Checks
	Edits    *editing.Editor
	Mapper   *mapping.Mapper
	Poser    *posing.Poser

	// Confirm is given what would lose unsaved work, to call if the user agrees. With nil, nothing is asked.
	Confirm func(proceed func(), losesZones bool)

	jobs     *jobs.Queue
	recovery *recovery
	pointer  pointer
	standIn  standIn
}

// New returns a session that shows nothing yet, and that the caller must close before the GPU.
// Wake is called from any goroutine when there is reason to update.
func New(gpu *wgpu.GPU, backend sinew.Backend, wake func()) (s *Session, err error) {
	shared := state.New()
	s = &Session{State: shared, History: &history.History{}, Timeline: &timeline.Timeline{State: shared}, View: &viewport.View{State: shared}, jobs: jobs.New(wake)}
	if s.Zones, err = zones.New(shared, s.View, s.History); err != nil {
		return nil, err
	}
	if s.Stage, err = preview.New(shared, s.Timeline, s.View, s.Zones, gpu, backend); err != nil {
		return nil, err
	}
	if s.Picture, err = overlay.New(s.Stage, s.Timeline, s.Zones); err != nil {
		s.Stage.Close()
		return nil, err
	}
	s.Takes, s.Animator, s.Crowds = s.Stage.Takes, s.Stage.Animator, s.Stage.Crowds
	s.Export = export.New(s.jobs, s.Timeline, s.View, s.Stage, s.Picture)
	s.Poser = posing.New(s.Takes)
	s.Checks = checks.New(s.jobs, s.Timeline)
	s.Loader = loading.New(shared, s.jobs, loading.User{SetLibrary: s.setLibrary, SetGuest: s.Stage.SetGuest, RunGraph: s.Animator.RunGraph})
	s.Edits = editing.New(s.jobs, s.History, s.Loader, s.Timeline, s.View, s.Zones, s.setLibrary)
	s.Mapper = mapping.New(s.Stage, s.View, s.Edits)
	return s, nil
}

// Close releases everything, once files that are being written are whole.
func (s *Session) Close() {
	s.jobs.Close()
	s.recovery.release()
	s.Loader.Close()
	s.Picture.Close()
	s.Stage.Close()
}

// Title names what is open.
func (s *Session) Title() string {
	title := "Sinew"
	if len(s.Files) > 0 {
		title = filepath.Base(s.Files[0]) + " - " + title
	}
	if s.Path != "" {
		title = filepath.Base(s.Path) + " - " + title
	}
	if s.Unsaved() {
		title = "*" + title
	}
	return title
}

// Unsaved reports whether ending now would lose work.
func (s *Session) Unsaved() bool { return s.Zones.Unsaved() || s.Edits.Unsaved() || s.Poser.Unsaved() }

// Busy reports whether the picture goes on changing with no input.
func (s *Session) Busy() bool {
	return !s.Paused && s.Stage.Moves() || s.Stage.Waiting() || s.exporting() || s.Zones.Animating() || s.Crowds.Growing()
}

func (s *Session) exporting() bool {
	_, exporting := s.Export.Exporting()
	return exporting
}

// Update takes in finished work and moves on by dt seconds. It reports whether the picture has changed.
func (s *Session) Update(dt float64) (changed bool) {
	s.jobs.Collect()
	s.Loader.Update(s.Zones.Models())
	step := 0.0
	if s.exporting() {
		s.Report(s.Export.Step())
	} else if !s.Paused && s.Stage.Moves() {
		step = dt * float64(s.Speed)
		s.Timeline.Advance(step)
	}
	changed = s.Zones.Changed() || step != 0 || s.Stage.Outdated()
	if changed {
		s.Report(s.Stage.Evaluate(max(step, -step)))
	}
	s.Report(s.Zones.UpdateIcons(dt, s.Checks.Pins(s.Takes.JointPosition)))
	s.updateRecovery()
	return changed
}

// Icons returns what the viewport shows, without those that linger for findings that have gone. None hides a joint that is to be mapped or posed.
func (s *Session) Icons() []icon.Cluster {
	if (s.Mapper.Active || s.Poser.Tool != gizmo.None) && s.Zones.Draft() == nil {
		return nil
	}
	return slices.DeleteFunc(s.Zones.Icons(), func(c icon.Cluster) bool {
		return c.Icon.Kind == zones.FindingIcon && int(c.Icon.Value) >= len(s.Checks.Findings)
	})
}

// Settle waits for all that is loading or being exported, and returns the last error that was shown.
func (s *Session) Settle() error {
	for s.Update(0); s.jobs.Pending() || s.Stage.Waiting() || s.exporting(); s.Update(0) {
		if s.Stage.Waiting() {
			s.Stage.WaitForClips()
		} else if !s.exporting() {
			s.jobs.Await()
		}
	}
	return s.TakeFailure()
}

// Pace is called when a frame has been presented, with the time at which it began. While a crowd grows it waits for the GPU.
func (s *Session) Pace(began time.Time) {
	if s.Crowds.Growing() {
		s.Stage.GPU.Wait()
		s.Crowds.NoteFrame(time.Since(began))
	}
}
