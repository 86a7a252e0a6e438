package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// The extensions of VRM 1.0's springs.
const (
	springBone       = "VRMC_springBone"
	extendedCollider = "VRMC_springBone_extended_collider"
	springLimit      = "VRMC_springBone_limit"
)

// springsReader gathers a file's springs, and remembers where in the file each part was, for the writer.
type springsReader struct {
	*reader
	skeleton.Springs
	version    string   // The extension that they are in.
	colliderAt [][2]int // For each collider: in 0.x its group and its index there, and in 1.0 its index twice.
	chainAt    []int    // For each chain, its spring or its bone group.
	groups     [][]int  // Of colliders.
	swings     []bool   // By joint.
}

type colliderShapes struct {
	Sphere, Capsule, Plane *struct {
		Offset, Tail, Normal mgl32.Vec3
		Radius               float32
		Inside               bool
	}
}

type springJoint struct {
	Node                    ref
	HitRadius, GravityPower float32
	Stiffness, DragForce    *float32
	GravityDir              *mgl32.Vec3
	Extensions              struct {
		Limit *struct {
			Limit struct {
				Cone *struct {
					Angle    float32
					Rotation mgl32.Vec3 // Without its w.
				}
			}
		} `json:"VRMC_springBone_limit"`
	}
}

// A unityVector is one of VRM 0.x's, which are left-handed.
type unityVector struct{ X, Y, Z float32 }

func (v unityVector) vec() mgl32.Vec3 { return mgl32.Vec3{v.X, v.Y, 0 - v.Z} }

func or[T any](given *T, usual T) T {
	if given == nil {
		return usual
	}
	return *given
}

// readSprings prefers VRMC_springBone, which any glTF may have.
func (r *reader) readSprings() error {
	s := &springsReader{reader: r, swings: make([]bool, len(r.model.Skeleton.Joints))}
	r.springs = s
	read := s.read0
	if r.extensions[springBone] != nil {
		read = s.read1
	}
	if err := read(); err != nil {
		return err
	}
	if len(s.Chains)+len(s.Colliders) > 0 {
		r.model.Springs = &skeleton.Springs{Chains: s.Chains, Colliders: s.Colliders}
	}
	return nil
}

func (s *springsReader) read1() error {
	var file struct {
		Colliders []struct {
			Node       ref
			Shape      colliderShapes
			Extensions struct {
				Extended *struct{ Shape colliderShapes } `json:"VRMC_springBone_extended_collider"`
			}
		}
		ColliderGroups []struct{ Colliders []ref }
		Springs        []struct {
			Name           word
			Joints         []springJoint
			ColliderGroups []ref
			Center         ref
		}
	}
	if s.version = springBone; !s.decode(springBone, "springs", &file) {
		return nil
	}
	indices := make([]int, len(file.Colliders))
	for i, c := range file.Colliders {
		if c.Extensions.Extended != nil {
			c.Shape = c.Extensions.Extended.Shape
		}
		indices[i] = s.addCollider(c.Node, c.Shape.collider(), [2]int{i, i})
	}
	for g, group := range file.ColliderGroups {
		s.groups = append(s.groups, nil)
		for _, at := range group.Colliders {
			if index, err := item(indices, at, "collider"); err != nil {
				s.Warnf("a collider of group %d is ignored: %v", g, err)
			} else if *index >= 0 {
				s.groups[g] = append(s.groups[g], *index)
			}
		}
	}
	for i, spring := range file.Springs {
		chain, err := s.chainOf(spring.Joints)
		if err != nil {
			s.Warnf("%s is ignored: %v", label("spring", i, string(spring.Name)), err)
			continue
		}
		chain.Name = string(spring.Name)
		if err := s.addChain(chain, spring.Center, spring.ColliderGroups, i); err != nil {
			return err
		}
	}
	return nil
}

func (shapes colliderShapes) collider() skeleton.Collider {
	switch {
	case shapes.Sphere != nil:
		return skeleton.Collider{Offset: shapes.Sphere.Offset, Radius: shapes.Sphere.Radius, Inside: shapes.Sphere.Inside}
	case shapes.Capsule != nil:
		c := shapes.Capsule
		return skeleton.Collider{Shape: skeleton.ColliderCapsule, Offset: c.Offset, Tail: c.Tail, Radius: c.Radius, Inside: c.Inside}
	case shapes.Plane != nil:
		return skeleton.Collider{Shape: skeleton.ColliderPlane, Offset: shapes.Plane.Offset, Normal: cmp.Or(shapes.Plane.Normal, mgl32.Vec3{0, 0, 1})}
	}
	return skeleton.Collider{Shape: math.MaxUint8}
}

