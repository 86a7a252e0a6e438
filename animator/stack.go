package animator

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

// A Constraint is a [*TwoBone], an [*Aim] or a [*Feet]. The game may change its fields between frames.
type Constraint interface {
	solve(*Stack) error
}

// A Stack is the constraints of one character, with or without an animator. They
// are solved in order, on the host, from the pose that the clips are about to
// give. The result reaches the back end as overrides of the joints that moved,
// which replace any of the game's own on those joints.
type Stack struct {
	// Constraints may be changed between frames. One that is taken out lets its joints go.
	Constraints []Constraint

	character sinew.Character
	err       error
	claimMark

	group          []*Stack // While it is being solved.
	posed          bool     // The rest is of the frame that was last solved.
	frame          int
	dt             float64
	forecast       sinew.Forecast
	skeleton       *skeleton.Skeleton
	world, toModel mgl32.Mat4
	joints         []posedJoint // Only those that have been asked for.
	index          []uint16     // For each joint of the skeleton, 1 more than its index in joints, or 0.
	edits          int

	held      []int // The joints that the service has overrides for.
	overrides []skeleton.Override
	chain     []skeleton.IKJoint
	turns     []mgl32.Quat
	footholds []foothold
	pins      []pin
}

type posedJoint struct {
	skeleton.IKJoint
	joint int
	edits int // The stack's, when the matrix was worked out.
	moved bool
}

// NewStack returns a stack for a character.
func NewStack(character sinew.Character, constraints ...Constraint) *Stack {
	return &Stack{Constraints: constraints, character: character}
}

// Character returns the character that the stack constrains.
func (s *Stack) Character() sinew.Character { return s.character }

// Update solves the stack alone and publishes it. Call it after the character's
// clips and placement are set, and before the service's Update with the same dt.
func (s *Stack) Update(dt float64) error {
	Solve(dt, s)
	return s.Publish()
}

// Solve solves stacks in order. A [Target] on a character of the group is where
// that will be in this frame, with its constraints if its stack came earlier.
//
// It only asks things of the service, so groups that share no stack may be solved at the same time.
func Solve(dt float64, group ...*Stack) {
	for _, s := range group {
		s.err = s.begin(dt)
	}
	for _, s := range group {
		s.group = append(s.group[:0], group...)
		for i := 0; s.posed && i < len(s.Constraints); i++ {
			err := errNil
			if constraint := s.Constraints[i]; constraint != nil {
				err = constraint.solve(s)
			}
			if err != nil && s.err == nil {
				s.err = fmt.Errorf("constraint %d (%T): %w", i, s.Constraints[i], err)
			}
		}
		clear(s.group)
	}
}

var errNil = errors.New("it is nil")

func (s *Stack) begin(dt float64) error {
	for i := range s.joints {
		s.index[s.joints[i].joint] = 0
	}
	s.joints, s.posed, s.frame, s.dt = s.joints[:0], false, s.frame+1, dt
	if err := s.forecast.Set(s.character, dt); err != nil {
		return err
	}
	if current := s.character.Rig().Model().Skeleton; current != s.skeleton {
		if s.skeleton != nil { // The rig was replaced, and the overrides followed their joints.
			match := s.skeleton.Match(current)
			for i, joint := range s.held {
				s.held[i] = match.Joints[joint]
			}
			s.held = slices.DeleteFunc(s.held, func(joint int) bool { return joint < 0 })
		}
		s.skeleton, s.index, s.pins = current, make([]uint16, len(current.Joints)), nil
	}
	s.world = s.character.Placement()
	s.toModel, s.posed = skeleton.Inverse(s.world) // A character of no size has nothing to solve.
	return nil
}

// Publish gives the character the overrides that [Solve] worked out. It returns
// the first constraint at fault, which was skipped.
func (s *Stack) Publish() error {
	s.overrides = s.overrides[:0]
	for _, joint := range s.held {
		if s.index[joint] == 0 || !s.joints[s.index[joint]-1].moved {
			s.overrides = append(s.overrides, skeleton.Override{Joint: joint})
		}
	}
	s.held = s.held[:0]
	for i := range s.joints {
		if j := &s.joints[i]; j.moved {
			s.overrides, s.held = append(s.overrides, skeleton.Override{Joint: j.joint, Local: j.Local, Weight: 1}), append(s.held, j.joint)
		}
	}
	if len(s.overrides) > 0 && s.character.Alive() {
		s.character.Override(s.overrides...)
	}
	err := s.err
	s.err, s.claimMark = nil, claimMark{}
	if err != nil {
		return fmt.Errorf("animator: Stack: %w", err)
	}
	return nil
}

// joint returns a joint as the constraints so far have left it. The pointer holds until the next call.
func (s *Stack) joint(joint int) *posedJoint {
	if s.index[joint] == 0 {
		s.joints = append(s.joints, posedJoint{IKJoint: skeleton.IKJoint{Local: s.forecast.Local(joint)}, joint: joint, edits: s.edits - 1})
		s.index[joint] = uint16(len(s.joints))
	}
	at := s.index[joint] - 1
	if s.joints[at].edits != s.edits {
		matrix := s.joints[at].Local.Matrix()
		if parent := s.skeleton.Joints[joint].Parent; parent >= 0 {
			matrix = s.joint(parent).Matrix.Mul4(matrix)
		}
		s.joints[at].Matrix, s.joints[at].edits = matrix, s.edits
	}
	return &s.joints[at]
}

func (s *Stack) position(joint int) mgl32.Vec3 { return s.joint(joint).Matrix.Col(3).Vec3() }

// edit returns a joint's transform, to change it. The joint must have been asked for.
func (s *Stack) edit(joint int) *skeleton.Transform {
	j := &s.joints[s.index[joint]-1]
	j.moved = true
	s.edits++
	return &j.Local
}

// checkChain reports joints that the rig lacks, or that do not each hang from the one before.
func (s *Stack) checkChain(chain ...int) error {
	for i, joint := range chain {
		if joint < 0 || joint >= len(s.index) {
			return fmt.Errorf("the rig has no joint %d", joint)
		}
		if i == 0 {
			continue
		}
		above := s.skeleton.Joints[joint].Parent
		for above > chain[i-1] {
			above = s.skeleton.Joints[above].Parent
		}
		if above != chain[i-1] {
			return fmt.Errorf("joint %q does not hang from %q", s.skeleton.UniqueName(joint), s.skeleton.UniqueName(chain[i-1]))
		}
	}
	return nil
}
