package animator

import "github.com/sinew/sinew/internal/claim"

// Handle is the old name of [ParameterID].
type Handle = ParameterID

// Claim is being replaced by package claim.
func (a *Animator) Claim() bool { return claim.Take(a) }

// Claim is being replaced by package claim.
func (s *Stack) Claim() bool { return claim.Take(s) }
