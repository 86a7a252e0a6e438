// Package worldreset lets systems outlive ark's World.Reset, which removes every
// entity and observer, tells nobody, and then hands out the same entities again.
package worldreset

import ark "github.com/mlange-42/ark/ecs"

// probe is the last of ark's custom event types, which a game would be given as its 249th.
const probe ark.EventType = 248

// A Watch notices a reset by an observer that no longer answers. A resource
// would serve too, but would turn up in the game's saved worlds.
type Watch struct {
	world    *ark.World
	observe  func()
	answered bool
}

// NewWatch calls observe, which registers a system's observers: now, and again after each reset.
func NewWatch(world *ark.World, observe func()) *Watch {
	w := &Watch{world: world, observe: observe}
	w.register()
	return w
}

func (w *Watch) register() {
	ark.Observe(probe).Do(func(ark.Entity) { w.answered = true }).Register(w.world)
	w.observe()
}

// Happened reports whether the world has been reset since the last call.
// The caller must have the world to itself.
func (w *Watch) Happened() bool {
	w.answered = false
	w.world.Event(probe).Emit(ark.Entity{})
	if w.answered {
		return false
	}
	w.register()
	return true
}
