package animator

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/override"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// A Pose is a character as a constraint sees it: what the clips, the shape and the
// game's overrides give in this frame, after the constraints that came earlier. Setting
// a joint moves all below it, and makes the stack hold it. Only the joints that are
// asked for cost anything.
//
// A bad call, such as for a joint that the rig lacks, makes the constraint fail. The
// pose belongs to the call of Solve that it is given to, and must not be kept.
type Pose struct {
	stack   *Stack
	group   []*Stack
	input   bridge.Input
	dt      float64
	laned   int          // How many of the stack's constraints the kernels solve.
	next    int          // The constraint to solve next.
	waiting *springState // The state of that, if it is springs that are ready to be solved.
	listed  Constraint   // The one of the stack's that is being solved, which may apply others.
	solved  bool
	err     error // The first bad call of the constraint being solved.

	joints   []posedJoint
	held     []uint64 // A bit for each joint.
	edits    uint64   // Counts up, to tell which matrices are out of date.
	lastEdit int      // The joint of the last edit. Those before it were not affected.
	start    uint64   // What it was when this solve began.
	undo     []undoEntry
	toModel  posemath.Affine
	faces    []float32 // For each face that has been solved, the weights of all the expressions.

	// Scratch for the built-in constraints.
	block         *block
	chain         []skeleton.IKJoint
	rotations     []mgl32.Quat
	footholds     []foothold
	footings      []footing
	ragdoll       []ragdollJoint
	swung, merged []frame.Override
	morphs        []float32
}

// A posedJoint has the count of edits at which its transform was set, its matrix was worked out, and that was last found to hold.
type posedJoint struct {
	local                     posemath.Transform
	matrix                    posemath.Affine
	edited, composed, checked uint64
}

type undoEntry struct {
	local posemath.Transform
	joint int
	held  bool
}

// A crowd's stacks share a few poses, which so stay in the processor's cache.
var sparePoses = sync.Pool{New: func() any { return new(Pose) }}

func newPose(s *Stack) *Pose {
	p, _ := sparePoses.Get().(*Pose)
	p.stack, p.solved, p.err, p.input.Skeleton, s.pose = s, false, nil, nil, p
	return p
}

// begin reports false for a character of no size, which has nothing to solve.
func (p *Pose) begin(dt float64, group []*Stack) (ok bool) {
	count := len(p.input.Skeleton.Joints)
	if cap(p.joints) < count {
		p.joints, p.held = make([]posedJoint, count), make([]uint64, (count+63)/64)
	}
	p.joints, p.held = p.joints[:count], p.held[:(count+63)/64]
	clear(p.held)
	p.faces = p.faces[:0]
	p.countEdit(0)
	p.dt, p.start, p.group = dt*p.input.TimeScale, p.edits, p.group[:0]
	for _, s := range group { //nolint:staticcheck // A call to copy so few would take longer.
		p.group = append(p.group, s)
	}
	return p.toModel.Invert(&p.input.Placement)
}

// followEarlierStacks starts the pose again, from the results of those of its group that are its character's and are solved.
func (p *Pose) followEarlierStacks() {
	for _, other := range p.group {
		if other != nil && other.character == p.stack.character && other.pose != nil && other.pose.solved {
			joints, _ := frame.SplitOverrides(other.results)
			p.input.Overrides = override.Merge(&p.input.Merged, p.input.Overrides, joints)
			p.countEdit(0)
			p.start = p.edits
		}
	}
}

func (p *Pose) end() {
	clear(p.group)
	p.stack.pose, p.waiting, p.input.Model = nil, nil, nil
	p.stack, p.listed, p.joints, p.input.Overrides, p.input.Restored = nil, nil, p.joints[:0], nil, nil
	sparePoses.Put(p)
}

// Character returns the character that is posed. Ask things of it, but do not change it.
func (p *Pose) Character() sinew.Character { return p.stack.Character() }

// Delta returns the frame's step, in the character's seconds: times its [sinew.Character.TimeScale].
func (p *Pose) Delta() float64 { return p.dt }

// Placement returns the matrix from model space to the world. That of an attached
// character follows its parent into this frame, with the constraints that the parent last published.
func (p *Pose) Placement() mgl32.Mat4 { return p.input.Placement.Mat4() }

// Local returns a joint's transform in its parent's space.
func (p *Pose) Local(joint int) skeleton.Transform {
	if !p.has(joint) {
		return skeleton.Identity()
	}
	return transformOf(&p.load(joint).local)
}

func transformOf(local *posemath.Transform) skeleton.Transform {
	return skeleton.Transform{Translation: local.Translation.Array(), Rotation: local.Rotation.Quat(), Scale: local.Scale.Array()}
}

