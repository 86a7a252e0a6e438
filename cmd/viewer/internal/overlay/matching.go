package overlay

import (
	"image/color"

	"github.com/sinew/sinew/animator"
)

// These are the colours of the two trajectories.
var (
	WantedColor  = pastColor
	MatchedColor = selectedColor
)

func (p *painter) paintTrajectories() {
	match := p.stage.Animator.Match()
	if match == nil {
		return
	}
	paint := func(points []animator.TrajectoryPoint, c color.NRGBA) {
		last := p.place.Col(3).Vec3()
		for _, point := range points {
			p.picture.OnTop.AddLine(last, point.Position, c, 2)
			p.picture.OnTop.AddLine(point.Position, point.Position.Add(point.Facing.Mul(0.1*p.Library.Scale)), c, 4)
			p.dot(point.Position, c, 7)
			last = point.Position
		}
	}
	paint(match.Wanted, WantedColor)
	paint(match.Matched, MatchedColor)
}
