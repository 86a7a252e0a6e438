package main

import (
	"errors"
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/area"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/skeleton"
)

// The kinds of icon.
const (
	thirsty icon.Kind = iota
	badOutline
)

// A citizen is the game's own component.
type citizen struct {
	park   ark.Entity
	thirst float64 // In seconds since the last drink.
}

// A citizen's icon shows from the first of these times until the second, when they drink.
const thirstyAfter, drinksAfter = 4, 6

type town struct {
	world     ark.World
	svc       *sinew.Service
	scheduler *ecs.Scheduler
	areas     *area.System
	icons     *icon.System

	geometry ecs.Lookup[area.Geometry]
	citizens *ark.Filter2[citizen, ecs.Transform]
	drinks   int
}

func newTown(svc *sinew.Service, pool *command.Pool) (*town, error) {
	t := &town{world: ark.NewWorld(), svc: svc}
	world := &t.world
	ark.AddResource(world, &icon.Config{
		Kinds:  []icon.Template{thirsty: {Lift: 0.75}, badOutline: {}},
		Layers: []icon.Style{icon.DefaultLayer: {Appear: 0.3, Resolve: 1, ClusterRadius: 22}},
	})
	t.scheduler, t.icons = ecs.NewScheduler(world, pool), icon.NewSystem(world)
	t.areas = area.NewSystem(world, t.icons, badOutline)
	t.geometry, t.citizens = ecs.NewLookup[area.Geometry](world), ark.NewFilter2[citizen, ecs.Transform](world)

	live := ecs.Func(ecs.Access{Reads: []ark.Comp{ark.C[area.Geometry]()}, Writes: []ark.Comp{ark.C[citizen](), ark.C[ecs.Transform]()}}, t.live)
	return t, errors.Join(
		t.scheduler.Add(ecs.Logic, live),
		t.scheduler.Add(ecs.Animation, ecs.NewAnimationSystem(world)),
		t.scheduler.Add(ecs.PreRender, ecs.NewTransformSystem(world), ecs.NewCharacterSystem(world, svc), t.areas, t.icons),
	)
}

func (t *town) play(frames int) error {
	for range frames {
		if err := t.scheduler.Update(dt); err != nil {
			return err
		}
	}
	return nil
}

// populate scatters people over a park, and returns how many.
func (t *town) populate(park ark.Entity) (int, error) {
	rig, err := t.svc.Add(demo.Character())
	if err != nil {
		return 0, err
	}
	stroll := animator.State{Name: "stroll", Clip: "walk"}
	graph, graphErr := animator.Compile(&animator.Definition{Layers: []animator.Layer{{States: []animator.State{stroll}}}}, rig)
	head, headErr := rig.Joint("head")
	spots, spotsErr := t.geometry.Get(park).Scatter(nil, 1.9, 1)
	if err := errors.Join(graphErr, headErr, spotsErr); err != nil {
		return 0, err
	}
	shirts := []color.NRGBA{{255, 255, 255, 255}, {120, 170, 255, 255}, {255, 215, 110, 255}, {240, 130, 150, 255}, {140, 220, 190, 255}}
	people, random := ark.NewMap5[citizen, ecs.Transform, ecs.Character, ecs.Animator, icon.Joint](&t.world), rand.New(rand.NewPCG(1, 2))
	for i, spot := range spots {
		character, err := t.svc.Spawn(rig)
		if err != nil {
			return 0, err
		}
		character.SetValue(render.Tint(shirts[i%len(shirts)], random.Float32()))
		a, err := animator.New(graph, character)
		if err != nil {
			return 0, err
		}
		a.SetSpeed(0.7 + 0.3*random.Float64())
		a.Seek(sinew.Body, random.Float64())
		transform := skeleton.Identity()
		transform.Translation, transform.Rotation = spot, turn(2*math.Pi*random.Float64())
		people.NewEntity(&citizen{park, drinksAfter * random.Float64()}, &transform, &character, &ecs.Animator{Animator: a}, &icon.Joint{Index: head})
	}
	return len(spots), nil
}

func turn(radians float64) mgl32.Quat { return mgl32.QuatRotate(float32(radians), mgl32.Vec3{0, 1, 0}) }

// live is the game's system. It only steers people: root motion moves them.
func (t *town) live(frame ecs.Frame) error {
	icons := t.icons.Open(0)
	defer icons.Close()
	query := t.citizens.Query()
	for query.Next() {
		person, transform := query.Get()
		steer(transform, t.geometry.Get(person.park), frame.Delta)
		switch person.thirst += frame.Delta; {
		case person.thirst >= drinksAfter:
			person.thirst = 0
			t.drinks++
			icons.Remove(query.Entity(), thirsty, ark.Entity{})
		case person.thirst >= thirstyAfter:
			icons.Add(query.Entity(), icon.Icon{Kind: thirsty, Priority: icon.Warning})
		}
		icons.Update(query.Entity())
	}
	return nil
}

// steer turns a walker away from the park's edge, to whichever side is open.
func steer(walker *ecs.Transform, park *area.Geometry, dt float64) {
	const turnRate, lookAhead = 5, 0.9 // Radians a second, and metres.
	open := func(side float32) bool {
		return park.Contains(walker.Translation.Add(walker.Rotation.Rotate(mgl32.Vec3{side, 0, lookAhead})))
	}
	switch left, right := open(0.4), open(-0.4); {
	case left && right:
	case right:
		walker.Rotation = walker.Rotation.Mul(turn(-turnRate * dt))
	default:
		walker.Rotation = walker.Rotation.Mul(turn(turnRate * dt))
	}
}
