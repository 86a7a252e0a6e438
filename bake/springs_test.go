package bake_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func ExampleKeySprings() {
	model := demo.Avatar()
	run := model.Clips[2]
	baked, err := bake.KeySprings(model, run)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(baked.Name, "has gained", len(baked.Tracks)-len(run.Tracks), "tracks")
	// Output: run has gained 12 tracks
}

func TestBakedSpringsAreThoseThatAGameSettlesInto(t *testing.T) {
	const frames, stride, dt = 36, 2.16, 1.0 / 60 // Those of the run.
	model := demo.Avatar()
	model.Meshes = nil
	run := must(model.Clip("run"))
	baked := must(bake.KeySprings(model, run))

	svc := must(sinew.New(sinew.Config{Workers: 1}))
	defer svc.Close()
	rig := must(svc.Add(model, sinew.EveryJoint()))
	hero := must(svc.Spawn(rig))
	avatar, hem := animator.NewAvatar(hero), joint(model, "cape4.l")
	for frame := range 12 * frames {
		time, passed := float64(frame%frames)*dt, mgl32.Vec3{0, 0, stride * float32(frame/frames)}
		hero.Place(mgl32.Translate3D(passed.Elem()))
		hero.Play(must(rig.Clip("run")), sinew.Speed(0), sinew.At(time))
		if avatar.Update(dt) != nil || svc.Update(dt) != nil {
			t.Fatal("a frame failed")
		}
		if frame < 11*frames {
			continue
		}
		got, want := at(sample(model, baked, time), "cape4.l"), hero.Joint(hem).Col(3).Vec3().Sub(passed)
		if stiff := at(sample(model, run, time), "cape4.l"); got.Sub(want).Len() > 0.002 || got.Sub(stiff).Len() < 0.05 {
			t.Fatalf("at %.3f s the hem is at %v, want %v; with no springs it is at %v", time, got, want, stiff)
		}
	}
}

func TestBakedSpringsLoopOnlyIfTheClipDoes(t *testing.T) {
	model := demo.Avatar()
	walk := must(bake.Retime(must(model.Clip("walk")), 1.13)) // It is no whole number of steps.
	keys := track(must(bake.KeySprings(model, walk)), "cape3.m", skeleton.Rotation)
	last := len(keys.Times) - 1
	step := func(key int) mgl32.Vec4 { return keys.Key((key + 1) % last).Sub(keys.Key(key % last)) }
	var jolt float32
	for key := range last - 1 {
		jolt = max(jolt, step(key+1).Sub(step(key)).Len())
	}
	if gap, seam := keys.Key(last).Sub(keys.Key(0)).Len(), step(last).Sub(step(last-1)).Len(); gap > 1e-5 || seam > jolt {
		t.Errorf("the seam has a gap of %v and a jolt of %v, and the worst jolt elsewhere is %v", gap, seam, jolt)
	}
	keys = track(must(bake.KeySprings(model, must(bake.Cut(model.Clips[4], 0, 0.8)))), "cape3.m", skeleton.Rotation)
	if first := keys.Key(1).Sub(keys.Key(0)).Len(); first > 0.002 || keys.Key(len(keys.Times)-1).Sub(keys.Key(0)).Len() < 0.02 {
		t.Errorf("half a jump starts with a step of %v, and ends at %v; want a still start and an open end", first, keys.Key(len(keys.Times)-1))
	}
}

func TestAModelLosesItsSpringsOnceAllItsClipsAreBaked(t *testing.T) {
	model := demo.Avatar()
	model.Clips = []*skeleton.Clip{must(model.Clip("run")), must(model.Clip("blink"))}
	all := must((&bake.Edit{BakeSprings: true}).Apply(model))
	if all.Model.Springs != nil || model.Springs == nil || len(all.Warnings) > 0 || len(all.Model.Clips[1].Tracks) != 1 {
		t.Errorf("baking all gives the springs %v and the warnings %q", all.Model.Springs, all.Warnings)
	}
	copied := must((&bake.Edit{BakeSprings: true, Copy: "* baked"}).Apply(model))
	if copied.Model.Springs == nil || len(copied.Warnings) != 1 {
		t.Errorf("baking copies gives the springs %v and the warnings %q", copied.Model.Springs, copied.Warnings)
	}
	if _, err := (&bake.Edit{BakeSprings: true}).Apply(all.Model); err == nil || !strings.Contains(err.Error(), "no springs") {
		t.Errorf("baking twice gives %v", err)
	}
}