// SetLocal sets a joint's transform in its parent's space.
func (p *Pose) SetLocal(joint int, local skeleton.Transform) {
	if p.has(joint) && p.ok(local.Validate()) {
		p.edit(joint).local = posemath.Transform{
			Translation: posemath.FromVec3(local.Translation), Rotation: posemath.FromQuat(local.Rotation).Unit(), Scale: posemath.FromVec3(local.Scale),
		}
	}
}

// SetRotation sets only a joint's rotation in its parent's space.
func (p *Pose) SetRotation(joint int, rotation mgl32.Quat) {
	q := posemath.FromQuat(rotation)
	if size := q.Dot(q); !(size > 1e-30 && size < 1e30) {
		p.ok(errors.New("the rotation is all zeros, or not finite"))
	} else if p.has(joint) {
		p.edit(joint).local.Rotation = q.Unit()
	}
}

// Position returns a joint's origin in model space.
func (p *Pose) Position(joint int) mgl32.Vec3 { return p.matrix(joint).Origin.Array() }

// Model returns a joint's matrix in model space.
func (p *Pose) Model(joint int) mgl32.Mat4 { return p.matrix(joint).Mat4() }

// SetModel gives a joint a matrix in model space, as nearly as a transform can: shear
// is dropped. Below a joint of no size it does nothing.
func (p *Pose) SetModel(joint int, matrix mgl32.Mat4) {
	if !p.has(joint) {
		return
	}
	if toParent, ok := skeleton.Inverse(p.parentMatrix(joint).Mat4()); ok {
		p.SetLocal(joint, decomposeLike(toParent.Mul4(matrix), p.load(joint).local.Scale))
	}
}

// decomposeLike keeps a mirror on the axes that had it, so that reading a matrix and setting it again changes no local.
func decomposeLike(m mgl32.Mat4, scale posemath.Vec3) skeleton.Transform {
	signs := mgl32.Vec3{posemath.WithSign(1, scale.X), posemath.WithSign(1, scale.Y), posemath.WithSign(1, scale.Z)}
	t := skeleton.Decompose(m.Mul4(mgl32.Scale3D(signs.Elem())))
	t.Scale = posemath.FromVec3(t.Scale).Scaled(posemath.FromVec3(signs)).Array()
	return t
}

// World returns a joint's matrix in the world.
func (p *Pose) World(joint int) mgl32.Mat4 { return p.input.Placement.Mul(p.matrix(joint)).Mat4() }

// SetWorld is [Pose.SetModel] for a matrix in the world.
func (p *Pose) SetWorld(joint int, matrix mgl32.Mat4) {
	world := posemath.FromMat4(&matrix)
	world.Origin = world.Origin.Sub(p.input.Placement.Origin)
	model := p.toModel.Mul(&world)
	model.Origin = p.toModel.Direction(world.Origin)
	p.SetModel(joint, model.Mat4())
}

// fromWorld takes a point to model space. Subtracting first keeps its precision far from the origin.
func (p *Pose) fromWorld(point posemath.Vec3) posemath.Vec3 {
	return p.toModel.Direction(point.Sub(p.input.Placement.Origin))
}

// Take makes the stack hold joints, and leaves the game's overrides of them out, so
// that a constraint starts from the clips. It keeps what earlier constraints did to them.
func (p *Pose) Take(joints ...int) {
	for _, joint := range joints {
		if !p.has(joint) || p.holds(joint) {
			continue
		}
		if p.overrideOf(joint) != nil {
			p.input.Locals.Joint(&p.edit(joint).local, joint)
		} else {
			p.hold(joint)
		}
	}
}

// Apply solves a constraint here and now, such as a [TwoBone] to a target that the
// caller has worked out. One that returns an error has changed nothing.
func (p *Pose) Apply(constraint Constraint) error {
	if constraint == nil || p.stack == nil {
		return errNil
	}
	earlier, kept, faces := p.err, len(p.undo), len(p.faces)
	p.err = nil
	err := constraint.solve(p)
	err, p.err = cmp.Or(p.err, err), earlier
	if err == nil {
		return nil
	}
	p.faces = p.faces[:faces]
	for len(p.undo) > kept {
		last := &p.undo[len(p.undo)-1]
		p.countEdit(last.joint)
		p.joints[last.joint].local, p.joints[last.joint].edited = last.local, p.edits
		if !last.held {
			p.held[last.joint/64] &^= 1 << (last.joint % 64)
		}
		p.undo = p.undo[:len(p.undo)-1]
	}
	return err
}

