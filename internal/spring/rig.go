// Package spring simulates the springs of some characters at once, with one in each lane of the kernels.
//
// A [Rig] is springs compiled for the kernels, a [State] is what one character keeps, and a [Block] does the work.
//
// Steps are fixed. They run up to one step ahead of the frame, and each sees the pose as it is at its own time,
// on the line through the last two poses that were sampled. The frame then draws each joint between its last two
// steps. So every frame rate gives the same motion, with no lag, and at 60 a second it is VRM's to the letter.
package spring

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync"
	"unsafe"
	"weak"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// Rate is the number of steps in a second.
const Rate = 60

// A Rig is some springs on a skeleton, as lists of ops on rows. It does not change.
type Rig struct {
	// Joints are those whose transforms it reads, in the order of their rows. The first Swinging of them swing, and are sorted.
	Joints   []uint16
	Swinging int

	places            []int16 // For each joint of the skeleton, its index in Joints, or -1.
	rest              []kernel.SpringLocal
	stateRows, locals int32 // The state's rows follow the frame's, and the locals' follow those.
	rows              int32

	prepare, compose, seed, step, show program

	// A jump in the pose is told by one joint, whose matrix is at probe, and was at sampled. Size is the skeleton's.
	probe, sampled int32
	size           float32

	spareBlocks sync.Pool
}

// HasLayoutOf reports whether a state means the same to another rig, as when only their numbers differ.
func (r *Rig) HasLayoutOf(other *Rig) bool {
	return r.stateRows == other.stateRows && r.Swinging == other.Swinging && slices.Equal(r.Joints, other.Joints)
}

// A program is runs of ops of one kind. Those of a run do not depend on each other, so that the processor overlaps them.
type program []run

type run struct {
	kind  kernel.SpringKind
	level int // 1 more than that of the last run that it depends on.
	ops   []kernel.SpringOp
}

func (p *program) add(kind kernel.SpringKind, level int, op kernel.SpringOp) {
	at, found := slices.BinarySearchFunc(*p, run{kind: kind, level: level}, func(a, b run) int {
		return cmp.Or(cmp.Compare(a.level, b.level), cmp.Compare(a.kind, b.kind))
	})
	if !found {
		*p = slices.Insert(*p, at, run{kind: kind, level: level})
	}
	(*p)[at].ops = append((*p)[at].ops, op)
}

type rigKey struct {
	skeleton weak.Pointer[skeleton.Skeleton]
	springs  weak.Pointer[skeleton.Springs]
}

var rigs sync.Map // By rigKey, for as long as both live.

// Shared is [Compile], but returns the same rig for the same pointers, so that characters can share a block.
func Shared(s *skeleton.Skeleton, springs *skeleton.Springs) (*Rig, error) {
	key := rigKey{weak.Make(s), weak.Make(springs)}
	if known, found := rigs.Load(key); found {
		return known.(*Rig), nil
	}
	rig, err := Compile(s, springs)
	if err != nil {
		return nil, err
	}
	known, found := rigs.LoadOrStore(key, rig)
	if !found {
		forget := func(key rigKey) { rigs.Delete(key) }
		runtime.AddCleanup(s, forget, key)
		runtime.AddCleanup(springs, forget, key)
	}
	return known.(*Rig), nil
}

func rowsOf[T any]() int32 { return int32(unsafe.Sizeof(*new(T)) / 4) }

// whole rounds rows up to what the kernels load and store at once.
func whole(rows int32) int32 {
	return (rows + kernel.MostSpringLanes - 1) &^ (kernel.MostSpringLanes - 1)
}

// The rows of the frame's matrices, and the first row after the frame.
const (
	carryRow    = int32(unsafe.Offsetof(kernel.SpringFrame{}.Carry) / 4)
	identityRow = int32(unsafe.Offsetof(kernel.SpringFrame{}.Identity) / 4)
	originRow   = int32(unsafe.Offsetof(posemath.Affine{}.Origin) / 4) // Within a matrix.
	stateRow    = int32(unsafe.Sizeof(kernel.SpringFrame{}) / 4)
)

// A compiler gives out rows, and writes each op after those that it reads.
type compiler struct {
	*Rig
	skeleton *skeleton.Skeleton
	springs  *skeleton.Springs
	bones    []*bone // By joint. Nil for one that does not swing.

	nextState int32
	levels    map[int32]int // For some rows, the level of the op that last wrote them.

	// The rows of what has been worked out already, by joint or by collider.
	posed, anchors, swung, carries, shapes map[int]int32
}

// A bone is a joint that swings.
type bone struct {
	skeleton.SpringJoint
	chain         *skeleton.SpringChain
	next          int // In the chain, or -1 for its tip.
	op            kernel.SpringOp
	started, done bool
}

