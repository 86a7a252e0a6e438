package bench_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/matching"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

// loadCaptures returns ACCAD's takes, or none if they are not there.
func loadCaptures() (takes []*skeleton.Model) {
	for _, path := range must(filepath.Glob("../../shared/mocap/*.bvh")) {
		take := must(asset.Load(path))
		take.Clips[0].Name = strings.TrimSuffix(filepath.Base(path), ".bvh")
		takes = append(takes, take)
	}
	return takes
}

// walker returns the built-in character with some takes, or with none its own idle, walk and run.
func walker(takes []*skeleton.Model) *skeleton.Model {
	model := demo.Character()
	clips := model.Clips[:3]
	if model.Clips = nil; takes != nil {
		clips = nil
	}
	for _, take := range takes {
		clips = append(clips, must(bake.Retarget(model, take, bake.RetargetOptions{Takes: takes})).Clips...)
	}
	model.Clips = clips
	return model
}

var matchAll = &animator.Definition{Layers: []animator.Layer{{States: []animator.State{{
	Name: "move", Matching: &animator.Matching{Clips: []animator.MatchRange{{Clip: "*"}}, Mirror: true},
}}}}}

// A steeredCrowd stands, walks and runs about with its feet locked. Each character changes its mind every 2 s.
type steeredCrowd struct {
	*scene
	graph     *animator.Graph
	animators []*animator.Animator
	turn      int
}

const mindFrames = 120

func newSteeredCrowd(model *skeleton.Model, count int) *steeredCrowd {
	c := &steeredCrowd{scene: newScene(posesOnly, count, model)}
	c.graph = must(animator.Compile(matchAll, c.rig))
	var stacks []*animator.Stack
	for i, character := range c.characters {
		character.Place(mgl32.Translate3D(float32(i%32), 0, float32(i/32)))
		a := must(animator.New(c.graph, character))
		c.animators, stacks = append(c.animators, a), append(stacks, animator.NewStack(character, a.NewFeet()))
	}
	c.before = append(c.before, func() {
		c.turn++
		for i := c.turn % mindFrames; i < count; i += mindFrames {
			sin, cos := math.Sincos(2 * math.Pi * c.random.Float64())
			c.animators[i].Steer(mgl32.Vec3{float32(sin), 0, float32(cos)}.Mul([]float32{0, 1.2, 1.2, 3.6, 3.6}[c.random.IntN(5)]), mgl32.Vec3{})
		}
		for first := 0; first < count; first += 16 { // A few at a time stay in the cache.
			some := stacks[first:min(first+16, count)]
			for _, a := range c.animators[first:][:len(some)] {
				succeed(a.Update(frameSeconds))
			}
			animator.SolveEach(frameSeconds, some...)
			for _, stack := range some {
				succeed(stack.Publish())
			}
		}
	})
	return c
}

func (c *steeredCrowd) play(frames int) {
	for range frames {
		c.frame()
	}
}

// queries returns searches as the crowd makes them over some frames, each limited by the cost of playing on.
func (c *steeredCrowd) queries(frames int) (all []matching.Search) {
	d, clips := matching.Of(c.graph)[0], c.rig.Clips()
	var match animator.Match
	for frame := range frames {
		c.frame()
		for i := frame % 6; i < len(c.animators); i += 6 {
			c.animators[i].Match(&match)
			take := 2 * slices.Index(clips, match.Clip)
			if match.Mirrored {
				take++
			}
			moment, playing := d.MomentAt(take, match.Time), make([]float32, d.Width)
			d.Sample(playing, moment)
			var wanted matching.Trajectory
			toModel := c.characters[i].Placement().Inv()
			for h, point := range match.Wanted {
				at, facing := toModel.Mul4x1(point.Position.Vec4(1)), toModel.Mul4x1(point.Facing.Vec4(0))
				wanted.Places[h], wanted.Headings[h] = complex(float64(at[2]), float64(at[0])), complex(float64(facing[2]), float64(facing[0]))*cmplx.Conj(d.Front)
			}
			query := slices.Clone(playing)
			d.WriteTrajectory(query, &wanted)
			all = append(all, matching.Search{Query: query, Emphasis: 1, Frame: moment.Frame, Cost: matching.Distance(moment.Bias, query, playing)})
		}
	}
	return all
}

