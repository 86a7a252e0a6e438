package bake_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

var wholeCorpus = flag.Bool("corpus", false, "try the edits on the large models too, and on more of their clips")

// A trial is a model with a few clips, whose edits are saved through its file and read again.
type trial struct {
	*testing.T
	file   *asset.File
	model  *skeleton.Model
	size   float32
	random *rand.Rand
}

// eachTrial runs a test on the built-in character and on the corpus.
func eachTrial(t *testing.T, test func(trial)) {
	run := func(t *testing.T, file *asset.File) {
		model, most := *file.Model, 2
		if *wholeCorpus {
			most = 5
		}
		model.Clips = nil
		for i := range min(most, len(file.Model.Clips)) {
			model.Clips = append(model.Clips, file.Model.Clips[(i*len(file.Model.Clips)/min(most, len(file.Model.Clips))+1)%len(file.Model.Clips)])
		}
		if len(model.Clips) > 0 {
			test(trial{t, file, &model, anatomy.Size(sample(&model, nil, 0)), rand.New(rand.NewPCG(1, 2))})
		}
	}
	t.Run("demo", func(t *testing.T) { run(t, &asset.File{Model: demo.Character()}) })
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		if *wholeCorpus || strings.HasPrefix(c.Name, "cases/") && !strings.Contains(c.Name, "/long-") || c.Name == "Fox" || c.Name == "InterpolationTest" {
			run(t, must(asset.Open(c.Path)))
		}
	})
}

// edit returns the model after some edits. One that has nothing to do leaves it as it is.
func (t trial) edit(edits ...bake.Edit) *skeleton.Model {
	t.Helper()
	model := t.model
	for _, edit := range edits {
		edited, err := edit.Apply(model)
		if errors.Is(err, bake.ErrNoEffect) {
			continue
		}
		if err != nil {
			t.Fatal(err)
		}
		model = edited.Model
	}
	return saved(t.T, t.file, model)
}

// compare holds the joints and weights of each clip of a model to those of the original, at a time that a function gives.
func (t trial) compare(got *skeleton.Model, tolerance float32, want func(clip *skeleton.Clip, time float64) *skeleton.Pose) {
	t.Helper()
	match := t.model.Skeleton.Match(got.Skeleton)
	for j, own := range match.Joints {
		if own < 0 { // A joint with no name is matched by its parent, which an added root changes.
			match.Joints[j] = j + len(got.Skeleton.Joints) - len(match.Joints)
		}
	}
	for c, clip := range got.Clips {
		for range 8 {
			time := t.random.Float64() * clip.Duration
			is, was := sample(got, clip, time), want(t.model.Clips[c], time)
			for j, own := range match.Joints {
				for _, point := range []mgl32.Vec3{{}, {1, 0, 0}, {0, 1, 0}} {
					point = point.Mul(t.size / 10 / max(mgl32.ExtractMaxScale(was.Matrices[j]), 1e-3))
					at := mgl32.TransformCoordinate(point, was.Matrices[j])
					if off := mgl32.TransformCoordinate(point, is.Matrices[own]).Sub(at).Len(); !(off <= tolerance*max(t.size, at.Len())) {
						t.Fatalf("%q at %.4f s: joint %d %q is off by %.2g of the size", clip.Name, time, j, got.Skeleton.Joints[own].Name, off/t.size)
					}
				}
			}
			if !slices.EqualFunc(is.Weights, was.Weights, func(a, b float32) bool { return mgl32.Abs(a-b) < 10*tolerance }) {
				t.Fatalf("%q at %.4f s: the weights are %v, want %v", clip.Name, time, is.Weights, was.Weights)
			}
		}
	}
}

func (t trial) original(clip *skeleton.Clip, time float64) *skeleton.Pose {
	return sample(t.model, clip, time)
}

func TestMirroringOrReversingTwiceGivesTheClipBack(t *testing.T) {
	eachTrial(t, func(t trial) {
		t.compare(t.edit(bake.Edit{Mirror: true}, bake.Edit{Mirror: true}), 1e-4, t.original)
		t.compare(t.edit(bake.Edit{Reverse: true}, bake.Edit{Reverse: true}), 1e-4, t.original)
	})
}