// Compile returns the rig of some springs, which is nil if they swing nothing.
func Compile(s *skeleton.Skeleton, springs *skeleton.Springs) (*Rig, error) {
	if err := springs.Validate(s); err != nil || springs == nil || len(springs.Chains) == 0 {
		return nil, err
	}
	// How many rows the state and the locals take is known only after a first pass.
	first := compile(s, springs, 0, 0)
	return compile(s, springs, whole(first.nextState-stateRow), len(first.Joints)).Rig, nil
}

func compile(s *skeleton.Skeleton, springs *skeleton.Springs, stateRows int32, joints int) *compiler {
	c := &compiler{
		Rig:      &Rig{places: slices.Repeat([]int16{-1}, len(s.Joints)), stateRows: stateRows, locals: stateRow + stateRows},
		skeleton: s, springs: springs, bones: make([]*bone, len(s.Joints)), nextState: stateRow, levels: map[int32]int{},
		posed: map[int]int32{-1: identityRow}, anchors: map[int]int32{}, swung: map[int]int32{}, carries: map[int]int32{}, shapes: map[int]int32{},
	}
	c.rows = c.locals + whole(int32(joints)*rowsOf[kernel.SpringLocal]())
	for i := range springs.Chains {
		chain := &springs.Chains[i]
		for at, j := range chain.Swinging() {
			c.bones[j.Joint] = &bone{SpringJoint: j, chain: chain, next: -1}
			if at+1 < len(chain.Joints) {
				c.bones[j.Joint].next = chain.Joints[at+1].Joint
			}
		}
	}
	bones := slices.DeleteFunc(slices.Clone(c.bones), func(b *bone) bool { return b == nil })
	for _, b := range bones {
		b.op = kernel.SpringOp{Local: c.local(b.Joint), Bone: c.scratch(rowsOf[kernel.SpringBone]()), Motion: c.state(rowsOf[kernel.SpringMotion]())}
	}
	top := s.Joints[bones[0].Joint].Parent
	c.Swinging, c.probe, c.sampled = len(bones), c.pose(top), c.nextState
	c.anchor(top)
	for _, b := range bones {
		c.simulate(b)
	}
	c.measure()
	return c
}

func (c *compiler) measure() {
	rest := skeleton.NewPose(&skeleton.Model{Skeleton: c.skeleton}, 0).Matrices
	for j, matrix := range rest {
		c.size = max(c.size, matrix.Col(3).Vec3().Len())
		if b := c.bones[j]; b != nil {
			c.size = max(c.size, matrix.Mul4x1(b.chain.Tip.Vec4(1)).Vec3().Len())
		}
	}
}

func (c *compiler) scratch(rows int32) int32 {
	c.rows += rows
	return c.rows - rows
}

func (c *compiler) state(rows int32) int32 {
	c.nextState += rows
	return c.nextState - rows
}

func (c *compiler) local(joint int) int32 {
	if c.places[joint] < 0 {
		rest := c.skeleton.Joints[joint].Rest
		c.places[joint], c.Joints = int16(len(c.Joints)), append(c.Joints, uint16(joint))
		c.rest = append(c.rest, kernel.SpringLocal{
			Translation: posemath.FromVec3(rest.Translation), Rotation: posemath.FromQuat(rest.Rotation), Scale: posemath.FromVec3(rest.Scale),
			Weight: 1, Joint: float32(joint),
		})
	}
	return c.locals + int32(c.places[joint])*rowsOf[kernel.SpringLocal]()
}

// emit adds an op that writes some rows to some programs, and returns its level.
func (c *compiler) emit(kind kernel.SpringKind, op kernel.SpringOp, writes int32, programs ...*program) int {
	level := 1 + max(c.levels[op.From], c.levels[op.Bone], c.levels[op.Other])
	c.levels[writes] = level
	for _, p := range programs {
		p.add(kind, level, op)
	}
	return level
}

// once returns the rows that write has filled for a key.
func (c *compiler) once(known map[int]int32, key int, rows int32, write func(to int32)) int32 {
	to, found := known[key]
	if !found {
		to = c.scratch(rows)
		write(to)
		known[key] = to
	}
	return to
}

// pose returns a joint's matrix in this frame's pose, before any swing.
func (c *compiler) pose(joint int) int32 {
	return c.once(c.posed, joint, rowsOf[posemath.Affine](), func(to int32) {
		c.emit(kernel.SpringCompose, kernel.SpringOp{From: c.pose(c.skeleton.Joints[joint].Parent), Local: c.local(joint), To: to}, to, &c.compose)
	})
}

// anchor is pose at the time of a step.
func (c *compiler) anchor(joint int) int32 {
	return c.once(c.anchors, joint, rowsOf[posemath.Affine](), func(to int32) {
		op := kernel.SpringOp{From: c.pose(joint), Other: c.state(rowsOf[posemath.Affine]()), To: to}
		c.seed.add(kernel.SpringAnchor, 0, op)
		c.step.add(kernel.SpringAnchor, 0, op)
	})
}