func (p *Pose) ok(err error) bool {
	if p.err == nil {
		p.err = err
	}
	return err == nil
}

func (p *Pose) has(joint int) bool { return uint(joint) < uint(len(p.joints)) || p.ok(noJoint(joint)) }

func noJoint(joint int) error { return fmt.Errorf("the rig has no joint %d", joint) }

func (p *Pose) holds(joint int) bool { return p.held[joint/64]>>(joint%64)&1 != 0 }

// load returns a joint whose transform is that of this solve.
func (p *Pose) load(joint int) *posedJoint {
	j := &p.joints[joint]
	if j.edited >= p.start {
		return j
	}
	j.edited = p.start
	p.input.Locals.Joint(&j.local, joint)
	if o := p.overrideOf(joint); o != nil {
		o.Apply(&j.local)
		j.local.Rotation = j.local.Rotation.Unit()
	}
	return j
}

// overrideOf returns the game's override of a joint, or nil.
func (p *Pose) overrideOf(joint int) *frame.Override {
	if len(p.input.Overrides) == 0 {
		return nil
	}
	if at, found := frame.FindOverride(p.input.Overrides, joint); found {
		return &p.input.Overrides[at]
	}
	return nil
}

// adopt holds the joints that the kernels have solved. That cannot be undone.
func (p *Pose) adopt(results []frame.Override) {
	for i := range results {
		o := &results[i]
		joint := int(o.Joint)
		p.held[joint/64] |= 1 << (joint % 64)
		p.countEdit(joint)
		j := &p.joints[joint]
		j.local.Translation, j.local.Rotation, j.local.Scale, j.edited = o.Translation, o.Rotation, o.Scale, p.edits
	}
}

func (p *Pose) hold(joint int) *posedJoint {
	j := p.load(joint)
	p.undo = append(p.undo, undoEntry{j.local, joint, p.holds(joint)})
	p.held[joint/64] |= 1 << (joint % 64)
	return j
}

func (p *Pose) countEdit(joint int) { p.edits, p.lastEdit = p.edits+1, joint }

// edit returns a joint, to change its transform.
func (p *Pose) edit(joint int) *posedJoint {
	j := p.hold(joint)
	p.countEdit(joint)
	j.edited = p.edits
	return j
}

// matrix returns a joint's matrix in model space. The pointer holds until the next edit.
func (p *Pose) matrix(joint int) *posemath.Affine {
	if !p.has(joint) {
		return &posemath.Identity
	}
	return &p.composed(joint).matrix
}

func (p *Pose) parentMatrix(joint int) *posemath.Affine {
	if parent := p.input.Skeleton.Joints[joint].Parent; parent >= 0 {
		return p.matrix(parent)
	}
	return &posemath.Identity
}

// composed returns a joint whose matrix is up to date. It works out again only those below an edit.
func (p *Pose) composed(joint int) *posedJoint {
	j := &p.joints[joint]
	if j.checked == p.edits || j.checked == p.edits-1 && joint < p.lastEdit {
		j.checked = p.edits
		return j
	}
	p.load(joint)
	above, changed := &posemath.Identity, j.edited
	if index := p.input.Skeleton.Joints[joint].Parent; index >= 0 {
		parent := p.composed(index)
		above, changed = &parent.matrix, max(changed, parent.composed)
	}
	if changed > j.composed {
		j.matrix.Compose(above, &j.local)
		j.composed = p.edits
	}
	j.checked = p.edits
	return j
}

// appendHeld appends an override for each joint that is held, in order.
func (p *Pose) appendHeld(results []frame.Override) []frame.Override {
	for i, word := range p.held {
		for ; word != 0; word &= word - 1 {
			joint := 64*i + bits.TrailingZeros64(word)
			results = slices.Grow(results, 1)[:len(results)+1]
			o, local := &results[len(results)-1], &p.joints[joint].local
			o.Translation, o.Rotation, o.Scale, o.Weight, o.Joint = local.Translation, local.Rotation, local.Scale, 1, float32(joint)
		}
	}
	return results
}

// checkChain reports joints that the rig lacks, or that do not each hang from the one before.
func checkChain(s *skeleton.Skeleton, chain ...int) error {
	for i, joint := range chain {
		if uint(joint) >= uint(len(s.Joints)) {
			return noJoint(joint)
		}
		if i == 0 {
			continue
		}
		above := s.Joints[joint].Parent
		for above > chain[i-1] {
			above = s.Joints[above].Parent
		}
		if above != chain[i-1] {
			return fmt.Errorf("joint %q does not hang from %q", s.UniqueName(joint), s.UniqueName(chain[i-1]))
		}
	}
	return nil
}
