package icon

import (
	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"
)

// Links sends an entity's icons to what it is connected to, inside or riding.
// The first field that names a live entity is followed, and then that one's links.
type Links struct{ Connected, Building, Transport, Vehicle ark.Entity }

// Bounds is a box in the space of the entity's [ecs.WorldMatrix]. Icons sit at its top.
type Bounds struct{ Min, Max mgl32.Vec3 }

// Joint puts the icons of an entity with an [ecs.Character] at one of its joints, such
// as the head, as the service last drew it. So run the icon system after the character system.
type Joint struct {
	Index  int
	Offset mgl32.Vec3 // In the joint's space.
}

// Destroyed lowers an entity's icons to a quarter of the height of its [Bounds].
type Destroyed struct {
	// Cleared says that the rubble has gone too, which lowers them to its origin.
	Cleared bool
}

// Node is a junction of a network, such as roads, in world space.
type Node struct {
	Position mgl32.Vec3
	Surface  float32 // How far the surface lies above Position.
}

// Curve is an edge of a network: a cubic Bézier curve in world space. Icons sit
// at the middle of its parameter range.
type Curve struct {
	Points  [4]mgl32.Vec3
	Surface float32 // How far the surface lies above the curve.
}

// Position is a plain location in world space.
type Position struct{ mgl32.Vec3 }

// Route puts an entity's icons at its first waypoint that has a location. For
// another, make that the icon's target and set [AtTarget].
type Route struct{ Waypoints []ark.Entity }
