package animator

import (
	"math"
	"slices"

	"github.com/sinew/sinew/internal/matching"
	"github.com/sinew/sinew/skeleton"
)

// A leg is one that a matching state walks on.
type leg struct {
	Limb
	ankleName string
	toe       int // The ankle, if that has no joint below it.
	length    float64
}

// findLegs gives a matcher its legs and its hips, from the ankles that are named or else were found.
func (c *compiler) findLegs(at place, m *matcher, d *Matching) {
	if len(d.Feet) == 0 && c.legs != nil {
		for _, ankle := range c.legs.Feet {
			d.Feet = append(d.Feet, c.skeleton.UniqueName(ankle))
		}
	}
	c.require(at, len(d.Feet) > 0, `no feet were found on the rig, so name its ankles in "feet"`)
	c.require(at, len(d.Feet) >= 2 && len(d.Feet) <= matching.MostFeet, "matching needs from 2 to %d feet, not %d", matching.MostFeet, len(d.Feet))
	var chains [][]int
	for i, name := range d.Feet {
		if ankle, err := c.skeleton.Find(name); c.ok(at.at(i), err) {
			chains = append(chains, c.skeleton.Chain(nil, ankle))
		}
	}
	if c.err != nil {
		return
	}
	shared := 0 // How many joints, from the top, all the feet hang from.
	for !slices.ContainsFunc(chains, func(chain []int) bool { return shared == len(chain) || chain[shared] != chains[0][shared] }) {
		shared++
	}
	rest := skeleton.NewPose(&skeleton.Model{Skeleton: c.skeleton}, 0)
	rest.Sample(nil, 0)
	for i, chain := range chains {
		if !c.require(at.at(i), shared > 0 && len(chain) >= shared+3, `foot %.100q does not hang from the hips by a thigh and a shin; name the legs' ankles in "feet", or the ends of the shins`, d.Feet[i]) {
			return
		}
		m.hips, m.legs = chain[shared-1], append(m.legs, legAlong(rest, chain[shared-1:]))
		c.require(at.at(i), m.legs[i].length > 0, "the leg of foot %.100q has no length", d.Feet[i])
	}
	c.require(at, len(c.match.clips) == 0 || c.match.hips == m.hips, "the feet of all matching states must hang from the same hips")
	c.match.hips = m.hips
}

// legAlong returns the leg of a chain from the hips to an ankle, which may have joints that only twist.
func legAlong(rest *skeleton.Pose, chain []int) leg {
	s, last := rest.Model().Skeleton, len(chain)-1
	distance := func(a, b int) float64 {
		return float64(rest.Matrices[a].Col(3).Sub(rest.Matrices[b].Col(3)).Len())
	}
	along := make([]float64, len(chain))
	for i := 1; i <= last; i++ {
		along[i] = along[i-1] + distance(chain[i-1], chain[i])
	}
	const pelvis = 0.22 // The most of the way to the ankle that lies above the thigh.
	upper := 1
	for upper+2 < last && along[upper+1] < pelvis*along[last] {
		upper++
	}
	lower, middle := upper+1, (along[upper]+along[last])/2
	for lower+1 < last && math.Abs(along[lower+1]-middle) < math.Abs(along[lower]-middle) {
		lower++
	}
	ankle := chain[last]
	l := leg{Limb{Upper: chain[upper], Lower: chain[lower], Tip: ankle}, s.UniqueName(ankle), ankle, along[last] - along[upper]}
	for j, joint := range s.Joints {
		if joint.Parent == ankle && distance(j, ankle) > distance(l.toe, ankle) {
			l.toe = j
		}
	}
	return l
}
