package corpus

import (
	"testing"

	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

// Exercise does with a model what a game would: it poses it, skins it, and packs
// and samples its clips. Fuzz targets pass it what they accept, to find a file
// that loads but then panics or hangs.
func Exercise(t testing.TB, model *skeleton.Model) {
	t.Helper()
	if err := model.Validate(); err != nil {
		t.Fatalf("the model is not valid: %v", err)
	}
	pose := skeleton.NewPose(model, 0)
	gauge := pack.NewGauge(model, pack.DefaultTolerance)
	for _, clip := range model.Clips {
		packed, _ := gauge.Pack(clip)
		for _, time := range []float64{0, clip.Duration, clip.Duration / 3} {
			pose.Sample(clip, time)
			for _, track := range clip.Tracks {
				stored := packed.Track(track.Channel, track.Target)
				if stored.Kind() == pack.Unkeyed {
					t.Fatalf("clip %q lost the %v of %d in packing", clip.Name, track.Channel, track.Target)
				}
				packed.Sample(stored, track.Channel, pack.Phase(time, clip.Duration))
			}
		}
	}
	result := ResultOf(pose)
	for m, mesh := range model.Meshes {
		for p, primitive := range mesh.Primitives {
			if got := len(result.Positions(m, p)); got != len(primitive.Positions) {
				t.Fatalf("mesh %d, primitive %d: %d of %d vertices were skinned", m, p, got, len(primitive.Positions))
			}
		}
	}
}
