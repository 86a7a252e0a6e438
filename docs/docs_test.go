package docs_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sinew/sinew/internal/testpath"
)

const module = "github.com/sinew/sinew"

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

const program = `package main

import (
	"encoding/json"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	webgpu "github.com/rajveermalviya/go-webgpu/wgpu"

	"` + module + `"
	"` + module + `/demo"
	"` + module + `/skeleton"
	"` + module + `/wgpu"
	"` + module + `/wgsl"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
%s}
`

// The Go snippets of each of these pages are one function. They run as a game's own program would.
func TestSnippetsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	testpath.Backend(t)
	var body strings.Builder
	for _, page := range []string{"../README.md", "service.md", "crowds.md", "gpu.md"} {
		body.WriteString("func() {\n")
		text := read(t, page)
		for _, at := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatchIndex(text, -1) {
			fmt.Fprintf(&body, "//line %s:%d\n%s", page, strings.Count(text[:at[2]], "\n")+1, text[at[2]:at[3]])
		}
		body.WriteString("}()\n")
	}
	main := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(main, fmt.Appendf(nil, program, body.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command("go", "run", main).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestImportsFollowTheArchitecture(t *testing.T) {
	rows := map[string]int{}
	for _, row := range regexp.MustCompile(`(?m)^\| (\d+) \|(.*?)\|`).FindAllStringSubmatch(read(t, "architecture.md"), -1) {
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

func TestLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	for _, page := range append(pages, "../README.md") {
		prose := regexp.MustCompile("(?s)```.*?```|`.*?`").ReplaceAllString(read(t, page), "")
		for _, link := range regexp.MustCompile(`\]\(([^:)#]+)(#[^)]*)?\)`).FindAllStringSubmatch(prose, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which is not there", page, link[1])
			}
		}
	}
}
