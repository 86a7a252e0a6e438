package skeleton

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Rigging is all that moves a model other than its clips, as a VRM describes it. The zero value is
// none. It changes no pose by itself: package animator's Avatar applies it to a character.
type Rigging struct {
	Springs     *Springs
	Constraints []JointConstraint // In the order in which they are solved.
	Expressions []Expression
	LookAt      *LookAt

	// Front is the horizontal direction that the model faces, in model space. Zero is glTF's +Z.
	Front mgl32.Vec3

	// A VRM animation keys a face through joints. The X of the translation of each of ExpressionJoints
	// is the weight of the expression of that name, and the rotation of GazeJoint turns +Z to the gaze.
	ExpressionJoints map[string]int
	GazeJoint        *int
}

// Facing returns Front at unit length, or +Z if that is zero.
func (r *Rigging) Facing() mgl32.Vec3 {
	if r.Front.LenSqr() == 0 {
		return mgl32.Vec3{0, 0, 1}
	}
	return r.Front.Normalize()
}

// RenumberedRigging returns a copy of the model's rigging for a skeleton that has the joints and morphs at
// other indices; see [Skeleton.Match]. Whatever needs one that the match lacks is left out. If the
// match's Joints or Morphs are nil, those keep their indices.
func (m *Model) RenumberedRigging(to Match) Rigging {
	r := &m.Rigging
	joint := func(j *int) bool { return renumber(to.Joints, j) }
	moved := Rigging{Springs: r.Springs.renumber(joint), Front: r.Front}
	for _, c := range r.Constraints {
		if joint(&c.Joint) && joint(&c.Source) {
			moved.Constraints = append(moved.Constraints, c)
		}
	}
	for _, e := range r.Expressions {
		binds := e.Binds
		e.Binds = nil
		for _, bind := range binds {
			if renumber(to.Morphs, &bind.Morph) {
				e.Binds = append(e.Binds, bind)
			}
		}
		moved.Expressions = append(moved.Expressions, e)
	}
	if r.LookAt != nil {
		if l := *r.LookAt; joint(&l.Head) {
			joint(&l.LeftEye)
			joint(&l.RightEye)
			moved.LookAt = &l
		}
	}
	moved.ExpressionJoints = maps.Clone(r.ExpressionJoints)
	for name, j := range r.ExpressionJoints {
		if joint(&j) {
			moved.ExpressionJoints[name] = j
		} else {
			delete(moved.ExpressionJoints, name)
		}
	}
	moved.GazeJoint = renumbered(r.GazeJoint, joint)
	return moved
}

// renumber changes an index in place, and reports whether it is still one.
func renumber(to []int, index *int) bool {
	if to != nil && *index >= 0 {
		*index = to[*index]
	}
	return *index >= 0
}

func renumbered(optional *int, joint func(*int) bool) *int {
	if optional != nil {
		if j := *optional; joint(&j) {
			return &j
		}
	}
	return nil
}

func (s *Springs) renumber(joint func(*int) bool) *Springs {
	if s == nil {
		return nil
	}
	moved, colliders := &Springs{}, make([]int, len(s.Colliders))
	for i, c := range s.Colliders {
		colliders[i] = -1
		if joint(&c.Joint) {
			colliders[i], moved.Colliders = len(moved.Colliders), append(moved.Colliders, c)
		}
	}
	for _, old := range s.Chains {
		chain := SpringChain{Name: old.Name, Center: renumbered(old.Center, joint)}
		for _, j := range old.Joints {
			chain.Tip = mgl32.Vec3{}
			if joint(&j.Joint) {
				chain.Joints, chain.Tip = append(chain.Joints, j), old.Tip
			}
		}
		for _, c := range old.Colliders {
			if renumber(colliders, &c) {
				chain.Colliders = append(chain.Colliders, c)
			}
		}
		if len(chain.Swinging()) > 0 {
			moved.Chains = append(moved.Chains, chain)
		}
	}
	return moved
}

func (r *Rigging) validate(s *Skeleton) error {
	if r.Springs != nil {
		if err := r.Springs.Validate(s); err != nil {
			return err
		}
	}
	for i := range r.Constraints {
		if err := r.Constraints[i].validate(s); err != nil {
			return fmt.Errorf("joint constraint %d: %w", i, err)
		}
	}
	for i := range r.Expressions {
		if err := r.Expressions[i].validate(s); err != nil {
			return fmt.Errorf("expression %d %q: %w", i, r.Expressions[i].Name, err)
		}
	}
	if err := r.LookAt.validate(s); err != nil {
		return fmt.Errorf("the look-at: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(r.ExpressionJoints)) {
		if !within(r.ExpressionJoints[name], s.Joints) {
			return fmt.Errorf("there is no joint %d to key the expression %q", r.ExpressionJoints[name], name)
		}
	}
	if r.GazeJoint != nil && !within(*r.GazeJoint, s.Joints) {
		return fmt.Errorf("there is no joint %d to key the gaze", *r.GazeJoint)
	}
	if !finite(r.Front.LenSqr()) {
		return errors.New("its front is not finite")
	}
	return nil
}
