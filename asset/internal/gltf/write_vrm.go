package gltf

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// writeVRM makes a VRM's colliders follow a change of proportions, and warns of a rest pose that its specification forbids.
func (w *writer) writeVRM() error {
	extensions, _ := w.root["extensions"].(object)
	old, joints := w.old.model.Skeleton.Joints, w.model.Skeleton.Joints
	if extensions[vrm0] == nil && extensions[vrm1] == nil ||
		slices.EqualFunc(old, joints[:len(old)], func(a, b skeleton.Joint) bool { return a.Rest == b.Rest }) {
		return nil
	}
	before, after := restMatrices(old), restMatrices(joints)
	w.fitColliders(extensions, before, after)
	if bone := unlikeT(old, after); bone != "" && unlikeT(old, before) == "" {
		w.Warnf("a VRM must rest in a T pose, and its %s no longer does; other programs will pose it wrongly", bone)
	}
	for j, joint := range old {
		if extensions[vrm0] != nil && isNormalised(joint.Rest) && !isNormalised(joints[j].Rest) {
			w.Warnf("VRM 0.x allows no rotation or scale at rest, and %.100q now has one; other programs may pose it wrongly", joint.Name)
			break
		}
	}
	return nil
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

// fitColliders moves each collider along its bone as that has stretched. A node's scale moves its colliders
// by itself, but leaves their radii and those of the springs, which are therefore scaled here.
func (w *writer) fitColliders(extensions object, before, after []mgl32.Mat4) {
	fit := func(holder, shape object, flipZ bool) {
		node, ok := numberOf(holder["node"])
		if !ok || node < 0 || int(node) >= len(w.old.jointOf) || w.old.jointOf[int(node)] < 0 {
			return
		}
		joint := w.old.jointOf[int(node)]
		growth := mgl32.ExtractMaxScale(after[joint]) / mgl32.ExtractMaxScale(before[joint])
		for _, key := range []string{"radius", "hitRadius"} {
			if radius, ok := numberOf(shape[key]); ok && mgl32.Abs(growth-1) > 1e-5 && !math.IsInf(float64(growth), 0) {
				shape[key] = radius * growth
			}
		}
		if bone, stretch := w.stretchOf(joint); stretch != 1 {
			if flipZ {
				bone[2] = -bone[2]
			}
			stretchPoint(shape["offset"], bone, stretch)
			stretchPoint(shape["tail"], bone, stretch)
		}
	}
	objects := func(from any, path string, visit func(object)) {
		eachAt(from, path, func(value any) any {
			if found, ok := value.(object); ok {
				visit(found)
			}
			return nil
		})
	}
	objects(extensions, "VRMC_springBone/colliders/*", func(collider object) {
		objects(collider, "shape/*", func(shape object) { fit(collider, shape, false) })
		objects(collider, "extensions/VRMC_springBone_extended_collider/shape/*", func(shape object) { fit(collider, shape, false) })
	})
	objects(extensions, "VRMC_springBone/springs/*/joints/*", func(joint object) { fit(joint, joint, false) })
	objects(extensions, "VRM/secondaryAnimation/colliderGroups/*", func(group object) {
		objects(group, "colliders/*", func(collider object) { fit(group, collider, true) })
	})
	objects(extensions, "VRM/secondaryAnimation/boneGroups/*", func(group object) {
		if bones := list(group, "bones"); len(bones) > 0 {
			fit(object{"node": bones[0]}, group, true)
		}
	})
}

// stretchOf returns the direction of a joint's bone, and how many times as long it has become. The bone leads to the
// furthest child that has kept its direction; one of the humanoid's comes first, and of those the one in the trunk.
func (w *writer) stretchOf(joint int) (bone mgl32.Vec3, stretch float32) {
	const sameWay = 0.9999
	stretch = 1
	var best float32
	for j, old := range w.old.model.Skeleton.Joints {
		was, is := old.Rest.Translation, w.model.Skeleton.Joints[j].Rest.Translation
		if old.Parent != joint || old.HumanBone == "hips" || !(was.Dot(is) > sameWay*was.Len()*is.Len()) {
			continue
		}
		rank := was.Len()
		if old.HumanBone != "" {
			rank *= 100
		}
		if slices.Contains([]string{"spine", "chest", "upperChest", "neck", "head"}, old.HumanBone) {
			rank *= 100
		}
		if rank > best {
			bone, stretch, best = was.Normalize(), is.Len()/was.Len(), rank
		}
	}
	return bone, stretch
}

// stretchPoint changes a point, written as a list or with the keys x, y and z, along a unit direction.
func stretchPoint(value any, along mgl32.Vec3, stretch float32) {
	numbers, _ := value.([]any)
	keyed, _ := value.(object)
	if keyed != nil {
		numbers = []any{keyed["x"], keyed["y"], keyed["z"]}
	}
	if len(numbers) != 3 {
		return
	}
	var point mgl32.Vec3
	for a := range point {
		point[a], _ = numberOf(numbers[a])
	}
	for a, x := range point.Add(along.Mul(point.Dot(along) * (stretch - 1))) {
		numbers[a] = x
		if keyed != nil {
			keyed["xyz"[a:a+1]] = x
		}
	}
}

func numberOf(value any) (float32, bool) {
	number, _ := value.(json.Number)
	x, err := number.Float64()
	return float32(x), err == nil && math.Abs(x) < math.MaxFloat32
}
