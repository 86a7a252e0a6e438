package preview

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/gizmo"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/viewport"
)

// Pick returns the joint that is at a place, or the one whose bone is nearest it, or -1; and how far off that is.
func Pick(view *viewport.View, l *library.Library, position func(joint int) mgl32.Vec3, at mgl32.Vec2) (best int, nearest float32) {
	best, nearest = -1, 2*viewport.Grip
	consider := func(joint int, distance float32) {
		if distance < nearest {
			best, nearest = joint, distance
		}
	}
	for i, joint := range l.Model.Skeleton.Joints {
		end, ok := view.Project(position(i))
		if !ok || !l.Bones[i] {
			continue
		}
		consider(i, end.Sub(at).Len())
		if joint.Parent < 0 || !l.Bones[joint.Parent] {
			continue
		}
		if start, ok := view.Project(position(joint.Parent)); ok {
			consider(joint.Parent, gizmo.Distance(at, start, end)+viewport.Grip/2) // A joint wins over the bones that meet at it.
		}
	}
	return best, nearest
}
