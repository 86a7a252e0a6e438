package worldreset_test

import (
	"testing"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/internal/worldreset"
)

func TestWatchReportsEachResetOnce(t *testing.T) {
	world, observed := ark.NewWorld(), 0
	watches := []*worldreset.Watch{worldreset.NewWatch(&world, func() { observed++ }), worldreset.NewWatch(&world, func() {})}
	for step, reset := range []bool{false, true, false, true, true, false} {
		if reset {
			world.Reset()
		}
		for i, watch := range watches {
			if got := watch.Happened(); got != reset {
				t.Errorf("step %d, watch %d: got %v, want %v", step, i, got, reset)
			}
		}
	}
	if observed != 4 {
		t.Errorf("the observers were registered %d times over 3 resets", observed)
	}
}

// This fails if a new version of ark moves the field that Alive reads.
func TestAliveAfterAReset(t *testing.T) {
	world := ark.NewWorld()
	world.NewEntities(3, nil)
	old := world.NewEntity()
	if !worldreset.Alive(&world, old) {
		t.Error("the last entity is not alive")
	}
	world.Reset()
	world.NewEntities(3, nil)
	if worldreset.Alive(&world, old) || worldreset.Alive(&world, ark.Entity{}) {
		t.Error("an entity from before the reset, or the zero entity, is alive")
	}
}
