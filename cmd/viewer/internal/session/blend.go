package session

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// blend says what a take plays at a time: the body, and then each of the scene's layers.
// Both the service and the exact pose follow it. The rest and bind poses have no layers.
func (s *Session) blend(take int, time float64, inPlace bool) []skeleton.Layer {
	if s.Pose != Animated {
		return nil
	}
	play := func(name string, time float64, weight float32, loop bool) []skeleton.Play {
		clip := s.cast.keys(name, inPlace)
		if clip == nil {
			return nil
		}
		if loop && time > clip.Duration && clip.Duration > 0 {
			time = math.Mod(time, clip.Duration)
		}
		return []skeleton.Play{{Clip: clip, Time: time, Weight: weight}}
	}

	// A clip that is shorter than the timeline loops under layers and fades. Beside another take it holds its end.
	fading := take == 0 && s.Library.Clip(s.Fade.To) >= 0
	body := play([]string{s.Clip, s.Compare}[take], time, 1, fading || len(s.Layers) > 0)
	if fading {
		since := time - float64(s.Fade.Start)
		weight := mgl32.Clamp(float32(since)/max(s.Fade.Duration, 1e-6), 0, 1)
		body = append(play(s.Clip, time, 1-weight, true), play(s.Fade.To, max(since, 0), weight, true)...)
	}
	layers := []skeleton.Layer{{Weight: 1, Plays: body}}
	for _, l := range s.Layers {
		layer := skeleton.Layer{Additive: l.Additive, Weight: l.Weight, Plays: play(l.Clip, time, 1, true)}
		if joint := s.Library.Joint(l.Mask); joint >= 0 {
			layer.Mask = s.cast.rig.Branch(joint)
		}
		layers = append(layers, layer)
	}
	return layers
}

// shape returns the sliders that the model has names for, or nil if there are none.
func (s *Session) shape() *skeleton.Shape {
	shape := &skeleton.Shape{Morphs: map[string]float32{}, Proportions: map[string]skeleton.Proportion{}}
	for _, morph := range s.Library.Model.Skeleton.Morphs {
		if weight := s.Morphs[morph.Name]; weight != 0 {
			shape.Morphs[morph.Name] = weight
		}
	}
	for name, p := range s.Proportions {
		if s.Library.Joint(name) >= 0 {
			shape.Proportions[name] = skeleton.Proportion{Length: p.Length, Scale: mgl32.Vec3{p.Scale, p.Scale, p.Scale}}
		}
	}
	if len(shape.Morphs)+len(shape.Proportions) == 0 {
		return nil
	}
	return shape
}

// sample sets a pose that has the scene's shape, or none, to a take's at a time. It knows nothing of targets or a graph.
func (s *Session) sample(pose *skeleton.Pose, take int, time float64, inPlace bool) {
	if s.Pose == Bind {
		pose.Bind()
		return
	}
	pose.Blend(s.blend(take, time, inPlace))
}

// AddLayer adds a layer that plays the chosen clip on the selected joint and those below it.
func (s *Session) AddLayer() {
	if len(s.Layers) < MaxLayers {
		s.Layers = append(s.Layers, Layer{Clip: s.Clip, Weight: 1, Mask: s.Joint})
	}
}

// FadeTo cross-fades to a clip, late in the chosen one. With no name there is no fade.
func (s *Session) FadeTo(clip string) {
	switch keys := s.Keys(); {
	case clip == "" || keys == nil:
		s.Fade = Fade{}
	case s.Fade.To == "":
		s.Fade = Fade{To: clip, Start: float32(0.75 * keys.Duration), Duration: 0.3}
		s.InPlace = true // Each clip travels from the origin, so the fade would slide back there.
	default:
		s.Fade.To = clip
	}
}
