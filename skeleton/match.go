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

// target returns the index that a track's target has in the other skeleton, or -1.
func (m Match) target(track *Track) int {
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
		switch target := match.target(&track); {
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

func appendNew(list []string, name string) []string {
	if slices.Contains(list, name) {
		return list
	}
	return append(list, name)
}
