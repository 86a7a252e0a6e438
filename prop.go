package sinew

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A PropID stands for something that a character carries; see [Service.PropID].
type PropID uint16

// NoProp is the prop of a character that carries nothing. Its name is empty.
const NoProp PropID = 0

// PropID returns the ID of a name. IDs count up from 1, and a name keeps its ID for as long as the service lives.
func (s *Service) PropID(name string) PropID {
	id := slices.Index(s.props, name) + 1
	switch {
	case id > 0 || name == "":
	case len(s.props) == math.MaxUint16:
		s.report("PropID", fmt.Errorf("there are %d props already, which is the limit", len(s.props)))
	default:
		s.props = append(s.props, name)
		id = len(s.props)
	}
	return PropID(id)
}

func (s *Service) checkProp(prop PropID) error {
	if int(prop) > len(s.props) {
		return fmt.Errorf("prop %d did not come from PropID", prop)
	}
	return nil
}

// SetVariant makes characters that carry a prop show another clip whenever they
// play this one, such as a walk with an umbrella. Nil takes the variant away.
// It applies to plays that start, and props that change, from now on.
func (c *Clip) SetVariant(prop PropID, variant *Clip) error {
	if !c.alive() {
		return fmt.Errorf("sinew: SetVariant: %w", errStaleClip)
	}
	err := c.rig.service.checkProp(prop)
	if err == nil && variant != nil {
		err = c.rig.checkClip(variant)
	}
	if err == nil {
		err = c.setVariant(prop, variant)
	}
	if err != nil {
		return fmt.Errorf("sinew: SetVariant: %w", err)
	}
	return nil
}

// setVariant also gives each in-place form of the clip that form of the variant.
func (c *Clip) setVariant(prop PropID, variant *Clip) error {
	if c.variants == nil {
		c.variants = map[PropID]*Clip{}
	}
	c.variants[prop] = variant
	for _, form := range c.rig.formsOf(c) {
		var same *Clip
		if variant != nil {
			var err error
			if same, err = variant.form(form.cut); err != nil {
				return err
			}
		}
		if err := form.setVariant(prop, same); err != nil {
			return err
		}
	}
	return nil
}

// Variant returns the clip that is shown for this one with a prop, which is itself if it has no variant.
func (c *Clip) Variant(prop PropID) *Clip {
	if prop != NoProp && c.alive() && c.variants[prop].alive() {
		return c.variants[prop]
	}
	return c
}

func (c *character) variant(clip *Clip) *Clip {
	if c.extras == nil {
		return clip
	}
	return clip.Variant(c.extras.prop)
}

type propModel struct {
	rig    *Rig
	joint  string
	offset mgl32.Mat4
}

// SetPropModel gives a prop a model of its own, rigid or skinned. From now on,
// [Character.SetProp] spawns it and attaches it to a joint. Nil takes the model away.
func (r *Rig) SetPropModel(prop PropID, model *Rig, joint int, offset mgl32.Mat4) error {
	err := r.checkJoint(joint)
	switch {
	case err != nil:
	case model != nil && model.service != r.service:
		err = fmt.Errorf("the prop's rig: %w", ErrStale)
	case !finite(offset[:]):
		err = errNotFinite
	case prop == NoProp:
		err = errors.New("NoProp cannot have a model")
	default:
		err = r.service.checkProp(prop)
	}
	if err != nil {
		return fmt.Errorf("sinew: SetPropModel: %w", err)
	}
	r.props[prop] = propModel{model, r.jointNames()[joint], offset}
	return nil
}

// SetProp gives the character a prop, or [NoProp]. Clips that have a variant
// for it change over and keep their phase. It takes the fades as options.
func (h Character) SetProp(prop PropID, options ...Option) {
	var o settings
	if h.find("SetProp") == nil {
		return
	}
	err := o.gather(options, fadeOptions)
	if err == nil {
		err = h.setProp(prop, &o)
	}
	h.service.report("SetProp", err)
}

func (h Character) setProp(prop PropID, o *settings) error {
	s := h.service
	if err := s.checkProp(prop); err != nil || h.find("").extra().prop == prop {
		return err
	}
	held, err := h.spawnProp(prop)
	if err != nil {
		return err
	}
	c := h.find("") // Spawning may have moved it.
	if c.extras.held.Alive() {
		c.extras.held.Remove()
	}
	c.extras.prop, c.extras.held = prop, held
	for o.layer = Body; o.layer <= Corrective; o.layer++ {
		c.changeVariants(o)
	}
	return nil
}

func (h Character) spawnProp(prop PropID) (Character, error) {
	rig := h.Rig()
	model := rig.props[prop]
	if model.rig == nil || model.rig.service == nil {
		return Character{}, nil
	}
	joint, err := rig.Joint(model.joint)
	if err != nil {
		return Character{}, err
	}
	held, err := h.service.Spawn(model.rig)
	held.Attach(h, joint, model.offset)
	return held, err
}

// changeVariants makes one layer show the variants for the character's prop.
func (c *character) changeVariants(o *settings) {
	clips, clock := c.rig.clips, c.rig.service.tables.Clock
	outdated := func(p play) bool {
		return p.layer == o.layer && !p.fading() && c.variant(clips[p.clip]).index != p.shown
	}
	if !slices.ContainsFunc(c.plays, outdated) {
		return
	}
	for _, p := range slices.Clone(c.plays) {
		if outdated(p) {
			c.await(c.variant(clips[p.clip]), o)
		}
	}
	if o.fade > 0 {
		c.fadeOut(o)
	}
	for i := range c.plays {
		if p := &c.plays[i]; outdated(*p) {
			c.pin(p, -1)
			p.shown = c.variant(clips[p.clip]).index
			c.pin(p, 1)
			p.start(p.cycle(clock), clock, clips[p.shown].duration)
		}
	}
	c.touch(changed)
}

// Prop returns the character's prop, and the character that is its model, which is stale if it has none.
func (h Character) Prop() (PropID, Character) {
	if c := h.find("Prop"); c != nil && c.extras != nil {
		return c.extras.prop, c.extras.held
	}
	return NoProp, Character{}
}
