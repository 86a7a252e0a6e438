package area

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"
)

// Area is an outline. After changing it, mark the entity [ecs.Updated].
type Area struct {
	// Nodes are in world space, and may wind either way. The last joins the
	// first, and a node directly above or below the one before it is ignored.
	Nodes []mgl32.Vec3
}

// LocalNodes is an optional cache of an area's nodes in the space of its
// [ecs.Owner], from which a game can place the area again when the owner moves.
type LocalNodes struct{ Nodes []mgl32.Vec3 }

// SubAreas is the component in which an owner lists its areas. The system adds
// it and keeps it. To give an area to another owner, change its [ecs.Owner] and
// mark it [ecs.Updated].
type SubAreas struct{ areas []ark.Entity }

// All returns the areas, previews and those marked [ecs.Deleted] included. Do not
// change the slice, nor keep it over a structural change. A nil SubAreas has none.
func (s *SubAreas) All() []ark.Entity {
	if s == nil {
		return nil
	}
	return s.areas
}

// Fault is the component of a preview that could not be applied. It goes when
// the preview is mended.
type Fault struct {
	Reason Reason
	// At is where the fault lies, in world space. It is always finite.
	At mgl32.Vec3
}

// A Reason says what is wrong with a preview.
type Reason uint8

// The reasons for a [Fault].
const (
	noFault      Reason = iota
	TooFewNodes         // Under three.
	NotFinite           // A node is infinite or NaN.
	NoArea              // All nodes lie on one line.
	Crossing            // The outline crosses or touches itself.
	OriginalGone        // What the preview edits is dead, deleted or not an applied area.
)

var reasons = [...]string{
	noFault:      "nothing is wrong",
	TooFewNodes:  "the outline has under three nodes",
	NotFinite:    "a node is not finite",
	NoArea:       "the outline has no area",
	Crossing:     "the outline crosses itself",
	OriginalGone: "the original has gone",
}

// String returns the reason in words.
func (r Reason) String() string {
	if int(r) >= len(reasons) {
		return fmt.Sprintf("reason %d", r)
	}
	return reasons[r]
}
