package bench_test

import (
	"fmt"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// sweepModel is the skeleton of pose2, cut short or repeated under its root, with four of its clips and a vertex for each joint.
func sweepModel(count int) *skeleton.Model {
	s, skin, p := &skeleton.Skeleton{}, &skeleton.Skin{}, &skeleton.Primitive{Influences: 1}
	for j := range count {
		parent := parentOf(j%joints) + j/joints*joints
		if j >= joints && j%joints == 0 {
			parent = 0
		}
		s.Joints = append(s.Joints, skeleton.Joint{Name: fmt.Sprint(j), Parent: parent, Rest: rests[j%joints].narrow()})
		skin.Joints, skin.InverseBinds = append(skin.Joints, j), append(skin.InverseBinds, narrowMatrix(inverseBinds[j%joints]))
		p.Positions = append(p.Positions, narrow3(binds[j%joints].Col(3).Vec3()).Add(mgl32.Vec3{0, 0, 0.05}))
		p.Joints, p.Weights = append(p.Joints, uint16(j)), append(p.Weights, 1)
	}
	model := &skeleton.Model{Skeleton: s, Meshes: []*skeleton.Mesh{{Skin: skin, Primitives: []*skeleton.Primitive{p}}}}
	for _, source := range sweepClips() {
		clip := &skeleton.Clip{Name: source.Name, Skeleton: s, Duration: source.Duration}
		clip.Tracks = append(clip.Tracks, source.Tracks[skeleton.Translation])
		for j := range count {
			track := source.Tracks[3*(j%joints)+int(skeleton.Rotation)]
			track.Target = j
			clip.Tracks = append(clip.Tracks, track)
		}
		model.Clips = append(model.Clips, clip)
	}
	return model
}

var sweepClips = sync.OnceValue(func() []*skeleton.Clip { return workload{clips: 4}.model().Clips })

// cubic turns looping linear tracks into splines through the same keys.
func cubic(model *skeleton.Model) *skeleton.Model {
	for _, clip := range model.Clips {
		for i := range clip.Tracks {
			track := &clip.Tracks[i]
			size, intervals := len(track.Values)/len(track.Times), len(track.Times)-1
			key := func(k int) []float32 { return track.Values[(k+intervals)%intervals*size:][:size] }
			var values []float32
			tangent := make([]float32, size)
			for k := range track.Times {
				for a := range tangent {
					tangent[a] = (key(k + 1)[a] - key(k - 1)[a]) * keyRate / 2
				}
				values = append(append(append(values, tangent...), key(k)...), tangent...)
			}
			track.Values, track.Interpolation = values, skeleton.CubicSpline
		}
	}
	return model
}
