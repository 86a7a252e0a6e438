package main

import (
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/testpath"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRun(t *testing.T) {
	testpath.GPU(t) // Skips where there is none.
	var out strings.Builder
	path := filepath.Join(t.TempDir(), "strip.png")
	check(t, run(path, &out))
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	for i, line := range lines {
		if !strings.Contains(line, [...]string{"footstep.l", "footstep.r"}[i%2]) || len(lines) < 15 {
			t.Fatalf("the feet should land by turns, 15 times or more:\n%s", &out)
		}
	}
	file, err := os.Open(path)
	check(t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	check(t, err)
	for shot := range shots {
		shirt := 0
		for i := range shotWidth * shotHeight {
			if r, g, b, _ := picture.At(shot*shotWidth+i%shotWidth, i/shotWidth).RGBA(); min(r, g, b) > 0xb000 {
				shirt++
			}
		}
		if shirt < 500 {
			t.Errorf("shot %d has %d pixels of the white shirt", shot, shirt)
		}
	}
}

// A foot is planted while its ball is within 3 mm of the hill, or below it. Over
// each whole stance, from standing through every blend to the run, that must move under 1 cm.
func TestAPlantedFootDoesNotSlide(t *testing.T) {
	const ballHeight = 0.02
	testpath.Each(t, func(t *testing.T, start func(sinew.Config) *sinew.Service) {
		svc := start(sinew.Config{Output: sinew.Output{SkinInShader: true}})
		h, err := newHero(svc)
		check(t, err)
		var landed [2]*mgl32.Vec3
		var stances, plantedFrames int
		var worst float32
		for frame := range frames {
			direct(h, frame)
			check(t, errors.Join(h.update(dt), svc.Update(dt)))
			for foot, toe := range h.feet.Toes {
				at := h.Joint(toe).Col(3).Vec3()
				height, normal, _ := ground(at)
				if (at.Y()-height)*normal.Y()-ballHeight > 0.003 {
					landed[foot] = nil
					continue
				}
				if plantedFrames++; landed[foot] == nil {
					landed[foot] = &at
					stances++
				}
				worst = max(worst, at.Sub(*landed[foot]).Len())
			}
		}
		t.Logf("the worst of %d stances slides %.1f mm", stances, 1000*worst)
		if !(worst < 0.01) || stances < 18 || stances > 24 || plantedFrames < frames*3/4 {
			t.Errorf("the feet were planted %d times, for %d frames in all, and slid up to %v m", stances, plantedFrames, worst)
		}
		// The speed's integral: each ramp gives half of its change for as long as it lasts.
		want := float32(walking*(9-1.25) + (running-walking)*(9-6.25))
		if got := h.Placement().Col(3).Z(); !(mgl32.Abs(got-want) < 0.05) {
			t.Errorf("root motion carried the hero %v m, want %v", got, want)
		}
	})
}
