package anatomy

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
)

// A Twister is a bone that spreads a twist over the skin of a limb.
type Twister struct {
	bone, along int        // Its own bone, and the one that it lies in.
	end         int        // The hand or the foot whose twist it shares, or -1 in an upper arm or a thigh.
	share       float32    // Of the twist between the two ends of the bone that it lies in.
	axis        mgl32.Vec3 // In the neutral pose.
}

// AddTwisters makes bones of the twist joints that are none yet: those in a limb that are
// named so, and those that cut one of its bones in two.
func (b *Body) AddTwisters() (twisters []Twister) {
	s := b.Neutral.Model().Skeleton
	named, owners := humanoid.Twisters(s), make([]int, len(s.Joints))
	for j := range owners {
		owners[j] = b.Owner(j)
	}
	for _, limb := range b.Limbs {
		for _, ends := range [][2]int{{limb.Upper, limb.Lower}, {limb.Lower, limb.End}} {
			if ends[1] < 0 {
				continue
			}
			from, to, chain := b.Bones[ends[0]].At, b.Bones[ends[1]].At, s.Chain(nil, b.Bones[ends[1]].Joint)
			for j, owner := range owners {
				if owner != ends[0] || b.BoneOf[j] >= 0 {
					continue
				}
				at, inChain := b.place(b.Neutral, j), slices.Contains(chain, j)
				along, aside := at.Sub(from).Dot(to.Sub(from))/to.Sub(from).LenSqr(), space.Reject(at.Sub(from), space.Unit(to.Sub(from))).Len()
				if aside > 0.15*to.Sub(from).Len() || !(named[j] && along > -0.1 && along < 1.1 || inChain && along > 0.2 && along < 0.8) {
					continue
				}
				t := Twister{bone: b.Add(j, owner), along: owner, end: -1, share: mgl32.Clamp(along, 0.25, 0.8), axis: space.Unit(to.Sub(from))}
				if along < 0.1 {
					t.share = 0.5 // It sits at the joint, and says nothing of where its skin is.
				}
				if inChain {
					t.axis = space.Unit(to.Sub(at)) // The next joint must not move.
				}
				if owner == limb.Lower {
					t.end = limb.End
				}
				twisters = append(twisters, t)
			}
		}
	}
	return twisters
}

// Twist gives twist joints their shares of a posture. One in a forearm or a shin takes a part of the twist of
// the hand or the foot, which the elbow or the knee is spared. One in an upper arm or a thigh undoes a part of that bone's own.
func (b *Body) Twist(p Posture, twisters []Twister) {
	for _, t := range twisters {
		if t.end >= 0 {
			own, axis := &p[t.along].Turn, space.Unit(b.Bones[t.along].Direction)
			*own = own.Mul(mgl32.QuatRotate(-twistOf(p[b.Bones[t.along].Parent].Turn, *own, axis), axis))
		}
	}
	for _, t := range twisters {
		own := p[t.along].Turn
		angle := (t.share - 1) * twistOf(p[b.Bones[t.along].Parent].Turn, own, t.axis)
		if t.end >= 0 {
			angle = t.share * twistOf(own, p[t.end].Turn, t.axis)
		}
		p[t.bone].Turn = own.Mul(mgl32.QuatRotate(angle, t.axis))
	}
}

// twistOf returns how far one turn is twisted about an axis from another. It fades out
// towards half a turn, of twist or of swing, where it would flip from one way to the other.
func twistOf(parent, child mgl32.Quat, axis mgl32.Vec3) float32 {
	turn := parent.Conjugate().Mul(child)
	if turn.W < 0 {
		turn = turn.Scale(-1)
	}
	return 2 * space.Atan2(turn.V.Dot(axis), turn.W) * space.Ramp(turn.W, 0, 0.35)
}
