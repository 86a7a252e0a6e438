package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinew/sinew/skeleton"
)

// riggingInfo is what `bake info` says of a model's rigging. A model with none has no key of it.
type riggingInfo struct {
	SpringJoints int      `json:"springJoints,omitempty"`
	SpringChains int      `json:"springChains,omitempty"`
	Colliders    int      `json:"colliders,omitempty"`
	Constraints  int      `json:"constraints,omitempty"`
	Expressions  []string `json:"expressions,omitempty"` // Those that it has, or that its clips may key.
	LookAt       string   `json:"lookAt,omitempty"`
}

func describeRigging(r *skeleton.Rigging) riggingInfo {
	info := riggingInfo{Constraints: len(r.Constraints), Expressions: slices.Sorted(maps.Keys(r.ExpressionJoints))}
	if r.Springs != nil {
		info.SpringChains, info.Colliders = len(r.Springs.Chains), len(r.Springs.Colliders)
		for _, chain := range r.Springs.Chains {
			info.SpringJoints += len(chain.Swinging())
		}
	}
	for _, e := range r.Expressions {
		info.Expressions = append(info.Expressions, e.Name)
	}
	switch {
	case r.GazeJoint != nil:
		info.LookAt = "keys"
	case r.LookAt == nil:
	case max(r.LookAt.LeftEye, r.LookAt.RightEye) >= 0:
		info.LookAt = "bones"
	default:
		info.LookAt = "expressions"
	}
	return info
}

func (r *riggingInfo) springs() string {
	return fmt.Sprintf("%s in %s, and %s", count(r.SpringJoints, "joint"), count(r.SpringChains, "chain"), count(r.Colliders, "collider"))
}

func (r *riggingInfo) print(w *console) {
	if r.SpringChains+r.Colliders > 0 {
		w.printf("\nSprings: %s\n", r.springs())
	}
	if r.Constraints > 0 {
		w.printf("\nJoint constraints: %d\n", r.Constraints)
	}
	if len(r.Expressions) > 0 {
		w.printf("\nExpressions: %s\n", strings.Join(r.Expressions, ", "))
	}
	if r.LookAt != "" {
		w.printf("\nLook-at: by %s\n", r.LookAt)
	}
}
