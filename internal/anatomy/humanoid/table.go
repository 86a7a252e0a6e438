package humanoid

import "strings"

// readTable takes the roles from VRM's table of human bones, and reports whether that has all that are needed.
func (f *finder) readTable() bool {
	bones := map[string]int{}
	for j, joint := range f.skeleton.Joints {
		bones[joint.HumanBone] = j
	}
	for role := Hips; role < Count; role++ {
		if j, listed := bones[humanBone(role)]; listed {
			f.Rig[role] = j
		}
	}
	if j, listed := bones["upperChest"]; listed {
		f.Rig[Chest] = j
	}
	if f.Rig[Chest] < 0 {
		f.Rig[Chest], f.Rig[Spine] = f.Rig[Spine], -1
	}
	if len(f.Missing()) > 0 {
		f.Rig = noRoles()
		return false
	}
	f.findRoot()
	return true
}

var fingerBones = strings.NewReplacer("Thumb1", "ThumbMetacarpal", "Thumb2", "ThumbProximal", "1", "Proximal", "2", "Intermediate", "3", "Distal")

// humanBone returns VRM 1.0's name for a role.
func humanBone(role Role) string { return fingerBones.Replace(role.String()) }
