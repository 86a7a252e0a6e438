package skeleton

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

var (
	errNilModel = errors.New("the model is nil")
	errNilPose  = errors.New("the pose is nil")
)

// Validate returns the first fault in the model, naming its place, or nil.
// Nothing in Sinew panics on a model that passes.
func (m *Model) Validate() error {
	if m == nil {
		return errNilModel
	}
	if err := m.Skeleton.Validate(); err != nil {
		return err
	}
	if err := validateLevels(m.Levels); err != nil {
		return err
	}
	checked := map[*Primitive]int{}
	for i, mesh := range m.Meshes {
		if mesh == nil {
			return fmt.Errorf("mesh %d is nil", i)
		}
		if err := mesh.validate(m.Skeleton, checked); err != nil {
			return fmt.Errorf("mesh %d %q: %w", i, mesh.Name, err)
		}
	}
	for i, clip := range m.Clips {
		if clip == nil || clip.Skeleton != m.Skeleton {
			return fmt.Errorf("clip %d is not on the model's skeleton", i)
		}
		if err := clip.validate(); err != nil {
			return fmt.Errorf("clip %d %q: %w", i, clip.Name, err)
		}
	}
	return m.validate(m.Skeleton)
}

// Validate returns the first fault in the skeleton, or nil.
func (s *Skeleton) Validate() error {
	switch {
	case s == nil || len(s.Joints) == 0:
		return errors.New("there is no skeleton, or it has no joints")
	case len(s.Joints) > MaxJoints:
		return fmt.Errorf("the skeleton has %d joints, and the limit is %d", len(s.Joints), MaxJoints)
	}
	for j, joint := range s.Joints {
		if joint.Parent < -1 || joint.Parent >= j {
			return fmt.Errorf("joint %d %q: its parent is %d, but must be -1 or an earlier joint", j, joint.Name, joint.Parent)
		}
		if err := joint.Rest.Validate(); err != nil {
			return fmt.Errorf("joint %d %q: %w", j, joint.Name, err)
		}
	}
	for i, morph := range s.Morphs {
		switch {
		case !within(morph.Joint, s.Joints):
			return fmt.Errorf("morph %d %q: there is no joint %d", i, morph.Name, morph.Joint)
		case !finite(morph.Rest):
			return fmt.Errorf("morph %d %q: its weight is not finite", i, morph.Name)
		}
	}
	return nil
}

// Validate returns the first fault in the pose's model, or in the lengths of its slices, or nil.
func (p *Pose) Validate() error {
	if p == nil {
		return errNilPose
	}
	if err := p.model.Validate(); err != nil {
		return fmt.Errorf("the pose's model: %w", err)
	}
	return p.validateLengths()
}

func (p *Pose) validateLengths() error {
	if p == nil {
		return errNilPose
	}
	if p.model == nil {
		return errors.New("the pose has no model; make it with NewPose")
	}
	if s := p.model.Skeleton; len(p.Locals) != len(s.Joints) || len(p.Matrices) != len(s.Joints) || len(p.Weights) != len(s.Morphs) {
		return fmt.Errorf("the pose does not have its model's %d joints and %d morphs, but %d locals, %d matrices and %d weights",
			len(s.Joints), len(s.Morphs), len(p.Locals), len(p.Matrices), len(p.Weights))
	}
	return nil
}

// Validate reports a number that is not finite, or a rotation with no length.
func (t Transform) Validate() error {
	rotation := fromQuat(t.Rotation)
	if !finite(t.Translation[:]...) || !finite(t.Scale[:]...) || !finite(rotation.LenSqr()) {
		return errors.New("the transform holds a number that is not finite")
	}
	if rotation.LenSqr() < 1e-30 {
		return errors.New("the rotation is all zeros; no rotation is x, y, z = 0 and w = 1")
	}
	return nil
}

// Validate returns the first fault in the clip or its skeleton, or nil.
func (c *Clip) Validate() error {
	if c == nil {
		return errors.New("the clip is nil")
	}
	err := c.Skeleton.Validate()
	if err == nil {
		err = c.validate()
	}
	if err != nil {
		return fmt.Errorf("clip %q: %w", c.Name, err)
	}
	return nil
}

