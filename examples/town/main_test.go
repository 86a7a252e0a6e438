package main

import (
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"testing"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/icon"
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
	path := filepath.Join(t.TempDir(), "town.png")
	check(t, run(path, io.Discard))
	file, err := os.Open(path)
	check(t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	check(t, err)
	for shot, colors := range [][]color.NRGBA{{previewColor}, {parkColor, warningColor, solvedColor}} {
		counts := map[color.Color]int{}
		for i := range shotWidth * shotHeight {
			counts[color.NRGBAModel.Convert(picture.At(shot*shotWidth+i%shotWidth, i/shotWidth))]++
		}
		for _, c := range colors {
			if counts[c] < 200 {
				t.Errorf("shot %d has %d pixels of %v", shot, counts[c], c)
			}
		}
	}
}

func TestPeopleWalkInTheParkUnderTheirIcons(t *testing.T) {
	svc := testpath.Start(t, testpath.Names()[0], sinew.Config{Output: sinew.Output{SkinInShader: true}})
	town, err := newTown(svc, nil)
	check(t, err)
	park, err := town.areas.Draw(outline, ark.Entity{})
	check(t, err)
	town.areas.Apply()
	check(t, town.play(1))
	people, err := town.populate(park)
	check(t, err)
	check(t, town.play(2*drinksAfter/dt))
	if people < 20 || town.drinks < 2*people-1 || town.drinks > 2*people {
		t.Errorf("%d people had %d drinks, and should have had two each", people, town.drinks)
	}
	lists, icons, animators := ecs.NewLookup[icon.List](&town.world), ecs.NewLookup[icon.Icon](&town.world), ecs.NewLookup[ecs.Animator](&town.world)
	for query := town.citizens.Query(); query.Next(); {
		person, transform := query.Get()
		if len(town.areas.At(nil, transform.Translation)) != 1 || animators.Get(query.Entity()).Moved.Translation.Z() < 0.9*dt {
			t.Errorf("someone at %v is outside the park, or is not walking", transform.Translation)
		}
		shown := lists.Get(query.Entity()).All()
		if raised := len(shown) == 1; person.thirst > 1.1 && raised != (person.thirst >= thirstyAfter) {
			t.Errorf("someone %.1f s from a drink has %d icons", person.thirst, len(shown))
		}
		for _, entity := range shown {
			if above := icons.Get(entity).Location.Sub(transform.Translation); above.Sub([3]float32{0, 2.3, 0}).Len() > 0.15 {
				t.Errorf("an icon is at %v from its owner's feet", above)
			}
		}
	}
}