func TestRetimedClipsEqualTheOriginalAtTheirTimes(t *testing.T) {
	eachTrial(t, func(t trial) {
		t.compare(t.edit(bake.Edit{Reverse: true, Speed: 0.5}), 1e-4, func(clip *skeleton.Clip, time float64) *skeleton.Pose {
			return t.original(clip, clip.Duration-time/2)
		})
		var cuts []bake.Edit
		for c, clip := range t.model.Clips {
			cuts = append(cuts, bake.Edit{Clips: []string{fmt.Sprint("#", c)}, From: bake.Time{Value: 0.217 * clip.Duration}, To: bake.Time{Value: 0.83 * clip.Duration}})
		}
		cut := t.edit(cuts...)
		t.compare(cut, 1e-4, func(clip *skeleton.Clip, time float64) *skeleton.Pose {
			return t.original(clip, 0.217*clip.Duration+time)
		})
		for c, clip := range cut.Clips {
			if want := 0.613 * t.model.Clips[c].Duration; !mgl32.FloatEqualThreshold(float32(clip.Duration), float32(want), 1e-6) {
				t.Errorf("%q lasts %v s, want %v", clip.Name, clip.Duration, want)
			}
		}
	})
}

func TestExtractingRootMotionMovesNoJoint(t *testing.T) {
	eachTrial(t, func(t trial) {
		edited, err := (&bake.Edit{RootMotion: "extract"}).Apply(t.model)
		if errors.Is(err, bake.ErrNoEffect) {
			return
		}
		got := saved(t.T, t.file, must(edited, err).Model)
		t.compareSkin(got, 2e-4*t.size, mgl32.Ident4())
		if edited.AddedRoot != "" { // A root that was there does move.
			t.compare(got, 2e-4, t.original)
		}
	})
}

func TestLoopLeavesNoSeam(t *testing.T) {
	eachTrial(t, func(t trial) {
		model := t.edit(bake.Edit{Loop: true})
		for _, clip := range model.Clips {
			clip.Name = "loop"
		}
		for _, f := range must(bake.Check(model, bake.CheckOptions{Ignore: []string{"foot-slide", "floating", "through-floor"}, Thresholds: map[string]float64{"loop-seam": 0.01}})) {
			if f.ID == "loop-seam" {
				t.Errorf("clip %d, %q: %s", f.Clip, model.Skeleton.Joints[f.Joint].Name, f.Message)
			}
		}
	})
}

// compareSkin holds the vertices of a model to the original's, once those are moved.
func (t trial) compareSkin(got *skeleton.Model, tolerance float32, moved mgl32.Mat4) {
	t.Helper()
	for c, clip := range got.Clips {
		for range 4 {
			time := t.random.Float64() * clip.Duration
			want := vertices(t.original(t.model.Clips[c], time)).Positions
			var far float32
			for i, at := range want {
				want[i] = mgl32.TransformCoordinate(at, moved)
				far = max(far, want[i].Len())
			}
			if off := furthest(vertices(sample(got, clip, time)).Positions, want); !(off <= tolerance+1e-6*far) {
				t.Fatalf("%q at %.4f s: a vertex is off by %v, and the tolerance is %v", clip.Name, time, off, tolerance)
			}
		}
	}
}

func TestReduceKeepsItsTolerance(t *testing.T) {
	eachTrial(t, func(t trial) {
		tolerance := t.size / 300
		reduced := t.edit(bake.Edit{Reduce: true, Tolerance: float64(tolerance)})
		t.compareSkin(reduced, tolerance, mgl32.Ident4())
		t.compare(reduced, 0.05, t.original)
	})
}

func TestScaleAndTurnMoveEveryVertexAlike(t *testing.T) {
	eachTrial(t, func(t trial) {
		moved := mgl32.Scale3D(3, 3, 3).Mul4(turn(30, 0, 1, 0).Mul(turn(-90, 1, 0, 0)).Mat4())
		t.compareSkin(t.edit(bake.Edit{Scale: 3, Turn: 30, Up: "z"}), 1e-4*t.size, moved)
	})
}
