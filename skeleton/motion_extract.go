package skeleton

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Axes are the parts of a root joint's movement that count as root motion, in model space.
type Axes uint8

// The axes.
const (
	AxisX Axes = 1 << iota
	AxisY
	AxisZ
	AxisYaw // Turning about +Y, around the root joint.

	GroundAxes = AxisX | AxisZ | AxisYaw // For a character that walks: its clips keep their rise and fall.
)

// InPlace returns a copy of a valid clip in which the root joint stays, on the
// given axes, where it is at time 0. The copy shares all other tracks.
//
// The root's ancestors may be turned, evenly scaled and mirrored. They are
// taken to keep still, so the root should be the highest joint that moves. A
// root of -1 takes nothing out.
func (c *Clip) InPlace(root int, axes Axes) *Clip {
	inPlace := *c
	inPlace.Tracks = slices.Clone(c.Tracks)
	r := c.rootTracks(root, axes)
	if r.translation != nil {
		keep := r.toLocal.Mul3(mgl32.Diag3(axes.kept())).Mul3(r.toModel)
		*inPlace.track(root, Translation) = r.mapTranslation(keep, r.translation.Sample(0).Vec3())
	}
	if r.rotation != nil {
		*inPlace.track(root, Rotation), _ = r.splitYaw()
	}
	return &inPlace
}

// Motion returns what [Clip.InPlace] takes out: the matrix of Between(0, t)
// times the in-place pose at t is the clip's pose at t. That is exact for
// translation, and within 1e-4 radians for a root that tilts as it turns.
func (c *Clip) Motion(root int, axes Axes) *Motion {
	r := c.rootTracks(root, axes)
	if c.Duration == 0 || r.translation == nil && r.rotation == nil {
		return &Motion{}
	}
	m := &Motion{duration: c.Duration, origin: widen(r.origin), kept: widen(axes.kept())}
	if r.translation != nil {
		moved := r.mapTranslation(r.toModel, mgl32.Vec3{})
		m.position = newCurve(&moved, c.Duration)
	}
	if r.rotation != nil {
		if _, yaw := r.splitYaw(); slices.ContainsFunc(yaw.Values, func(v float32) bool { return v != 0 }) {
			m.yaw = newCurve(&yaw, c.Duration)
		}
	}
	end, yaw, pivot := m.at(c.Duration)
	m.pass, m.passYaw = end.sub(pivot.turned(yaw)), yaw
	return m
}

func (a Axes) kept() (kept mgl32.Vec3) {
	for i := range kept {
		if a&(AxisX<<i) == 0 {
			kept[i] = 1
		}
	}
	return kept
}

// rootTracks are the tracks that root motion comes from, and the space that they are in.
type rootTracks struct {
	translation, rotation *Track     // Nil where there is nothing to take out.
	toModel, toLocal      mgl32.Mat3 // Between the root's parent and the model.
	origin                mgl32.Vec3 // The root at time 0, in model space.
}

func (c *Clip) rootTracks(root int, axes Axes) rootTracks {
	if axes == 0 || !within(root, c.Skeleton.Joints) {
		return rootTracks{}
	}
	parent := mgl32.Ident4()
	for _, joint := range c.Skeleton.Chain(nil, c.Skeleton.Joints[root].Parent) {
		parent = parent.Mul4(c.firstLocal(joint).Matrix())
	}
	inverse, ok := Inverse(parent)
	if !ok {
		return rootTracks{}
	}
	r := rootTracks{
		translation: c.track(root, Translation),
		toModel:     parent.Mat3(),
		toLocal:     inverse.Mat3(),
		origin:      parent.Mul4x1(c.firstLocal(root).Translation.Vec4(1)).Vec3(),
	}
	if axes&AxisYaw != 0 {
		r.rotation = c.track(root, Rotation)
	}
	return r
}

// track returns the clip's track for a channel of a joint, or nil.
func (c *Clip) track(joint int, channel Channel) *Track {
	for i := range c.Tracks {
		if t := &c.Tracks[i]; t.Target == joint && t.Channel == channel {
			return t
		}
	}
	return nil
}

// firstLocal returns a joint's transform at time 0.
func (c *Clip) firstLocal(joint int) Transform {
	local := c.Skeleton.Joints[joint].Rest
	if t := c.track(joint, Translation); t != nil {
		local.Translation = t.Sample(0).Vec3()
	}
	if t := c.track(joint, Rotation); t != nil {
		local.Rotation = toQuat(t.Sample(0))
	}
	if t := c.track(joint, Scale); t != nil {
		local.Scale = t.Sample(0).Vec3()
	}
	return local
}

// mapTranslation returns the track of offset + m × (the translation since time 0).
// That is linear, so mapping the keys maps everything between them.
func (r *rootTracks) mapTranslation(m mgl32.Mat3, offset mgl32.Vec3) Track {
	mapped := *r.translation
	mapped.Values = make([]float32, 0, len(mapped.Values))
	start := r.translation.Sample(0).Vec3()
	for i := range len(r.translation.Values) / 3 {
		v := r.translation.stored(i).Vec3()
		if isTangent := mapped.Interpolation == CubicSpline && i%3 != 1; isTangent {
			v = m.Mul3x1(v)
		} else {
			v = m.Mul3x1(v.Sub(start)).Add(offset)
		}
		mapped.Values = append(mapped.Values, v[:]...)
	}
	return mapped
}

// localAxis returns the axis in a joint's space about which a turn looks like
// the same turn about an axis in model space. A mirror reverses it.
func localAxis(toModel mgl32.Mat3, axis mgl32.Vec3) mgl32.Vec3 {
	x, y, z := widen(toModel.Col(0)), widen(toModel.Col(1)), widen(toModel.Col(2))
	a := widen(axis)
	local := vector{y.cross(z).dot(a), z.cross(x).dot(a), x.cross(y).dot(a)}
	return local.times(1 / local.length()).narrow()
}
