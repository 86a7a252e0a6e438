package bridge

// Matches reports whether the graph of an *animator.Animator matches motion. Package animator sets it.
var Matches func(animator any) bool
