package skeleton_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// levelled has a body with two levels, a button that only the first shows, and a hat with none.
func levelled() (model *skeleton.Model, fine, coarse []*skeleton.Primitive) {
	fine = []*skeleton.Primitive{{Positions: make([]mgl32.Vec3, 4)}}
	coarse = []*skeleton.Primitive{{Positions: make([]mgl32.Vec3, 3)}}
	return &skeleton.Model{
		Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}},
		Levels:   []skeleton.Level{{MinSize: 0.5}, {MinSize: 0.1}, {}},
		Meshes: []*skeleton.Mesh{
			{Name: "body", Primitives: fine, Levels: [][]*skeleton.Primitive{fine, coarse}},
			{Name: "button", Primitives: fine, Levels: [][]*skeleton.Primitive{fine, nil}},
			{Name: "hat", Primitives: fine},
		},
	}, fine, coarse
}

func TestALevelShowsEachMeshsOwnOrItsLast(t *testing.T) {
	model, fine, coarse := levelled()
	worn, _ := (&skeleton.Model{Skeleton: model.Skeleton}).Wear(model)
	if !slices.Equal(worn.Levels, model.Levels) {
		t.Errorf("a bare body wears the levels %v", worn.Levels)
	}
	for level, want := range [][][]*skeleton.Primitive{{fine, fine, fine}, {coarse, nil, fine}, {coarse, nil, fine}} {
		for i, mesh := range worn.AtLevel(level).Meshes {
			if !slices.Equal(mesh.Primitives, want[i]) || mesh.Levels != nil {
				t.Errorf("level %d shows the wrong %s", level, mesh.Name)
			}
		}
	}
}

func TestMappedPrimitivesStayShared(t *testing.T) {
	model, fine, _ := levelled()
	calls := 0
	mesh := model.Meshes[0].MapPrimitives(func(*skeleton.Primitive) *skeleton.Primitive {
		calls++
		return &skeleton.Primitive{Influences: calls}
	})
	if calls != 2 || mesh.Primitives[0] != mesh.Levels[0][0] || mesh.Levels[1][0].Influences != 2 || model.Meshes[0].Levels[0][0] != fine[0] {
		t.Errorf("%d calls gave %v", calls, mesh)
	}
}

func TestFaultsInLevelsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*skeleton.Model){
		"level 1: its size is 0.6":     func(m *skeleton.Model) { m.Levels[1].MinSize = 0.6 },
		"level 2: its size is -1":      func(m *skeleton.Model) { m.Levels[2].MinSize = -1 },
		`"body": level 1: primitive 0`: func(m *skeleton.Model) { m.Meshes[0].Levels[1][0].Indices = []uint32{0, 1, 3} },
	} {
		model, _, _ := levelled()
		spoil(model)
		if err := model.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
