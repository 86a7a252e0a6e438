package ecs_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

func TestPlaybackMovesAMeshWithNoAnimator(t *testing.T) {
	pool := command.NewPool(4)
	defer pool.Close()
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		s := newStage(t, start(sinew.Config{}), pool)
		must(t, s.scheduler.Add(ecs.Animation, ecs.NewPlaybackSystem(s.world)))
		model := s.rig.Model()
		heights := map[ecs.Playback]float32{ // After 1.25 s of a clip that lifts the arm 1 m in 1 s.
			{}: 0.25, {Speed: 2}: 0.5, {Speed: -1}: 0.75, {Time: 0.5}: 0.75,
			{Once: true}: 1, {Once: true, Time: 1, Speed: -1}: 0, {Paused: true, Time: 0.4}: 0.4, {Paused: true, Time: 1}: 1,
		}
		for playback, height := range heights {
			playback.Clip = model.Clips[lifting]
			entity := give(s, s.character(at(0, 0, 0)), playback)
			character := *of[ecs.Character](s, entity)
			give(s, entity, *skeleton.NewPose(model, character.Slot()))
			defer func() { s.near(fmt.Sprintf("%+v", playback), s.tip(entity), mgl32.Vec3{2, height, 0}) }()
		}
		s.run(5, 0.25)
	})
}

func TestPlaybackReportsWhatItCannotPlay(t *testing.T) {
	s := newStage(t, nil, nil)
	system, model := ecs.NewPlaybackSystem(s.world), s.rig.Model()
	must(t, s.scheduler.Add(ecs.Animation, system))
	entity := give(s, give(s, s.world.NewEntity(), ecs.Pose{}), ecs.Playback{})
	s.run(1, 0.1)
	of[ecs.Playback](s, entity).Clip = &skeleton.Clip{Name: "stray", Duration: 1}
	s.fails("no model")
	*of[ecs.Pose](s, entity) = *skeleton.NewPose(model, 0)
	s.fails(`"stray" is on another skeleton`)
	*of[ecs.Playback](s, entity) = ecs.Playback{Clip: model.Clips[lifting], Speed: math.NaN()}
	s.fails("the speed NaN")
	of[ecs.Playback](s, entity).Speed = 0
	if allocations := testing.AllocsPerRun(10, func() { _, _ = system.Update(ecs.Frame{Delta: 0.1}) }); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
}