// tripled returns a model with each clip at three speeds, which gives ACCAD's takes about 50,000 frames.
func tripled(model *skeleton.Model) *skeleton.Model {
	more := *model
	for _, clip := range model.Clips {
		for _, speed := range []float64{0.8, 1.1} {
			retimed := must(bake.Retime(clip, speed))
			retimed.Name = fmt.Sprint(clip.Name, speed)
			more.Clips = append(slices.Clip(more.Clips), retimed)
		}
	}
	return &more
}

// BenchmarkMatching times motion matching on ACCAD's takes, or without those on the built-in clips.
func BenchmarkMatching(b *testing.B) {
	model := walker(loadCaptures())
	b.Run("search", func(b *testing.B) {
		c := newSteeredCrowd(tripled(model), 120)
		defer closeAll(c.scene)
		c.play(mindFrames)
		d, queries := matching.Of(c.graph)[0], c.queries(mindFrames)
		for _, kernels := range kernel.Available() {
			b.Run(kernels.Name, func(b *testing.B) { benchmarkSearch(b, d.Database, kernels, queries) })
		}
	})
	b.Run("crowd", func(b *testing.B) {
		c, base := newSteeredCrowd(model, 1000), newScene(posesOnly, 1000, pose2.model()).blending(2)
		defer closeAll(c.scene, base)
		c.play(5 * mindFrames)
		best := math.Inf(1)
		for b.Loop() { // A round has as many frames as lie between a character's searches, five times over.
			best = min(best, nanoseconds(func() { c.play(30) })/30/1000)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(best, "ns/char")
		b.ReportMetric(best/bestTimes(30, base)[0], "x-pose2")
		b.ReportMetric(testing.AllocsPerRun(60, c.frame), "allocs/frame")
	})
	b.Run("build", func(b *testing.B) { benchmarkBuild(b, model) })
}

func benchmarkSearch(b *testing.B, d *matching.Database, kernels *kernel.Set, queries []matching.Search) {
	var found, scanned matching.Search
	for i := 0; i < len(queries); i += 8 {
		found, scanned = queries[i], queries[i]
		d.Search(&found, kernels)
		if d.Scan(&scanned); found.Frame != scanned.Frame || found.Cost != scanned.Cost {
			b.Fatalf("query %d finds frame %d, and a scan %d", i, found.Frame, scanned.Frame)
		}
	}
	best := math.Inf(1)
	for b.Loop() {
		best = min(best, nanoseconds(func() {
			for i := range queries {
				found.Query, found.Cost = queries[i].Query, queries[i].Cost
				d.Search(&found, kernels)
			}
		}))
	}
	b.ReportMetric(best/float64(len(queries)), "ns/op")
	b.ReportMetric(float64(d.Frames()), "frames")
}

// benchmarkBuild times loading and packing the clips, building their database, and that with the packing of the forms that it plays.
func benchmarkBuild(b *testing.B, model *skeleton.Model) {
	path := filepath.Join(b.TempDir(), "walker.glb")
	must(asset.Save(path, model))
	best := []float64{math.Inf(1), math.Inf(1), math.Inf(1)}
	for b.Loop() {
		eager, lazy := must(sinew.New(posesOnly)), must(sinew.New(sinew.Config{Workers: 1, ClipBudget: 1 << 30})) // A budget puts packing off.
		var rig *sinew.Rig
		unpacked := must(lazy.Add(model))
		for i, work := range []func(){
			func() { rig = must(eager.Add(must(asset.Load(path)))) },
			func() { must(animator.Compile(matchAll, unpacked)) },
			func() { must(animator.Compile(matchAll, rig)) },
		} {
			best[i] = min(best[i], nanoseconds(work)/1e6)
		}
		eager.Close()
		lazy.Close()
	}
	b.ReportMetric(0, "ns/op")
	for i, unit := range []string{"load-and-pack-ms", "database-ms", "with-forms-ms"} {
		b.ReportMetric(best[i], unit)
	}
}

func TestSteeredCrowdAllocatesNothing(t *testing.T) {
	c := newSteeredCrowd(walker(nil), 16)
	defer closeAll(c.scene)
	c.play(10 * mindFrames)
	if count := testpath.Allocations(t, 2*mindFrames, c.frame); count > 0 {
		t.Errorf("a frame allocates %v times", count)
	}
}
