package ecs

import (
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/bridge"
	"github.com/sinew/sinew/internal/claim"
	"github.com/sinew/sinew/internal/pace"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/skeleton"
)

// Animator is the component that [AnimationSystem] runs. Each entity needs an animator of its own.
type Animator struct {
	*animator.Animator
	// Moved is this frame's root motion, whether it was applied or only reported.
	// It is zero on an entity with no [Transform], and in a frame that a distant animator skips.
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

	known        []knownAnimator // Every entity's, in the order of the last update.
	updates      uint32
	tasks        []task
	destinations []destination // For each task.
	matching     []int         // The tasks that match motion. Some may since have been cut off the end.
	checked      bool          // No two tasks share an animator. Finding that out is a pass over them all.
	delta        float64
	faults       faults
	stats        AnimationStats
}

// A knownAnimator has its pace at hand, so that skipping a frame does not touch the animator's own memory.
type knownAnimator struct {
	animator *animator.Animator
	pace     *pace.State
}

// A task is all that a worker sees: an animator, and nothing of the world.
type task struct {
	animator             *animator.Animator
	travel               skeleton.Travel
	applied, unpublished bool
	claimed              bool // Its Publish ends the claim.
}

// A destination is where an animator's results go.
type destination struct {
	nth       int // Among the entities with animators; see entity.
	component *Animator
	transform *Transform // Or nil.
}

// AnimationStats count what the animation system's last update did.
type AnimationStats struct {
	Animators int // Evaluated, and not skipped for their distance.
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
	s.gather(pace.Ticks(frame.Delta))
	changed := !s.checked
	if changed {
		s.claimAll()
	}
	for _, i := range s.matching {
		if i < len(s.tasks) {
			s.placeMatching(s.entity(s.destinations[i].nth), s.tasks[i].animator, frame.Delta)
		}
	}
	s.delta = frame.Delta
	s.poolFor(len(s.tasks), frame).For(len(s.tasks), grain, s.evaluateJob)
	s.publish(changed)
	s.stats = AnimationStats{len(s.tasks), s.constraints.gather(s.ConstraintScheduler, &s.faults)}
	s.solve(&s.constraints.early, frame)
	return command.Dependency{}, s.faults.take()
}

// placeMatching places a character ahead of the transform system. Steering is in the world, and the entity may be new, or moved by the game.
func (s *AnimationSystem) placeMatching(entity ark.Entity, a *animator.Animator, dt float64) {
	s.constraints.hierarchy.placeNow(entity, a.Character(), dt)
}

func (s *AnimationSystem) poolFor(work int, frame Frame) *command.Pool {
	if work < s.ParallelThreshold {
		return nil
	}
	return frame.Pool
}

// gather lists the animators that do not skip the frame.
func (s *AnimationSystem) gather(ticks uint32) {
	s.destinations = s.destinations[:0]
	s.updates++
	count := 0
	placed := s.placed.Query() // Declared by the loop, it would be copied in each turn.
	for ; placed.Next(); count++ {
		if component, transform := placed.Get(); !s.skip(count, component, ticks) {
			s.add(count, component, transform)
		}
	}
	unplaced := s.unplaced.Query()
	for ; unplaced.Next(); count++ {
		if component := unplaced.Get(); !s.skip(count, component, ticks) {
			s.add(count, component, nil)
		}
	}
	s.known, s.tasks = slices.Delete(s.known, count, len(s.known)), slices.Delete(s.tasks, len(s.destinations), len(s.tasks))
}

// skip is [animator.Animator.Skip] for the nth entity.
func (s *AnimationSystem) skip(n int, component *Animator, ticks uint32) bool {
	if n == len(s.known) {
		s.known = append(s.known, knownAnimator{})
	}
	known := &s.known[n]
	if known.animator != component.Animator {
		*known = knownAnimator{animator: component.Animator}
		if known.animator != nil {
			known.pace = bridge.PaceOf(known.animator)
		}
	}
	p := known.pace
	if p == nil || p.Stamp == s.updates {
		return false
	}
	wasSkipping := p.Skipping()
	if !p.Skip(ticks) {
		return false
	}
	p.Stamp = s.updates
	if !wasSkipping {
		component.Moved = skeleton.Travel{}
	}
	return true
}

