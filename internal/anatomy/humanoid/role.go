// Package humanoid finds which joints of a skeleton are a person's hips, arms
// and legs, whatever convention they are named by, if any.
package humanoid

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sinew/sinew/skeleton"
)

// A Role is the part that a joint plays. Every role comes after the one that it hangs from.
type Role int

// The roles in the middle of the body.
const (
	Root Role = iota // On the ground, above the hips. It carries root motion.
	Hips
	Spine // The first joint above the hips,
	Chest // and the one that the arms hang from.
	Neck
	Head
	firstSided
)

// A Part is a role that each side has.
type Part int

// The parts. The fingers' follow, from the thumb's first segment to the little finger's third.
const (
	UpperLeg Part = iota
	LowerLeg
	Foot
	Toes
	Shoulder
	UpperArm
	LowerArm
	Hand
	firstFinger
	partCount = firstFinger + Fingers*Segments
)

// The size of a hand, and the number of roles.
const (
	Fingers  = 5
	Segments = 3
	Count    = firstSided + 2*Role(partCount)
)

// A Side is the character's own left or right.
type Side int

// The sides.
const (
	Left Side = iota
	Right
	middle
)

// Sign returns 1 for the left and -1 for the right, as along the X axis of a body that faces +Z.
func (s Side) Sign() float32 { return 1 - 2*float32(s) }

// Sides lists both sides.
var Sides = [2]Side{Left, Right}

// Of returns the role of a part on this side.
func (s Side) Of(part Part) Role { return firstSided + Role(s)*Role(partCount) + Role(part) }

// Finger returns one segment of a finger. The thumb is finger 0.
func Finger(finger, segment int) Part { return firstFinger + Part(finger*Segments+segment) }

func (r Role) split() (Side, Part) {
	return Side((r - firstSided) / Role(partCount)), Part((r - firstSided) % Role(partCount))
}

// String returns the role's name in a joint map, such as "leftUpperArm".
func (r Role) String() string {
	if r < firstSided {
		return [...]string{"root", "hips", "spine", "chest", "neck", "head"}[r]
	}
	side, part := r.split()
	name := [...]string{"left", "right"}[side]
	if part < firstFinger {
		return name + [...]string{"UpperLeg", "LowerLeg", "Foot", "Toes", "Shoulder", "UpperArm", "LowerArm", "Hand"}[part]
	}
	part -= firstFinger
	return name + [...]string{"Thumb", "Index", "Middle", "Ring", "Little"}[part/Segments] + strconv.Itoa(int(part%Segments)+1)
}

// Names returns every role's name, in order.
func Names() []string {
	all := make([]string, Count)
	for r := range Count {
		all[r] = r.String()
	}
	return all
}

// Required reports whether a humanoid must have the role.
func (r Role) Required() bool {
	_, part := r.split()
	return r == Hips || r >= firstSided && slices.Contains([]Part{UpperLeg, LowerLeg, Foot, UpperArm, LowerArm}, part)
}

// A Rig gives each role's joint, or -1.
type Rig [Count]int

func noRoles() (rig Rig) {
	for r := range rig {
		rig[r] = -1
	}
	return rig
}

// SwapSides exchanges the left and right joints of the legs, or else of the arms.
func (rig *Rig) SwapSides(legs bool) {
	for part := range partCount {
		if left, right := Left.Of(part), Right.Of(part); legs == (part <= Toes) {
			rig[left], rig[right] = rig[right], rig[left]
		}
	}
}

// Missing returns the names of the required roles that have no joint.
func (rig *Rig) Missing() (missing []string) {
	for r := range Count {
		if rig[r] < 0 && r.Required() {
			missing = append(missing, r.String())
		}
	}
	return missing
}

// Clash returns an error if one joint has two roles.
func (rig *Rig) Clash(s *skeleton.Skeleton) error {
	for r := range Count {
		if first := Role(slices.Index(rig[:], rig[r])); rig[r] >= 0 && first != r {
			return fmt.Errorf("the joint %q is both %v and %v", s.UniqueName(rig[r]), first, r)
		}
	}
	return nil
}

// Trunk returns the joints of the spine, up to the chest, and those of the neck, short of the head.
func (rig *Rig) Trunk(s *skeleton.Skeleton) (spine, neck []int) {
	between := func(first, last int) []int {
		chain := s.Chain(nil, last)
		if at := slices.Index(chain, first); at >= 0 {
			return slices.DeleteFunc(chain[at:], func(j int) bool { return j != first && j != last && slices.Contains(rig[:], j) })
		}
		return slices.DeleteFunc([]int{first, last}, func(j int) bool { return j < 0 })
	}
	neck = slices.DeleteFunc(between(rig[Neck], rig[Head]), func(j int) bool { return j == rig[Head] })
	return between(rig[Spine], rig[Chest]), neck
}

// InFinger reports whether the role is a segment of a finger or a thumb.
func (r Role) InFinger() bool {
	_, part := r.split()
	return r >= firstSided && part >= firstFinger
}
