package asset_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/skeleton"
)

// savedWith returns the bytes that a model is written as, and the file that they are.
func savedWith(t *testing.T, file *asset.File, model *skeleton.Model, compression asset.Compression) ([]byte, *asset.File) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out.glb")
	warnings, err := file.SaveWith(path, model, asset.SaveOptions{Compression: compression})
	if err != nil || strings.Contains(strings.Join(warnings, " "), "meshopt") {
		t.Fatal(warnings, err)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		file, err = asset.OpenBytes(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data, file
}

func hasMeshopt(data []byte) bool { return bytes.Contains(data, []byte("EXT_meshopt_compression")) }

// furthestVertex returns how far a vertex gets from its place in another model in the first clips, against the size of all those places.
func furthestVertex(got, want *skeleton.Model) (share float32) {
	poses, vertices := [2]*skeleton.Pose{skeleton.NewPose(got, 0), skeleton.NewPose(want, 0)}, [2]skeleton.Vertices{}
	var most, size float32
	for c := -1; c < min(len(want.Clips), 3); c++ {
		for _, pose := range poses {
			if pose.Sample(nil, 0); c >= 0 {
				pose.Sample(pose.Model().Clips[c], 0.37*want.Clips[c].Duration)
			}
		}
		for m, mesh := range want.Meshes {
			for p := range mesh.Primitives {
				for i, pose := range poses {
					pose.Skin(&vertices[i], pose.Model().Meshes[m], p)
				}
				for v, at := range vertices[1].Positions {
					most, size = max(most, at.Sub(vertices[0].Positions[v]).Len()), max(size, at.Len())
				}
			}
		}
	}
	return most / max(size, mgl32.MinNormal)
}

func TestCompressingMovesNoVertexFar(t *testing.T) {
	corpus.Each(t, func(t *testing.T, c *corpus.Case) {
		if info, err := os.Stat(c.Path); err != nil || info.Size() > 500_000 {
			return
		}
		file, err := asset.Open(c.Path)
		if err != nil {
			t.Fatal(err)
		}
		_, plain := savedWith(t, file, file.Model, asset.NoCompression)
		_, small := savedWith(t, file, file.Model, asset.MeshoptCompression)
		if off := furthestVertex(small.Model, plain.Model); !(off < 5e-4) {
			t.Errorf("a vertex is off by %.2g of the size", off)
		}
	})
}

func TestCompressionIsKeptWithoutRoundingAgain(t *testing.T) {
	model := demo.CharacterWithLevels()
	plain, _ := savedWith(t, new(asset.File), model, asset.KeepCompression)
	data, small := savedWith(t, new(asset.File), model, asset.MeshoptCompression)
	if hasMeshopt(plain) || !hasMeshopt(data) || len(data) > len(plain)/2 {
		t.Errorf("%d bytes are compressed to %d", len(plain), len(data))
	}
	if off := furthestVertex(small.Model, model); !(off < 2e-4) || !slices.Equal(small.Model.Levels, model.Levels) {
		t.Errorf("a vertex is off by %.2g of the size, and the levels are %v", off, small.Model.Levels)
	}
	fewer := *small.Model
	fewer.Clips = fewer.Clips[:3]
	for _, compression := range []asset.Compression{asset.KeepCompression, asset.MeshoptCompression, asset.NoCompression} {
		data, again := savedWith(t, small, &fewer, compression)
		if off := furthestVertex(again.Model, &fewer); off != 0 || hasMeshopt(data) != (compression != asset.NoCompression) {
			t.Errorf("with compression %d a vertex is off by %v, and meshopt is %v", compression, off, hasMeshopt(data))
		}
	}
	_, err := small.SaveWith(filepath.Join(t.TempDir(), "out.glb"), model, asset.SaveOptions{Compression: 9})
	fails(t, err, "no compression 9")
}

// A quantised mesh is thousands of times as large as its model, and its inverse binds shrink it.
func TestKeysAreRoundedByTheSizeAtRest(t *testing.T) {
	d := arm()
	d.set(attributes+"POSITION", d.accessor("VEC3", []float32{0, 0, 0, 1e4, 0, 0, 0, 1e4, 0}))
	shrink := mgl32.Scale3D(1e-4, 1e-4, 1e-4)
	d.set("skins.0.inverseBindMatrices", d.accessor("MAT4", slices.Repeat(shrink[:], 2)))
	d.set(sampler+"output", d.accessor("VEC3", []float32{0, 0, 0, 0.3, 0, 0}))
	file := open(t, d.glb())
	_, small := savedWith(t, file, file.Model, asset.MeshoptCompression)
	equal(t, small.Model.Clips[0].Tracks, file.Model.Clips[0].Tracks)
}

func TestAClipThatIsRenamedAndChangedWarnsOfItsExtras(t *testing.T) {
	file := open(t, arm().set("animations.0.extras", `{"author": "me"}`).glb())
	file.Model.Clips[0].Name = "stretch"
	if data, _ := savedWith(t, file, file.Model, asset.MeshoptCompression); !bytes.Contains(data, []byte(`"author"`)) {
		t.Error("a clip that is only renamed has lost its extras")
	}
	file.Model.Clips[0].Tracks[0].Values[0]++
	if _, _, warnings := resave(t, file, file.Model, "out.glb"); !strings.Contains(warnings, `"reach" is gone`) {
		t.Errorf("the warnings are %q", warnings)
	}
}
