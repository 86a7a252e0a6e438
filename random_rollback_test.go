package sinew_test

import (
	"errors"
	"slices"

	"github.com/sinew/sinew"
)

// rollBack sends some citizens off at random, loads them back, and checks that the same steps give the same bits twice.
// The city's account takes no notice, so all its other checks hold the loaded characters to it.
func (c *city) rollBack() {
	for _, z := range c.citizens() {
		if c.IntN(4) > 0 {
			continue
		}
		var saved sinew.Checkpoint
		save, before := z.Save, z.Joints(nil, nil)
		if z.animator != nil {
			save = z.animator.Save
		}
		err := save(&saved)
		steps := func() {
			for _, dt := range []float64{0.05, 0.11} {
				if z.animator != nil {
					err = errors.Join(err, z.animator.Update(dt))
				}
				if z.stack != nil {
					err = errors.Join(err, z.stack.Update(dt))
				}
				err = errors.Join(err, z.Step(dt))
			}
		}
		load := func() {
			if err = errors.Join(err, z.Load(&saved)); !slices.Equal(z.Joints(nil, nil), before) {
				c.Fatalf("a load at rate %d does not give the saved pose; the errors: %v", z.rate, err)
			}
		}
		steps()
		want := z.Joints(nil, nil)
		z.Stop(sinew.On(pick(c.random, cityLayers)), sinew.Fade(0.3))
		z.SetMask(pick(c.random, cityLayers), nil)
		z.Stop(sinew.On(sinew.Face), sinew.Inertialize(0.4))
		z.SetTimeScale(float64(c.IntN(3)))
		z.SetShape(nil)
		z.SetProp(sinew.PropID(c.IntN(2)))
		z.SetRate(c.IntN(3))
		z.SetVisible(c.IntN(2) == 0)
		z.ClearOverrides()
		steps()
		load()
		steps()
		if !slices.Equal(z.Joints(nil, nil), want) {
			c.Fatalf("at rate %d, the same steps give another pose after a load", z.rate)
		}
		if load(); err != nil {
			c.Fatal(err)
		}
	}
}
