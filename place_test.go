package sinew_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
)

func TestPlacingManySkipsOnlyTheBad(t *testing.T) {
	svc, other := must(sinew.New(sinew.Config{})), must(sinew.New(sinew.Config{}))
	defer svc.Close()
	defer other.Close()
	model := demo.Character()
	model.Clips = nil
	rig, foreign := must(svc.Add(model)), must(other.Spawn(must(other.Add(model))))
	crowd, placements := make([]sinew.Character, 700), make([]mgl32.Mat4, 700)
	for i := range crowd {
		crowd[i], placements[i] = must(svc.Spawn(rig)), mgl32.Translate3D(float32(i), 1, 2).Mul4(mgl32.HomogRotate3DY(float32(i)))
	}
	const strange, removed, infinite = 0, 300, 310
	slices.Reverse(crowd[600:])
	crowd[removed].Remove()
	placements[infinite][13] = float32(math.Inf(1))
	svc.Place(append([]sinew.Character{foreign}, crowd[1:]...), placements)
	if err := svc.Update(0); !errors.Is(err, sinew.ErrStale) || !strings.Contains(err.Error(), "infinite") {
		t.Errorf("Update reports %v, want the stale handles and the infinite number", err)
	}
	placements[strange], placements[infinite] = mgl32.Ident4(), mgl32.Ident4()
	for i, h := range crowd {
		if i != removed && h.Placement() != placements[i] {
			t.Errorf("character %d is at %v, want %v", i, h.Placement(), placements[i])
		}
	}
}
