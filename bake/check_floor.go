package bake

import (
	"regexp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/gait"
)

// Nothing in a clip tells a chair from thin air, or a grave from a fault, but its name.
var (
	aloftName = regexp.MustCompile(`(?i:jump|fall|fly|flight|hover|float|swim|dive|climb|hang|ladder|chair|sitting|seated|driving|riding|spawn)|(^|[^A-Za-z])(?i:air|sit|ride)([^a-z]|$)|Air([^a-z]|$)`)
	belowName = regexp.MustCompile(`(?i:swim|dive|climb|hang|ladder|spawn|emerge|burrow|awaken|resurrect)`)
)

// A floorCheck holds a standing model's skin against the floor that it rests on.
type floorCheck struct {
	*checker
	legs  *gait.Legs
	skin  *anatomy.Skin
	floor float32
}

// newFloorCheck returns nil if the rules are off, or the model has no floor to go by.
func (k *checker) newFloorCheck(legs *gait.Legs) *floorCheck {
	_, sinks := k.rules["through-floor"]
	_, floats := k.rules["floating"]
	if !sinks && !floats || legs == nil || !legs.Standing {
		return nil
	}
	f := &floorCheck{checker: k, legs: legs, skin: anatomy.NewSkin(k.model)}
	lowest, _ := f.skin.Lowest(k.levers.rest)
	if mgl32.Abs(lowest) > legs.Length/4 { // It has no mesh, or only a face.
		return nil
	}
	// A rest pose that is a frame of a clip may itself be off the floor, or in it.
	if bound, _ := f.skin.Lowest(anatomy.BindPose(k.model)); mgl32.Abs(bound) < mgl32.Abs(lowest) {
		lowest = bound
	}
	f.floor = lowest
	return f
}

func (f *floorCheck) check(c int) {
	const (
		rate, mostSteps = 30, 2000
		hover, steady   = 0.5, 0.02 // The least seconds of floating, and the most that the height then changes, in legs.
	)
	clip, pose := f.model.Clips[c], f.levers.rest.Clone(0)
	if !slices.ContainsFunc(clip.Tracks, movesJoint) {
		return
	}
	steps := int(mgl32.Clamp(float32(clip.Duration*rate), 1, mostSteps))
	heights, joints, submerged := make([]float32, steps+1), make([]int, steps+1), 0
	for i := range heights {
		pose.Sample(clip, clip.Duration*float64(i)/float64(steps))
		heights[i], joints[i] = f.skin.Lowest(pose)
		heights[i] -= f.floor
		if heights[i] < -f.legs.Length/4 {
			submerged++
		}
	}
	at := func(id string, i int) Finding {
		return Finding{ID: id, Clip: c, Joint: joints[i], Time: clip.Duration * float64(i) / float64(steps), Size: float64(100 * mgl32.Abs(heights[i]) / f.levers.size)}
	}
	// A body that is deep down throughout is swimming, unless it stands there.
	if deepest := slices.Index(heights, slices.Min(heights)); heights[deepest] < 0 && !belowName.MatchString(clip.Name) &&
		(submerged < len(heights) || slices.Max(heights)-heights[deepest] < steady*f.legs.Length) {
		f.report(at("through-floor", deepest), "it goes %.3g units through the floor", -heights[deepest])
	}
	if aloftName.MatchString(clip.Name) {
		return
	}
	if nearest := slices.Index(heights, slices.Min(heights)); heights[nearest] > 0 && f.exceeds("floating", at("floating", nearest).Size) {
		f.report(at("floating", nearest), "it never comes within %.3g units of the floor", heights[nearest])
		return
	}
	window, highest := int(hover*float64(steps)/max(clip.Duration, hover)), -1
	for i := 0; clip.Duration > hover && i+window < len(heights); i++ {
		stretch := heights[i : i+window+1]
		if slices.Min(stretch) > 0 && slices.Max(stretch)-slices.Min(stretch) < steady*f.legs.Length && (highest < 0 || heights[i] > heights[highest]) {
			highest = i
		}
	}
	if highest >= 0 {
		f.report(at("floating", highest), "it hangs %.3g units above the floor", heights[highest])
	}
}