func (c *Clip) validate() error {
	if c.Duration < 0 || !finite(float32(c.Duration)) {
		return fmt.Errorf("its duration is %v, but must be finite and not negative", c.Duration)
	}
	seen := make(map[[2]int]bool, len(c.Tracks))
	for i := range c.Tracks {
		track := &c.Tracks[i]
		err := track.validate(c.Skeleton)
		key := [2]int{track.Target, int(track.Channel)}
		if err == nil && seen[key] {
			err = errors.New("an earlier track has the same target and channel")
		}
		if err != nil {
			return fmt.Errorf("track %d (%v of %d): %w", i, track.Channel, track.Target, err)
		}
		seen[key] = true
	}
	for _, event := range c.Events {
		if !(event.Time >= 0 && float32(event.Time) <= float32(c.Duration)) {
			return fmt.Errorf("event %q is at %v s, outside the clip's %v s", event.Name, event.Time, c.Duration)
		}
		if !(event.Length >= 0 && float32(event.Time+event.Length) <= float32(c.Duration)) {
			return fmt.Errorf("event %q at %v s has a length of %v s, which does not fit the clip's %v s", event.Name, event.Time, event.Length, c.Duration)
		}
		if math.IsNaN(event.Number) || math.IsInf(event.Number, 0) {
			return fmt.Errorf("event %q has the number %v, which is not finite", event.Name, event.Number)
		}
	}
	return c.validateCurves()
}

func (t *Track) validate(s *Skeleton) error {
	switch {
	case t.Channel == MorphWeight && !within(t.Target, s.Morphs):
		return errors.New("there is no such morph")
	case t.Channel < MorphWeight && !within(t.Target, s.Joints):
		return errors.New("there is no such joint")
	}
	return t.validateKeys()
}

func (t *Track) validateKeys() error {
	switch {
	case t.Channel > MorphWeight || t.Interpolation > CubicSpline:
		return errors.New("its channel or interpolation is unknown")
	case len(t.Times) == 0:
		return errors.New("it has no keys")
	}
	want := len(t.Times) * t.Channel.Width()
	if t.Interpolation == CubicSpline {
		want *= 3
	}
	if len(t.Values) != want {
		return fmt.Errorf("its %d keys need %d values, but there are %d", len(t.Times), want, len(t.Values))
	}
	if !finite(t.Times...) || !finite(t.Values...) {
		return errors.New("a key is not finite (NaN or infinity)")
	}
	for key := 1; key < len(t.Times); key++ {
		if t.Times[key] < t.Times[key-1] {
			return fmt.Errorf("key %d at %v s is earlier than the key before it", key, t.Times[key])
		}
	}
	return nil
}

// validate remembers in checked how many skin joints each primitive needs, since many meshes may share one.
func (m *Mesh) validate(s *Skeleton, checked map[*Primitive]int) error {
	if !within(m.Joint, s.Joints) {
		return fmt.Errorf("there is no joint %d to carry it", m.Joint)
	}
	for _, morph := range m.Morphs {
		if !within(morph, s.Morphs) {
			return fmt.Errorf("there is no morph %d", morph)
		}
	}
	if !(m.DualQuaternions >= 0 && m.DualQuaternions <= 1) {
		return fmt.Errorf("its share of dual quaternions is %v, but must be from 0 to 1", m.DualQuaternions)
	}
	if err := m.Skin.validate(s); err != nil {
		return err
	}
	if err := m.validatePrimitives(m.Primitives, checked); err != nil {
		return err
	}
	for i, level := range m.Levels {
		if err := m.validatePrimitives(level, checked); err != nil {
			return fmt.Errorf("level %d: %w", i, err)
		}
	}
	return nil
}

