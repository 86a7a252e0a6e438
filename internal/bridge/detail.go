package bridge

import "github.com/sinew/sinew/internal/pace"

// A Detail is what a character's level of detail asks of its animator and stacks, by the views of the coming frame.
type Detail struct {
	Version
	Unconstrained bool
	Idle          uint8   // The frames between the coming one and the next that poses it.
	ViewHeight    float32 // As frame.Views.HeightAt gives it.
}

// PaceOf returns the state of an *animator.Animator, which it keeps for life. Package animator sets it.
var PaceOf func(animator any) *pace.State

// AnimatorBytes is the size of the memory that an animator starts, with its first layer. Package animator sets it.
var AnimatorBytes uintptr
