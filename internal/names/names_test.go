package names

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	clips := []string{"Die", "Running_A", "Idle", "Idle", "", "#0"}
	for name, want := range map[string]int{"Die": 0, "#3": 3, "#0": 5} {
		if got, err := Find("clip", name, clips); got != want || err != nil {
			t.Errorf("Find(%q) = %d, %v; want %d", name, got, err, want)
		}
	}
	for name, want := range map[string]string{
		"run":     `nearest: "Running_A"`,
		"Idel":    `nearest: "Idle"`,
		"Idle":    `choose from "#2", "#3"`,
		"#9":      `no clip is named "#9"`,
		"\x1b[2J": `"\x1b[2J"`,
	} {
		if _, err := Find("clip", name, clips); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Find(%q) gives %v; want it to say %s", name, err, want)
		}
	}
}
