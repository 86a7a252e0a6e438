package demo

import (
	"slices"

	"github.com/sinew/sinew/skeleton"
)

// Fighter returns a new [Character] that also has the clips of an action game. They are made
// for a sword in "prop.r", whose blade lies along (0, -0.5, 0.87) there. Only the first two loop:
//
//	strafe        0.6 s  a run to the left, looking ahead
//	backpedal     0.7 s  a brisk walk backwards
//	slash         0.8 s  the first of a combo; each of the three steps 0.3 m ahead,
//	backhand      0.8 s  and has the events "blade", while it can hit, and "cancel",
//	chop          1.1 s  while another move may cut it short
//	stab          0.8 s  on the spot, with the same events; it also works on "spine" and above alone
//	flinch        0.5 s  from a blow to the chest
//	vault         1.2 s  2.2 m over a wall of 0.8 m; the event "rise" ends on top of it, and "drop" on the ground
//	get_up.back   2 s    from lying on the back
//	get_up.front  2 s    from lying face down
//
// The last three have a curve, "off_feet", which is 1 while the feet are not to be fitted to the ground.
func Fighter() *skeleton.Model {
	model := Character()
	r := newRig()
	r.skeleton = model.Skeleton
	model.Clips = append(model.Clips, strafe().clip(r), backpedal(r))
	for _, m := range []*move{slash(), backhand(), chop(), stab(), flinch(), vault(), getUpFromBack(), getUpFromFront()} {
		model.Clips = append(model.Clips, m.clip(r))
	}
	return model
}

func strafe() gait {
	g := run()
	g.name, g.heading = "strafe", 90
	return g
}

// backpedal is the walk, hurried and played backwards.
func backpedal(r *rig) *skeleton.Clip {
	g := walk()
	g.name, g.duration = "backpedal", 0.7
	clip := g.clip(r)
	for i := range clip.Tracks {
		track := &clip.Tracks[i]
		keys := slices.Collect(slices.Chunk(track.Values, track.Channel.Width()))
		slices.Reverse(keys)
		track.Values = slices.Concat(keys...)
		for z := 2; track.Target == root && z < len(track.Values); z += 3 {
			track.Values[z] -= g.stride
		}
	}
	landing := g.duration * float64(1-g.liftOff) // Each foot lands where it left the ground.
	clip.Events = []skeleton.Event{{Name: "footstep.l", Time: landing}, {Name: "footstep.r", Time: landing + g.duration/2}}
	return clip
}

// swing returns the events of an attack, in seconds.
func swing(bladeFrom, bladeTo, cancelFrom, cancelTo, damage float64) []skeleton.Event {
	return []skeleton.Event{
		{Name: "blade", Time: bladeFrom, Length: bladeTo - bladeFrom, Number: damage, SkipFadingOut: true},
		{Name: "cancel", Time: cancelFrom, Length: cancelTo - cancelFrom, SkipFadingOut: true},
	}
}

// offFeet returns a curve that is 0, 1, 1 and 0 at four times. Given three, it starts at 1.
func offFeet(times ...float32) []skeleton.Curve {
	return []skeleton.Curve{{Name: "off_feet", Times: times, Values: []float32{0, 1, 1, 0}[4-len(times):]}}
}
