package skeleton

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Springs make joints swing, as hair, capes and tails do. They mean what
// VRMC_springBone 1.0 says, at 60 steps a second. Lengths are in model space.
type Springs struct {
	Chains    []SpringChain
	Colliders []Collider
}

// A SpringChain is a line of joints, each a descendant of the one before. A tree is several
// chains, of which some hang from joints of others. No joint may swing in two chains.
type SpringChain struct {
	Name   string
	Joints []SpringJoint
	// Tip is the tail of the last joint, in that joint's space. If it is zero, the last joint does not swing, and only marks the chain's end.
	Tip mgl32.Vec3
	// Center, unless nil, is a joint whose motion the chain does not feel.
	Center    *int
	Colliders []int // Indices in Springs.Colliders, which push in this order.
}

// A SpringJoint says how one joint swings its tail, which is the next joint of its chain. Speeds are in metres a second.
type SpringJoint struct {
	Joint     int
	Stiffness float32    // The speed that the tail gains in each step towards where the pose has it.
	Drag      float32    // The share of its speed that it loses in each step, from 0 to 1.
	Gravity   mgl32.Vec3 // The speed that it gains in each step, along the world's axes.
	Radius    float32    // How far it keeps from colliders.
	MaxAngle  float32    // How far it may turn from the pose, in radians. Zero is no limit.
}

// A Collider is a shape on a joint that keeps springs out.
type Collider struct {
	Joint  int
	Shape  ColliderShape
	Offset mgl32.Vec3 // In the joint's space: a sphere's centre, a capsule's start or a point of a plane.
	Tail   mgl32.Vec3 // A capsule's end, in the joint's space.
	Normal mgl32.Vec3 // The side of a plane that springs stay on, in the joint's space.
	Radius float32    // Of a sphere or a capsule. No joint's scale changes it.
	Inside bool       // Whether a sphere or a capsule keeps springs in.
}

// A ColliderShape is the kind of a [Collider].
type ColliderShape uint8

// The shapes of colliders.
const (
	ColliderSphere ColliderShape = iota
	ColliderCapsule
	ColliderPlane
)

// SpringTree returns chains that swing root.Joint and all its descendants, with the settings of root. A joint's tail
// is its first child. A leaf gets a tail of the length tip, on the line from its parent; if tip is 0, leaves do not swing.
func (s *Skeleton) SpringTree(root SpringJoint, tip float32) []SpringChain {
	if !within(root.Joint, s.Joints) {
		return []SpringChain{{Joints: []SpringJoint{root}}} // For Validate to report.
	}
	chains := []SpringChain{{Joints: []SpringJoint{root}}}
	chainOf := map[int]int{root.Joint: 0}
	for j := root.Joint + 1; j < len(s.Joints); j++ {
		c, inTree := chainOf[s.Joints[j].Parent]
		if !inTree {
			continue
		}
		if chains[c].last() != s.Joints[j].Parent {
			c, chains = len(chains), append(chains, SpringChain{})
		}
		next := root
		next.Joint = j
		chainOf[j], chains[c].Joints = c, append(chains[c].Joints, next)
	}
	rest := restMatrices(s, nil)
	for c := range chains {
		leaf := chains[c].last()
		line := rest[leaf].Col(3).Vec3()
		if parent := s.Joints[leaf].Parent; parent >= 0 {
			line = line.Sub(rest[parent].Col(3).Vec3())
		}
		if toLeaf, ok := Inverse(rest[leaf]); ok && line.Len() > 0 && tip != 0 {
			chains[c].Tip = toLeaf.Mat3().Mul3x1(line.Mul(tip / line.Len()))
		}
	}
	return slices.DeleteFunc(chains, func(c SpringChain) bool { return len(c.Swinging()) == 0 })
}

func (c *SpringChain) last() int { return c.Joints[len(c.Joints)-1].Joint }

// Swinging returns the chain's joints, without a last one that only marks its end.
func (c *SpringChain) Swinging() []SpringJoint {
	if c.Tip != (mgl32.Vec3{}) || len(c.Joints) == 0 {
		return c.Joints
	}
	return c.Joints[:len(c.Joints)-1]
}

