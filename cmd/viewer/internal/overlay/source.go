package overlay

import (
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/cmd/viewer/internal/pairing"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
)

// ContactColor is that of a part that is on the floor.
var ContactColor = color.NRGBA{110, 232, 128, 255}

// paintSource draws the source's skeleton, and the contacts of both it and the first take.
func (pic *Picture) paintSource(back, eye mgl32.Vec3) {
	source := pic.stage.Source
	pair := source.Current()
	if pair == nil {
		return
	}
	p := painter{pic, pair.Source.Library, nil, source.Posed, source.Placement, -1, back, eye}
	p.paintSkeleton()
	if pic.Pose == scene.Animated {
		p.paintContacts(pair.Source, pair.SourceTime(source.ClipTime()), source.JointPosition)
		p.paintContacts(pair.Target, source.ClipTime(), pic.takes.JointPosition)
	}
}

// paintContacts draws a ring on the ground under each part that touches it, and a dot that shows from the side too.
func (p *painter) paintContacts(side *pairing.Side, time float64, position func(joint int) mgl32.Vec3) {
	const steps = 24
	radius := 0.06 * p.Picture.Library.Scale
	for _, c := range side.Contacts {
		if !c.At(time) {
			continue
		}
		var centre mgl32.Vec3
		for _, role := range c.Roles {
			centre = centre.Add(position(side.Rig[role]).Mul(1 / float32(len(c.Roles))))
		}
		centre[1] = p.Picture.Library.Ground + radius/50
		rim := func(step int) mgl32.Vec3 {
			sin, cos := math.Sincos(2 * math.Pi * float64(step) / steps)
			return centre.Add(mgl32.Vec3{float32(cos), 0, float32(sin)}.Mul(radius))
		}
		for step := range steps {
			p.picture.Overlay.AddTriangle(centre, rim(step+1), rim(step), faded(ContactColor, 0.3))
			p.picture.Overlay.AddLine(rim(step), rim(step+1), ContactColor, 2)
		}
		p.dot(centre, ContactColor, 7)
	}
}
