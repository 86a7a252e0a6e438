package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func TestItPrintsWhereTheClipHasTheHand(t *testing.T) {
	out := must(os.Create(filepath.Join(t.TempDir(), "out")))
	defer out.Close()
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = out
	main()

	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile(out.Name())))), "\n")
	if len(lines) != 8 {
		t.Fatalf("it printed %q, want 8 lines", lines)
	}
	model := demo.Character()
	pose, hand := skeleton.NewPose(model, 0), must(model.Skeleton.Find("hand.r"))
	for i, line := range lines {
		var height float32
		must(fmt.Sscanf(line, "the hand is %f m up", &height))
		pose.Sample(must(model.Clip("wave")), 0.3*float64(i+1))
		if want := pose.Matrices[hand].Col(3).Y(); mgl32.Abs(height-want) > 0.006 { // It prints centimetres.
			t.Errorf("line %d is %q, want %.3f m", i+1, line, want)
		}
	}
}

func TestItIsUnderFortyLines(t *testing.T) {
	if lines := strings.Count(string(must(os.ReadFile("main.go"))), "\n"); lines >= 40 {
		t.Errorf("main.go has %d lines", lines)
	}
}
