package gltf

import (
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// writeSprings changes the file's springs where they are, if only their sizes differ, and so keeps
// their version and all that we do not read. Otherwise it replaces them.
func (w *writer) writeSprings() {
	old, springs := w.old.model.Springs, w.model.Springs
	if old == nil && springs == nil {
		return
	}
	if reflect.DeepEqual(old, springs) { // The joints may have been changed by someone who knew nothing of them.
		springs = springs.Refit(w.old.model.Skeleton, w.model.Skeleton)
	}
	extensions, is0 := child(w.root, "extensions"), old != nil && w.old.springs.version == vrm0
	switch {
	case old == nil || springs == nil || !reflect.DeepEqual(layoutOf(old, is0), layoutOf(springs, is0)):
	case !is0:
		w.resize1(child(extensions, springBone), springs)
		return
	case w.fitsGroups(springs):
		w.resize0(child(child(extensions, vrm0), "secondaryAnimation"), springs)
		return
	}
	if vrm, found := extensions[vrm0].(object); found {
		vrm["secondaryAnimation"] = object{"boneGroups": []any{}, "colliderGroups": []any{}}
		if springs != nil {
			w.Warnf("the springs are written as %s, which programs for VRM 0.x do not read", springBone)
		}
	}
	dropChild(w.root, "extensions", springBone)
	for _, name := range []string{springBone, extendedCollider, springLimit} {
		w.dropExtension(name)
	}
	if springs != nil {
		w.extend(w.root, springBone, w.encodeSprings(springs))
	}
}

// layoutOf returns springs without the numbers that a change of size changes.
func layoutOf(springs *skeleton.Springs, withoutTips bool) *skeleton.Springs {
	layout := springs.Clone()
	for i, c := range layout.Colliders {
		layout.Colliders[i] = skeleton.Collider{Joint: c.Joint, Shape: c.Shape, Normal: c.Normal, Inside: c.Inside}
	}
	for c, chain := range layout.Chains {
		for i, j := range chain.Joints {
			chain.Joints[i] = skeleton.SpringJoint{Joint: j.Joint, Drag: j.Drag, MaxAngle: j.MaxAngle}
		}
		if withoutTips {
			layout.Chains[c].Tip = mgl32.Vec3{}
		}
	}
	return layout
}

// fitsGroups reports whether the joints of each of 0.x's bone groups still have the same forces.
func (w *writer) fitsGroups(springs *skeleton.Springs) bool {
	at := w.old.springs.chainAt
	for c, chain := range springs.Chains {
		first := springs.Chains[slices.Index(at, at[c])].Joints[0]
		if slices.ContainsFunc(chain.Joints, func(j skeleton.SpringJoint) bool { return j.Stiffness != first.Stiffness || j.Gravity != first.Gravity }) {
			return false
		}
	}
	return true
}

// update sets a key if its value has changed, so that the file's own digits stay.
func update[T comparable](o object, key string, value, was T) {
	if value != was {
		o[key] = value
	}
}

func unityObject(v mgl32.Vec3) object { return object{"x": v[0], "y": v[1], "z": 0 - v[2]} }

func gravityOf(j skeleton.SpringJoint) (direction mgl32.Vec3, power float32) {
	if power = j.Gravity.Len(); power == 0 {
		return mgl32.Vec3{0, -1, 0}, 0
	}
	return mgl32.Vec3{j.Gravity[0] / power, j.Gravity[1] / power, j.Gravity[2] / power}, power
}

func (w *writer) resize0(file object, springs *skeleton.Springs) {
	old := w.old.springs
	for i, c := range springs.Colliders {
		collider := entry(entry(file, "colliderGroups", old.colliderAt[i][0]), "colliders", old.colliderAt[i][1])
		update(collider, "radius", c.Radius, old.Colliders[i].Radius)
		if c.Offset != old.Colliders[i].Offset {
			collider["offset"] = unityObject(c.Offset)
		}
	}
	for c, chain := range slices.Backward(springs.Chains) { // The first of a group speaks for it.
		group, j, was := entry(file, "boneGroups", old.chainAt[c]), chain.Joints[0], old.Chains[c].Joints[0]
		update(group, "hitRadius", j.Radius, was.Radius)
		update(group, "stiffiness", j.Stiffness, was.Stiffness)
		if direction, power := gravityOf(j); j.Gravity != was.Gravity {
			group["gravityDir"], group["gravityPower"] = unityObject(direction), power
		}
	}
}

func (w *writer) resize1(file object, springs *skeleton.Springs) {
	old := w.old.springs
	for i, c := range springs.Colliders {
		collider, was := entry(file, "colliders", old.colliderAt[i][0]), old.Colliders[i]
		paths := []string{"extensions/" + extendedCollider + "/shape/*", "shape/*"}
		if c.Shape == skeleton.ColliderPlane || c.Inside {
			paths = paths[:1] // The other is only a stand-in.
		}
		for _, path := range paths {
			eachAt(collider, path, func(value any) any {
				if shape, ok := value.(object); ok {
					update(shape, "radius", c.Radius, was.Radius)
					update(shape, "offset", c.Offset, was.Offset)
					update(shape, "tail", c.Tail, was.Tail)
				}
				return nil
			})
		}
	}
	for c, chain := range springs.Chains {
		for i, j := range chain.Joints {
			joint, was := entry(entry(file, "springs", old.chainAt[c]), "joints", i), old.Chains[c].Joints[i]
			update(joint, "hitRadius", j.Radius, was.Radius)
			update(joint, "stiffness", j.Stiffness, was.Stiffness)
			if j.Gravity != was.Gravity {
				joint["gravityDir"], joint["gravityPower"] = gravityOf(j)
			}
		}
	}
}

func (w *writer) encodeSprings(springs *skeleton.Springs) object {
	file := object{}
	for _, c := range springs.Colliders {
		push(file, "colliders", w.encodeCollider(c))
	}
	var groups [][]int
	for _, chain := range springs.Chains {
		spring := object{}
		setName(spring, chain.Name)
		for _, j := range chain.Joints {
			joint := object{"node": w.nodeOf[j.Joint], "stiffness": j.Stiffness, "dragForce": j.Drag, "hitRadius": j.Radius}
			joint["gravityDir"], joint["gravityPower"] = gravityOf(j)
			if j.MaxAngle != 0 {
				w.extend(joint, springLimit, object{"limit": object{"cone": object{"angle": j.MaxAngle}}})
			}
			push(spring, "joints", joint)
		}
		if chain.Tip != (mgl32.Vec3{}) { // The extension needs a node there.
			last := chain.Joints[len(chain.Joints)-1].Joint
			tip := w.addNode(last)
			w.node(tip)["name"], w.node(tip)["translation"] = w.model.Skeleton.Joints[last].Name+".tip", chain.Tip
			push(spring, "joints", object{"node": tip})
		}
		if chain.Center != nil {
			spring["center"] = w.nodeOf[*chain.Center]
		}
		if len(chain.Colliders) > 0 {
			group := slices.IndexFunc(groups, func(group []int) bool { return slices.Equal(group, chain.Colliders) })
			if group < 0 {
				group, groups = push(file, "colliderGroups", object{"colliders": chain.Colliders}), append(groups, chain.Colliders)
			}
			spring["colliderGroups"] = []int{group}
		}
		push(file, "springs", spring)
	}
	return file
}

func (w *writer) encodeCollider(c skeleton.Collider) object {
	shape := object{"offset": c.Offset, "radius": c.Radius}
	switch c.Shape {
	case skeleton.ColliderCapsule:
		shape["tail"] = c.Tail
	case skeleton.ColliderPlane:
		shape = object{"offset": c.Offset, "normal": c.Normal}
	}
	shapes := object{[...]string{"sphere", "capsule", "plane"}[c.Shape]: shape}
	collider := object{"node": w.nodeOf[c.Joint], "shape": shapes}
	if c.Shape == skeleton.ColliderPlane || c.Inside {
		update(shape, "inside", c.Inside && c.Shape != skeleton.ColliderPlane, false)
		w.extend(collider, extendedCollider, object{"shape": shapes})
		collider["shape"] = object{"sphere": object{"radius": 0, "offset": mgl32.Vec3{0, -10000, 0}}} // For programs without that extension, it is out of the way.
	}
	return collider
}
