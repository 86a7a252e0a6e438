package anatomy

import (
	"regexp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

// A Floor is what one clip stands on.
type Floor struct {
	Height float32 // In body space, where the neutral pose's is at 0.
	Solid  bool    // False for a clip that stays well below it, as a swimmer's does.
}

// LowLevel returns the height that something keeps coming down to, given its height in one or more frames.
func LowLevel(heights []float32, legLength float32) float32 {
	const band = 0.06 // Of the leg's length.
	sorted := slices.Sorted(slices.Values(heights))
	down, _ := slices.BinarySearch(sorted, sorted[len(sorted)/20]+band*legLength)
	return sorted[down/2]
}

// FloorOf returns the floor of one of the model's clips. With a mesh it is the one that the body was made
// to stand on. A capture's may be anywhere, as when its root's positions count from the OFFSET, so its feet tell.
func (b *Body) FloorOf(clip *skeleton.Clip) Floor {
	const (
		rate, mostSteps, mostSkinnedSteps = 30, 240, 16
		near, deep                        = 0.15, 0.2 // Of the stature.
	)
	steps := int(mgl32.Clamp(float32(clip.Duration*rate), 1, mostSteps))
	if b.Skinned {
		steps = min(steps, mostSkinnedSteps)
	}
	pose, reader := b.Neutral.Clone(0), b.Reader()
	postures, soles, lows := make([]Posture, steps+1), make([]float32, steps+1), make([]float32, steps+1)
	for i := range postures {
		pose.Sample(clip, clip.Duration*float64(i)/float64(steps))
		p := reader.Read(pose, 0)
		postures[i], soles[i] = p, min(b.Clearance(p, End(LeftLeg), Far), b.Clearance(p, End(RightLeg), Far))
		lows[i] = min(soles[i], b.Clearance(p, Seat, soles[i]))
	}
	var floor Floor
	level, interval := LowLevel(soles, b.Leg), float32(clip.Duration)/float32(steps)
	onOwn := slices.ContainsFunc(soles, func(height float32) bool { return mgl32.Abs(height) < near*b.Stature/2 })
	switch onZero := mgl32.Abs(level+b.floor) < near*b.Stature; {
	case b.Skinned && (onOwn || level > 0 && !onZero): // If it is higher, it stands on something.
	case !b.Skinned && mgl32.Abs(level) < near*b.Stature, b.standsAt(level, postures, interval):
		floor.Height = level
	}
	if slices.Max(lows) < floor.Height-deep*b.Stature || Swims(clip) && !b.standsAt(floor.Height, postures, interval) {
		return Floor{}
	}
	floor.Solid = true
	return floor
}

var swimName = regexp.MustCompile(`(?i:swim|tread(ing)?.?water|hover)|(^|[^A-Za-z])(?i:fly)|Fly`)

// Swims reports whether a clip is named as swimming or flying. Feet that tread water just at the floor's height look like a poor walk.
func Swims(clip *skeleton.Clip) bool { return swimName.MatchString(clip.Name) }

// standsAt reports whether, for a fair share of some postures, a foot is under the body at some level, and flat or still.
func (b *Body) standsAt(level float32, postures []Posture, interval float32) bool {
	const near, flat, still, share = 0.02, 0.97, 0.1, 0.2 // Of the leg; a cosine; legs a second; of the postures.
	var count int
	for i, p := range postures {
		before := postures[max(i, 1)-1]
		if slices.ContainsFunc([]int{LeftLeg, RightLeg}, func(l int) bool {
			foot, ball := p[b.Limbs[l].End], b.Limbs[l].Ball
			steady := foot.Turn.Rotate(space.Up)[1] > flat || i > 0 && foot.Point(ball).Sub(before[b.Limbs[l].End].Point(ball)).Len() < still*b.Leg*interval
			return steady && mgl32.Abs(b.Clearance(p, End(l), Far)-level) < near*b.Leg && b.Pelvis(p)[1] > level+b.Leg/3
		}) {
			count++
		}
	}
	return float32(count) > share*float32(len(postures))
}
