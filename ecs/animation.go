package ecs

import (
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/claim"
	"github.com/sinew/sinew/skeleton"
)

// Animator is the component that [AnimationSystem] runs. Each entity needs an animator of its own.
type Animator struct {
	*animator.Animator
	// Moved is this frame's root motion, whether it was applied or only reported.
	// It is zero on an entity with no [Transform].
	Moved skeleton.Travel
}

// DefaultParallelThreshold is about where a second core starts to pay for being woken.
const DefaultParallelThreshold = 256

// AnimationSystem runs every [Animator], moves its entity's [Transform] by root
// motion, and then solves the [Constraints]. It belongs in the [Animation] phase.
type AnimationSystem struct {
	// ParallelThreshold is the fewest animators that are spread over the workers.
	// A constraint stack costs more, and counts as 4.
	ParallelThreshold int
	// ConstraintScheduler may be nil, which solves each stack alone, straight after the animators.
	ConstraintScheduler ConstraintScheduler

	placed      *ark.Filter2[Animator, Transform]
	unplaced    *ark.Filter1[Animator]
	evaluateJob func(worker, from, to int)
	constraints constraints
	animators   Lookup[Animator]
	stepped     []scheduledStack // Scratch for Step.

	tasks        []task
	destinations []destination // For each task.
	checked      bool          // No two tasks share an animator. Finding that out is a pass over them all.
	delta        float64
	faults       faults
	stats        AnimationStats
}

// A task is all that a worker sees: an animator, and nothing of the world.
type task struct {
	animator             *animator.Animator
	travel               skeleton.Travel
	applied, unpublished bool
}

// A destination is where an animator's results go.
type destination struct {
	entity    ark.Entity
	component *Animator
	transform *Transform // Or nil.
}

// AnimationStats count what the animation system's last update did.
type AnimationStats struct {
	Animators int // Evaluated.
	Stacks    int // Found, whether solved then or later in the frame.
}

// NewAnimationSystem returns an animation system for the world.
func NewAnimationSystem(world *ark.World) *AnimationSystem {
	s := &AnimationSystem{
		ParallelThreshold: DefaultParallelThreshold,
		placed:            ark.NewFilter2[Animator, Transform](world),
		unplaced:          ark.NewFilter1[Animator](world).Without(ark.C[Transform]()),
		animators:         NewLookup[Animator](world),
	}
	s.constraints.init(world)
	s.evaluateJob = func(_, from, to int) { evaluate(s.tasks[from:to], s.delta) }
	return s
}

// Access includes writing [Character], which stands for calls on the service.
func (*AnimationSystem) Access() Access {
	return Access{
		Reads:  []ark.Comp{ark.C[Parent](), ark.C[ParentJoint](), ark.C[WorldMatrix](), ark.C[Pose]()},
		Writes: []ark.Comp{ark.C[Animator](), ark.C[Constraints](), ark.C[Transform](), ark.C[Character]()},
	}
}

// Stats returns the counts of the last update.
func (s *AnimationSystem) Stats() AnimationStats { return s.stats }

// Update gathers the animators, evaluates them on the workers and publishes the
// results. An entity's fault is reported, and does not stop the others.
func (s *AnimationSystem) Update(frame Frame) (command.Dependency, error) {
	const grain = 128
	if s == nil || s.placed == nil {
		return command.Dependency{}, unmade("AnimationSystem")
	}
	s.gather()
	claimed := !s.checked
	if claimed {
		s.claimAll()
	}
	s.delta = frame.Delta
	s.poolFor(len(s.tasks), frame).For(len(s.tasks), grain, s.evaluateJob)
	s.publish(claimed)
	s.stats = AnimationStats{len(s.tasks), s.constraints.gather(s.ConstraintScheduler, &s.faults)}
	s.solve(&s.constraints.early, frame)
	return command.Dependency{}, s.faults.take()
}

func (s *AnimationSystem) poolFor(work int, frame Frame) *command.Pool {
	if work < s.ParallelThreshold {
		return nil
	}
	return frame.Pool
}

