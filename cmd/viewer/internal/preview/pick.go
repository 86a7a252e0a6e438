package preview

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
)

// Pick returns the first take's joint that is at a place, or the one whose bone is nearest it, or -1.
func (ts *Takes) Pick(view *viewport.View, at mgl32.Vec2) int {
	best, nearest := -1, float32(2*viewport.Grip)
	consider := func(joint int, distance float32) {
		if distance < nearest {
			best, nearest = joint, distance
		}
	}
	for i, joint := range ts.Library.Model.Skeleton.Joints {
		end, ok := view.Project(ts.JointPosition(i))
		if !ok || !ts.Library.Bones[i] {
			continue
		}
		consider(i, end.Sub(at).Len())
		if joint.Parent < 0 || !ts.Library.Bones[joint.Parent] {
			continue
		}
		if start, ok := view.Project(ts.JointPosition(joint.Parent)); ok {
			along := end.Sub(start)
			share := mgl32.Clamp(at.Sub(start).Dot(along)/max(along.Dot(along), 1e-6), 0, 1)
			consider(joint.Parent, start.Add(along.Mul(share)).Sub(at).Len()+viewport.Grip/2) // A joint wins over the bones that meet at it.
		}
	}
	return best
}
