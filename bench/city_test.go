package bench_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// A city is the built-in character on a square kilometre, walking or running every which way, and a camera that walks among them.
type city struct {
	*scene
	animation *ecs.AnimationSystem
	places    *ark.Filter1[ecs.Transform]
	speed     float64 // The mean of what the animators were asked for.
}

const citySide = 1000

// cityLevels end at about 15, 30, 60 and 200 m, which is as far as the corners of the view reach. So all
// that are seen move at least 7 times a second, and the rate of the last level is for those that are not.
func cityLevels(farRate int) []sinew.Level {
	var fingers []string
	for _, digit := range []string{"thumb", "index", "middle", "ring", "little"} {
		fingers = append(fingers, digit+"1.l", digit+"1.r")
	}
	return []sinew.Level{
		{MinSize: 0.1, Rate: 1},
		{MinSize: 0.05, Rate: 2, Still: fingers, Unconstrained: true},
		{MinSize: 0.025, Rate: 4},
		{MinSize: 0.0075, Rate: 8},
		{Rate: farRate},
	}
}

func newCity(count int, levels []sinew.Level) *city {
	world := ark.NewWorld()
	c := &city{scene: newSceneWith(posesOnly, []sinew.RigOption{sinew.Levels(levels...)}, 0, demo.Character()), animation: ecs.NewAnimationSystem(&world), places: ark.NewFilter1[ecs.Transform](&world)}
	graph := must(animator.Compile(strideGraph(), c.rig))
	parameter, entities := must(graph.Parameter("speed")), ark.NewMap3[ecs.Character, ecs.Animator, ecs.Transform](&world)
	for range count {
		character, transform, speed := must(c.svc.Spawn(c.rig)), skeleton.Identity(), 1.5+1.8*c.random.Float64()
		a := must(animator.New(graph, character))
		a.SetFloat(parameter, speed)
		a.Seek(sinew.Body, c.random.Float64())
		transform.Translation = mgl32.Vec3{c.random.Float32() - 0.5, 0, c.random.Float32() - 0.5}.Mul(citySide)
		transform.Rotation = mgl32.QuatRotate(2*math.Pi*c.random.Float32(), mgl32.Vec3{0, 1, 0})
		entities.NewEntity(&character, &ecs.Animator{Animator: a}, &transform)
		c.characters, c.speed = append(c.characters, character), c.speed+speed/float64(count)
	}
	scheduler := ecs.NewScheduler(&world, nil)
	succeed(scheduler.Add(ecs.Animation, c.animation))
	succeed(scheduler.Add(ecs.PreRender, ecs.NewTransformSystem(&world), ecs.NewCharacterSystem(&world, c.svc)))
	var seconds float32
	c.update = func(dt float64) error {
		seconds += float32(dt)
		camera := mgl32.HomogRotate3DY(0.2 * seconds).Mul4(mgl32.Translate3D(0, -1.7, 1.4*seconds))
		c.svc.SetView(mgl32.Perspective(math.Pi/3, 16.0/9, 0.1, 137).Mul4(camera))
		return scheduler.Update(dt)
	}
	return c
}

func (c *city) positions() (all []mgl32.Vec3) {
	for query := c.places.Query(); query.Next(); {
		all = append(all, query.Get().Translation)
	}
	return all
}

// BenchmarkCity times the whole frame of a city of 100,000 on one core, against pose2 for 20,000.
func BenchmarkCity(b *testing.B) {
	for _, farRate := range []int{60, 240} {
		b.Run(fmt.Sprint("far-rate-", farRate), func(b *testing.B) { timeCity(b, cityLevels(farRate)) })
	}
}

// timeCity has the two take turns. Each turn is the mean of 240 frames, in which every level has been due.
func timeCity(b *testing.B, levels []sinew.Level) {
	const frames = 240
	c, load := newCity(100_000, levels), pose2
	load.characters = 20_000
	yardstick := &scene{svc: newServiceCrowd(b, load, load.model(), testpath.Names()[0]).svc}
	yardstick.update = yardstick.svc.Update
	defer closeAll(c.scene)
	run := func(s *scene, frames int) float64 {
		s.frame()
		return nanoseconds(func() {
			for range frames {
				s.frame()
			}
		}) / float64(frames) / 1e6
	}
	succeed(c.svc.Update(0)) // With no view yet, this writes every palette, whose memory is then in place.
	run(c.scene, frames)
	start := c.positions()
	var own, other, ratios []float64
	for b.Loop() {
		own, other = append(own, run(c.scene, frames)), append(other, run(yardstick, frames/8))
		ratios = append(ratios, own[len(own)-1]/other[len(other)-1])
	}
	var speed float64
	for i, position := range c.positions() {
		speed += float64(position.Sub(start[i]).Len()) / float64(len(start)*len(own)*(frames+1)) / frameSeconds
	}
	if math.Abs(speed/c.speed-1) > 0.2 { // A blend is only near the speed that it is asked for.
		b.Fatalf("the city moves at %.2f m/s, and was asked for %.2f", speed, c.speed)
	}
	seen := slices.DeleteFunc(slices.Clone(c.characters), func(c sinew.Character) bool { return !c.InView(0) })
	for _, character := range seen {
		if level := must(character.Read()).Level; level == len(levels)-1 {
			b.Fatalf("a character in view is posed only in one frame of %d", levels[level].Rate)
		}
	}
	slices.Sort(ratios)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(slices.Min(own), "best-ms")
	b.ReportMetric(slices.Min(other), "pose2-best-ms")
	b.ReportMetric(ratios[len(ratios)/2], "median-ratio")
	b.ReportMetric(float64(len(seen)), "in-view")
	b.ReportMetric(float64(c.animation.Stats().Animators), "stepped")
}