func (s *springsReader) chainOf(joints []springJoint) (chain skeleton.SpringChain, err error) {
	for _, j := range joints {
		joint, err := s.joint(j.Node)
		if err != nil {
			return chain, err
		}
		settings := newSpringJoint(joint, or(j.Stiffness, 1), or(j.DragForce, 0.5), j.HitRadius, or(j.GravityDir, mgl32.Vec3{0, -1, 0}).Mul(j.GravityPower))
		if limit := j.Extensions.Limit; limit != nil {
			if cone := limit.Limit.Cone; cone != nil && cone.Rotation.Len() < 1e-3 {
				settings.MaxAngle = mgl32.Clamp(cone.Angle, 1e-6, math.Pi)
			} else {
				s.Warnf("a spring's limit is ignored, since only a cone about the bone is supported")
			}
		}
		chain.Joints = append(chain.Joints, settings)
	}
	return chain, nil
}

func newSpringJoint(joint int, stiffness, drag, radius float32, gravity mgl32.Vec3) skeleton.SpringJoint {
	return skeleton.SpringJoint{Joint: joint, Stiffness: max(stiffness, 0), Drag: mgl32.Clamp(drag, 0, 1), Radius: max(radius, 0), Gravity: gravity}
}

func (s *springsReader) read0() error {
	const tip = 0.07 // VRM 0.x gives every leaf one.
	var file struct {
		SecondaryAnimation struct {
			BoneGroups []struct {
				Comment                 word
				Stiffiness, DragForce   *float32
				GravityPower, HitRadius float32
				GravityDir              *unityVector
				Center                  ref
				Bones, ColliderGroups   []ref
			}
			ColliderGroups []struct {
				Node      ref
				Colliders []struct {
					Offset unityVector
					Radius float32
				}
			}
		}
	}
	if s.version = vrm0; !s.decode(vrm0, "springs", &file) {
		return nil
	}
	for g, group := range file.SecondaryAnimation.ColliderGroups {
		s.groups = append(s.groups, nil)
		for i, c := range group.Colliders {
			if index := s.addCollider(group.Node, skeleton.Collider{Offset: c.Offset.vec(), Radius: c.Radius}, [2]int{g, i}); index >= 0 {
				s.groups[g] = append(s.groups[g], index)
			}
		}
	}
	for g, group := range file.SecondaryAnimation.BoneGroups {
		gravity := or(group.GravityDir, unityVector{Y: -1}).vec().Mul(group.GravityPower)
		for _, bone := range group.Bones {
			root, err := s.joint(bone)
			if err != nil && bone.set() {
				s.Warnf("a bone of %s is ignored: %v", label("spring", g, string(group.Comment)), err)
			}
			if err != nil || s.swings[root] {
				continue
			}
			for _, chain := range s.model.Skeleton.SpringTree(newSpringJoint(root, or(group.Stiffiness, 1), or(group.DragForce, 0.4), group.HitRadius, gravity), tip) {
				chain.Name = string(group.Comment)
				if err := s.addChain(chain, group.Center, group.ColliderGroups, g); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// addCollider returns a collider's index, or -1 if it is of no use.
func (s *springsReader) addCollider(node ref, c skeleton.Collider, at [2]int) int {
	joint, err := s.joint(node)
	if c.Radius = max(c.Radius, 0); err == nil {
		one := &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}}
		err = errors.Unwrap((&skeleton.Springs{Colliders: []skeleton.Collider{c}}).Validate(one))
	}
	if err != nil {
		s.Warnf("collider %d is ignored: %v", at[1], err)
		return -1
	}
	c.Joint = joint
	s.Colliders, s.colliderAt = append(s.Colliders, c), append(s.colliderAt, at)
	return len(s.Colliders) - 1
}

// addChain ends a chain at the first joint that swings already, as those of 0.x do where a root is listed below another.
func (s *springsReader) addChain(chain skeleton.SpringChain, center ref, groups []ref, at int) error {
	place := label("spring", at, chain.Name)
	for i, j := range chain.Swinging() {
		if s.swings[j.Joint] {
			chain.Joints, chain.Tip = chain.Joints[:i+1], mgl32.Vec3{}
			if s.version == springBone {
				s.Warnf("%s ends at %q, which an earlier spring swings", place, s.model.Skeleton.Joints[j.Joint].Name)
			}
			break
		}
	}
	if len(chain.Swinging()) == 0 {
		return nil
	}
	if err := (&skeleton.Springs{Chains: []skeleton.SpringChain{chain}}).Validate(s.model.Skeleton); err != nil {
		s.Warnf("%s is ignored: %v", place, cmp.Or(errors.Unwrap(err), err))
		return nil
	}
	if joint, err := s.joint(center); err == nil {
		chain.Center = &joint
	} else if center.set() {
		s.Warnf("the centre of %s is ignored: %v", place, err)
	}
	for _, at := range groups {
		group, err := item(s.groups, at, "collider group")
		if err != nil {
			if at.set() {
				s.Warnf("some colliders of %s are ignored: %v", place, err)
			}
			continue
		}
		if err := s.Reserve(len(*group), 8); err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		chain.Colliders = append(chain.Colliders, *group...)
	}
	for _, j := range chain.Swinging() {
		s.swings[j.Joint] = true
	}
	s.Chains, s.chainAt = append(s.Chains, chain), append(s.chainAt, at)
	return nil
}
