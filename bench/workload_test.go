package bench_test

import (
	"fmt"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/skeleton"
)

const (
	joints       = 64
	keys         = 61
	keyRate      = 30
	clipSeconds  = 2
	vertices     = 5000
	frameSeconds = 1.0 / 60
	checkedFrame = 100
)

// A workload is one case: a crowd whose characters each blend some of a set of clips.
type workload struct {
	name                       string
	characters, blended, clips int
	trs                        bool // Every joint's translation and scale move too.
	skin                       bool
}

var workloads = []workload{
	{name: "pose1", characters: 1000, blended: 1, clips: 8},
	pose2,
	{name: "pose4", characters: 1000, blended: 4, clips: 8},
	{name: "pose2-trs", characters: 1000, blended: 2, clips: 8, trs: true},
	{name: "pose2-10k", characters: 10_000, blended: 2, clips: 8},
	{name: "pose2-256", characters: 10_000, blended: 2, clips: 256},
	{name: "skin", characters: 100, blended: 2, clips: 8, skin: true},
	{name: "single", characters: 1, blended: 2, clips: 8},
	{name: "pose2-100k", characters: 100_000, blended: 2, clips: 8},
}

var pose2 = workload{name: "pose2", characters: 1000, blended: 2, clips: 8}

// unit is a hash from 0 to 1, and signed one from -1 to 1.
func unit(a, b, c int) float64 {
	x := uint32(a)*0x9E3779B1 + uint32(b)*0x85EBCA77 + uint32(c)*0xC2B2AE3D
	x = (x ^ x>>16) * 0x7FEB352D
	x = (x ^ x>>15) * 0x846CA68B
	return float64((x^x>>16)>>8) / (1 << 24)
}

func signed(a, b, c int) float64 { return 2*unit(a, b, c) - 1 }

func vector(axis func(a int) float64) mgl64.Vec3 { return mgl64.Vec3{axis(0), axis(1), axis(2)} }

// A transform is a joint's, in float64.
type transform struct {
	translation mgl64.Vec3
	rotation    mgl64.Quat
	scale       mgl64.Vec3
}

func (t transform) matrix() mgl64.Mat4 {
	return mgl64.Translate3D(t.translation.Elem()).Mul4(t.rotation.Mat4()).Mul4(mgl64.Scale3D(t.scale.Elem()))
}

func parentOf(j int) int {
	switch j {
	case 4, 8, 32:
		return 3
	case 12, 16, 20, 24, 28:
		return 11
	case 36, 40, 44, 48, 52:
		return 35
	case 56, 60:
		return 0
	}
	return j - 1
}

func restOf(j int) transform {
	var offset mgl64.Vec3
	for _, from := range []struct {
		joint  int
		offset mgl64.Vec3
	}{
		{0, mgl64.Vec3{0, 1, 0}}, {1, mgl64.Vec3{0, .15, 0}}, {4, mgl64.Vec3{0, .07, 0}},
		{8, mgl64.Vec3{.18, 0, 0}}, {12, mgl64.Vec3{.03, 0, 0}}, {32, mgl64.Vec3{-.18, 0, 0}}, {36, mgl64.Vec3{-.03, 0, 0}},
		{56, mgl64.Vec3{.1, -.05, 0}}, {57, mgl64.Vec3{0, -.3, 0}}, {60, mgl64.Vec3{-.1, -.05, 0}}, {61, mgl64.Vec3{0, -.3, 0}},
	} {
		if j >= from.joint {
			offset = from.offset
		}
	}
	return transform{
		translation: offset.Add(vector(func(a int) float64 { return .01 * signed(1, j, a) })),
		rotation:    normalized(mgl64.Quat{W: 1, V: vector(func(a int) float64 { return .1 * signed(2, j, a) })}),
		scale:       mgl64.Vec3{1, 1, 1},
	}
}

func normalized(q mgl64.Quat) mgl64.Quat { return q.Scale(1 / q.Len()) }

func compose(locals *[joints]transform) (models [joints]mgl64.Mat4) {
	for j, local := range locals {
		if models[j] = local.matrix(); j > 0 {
			models[j] = models[parentOf(j)].Mul4(models[j])
		}
	}
	return models
}

var rests, binds, inverseBinds = func() (rests [joints]transform, binds, inverses [joints]mgl64.Mat4) {
	for j := range rests {
		rests[j] = restOf(j)
	}
	binds = compose(&rests)
	for j, bind := range binds {
		inverses[j] = bind.Inv()
	}
	return rests, binds, inverses
}()

