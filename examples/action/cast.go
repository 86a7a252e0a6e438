package main

import (
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/skeleton"
)

// A cast is all that differs from one model to another. The graph and the game are the same for each.
type cast struct {
	model   *skeleton.Model
	aliases []animator.Alias
	events  []animator.ClipEvent // What its file lacks,
	curves  []animator.ClipCurve // likewise.
	hidden  []string             // Meshes.

	chest       string
	arm, leg    [3]string // Without their ".l" and ".r".
	grip        string
	blade       vec     // Its tip, in the grip's space.
	drawsBlade  bool    // The model has none.
	torso, head float32 // Their radii.
}

func builtIn(model *skeleton.Model) *cast {
	return &cast{
		model:   model,
		aliases: []animator.Alias{{Name: "strafe.l", Clip: "strafe"}, {Name: "strafe.r", Clip: "strafe", Mirrored: true}},
		chest:   "upper_chest", arm: [3]string{"upper_arm", "forearm", "hand"}, leg: [3]string{"thigh", "shin", "foot"},
		grip: "prop.r", blade: vec{0, -0.42, 0.73}, drawsBlade: true, torso: 0.11, head: 0.11,
	}
}

// The Knight's clips stay in place and have no events. He has no vault, so the warps make one of his jump.
func knight(model *skeleton.Model) *cast {
	c := &cast{
		model: model,
		aliases: []animator.Alias{
			{Name: "idle", Clip: "Idle"}, {Name: "walk", Clip: "Walking_A"}, {Name: "run", Clip: "Running_A"},
			{Name: "backpedal", Clip: "Walking_Backwards"},
			{Name: "strafe.l", Clip: "Running_Strafe_Left"}, {Name: "strafe.r", Clip: "Running_Strafe_Right"},
			{Name: "slash", Clip: "1H_Melee_Attack_Slice_Diagonal"}, {Name: "backhand", Clip: "1H_Melee_Attack_Slice_Horizontal"},
			{Name: "chop", Clip: "1H_Melee_Attack_Chop"}, {Name: "stab", Clip: "1H_Melee_Attack_Stab"},
			{Name: "flinch", Clip: "Hit_A"}, {Name: "vault", Clip: "Jump_Full_Short"},
			{Name: "get_up.back", Clip: "Lie_StandUp"}, {Name: "get_up.front", Clip: "Lie_StandUp"},
		},
		events: []animator.ClipEvent{
			{Clip: "vault", Name: "rise", Time: 0.28, Length: 0.22},
			{Clip: "vault", Name: "drop", Time: 0.5, Length: 0.24},
		},
		curves: []animator.ClipCurve{
			{Clip: "vault", Name: "off_feet", Times: []float32{0.2, 0.28, 0.74, 0.85}, Values: []float32{0, 1, 1, 0}},
			{Clip: "get_up.back", Name: "off_feet", Times: []float32{1.4, 1.8}, Values: []float32{1, 0}},
		},
		hidden: []string{"1H_Sword_Offhand", "Badge_Shield", "Rectangle_Shield", "Spike_Shield", "2H_Sword"},
		chest:  "chest", arm: [3]string{"upperarm", "lowerarm", "wrist"}, leg: [3]string{"upperleg", "lowerleg", "foot"},
		grip: "handslot.r", blade: vec{0, 1.4, 0}, torso: 0.3, head: 0.42,
	}
	swing := func(clip string, blade, cancel, damage float64) {
		c.events = append(c.events,
			animator.ClipEvent{Clip: clip, Name: "blade", Time: blade, Length: 0.18, Number: damage, SkipFadingOut: true},
			animator.ClipEvent{Clip: clip, Name: "cancel", Time: cancel, Length: 0.25, SkipFadingOut: true})
	}
	swing("slash", 0.34, 0.56, 10)
	swing("backhand", 0.18, 0.45, 12)
	swing("chop", 0.54, 0.78, 25)
	swing("stab", 0.34, 0.8, 8)
	return c
}
