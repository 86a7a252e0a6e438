package animator

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

// An aim is what the points of an aim offset are measured against.
type aim struct {
	pose    *skeleton.Pose
	joint   int
	front   mgl32.Vec3 // The model's.
	forward mgl32.Vec4 // The front in the neutral pose, in the joint's space.
}

func (c *compiler) addBlend(at place, l *layer, s *state, d *State) {
	var aimed *aim
	if d.Aim != "" && len(d.Points) > 0 {
		c.require(at.at("aim"), l.additive, "an aim offset needs an additive layer")
		aimed = c.newAim(at, s, d)
	}
	if c.err == nil {
		c.addSpace(at, &s.space, s.style, aimed, d.Blend, d.Points)
	}
	c.require(at.at("points"), s.space.width <= sinew.MaxBlend, "its blend spaces may blend %d clips at once, and a layer takes %d", s.space.width, sinew.MaxBlend)
}

// newAim measures the neutral pose, and makes it the state's reference if that has none.
func (c *compiler) newAim(at place, s *state, d *State) *aim {
	joint, err := c.skeleton.Find(d.Aim)
	if !c.ok(at.at("aim"), err) || c.err != nil {
		return nil
	}
	if s.style.reference == nil {
		first := &d.Points[0]
		for len(first.Points) > 0 {
			first = &first.Points[0]
		}
		s.style.reference, err = c.Clip(first.Clip)
		if !c.ok(at.at("points", 0), err) {
			return nil
		}
		s.style.referenceTime = c.timeIn(at.at("points", 0), "time", *cmp.Or(first.Time, new(0.0)), c.sources[s.style.reference])
	}
	pose := skeleton.NewPose(&skeleton.Model{Skeleton: c.skeleton}, 0)
	pose.Sample(c.sources[s.style.reference], s.style.referenceTime)
	toJoint, _ := skeleton.Inverse(pose.Matrices[joint])
	return &aim{pose, joint, c.front, toJoint.Mul4x1(c.front.Vec4(0))}
}

// angles returns where a clip points the joint: the yaw from the model's front towards its left, and the pitch upwards.
func (a *aim) angles(clip *skeleton.Clip, time float64) vec2 {
	a.pose.Sample(clip, time)
	way := a.pose.Matrices[a.joint].Mul4x1(a.forward).Vec3()
	across, upwards := float64(way[0]*a.front[2]-way[2]*a.front[0]), float64(way[1])
	along := float64(way.Dot(a.front))
	// Rounding puts the poses of one row exactly in line, so that no sliver of a triangle lies between them.
	round := func(angle float64) float64 { return math.Round(angle*1e4) / 1e4 }
	return vec2{round(math.Atan2(across, along)), round(math.Atan2(upwards, math.Hypot(across, along)))}
}

// addSpace fills a space in, and notes in the points where it has put them.
func (c *compiler) addSpace(at place, s *space, played style, aimed *aim, blend []string, points []Point) {
	c.require(at.at("blend"), len(blend) == 1 || len(blend) == 2, "blend must name one or two parameters, not %d", len(blend))
	c.require(at.at("points"), len(points) >= 1 && len(points) <= maxPoints, "it has %d points, and needs from 1 to %d", len(points), maxPoints)
	if c.err != nil {
		return
	}
	for i, name := range blend {
		c.require(at.at("blend", i), name != "", "blend has an empty name")
		s.by = append(s.by, c.number(at.at("blend", i), name))
	}
	for i := range points {
		d, at := &points[i], at.at("points", i)
		added := c.newPoint(at, played, aimed, d)
		if c.err != nil {
			return
		}
		if d.At == nil {
			d.At = c.measurePoint(&added, aimed, len(blend))
		}
		c.require(at.at("at"), len(d.At) == len(blend), "clip %q needs %d numbers in at, not %d", d.label(), len(blend), len(d.At))
		var both [2]float64
		copy(both[:], d.At)
		c.require(at.at("at"), math.Abs(both[0]) <= largest && math.Abs(both[1]) <= largest, "clip %q is at %v, which is beyond %v", d.label(), d.At, largest)
		added.at, added.defined = vec2{both[0], both[1]}, d
		if same := slices.IndexFunc(s.points, func(other point) bool { return other.at == added.at }); same >= 0 {
			c.ok(at, fmt.Errorf("clips %q and %q are at the same place", points[same].label(), d.label()))
		}
		s.points = append(s.points, added)
	}
	if c.err == nil {
		s.connect()
		s.measureWidth()
	}
}

// label returns a point's clip, or the first of its blend space.
func (p *Point) label() string {
	if len(p.Points) > 0 {
		return p.Points[0].label()
	}
	return p.Clip
}

func (c *compiler) newPoint(at place, played style, aimed *aim, d *Point) point {
	if d.isBlend() {
		inner := &space{}
		c.addSpace(at, inner, played, aimed, d.Blend, d.Points)
		return point{inner: inner}
	}
	if d.Time != nil {
		*d.Time = c.timeIn(at, "time", *d.Time, c.read(at, d.Clip))
	}
	return point{stateClip: c.stateClip(d.Clip, played, d.Time)}
}

// measurePoint returns where a point lies that is given no place.
func (c *compiler) measurePoint(p *point, aimed *aim, dimensions int) []float64 {
	clips := []*stateClip{p.stateClip}
	if p.inner != nil {
		clips = p.inner.clips()
	}
	var sum vec2
	for _, clip := range clips {
		switch {
		case aimed != nil:
			sum = sum.add(aimed.angles(c.sources[clip.clip], clip.heldAt))
		case dimensions == 1:
			sum.x += c.velocity(clip).length()
		default:
			sum = sum.add(c.velocity(clip))
		}
	}
	count := float64(len(clips))
	return []float64{sum.x / count, sum.y / count}[:dimensions]
}
