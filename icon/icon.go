package icon

import (
	"github.com/go-gl/mathgl/mgl32"
	ark "github.com/mlange-42/ark/ecs"
)

// An Icon is both the request given to [Buffer.Add] and the component that
// results. Change it only through a [Buffer].
type Icon struct {
	// Target is what the icon is about, if that is not only its owner.
	Target ark.Entity
	// Location is in world space. The system finds it, unless [CustomLocation] is set.
	Location mgl32.Vec3
	// Value is a number for the renderer to show, such as the 50 of "+50".
	Value    int32
	Kind     Kind
	Priority Priority
	Layer    Layer
	Flags    Flags
}

// A Kind says what an icon means. It indexes [Config.Kinds].
type Kind uint16

// A Priority ranks icons: a cluster shows its highest. Games may use the values between.
type Priority uint8

// Priorities, from lowest to highest.
const (
	Info    Priority = 0
	Warning Priority = 64
	Problem Priority = 128
	Error   Priority = 192
)

// A Layer is a set of icons that cluster together and share their animations.
// It indexes [Config.Layers]; a game numbers its own from 2.
type Layer uint8

const (
	// DefaultLayer holds icons that stay until they are removed.
	DefaultLayer Layer = iota
	// TransactionLayer holds icons such as "+50". Every Add makes a new one,
	// which plays once and removes itself; no Remove reaches it.
	TransactionLayer
)

// Flags adjust an icon.
type Flags uint8

const (
	// NoCluster keeps the icon out of clusters.
	NoCluster Flags = 1 << iota
	// PerTarget gives the owner one icon of this kind for each target. Without
	// it the owner has one in all, and Add changes its target.
	PerTarget
	// AtTarget locates the icon at its target, for as long as that has a location.
	AtTarget
	// CustomLocation keeps the Location given to Add.
	CustomLocation
	// AsTemp asks Add to make the icon an [ecs.Temp], which comes and goes with no animation.
	// If its owner is a preview, its Original is the same icon of the owner's original, if there is one.
	AsTemp
	// AsHidden asks Add to make the icon [ecs.Hidden].
	AsHidden
	// Unplaced is set by the system until it finds a location. Such an icon is not shown.
	Unplaced
)

// A Stage says which animation an icon is playing.
type Stage uint8

// The stages of an icon.
const (
	Steady      Stage = iota
	Appearing         // Ends in Steady.
	Resolving         // Ends in deletion.
	Transacting       // Ends in deletion.
)

// Animation is the state of an icon's animation. What it looks like is up to the renderer.
type Animation struct {
	Elapsed, Duration float32 // In seconds.
	Stage             Stage
}

// Progress goes from 0 to 1 through an animation, and is 1 when there is none.
func (a Animation) Progress() float32 {
	if a.Elapsed >= a.Duration {
		return 1
	}
	return a.Elapsed / a.Duration
}
