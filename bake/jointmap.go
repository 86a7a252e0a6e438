package bake

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/jsonfile"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// jointMapVersion is the newest. Version 2 added offsets.
const jointMapVersion = 2

// Roles name a humanoid's joints. A key is a role, and a value is what
// [skeleton.Skeleton.Find] takes, or "" for none. A role that is left out is found
// from a VRM's table, by name or by shape. The roles are these, of which those with a * are needed:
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
	// Offsets turn some of the target's roles, and all that hangs from them, in every frame. Each is degrees about the
	// body's left, up and front, in that order, as the joint's parent has them. {0, 0, 10} lifts a hanging left arm outwards.
	Offsets map[string]mgl32.Vec3 `json:"offsets,omitempty"`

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

// Save writes the map's file, in the oldest version that can hold it. An error leaves the old file as it was.
func (m *JointMap) Save(path string) error {
	if len(m.Offsets) == 0 {
		return jsonfile.Write(path, 1, m)
	}
	return jsonfile.Write(path, jointMapVersion, m)
}

// MatchJoints returns the whole map that [Retarget] would use, given a part of
// it or nil. A role that retargeting needs, and that no joint has, is "".
func MatchJoints(target *skeleton.Model, sources []*skeleton.Model, given *JointMap) (*JointMap, error) {
	if err := valid("the target", target); err != nil {
		return nil, err
	}
	c, err := given.target(target)
	if err != nil {
		return nil, err
	}
	m := &JointMap{Target: c.roles()}
	if given != nil {
		m.Offsets = maps.Clone(given.Offsets)
	}
	for i, source := range sources {
		if err := valid(fmt.Sprint("source ", i), source); err != nil {
			return nil, err
		}
		if c, err = given.source(source); err != nil {
			return nil, err
		}
		if roles := c.roles(); !slices.ContainsFunc(m.Sources, func(other Roles) bool { return maps.Equal(other, roles) }) {
			m.Sources = append(m.Sources, roles)
		}
	}
	return m, nil
}

func (c *character) roles() Roles {
	roles, found := Roles{}, anatomy.FindRoles(c.model)
	for role := range humanoid.Count {
		if c.Rig[role] >= 0 {
			roles[role.String()] = c.model.Skeleton.UniqueName(c.Rig[role])
		} else if role.Required() || found.Rig[role] >= 0 {
			roles[role.String()] = ""
		}
	}
	return roles
}

func (m *JointMap) target(model *skeleton.Model) (*character, error) {
	if m == nil {
		return m.character(model, nil)
	}
	return m.character(model, m.Target, "target")
}

func (m *JointMap) source(model *skeleton.Model) (*character, error) {
	if m == nil || len(m.Sources) == 0 {
		return m.character(model, nil)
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
	return m.character(model, m.Sources[best], "sources", best)
}

// character returns a model with the roles that are found in it, and some given in their place.
func (m *JointMap) character(model *skeleton.Model, roles Roles, place ...any) (*character, error) {
	c := &character{model: model, Roles: anatomy.FindRoles(model)}
	// A map that gives a limb to the other side takes the rest of that limb with it.
	for _, part := range []humanoid.Part{humanoid.UpperLeg, humanoid.UpperArm} {
		if joint, err := model.Skeleton.Find(roles[humanoid.Left.Of(part).String()]); err == nil && joint == c.Rig[humanoid.Right.Of(part)] {
			c.SwapSides(part == humanoid.UpperLeg)
		}
	}
	var given [humanoid.Count]bool
	for _, key := range slices.Sorted(maps.Keys(roles)) {
		role, err := findRole(key)
		joint := -1
		if err == nil && roles[key] != "" {
			joint, err = model.Skeleton.Find(roles[key])
		}
		if err != nil {
			return nil, m.fault(err, append(place, key)...)
		}
		if other := slices.Index(c.Rig[:], joint); other >= 0 && !given[other] {
			c.Rig[other] = -1
		}
		c.Rig[role], given[role] = joint, true
	}
	if given[humanoid.Left.Of(humanoid.UpperLeg)] && given[humanoid.Left.Of(humanoid.UpperArm)] {
		c.Clue, c.Swapped = humanoid.ByTable, false
	}
	if err := c.Clash(model.Skeleton); err != nil {
		return nil, m.fault(err, place...)
	}
	return c, nil
}

func findRole(name string) (humanoid.Role, error) {
	if role := slices.Index(humanoid.Names(), name); role >= 0 {
		return humanoid.Role(role), nil
	}
	return 0, names.Missing("role", name, humanoid.Names())
}

// offsets returns the map's offsets as turns, parents first.
func (m *JointMap) offsets(target *character) (offsets []offset, err error) {
	if m == nil {
		return nil, nil
	}
	for _, key := range slices.Sorted(maps.Keys(m.Offsets)) {
		role, err := findRole(key)
		degrees := m.Offsets[key]
		switch {
		case err != nil:
		case slices.ContainsFunc(degrees[:], func(angle float32) bool { return !(mgl32.Abs(angle) <= 180) }):
			err = errors.New("each angle must be from -180 to 180 degrees")
		case role == humanoid.Root:
			err = errors.New("the root cannot have an offset; give it to the hips")
		case target.Rig[role] < 0:
			err = errors.New("no joint of the target has this role")
		}
		if err != nil {
			return nil, m.fault(err, "offsets", key)
		}
		offsets = append(offsets, offset{role, space.FromEuler(degrees)})
	}
	slices.SortFunc(offsets, func(a, b offset) int { return cmp.Compare(a.role, b.role) })
	return offsets, nil
}

func (m *JointMap) fault(err error, place ...any) error {
	if m == nil || m.file == nil {
		return err
	}
	return m.file.Fault(err, place...)
}
