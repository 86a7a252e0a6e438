package skeleton

import (
	"errors"
	"fmt"
	"slices"
)

// A Curve is a named number that changes through a clip and moves no joint, such
// as how firmly a hand grips. Its keys are laid out as a [Track]'s, one number to a value.
type Curve struct {
	Name          string
	Interpolation Interpolation
	Times, Values []float32
}

// Sample returns the curve's value at a time. Outside its keys it holds the nearest.
func (c *Curve) Sample(time float64) float32 {
	track := c.track()
	return track.Sample(time)[0]
}

func (c *Curve) track() Track {
	return Track{Channel: MorphWeight, Interpolation: c.Interpolation, Times: c.Times, Values: c.Values}
}

// Curve returns the clip's curve of a name, or nil.
func (c *Clip) Curve(name string) *Curve {
	if i := slices.IndexFunc(c.Curves, func(curve Curve) bool { return curve.Name == name }); i >= 0 {
		return &c.Curves[i]
	}
	return nil
}

// Validate reports a curve that has no name, or keys that cannot be sampled.
func (c *Curve) Validate() error {
	track := c.track()
	err := track.validateKeys()
	if c.Name == "" {
		err = errors.New("it needs a name")
	}
	if err != nil {
		return fmt.Errorf("curve %.100q: %w", c.Name, err)
	}
	return nil
}

func (c *Clip) validateCurves() error {
	seen := make(map[string]bool, len(c.Curves))
	for i := range c.Curves {
		curve := &c.Curves[i]
		if err := curve.Validate(); err != nil {
			return err
		}
		if seen[curve.Name] {
			return fmt.Errorf("curve %.100q: there are two of that name", curve.Name)
		}
		seen[curve.Name] = true
	}
	return nil
}
