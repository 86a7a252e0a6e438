package skeleton

import "slices"

// Wear returns a new model that also has the meshes of another, such as a coat
// from its own file. They follow the joints of the same names, and share their
// geometry. A joint that they need and the body lacks is added at rest under
// its parent; the mismatch names those that a skin uses. Both models must be valid.
//
// The springs and constraints of added joints come along, with the joints that they need,
// and so do the expressions of added morphs.
func (m *Model) Wear(clothes *Model) (*Model, Mismatch) {
	s := &Skeleton{Joints: slices.Clone(m.Skeleton.Joints), Morphs: slices.Clone(m.Skeleton.Morphs)}
	worn := &Model{Name: m.Name, Skeleton: s, Meshes: slices.Clone(m.Meshes), Levels: m.Levels, Rigging: m.Rigging}
	if len(worn.Levels) == 0 {
		worn.Levels = clothes.Levels
	}
	for _, clip := range m.Clips {
		moved := *clip
		moved.Skeleton = s
		worn.Clips = append(worn.Clips, &moved)
	}
	match := clothes.Skeleton.Match(m.Skeleton)
	var place func(joint int) int
	place = func(joint int) int {
		if joint >= 0 && match.Joints[joint] < 0 {
			added := clothes.Skeleton.Joints[joint]
			added.Parent, added.Node = place(added.Parent), -1
			match.Joints[joint] = len(s.Joints)
			s.Joints = append(s.Joints, added)
		}
		if joint < 0 {
			return -1
		}
		return match.Joints[joint]
	}
	var mismatch Mismatch
	for _, source := range clothes.Meshes {
		mesh := &Mesh{Name: source.Name, Joint: place(source.Joint), Primitives: source.Primitives, Levels: source.Levels, DualQuaternions: source.DualQuaternions}
		if source.Skin != nil {
			mesh.Skin = &Skin{InverseBinds: source.Skin.InverseBinds}
			for _, joint := range source.Skin.Joints {
				mesh.Skin.Joints = append(mesh.Skin.Joints, place(joint))
				if place(joint) >= len(m.Skeleton.Joints) {
					mismatch.Joints = appendNew(mismatch.Joints, clothes.Skeleton.Joints[joint].Name)
				}
			}
		}
		for _, morph := range source.Morphs {
			if match.Morphs[morph] < 0 {
				added := clothes.Skeleton.Morphs[morph]
				added.Joint = place(added.Joint)
				match.Morphs[morph] = len(s.Morphs)
				s.Morphs = append(s.Morphs, added)
			}
			mesh.Morphs = append(mesh.Morphs, match.Morphs[morph])
		}
		worn.Meshes = append(worn.Meshes, mesh)
	}
	isAdded := func(joint int) bool { return match.Joints[joint] >= len(m.Skeleton.Joints) }
	for count := 0; count < len(s.Joints); { // A joint that rigging needs may have rigging of its own.
		count = len(s.Joints)
		for _, joint := range clothes.jointsNeeded(isAdded) {
			place(joint)
		}
	}
	worn.wear(clothes, m.Skeleton, match)
	return worn, mismatch
}
