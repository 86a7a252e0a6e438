package animator

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/posemath"
)

// A Target is a point in the world, or one that follows a character's joint.
type Target struct {
	Point mgl32.Vec3 // In the world, or with a Character in the space of its Joint.
	// Character is followed in the same frame if its stack is solved in the same
	// group, and otherwise as it was last drawn. While it is stale, the constraint does nothing.
	Character sinew.Character
	Joint     int
}

// Locate returns a target in model space. It reports false if the target's character is stale.
func (p *Pose) Locate(target Target) (point mgl32.Vec3, found bool) {
	at, found := p.locate(&target)
	return at.Array(), found
}

func (p *Pose) locate(target *Target) (point posemath.Vec3, found bool) {
	at, h := posemath.FromVec3(target.Point), target.Character
	switch {
	case !at.Finite():
		return point, p.ok(fmt.Errorf("the point %v is not finite", target.Point))
	case h == sinew.Character{}:
	case !h.Alive():
		return point, false
	case target.Joint < 0 || target.Joint >= len(h.Rig().Model().Skeleton.Joints):
		return point, p.ok(fmt.Errorf("the target's rig has no joint %d", target.Joint))
	default:
		matrix := p.worldOf(h, target.Joint)
		at = posemath.FromVec3(matrix.Mul4x1(target.Point.Vec4(1)).Vec3())
	}
	return p.fromWorld(at), true
}

func (p *Pose) worldOf(h sinew.Character, joint int) mgl32.Mat4 {
	if other := p.inGroup(h); other != nil && (other.input.Drawn || h == p.stack.character) {
		return other.World(joint)
	}
	return h.Joint(joint)
}

// inGroup returns a character's latest pose, if it is being solved together with this one.
func (p *Pose) inGroup(h sinew.Character) (latest *Pose) {
	if h == p.stack.character {
		return p
	}
	for _, other := range p.group {
		if other != nil && other.character == h && other.pose != nil && (latest == nil || other.pose.solved) {
			latest = other.pose
		}
	}
	return latest
}
