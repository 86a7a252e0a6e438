package spring

import (
	"math"
	"slices"
	"unsafe"

	"github.com/sinew/sinew/internal/cpu/kernel"
	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/internal/prefetch"
)

const (
	// mostSteps is the most that one frame takes. A longer frame is a pause, across which the springs hold their shape.
	mostSteps = 8
	// slack is the share of a step by which a frame may end late, for its rounding, and not take another.
	slack = 1e-3
	// furthest is how far past the frame's pose a step may look, in the distances between the last two poses.
	furthest = 1.5
)

// A State is one character's springs. The zero value starts at rest in the next pose.
type State struct {
	Rows      []float32       // Empty at rest. Positions are in the model space of the last pose that was sampled,
	Placement posemath.Affine // which lay here,
	Since     float64         // this many steps ago,
	Speed     float32         // and moved this far in a step.
	Ahead     float64         // How far the steps have run ahead of the frame.
}

// Reset puts the springs at rest, and keeps the memory.
func (s *State) Reset() { *s = State{Rows: s.Rows[:0]} }

// CopyFrom uses the state's own memory again.
func (s *State) CopyFrom(other *State) {
	own := s.Rows[:0]
	*s = *other
	s.Rows = own
	s.Rows = append(s.Rows, other.Rows...)
}

// An Input is what a frame gives one character's springs, beside its pose.
type Input struct {
	Delta              float64 // In seconds.
	Placement, ToModel *posemath.Affine
	Wind               posemath.Vec3 // Along the world's axes.
	Weight             float32
	Jumped             bool // The pose does not follow from the last, so the springs come along with it.
}

// A Block solves some characters of one rig. Lanes never affect each other.
type Block struct {
	rig     *Rig
	kernels *kernel.SpringSet
	job     kernel.SpringJob
	rows    []float32
	rest    []float32 // The locals' rows at rest.
	spare   []float32 // What lanes with no character load and store.
	lanes   []lane
}

type lane struct {
	state   *State
	results *[]frame.Override
	steps   int
	ahead   float64 // The state's, before those steps.
	since   float64
	carry   posemath.Affine
	seeds   bool
}

// Borrow returns an empty block, which takes as many characters as the kernels are wide. [Block.Solve] gives it back.
func (r *Rig) Borrow(kernels *kernel.SpringSet) *Block {
	b, _ := r.spareBlocks.Get().(*Block)
	if b == nil || b.kernels != kernels {
		b = newBlock(r, kernels)
	}
	copy(b.from(r.locals), b.rest)
	clear(b.from(checkRow)[:kernels.Width])
	return b
}

func newBlock(rig *Rig, kernels *kernel.SpringSet) *Block {
	const line = 16 // Floats.
	memory := make([]float32, int(rig.rows)*kernels.Width+line)
	b := &Block{rig: rig, kernels: kernels, rows: memory[-uintptr(unsafe.Pointer(&memory[0]))/4%line:], spare: make([]float32, rig.stateRows)}
	b.job.Rows, b.lanes = &b.rows[0], make([]lane, 0, kernels.Width)
	b.spread(identityRow, floatsOf(&posemath.Identity))
	b.spread(rig.locals, frame.Cast[float32](rig.rest))
	b.rest = slices.Clone(b.from(rig.locals)[:len(rig.rest)*int(rowsOf[kernel.SpringLocal]())*kernels.Width])
	return b
}

// The rows of the frame.
const (
	stepsRow  = int32(unsafe.Offsetof(kernel.SpringFrame{}.Steps) / 4)
	lastRow   = int32(unsafe.Offsetof(kernel.SpringFrame{}.Last) / 4)
	backRow   = int32(unsafe.Offsetof(kernel.SpringFrame{}.Back) / 4)
	aheadRow  = int32(unsafe.Offsetof(kernel.SpringFrame{}.Ahead) / 4)
	weightRow = int32(unsafe.Offsetof(kernel.SpringFrame{}.Weight) / 4)
	checkRow  = int32(unsafe.Offsetof(kernel.SpringFrame{}.Check) / 4)
	windRow   = int32(unsafe.Offsetof(kernel.SpringFrame{}.Wind) / 4)
	worldRow  = int32(unsafe.Offsetof(kernel.SpringFrame{}.World) / 4)
)

