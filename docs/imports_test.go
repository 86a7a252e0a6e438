package docs_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestImportsFollowTheArchitecture(t *testing.T) {
	rows := map[string]int{}
	for _, row := range regexp.MustCompile(`(?m)^\| (\d+) \|(.*?)\|`).FindAllStringSubmatch(readPage("architecture.md").text, -1) {
		for _, folder := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(row[2], -1) {
			rows[folder[1]], _ = strconv.Atoi(row[1])
		}
	}
	// owner returns the folder of the table that a package is, or lies in.
	owner := func(path string) string {
		folder := strings.TrimPrefix(strings.TrimPrefix(path, module), "/")
		for folder != "" {
			if _, listed := rows[folder]; listed {
				return folder
			}
			if folder = filepath.ToSlash(filepath.Dir(folder)); folder == "." {
				t.Fatalf("architecture.md does not list %s", path)
			}
		}
		return "."
	}
	listing, err := exec.Command("go", "list", "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, module+"/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := slices.DeleteFunc(strings.Fields(line), func(path string) bool { return !strings.HasPrefix(path, module) })
		for _, imported := range paths[1:] {
			if from, to := owner(paths[0]), owner(imported); from != to && rows[to] >= rows[from] {
				t.Errorf("%s, on row %d, imports %s, on row %d", paths[0], rows[from], imported, rows[to])
			}
		}
	}
}
