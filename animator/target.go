package animator

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
)

// A Target is a point in the world, or one that follows a character's joint.
type Target struct {
	Point mgl32.Vec3 // In the world, or with a Character in the space of its Joint.
	// Character is followed in the same frame if its stack is solved in the same
	// group, and otherwise as it was last drawn. While it is stale, the constraint does nothing.
	Character sinew.Character
	Joint     int
}

// locate returns a target in model space, if it is anywhere.
func (s *Stack) locate(target Target) (point mgl32.Vec3, found bool, err error) {
	at := target.Point.Vec4(1)
	switch h := target.Character; {
	case !finite(at[:]...):
		return point, false, fmt.Errorf("the point %v is not finite", target.Point)
	case h == sinew.Character{}:
	case !h.Alive():
		return point, false, nil
	case target.Joint < 0 || target.Joint >= len(h.Rig().Model().Skeleton.Joints):
		return point, false, fmt.Errorf("the target's rig has no joint %d", target.Joint)
	default:
		if i := slices.IndexFunc(s.group, func(other *Stack) bool { return other.character == h && other.posed }); i >= 0 {
			at = s.group[i].world.Mul4x1(s.group[i].joint(target.Joint).Matrix.Mul4x1(at))
		} else {
			at = h.Joint(target.Joint).Mul4x1(at)
		}
	}
	return s.toModel.Mul4x1(at).Vec3(), true, nil
}
