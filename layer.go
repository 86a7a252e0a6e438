package sinew

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// A Layer is a place where clips play. Layers apply in rising order: [Body],
// then those that a rig adds, then [Face], then [Corrective].
type Layer uint8

// The layers that every rig has, named "body", "face" and "corrective".
const (
	Body       Layer = 0
	Face       Layer = 30
	Corrective Layer = 31
)

// A LayerMode says what a layer does to those below it; see [skeleton.Layer].
type LayerMode uint8

// The modes of a layer.
const (
	Override LayerMode = iota // It replaces the channels that its clips key. This is the default.
	Additive                  // It adds its clips' difference from their [Reference].
	// ModelSpace is Override, but the branch that its mask starts at keeps the rotation in model
	// space that its clips give it. So the upper body keeps its aim, whatever the hips do. A rig can have 4 such layers.
	ModelSpace
)

type layerInfo struct {
	name string // Empty for a layer that was not added.
	mode LayerMode
}

func (r *Rig) checkLayer(layer Layer) error {
	if !r.alive() {
		return errStaleRig
	}
	if layer > Corrective || r.layers[layer].name == "" {
		return fmt.Errorf("the rig has no layer %d", layer)
	}
	return nil
}

func (r *Rig) checkMode(layer Layer, mode LayerMode) error {
	others := 0
	for other, info := range r.layers {
		if Layer(other) != layer && info.mode == ModelSpace {
			others++
		}
	}
	switch {
	case mode > ModelSpace:
		return fmt.Errorf("there is no mode %d", mode)
	case mode == ModelSpace && others == frame.MostModelSpaceLayers:
		return fmt.Errorf("the rig has %d layers in model space, which is the limit", others)
	}
	return nil
}

// AddLayer adds a layer above the ones added before. A rig can add 29.
func (r *Rig) AddLayer(name string, mode LayerMode) (Layer, error) {
	if !r.alive() {
		return 0, fmt.Errorf("sinew: AddLayer: %w", errStaleRig)
	}
	free := slices.IndexFunc(r.layers[:], func(l layerInfo) bool { return l.name == "" })
	switch {
	case free < 0:
		return 0, fmt.Errorf("sinew: AddLayer %q: the rig has %d layers, which is the limit", name, len(r.layers))
	case name == "" || slices.ContainsFunc(r.layers[:], func(l layerInfo) bool { return l.name == name }):
		return 0, fmt.Errorf("sinew: AddLayer %q: a layer needs a name of its own", name)
	}
	if err := r.checkMode(Layer(free), mode); err != nil {
		return 0, fmt.Errorf("sinew: AddLayer %q: %w", name, err)
	}
	r.layers[free] = layerInfo{name, mode}
	return Layer(free), nil
}

// Layer returns the layer with a name.
func (r *Rig) Layer(name string) (Layer, error) {
	if !r.alive() {
		return 0, errStaleRig
	}
	var all []string
	for layer, info := range r.layers {
		if info.name == name && name != "" {
			return Layer(layer), nil
		}
		all = append(all, info.name)
	}
	return 0, names.Missing("layer", name, all)
}

// SetLayerMode changes what a layer does, for every character of the rig.
func (r *Rig) SetLayerMode(layer Layer, mode LayerMode) error {
	if err := r.checkLayer(layer); err != nil {
		return fmt.Errorf("sinew: SetLayerMode: %w", err)
	}
	if err := r.checkMode(layer, mode); err != nil {
		return fmt.Errorf("sinew: SetLayerMode: %w", err)
	}
	if r.layers[layer].mode != mode {
		r.layers[layer].mode = mode
		for _, h := range r.members() {
			h.lookUp().mark(poseChanged)
		}
	}
	return nil
}

// Branch returns a mask of a joint and all below it, or an empty one if there is no such joint.
func (r *Rig) Branch(joint int) skeleton.Mask {
	if r.checkJoint(joint) != nil {
		return skeleton.Mask{}
	}
	s := r.Model().Skeleton
	return s.NewMask().SetBranch(s, joint, 1)
}

