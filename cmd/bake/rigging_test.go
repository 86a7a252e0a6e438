package main

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

func TestSpringsGoIntoAFileAndAreSampledAndBaked(t *testing.T) {
	inScratch(t, nil)
	put(t, "limp.json", `{"chains": [{"joints": [{"joint": "upper_arm.l"}, {"joint": "forearm.l"}], "stiffness": 0, "gravity": [0, 9, 0]}]}`)
	put(t, "none.json", `{}`)
	expect(t, "edit demo --springs limp.json -o limp.glb", 0, "  springs: 1 joint in 1 chain, and 0 colliders")
	expect(t, "info limp.glb", 0, "Springs: 1 joint in 1 chain, and 0 colliders")
	expect(t, "edit limp.glb --clip run --bake-springs -o baked.glb", 0, "swing twice")
	expect(t, "edit limp.glb --springs none.json -o bare.glb --json", 0, `"springs": {}`)

	// The elbow is node 10, and the shoulder node 8. Gravity pulls the upper arm straight up.
	for line, raised := range map[string]bool{
		"limp.glb --springs --time 1": true, "limp.glb --time 1": false, "bare.glb --springs --time 1": false, "baked.glb --clip run --time 0.3": true,
	} {
		var got sampleLine
		if err := json.NewDecoder(strings.NewReader(expect(t, "sample --backend cpu "+line, 0))).Decode(&got); err != nil {
			t.Fatal(err)
		}
		if rise := got.Nodes[10].World[13] - got.Nodes[8].World[13]; math.Abs(float64(rise)-0.285) < 0.03 != raised {
			t.Errorf("%s: the elbow is %v above the shoulder", line, rise)
		}
	}
	expect(t, "edit demo --bake-springs -o out.glb", 1, "--bake-springs", "no springs")
	expect(t, "edit demo --springs missing.json -o out.glb", 1, "missing.json")
	expect(t, "sample demo-avatar --expression hapy=1", 1, `"happy"`)
	expect(t, "sample demo-avatar --expression happy", 2, "happy=0.5")
}
