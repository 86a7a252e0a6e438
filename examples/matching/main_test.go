package main

import (
	"image/color"
	"testing"

	"github.com/sinew/sinew/internal/testpath"
)

func TestSheetShowsTheWantedTrajectory(t *testing.T) {
	sheet := must(drawSheet(testpath.GPU(t), must(loadModel("")), []leg{{"start", 0.2, 90, walking}}))
	blue := 0
	for y := range cellHeight {
		for x := range 2 * cellWidth {
			if sheet.RGBAAt(x, y) == color.RGBA(wantedColor) {
				blue++
			}
		}
	}
	if blue < 10 {
		t.Errorf("%d pixels have the trajectory's colour", blue)
	}
}
