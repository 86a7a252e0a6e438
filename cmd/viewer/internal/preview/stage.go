// Package preview animates what the viewer's scene asks for: its takes, its graph and its crowds.
package preview

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/timeline"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
	"github.com/sinew/sinew/cmd/viewer/internal/zones"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/wgpu"
)

// A Stage keeps the animation service in line with the scene.
type Stage struct {
	*state.State
	*service
	GPU      *wgpu.GPU
	Takes    *Takes
	Animator *Animator
	Crowds   *Crowds
	Source   *Source

	timeline  *timeline.Timeline
	view      *viewport.View
	following following
	views     views
	evaluated inputs
}

// inputs are what a frame was made from.
type inputs struct {
	scene      scene.Scene
	size       mgl32.Vec2
	pixelScale float32
}

// New returns the stage of the state's library, which the caller must close before the GPU.
func New(st *state.State, t *timeline.Timeline, view *viewport.View, z *zones.Zones, gpu *wgpu.GPU, backend sinew.Backend) (*Stage, error) {
	// With a budget, clips are packed in the background, and only when they are needed.
	svc, err := sinew.New(sinew.Config{Backend: backend, ClipBudget: 1 << 30, LoadsPerFrame: 2 * runtime.GOMAXPROCS(0)})
	if err != nil {
		return nil, err
	}
	shared := &service{svc: svc, guests: map[string]*cast{}}
	if shared.cast, err = newCast(svc, st.Library); err != nil {
		svc.Close()
		return nil, err
	}
	takes := &Takes{State: st, service: shared, timeline: t}
	takes.animator = &Animator{State: st, service: shared, takes: takes}
	crowds := &Crowds{State: st, service: shared, takes: takes, zones: z, view: view, groups: map[int]*group{}}
	source := &Source{State: st, service: shared, takes: takes}
	return &Stage{Source: source, State: st, service: shared, GPU: gpu, Takes: takes, Animator: takes.animator, Crowds: crowds, timeline: t, view: view}, nil
}

// Close releases the service.
func (s *Stage) Close() { s.svc.Close() }

// SetLibrary shows another character, or a new version of this one. An error changes nothing.
func (s *Stage) SetLibrary(l *library.Library) error {
	c, err := s.recast(s.cast, l)
	if err != nil {
		return err
	}
	if c != s.cast {
		s.Takes.all = [2]*Take{}
	} else if s.Animator.graph != nil {
		s.Takes.dropTake(0)
	}
	s.cast, s.Library, s.Animator.graph = c, l, nil
	s.Takes.refit()
	if s.Animator.Fault = nil; s.Graph != "" {
		s.Animator.Fault = s.Animator.RunGraph(s.Graph)
		s.Report(s.Animator.Fault)
	}
	return nil
}

// SetGuest gives zones the model at a path, or a new version of it.
func (s *Stage) SetGuest(path string, l *library.Library) error {
	c, err := s.recast(s.guests[path], l)
	if err == nil {
		s.guests[path], s.Guests[path] = c, l
	}
	return err
}

// recast returns the cast of a library in place of another, which may be nil. One of the same file lives on with its characters.
func (s *Stage) recast(old *cast, l *library.Library) (c *cast, err error) {
	c, keepCrowds := old, false
	if old != nil && old.Path == l.Path {
		keepCrowds = old.suitsCrowdsOf(l)
		err = old.replace(s.svc, l)
	} else {
		c, err = newCast(s.svc, l)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.Path, err)
	}
	if old != nil && !keepCrowds {
		s.Crowds.drop(func(g *group) bool { return g.cast == old })
		if old.extras != nil && old.extras != old {
			old.extras.rig.Remove()
		}
		old.extras = nil
	}
	if old != nil && old != c {
		old.rig.Remove()
	}
	s.Stale = true
	return c, nil
}

// Moves reports whether anything would move if it played.
func (s *Stage) Moves() bool {
	return s.Pose == scene.Animated && (s.timeline.Length() > 0 || s.Animator.Running()) || s.Crowds.Population() > len(s.Takes.Active())
}

// Waiting reports whether the last frame lacked clips that are being packed.
func (s *Stage) Waiting() bool { return s.waiting }

// WaitForClips returns once they are.
func (s *Stage) WaitForClips() { s.svc.WaitForClips() }

// Outdated reports whether a frame would differ from the last, even with no time gone by.
func (s *Stage) Outdated() bool {
	last := &s.evaluated
	return s.Stale || s.waiting || s.Size != last.size || s.PixelScale != last.pixelScale || !s.Equal(&last.scene)
}

// Evaluate brings the service into line with the scene. What runs freely, such as a crowd, moves on by dt.
func (s *Stage) Evaluate(dt float64) error {
	s.waiting, s.Stale = false, false
	s.Time = min(max(s.Time, 0), s.timeline.Length())
	dt = s.Animator.replay(dt)
	err := errors.Join(s.Takes.update(dt), s.Source.update(), s.Crowds.populate())
	dt = s.Crowds.move(dt)
	var picture render.Scene
	s.Set(&picture)
	s.setViews(&picture)
	err = errors.Join(err, s.svc.Update(dt), s.Animator.record(dt))
	if err != nil {
		s.waiting = false // What failed to load will not come.
	}
	s.aimCamera()
	s.evaluated = inputs{s.Clone(), s.Size, s.PixelScale}
	return err
}
