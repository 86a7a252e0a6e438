package sinew

import (
	"fmt"
	"testing"

	"github.com/sinew/sinew/skeleton"
)

// Each build of the index visits every character, so their number must not grow with the clips'.
func TestChangingEveryClipVisitsTheCrowdOnlyAFewTimes(t *testing.T) {
	const count = 300
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	model := &skeleton.Model{Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Name: "root", Parent: -1, Rest: skeleton.Identity()}}}}
	holdAt := func(x int) *skeleton.Clip {
		track := skeleton.Track{Channel: skeleton.Translation, Times: []float32{0}, Values: []float32{float32(x), 0, 0}}
		return &skeleton.Clip{Name: fmt.Sprint(x), Skeleton: model.Skeleton, Duration: 1, Tracks: []skeleton.Track{track}}
	}
	for x := range count {
		model.Clips = append(model.Clips, holdAt(x))
	}
	svc, err := New(Config{Workers: 1})
	check(err)
	defer svc.Close()
	rig, err := svc.Add(model)
	check(err)
	clips, crowd := rig.Clips(), make([]Character, count)
	for i := range crowd {
		crowd[i], err = svc.Spawn(rig)
		check(err)
	}
	builds := map[*playerIndex]bool{}
	change := func(do func(i int), want func(i int) int) {
		t.Helper()
		for i := range count {
			do(i)
			builds[rig.index] = true
		}
		check(svc.Update(0))
		for i, h := range crowd {
			if got := h.Joint(0)[12]; got != float32(want(i)) {
				t.Fatalf("character %d is at %v, want %d", i, got, want(i))
			}
		}
	}
	change(func(i int) {
		crowd[i].Play(clips[i]) // After the index was built.
		_, err := clips[i].Replace(holdAt(count + i))
		check(err)
	}, func(i int) int { return count + i })
	change(func(i int) { clips[i].Remove() }, func(int) int { return 0 })
	// A Play logs one change, a Replace two and a Remove one, and a log holds one for each character.
	if delete(builds, nil); len(builds) > 5 {
		t.Errorf("the index was built %d times, want 5 at most", len(builds))
	}
}
