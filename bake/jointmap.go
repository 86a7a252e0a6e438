package bake

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

const jointMapVersion = 1

// Roles name a humanoid's joints. A key is a role, and a value is what
// [skeleton.Skeleton.Find] takes, or "" for none. A role that is left out is found
// by name and structure. The roles are these, of which those with a * are needed:
//
//	root, hips*, spine, chest, neck, head
//
// and these after "left" or "right", as in "leftUpperArm":
//
//	UpperLeg*, LowerLeg*, Foot*, Toes, Shoulder, UpperArm*, LowerArm*, Hand
//	Thumb1 to Thumb3, and likewise Index, Middle, Ring and Little
type Roles map[string]string

// A JointMap says which joints play which roles.
type JointMap struct {
	Target Roles `json:"target,omitempty"`
	// Sources has an entry for each kind of source. Of those whose joints a source has, it takes the longest.
	Sources []Roles `json:"sources,omitempty"`

	file *jsonfile.File
}

// LoadJointMap reads a joint map's file. Its joints are checked when it is used.
func LoadJointMap(path string) (*JointMap, error) {
	m := new(JointMap)
	var err error
	if m.file, err = jsonfile.Read(path, jointMapVersion, m); err != nil {
		return nil, err
	}
	return m, nil
}

// Save writes the map's file. An error leaves the old file as it was.
func (m *JointMap) Save(path string) error { return jsonfile.Write(path, jointMapVersion, m) }

// MatchJoints returns the whole map that [Retarget] would use, given a part of
// it or nil. A role that retargeting needs, and that no joint has, is "".
func MatchJoints(target *skeleton.Model, sources []*skeleton.Model, given *JointMap) (*JointMap, error) {
	if err := valid("the target", target); err != nil {
		return nil, err
	}
	rig, err := given.targetRig(target)
	if err != nil {
		return nil, err
	}
	m := &JointMap{Target: rolesOf(target, rig)}
	for i, source := range sources {
		if err := valid(fmt.Sprint("source ", i), source); err != nil {
			return nil, err
		}
		if rig, err = given.sourceRig(source); err != nil {
			return nil, err
		}
		if roles := rolesOf(source, rig); !slices.ContainsFunc(m.Sources, func(other Roles) bool { return maps.Equal(other, roles) }) {
			m.Sources = append(m.Sources, roles)
		}
	}
	return m, nil
}

func rolesOf(model *skeleton.Model, rig humanoid.Rig) Roles {
	roles, found := Roles{}, humanoid.Find(model)
	for role := range humanoid.Count {
		if rig[role] >= 0 {
			roles[role.String()] = model.Skeleton.UniqueName(rig[role])
		} else if role.Required() || found[role] >= 0 {
			roles[role.String()] = ""
		}
	}
	return roles
}

func (m *JointMap) targetRig(model *skeleton.Model) (humanoid.Rig, error) {
	if m == nil {
		return humanoid.Find(model), nil
	}
	return m.rig(model, m.Target, "target")
}

func (m *JointMap) sourceRig(model *skeleton.Model) (humanoid.Rig, error) {
	if m == nil || len(m.Sources) == 0 {
		return humanoid.Find(model), nil
	}
	// Where none fits, the error is about the one that comes nearest.
	var best, bestScore int
	for i, roles := range m.Sources {
		score, fits := 1, true
		for _, name := range roles {
			if _, err := model.Skeleton.Find(name); name != "" && err == nil {
				score++
			} else if name != "" {
				fits = false
			}
		}
		if fits && score > 1 {
			score += int(humanoid.Count)
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return m.rig(model, m.Sources[best], "sources", best)
}

// rig returns the roles that are found in a model, with some given in their place.
func (m *JointMap) rig(model *skeleton.Model, roles Roles, place ...any) (humanoid.Rig, error) {
	rig := humanoid.Find(model)
	var given [humanoid.Count]bool
	for _, key := range slices.Sorted(maps.Keys(roles)) {
		role, joint := slices.Index(humanoid.Names(), key), -1
		var err error
		if role < 0 {
			err = names.Missing("role", key, humanoid.Names())
		} else if roles[key] != "" {
			joint, err = model.Skeleton.Find(roles[key])
		}
		if err != nil {
			return rig, m.fault(err, append(place, key)...)
		}
		if other := slices.Index(rig[:], joint); other >= 0 && !given[other] {
			rig[other] = -1
		}
		rig[role], given[role] = joint, true
	}
	if err := rig.Clash(model.Skeleton); err != nil {
		return rig, m.fault(err, place...)
	}
	return rig, nil
}

func (m *JointMap) fault(err error, place ...any) error {
	if m.file == nil {
		return err
	}
	return m.file.Fault(err, place...)
}
