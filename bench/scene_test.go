package bench_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

func must[T any](value T, err error) T {
	succeed(err)
	return value
}

func succeed(err error) {
	if err != nil {
		panic(err)
	}
}

// sink keeps queries from being optimised away.
var sink float32

var (
	posesOnly = sinew.Config{Workers: 1, Output: sinew.Output{SkinInShader: true}}
	skinned   = sinew.Config{Workers: 1}
)

// A scene is a service on one thread, and what a game does with it in each frame.
type scene struct {
	svc           *sinew.Service
	rig           *sinew.Rig // The first.
	characters    []sinew.Character
	items         int      // What a frame's time is divided by: the characters, unless a case says otherwise.
	before, after []func() // They run around Update.
	random        *rand.Rand

	update func(dt float64) error // The service's Update, or what calls it.
}

// newScene deals characters out to the models in turn.
func newScene(config sinew.Config, characters int, models ...*skeleton.Model) *scene {
	return newSceneWith(config, nil, characters, models...)
}

func newSceneWith(config sinew.Config, options []sinew.RigOption, characters int, models ...*skeleton.Model) *scene {
	s := &scene{svc: must(sinew.New(config)), items: characters, random: rand.New(rand.NewPCG(1, 1))}
	var rigs []*sinew.Rig
	for _, model := range models {
		rigs = append(rigs, must(s.svc.Add(model, options...)))
	}
	s.rig, s.update = rigs[0], s.svc.Update
	for i := range characters {
		s.characters = append(s.characters, must(s.svc.Spawn(rigs[i%len(rigs)])))
	}
	return s
}

// blending has each character blend some clips, at its own weights, phases and speeds.
func (s *scene) blending(count int, options ...sinew.Option) *scene {
	for _, character := range s.characters {
		clips := slices.DeleteFunc(character.Rig().Clips(), func(c *sinew.Clip) bool { return c.Duration() <= 0.25 })
		s.blend(character, clips, count, options...)
	}
	return s
}

func (s *scene) blend(character sinew.Character, clips []*sinew.Clip, count int, options ...sinew.Option) {
	left := float32(1)
	for i := range count {
		clip, weight := clips[s.random.IntN(len(clips))], left
		if i < count-1 {
			weight *= (0.2 + 1.6*s.random.Float32()) / float32(count-i)
		}
		left -= weight
		own := []sinew.Option{sinew.Instance(uint8(i)), sinew.At(s.random.Float64() * clip.Duration()), sinew.Speed(0.8 + 0.4*s.random.Float64())}
		character.Blend(clip, weight, append(own, options...)...)
	}
}

func (s *scene) frame() {
	for _, step := range s.before {
		step()
	}
	succeed(s.update(frameSeconds))
	for _, step := range s.after {
		step()
	}
}

// nanoseconds returns the CPU time that some work takes.
func nanoseconds(work func()) float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := threadTime()
	work()
	return float64(threadTime() - start)
}

// bestTimes runs scenes in turn, so that a busy machine slows them alike, and returns each one's best nanoseconds an item.
func bestTimes(rounds int, scenes ...*scene) []float64 {
	best := slices.Repeat([]float64{math.Inf(1)}, len(scenes))
	for range rounds {
		for i, s := range scenes {
			frames := max(1, 200/max(s.items, len(s.characters))) // Reading the clock takes as long as a few characters.
			for range 3 {                                         // The first warms the caches.
				time := nanoseconds(func() {
					for range frames {
						s.frame()
					}
				})
				best[i] = min(best[i], time/float64(frames*s.items))
			}
		}
	}
	return best
}
