package sinew_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

// The samples are as each version wrote them, and every later one must read them.

func TestSnapshotOfVersion1(t *testing.T) {
	data := must(os.ReadFile("testdata/snapshot-v1.json"))
	onEachStage(t, sinew.Config{}, func(s *stage) {
		var snapshot sinew.Snapshot
		wantError(s, snapshot.UnmarshalJSON([]byte(strings.Replace(string(data), `"version": 1`, `"version": 99`, 1))), "version")
		if err := snapshot.UnmarshalJSON(data); err != nil {
			s.Fatal(err)
		}
		if err := s.hero.Restore(&snapshot); err != nil {
			s.Fatal(err)
		}
		s.step(0, 10+(4+0.25)/2)
		s.step(0.5, 10.75)
	})
}

func TestSnapshotOfVersion2(t *testing.T) {
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.restore(must(os.ReadFile("testdata/snapshot-v2.json")))
		s.step(0, 10+1+6)
		if s.hero.Visible() {
			s.Error("it is visible")
		}
		s.step(1, 10+1+3)
		s.solve(drifting(s.hero), 0.5, 10+1+6.5)
	})
}

func addSecondX2(model *skeleton.Model) { addClip(model, "x2", slide(3, 3)) }

func TestAStoppedSnapshotOfVersion2OpensWhole(t *testing.T) {
	data := must(os.ReadFile("testdata/snapshot-v2.stopped.json"))
	character := func(data []byte) any {
		var file struct{ Character any }
		must(0, json.Unmarshal(data, &file))
		return file.Character
	}
	onEachStage(t, sinew.Config{}, func(s *stage) {
		s.restore(data)
		again := must(json.Marshal(must(s.hero.Snapshot())))
		if diff := cmp.Diff(character(data), character(again), cmpopts.EquateApprox(1e-6, 0)); diff != "" {
			s.Errorf("saved again (-sample +got):\n%s", diff)
		}
		// The mirror image holds the hand at -3, and the centered clip, at half weight, at 0. Halfway
		// through an inertialization, half of its start is left and an eighth of its slope.
		const clips = -3.0 / 2
		s.step(0, clips+8.0/2+16.0/8)
		near(s, "the morph", mgl32.Vec3{must(s.hero.Read()).Weights[0]}, mgl32.Vec3{0.25/2 + 1.0/8 + 0.5}, 1e-5)
		s.hero.SetRate(1)
		s.step(5, clips+8.0/2+16.0/8)
		s.hero.SetTimeScale(1)
		s.step(0.5, clips)
	}, addSecondX2)
}

// Springs are stored as the kernels lay them out, so a change to that layout needs a new version.
func TestSpringsOfVersion2GoOnAsIfNeverSaved(t *testing.T) {
	setup := &skeleton.Springs{Chains: []skeleton.SpringChain{{
		Joints: []skeleton.SpringJoint{{Joint: shoulder, Stiffness: 1, Drag: 0.1, Gravity: mgl32.Vec3{0, -2, 0}}}, Tip: mgl32.Vec3{1, 0, 0},
	}}}
	onEachStage(t, sinew.Config{}, func(s *stage) {
		swing := func(steps ...float64) (drawn []mgl32.Mat4) {
			stack := animator.NewStack(s.hero, &animator.Springs{Setup: setup, Weight: 1})
			for _, dt := range steps {
				s.hero.Place(s.hero.Placement().Mul4(mgl32.Translate3D(0, 0, float32(dt))))
				must(0, stack.Update(dt))
				update(s, s.svc, dt)
				drawn = append(drawn, s.hero.Joint(shoulder))
			}
			return drawn
		}
		const beforeTheSave = 7
		steps := []float64{0.025, 0.025, 0.025, 0.025, 0.025, 0.002, 0.002, 0.005, 0.03, 0.05}
		want := swing(steps...)[beforeTheSave:]

		s.hero = must(s.svc.Spawn(s.rig))
		s.restore(must(os.ReadFile("testdata/snapshot-v2.stopped.json")))
		s.hero.SetRate(1)
		s.hero.SetTimeScale(1)
		for i, got := range swing(steps[beforeTheSave:]...) {
			nearMatrix(s, "the swinging joint", got, want[i], 1e-4)
		}
	}, addSecondX2)
}
