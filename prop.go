package sinew

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/mix"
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
	if !c.Alive() {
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

// setVariant also gives each form of the clip that form of the variant.
func (c *Clip) setVariant(prop PropID, variant *Clip) error {
	if c.variants == nil {
		c.variants = map[PropID]*Clip{}
	}
	c.variants[prop] = variant
	for _, form := range c.forms {
		var same *Clip
		if variant != nil {
			var err error
			same, err = variant.inForm(form.after(variant.form))
			if err != nil {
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
	if prop != NoProp && c.Alive() && c.variants[prop].Alive() {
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
	var r request
	if h.find("SetProp") == nil {
		return
	}
	err := r.gather(options, fadeOptions)
	if err == nil {
		err = h.setProp(prop, &r.Request)
	}
	h.service.report("SetProp", err)
}

func (h Character) setProp(prop PropID, r *mix.Request) error {
	if err := h.service.checkProp(prop); err != nil || h.lookUp().extra().prop == prop {
		return err
	}
	model, err := h.spawnProp(prop)
	if err != nil {
		return err
	}
	c := h.lookUp() // Spawning may have moved it.
	if c.extras.propModel.Alive() {
		c.extras.propModel.Remove()
	}
	c.extras.prop, c.extras.propModel = prop, model
	c.pace.Wake()
	c.passTimeScaleOn()
	m := c.mixer()
	if r.Inertial {
		r.Layer = mix.AnyLayer
		c.inertialize(&m, r)
	}
	for layer := range Corrective + 1 {
		r.Layer = uint8(layer)
		m.ShowVariants(r, func(id mix.ClipID) mix.ClipID { return c.variant(c.rig.clips.byID[id]).id })
	}
	c.keep(&m)
	return nil
}

// spawnProp returns the prop's model, attached to the character, or the zero Character if it has none.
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
	spawned, err := h.service.Spawn(model.rig)
	spawned.Attach(h, joint, model.offset)
	if c := spawned.lookUp(); c != nil {
		c.hide(h.lookUp().status&unseen, true)
	}
	return spawned, err
}

// Prop returns the character's prop, and the character that is its model, which is stale if it has none.
func (h Character) Prop() (PropID, Character) {
	if c := h.find("Prop"); c != nil && c.extras != nil {
		return c.extras.prop, c.extras.propModel
	}
	return NoProp, Character{}
}
