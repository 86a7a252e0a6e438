package ecs

import ark "github.com/mlange-42/ark/ecs"

// Temp marks a preview: something that a tool shows, and has not yet applied.
type Temp struct {
	// Original is what the preview stands in for, or zero if it is something new.
	Original ark.Entity
	// Delete says that applying the preview deletes the original.
	Delete bool
	// Replace says that the preview will take the original's place, so what it
	// owns stays with it. Otherwise the original lives on, and is updated.
	Replace bool
}

// Hidden marks what should not be drawn, such as the original of a [Temp].
type Hidden struct{}

// Owner names the entity that this one belongs to.
type Owner struct{ Entity ark.Entity }

// Created marks what came into being in this frame.
type Created struct{}

// Updated marks what changed in this frame, so that what derives from it can follow.
type Updated struct{}

// Applied marks what stopped being a preview in this frame.
type Applied struct{}

// Deleted marks what will be destroyed when this frame ends.
type Deleted struct{}
