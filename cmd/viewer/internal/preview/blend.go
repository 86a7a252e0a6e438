package preview

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/skeleton"
)

// blend says what a take plays at a time: the body, and then each of the scene's layers.
// Both the service and the exact pose follow it. The rest and bind poses have no layers.
func (ts *Takes) blend(take int, time float64, inPlace bool) []skeleton.Layer {
	if ts.Pose != scene.Animated {
		return nil
	}
	play := func(name string, time float64, weight float32, loop bool) []skeleton.Play {
		clip := ts.cast.keys(name, inPlace)
		if clip == nil {
			return nil
		}
		if loop && time > clip.Duration && clip.Duration > 0 {
			time = math.Mod(time, clip.Duration)
		}
		return []skeleton.Play{{Clip: clip, Time: time, Weight: weight}}
	}

	// A clip that is shorter than the timeline loops under layers and fades. Beside another take it holds its end.
	fading := take == 0 && ts.Library.Clip(ts.Fade.To) >= 0
	body := play([]string{ts.Clip, ts.Compare}[take], time, 1, fading || len(ts.Layers) > 0)
	if fading {
		since := time - float64(ts.Fade.Start)
		weight := mgl32.Clamp(float32(since)/max(ts.Fade.Duration, 1e-6), 0, 1)
		body = append(play(ts.Clip, time, 1-weight, true), play(ts.Fade.To, max(since, 0), weight, true)...)
	}
	layers := []skeleton.Layer{{Weight: 1, Plays: body}}
	for _, l := range ts.Layers {
		layer := skeleton.Layer{Additive: l.Additive, Weight: l.Weight, Plays: play(l.Clip, time, 1, true)}
		if joint := ts.Library.Joint(l.Mask); joint >= 0 {
			layer.Mask = ts.cast.rig.Branch(joint)
		}
		layers = append(layers, layer)
	}
	return layers
}

// Shape returns the sliders that the model has names for, or nil if there are none.
func (ts *Takes) Shape() *skeleton.Shape {
	shape := &skeleton.Shape{Morphs: map[string]float32{}, Proportions: map[string]skeleton.Proportion{}}
	for _, morph := range ts.Library.Model.Skeleton.Morphs {
		if weight := ts.Morphs[morph.Name]; weight != 0 {
			shape.Morphs[morph.Name] = weight
		}
	}
	for name, p := range ts.Proportions {
		if ts.Library.Joint(name) >= 0 {
			shape.Proportions[name] = skeleton.Proportion{Length: p.Length, Scale: mgl32.Vec3{p.Scale, p.Scale, p.Scale}}
		}
	}
	if len(shape.Morphs)+len(shape.Proportions) == 0 {
		return nil
	}
	return shape
}

// Sample sets a pose that has the scene's shape, or none, to a take's at a time. It knows nothing of targets or a graph.
func (ts *Takes) Sample(pose *skeleton.Pose, take int, time float64, inPlace bool) {
	if ts.Pose == scene.Bind {
		pose.Bind()
	} else {
		pose.Blend(ts.blend(take, time, inPlace))
	}
	if take == 0 && len(ts.Offsets) > 0 {
		ts.eachOffset(func(joint int, offset bake.JointOffset) { pose.Locals[joint] = offset.Apply(pose.Locals[joint]) })
		pose.Compose()
	}
}

// eachOffset passes over those whose joints the model lacks.
func (ts *Takes) eachOffset(visit func(joint int, offset bake.JointOffset)) {
	for _, offset := range ts.Offsets {
		if joint := ts.Library.Joint(offset.Joint); joint >= 0 {
			visit(joint, offset)
		}
	}
}

// offsetter does in the service what Sample does with the offsets.
func (ts *Takes) offsetter() animator.Constraint {
	return &animator.Custom{Solve: func(pose *animator.Pose) error {
		ts.eachOffset(func(joint int, offset bake.JointOffset) { pose.SetLocal(joint, offset.Apply(pose.Local(joint))) })
		return nil
	}}
}
