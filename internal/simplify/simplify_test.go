package simplify_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/simplify"
	"github.com/sinew/sinew/skeleton"
)

const cells = 16

// sheet is the part of the unit square between two columns of a grid, with UVs that are its positions plus an offset.
func sheet(from, to int, uvOffset float32) *skeleton.Primitive {
	p := &skeleton.Primitive{}
	for x := from; x <= to; x++ {
		for y := range cells + 1 {
			at := mgl32.Vec2{float32(x) / cells, float32(y) / cells}
			p.Positions, p.UVs = append(p.Positions, at.Vec3(0)), append(p.UVs, at.Add(mgl32.Vec2{uvOffset, 0}))
			if v := uint32(len(p.Positions) - 1); x > from && y > 0 {
				p.Indices = append(p.Indices, v, v-cells-1, v-cells-2, v, v-cells-2, v-1)
			}
		}
	}
	return p
}

func modelOf(primitives ...*skeleton.Primitive) *skeleton.Model {
	m := &skeleton.Model{Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}}}
	for _, p := range primitives {
		m.Meshes = append(m.Meshes, &skeleton.Mesh{Primitives: []*skeleton.Primitive{p}})
	}
	return m
}

func levels(t *testing.T, model *skeleton.Model, shares ...float64) (*skeleton.Model, []simplify.Report) {
	t.Helper()
	result, reports := simplify.Levels(model, shares, 1)
	if err := result.Validate(); err != nil {
		t.Fatal(err)
	}
	return result, reports
}

func TestBordersAndSeamsStayWhereTheyAre(t *testing.T) {
	p, right := sheet(0, 4, 0), sheet(4, cells, 2)
	for _, index := range right.Indices {
		p.Indices = append(p.Indices, index+uint32(len(p.Positions)))
	}
	p.Positions, p.UVs = append(p.Positions, right.Positions...), append(p.UVs, right.UVs...)
	model, reports := levels(t, modelOf(p), 4.0/(2*cells*cells))
	coarse, areas := model.Meshes[0].AtLevel(1)[0], map[float32]float32{}
	for corners := range slices.Chunk(coarse.Indices, 3) {
		a, b, c := coarse.Positions[corners[0]], coarse.Positions[corners[1]], coarse.Positions[corners[2]]
		for _, v := range corners {
			areas[coarse.UVs[v].X()-coarse.Positions[v].X()] += b.Sub(a).Cross(c.Sub(a)).Z() / 6
		}
	}
	if len(areas) != 2 || mgl32.Abs(areas[0]-0.25) > 1e-6 || mgl32.Abs(areas[2]-0.75) > 1e-6 || reports[1].Triangles != 4 || reports[1].Error > 1e-5 {
		t.Errorf("the charts cover %v, by their offsets, with %+v", areas, reports[1])
	}
}

func TestMeshesThatMeetStillDo(t *testing.T) {
	model := modelOf(sheet(0, 8, 0), sheet(8, cells, 0))
	for _, mesh := range model.Meshes {
		for v, at := range mesh.Primitives[0].Positions {
			mesh.Primitives[0].Positions[v][2] = float32(math.Sin(float64(9*at.Y()+3*at.X()))) / 8
		}
	}
	model, _ = levels(t, model, 0.1)
	var shared [2]map[mgl32.Vec3]bool
	for i, mesh := range model.Meshes {
		shared[i] = map[mgl32.Vec3]bool{}
		for _, at := range mesh.AtLevel(1)[0].Positions {
			if at.X() == 0.5 {
				shared[i][at] = true
			}
		}
	}
	if len(shared[0]) < 3 || len(shared[0]) > cells || !reflect.DeepEqual(shared[0], shared[1]) {
		t.Errorf("one has the edge %v, and the other %v", shared[0], shared[1])
	}
}

// At rest the sheet is flat, and two triangles would do.
func TestWhatOnlyMotionShowsIsKept(t *testing.T) {
	p := sheet(0, cells, 0)
	p.Influences, p.Targets = 1, []skeleton.Target{{Positions: make([]mgl32.Vec3, len(p.Positions))}}
	for v, at := range p.Positions {
		p.Joints, p.Weights = append(p.Joints, uint16(at.X()+0.3)), append(p.Weights, 1)
		if at == (mgl32.Vec3{0.25, 0.5, 0}) {
			p.Targets[0].Positions[v][2] = 0.3
		}
	}
	model := modelOf(p)
	model.Skeleton.Joints = append(model.Skeleton.Joints, skeleton.Joint{Rest: skeleton.Identity()})
	model.Skeleton.Morphs, model.Meshes[0].Morphs = []skeleton.Morph{{}}, []int{0}
	model.Meshes[0].Skin = &skeleton.Skin{Joints: []int{0, 1}, InverseBinds: []mgl32.Mat4{mgl32.Ident4(), mgl32.Ident4()}}
	lift := &skeleton.Clip{Skeleton: model.Skeleton, Duration: 1, Tracks: []skeleton.Track{
		{Target: 1, Channel: skeleton.Translation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 0, 0, 0.5}},
	}}
	model.Clips = []*skeleton.Clip{lift}
	result, reports := levels(t, model, 0.06, 2.0/(2*cells*cells))
	if kept := result.Meshes[0].AtLevel(1)[0]; reports[1].Error > 1e-5 || !slices.Contains(kept.Targets[0].Positions, mgl32.Vec3{0, 0, 0.3}) {
		t.Errorf("30 triangles lose the step or the morph: %+v", reports[1])
	}
	// A ramp from x = 0 to 1 passes 0.5 × 11/16 above the foot of the step.
	want := 0.5 * 11 / 16 / math.Hypot(1, 0.5)
	if r := reports[2]; r.RestError > 1e-5 || math.Abs(r.Error-want) > 1e-5 || r.Clip != lift || r.Time != 1 {
		t.Errorf("two triangles give %+v, and should be %v off at the clip's end", r, want)
	}
	if got := float64(result.Levels[1].MinSize) * want * simplify.ViewHeight; math.Abs(got-1) > 0.01 {
		t.Errorf("the last level takes over at an error of %v pixels", got)
	}
}

func TestAnyTrianglesGiveAValidModel(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := &skeleton.Primitive{}
		for range 3 + random.IntN(40) {
			p.Positions = append(p.Positions, mgl32.Vec3{float32(random.IntN(3)), float32(random.IntN(3)), float32(random.IntN(2))}.Mul(float32(seed%3)*1e3))
		}
		for range 3 * (1 + random.IntN(80)) {
			p.Indices = append(p.Indices, uint32(random.IntN(len(p.Positions))))
		}
		model := modelOf(p, p, &skeleton.Primitive{})
		first, reports := levels(t, model, 0.5, 0.001)
		if again, _ := levels(t, model, 0.5, 0.001); !reflect.DeepEqual(first, again) || reports[1].Triangles > max(2, reports[0].Triangles/2) {
			t.Fatalf("seed %d: %+v, or a second run differs", seed, reports)
		}
	}
}