func floatsOf[T any](value *T) []float32 { return frame.Cast[float32](unsafe.Slice(value, 1)) }

func (b *Block) from(row int32) []float32        { return b.rows[int(row)*b.kernels.Width:] }
func (b *Block) at(row int32, lane int) *float32 { return &b.rows[int(row)*b.kernels.Width+lane] }

// spread gives every lane some numbers.
func (b *Block) spread(row int32, numbers []float32) {
	for l := range b.kernels.Width {
		b.set(row, l, numbers)
	}
}

func (b *Block) set(row int32, lane int, numbers []float32) {
	rows, width := b.from(row)[lane:], b.kernels.Width
	for i, number := range numbers {
		rows[i*width] = number
	}
}

func (b *Block) vector(row int32, lane int) posemath.Vec3 {
	return posemath.Vec3{X: *b.at(row, lane), Y: *b.at(row+1, lane), Z: *b.at(row+2, lane)}
}

// Add gives a character the next lane, whose joints are at rest until they are set. Solve
// replaces results with an override for each joint that swings, or with none if the pose has no finite answer.
func (b *Block) Add(s *State, in *Input, results *[]frame.Override) (index int) {
	prefetch.All(s.Rows)
	index, b.lanes = len(b.lanes), append(b.lanes, lane{state: s, results: results, seeds: in.Jumped})
	l, elapsed := &b.lanes[index], in.Delta*Rate
	if len(s.Rows) != int(b.rig.stateRows) {
		s.Reset()
		s.Rows, l.seeds = append(s.Rows, make([]float32, b.rig.stateRows)...), true
	}
	l.ahead, l.since = s.Ahead-elapsed, s.Since+elapsed
	steps := math.Ceil(-l.ahead - slack)
	l.seeds = l.seeds || steps > mostSteps
	s.Ahead, s.Since = l.ahead, l.since
	if steps > 0 && !l.seeds {
		// Subtracting first keeps the precision far from the world's origin.
		s.Placement.Origin = s.Placement.Origin.Sub(in.Placement.Origin)
		l.steps, l.carry = int(steps), in.ToModel.Mul(&s.Placement)
		l.carry.Origin = in.ToModel.Direction(s.Placement.Origin)
		b.setForces(index, in)
	}
	if steps > 0 || l.seeds {
		s.Placement, s.Ahead, s.Since = *in.Placement, l.ahead+steps, 0
	}
	*b.at(weightRow, index) = in.Weight
	return index
}

// setForces leaves the placement's scale out, so that a giant's springs do what a dwarf's do.
func (b *Block) setForces(lane int, in *Input) {
	scale := in.Placement.Y.Len()
	world := posemath.Affine{X: in.ToModel.X.Times(scale), Y: in.ToModel.Y.Times(scale), Z: in.ToModel.Z.Times(scale)}
	wind := world.Direction(in.Wind).Times(1.0 / Rate)
	b.set(worldRow, lane, floatsOf(&world)[:originRow])
	b.set(windRow, lane, floatsOf(&wind))
}

// Locals returns the first number of a lane's joints. They are a [kernel.SpringLocal] for each of the rig's Joints, whose numbers lie a stride apart.
func (b *Block) Locals(lane int) (first *float32, stride int) {
	return b.at(b.rig.locals, lane), b.kernels.Width
}

// Reads reports whether the rig needs a joint.
func (b *Block) Reads(joint int) bool { return b.rig.places[joint] >= 0 }

// SetLocal sets a joint that the rig needs.
func (b *Block) SetLocal(lane, joint int, to *posemath.Transform) {
	local := kernel.SpringLocal{Translation: to.Translation, Weight: 1, Rotation: to.Rotation, Scale: to.Scale, Joint: float32(joint)}
	b.set(b.rig.locals+int32(b.rig.places[joint])*rowsOf[kernel.SpringLocal](), lane, floatsOf(&local))
}

