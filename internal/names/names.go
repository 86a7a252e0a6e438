// Package names words the errors for a name that was not found.
package names

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// longest bounds the runes compared, so that an absurd name costs no more than a long one.
const longest = 128

// Nearest returns up to count distinct, non-empty candidates, those most like name first.
func Nearest(name string, candidates []string, count int) []string {
	type scored struct {
		name     string
		distance int
	}
	want := fold(name)
	var ranked []scored
	seen := map[string]bool{"": true}
	for _, candidate := range candidates {
		if seen[candidate] {
			continue
		}
		seen[candidate] = true
		have := fold(candidate)
		distance := editDistance(want, have)
		if len(want) > 0 && strings.Contains(string(have), string(want)) {
			distance = min(distance, 1) // "run" is nearer to "Running_A" than to "Die".
		}
		ranked = append(ranked, scored{candidate, distance})
	}
	slices.SortStableFunc(ranked, func(a, b scored) int { return cmp.Compare(a.distance, b.distance) })
	var nearest []string
	for _, entry := range ranked[:min(count, len(ranked))] {
		nearest = append(nearest, entry.name)
	}
	return nearest
}

// Missing returns the error for a name that is not among the candidates.
// Kind is a singular noun, such as "joint".
func Missing(kind, name string, candidates []string) error {
	nearest := Nearest(name, candidates, 3)
	if len(nearest) == 0 {
		return fmt.Errorf("no %s is named %q, and no %s has a name", kind, name, kind)
	}
	return fmt.Errorf("no %s is named %q; the nearest: %s", kind, name, Quoted(nearest))
}

// Find returns the index of the one candidate that equals name. Where no
// candidate does, "#3" means the candidate at index 3.
func Find(kind, name string, candidates []string) (int, error) {
	var choices []string
	found := -1
	for i, candidate := range candidates {
		if candidate == name {
			found = i
			choices = append(choices, "#"+strconv.Itoa(i))
		}
	}
	if len(choices) > 1 {
		return -1, Ambiguous(kind, name, choices)
	}
	if found >= 0 {
		return found, nil
	}
	if i, ok := Index(name); ok && i < len(candidates) {
		return i, nil
	}
	return -1, Missing(kind, name, candidates)
}

// Ambiguous returns the error for a name that fits several things, which choices tell apart.
func Ambiguous(kind, name string, choices []string) error {
	return fmt.Errorf("more than one %s is named %q; choose from %s", kind, name, Quoted(choices))
}

// Index reads a name of the form "#3".
func Index(name string) (int, bool) {
	digits, ok := strings.CutPrefix(name, "#")
	i, err := strconv.Atoi(digits)
	return i, ok && err == nil && i >= 0
}

// Quoted lists names for a message, with control characters escaped.
func Quoted(list []string) string {
	quoted := make([]string, len(list))
	for i, name := range list {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}

func fold(name string) []rune {
	runes := []rune(strings.ToLower(name))
	return runes[:min(len(runes), longest)]
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
