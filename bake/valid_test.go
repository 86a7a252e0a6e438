package bake_test

import (
	"math"
	"strings"
	"testing"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func errorOf[T any](_ T, err error) error { return err }

func TestMisuseIsAnError(t *testing.T) {
	hero, broken := demo.Character(), arm()
	broken.Meshes[0].Skin.Joints[1] = 9
	short := sample(hero, nil, 0)
	short.Locals = short.Locals[:1]
	bare := sample(hero, nil, 0)
	bare.Matrices = nil
	keyless := &skeleton.Clip{Skeleton: hero.Skeleton, Tracks: []skeleton.Track{{}}}
	for want, err := range map[string]error{
		"the model is nil":             errorOf(bake.Bind(nil)),
		"mesh 0":                       errorOf(bake.Check(broken, bake.CheckOptions{})),
		"the character: mesh 0":        errorOf(bake.Check(hero, bake.CheckOptions{Against: broken})),
		"the pose is nil":              errorOf(bake.Rest(nil, nil)),
		"the pose's model: the model":  errorOf(bake.Static(&skeleton.Pose{}, nil)),
		"does not have its model's":    errorOf(bake.Rest(short, nil)),
		" 0 matrices":                  errorOf(bake.Static(bare, nil)),
		"there is no skeleton":         errorOf(bake.HumanPose(&skeleton.Model{}, bake.TPose, nil)),
		"45 radians":                   errorOf(bake.HumanPose(hero, 45, nil)),
		"NaN radians":                  errorOf(bake.HumanPose(hero, float32(math.NaN()), nil)),
		"after: the model is nil":      errorOf(bake.MeasureDrift(hero, nil, nil)),
		"was not made from the first":  errorOf(bake.MeasureDrift(hero, nil, arm())),
		"the target: mesh 0":           errorOf(bake.Retarget(broken, hero, bake.RetargetOptions{})),
		"the source: the model is nil": errorOf(bake.Retarget(hero, nil, bake.RetargetOptions{})),
		"the clips to take: clip 0":    errorOf(bake.Retarget(hero, hero, bake.RetargetOptions{Clips: []*skeleton.Clip{keyless}})),
		"nil takes them all":           errorOf(bake.Retarget(hero, hero, bake.RetargetOptions{Clips: hero.Clips[:0]})),
		"source 1: the model is nil":   errorOf(bake.MatchJoints(hero, []*skeleton.Model{hero, nil}, nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
