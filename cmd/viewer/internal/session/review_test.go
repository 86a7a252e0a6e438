package session

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/recording"
	"github.com/sinew/sinew/internal/modelfile"
)

// A cape's springs, locked feet and motion matching each remember the frames before.
func TestARecordedFrameShowsAsItDid(t *testing.T) {
	b := newBench(t)
	b.open(modelfile.DemoAvatar)
	b.open(b.write("move.json", `{"version": 2, "layers": [{"states": [{"name": "move", "matching": {"clips": [{"clip": "idle"}, {"clip": "walk"}]}}]}]}`))
	joints := func() (places []mgl32.Vec3) {
		for joint := range b.Library.JointNames {
			places = append(places, b.Takes.JointPosition(joint))
		}
		return places
	}
	var shown [][]mgl32.Vec3
	var times []float64
	for frame := range 40 {
		b.Animator.Drive().Stick = mgl32.Vec2{1, float32(frame / 20)}
		b.Update(1.0 / 30)
		shown, times = append(shown, joints()), append(times, b.Animator.Recording().Current().Time)
	}
	b.Animator.Drive().Stick = mgl32.Vec2{}
	expectFrame := func(frame int) {
		t.Helper()
		for joint, place := range joints() {
			if off := place.Sub(shown[frame][joint]).Len(); off > 1e-5 {
				t.Fatalf("in frame %d, %s is off by %v", frame, b.Library.JointNames[joint], off)
			}
		}
	}
	for _, frame := range []int{25, 3, 39, 22} {
		b.Animator.Review(func(r *recording.Recording) { r.Seek(times[frame]) })
		b.Update(0)
		expectFrame(frame)
	}
	b.Paused, b.Animator.Drive().Stick = false, mgl32.Vec2{1, 1}
	b.Update(1.0 / 30)
	expectFrame(23)
	b.expect(b.Animator.Recording().Live() && !b.Notice.Error, "steering goes on from there", b.Notice)
}
