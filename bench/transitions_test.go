package bench_test

import (
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

// longChange, in seconds, outlasts any benchmark.
const longChange = 3000

// changeClip has a character change to a clip at random.
func (s *scene) changeClip(character sinew.Character, clips []*sinew.Clip, how sinew.Option) {
	clip := clips[s.random.IntN(len(clips))]
	character.Play(clip, sinew.At(s.random.Float64()*clip.Duration()), how)
}

// inTransition returns a crowd in which all are in the middle of a change from one clip to another.
func inTransition(model *skeleton.Model, how func(seconds float64) sinew.Option) *scene {
	s := newScene(posesOnly, sweepCrowd, model).blending(1)
	for _, character := range s.characters {
		s.changeClip(character, s.rig.Clips(), how(longChange))
	}
	succeed(s.svc.Update(longChange / 3))
	return s
}

// jumping returns a crowd in which each character changes its clip once in 15 frames, over 0.2 s.
func jumping(model *skeleton.Model, how func(seconds float64) sinew.Option) *scene {
	const every = 15
	s := newScene(posesOnly, sweepCrowd, model).blending(1)
	clips, turn := s.rig.Clips(), 0
	s.before = append(s.before, func() {
		turn++
		for i := turn % every; i < len(s.characters); i += every {
			s.changeClip(s.characters[i], clips, how(0.2))
		}
	})
	for range 3 * every {
		s.frame()
	}
	return s
}

// BenchmarkTransitions times inertialization beside cross-fades and cuts, in ns a character: while
// a change runs, and in a crowd that changes clips four times a second, as motion matching does.
func BenchmarkTransitions(b *testing.B) {
	cut := func(float64) sinew.Option { return sinew.Fade(0) }
	for _, crowd := range []struct {
		name  string
		start func(*skeleton.Model, func(float64) sinew.Option) *scene
	}{{"running", inTransition}, {"jumping", jumping}} {
		b.Run(crowd.name, func(b *testing.B) {
			model := pose2.model()
			scenes := []*scene{crowd.start(model, cut), crowd.start(model, sinew.Fade), crowd.start(model, sinew.Inertialize)}
			defer closeAll(scenes...)
			var times []float64
			for b.Loop() {
				times = bestTimes(40, scenes...)
			}
			b.ReportMetric(0, "ns/op")
			for i, how := range []string{"cut", "fade", "inertialize"} {
				b.ReportMetric(times[i], how+"-ns/char")
			}
		})
	}
}