// Clone returns a copy that shares nothing, or nil for nil.
func (s *Springs) Clone() *Springs {
	if s == nil {
		return nil
	}
	copied := &Springs{Chains: slices.Clone(s.Chains), Colliders: slices.Clone(s.Colliders)}
	for i := range copied.Chains {
		c := &copied.Chains[i]
		c.Joints, c.Colliders = slices.Clone(c.Joints), slices.Clone(c.Colliders)
		if c.Center != nil {
			c.Center = new(*c.Center)
		}
	}
	return copied
}

// Validate returns the first fault in some springs on a skeleton, or nil. Nil springs are valid.
func (s *Springs) Validate(on *Skeleton) error {
	if err := on.Validate(); err != nil || s == nil {
		return err
	}
	for i := range s.Colliders {
		if err := s.Colliders[i].validate(on); err != nil {
			return fmt.Errorf("collider %d: %w", i, err)
		}
	}
	swings := make([]bool, len(on.Joints))
	for i := range s.Chains {
		if err := s.Chains[i].validate(on, len(s.Colliders), swings); err != nil {
			return fmt.Errorf("spring chain %d %q: %w", i, s.Chains[i].Name, err)
		}
	}
	return nil
}

func (c *Collider) validate(s *Skeleton) error {
	switch {
	case !within(c.Joint, s.Joints):
		return fmt.Errorf("there is no joint %d", c.Joint)
	case c.Shape > ColliderPlane:
		return errors.New("its shape is unknown")
	case !finite(c.Offset.LenSqr(), c.Tail.LenSqr(), c.Normal.LenSqr(), c.Radius*c.Radius):
		return errors.New("a number is not finite, or is far too large")
	case c.Radius < 0:
		return errors.New("its radius is negative")
	case c.Shape == ColliderPlane && c.Normal.LenSqr() == 0:
		return errors.New("a plane needs a normal")
	}
	return nil
}

func (c *SpringChain) validate(s *Skeleton, colliders int, swings []bool) error {
	switch {
	case c.Center != nil && !within(*c.Center, s.Joints):
		return fmt.Errorf("there is no joint %d to be its centre", *c.Center)
	case !finite(c.Tip.LenSqr()):
		return errors.New("its tip is not finite")
	case len(c.Swinging()) == 0:
		return errors.New("it needs two joints, or one and a tip")
	}
	for _, collider := range c.Colliders {
		if collider < 0 || collider >= colliders {
			return fmt.Errorf("there is no collider %d", collider)
		}
	}
	for i, j := range c.Joints {
		if !within(j.Joint, s.Joints) {
			return fmt.Errorf("there is no joint %d", j.Joint)
		}
		if i > 0 && !s.hangsFrom(j.Joint, c.Joints[i-1].Joint) {
			return fmt.Errorf("joint %q does not hang from %q", s.UniqueName(j.Joint), s.UniqueName(c.Joints[i-1].Joint))
		}
		if err := j.validate(); err != nil {
			return fmt.Errorf("joint %q: %w", s.UniqueName(j.Joint), err)
		}
	}
	for _, j := range c.Swinging() {
		if swings[j.Joint] {
			return fmt.Errorf("joint %q swings in an earlier chain too", s.UniqueName(j.Joint))
		}
		swings[j.Joint] = true
	}
	return nil
}

func (j SpringJoint) validate() error {
	switch {
	case !finite(j.Stiffness*j.Stiffness, j.Gravity.LenSqr(), j.Radius*j.Radius):
		return errors.New("a number is not finite, or is far too large")
	case j.Stiffness < 0 || j.Radius < 0:
		return errors.New("its stiffness and its radius must not be negative")
	case !(j.Drag >= 0 && j.Drag <= 1):
		return fmt.Errorf("its drag is %v, but must be from 0 to 1", j.Drag)
	case !(j.MaxAngle >= 0 && j.MaxAngle <= math.Pi):
		return errors.New("its greatest angle must be from 0 to half a turn")
	}
	return nil
}

// hangsFrom reports whether a joint is a descendant of another.
func (s *Skeleton) hangsFrom(joint, ancestor int) bool {
	above := s.Joints[joint].Parent
	for above > ancestor {
		above = s.Joints[above].Parent
	}
	return above == ancestor
}
