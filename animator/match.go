package animator

import (
	"math/cmplx"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/centering"
	"github.com/sinew/sinew/internal/matching"
)

// A Match is what a matching state plays, and how well that suits what is wanted.
type Match struct {
	Clip     *sinew.Clip // As the definition names it.
	Mirrored bool        // What plays is that clip's mirror image.
	Time     float64     // In the clip, in seconds.
	Jumps    int         // How many the animator has made.

	// Wanted is the trajectory that steering asks for, and Matched the clip's. They have a point for each horizon.
	Wanted, Matched []TrajectoryPoint
	// Costs are those of each feature, and last the bias. The pose's are those of
	// the last jump, since a clip that plays on has the very pose that is asked for.
	Costs []MatchCost
	// Planted says whether the data has each foot on the ground, in the order of [Matching.Feet].
	Planted []bool
}

// A TrajectoryPoint is a place in the world, and the direction that the character faces there.
type TrajectoryPoint struct{ Position, Facing mgl32.Vec3 }

// A MatchCost is what one feature adds to that of a frame.
type MatchCost struct {
	Feature string // "path", "heading", a joint's name and " position" or " velocity", or "bias".
	Cost    float32
}

// Match fills in what is being matched, and reuses the memory of the slices. Unless a matching
// state shows, it reports false and changes nothing.
func (a *Animator) Match(to *Match) bool {
	m := a.matchingMachine()
	if m == nil || to == nil {
		return false
	}
	st, mr := a.steering, m.state.matcher
	c, _ := spareComparisons.Get().(*comparison)
	defer spareComparisons.Put(c)
	c.body = a.body(travel{})
	m.compare(a, c)
	take, time := m.playing()
	mr.TrajectoryAt(&c.matched, take, time)
	to.Clip, to.Mirrored, to.Time, to.Jumps = mr.takes[take].of, mr.takes[take].mirrored, time, st.Jumps

	height := a.character.Placement().At(1, 3)
	inWorld := func(points []TrajectoryPoint, t *matching.Trajectory) []TrajectoryPoint {
		for h := range mr.Horizons {
			at, facing := centering.Point(c.body.At+c.body.ToWorld(t.Places[h])), cmplx.Rect(1, cmplx.Phase(c.body.ToWorld(t.Headings[h]*mr.Front)))
			at.Y = height
			points = append(points, TrajectoryPoint{at.Array(), centering.Point(facing).Array()})
		}
		return points
	}
	to.Wanted, to.Matched = inWorld(to.Wanted[:0], &c.wanted), inWorld(to.Matched[:0], &c.matched)
	to.Costs, to.Planted = to.Costs[:0], to.Planted[:0]
	for i, part := range mr.Parts {
		cost := st.JumpCosts[i]
		if part.From < mr.PoseAt {
			cost = matching.Distance(0, c.Query[part.From:part.To], c.playing[part.From:])
		}
		to.Costs = append(to.Costs, MatchCost{part.Name, cost})
	}
	to.Costs = append(to.Costs, MatchCost{"bias", c.moment.Bias})
	for foot := range mr.legs {
		to.Planted = append(to.Planted, st.Contacts>>foot&1 != 0)
	}
	return true
}

func init() {
	matching.Of = func(graph any) (all []matching.Named) {
		for _, l := range graph.(*Graph).layers {
			for _, s := range l.states {
				if s.matcher == nil {
					continue
				}
				named := matching.Named{Database: s.matcher.Database, State: s.name}
				for _, tag := range s.matcher.tags {
					named.Tags = append(named.Tags, tag.name)
				}
				all = append(all, named)
			}
		}
		return all
	}
}
