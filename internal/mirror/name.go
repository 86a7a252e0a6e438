package mirror

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/sinew/sinew/skeleton"
)

var (
	// words splits "LHipJoint", "upper_arm.L" and "FOOT_LEFT". A run of capitals comes with the word that its last one starts.
	words = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+|[左右]`)
	// joined finds a side that is written as one word with a part of the body.
	joined = regexp.MustCompile(`(?i)^(left|right)(?:foot|hand|leg|arm|eye|step)|(?:foot|hand|leg|arm|eye|step)(left|right)$`)
	// speech finds the morphs in which L and R are sounds.
	speech = regexp.MustCompile(`(?i)^[lr]$|viseme|phoneme`)

	opposites = map[string]string{
		"left": "right", "Left": "Right", "LEFT": "RIGHT", "l": "r", "L": "R", "左": "右",
		"right": "left", "Right": "Left", "RIGHT": "LEFT", "r": "l", "R": "L", "右": "左",
	}
)

// Name returns a name with its sides swapped: "foot.L" gives "foot.R", and "bright" stays.
func Name(name string) string {
	return words.ReplaceAllStringFunc(name, func(word string) string {
		if firstLower := strings.IndexFunc(word, unicode.IsLower); firstLower > 1 {
			return opposite(word[:firstLower-1]) + opposite(word[firstLower-1:])
		}
		return opposite(word)
	})
}

func opposite(word string) string {
	if other, ok := opposites[word]; ok {
		return other
	}
	found := joined.FindStringSubmatchIndex(word)
	if found == nil {
		return word
	}
	from, to := max(found[2], found[4]), max(found[3], found[5])
	if other, ok := opposites[word[from:to]]; ok {
		return word[:from] + other + word[to:]
	}
	return word
}

// pairMorphs pairs each morph with the one of the opposite name, on the opposite mesh or else on its own.
func pairMorphs(s *skeleton.Skeleton, joints []int) []int {
	type key struct {
		joint int
		name  string
	}
	index := make(map[key]int, len(s.Morphs))
	for i, morph := range s.Morphs {
		index[key{morph.Joint, morph.Name}] = i
	}
	pairs := identity(len(s.Morphs))
	for i, morph := range s.Morphs {
		name := morph.Name
		if !speech.MatchString(name) {
			name = Name(name)
		}
		other, ok := index[key{joints[morph.Joint], name}]
		if !ok {
			other, ok = index[key{morph.Joint, name}]
		}
		if ok && name != "" && pairs[i] == i && pairs[other] == other && index[key{morph.Joint, morph.Name}] == i {
			pairs[i], pairs[other] = other, i
		}
	}
	return pairs
}

func identity(count int) []int {
	indices := make([]int, count)
	for i := range indices {
		indices[i] = i
	}
	return indices
}
