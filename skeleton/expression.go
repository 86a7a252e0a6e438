package skeleton

import (
	"errors"
	"fmt"

	"github.com/sinew/sinew/internal/names"
)

// An Expression is a named mix of morphs, as a VRM has. Those with the names of VRM 1.0's
// presets belong to three groups, which other expressions may override:
//
//	mouth  aa ih ou ee oh
//	blink  blink blinkLeft blinkRight
//	gaze   lookUp lookDown lookLeft lookRight
type Expression struct {
	Name   string
	Binds  []MorphBind
	Binary bool // Its weight counts as 1 above 0.5, and otherwise as 0.

	// Mouth, Blink and Gaze say what it does to each group while it shows.
	Mouth, Blink, Gaze ExpressionOverride
}

// A MorphBind is what an expression of weight 1 adds to one morph's weight.
type MorphBind struct {
	Morph  int // Index in Skeleton.Morphs.
	Weight float32
}

// An ExpressionOverride says what an expression does to a group of others.
type ExpressionOverride uint8

// The overrides of VRM 1.0.
const (
	ExpressionOverrideNone  ExpressionOverride = iota
	ExpressionOverrideBlock                    // At any weight, it silences them.
	ExpressionOverrideBlend                    // They fade as its weight rises. A binary one is silenced.
)

// Expression returns the index of the expression with a name. A miss names the nearest.
func (r *Rigging) Expression(name string) (int, error) {
	all := make([]string, len(r.Expressions))
	for i := range r.Expressions {
		if all[i] = r.Expressions[i].Name; all[i] == name {
			return i, nil
		}
	}
	return -1, names.Missing("expression", name, all)
}

// Express turns weights of expressions into weights of morphs, which it adds to morphs. That has one for each of
// [Skeleton.Morphs]. Weights has one for each of Expressions, clamped to 0 to 1; any that it lacks are 0.
func (r *Rigging) Express(morphs, weights []float32) {
	expressions := r.Expressions[:min(len(weights), len(r.Expressions))]
	var overridden [noGroup + 1]float32
	for i := range expressions {
		e := &expressions[i]
		weight := e.shown(weights[i])
		if weight == 0 {
			continue
		}
		own := e.group()
		for group, override := range [...]ExpressionOverride{e.Mouth, e.Blink, e.Gaze} {
			if group != own {
				overridden[group] += [...]float32{0, 1, weight}[override]
			}
		}
	}
	for i := range expressions {
		e := &expressions[i]
		weight := e.shown(weights[i])
		if weight == 0 {
			continue
		}
		amount := min(overridden[e.group()], 1)
		if e.Binary && amount > 0 {
			continue
		}
		for _, bind := range e.Binds {
			morphs[bind.Morph] += bind.Weight * weight * (1 - amount)
		}
	}
}

func (e *Expression) shown(weight float32) float32 {
	switch {
	case e.Binary && weight > 0.5:
		return 1
	case e.Binary || !(weight > 0):
		return 0
	}
	return min(weight, 1)
}

const (
	mouthGroup = iota
	blinkGroup
	gazeGroup
	noGroup
)

func (e *Expression) group() int {
	switch e.Name {
	case "aa", "ih", "ou", "ee", "oh":
		return mouthGroup
	case "blink", "blinkLeft", "blinkRight":
		return blinkGroup
	case "lookUp", "lookDown", "lookLeft", "lookRight":
		return gazeGroup
	}
	return noGroup
}

func (e *Expression) validate(s *Skeleton) error {
	if max(e.Mouth, e.Blink, e.Gaze) > ExpressionOverrideBlend {
		return errors.New("an override is unknown")
	}
	for _, bind := range e.Binds {
		if !within(bind.Morph, s.Morphs) {
			return fmt.Errorf("there is no morph %d", bind.Morph)
		}
		if !finite(bind.Weight * bind.Weight) {
			return errors.New("a weight is not finite, or is far too large")
		}
	}
	return nil
}
