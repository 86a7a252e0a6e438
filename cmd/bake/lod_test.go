package main

import (
	"bytes"
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/cli"
)

func TestLODWritesLevelsThatSurviveOtherCommands(t *testing.T) {
	if testing.Short() {
		t.Skip("it simplifies a whole character twice")
	}
	inScratch(t, nil)
	expect(t, "lod demo --levels 80,70,60,50,40,30,20,10 -o a.glb", cli.ExitUsage, "a rig can have 7")
	expect(t, "lod demo --levels 15,50 -o a.glb", cli.ExitUsage, "below 15%")
	expect(t, "lod demo --pixels 0 -o a.glb", cli.ExitUsage, "--pixels")
	if _, err := asset.Save("dual.glb", demo.Character().WithDualQuaternions(0.5)); err != nil {
		t.Fatal(err)
	}
	expect(t, "lod dual.glb --levels 20,5 -o a.glb", 0, "IN MOTION")
	expect(t, "lod dual.glb --levels 20,5 -o b.glb", 0)
	if !bytes.Equal(content(t, "a.glb"), content(t, "b.glb")) {
		t.Error("two runs wrote different bytes")
	}
	expect(t, "rest a.glb --tpose -o t.glb", 0)
	expect(t, "info t.glb", 0, "DOWN TO")
	model, err := asset.Load("t.glb")
	if err != nil {
		t.Fatal(err)
	}
	levels := describeLevels(model)
	if len(levels) != 3 || model.Meshes[0].DualQuaternions != 0.5 {
		t.Fatalf("the levels are %+v, and the share of dual quaternions is %v", levels, model.Meshes[0].DualQuaternions)
	}
	for l, share := range []float64{1, 0.2, 0.05} {
		if got := float64(levels[l].Triangles) / float64(levels[0].Triangles); got > share || got < 0.95*share {
			t.Errorf("level %d has %v of the triangles, want %v", l, got, share)
		}
	}
}
