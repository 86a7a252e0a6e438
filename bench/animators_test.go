package bench_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/skeleton"
)

// BenchmarkAnimators times the animation system on one core, posing aside. Each
// animator blends the built-in walk and run by their feet, at its own speed and
// phase, fires footsteps, and moves its transform by root motion.
func BenchmarkAnimators(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) { newAnimatedCrowd(b, count).time(b, nil, false) })
	}
}

// BenchmarkSteeredAnimators is the dearest case: every speed changes in every
// frame, so every clip is given a new weight and rate. Setting them is timed too.
func BenchmarkSteeredAnimators(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) { newAnimatedCrowd(b, count).time(b, nil, true) })
	}
}

// BenchmarkAnimatorThreshold shows where workers start to pay, for [ecs.DefaultParallelThreshold].
func BenchmarkAnimatorThreshold(b *testing.B) {
	pool := command.NewPool(0)
	defer pool.Close()
	for count := 128; count <= 4096; count *= 2 {
		for _, way := range []string{"inline", "workers"} {
			b.Run(strconv.Itoa(count)+"/"+way, func(b *testing.B) {
				c := newAnimatedCrowd(b, count)
				if c.system.ParallelThreshold = 0; way == "inline" {
					c.system.ParallelThreshold = math.MaxInt
				}
				c.time(b, pool, false)
			})
		}
	}
}

func strideGraph() *animator.Definition {
	return &animator.Definition{
		Parameters: []animator.Parameter{{Name: "speed"}},
		Layers: []animator.Layer{{States: []animator.State{{
			Name: "move", Blend: []string{"speed"}, Sync: animator.ByFeet, Points: []animator.Point{{Clip: "idle"}, {Clip: "walk"}, {Clip: "run"}},
		}}}},
	}
}

type animatedCrowd struct {
	system    *ecs.AnimationSystem
	animators []*animator.Animator
	speed     animator.ParameterID
	speeds    []float64
}

func newAnimatedCrowd(b *testing.B, count int) *animatedCrowd {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	svc, err := sinew.New(sinew.Config{Output: sinew.Output{SkinInShader: true}})
	check(err)
	b.Cleanup(svc.Close)
	model := demo.Character()
	model.Meshes = nil
	rig, err := svc.Add(model)
	check(err)
	graph, err := animator.Compile(strideGraph(), rig)
	check(err)
	world, random := ark.NewWorld(), rand.New(rand.NewPCG(1, 1))
	c, entities := &animatedCrowd{system: ecs.NewAnimationSystem(&world)}, ark.NewMap2[ecs.Animator, ecs.Transform](&world)
	c.speed, err = graph.Parameter("speed")
	check(err)
	for range count {
		character, err := svc.Spawn(rig)
		check(err)
		a, err := animator.New(graph, character)
		check(err)
		speed, transform := 1.5+1.8*random.Float64(), skeleton.Identity()
		a.SetFloat(c.speed, speed)
		a.Seek(sinew.Body, random.Float64())
		entities.NewEntity(&ecs.Animator{Animator: a}, &transform)
		c.animators, c.speeds = append(c.animators, a), append(c.speeds, speed)
	}
	return c
}

// time reports the mean of the frames, and the best, which a busy machine disturbs less.
func (c *animatedCrowd) time(b *testing.B, pool *command.Pool, steer bool) {
	frames := 0
	frame := func() {
		if frames++; steer {
			change := 0.002 * float64(frames%100)
			for i, a := range c.animators {
				a.SetFloat(c.speed, c.speeds[i]+change)
			}
		}
		if _, err := c.system.Update(ecs.Frame{Delta: 1.0 / 60, Pool: pool}); err != nil {
			b.Fatal(err)
		}
	}
	for range 65 { // A whole stride.
		frame()
	}
	b.ReportAllocs()
	best := time.Hour
	for b.Loop() {
		start := time.Now()
		frame()
		best = min(best, time.Since(start))
	}
	for i, a := range c.animators {
		if got := float64(a.Travel().Translation.Z()) * 60; !(math.Abs(got/c.speeds[i]-1) < 0.2) {
			b.Fatalf("an animator that was asked for %v m/s goes at %v", c.speeds[i], got)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(c.animators)), "ns/char")
	b.ReportMetric(float64(best)/float64(len(c.animators)), "best-ns/char")
}
