package corpus

import (
	"errors"
	"testing"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

// Exercise does with a model what a game would: it poses and skins it exactly, and
// has a service pack its clips and play them on a few characters. Fuzz targets
// pass it what they accept, to find a file that loads but then panics or hangs.
func Exercise(t testing.TB, model *skeleton.Model) {
	t.Helper()
	if err := model.Validate(); err != nil {
		t.Fatalf("the model is not valid: %v", err)
	}
	pose := skeleton.NewPose(model, 0)
	for _, clip := range model.Clips {
		pose.Sample(clip, clip.Duration/3)
	}
	result := ResultOf(pose)
	for m, mesh := range model.Meshes {
		for p, primitive := range mesh.Primitives {
			if got := len(result.Positions(m, p)); got != len(primitive.Positions) {
				t.Fatalf("mesh %d, primitive %d: %d of %d vertices were skinned", m, p, got, len(primitive.Positions))
			}
		}
	}
	if err := play(model); err != nil && !errors.Is(err, sinew.ErrFull) {
		t.Fatal(err)
	}
}

func play(model *skeleton.Model) error {
	svc, err := sinew.New(sinew.Config{Workers: 1, OutputLimit: 256 << 20, Output: sinew.Output{Bounds: true}})
	if err != nil {
		return err
	}
	defer svc.Close()
	rig, err := svc.Add(model)
	if err != nil {
		return err
	}
	var crowd [5]sinew.Character // Enough to share SIMD lanes.
	for i := range crowd {
		if crowd[i], err = svc.Spawn(rig); err != nil {
			return err
		}
	}
	for _, clip := range rig.Clips() {
		for i, character := range crowd {
			character.Play(clip, sinew.Once(), sinew.At(clip.Duration()*float64(i)/4), sinew.Fade(0.02))
		}
		err = errors.Join(err, svc.Update(0.01))
	}
	return errors.Join(err, svc.Update(0.01))
}
