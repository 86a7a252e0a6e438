package demo_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

func TestFighterMovesWithoutPopsOrSinking(t *testing.T) {
	fighter := demo.Fighter()
	if err := fighter.Validate(); err != nil {
		t.Fatal(err)
	}
	for _, clip := range fighter.Clips[len(model.Clips):] {
		for _, track := range clip.Tracks {
			for key := 1; track.Channel == skeleton.Rotation && key < len(track.Times); key++ {
				if alike := mgl32.Abs(track.Key(key).Dot(track.Key(key - 1))); !(alike > 0.95) { // 36 degrees.
					t.Errorf("%s: %s jumps into key %d", clip.Name, fighter.Skeleton.Joints[track.Target].Name, key)
				}
			}
		}
		eachMoment(fighter, clip, func(time float64, pose *skeleton.Pose) {
			for j, matrix := range pose.Matrices {
				if !(matrix[13] > -0.03) {
					t.Fatalf("%s at %.2f s: %s is %v m under the ground", clip.Name, time, fighter.Skeleton.Joints[j].Name, -matrix[13])
				}
			}
		})
	}
}
