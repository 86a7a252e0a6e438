package ecs

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// Transform places an entity in its parent's space, or in the world's if it has
// no [Parent]. Start from [skeleton.Identity].
type Transform = skeleton.Transform

// WorldMatrix places an entity in the world. [TransformSystem] writes it for
// entities with a [Transform]; on others it is the game's to write.
type WorldMatrix struct{ mgl32.Mat4 }

// Parent makes an entity's [Transform] relative to another's [WorldMatrix].
// While the parent is dead or has none, the entity is a root.
type Parent struct{ Entity ark.Entity }

// TransformSystem composes world matrices through parents and their joints, to any
// depth, and adds [WorldMatrix] where it is missing. It belongs first in [PreRender].
type TransformSystem struct {
	world     *ark.World
	unplaced  *ark.Filter1[Transform]
	roots     *ark.Filter2[Transform, WorldMatrix]
	children  *ark.Filter3[Transform, WorldMatrix, Parent]
	addWorld  *ark.Map[WorldMatrix]
	hierarchy hierarchy
	localJob  func(worker, from, to int)

	placements []placement
	links      []link
	linkOf     []int32 // By entity ID. Stale entries are told by their entity.
	chain      []*link
	faults     faults
}

type placement struct {
	local *Transform
	world *WorldMatrix
}

// A link joins a child to its parent.
type link struct {
	child, parent      ark.Entity
	world              *WorldMatrix
	visited, composing bool
}

// NewTransformSystem returns a transform system for the world.
func NewTransformSystem(world *ark.World) *TransformSystem {
	s := &TransformSystem{
		world:     world,
		unplaced:  ark.NewFilter1[Transform](world).Without(ark.C[WorldMatrix]()),
		roots:     ark.NewFilter2[Transform, WorldMatrix](world).Without(ark.C[Parent]()),
		children:  ark.NewFilter3[Transform, WorldMatrix, Parent](world),
		addWorld:  ark.NewMap[WorldMatrix](world),
		hierarchy: newHierarchy(world),
	}
	s.localJob = func(_, from, to int) {
		for _, p := range s.placements[from:to] {
			setMatrix(&p.world.Mat4, p.local)
		}
	}
	return s
}

// Access is exclusive, since the system adds components.
func (*TransformSystem) Access() Access { return Access{Exclusive: true} }

// Update writes every world matrix. Parents that form a cycle are an error, and
// one entity of the cycle is placed as a root. A missing joint is an error too,
// and its child is placed as if it had no [ParentJoint].
func (s *TransformSystem) Update(frame Frame) (command.Dependency, error) {
	const grain = 2048
	if s == nil || s.world == nil {
		return command.Dependency{}, unmade("TransformSystem")
	}
	if s.world.IsLocked() {
		return command.Dependency{}, errLocked
	}
	s.addWorld.AddBatchFn(s.unplaced.Batch(), nil)
	s.gather(frame.Pool.Workers() == 1)
	frame.Pool.For(len(s.placements), grain, s.localJob)
	for i := range s.links {
		if cycle := s.compose(&s.links[i], frame.Delta); cycle != nil {
			s.faults.add(cycle.child, fmt.Errorf("it is its own ancestor, through its parent %d", cycle.parent.ID()))
		}
	}
	return command.Dependency{}, s.faults.take()
}

// setMatrix is Transform.Matrix without the copies, which take longer than the arithmetic.
func setMatrix(m *mgl32.Mat4, t *Transform) {
	posemath.SetMatrix(m, &t.Translation, &t.Rotation, &t.Scale)
}

// gather lists the entities. With no workers to share them, it places the roots at once.
func (s *TransformSystem) gather(alone bool) {
	s.placements, s.links = s.placements[:0], s.links[:0]
	roots := s.roots.Query()
	for roots.Next() {
		if local, world := roots.Get(); alone {
			setMatrix(&world.Mat4, local)
		} else {
			s.placements = append(s.placements, placement{local, world})
		}
	}
	children := s.children.Query()
	for children.Next() {
		local, world, parent := children.Get()
		child := children.Entity()
		if id := int(child.ID()); id >= len(s.linkOf) {
			s.linkOf = append(s.linkOf, make([]int32, id+1-len(s.linkOf))...)
		}
		s.linkOf[child.ID()] = int32(len(s.links))
		s.placements = append(s.placements, placement{local, world})
		s.links = append(s.links, link{child: child, parent: parent.Entity, world: world})
	}
}

// compose turns the local matrices of a child and its ancestors into world
// matrices, from the top down. It returns the link at which it cut a cycle, if any.
func (s *TransformSystem) compose(l *link, dt float64) (cycle *link) {
	s.chain = s.chain[:0]
	for ; l != nil && !l.visited; l = s.linkFor(l.parent) {
		l.visited, l.composing = true, true
		s.chain = append(s.chain, l)
	}
	if l != nil && l.composing {
		cycle = s.chain[len(s.chain)-1]
	}
	for _, l := range slices.Backward(s.chain) {
		l.composing = false
		if above := s.hierarchy.worlds.Get(l.parent); above != nil && l != cycle {
			if err := s.hierarchy.throughJoint(&l.world.Mat4, l.child, l.parent, dt); err != nil {
				s.faults.add(l.child, err)
			}
			l.world.Mat4 = above.Mul4(l.world.Mat4)
		}
	}
	return cycle
}

func (s *TransformSystem) linkFor(entity ark.Entity) *link {
	if id := int(entity.ID()); id < len(s.linkOf) {
		if i := int(s.linkOf[id]); i < len(s.links) && s.links[i].child == entity {
			return &s.links[i]
		}
	}
	return nil
}
