package skeleton

import "github.com/sinew/sinew/internal/posemath"

// A modelRotation is one joint, as a layer in model space sees it.
type modelRotation struct {
	below  posemath.Quat // In its parent's space, under the layer.
	own    posemath.Quat // In model space, by the layer's clips alone.
	result posemath.Quat // In model space, with the layer.
}

// overrideInModelSpace is override, but for the rotations of the joints at which the mask rises.
func (b *blender) overrideInModelSpace(layer *Layer) {
	joints := b.skeleton.Joints
	for j := range joints {
		b.rotations[j].below = posemath.FromVec4(b.values[3*j+int(Rotation)])
	}
	total := b.sum(layer, nil)
	for j := range joints {
		i := 3*j + int(Rotation)
		b.rotations[j].own = posemath.Alone(posemath.FromVec4(b.scratch[i]), b.weightSum[i], total, posemath.FromQuat(joints[j].Rest.Rotation).Unit())
	}
	b.override(layer)
	for j, joint := range joints {
		r, parent, above := &b.rotations[j], modelRotation{own: posemath.Quat{W: 1}, result: posemath.Quat{W: 1}}, float32(1)
		if joint.Parent >= 0 {
			parent, above = b.rotations[joint.Parent], layer.Mask.at(joint.Parent)
		}
		local := &b.values[3*j+int(Rotation)]
		r.own = parent.own.Mul(r.own)
		if weight := layer.Mask.at(j); weight > above && total > 0 {
			*local = posemath.TurnTo(r.own, parent.result, r.below, weight*total).Vec4()
		}
		r.result = parent.result.Mul(posemath.FromVec4(*local))
	}
}
