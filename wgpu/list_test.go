package wgpu_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/wgpu"
)

// slots returns those of a batch's instances.
func (s *scene) slots(batch wgpu.Batch) (slots []uint32) {
	count := frame.Cast[uint32](must(s.gpu.ReadBuffer(batch.Draws, int(batch.Arguments), 8)))[1]
	for _, instance := range frame.Cast[[2]uint32](must(s.gpu.ReadBuffer(batch.Draws, int(batch.Instances), 8*int(count)))) {
		slots = append(slots, instance[0])
	}
	return slots
}

// strip returns a view of the triangles that are placed from one z to another.
func strip(from, to float32) sinew.View {
	return sinew.View{ViewProjection: mgl32.Ortho(-50, 50, -5, 5, -to-0.5, -from-0.5)}
}

func TestEachViewHasItsOwnListsInOrder(t *testing.T) {
	gpu := testpath.GPU(t)
	s := newScene(t, gpu, sinew.Config{Backend: gpu.OnCPU(1), Output: sinew.Output{SkinInShader: true}}, 1200)
	s.svc.SetViews(strip(10, 1100), strip(600, 602), strip(-9, -5))
	s.update(0)
	for view, want := range [][2]uint32{{10, 1101}, {600, 603}, {0, 0}} {
		var slots []uint32
		for z := want[0]; z < want[1]; z++ {
			slots = append(slots, z+1)
		}
		if got := s.slots(gpu.ViewBatches(view)[0]); !slices.Equal(got, slots) || must(gpu.Triangles(view)) != int64(len(slots)) {
			t.Errorf("view %d draws the slots %v, want %d to %d", view, got, want[0]+1, want[1])
		}
	}
	if _, err := gpu.Triangles(3); err == nil || gpu.ViewBatches(3) != nil || gpu.ViewBatches(-1) != nil {
		t.Error("a fourth view has batches")
	}
}

func TestListsFollowRigsThatComeAndGo(t *testing.T) {
	gpu := testpath.GPU(t)
	s := newScene(t, gpu, sinew.Config{Backend: gpu.OnCPU(1)}, 0)
	var rigs []*sinew.Rig
	for _, meshes := range []int{1, 70, 2} { // The second has more draws than a workgroup takes.
		model := newModel(3)
		model.Meshes = slices.Repeat(model.Meshes, meshes)
		rigs = append(rigs, must(s.svc.Add(model)))
	}
	for round := range 5 {
		for i := range 7 - round {
			s.crowd = append(s.crowd, must(s.svc.Spawn(rigs[i%3])))
		}
		for range 2 * round {
			i := 5 % len(s.crowd)
			s.crowd[i].Remove()
			s.crowd = slices.Delete(s.crowd, i, i+1)
		}
		s.update(0)
		want := map[*skeleton.Model]int{}
		for _, h := range s.crowd {
			want[h.Rig().Model()]++
		}
		owners := map[uint32]*skeleton.Model{}
		for i, batch := range gpu.Batches() {
			if i%35 > 2 {
				continue
			}
			slots := s.slots(batch)
			for _, slot := range slots {
				if owners[slot] != nil && owners[slot] != batch.Model {
					t.Errorf("round %d: slot %d is drawn as two rigs", round, slot)
				}
				owners[slot] = batch.Model
			}
			if slices.Sort(slots); len(slices.Compact(slots)) != want[batch.Model] {
				t.Errorf("round %d: batch %d has the slots %v, want %d different ones", round, i, slots, want[batch.Model])
			}
		}
	}
}

func TestListsHoldEachCharactersLevel(t *testing.T) {
	gpu := testpath.GPU(t)
	for name, backend := range map[string]sinew.Backend{"gpu": gpu, "cpu": gpu.OnCPU(1)} {
		t.Run(name, func(t *testing.T) {
			s, model := newScene(t, gpu, sinew.Config{Backend: backend}, 0), newModel(3)
			coarse := newModel(4).Meshes[0].Primitives
			model.Levels, model.Meshes[0].Levels = []skeleton.Level{{MinSize: 0.1}, {MinSize: 0.05}, {}}, [][]*skeleton.Primitive{model.Meshes[0].Primitives, coarse, nil}
			s.rig = must(s.svc.Add(model, sinew.Levels()))
			s.spawn(20)
			// The centre of character i is i + 2.25 m away, where the view is twice that high.
			s.svc.SetView(mgl32.Perspective(mgl32.DegToRad(90), 1, 0.1, 100).Mul4(mgl32.LookAt(0, 0.5, -1.75, 0, 0.5, 0, 0, 1, 0)))
			s.update(0)
			batches := gpu.Batches()
			if len(batches) != 2 || batches[1].Primitive != coarse[0] {
				t.Fatalf("the batches are %v", batches)
			}
			if got := [][]uint32{s.slots(batches[0]), s.slots(batches[1])}; !slices.Equal(got[0], []uint32{1, 2, 3}) || !slices.Equal(got[1], []uint32{4, 5, 6, 7, 8}) {
				t.Errorf("the levels have the slots %v, want 1 to 3 and 4 to 8", got)
			}
		})
	}
}
