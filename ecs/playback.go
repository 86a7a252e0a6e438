package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/skeleton"
)

// Playback is the component that plays one clip into its entity's [Pose], with
// no animator. Any field may be changed between frames. Root motion stays in the pose.
type Playback struct {
	// Clip is a valid clip on the pose's skeleton. Nil leaves the pose alone.
	Clip *skeleton.Clip
	// Time is the place in the clip, in seconds. The system moves it on.
	Time float64
	// Speed is a factor on the clip's own, and 0 means 1. Below 0 it plays backwards.
	Speed float64
	// Paused holds the clip at Time.
	Paused bool
	// Once holds the clip at its end, instead of looping.
	Once bool
}

// PlaybackSystem advances each [Playback] and samples it into the entity's
// [Pose], which must be that entity's alone. It belongs in the [Animation] phase.
type PlaybackSystem struct {
	playing   *ark.Filter2[Playback, Pose]
	samples   []sample
	sampleJob func(worker, from, to int)
	faults    faults
}

type sample struct {
	playback *Playback
	pose     *Pose
}

// NewPlaybackSystem returns a playback system for the world.
func NewPlaybackSystem(world *ark.World) *PlaybackSystem {
	s := &PlaybackSystem{playing: ark.NewFilter2[Playback, Pose](world)}
	s.sampleJob = func(_, from, to int) {
		for _, next := range s.samples[from:to] {
			next.pose.Sample(next.playback.Clip, next.playback.Time)
		}
	}
	return s
}

// Access is to write [Playback] and [Pose].
func (*PlaybackSystem) Access() Access {
	return Access{Writes: []ark.Comp{ark.C[Playback](), ark.C[Pose]()}}
}

// Update samples the clips on the workers. An entity's fault is reported, and
// leaves its pose as it was.
func (s *PlaybackSystem) Update(frame Frame) (command.Dependency, error) {
	const grain = 16
	if s == nil || s.playing == nil {
		return command.Dependency{}, unmade("PlaybackSystem")
	}
	s.samples = s.samples[:0]
	for query := s.playing.Query(); query.Next(); {
		playback, pose := query.Get()
		if playback.Clip == nil {
			continue
		}
		if err := playback.advance(pose, frame.Delta); err != nil {
			s.faults.add(query.Entity(), err)
			continue
		}
		s.samples = append(s.samples, sample{playback, pose})
	}
	frame.Pool.For(len(s.samples), grain, s.sampleJob)
	return command.Dependency{}, s.faults.take()
}

func (p *Playback) advance(pose *Pose, dt float64) error {
	model := pose.Model()
	switch {
	case model == nil:
		return errors.New("its Pose has no model; make it with skeleton.NewPose")
	case len(pose.Locals) != len(model.Skeleton.Joints) || len(pose.Matrices) != len(pose.Locals) || len(pose.Weights) != len(model.Skeleton.Morphs):
		return pose.Validate()
	case p.Clip.Skeleton != model.Skeleton:
		return fmt.Errorf("clip %q is on another skeleton than its Pose; Clip.Bind moves it", p.Clip.Name)
	}
	time, duration := p.Time, p.Clip.Duration
	if !p.Paused {
		time += dt * cmp.Or(p.Speed, 1)
	}
	switch {
	case math.IsNaN(time) || math.IsInf(time, 0):
		return fmt.Errorf("its Playback has the time %v and the speed %v, and the step is %v", p.Time, p.Speed, dt)
	case p.Once || p.Paused || duration == 0:
		p.Time = max(0, min(time, duration))
	default:
		p.Time = time - duration*math.Floor(time/duration)
	}
	return nil
}