var errSharedAnimator = errors.New("its animator is on another entity too, and each needs its own")

// entity returns the nth that has an animator. Few need it, so gather does not wait for its memory.
func (s *AnimationSystem) entity(n int) ark.Entity {
	placed, unplaced := s.placed.Query(), s.unplaced.Query()
	defer placed.Close()
	defer unplaced.Close()
	if count := placed.Count(); n >= count {
		return unplaced.EntityAt(n - count)
	}
	return placed.EntityAt(n)
}

func (s *AnimationSystem) add(n int, component *Animator, transform *Transform) {
	if p := s.known[n].pace; p != nil {
		if p.Stamp == s.updates { // An earlier entity has it.
			s.faults.add(s.entity(n), errSharedAnimator)
			component.Moved = skeleton.Travel{}
			return
		}
		p.Stamp = s.updates
	}
	switch i := len(s.destinations); {
	case i == len(s.tasks):
		s.tasks, s.checked = append(s.tasks, task{animator: component.Animator}), false
	case s.tasks[i].animator != component.Animator:
		s.tasks[i].animator, s.checked = component.Animator, false
	}
	s.destinations = append(s.destinations, destination{n, component, transform})
}

// claimAll drops the tasks whose animator is nil, or is an earlier task's too. It leaves
// alone the memory of an animator that has a pace, by which add has checked it.
func (s *AnimationSystem) claimAll() {
	kept := 0
	s.matching = s.matching[:0]
	for i, to := range s.destinations {
		a, p := s.tasks[i].animator, s.known[to.nth].pace
		switch {
		case a == nil:
			s.faults.add(s.entity(to.nth), errors.New("its Animator is nil"))
		case p == nil && !claim.Take(a):
			s.faults.add(s.entity(to.nth), errSharedAnimator)
		default:
			if p == nil && bridge.Matches(a) || p != nil && p.Matches {
				s.matching = append(s.matching, kept)
			}
			s.tasks[kept], s.destinations[kept] = task{animator: a, claimed: p == nil}, to
			kept++
			continue
		}
		to.component.Moved = skeleton.Travel{}
	}
	s.tasks, s.destinations, s.checked = slices.Delete(s.tasks, kept, len(s.tasks)), s.destinations[:kept], true
}

// evaluate asks for an animator's own memory some turns ahead, and then for what that points to. Asked for
// in batches, more would be on its way than the processor has room for, and no arithmetic would hide the wait.
func evaluate(tasks []task, dt float64) {
	const far, near, together = 4, 2, 16
	for i := -far; i < len(tasks); i++ {
		for j := i + far; (i+far)%together == 0 && j < min(i+far+together, len(tasks)); j++ {
			prefetch.Bytes(tasks[j].animator, 1) // Side by side, the look-ups of their pages overlap.
		}
		if i+far < len(tasks) {
			prefetch.Bytes(tasks[i+far].animator, bridge.AnimatorBytes)
		}
		if i+near >= 0 && i+near < len(tasks) {
			tasks[i+near].animator.Prefetch()
		}
		if i >= 0 {
			t := &tasks[i]
			t.unpublished = t.animator.Evaluate(dt)
			t.travel, t.applied = t.animator.Travel(), t.animator.RootMotion() == animator.Applied
		}
	}
}

func (s *AnimationSystem) publish(changed bool) {
	const ahead = 8
	for i := range s.tasks {
		task, to := &s.tasks[i], &s.destinations[i]
		if next := i + ahead; changed && next < len(s.tasks) { // Those that are due lie far apart.
			prefetch.Value(s.destinations[next].component)
			prefetch.Value(s.destinations[next].transform)
			if t := &s.tasks[next]; t.unpublished || t.claimed {
				prefetch.Value(t.animator)
			}
		}
		if task.unpublished || task.claimed {
			task.claimed = false
			if err := task.animator.Publish(); err != nil {
				s.faults.add(s.entity(to.nth), err)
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