func (m *Mesh) validatePrimitives(primitives []*Primitive, checked map[*Primitive]int) error {
	for i, p := range primitives {
		needs, done := checked[p]
		if !done {
			var err error
			if needs, err = p.validate(); err != nil {
				return fmt.Errorf("primitive %d: %w", i, err)
			}
			checked[p] = needs
		}
		switch {
		case len(p.Targets) != len(m.Morphs):
			return fmt.Errorf("primitive %d has %d morph targets, and the mesh %d morphs", i, len(p.Targets), len(m.Morphs))
		case m.Skin != nil && p.Influences == 0:
			return fmt.Errorf("primitive %d has no joints and weights, but the mesh has a skin", i)
		case m.Skin != nil && needs > len(m.Skin.Joints):
			return fmt.Errorf("primitive %d uses joint %d of a skin with %d joints", i, needs-1, len(m.Skin.Joints))
		}
	}
	return nil
}

func (k *Skin) validate(s *Skeleton) error {
	if k == nil {
		return nil
	}
	if len(k.InverseBinds) != len(k.Joints) {
		return fmt.Errorf("its skin has %d joints and %d inverse binds", len(k.Joints), len(k.InverseBinds))
	}
	for i, joint := range k.Joints {
		if !within(joint, s.Joints) {
			return fmt.Errorf("its skin names joint %d, which does not exist", joint)
		}
		if !finite(k.InverseBinds[i][:]...) {
			return fmt.Errorf("inverse bind %d is not finite", i)
		}
	}
	return nil
}

// validate returns how many joints a skin needs for this primitive.
func (p *Primitive) validate() (joints int, err error) {
	if p == nil {
		return 0, errors.New("it is nil")
	}
	count := len(p.Positions)
	err = errors.Join(attribute("positions", p.Positions, count), attribute("normals", p.Normals, count),
		attribute("tangents", p.Tangents, count), attribute("UVs", p.UVs, count), attribute("colours", p.Colors, count))
	if err != nil {
		return 0, err
	}
	for i, target := range p.Targets {
		err = errors.Join(attribute("positions", target.Positions, count), attribute("normals", target.Normals, count),
			attribute("tangents", target.Tangents, count))
		if err != nil {
			return 0, fmt.Errorf("morph target %d: %w", i, err)
		}
	}
	if len(p.Indices)%3 != 0 {
		return 0, fmt.Errorf("its %d indices are not whole triangles", len(p.Indices))
	}
	for _, index := range p.Indices {
		if int64(index) >= int64(count) {
			return 0, fmt.Errorf("index %d is past its %d vertices", index, count)
		}
	}
	if err := p.Material.validate(); err != nil {
		return 0, fmt.Errorf("material %q: %w", p.Material.Name, err)
	}
	return p.validateInfluences()
}

func (p *Primitive) validateInfluences() (joints int, err error) {
	want := len(p.Positions) * p.Influences
	if p.Influences < 0 || p.Influences > math.MaxUint16 || len(p.Joints) != want || len(p.Weights) != want {
		return 0, fmt.Errorf("%d influences for each vertex need %d joints and weights, but there are %d and %d",
			p.Influences, want, len(p.Joints), len(p.Weights))
	}
	for i, weight := range p.Weights {
		if weight < 0 || !finite(weight) {
			return 0, fmt.Errorf("vertex %d has the joint weight %v", i/p.Influences, weight)
		}
	}
	if p.Influences == 0 {
		return 0, nil
	}
	var influences []Influence
	for vertex := range p.Positions {
		influences = p.AppendInfluences(influences[:0], vertex)
		for _, influence := range influences {
			joints = max(joints, influence.Joint+1)
		}
	}
	return joints, nil
}

func attribute[V mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4](name string, values []V, count int) error {
	if len(values) != 0 && len(values) != count {
		return fmt.Errorf("it has %d %s for %d vertices", len(values), name, count)
	}
	for vertex, value := range values {
		for i := range len(value) {
			if !finite(value[i]) {
				return fmt.Errorf("vertex %d: its %s are not finite", vertex, name)
			}
		}
	}
	return nil
}

func within[T any](index int, list []T) bool { return index >= 0 && index < len(list) }

func finite(numbers ...float32) bool {
	for _, number := range numbers {
		if !(number >= -math.MaxFloat32 && number <= math.MaxFloat32) {
			return false
		}
	}
	return true
}
