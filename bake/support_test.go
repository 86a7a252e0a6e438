package bake_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(model *skeleton.Model, clip *skeleton.Clip, time float64) *skeleton.Pose {
	pose := skeleton.NewPose(model, 0)
	pose.Sample(clip, time)
	return pose
}

func joint(model *skeleton.Model, name string) int { return must(model.Skeleton.Find(name)) }

func at(pose *skeleton.Pose, name string) mgl32.Vec3 {
	return pose.Matrices[joint(pose.Model(), name)].Col(3).Vec3()
}

func degrees(a, b mgl32.Vec3) float64 {
	return math.Atan2(float64(a.Cross(b).Len()), float64(a.Dot(b))) * 180 / math.Pi
}

func turn(degrees float32, x, y, z float32) mgl32.Quat {
	return mgl32.QuatRotate(mgl32.DegToRad(degrees), mgl32.Vec3{x, y, z}.Normalize())
}

// vertices returns those of all a pose's meshes.
func vertices(pose *skeleton.Pose) (all skeleton.Vertices) {
	var v skeleton.Vertices
	for _, mesh := range pose.Model().Meshes {
		for i := range mesh.Primitives {
			pose.Skin(&v, mesh, i)
			all.Positions, all.Normals, all.Tangents = append(all.Positions, v.Positions...), append(all.Normals, v.Normals...), append(all.Tangents, v.Tangents...)
		}
	}
	return all
}

func furthest(a, b []mgl32.Vec3) (most float32) {
	for i := range max(len(a), len(b)) {
		most = max(most, a[i].Sub(b[i]).Len())
	}
	return most
}

func sameMatrices(t *testing.T, what string, got, want []mgl32.Mat4, tolerance float32) {
	t.Helper()
	for j := range want {
		if !got[j].ApproxFuncEqual(want[j], func(a, b float32) bool { return mgl32.Abs(a-b) <= tolerance }) {
			t.Fatalf("%s: joint %d is\n%vwant\n%v", what, j, got[j], want[j])
		}
	}
}

// saved returns a model as it is once written through a file and read again.
func saved(t *testing.T, file *asset.File, model *skeleton.Model) *skeleton.Model {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out.glb")
	must(file.Save(path, model))
	return must(asset.Load(path))
}

func track(clip *skeleton.Clip, name string, channel skeleton.Channel) *skeleton.Track {
	j := must(clip.Skeleton.Find(name))
	return &clip.Tracks[slices.IndexFunc(clip.Tracks, func(t skeleton.Track) bool { return t.Target == j && t.Channel == channel })]
}

// scaled makes a model larger by its lengths, with no scale on any joint.
func scaled(model *skeleton.Model, by float32) *skeleton.Model {
	for _, mesh := range model.Meshes {
		mesh.Skin = &skeleton.Skin{Joints: slices.Clone(mesh.Skin.Joints), InverseBinds: slices.Clone(mesh.Skin.InverseBinds)}
		for i, bind := range mesh.Skin.InverseBinds {
			mesh.Skin.InverseBinds[i] = mgl32.Scale3D(by, by, by).Mul4(bind)
		}
	}
	for j := range model.Skeleton.Joints {
		rest := &model.Skeleton.Joints[j].Rest
		rest.Translation = rest.Translation.Mul(by)
	}
	for _, clip := range model.Clips {
		for _, track := range clip.Tracks {
			for i := 0; track.Channel == skeleton.Translation && i < len(track.Values); i++ {
				track.Values[i] *= by
			}
		}
	}
	return model
}