// A layerState is one character's weight and mask for a layer.
type layerState struct {
	layer               Layer
	weight              float32
	mask, publishedMask *shared
}

func (c *character) layerState(layer Layer) layerState {
	if c.extras != nil {
		for _, state := range c.extras.layers {
			if state.layer == layer {
				return state
			}
		}
	}
	return layerState{layer: layer, weight: 1}
}

func (c *character) editLayer(layer Layer) *layerState {
	e := c.extra()
	c.mark(poseChanged)
	at := slices.IndexFunc(e.layers, func(state layerState) bool { return state.layer == layer })
	if at < 0 {
		at, e.layers = len(e.layers), append(e.layers, layerState{layer: layer, weight: 1})
	}
	return &e.layers[at]
}

// SetLayerWeight sets how much of a layer shows, from 0 to 1, which is the default.
func (h Character) SetLayerWeight(layer Layer, weight float32) {
	if c := h.find("SetLayerWeight"); c != nil {
		h.service.report("SetLayerWeight", c.setLayerWeight(layer, weight))
	}
}

func (c *character) setLayerWeight(layer Layer, weight float32) error {
	if err := c.rig.checkLayer(layer); err != nil {
		return err
	}
	if err := checkShare("the weight", weight); err != nil {
		return err
	}
	if c.layerState(layer).weight != weight {
		c.editLayer(layer).weight = weight
	}
	return nil
}

func checkShare(name string, share float32) error {
	if !(share >= 0 && share <= 1) {
		return fmt.Errorf("%s is %v, but must be from 0 to 1", name, share)
	}
	return nil
}

// SetMask weights a layer joint by joint; see [Rig.Branch]. Nil takes the mask
// away. It is copied, and characters whose masks are equal share the copy.
func (h Character) SetMask(layer Layer, mask skeleton.Mask) {
	if c := h.find("SetMask"); c != nil {
		h.service.report("SetMask", c.setMask(layer, mask))
	}
}

func (c *character) setMask(layer Layer, mask skeleton.Mask) error {
	if err := c.rig.checkLayer(layer); err != nil {
		return err
	}
	stored, err := c.rig.storeMask(mask)
	if err == nil && stored != c.layerState(layer).mask {
		assign(&c.editLayer(layer).mask, stored)
	}
	return err
}

func (r *Rig) storeMask(mask skeleton.Mask) (*shared, error) {
	if mask == nil {
		return nil, nil
	}
	if len(mask) != int(r.tables.Joints) {
		return nil, fmt.Errorf("the mask has %d weights, and the rig %d joints", len(mask), r.tables.Joints)
	}
	if known := r.masks.byKey[string(frame.Cast[byte](mask))]; known != nil {
		return known, nil
	}
	for _, weight := range mask {
		if err := checkShare("a weight of the mask", weight); err != nil {
			return nil, err
		}
	}
	return r.masks.add(maskContent(slices.Clone(mask)))
}

func maskContent(mask skeleton.Mask) (content, []mgl32.Vec4) {
	return content{key: string(frame.Cast[byte](mask)), mask: mask}, frame.MaskData(mask)
}

// carryMask returns a mask for another skeleton, which back matches to the mask's own.
func carryMask(mask skeleton.Mask, s *skeleton.Skeleton, back skeleton.Match) (content, []mgl32.Vec4) {
	return maskContent(fillMask(s, func(joint int) (float32, bool) { return mask[max(0, back.Joints[joint])], back.Joints[joint] >= 0 }))
}

// fillMask returns a mask in which each joint that is given no weight has its parent's.
func fillMask(s *skeleton.Skeleton, given func(joint int) (float32, bool)) skeleton.Mask {
	mask := s.NewMask()
	for j, joint := range s.Joints {
		weight, found := given(j)
		if !found {
			weight = inherited(mask, joint.Parent)
		}
		mask[j] = weight
	}
	return mask
}

// inherited returns a parent's weight, or 0 for none.
func inherited(mask skeleton.Mask, parent int) float32 {
	if parent < 0 {
		return 0
	}
	return mask[parent]
}
