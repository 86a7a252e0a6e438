package bench_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

const walkSpeed, runSpeed = 1, 4

// A subject is the models that game frames are timed on, and the names of the body's clips and joints.
type subject struct {
	body, avatar                 func() *skeleton.Model
	walk, run                    string
	root, hips, neck, head, hand string
	legs                         [][3]string
}

var builtIn = subject{
	body: demo.Character, avatar: func() *skeleton.Model { return withTargets(demo.Character(), 64) },
	walk: "walk", run: "run", root: "root", hips: "hips", neck: "neck", head: "head", hand: "hand.r",
	legs: [][3]string{{"thigh.l", "shin.l", "foot.l"}, {"thigh.r", "shin.r", "foot.r"}},
}

// chooseSubject returns real rigs or, without the corpus, the built-in character.
func chooseSubject(t testing.TB) (name string, s subject) {
	body, hasBody := corpus.Find(t, "UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf")
	avatar, hasAvatar := corpus.Find(t, "VALID-Avatar-Meshopt/Black_M_2_Busi.glb")
	if !hasBody || !hasAvatar {
		return "built-in", builtIn
	}
	return "corpus", subject{
		body:   func() *skeleton.Model { return must(asset.Load(body)) },
		avatar: func() *skeleton.Model { return must(asset.Load(avatar)) },
		walk:   "Walk_Loop", run: "Jog_Fwd_Loop", root: "root", hips: "DEF-hips", neck: "DEF-neck", head: "DEF-head", hand: "DEF-hand.R",
		legs: [][3]string{{"DEF-thigh.L", "DEF-shin.L", "DEF-foot.L"}, {"DEF-thigh.R", "DEF-shin.R", "DEF-foot.R"}},
	}
}

// travelling returns the body with root motion in its walk and its run.
func (s subject) travelling() *skeleton.Model {
	model := s.body()
	root := must(model.Skeleton.Find(s.root))
	for name, speed := range map[string]float32{s.walk: walkSpeed, s.run: runSpeed} {
		clip := must(model.Clip(name))
		clip.Tracks = slices.DeleteFunc(clip.Tracks, func(t skeleton.Track) bool { return t.Target == root && t.Channel == skeleton.Translation })
		length := float32(clip.Duration)
		clip.Tracks = append(clip.Tracks, skeleton.Track{Target: root, Times: []float32{0, length}, Values: []float32{0, 0, 0, 0, 0, speed * length}})
	}
	return model
}

// withEntries keeps one skinned mesh, and pads its skin so that the palette has so many entries.
func withEntries(model *skeleton.Model, entries int) *skeleton.Model {
	mesh := model.Meshes[slices.IndexFunc(model.Meshes, func(m *skeleton.Mesh) bool { return m.Skin != nil })]
	model.Meshes = []*skeleton.Mesh{mesh}
	for skin, count := mesh.Skin, len(mesh.Skin.Joints); len(skin.Joints) < entries; {
		skin.InverseBinds = append(skin.InverseBinds, mgl32.Translate3D(float32(len(skin.Joints)), 0, 0))
		skin.Joints = append(skin.Joints, skin.Joints[len(skin.Joints)%count])
	}
	return model
}

// stepped gives one joint, or with "" every track, STEP keys, as animation on twos has.
func stepped(model *skeleton.Model, joint string) *skeleton.Model {
	for _, clip := range model.Clips {
		for i := range clip.Tracks {
			track := &clip.Tracks[i]
			chosen := joint == "" || track.Channel != skeleton.MorphWeight && model.Skeleton.Joints[track.Target].Name == joint
			if chosen && track.Interpolation == skeleton.Linear {
				track.Interpolation = skeleton.Step
			}
		}
	}
	return model
}

func addMorph(s *skeleton.Skeleton) int {
	s.Morphs = append(s.Morphs, skeleton.Morph{Name: fmt.Sprint("face", len(s.Morphs)), Joint: 1})
	return len(s.Morphs) - 1
}

// withFace gives the skeleton more morphs, and keys them all in every clip.
func withFace(model *skeleton.Model, morphs int) *skeleton.Model {
	for range morphs {
		morph := addMorph(model.Skeleton)
		for _, clip := range model.Clips {
			if clip.Duration > 0 {
				clip.Tracks = append(clip.Tracks, wave(morph, clip.Duration))
			}
		}
	}
	return model
}

// withTargets gives the first mesh more morph targets. Each moves a run of a twelfth of its vertices, as those of a face do.
func withTargets(model *skeleton.Model, targets int) *skeleton.Model {
	mesh := model.Meshes[0]
	for t := range targets {
		mesh.Morphs = append(mesh.Morphs, addMorph(model.Skeleton))
		for _, p := range mesh.Primitives {
			deltas := make([]mgl32.Vec3, len(p.Positions))
			for v := range len(deltas) / 12 {
				deltas[t%3*len(deltas)/12+v] = narrow3(vector(func(a int) float64 { return 0.002 * signed(t, v, a) }))
			}
			p.Targets = append(p.Targets, skeleton.Target{Positions: deltas, Normals: deltas})
		}
	}
	return model
}

// talking leaves the model one clip, which keys so many morphs: every second one.
func talking(model *skeleton.Model, morphs int) *skeleton.Model {
	talk := &skeleton.Clip{Name: "talk", Skeleton: model.Skeleton, Duration: 2}
	talk.Tracks = append(talk.Tracks, skeleton.Track{Times: []float32{0, 1, 2}, Values: []float32{0, 0, 0, 0, 0.1, 0, 0, 0, 0}})
	for m := range morphs {
		talk.Tracks = append(talk.Tracks, wave(2*m, talk.Duration))
	}
	model.Clips = []*skeleton.Clip{talk}
	return model
}

func wave(morph int, duration float64) skeleton.Track {
	track, intervals := skeleton.Track{Target: morph, Channel: skeleton.MorphWeight}, max(1, math.Round(24*duration))
	for k := 0.0; k <= intervals; k++ {
		track.Times = append(track.Times, float32(duration*k/intervals))
		track.Values = append(track.Values, float32(0.5+0.4*math.Sin(2*math.Pi*k/intervals+float64(morph))))
	}
	return track
}
