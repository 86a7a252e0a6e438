package ecs_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/skeleton"
)

// A game's system moves a cart, and the lamp on it follows.
func Example() {
	type Velocity struct{ mgl32.Vec3 }

	world := ark.NewWorld()
	ground, pole := skeleton.Identity(), skeleton.Identity()
	pole.Translation = mgl32.Vec3{0, 2, 0}
	cart := ark.NewMap2[ecs.Transform, Velocity](&world).NewEntity(&ground, &Velocity{mgl32.Vec3{4, 0, 0}})
	lamp := ark.NewMap2[ecs.Transform, ecs.Parent](&world).NewEntity(&pole, &ecs.Parent{Entity: cart})

	movers := ark.NewFilter2[ecs.Transform, Velocity](&world)
	access := ecs.Access{Reads: []ark.Comp{ark.C[Velocity]()}, Writes: []ark.Comp{ark.C[ecs.Transform]()}}
	move := ecs.Func(access, func(frame ecs.Frame) error {
		query := movers.Query()
		for query.Next() {
			local, velocity := query.Get()
			local.Translation = local.Translation.Add(velocity.Mul(float32(frame.Delta)))
		}
		return nil
	})

	pool := command.NewPool(0)
	defer pool.Close()
	scheduler := ecs.NewScheduler(&world, pool)
	if err := errors.Join(
		scheduler.Add(ecs.Logic, move),
		scheduler.Add(ecs.PreRender, ecs.NewTransformSystem(&world)),
		scheduler.Update(0.25),
	); err != nil {
		log.Print(err)
	}
	fmt.Println(ecs.NewLookup[ecs.WorldMatrix](&world).Get(lamp).Col(3).Vec3())
	// Output: [1 2 0]
}

func ExampleBarrier() {
	type Health struct{ Points int }

	world := ark.NewWorld()
	barrier := ecs.NewBarrier(&world)

	commands := barrier.Open(0)
	recruit := commands.Create(0)
	ecs.Set(recruit, Health{100})
	ecs.Set(recruit, ecs.Created{})
	recruit.Then(func(entity ark.Entity) { fmt.Println(*ecs.NewLookup[Health](&world).Get(entity)) })
	commands.Close()

	barrier.Play()
	// Output: {100}
}

// A mesh walks with no animator and no service, for a renderer that takes skinning matrices.
func ExamplePlaybackSystem() {
	world, model := ark.NewWorld(), demo.Character()
	scheduler := ecs.NewScheduler(&world, nil)
	defer scheduler.Close()
	walk, err := model.Clip("walk")
	walker := ark.NewMap2[ecs.Pose, ecs.Playback](&world).NewEntity(skeleton.NewPose(model, 0), &ecs.Playback{Clip: walk})
	if err := errors.Join(err, scheduler.Add(ecs.Animation, ecs.NewPlaybackSystem(&world)), scheduler.Update(0.25)); err != nil {
		log.Print(err)
	}
	matrices := ecs.NewLookup[ecs.Pose](&world).Get(walker).AppendSkinningMatrices(nil, model.Meshes[0])
	fmt.Println(ecs.NewLookup[ecs.Playback](&world).Get(walker).Time, len(matrices) == len(model.Meshes[0].Skin.Joints))
	// Output: 0.25 true
}

// After a rollback, one entity simulates a frame again.
func ExampleAnimationSystem_Step() {
	svc, err := sinew.New(sinew.Config{})
	if err != nil {
		log.Panic(err)
	}
	defer svc.Close()
	rig, _ := svc.Add(demo.Character())
	hero, _ := svc.Spawn(rig)
	graph, _ := animator.Compile(&animator.Definition{
		Layers: []animator.Layer{{States: []animator.State{{Name: "go", Clip: "walk"}}}},
	}, rig)
	walking, err := animator.New(graph, hero)
	if err != nil {
		log.Panic(err)
	}
	world := ark.NewWorld()
	animation := ecs.NewAnimationSystem(&world)
	entity := ark.NewMap3[ecs.Character, ecs.Animator, ecs.Transform](&world).NewEntity(&hero, &ecs.Animator{Animator: walking}, new(skeleton.Identity()))
	transform := ecs.NewLookup[ecs.Transform](&world).Get(entity)

	var before sinew.Checkpoint
	place := *transform // The game's to save.
	err = errors.Join(walking.Save(&before), animation.Step(0.3, entity), walking.Load(&before))
	*transform = place
	if err := errors.Join(err, animation.Step(1, entity)); err != nil {
		log.Panic(err)
	}
	fmt.Printf("%.2f m\n", transform.Translation.Z())
	// Output: 1.35 m
}
