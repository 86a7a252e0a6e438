package gltf

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// writeRigging writes what has changed of the model's springs and constraints, and of a VRM's look-at.
func (w *writer) writeRigging() error {
	w.writeSprings()
	w.writeConstraints()
	w.writeLookAt()
	if !slices.EqualFunc(w.old.model.Expressions, w.model.Expressions, func(a, b skeleton.Expression) bool { return a.Name == b.Name }) {
		w.Warnf("the expressions are not written; only those of a VRM that the model is saved through are kept")
	}
	w.checkRestPose()
	return nil
}

// extend gives an object an extension, whose version is 1.0 as all of VRM's are.
func (w *writer) extend(o object, name string, content object) {
	content["specVersion"] = "1.0"
	w.setExtension(o, name, content)
}

// setExtension gives an object an extension that readers may ignore.
func (w *writer) setExtension(o object, name string, content object) {
	child(o, "extensions")[name] = content
	if !slices.Contains(list(w.root, "extensionsUsed"), any(name)) {
		push(w.root, "extensionsUsed", name)
	}
}

func (w *writer) writeLookAt() {
	old, l := w.old.model.LookAt, w.model.LookAt
	if old == nil || l == nil || old.Offset == l.Offset {
		return
	}
	if extensions := child(w.root, "extensions"); extensions[vrm1] != nil {
		child(child(extensions, vrm1), "lookAt")["offsetFromHeadBone"] = l.Offset
	} else {
		child(child(extensions, vrm0), "firstPerson")["firstPersonBoneOffset"] = unityObject(l.Offset)
	}
}

// checkRestPose warns of a rest pose that VRM's specification forbids.
func (w *writer) checkRestPose() {
	extensions := w.old.extensions
	old, joints := w.old.model.Skeleton.Joints, w.model.Skeleton.Joints
	if extensions[vrm0] == nil && extensions[vrm1] == nil ||
		slices.EqualFunc(old, joints[:len(old)], func(a, b skeleton.Joint) bool { return a.Rest == b.Rest }) {
		return
	}
	before, after := restMatrices(old), restMatrices(joints)
	if bone := unlikeT(old, after); bone != "" && unlikeT(old, before) == "" {
		w.Warnf("a VRM must rest in a T pose, and its %s no longer does; other programs will pose it wrongly", bone)
	}
	for j, joint := range old {
		if extensions[vrm0] != nil && isNormalised(joint.Rest) && !isNormalised(joints[j].Rest) {
			w.Warnf("VRM 0.x allows no rotation or scale at rest, and %.100q now has one; other programs may pose it wrongly", joint.Name)
			break
		}
	}
}

func restMatrices(joints []skeleton.Joint) []mgl32.Mat4 {
	pose := skeleton.NewPose(&skeleton.Model{Skeleton: &skeleton.Skeleton{Joints: joints}}, 0)
	return pose.Matrices
}

func isNormalised(t skeleton.Transform) bool {
	const rounding = 1e-3
	return t.Rotation.V.Len() < rounding && t.Scale.Sub(mgl32.Vec3{1, 1, 1}).Len() < rounding
}

// unlikeT returns a human bone that lies far from where a T pose has it, or "".
func unlikeT(joints []skeleton.Joint, matrices []mgl32.Mat4) string {
	const near = 0.966 // The cosine of 15°.
	find := func(bone string) int {
		return slices.IndexFunc(joints, func(joint skeleton.Joint) bool { return joint.HumanBone == bone })
	}
	for _, side := range []string{"left", "right"} {
		for _, bone := range []struct {
			from, to string
			axis     int
		}{{"UpperArm", "LowerArm", 0}, {"LowerArm", "Hand", 0}, {"UpperLeg", "LowerLeg", 1}, {"LowerLeg", "Foot", 1}} {
			from, to := find(side+bone.from), find(side+bone.to)
			if from < 0 || to < 0 {
				continue
			}
			if way := matrices[to].Col(3).Sub(matrices[from].Col(3)); mgl32.Abs(way[bone.axis]) < near*way.Len() {
				return side + bone.from
			}
		}
	}
	return ""
}