// matrix returns a joint's matrix after a step. One that hangs from a bone which is waiting for it stays as posed.
func (c *compiler) matrix(joint int) int32 {
	swings := false
	for j := joint; j >= 0; j = c.skeleton.Joints[j].Parent {
		if b := c.bones[j]; b != nil && b.started && !b.done {
			return c.anchor(joint)
		}
		swings = swings || c.bones[j] != nil
	}
	if !swings {
		return c.anchor(joint)
	}
	return c.once(c.swung, joint, rowsOf[posemath.Affine](), func(to int32) {
		kind, op := kernel.SpringCompose, kernel.SpringOp{Local: c.local(joint)}
		if b := c.bones[joint]; b != nil {
			c.simulate(b)
			kind, op = kernel.SpringSwing, b.op
		}
		op.From, op.To = c.matrix(c.skeleton.Joints[joint].Parent), to
		c.emit(kind, op, to, &c.seed, &c.step)
	})
}

// carry returns the matrix that takes a chain's tails from one step to the next.
func (c *compiler) carry(center *int) int32 {
	if center == nil {
		return carryRow
	}
	return c.once(c.carries, *center, rowsOf[posemath.Affine](), func(to int32) {
		c.emit(kernel.SpringCenter, kernel.SpringOp{From: c.matrix(*center), Other: c.state(rowsOf[posemath.Affine]()), To: to}, to, &c.seed, &c.step)
	})
}

func (c *compiler) shape(collider int) int32 {
	return c.once(c.shapes, collider, rowsOf[kernel.SpringShape](), func(to int32) {
		given := &c.springs.Colliders[collider]
		kind, end := kernel.SpringLine, given.Tail
		if given.Shape == skeleton.ColliderPlane {
			kind, end = kernel.SpringFloor, given.Normal
		}
		c.emit(kind, kernel.SpringOp{From: c.matrix(given.Joint), Point: posemath.FromVec3(given.Offset), End: posemath.FromVec3(end), To: to}, to, &c.step)
	})
}

// tail returns the op that finds a bone's tail. A child gives its own translation, which a clip or a shape may change.
func (c *compiler) tail(b *bone) kernel.SpringOp {
	op, joints := b.op, c.skeleton.Joints
	op.Other = identityRow + originRow
	switch {
	case b.next < 0:
		op.Point = posemath.FromVec3(b.chain.Tip)
	case joints[b.next].Parent == b.Joint:
		op.Other = c.local(b.next)
	default:
		for j := b.next; j != b.Joint; j = joints[j].Parent {
			op.Point = posemath.FromVec3(joints[j].Rest.Matrix().Mul4x1(op.Point.Array().Vec4(1)).Vec3())
		}
	}
	return op
}

func (c *compiler) simulate(b *bone) {
	op := b.op
	op.From = c.matrix(c.skeleton.Joints[b.Joint].Parent)
	if b.started { // Perhaps only now, for a collider of an ancestor.
		return
	}
	b.started = true
	c.prepare.add(kernel.SpringPrepare, 0, c.tail(b))
	c.show.add(kernel.SpringShow, 0, b.op)
	sin, cos := math.Sincos(float64(b.MaxAngle))
	op.Other, op.Sin, op.Cos = c.carry(b.chain.Center), float32(sin), float32(cos)
	op.Gravity, op.Stiffness, op.Inertia = posemath.FromVec3(b.Gravity).Times(1.0/Rate), b.Stiffness/Rate, 1-b.Drag
	c.seed.add(kernel.SpringSeed, c.emit(kernel.SpringIntegrate, op, op.Bone, &c.step), op)
	if b.MaxAngle != 0 {
		c.emit(kernel.SpringLimit, op, op.Bone, &c.step)
	}
	for _, i := range b.chain.Colliders {
		collider := &c.springs.Colliders[i]
		op.Other, op.Radius, op.Side = c.shape(i), collider.Radius+b.Radius, 1
		switch {
		case collider.Shape == skeleton.ColliderPlane:
			op.Radius = b.Radius
		case collider.Inside:
			op.Radius, op.Side = max(collider.Radius-b.Radius, 0), -1
		}
		c.emit([...]kernel.SpringKind{kernel.SpringSphere, kernel.SpringCapsule, kernel.SpringPlane}[collider.Shape], op, op.Bone, &c.step)
	}
	if b.MaxAngle != 0 && len(b.chain.Colliders) > 0 {
		c.emit(kernel.SpringLimit, op, op.Bone, &c.step)
	}
	c.emit(kernel.SpringFinish, op, op.Bone, &c.step)
	b.done = true
}
