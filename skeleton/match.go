package skeleton

import (
	"slices"
	"strings"

	"github.com/sinew/sinew/internal/names"
)

// A Match pairs the joints and morphs of one skeleton with another's. Each
// entry is an index in the other skeleton, or -1, and no index appears twice.
type Match struct {
	Joints []int
	Morphs []int
}

// Match pairs s with another skeleton by name. Joints that share a name are
// told apart by their parents, and then by their order. A morph pairs with its
// namesake on the matching joint, else with one on any joint.
func (s *Skeleton) Match(other *Skeleton) Match {
	m := Match{Joints: make([]int, len(s.Joints)), Morphs: make([]int, len(s.Morphs))}
	joints := map[string][]int{}
	for j, joint := range other.Joints {
		joints[joint.Name] = append(joints[joint.Name], j)
	}
	namesakes := map[string]int{}
	for _, joint := range s.Joints {
		namesakes[joint.Name]++
	}
	for j, joint := range s.Joints {
		alone := joint.Name != "" && namesakes[joint.Name] == 1 && len(joints[joint.Name]) == 1
		m.Joints[j] = take(joints, joint.Name, func(candidate int) bool {
			parent := other.Joints[candidate].Parent
			return alone || joint.Parent < 0 && parent < 0 || joint.Parent >= 0 && parent >= 0 && m.Joints[joint.Parent] == parent
		})
	}
	morphs := map[string][]int{}
	for i, morph := range other.Morphs {
		morphs[morph.Name] = append(morphs[morph.Name], i)
	}
	for i, morph := range s.Morphs {
		m.Morphs[i] = take(morphs, morph.Name, func(candidate int) bool { return other.Morphs[candidate].Joint == m.Joints[morph.Joint] })
	}
	for i, morph := range s.Morphs {
		if m.Morphs[i] < 0 && morph.Name != "" {
			m.Morphs[i] = take(morphs, morph.Name, func(int) bool { return true })
		}
	}
	return m
}

// take removes and returns the first index of that name that fits, or -1.
func take(free map[string][]int, name string, fits func(int) bool) int {
	at := slices.IndexFunc(free[name], fits)
	if at < 0 {
		return -1
	}
	index := free[name][at]
	free[name] = slices.Delete(free[name], at, at+1)
	return index
}

// Target returns the index that a track's target has in the other skeleton, or -1.
func (m Match) Target(track *Track) int {
	if track.Channel == MorphWeight {
		return m.Morphs[track.Target]
	}
	return m.Joints[track.Target]
}

// A Mismatch names the joints and morphs that a clip or a mesh uses and a skeleton lacks.
type Mismatch struct {
	Joints []string
	Morphs []string
}

// Empty reports whether everything matched.
func (m Mismatch) Empty() bool { return len(m.Joints)+len(m.Morphs) == 0 }

// String describes the mismatch in one line.
func (m Mismatch) String() string {
	var parts []string
	if len(m.Joints) > 0 {
		parts = append(parts, "missing joints: "+names.Quoted(m.Joints))
	}
	if len(m.Morphs) > 0 {
		parts = append(parts, "missing morphs: "+names.Quoted(m.Morphs))
	}
	if len(parts) == 0 {
		return "everything matches"
	}
	return strings.Join(parts, "; ")
}

// Bind returns the clip on another skeleton, matched by name. It shares the
// keys, and leaves out the tracks of whatever the mismatch names.
func (c *Clip) Bind(s *Skeleton) (*Clip, Mismatch) {
	var mismatch Mismatch
	if c.Skeleton == s {
		return c, mismatch
	}
	match := c.Skeleton.Match(s)
	bound := *c
	bound.Skeleton, bound.Tracks = s, nil
	for _, track := range c.Tracks {
		switch target := match.Target(&track); {
		case target >= 0:
			track.Target = target
			bound.Tracks = append(bound.Tracks, track)
		case track.Channel == MorphWeight:
			mismatch.Morphs = appendNew(mismatch.Morphs, c.Skeleton.Morphs[track.Target].Name)
		default:
			mismatch.Joints = appendNew(mismatch.Joints, c.Skeleton.Joints[track.Target].Name)
		}
	}
	return &bound, mismatch
}

// Wear returns a new model that also has the meshes of another, such as a coat
// from its own file. They follow the joints of the same names, and share their
// geometry. A joint that they need and the body lacks is added at rest under
// its parent; the mismatch names those that a skin uses. Both models must be valid.
func (m *Model) Wear(clothes *Model) (*Model, Mismatch) {
	s := &Skeleton{Joints: slices.Clone(m.Skeleton.Joints), Morphs: slices.Clone(m.Skeleton.Morphs)}
	worn := &Model{Name: m.Name, Skeleton: s, Meshes: slices.Clone(m.Meshes)}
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
		mesh := &Mesh{Name: source.Name, Joint: place(source.Joint), Primitives: source.Primitives}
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
	return worn, mismatch
}

func appendNew(list []string, name string) []string {
	if slices.Contains(list, name) {
		return list
	}
	return append(list, name)
}
