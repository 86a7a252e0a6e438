package sinew_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
)

func about(axis mgl32.Vec3, angle float32) mgl32.Quat { return mgl32.QuatRotate(angle, axis) }

func turned(joint int, q mgl32.Quat) skeleton.Track {
	return skeleton.Track{Target: joint, Channel: skeleton.Rotation, Times: []float32{0}, Values: append(q.V[:], q.W)}
}

func TestModelSpaceLayerKeepsItsAim(t *testing.T) {
	x, y := mgl32.Vec3{1, 0, 0}, mgl32.Vec3{0, 1, 0}
	clips := func(m *skeleton.Model) {
		addClip(m, "strafe", turned(shoulder, about(y, 1)))
		addClip(m, "stab", turned(shoulder, about(y, -0.2)), turned(hand, about(x, 0.5)), slide(2, 2))
		addClip(m, "twist", turned(shoulder, about(y, 0.4)))
	}
	onEachStage(t, sinew.Config{}, func(s *stage) {
		aim := must(s.rig.AddLayer("aim", sinew.ModelSpace))
		s.hero.Play(s.clip("strafe"))
		for _, c := range []struct {
			clip   string
			weight float32
			mask   skeleton.Mask
			want   mgl32.Quat
			reach  float32
		}{
			{"stab", 1, skeleton.Mask{0, 1}, about(y, -0.2).Mul(about(x, 0.5)), 2},
			{"twist", 1, skeleton.Mask{0, 1}, about(y, 0.4), 0}, // It does not key the hand.
			{"twist", 0.5, skeleton.Mask{0, 1}, about(y, 0.7), 0},
			{"twist", 1, skeleton.Mask{0, 0.5}, about(y, 0.7), 0},
			{"twist", 1, skeleton.Mask{0, 0}, about(y, 1), 0},
		} {
			s.hero.Play(s.clip(c.clip), sinew.On(aim), sinew.Weight(c.weight))
			s.hero.SetMask(aim, c.mask)
			update(s, s.svc, 0.1)
			// The hand stays where the strafing shoulder puts it.
			want := about(y, 1).Mat4().Mul4(mgl32.Translate3D(c.reach, 0, 0)).Mul4(about(y, -1).Mul(c.want).Mat4())
			pose, model := skeleton.NewPose(s.rig.Model(), 0), s.rig.Model()
			pose.Blend([]skeleton.Layer{
				{Weight: 1, Plays: []skeleton.Play{{Clip: must(model.Clip("strafe")), Weight: 1}}},
				{ModelSpace: true, Weight: 1, Mask: c.mask, Plays: []skeleton.Play{{Clip: must(model.Clip(c.clip)), Weight: c.weight}}},
			})
			nearMatrix(s, fmt.Sprintf("for %+v, the exact hand", c), pose.Matrices[hand], want, 1e-5)
			matchesPose(s, s.hero, pose)
		}
	}, clips)
}

// Each layer's joints hang from those that the layers below have turned, in more than one of the GPU's chunks.
func TestModelSpaceLayersMatchTheExactOnes(t *testing.T) {
	onEachPath(t, func(t *testing.T, start starter) {
		svc, r := start(sinew.Config{}), newRandom(4)
		model := r.model(90, 4)
		rig := must(svc.Add(model, sinew.EveryJoint()))
		modes := []sinew.LayerMode{sinew.ModelSpace, sinew.ModelSpace, sinew.Additive, sinew.ModelSpace, sinew.Override, sinew.ModelSpace}
		for i, mode := range modes {
			must(rig.AddLayer(fmt.Sprint(i), mode))
		}
		crowd, poses := make([]sinew.Character, 6), make([]*skeleton.Pose, 6)
		for c := range crowd {
			crowd[c], poses[c] = must(svc.Spawn(rig)), skeleton.NewPose(model, 0)
			var layers []skeleton.Layer
			for i, mode := range modes {
				on := sinew.Layer(1 + i)
				layer := skeleton.Layer{Additive: mode == sinew.Additive, ModelSpace: mode == sinew.ModelSpace, Weight: min(1, r.between(0.2, 1.5)), Mask: model.Skeleton.NewMask()}
				for _, joint := range []int{r.IntN(5), r.IntN(20), 64 + r.IntN(26)} {
					layer.Mask.SetBranch(model.Skeleton, joint, min(1, r.between(0, 1.5)))
				}
				for _, clip := range r.Perm(4)[:r.IntN(3)] {
					layer.Plays = append(layer.Plays, skeleton.Play{Clip: model.Clips[clip], Time: 0.11, Weight: r.Float32()})
					crowd[c].Blend(rig.Clips()[clip], layer.Plays[len(layer.Plays)-1].Weight, sinew.On(on), sinew.At(0.11))
				}
				crowd[c].SetMask(on, layer.Mask)
				crowd[c].SetLayerWeight(on, layer.Weight)
				layers = append(layers, layer)
			}
			poses[c].Blend(layers)
		}
		update(t, svc, 0)
		for c := range crowd {
			matchesPose(t, crowd[c], poses[c])
		}
	})
}

func TestRigHasFourModelSpaceLayersAtMost(t *testing.T) {
	s := newStage(t, testpath.Start(t, "go", sinew.Config{}))
	for i := range 4 {
		must(s.rig.AddLayer(fmt.Sprint(i), sinew.ModelSpace))
	}
	_, err := s.rig.AddLayer("fifth", sinew.ModelSpace)
	wantError(t, err, "4 layers in model space")
	wantError(t, s.rig.SetLayerMode(sinew.Face, sinew.ModelSpace), "4 layers in model space")
	must(0, s.rig.SetLayerMode(1, sinew.ModelSpace))
}
