package icon

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew/ecs"
	"github.com/sinew/sinew/internal/prefetch"
	"github.com/sinew/sinew/internal/worldreset"
)

// A Resolver returns the world location of the live entities that it knows, and
// false for others. It may read the world. Resolvers are called one at a time,
// but from any worker.
type Resolver func(ark.Entity) (location mgl32.Vec3, ok bool)

// AddResolver teaches the system a kind of location. Resolvers are asked before
// the built-in rules, the last added first.
func (s *System) AddResolver(resolver Resolver) {
	if resolver != nil {
		s.locator.resolvers = append(s.locator.resolvers, resolver)
	}
}

type locator struct {
	world     *ark.World
	resolvers []Resolver
	resolving sync.Mutex

	links      ecs.Lookup[Links]
	joints     ecs.Lookup[Joint]
	characters ecs.Lookup[ecs.Character]
	matrices   ecs.Lookup[ecs.WorldMatrix]
	bounds     ecs.Lookup[Bounds]
	destroyed  ecs.Lookup[Destroyed]
	nodes      ecs.Lookup[Node]
	curves     ecs.Lookup[Curve]
	positions  ecs.Lookup[Position]
	routes     ecs.Lookup[Route]
}

func newLocator(world *ark.World) *locator {
	return &locator{
		world:      world,
		links:      ecs.NewLookup[Links](world),
		joints:     ecs.NewLookup[Joint](world),
		characters: ecs.NewLookup[ecs.Character](world),
		matrices:   ecs.NewLookup[ecs.WorldMatrix](world),
		bounds:     ecs.NewLookup[Bounds](world),
		destroyed:  ecs.NewLookup[Destroyed](world),
		nodes:      ecs.NewLookup[Node](world),
		curves:     ecs.NewLookup[Curve](world),
		positions:  ecs.NewLookup[Position](world),
		routes:     ecs.NewLookup[Route](world),
	}
}

// prefetch starts loading the components that locate most owners.
func (l *locator) prefetch(entity ark.Entity) {
	prefetch.Value(l.matrices.Get(entity))
	prefetch.Value(l.bounds.Get(entity))
}

// A walker follows links and routes for one worker, and remembers where it has been, to stop at a cycle.
type walker struct {
	*locator
	visited []ark.Entity
}

func (w *walker) locate(entity ark.Entity) (mgl32.Vec3, bool) {
	w.visited = w.visited[:0]
	return w.visit(entity)
}

// visit returns the location of the last entity along the links that has one.
func (w *walker) visit(entity ark.Entity) (mgl32.Vec3, bool) {
	if !worldreset.Alive(w.world, entity) || slices.Contains(w.visited, entity) {
		return mgl32.Vec3{}, false
	}
	w.visited = append(w.visited, entity)
	if location, ok := w.visit(w.linked(entity)); ok {
		return location, true
	}
	if location, ok := w.own(entity); ok && finite(location) {
		return location, true
	}
	if route := w.routes.Get(entity); route != nil {
		for _, waypoint := range route.Waypoints {
			if location, ok := w.visit(waypoint); ok {
				return location, true
			}
		}
	}
	return mgl32.Vec3{}, false
}

func (l *locator) linked(entity ark.Entity) ark.Entity {
	if links := l.links.Get(entity); links != nil {
		for _, next := range [...]ark.Entity{links.Connected, links.Building, links.Transport, links.Vehicle} {
			if worldreset.Alive(l.world, next) {
				return next
			}
		}
	}
	return ark.Entity{}
}

// own returns the location that an entity's own components give it.
func (l *locator) own(entity ark.Entity) (mgl32.Vec3, bool) {
	if location, ok := l.resolve(entity); ok {
		return location, true
	}
	if location, ok := l.atJoint(entity); ok {
		return location, true
	}
	if matrix := l.matrices.Get(entity); matrix != nil {
		return raised(mgl32.Vec3(matrix.Mat4[12:15]), l.height(entity, &matrix.Mat4)), true
	}
	if node := l.nodes.Get(entity); node != nil {
		return raised(node.Position, node.Surface), true
	}
	if curve := l.curves.Get(entity); curve != nil {
		p := &curve.Points
		return raised(mgl32.CubicBezierCurve3D(0.5, p[0], p[1], p[2], p[3]), curve.Surface), true
	}
	if position := l.positions.Get(entity); position != nil {
		return position.Vec3, true
	}
	return mgl32.Vec3{}, false
}

func (l *locator) resolve(entity ark.Entity) (mgl32.Vec3, bool) {
	if len(l.resolvers) == 0 {
		return mgl32.Vec3{}, false
	}
	l.resolving.Lock()
	defer l.resolving.Unlock()
	for _, resolver := range slices.Backward(l.resolvers) {
		if location, ok := resolver(entity); ok {
			return location, true
		}
	}
	return mgl32.Vec3{}, false
}

func (l *locator) atJoint(entity ark.Entity) (mgl32.Vec3, bool) {
	joint := l.joints.Get(entity)
	if joint == nil {
		return mgl32.Vec3{}, false
	}
	character := l.characters.Get(entity)
	if character == nil || !character.Alive() || joint.Index < 0 || joint.Index >= len(character.Rig().Model().Skeleton.Joints) {
		return mgl32.Vec3{}, false
	}
	return character.Joint(joint.Index).Mul4x1(joint.Offset.Vec4(1)).Vec3(), true
}

// height returns how far the highest corner of the bounds lies above the origin.
func (l *locator) height(entity ark.Entity, matrix *mgl32.Mat4) (height float32) {
	const rubble = 0.25
	bounds, destroyed := l.bounds.Get(entity), l.destroyed.Get(entity)
	if bounds == nil || destroyed != nil && destroyed.Cleared {
		return 0
	}
	for axis := range 3 {
		up := matrix[4*axis+1]
		height += max(up*bounds.Min[axis], up*bounds.Max[axis])
	}
	if destroyed != nil {
		return min(height, height*rubble)
	}
	return height
}

func raised(v mgl32.Vec3, by float32) mgl32.Vec3 { return mgl32.Vec3{v[0], v[1] + by, v[2]} }

// finite relies on 0 times an infinity or a NaN being NaN.
func finite(v mgl32.Vec3) bool { return v[0]*0+v[1]*0+v[2]*0 == 0 }