// Solve moves every character on by its frame, and gives the block back.
func (b *Block) Solve() {
	r := b.rig
	b.exchangeStates(b.kernels.Load)
	b.run(r.prepare)
	if slices.ContainsFunc(b.lanes, func(l lane) bool { return l.seeds || l.steps > 0 }) {
		b.run(r.compose)
		b.advance()
		b.exchangeStates(b.kernels.Store)
	}
	for i := range b.lanes {
		*b.at(aheadRow, i) = float32(max(b.lanes[i].state.Ahead, 0))
	}
	b.run(r.show)
	b.storeResults()
	clear(b.lanes)
	clear(b.job.Arrays[:])
	b.lanes = b.lanes[:0]
	r.spareBlocks.Put(b)
}

func (b *Block) run(p program) {
	for i := range p {
		b.job.Ops = p[i].ops
		b.kernels.Run[p[i].kind](&b.job)
	}
}

func (b *Block) exchangeStates(exchange func(*kernel.SpringJob)) {
	for i := range b.lanes {
		b.job.Arrays[i] = &b.lanes[i].state.Rows[0]
	}
	b.exchange(exchange, stateRow, b.rig.stateRows)
}

func (b *Block) exchange(exchange func(*kernel.SpringJob), row, rows int32) {
	for i := len(b.lanes); i < b.kernels.Width; i++ {
		b.job.Arrays[i] = &b.spare[0]
	}
	b.job.First, b.job.Count = b.at(row, 0), int(rows)
	exchange(&b.job)
}

func (b *Block) advance() {
	var passes int
	var seeds bool
	b.clearStep()
	for i := range b.lanes {
		l := &b.lanes[i]
		if l.seeds || l.steps > 0 && b.jumps(i) {
			*b.at(stepsRow, i), *b.at(lastRow, i) = -1, -1
			l.steps, l.state.Ahead, seeds = 0, 0, true
		}
		passes = max(passes, l.steps)
	}
	if seeds {
		b.run(b.rig.seed)
	}
	for pass := range passes {
		b.clearStep()
		for i := range b.lanes {
			if l := &b.lanes[i]; pass < l.steps {
				*b.at(stepsRow, i), *b.at(backRow, i) = -1, float32(max(-(l.ahead+float64(pass+1))/l.since, -furthest))
				*b.at(lastRow, i) = float32(l.steps - pass - 2)
				if pass == 0 {
					b.set(carryRow, i, floatsOf(&l.carry))
				}
			}
		}
		b.run(b.rig.step)
	}
}

// clearStep leaves every lane out of the next step.
func (b *Block) clearStep() {
	clear(b.rows[:int(aheadRow)*b.kernels.Width])
	copy(b.from(carryRow), b.from(identityRow)[:int(rowsOf[posemath.Affine]())*b.kernels.Width])
}

// jumps reports whether a lane has moved or turned as no motion could, as when it is placed far away or its clip starts again.
func (b *Block) jumps(lane int) bool {
	const leastTrace = 1.5 // That of a turn of 75°.
	l := &b.lanes[lane]
	moved := l.carry.Point(b.vector(b.rig.sampled+originRow, lane)).Sub(b.vector(b.rig.probe+originRow, lane))
	speed, before := moved.Len()/float32(max(l.since, 1)), l.state.Speed
	l.state.Speed = speed
	return !(speed <= 2*before+b.rig.size/4) || l.carry.X.X+l.carry.Y.Y+l.carry.Z.Z < leastTrace
}

func (b *Block) storeResults() {
	each := rowsOf[kernel.SpringLocal]()
	rows := whole(int32(b.rig.Swinging) * each)
	for i := range b.lanes {
		results := b.lanes[i].results
		*results = slices.Grow((*results)[:0], int((rows+each-1)/each))[:b.rig.Swinging]
		b.job.Arrays[i] = &(*results)[0].Translation.X
	}
	b.exchange(b.kernels.Store, b.rig.locals, rows)
	for i := range b.lanes {
		if l := &b.lanes[i]; *b.at(checkRow, i)*0 != 0 {
			l.state.Reset()
			*l.results = (*l.results)[:0]
		}
	}
}
