package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/sinew/sinew/demo"
)

func TestCoverageOfLoopsLacksStartsAndTurns(t *testing.T) {
	model := demo.Character()
	model.Clips = model.Clips[:3] // 4 s of standing, 1 s at 1.35 m/s and 0.6 s at 3.6 m/s, and each again mirrored.
	all, err := coverageOf(model, "")
	if err != nil || len(all) != 1 || all[0].Frames != 2*30*56/10 {
		t.Fatal(all, err)
	}
	for speed, want := range map[float64]float64{0.01: 8, 1.35: 2, 3.6: 1.2} {
		for _, band := range all[0].Speeds {
			if got := band.Turns[2]; speed > band.From && speed < band.To && (got < want-0.01 || got > want+0.01) {
				t.Errorf("%v s straight on at %v m/s, want %v", got, speed, want)
			}
		}
	}
	lacks := all[0].Lacks
	if !slices.Contains(lacks, "starts") || slices.Contains(lacks, "standing") || strings.Count(strings.Join(lacks, ","), "turns at") != 2 {
		t.Errorf("it lacks %q", lacks)
	}
}
