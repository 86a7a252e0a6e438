package icon

import ark "github.com/mlange-42/ark/ecs"

// Config is the singleton that describes a game's icons. Add it to the world
// with ark.AddResource; it may be changed between frames.
type Config struct {
	// Kinds has a template for each [Kind].
	Kinds []Template
	// Layers has a style for each [Layer]. One left out has no animations and no clusters.
	Layers []Style
}

// A Template is what all icons of one kind start from.
type Template struct {
	// Lift raises the icon above the location found for it, in metres.
	Lift float32
	// Flags are added to those given to Add.
	Flags Flags
	// Init, if set, is called for each new icon and may give it the game's own
	// components, such as a sprite.
	Init func(icon ark.Entity)
}

// A Style is what the icons of one layer share.
type Style struct {
	// Appear and Resolve are the animations' durations in seconds, or 0 for none.
	// A transaction lasts for Appear, and for one frame at least.
	Appear, Resolve float32
	// ClusterRadius is how near on screen icons must be to merge, in pixels. 0 means never.
	ClusterRadius float32
}

func (c *Config) style(layer Layer) Style {
	if int(layer) >= len(c.Layers) {
		return Style{}
	}
	return c.Layers[layer]
}
