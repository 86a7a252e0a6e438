package skeleton

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sinew/sinew/internal/names"
)

// MaxJoints is the most joints that a skeleton may have.
const MaxJoints = 4096

// A Skeleton is everything that a clip can move: joints and morph weights.
type Skeleton struct {
	Joints []Joint // Every parent comes before its children.
	Morphs []Morph
}

// A Joint is a node of the hierarchy, whether or not a skin uses it.
type Joint struct {
	Name   string    // May repeat, or be empty.
	Parent int       // Index in Skeleton.Joints, or -1 for a root.
	Rest   Transform // In the parent's space.
	Node   int       // The node's index in the file that it came from, if any.

	// HumanBone is the joint's name in the humanoid table of a VRM or a VRMA, as
	// VRM 1.0 spells it: "hips", "leftUpperArm". It is read, and never written.
	HumanBone string
}

// A Morph is the weight of one morph target.
type Morph struct {
	Name  string  // May repeat, as "smile" does on a head and on its teeth, or be empty.
	Joint int     // The joint that carries its mesh. That joint's mask weight is the morph's.
	Rest  float32 // The weight where no clip keys it.
}

// Find returns the index of a joint, given its name, the end of its path
// ("arm.l/hand"), or its index ("#12"). A miss names the nearest joints, and a
// name that fits several says how to tell them apart.
func (s *Skeleton) Find(name string) (int, error) {
	if s == nil {
		return -1, s.Validate()
	}
	var found []int
	for j := range s.Joints {
		if s.Joints[j].Parent >= len(s.Joints) { // No path could be followed.
			return -1, s.Validate()
		}
		if s.Joints[j].Name == name {
			found = append(found, j)
		}
	}
	if len(found) == 0 {
		if j, ok := names.Index(name); ok && j < len(s.Joints) {
			return j, nil
		}
		for j := range s.Joints {
			if s.pathEndsWith(j, name) {
				found = append(found, j)
			}
		}
	}
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		all := make([]string, len(s.Joints))
		for j := range all {
			all[j] = s.Joints[j].Name
		}
		return -1, names.Missing("joint", name, all)
	}
	found = found[:min(len(found), 8)]
	choices := make([]string, len(found))
	for i, j := range found {
		choices[i] = s.UniqueName(j)
	}
	return -1, names.Ambiguous("joint", name, choices)
}

// UniqueName returns the shortest text for which [Skeleton.Find] gives this
// joint: its name, else the end of its path, else its index.
func (s *Skeleton) UniqueName(joint int) string {
	const longestPath = 8
	path := s.Joints[joint].Name
	for top, parts := joint, 1; parts <= longestPath; parts++ {
		shared := false
		for j := range s.Joints {
			shared = shared || j != joint && s.pathEndsWith(j, path)
		}
		if !shared && s.Joints[joint].Name != "" {
			return path
		}
		if top = s.Joints[top].Parent; top < 0 {
			break
		}
		path = s.Joints[top].Name + "/" + path
	}
	return "#" + strconv.Itoa(joint)
}

func (s *Skeleton) pathEndsWith(joint int, path string) bool {
	for ; joint >= 0; joint = s.Joints[joint].Parent {
		rest, ok := strings.CutSuffix(path, s.Joints[joint].Name)
		if ok && rest == "" {
			return true
		}
		if !ok || !strings.HasSuffix(rest, "/") {
			return false
		}
		path = rest[:len(rest)-1]
	}
	return false
}

// Chain appends to dst the joints from the root down to joint, both included.
func (s *Skeleton) Chain(dst []int, joint int) []int {
	start := len(dst)
	for ; joint >= 0; joint = s.Joints[joint].Parent {
		dst = append(dst, joint)
	}
	slices.Reverse(dst[start:])
	return dst
}
