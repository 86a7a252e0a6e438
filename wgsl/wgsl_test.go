package wgsl

import (
	"regexp"
	"strings"
	"testing"
)

func TestSnippetTakesSixStorageBuffers(t *testing.T) {
	if count := strings.Count(Snippet(0), "var<storage"); count != 6 {
		t.Errorf("the snippet binds %d storage buffers, and promises 6", count)
	}
}

func TestSnippetLeavesOtherNamesToTheGame(t *testing.T) {
	// Every line that starts in the first column declares something, in whatever way.
	declared := regexp.MustCompile(`(?m)^[a-z@].*`).FindAllString(Snippet(2), -1)
	ours := regexp.MustCompile(`^(@group\(2\) @binding\(\d+\) )?\w+(<.*?>)? (sinew_|Sinew)`)
	for _, line := range declared {
		if !ours.MatchString(line) {
			t.Errorf("the snippet declares %s", line)
		}
	}
	if len(declared) == 0 {
		t.Error("the snippet declares nothing")
	}
}