func (w workload) key(clip, j, k int) transform {
	n := joints*clip + j
	cycles := 1 + math.Floor(3*unit(3, n, 0))
	wave := func(group int, size float64) mgl64.Vec3 {
		return vector(func(a int) float64 {
			return size * unit(group, n, a) * math.Sin(2*math.Pi*(cycles*float64(k)/(keys-1)+unit(group, n, a+3)))
		})
	}
	t := rests[j]
	if t.rotation = t.rotation.Mul(normalized(mgl64.Quat{W: 1, V: wave(4, .24)})); unit(3, n, 1) < .5 {
		t.rotation = t.rotation.Scale(-1)
	}
	if j == 0 {
		t.translation = t.translation.Add(wave(5, .1))
	} else if w.trs {
		t.translation = t.translation.Add(wave(5, .01))
	}
	if w.trs {
		t.scale = t.scale.Add(wave(6, .1))
	}
	return t
}

// A part is one of the clips that a character blends.
type part struct {
	clip                 int
	phase, speed, weight float64
}

func (w workload) parts(character int) []part {
	parts := make([]part, w.blended)
	var total float64
	for l := range parts {
		parts[l] = part{int(float64(w.clips) * unit(7, character, l)), 2 * unit(8, character, l), .8 + .4*unit(9, character, l), .1 + unit(10, character, l)}
		total += parts[l].weight
	}
	for l := range parts {
		parts[l].weight /= total
	}
	return parts
}

type vertex struct {
	position, normal mgl64.Vec3
	joints           [4]int
	weights          [4]float64
}

var mesh = sync.OnceValue(func() []vertex {
	all := make([]vertex, vertices)
	for i := range all {
		v, first := &all[i], joints*i/vertices
		v.position = binds[first].Col(3).Vec3().Add(vector(func(a int) float64 { return .05 * signed(13, i, a) }))
		v.normal = vector(func(a int) float64 { return signed(14, i, a) }).Normalize()
		var total float64
		for n := range v.joints {
			v.joints[n], v.weights[n] = first, (.1+unit(12, i, n))/float64(n+1)
			if total += v.weights[n]; n > 0 {
				v.joints[n] = (first + 2*n - 1 + int(2*unit(11, i, n))) % joints
			}
		}
		for n := range v.weights {
			v.weights[n] /= total
		}
	}
	return all
})

func narrow3(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

func narrowMatrix(m mgl64.Mat4) (narrow mgl32.Mat4) {
	for i, number := range m {
		narrow[i] = float32(number)
	}
	return narrow
}

func (t transform) narrow() skeleton.Transform {
	return skeleton.Transform{
		Translation: narrow3(t.translation), Scale: narrow3(t.scale),
		Rotation: mgl32.Quat{W: float32(t.rotation.W), V: narrow3(t.rotation.V)},
	}
}

// model returns the workload as a game would hand it to Sinew, with every channel keyed in every frame.
func (w workload) model() *skeleton.Model {
	s, skin, p := &skeleton.Skeleton{}, &skeleton.Skin{}, &skeleton.Primitive{Influences: 4}
	for j, rest := range rests {
		s.Joints = append(s.Joints, skeleton.Joint{Name: fmt.Sprint(j), Parent: parentOf(j), Rest: rest.narrow()})
		skin.Joints, skin.InverseBinds = append(skin.Joints, j), append(skin.InverseBinds, narrowMatrix(inverseBinds[j]))
	}
	for _, v := range mesh() {
		p.Positions, p.Normals = append(p.Positions, narrow3(v.position)), append(p.Normals, narrow3(v.normal))
		for n, joint := range v.joints {
			p.Joints, p.Weights = append(p.Joints, uint16(joint)), append(p.Weights, float32(v.weights[n]))
		}
	}
	model := &skeleton.Model{Name: w.name, Skeleton: s, Meshes: []*skeleton.Mesh{{Skin: skin, Primitives: []*skeleton.Primitive{p}}}}
	times := make([]float32, keys)
	for k := range times {
		times[k] = float32(k) / keyRate
	}
	for c := range w.clips {
		clip := &skeleton.Clip{Name: fmt.Sprint(c), Skeleton: s, Duration: clipSeconds}
		for j := range joints {
			var values [3][]float32
			for k := range keys {
				t := w.key(c, j, k).narrow()
				values[skeleton.Translation] = append(values[skeleton.Translation], t.Translation[:]...)
				values[skeleton.Rotation] = append(append(values[skeleton.Rotation], t.Rotation.V[:]...), t.Rotation.W)
				values[skeleton.Scale] = append(values[skeleton.Scale], t.Scale[:]...)
			}
			for channel := range values {
				clip.Tracks = append(clip.Tracks, skeleton.Track{Target: j, Channel: skeleton.Channel(channel), Times: times, Values: values[channel]})
			}
		}
		model.Clips = append(model.Clips, clip)
	}
	return model
}