func (s *AnimationSystem) gather() {
	s.destinations = s.destinations[:0]
	placed := s.placed.Query()
	for placed.Next() {
		component, transform := placed.Get()
		s.add(placed.Entity(), component, transform)
	}
	unplaced := s.unplaced.Query()
	for unplaced.Next() {
		s.add(unplaced.Entity(), unplaced.Get(), nil)
	}
	s.tasks = slices.Delete(s.tasks, len(s.destinations), len(s.tasks))
}

func (s *AnimationSystem) add(entity ark.Entity, component *Animator, transform *Transform) {
	switch i := len(s.destinations); {
	case i == len(s.tasks):
		s.tasks, s.checked = append(s.tasks, task{animator: component.Animator}), false
	case s.tasks[i].animator != component.Animator:
		s.tasks[i].animator, s.checked = component.Animator, false
	}
	s.destinations = append(s.destinations, destination{entity, component, transform})
}

// claimAll drops the tasks whose animator is nil, or is an earlier task's too.
func (s *AnimationSystem) claimAll() {
	kept := 0
	for i, to := range s.destinations {
		a := s.tasks[i].animator
		switch {
		case a == nil:
			s.faults.add(to.entity, errors.New("its Animator is nil"))
		case !claim.Take(a):
			s.faults.add(to.entity, errors.New("its animator is on another entity too, and each needs its own"))
		default:
			s.tasks[kept], s.destinations[kept] = s.tasks[i], to
			kept++
			continue
		}
		to.component.Moved = skeleton.Travel{}
	}
	s.tasks, s.destinations, s.checked = slices.Delete(s.tasks, kept, len(s.tasks)), s.destinations[:kept], true
}

func evaluate(tasks []task, dt float64) {
	const fitInCache = 32
	for batch := range slices.Chunk(tasks, fitInCache) {
		for i := range batch {
			batch[i].animator.Prefetch()
		}
		for i := range batch {
			t := &batch[i]
			t.unpublished = t.animator.Evaluate(dt)
			t.travel, t.applied = t.animator.Travel(), t.animator.RootMotion() == animator.Applied
		}
	}
}

func (s *AnimationSystem) publish(claimed bool) {
	for i := range s.tasks {
		task, to := &s.tasks[i], &s.destinations[i]
		if task.unpublished || claimed {
			if err := task.animator.Publish(); err != nil {
				s.faults.add(to.entity, err)
			}
		}
		if to.transform == nil {
			to.component.Moved = skeleton.Travel{}
			continue
		}
		to.component.Moved = task.travel
		if task.applied {
			move(to.transform, &task.travel)
		}
	}
}

// move makes a transform's matrix what it was, times the travel's.
func move(t *Transform, by *skeleton.Travel) {
	x, y, z := by.Translation[0]*t.Scale[0], by.Translation[1]*t.Scale[1], by.Translation[2]*t.Scale[2]
	// This is Quat.Rotate for a rotation of any length, in numbers that stay in registers.
	qx, qy, qz, qw := t.Rotation.V[0], t.Rotation.V[1], t.Rotation.V[2], t.Rotation.W
	size := qx*qx + qy*qy + qz*qz + qw*qw
	if size == 0 {
		return
	}
	k := 2 / size
	cx, cy, cz := k*(qy*z-qz*y), k*(qz*x-qx*z), k*(qx*y-qy*x)
	t.Translation[0] += x + qw*cx + qy*cz - qz*cy
	t.Translation[1] += y + qw*cy + qz*cx - qx*cz
	t.Translation[2] += z + qw*cz + qx*cy - qy*cx
	if by.Yaw != 0 {
		sin, cos := math.Sincos(float64(by.Yaw) / 2)
		if t.Scale[0]*t.Scale[2] < 0 { // A mirror turns the other way.
			sin = -sin
		}
		t.Rotation = t.Rotation.Mul(mgl32.Quat{W: float32(cos), V: mgl32.Vec3{0, float32(sin), 0}}).Normalize()
	}
}
