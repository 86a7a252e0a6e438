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
	paint := func(points []animator.Waypoint, c color.NRGBA) {
		last := p.place.Col(3).Vec3()
		for _, point := range points {
			p.picture.OnTop.AddLine(last, point.Place, c, 2)
			p.picture.OnTop.AddLine(point.Place, point.Place.Add(point.Facing.Mul(0.1*p.Library.Scale)), c, 4)
			p.dot(point.Place, c, 7)
			last = point.Place
		}
	}
	paint(match.Wanted, WantedColor)
	paint(match.Matched, MatchedColor)
}
