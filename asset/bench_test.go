//go:build unix

package asset_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/corpus"
)

const benchJoints = 60

func BenchmarkLoad(b *testing.B) {
	b.Run("knight", func(b *testing.B) {
		data, err := os.ReadFile(corpus.Shared(b, "KayKit-Knight/Knight.glb"))
		if err != nil {
			b.Fatal(err)
		}
		benchLoad(b, data)
	})
	for _, size := range []int{1, 10} {
		b.Run(fmt.Sprintf("model-x%d", size), func(b *testing.B) { benchLoad(b, largeModel(20_000*size, 50*size)) })
		b.Run(fmt.Sprintf("capture-x%d", size), func(b *testing.B) { benchLoad(b, longCapture(3_600*size)) })
	}
}

// benchLoad reports the process's CPU time, which includes the collector's and depends little on other work.
func benchLoad(b *testing.B, data []byte) {
	b.Helper()
	cpu := func() float64 {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
	}
	b.ReportAllocs()
	start := cpu()
	for b.Loop() {
		if _, err := asset.LoadBytes(data); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric((cpu()-start)/float64(b.N), "cpu-ms/op")
	b.ReportMetric(float64(len(data))/1e6, "file-MB")
}

// largeModel returns a GLB whose clips each have 30 keys on every channel of every joint.
func largeModel(vertices, clips int) []byte {
	const keys = 30
	d := arm()
	for name, width := range map[string]int{"POSITION": 3, "NORMAL": 3, "TEXCOORD_0": 2, "WEIGHTS_0": 4} {
		d.set(attributes+name, d.accessor(fmt.Sprint("VEC", width), make([]float32, width*vertices)))
	}
	d.set(attributes+"JOINTS_0", d.accessor("VEC4", make([]uint8, 4*vertices)))
	d.set(primitive+"indices", d.accessor("SCALAR", make([]uint32, 6*vertices)))
	for j := 3; j < benchJoints; j++ {
		d.set(fmt.Sprint("nodes.", j), object{}).set(fmt.Sprint("scenes.0.nodes.", j-1), j)
	}
	for c := range clips {
		times := d.accessor("SCALAR", make([]float32, keys))
		var samplers, channels []any
		for i := range 3 * benchJoints {
			path, width := []string{"translation", "rotation", "scale"}[i%3], 3+i%3%2
			samplers = append(samplers, object{"input": times, "output": d.accessor(fmt.Sprint("VEC", width), make([]float32, width*keys))})
			channels = append(channels, object{"sampler": i, "target": object{"node": i / 3, "path": path}})
		}
		d.set(fmt.Sprint("animations.", c), object{"samplers": samplers, "channels": channels})
	}
	var text bytes.Buffer
	_ = json.Compact(&text, d.marshal(object{}))
	return glb(text.Bytes(), d.buffer)
}

func longCapture(frames int) []byte {
	const joint = "joint\n{\nOFFSET 0 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
	text := []byte("HIERARCHY\nROOT " + joint + strings.Repeat("JOINT "+joint, benchJoints-1) + strings.Repeat("}\n", benchJoints))
	text = fmt.Appendf(text, "MOTION\nFrames: %d\nFrame Time: 0.0083333\n", frames)
	for frame := range frames {
		for channel := range 3 * benchJoints {
			text = fmt.Appendf(text, "%.4f ", 40*math.Sin(float64(frame)/50+float64(channel)))
		}
		text = append(text, '\n')
	}
	return text
}

// BenchmarkFBX loads binary FBX, and the GLB that it converts to.
func BenchmarkFBX(b *testing.B) {
	both := func(name string, read func(*testing.B) []byte) {
		b.Run(name, func(b *testing.B) {
			data, path := read(b), filepath.Join(b.TempDir(), "a.glb")
			file, err := asset.OpenBytes(data)
			if err == nil {
				_, err = file.Save(path, file.Model)
			}
			converted, readErr := os.ReadFile(path)
			if err != nil || readErr != nil {
				b.Fatal(err, readErr)
			}
			b.Run("fbx", func(b *testing.B) { benchLoad(b, data) })
			b.Run("glb", func(b *testing.B) { benchLoad(b, converted) })
		})
	}
	for _, size := range []int{1, 10} {
		both(fmt.Sprintf("model-x%d", size), func(*testing.B) []byte { return largeScene(200*size, 50*size).binary() })
	}
	for _, name := range []string{"FBX-KayKit-Movement", "FBX-Quaternius-Man", "FBX-Rocketbox-Man", "FBX-CMU-85_04"} {
		both(name, func(b *testing.B) []byte {
			paths, _ := filepath.Glob(filepath.Join(corpus.Shared(b, "../fbx/"+name), "*.fbx"))
			data, err := os.ReadFile(paths[0])
			if err != nil {
				b.Fatal(err)
			}
			return data
		})
	}
}

// largeScene returns a skinned tube with rings of 100 vertices, and takes of 30 keys in which every joint turns.
func largeScene(rings, takes int) *scene {
	const around, frames = 100, 30
	s := newScene()
	var points, normals, uvs []float64
	var quads [][]int32
	weighted := make([][]int32, benchJoints)
	for v := range int32(rings * around) {
		sin, cos := math.Sincos(2 * math.Pi * float64(v) / around)
		points, normals = append(points, cos, float64(v/around), sin), append(normals, cos, 0, sin)
		uvs = append(uvs, float64(v%around)/around, float64(v/around)/float64(rings))
		if next := v - v%around + (v+1)%around; v >= around {
			quads = append(quads, []int32{v, next, next - around, v - around})
		}
		for j := range int32(4) {
			weighted[(v/around+j)%benchJoints] = append(weighted[(v/around+j)%benchJoints], v)
		}
	}
	geometry := s.mesh(s.node("tube", nil, 0, 0, 0), points, quads...)
	geometry.add("LayerElementNormal").with("MappingInformationType", "ByVertice").with("Normals", normals)
	geometry.add("LayerElementUV").with("MappingInformationType", "ByVertice").with("UV", uvs)
	skin, bones := s.object("Deformer", "", "Skin", geometry), []*record{nil}
	for j := range benchJoints {
		bones = append(bones, s.node(fmt.Sprint(j), bones[j], 0, 1, 0))
		s.cluster(skin, bones[j+1], float64(j+1), weighted[j], slices.Repeat([]float64{0.25}, len(weighted[j])))
	}
	for take := range takes {
		layer, _ := s.take(fmt.Sprint(take), 0, (frames-1)/10.0)
		for j, bone := range bones[1:] {
			var angles [3][]key
			for i := range 3 * frames {
				angles[i%3] = append(angles[i%3], key{time: float64(i/3) / 10, value: 40 * math.Sin(float64(i+j*take)), flags: linear})
			}
			s.animate(layer, bone, "Lcl Rotation", angles[:]...)
		}
	}
	return s
}
