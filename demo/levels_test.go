package demo_test

import (
	"reflect"
	"testing"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/simplify"
)

func TestLevelsStartWithTheCharacterAndEndFitForACrowd(t *testing.T) {
	model := demo.CharacterWithLevels()
	if err := model.Validate(); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(model.AtLevel(0), demo.Character()) {
		t.Error("level 0 is not the character")
	}
	if got := simplify.Triangles(model.AtLevel(4)); len(model.Levels) != 5 || got < 200 || got > 250 {
		t.Errorf("the last of %d levels has %d triangles", len(model.Levels), got)
	}
}
