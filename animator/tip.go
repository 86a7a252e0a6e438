package animator

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/posemath"
	"github.com/sinew/sinew/skeleton"
)

// soften returns the point that a limb reaches for in place of a target, given where its three joints are.
// Over the last part of the limb's length it falls ever further short, so the limb never quite straightens.
func (c *TwoBone) soften(target, upper, lower, tip posemath.Vec3) posemath.Vec3 {
	length, line := lower.Sub(upper).Len()+tip.Sub(lower).Len(), target.Sub(upper)
	soft, distance := c.Softness*length, line.Len()
	beyond := distance - (length - soft)
	if !(beyond > 0 && soft > 0) {
		return target
	}
	return upper.Add(line.Times((length - soft*float32(math.Exp(float64(-beyond/soft)))) / distance))
}

func (c *TwoBone) turnsTip() bool { return c.Rotation != mgl32.Quat{} }

// tipAxes returns the Y and Z axes that the tip should have, in model space. The target must have been located.
func (c *TwoBone) tipAxes(p *Pose) (y, z posemath.Vec3) {
	q := posemath.FromQuat(c.Rotation).Unit()
	y, z = q.Rotate(posemath.Vec3{Y: 1}), q.Rotate(posemath.Vec3{Z: 1})
	if h := c.Target.Character; h != (sinew.Character{}) {
		matrix := p.worldOf(h, c.Target.Joint)
		joint := posemath.FromMat4(&matrix)
		y, z = joint.Direction(y), joint.Direction(z)
	}
	return p.toModel.Direction(y), p.toModel.Direction(z)
}

// rotationOf returns the rotation with some Y and Z axes, which so leaves a mirror to X. It reports false for axes of no size.
func rotationOf(y, z posemath.Vec3) (q posemath.Quat, ok bool) {
	y, z = y.Times(1/y.Len()), z.Times(1/z.Len())
	q = posemath.Rotation(y.Cross(z), y, z)
	return q, q.Dot(q) > 0
}

// localRotation returns the rotation that gives a joint some Y and Z axes in model space.
func localRotation(toParent *posemath.Affine, scale, y, z posemath.Vec3) (posemath.Quat, bool) {
	return rotationOf(toParent.Direction(y.Times(scale.Y)), toParent.Direction(z.Times(scale.Z)))
}

// turnTip takes the axes from before the limb moved, in case the target is on it.
func (c *TwoBone) turnTip(p *Pose, y, z posemath.Vec3) {
	toParent, ok := p.parentMatrix(c.Tip).Inverse()
	local := &p.load(c.Tip).local
	if rotation, sized := localRotation(&toParent, local.Scale, y, z); ok && sized {
		p.SetRotation(c.Tip, partly(local.Rotation, rotation, c.Weight).Quat())
	}
}

// partly returns a share of the way from one unit rotation to another.
func partly(from, to posemath.Quat, share float32) posemath.Quat {
	if share == 1 {
		return to
	}
	return posemath.FromQuat(skeleton.Slerp(from.Quat(), to.Quat(), share))
}

// turnTipLanes is turnTip for a block.
func (c *TwoBone) turnTipLanes(b *block, index int) {
	parent, tip := b.parent(c.Tip), b.edit(c.Tip)
	for l, p := range b.poses {
		own, rotation := inLane[*TwoBone](b, l, index), rotationIn(&tip.Rotation, l).Unit()
		if model, ok := rotationOf(own.tipAxes(p)); ok {
			rotation = partly(rotation, rotationIn(&parent.ModelRotation, l).Conjugate().Mul(model).Unit(), own.Weight)
		}
		setRotation(&tip.Rotation, l, rotation)
	}
}
