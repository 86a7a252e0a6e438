package docs_test

import (
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/internal/testpath"
)

// A page's Go blocks are one program, which is built and run as a game's own would be.
func TestSnippetsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds programs")
	}
	packages := importable()
	eachPage(t, func(t *testing.T, p page) {
		for _, source := range p.programs(packages) {
			folder := t.TempDir()
			p.furnish(folder)
			runProgram(t, source, folder)
		}
	})
}

// The other pages' Knight is a stand-in. The walkthrough promises that the real one works.
func TestWalkthroughRunsOnTheRealKnight(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	knight := must(os.ReadFile(corpus.Shared(t, "KayKit-Knight/Knight.glb")))
	p, folder := readPage("walkthrough.md"), t.TempDir()
	p.furnish(folder)
	check(os.WriteFile(filepath.Join(folder, "Knight.glb"), knight, 0o600))
	runProgram(t, p.programs(importable())[0], folder)
}

func runProgram(t *testing.T, source, folder string) {
	main, program := filepath.Join(folder, "main.go"), filepath.Join(folder, "snippets.exe")
	check(os.WriteFile(main, []byte(source), 0o600))
	if strings.Contains(source, module+`/wgpu"`) || strings.Contains(source, module+`/render"`) {
		testpath.Backend(t)
	}
	if output, err := exec.Command("go", "build", "-gcflags=-e", "-ldflags=-s", "-o", program, main).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	run := exec.Command(program)
	run.Dir = folder
	if output, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// A Go block that needs another module names the file that it is from, which that module's tests run.
func TestExcerptsAreFromTheirFiles(t *testing.T) {
	eachPage(t, func(t *testing.T, p page) {
		for _, b := range slices.DeleteFunc(p.in("go", "glsl"), func(b block) bool { return b.label == "" }) {
			source := string(must(os.ReadFile(filepath.Join("..", b.label))))
			for line := range strings.Lines(b.code) {
				if !strings.Contains(source, strings.TrimSpace(line)) {
					t.Errorf("line %d: %s does not have %q", b.line, b.label, line)
				}
			}
		}
	})
}

// A JSON block is a file that some code on its page opens, so the real reader sees it.
func TestJSONSnippetsAreOpened(t *testing.T) {
	eachPage(t, func(t *testing.T, p page) {
		for _, b := range p.in("json") {
			opens := func(code block) bool { return strings.Contains(code.code, b.label) }
			switch {
			case !json.Valid([]byte(b.code)):
				t.Errorf("line %d: this is not JSON", b.line)
			case b.label == "fragment":
			case !strings.HasSuffix(b.label, ".json"):
				t.Errorf("line %d: the fence must give a file name, or say fragment", b.line)
			case !slices.ContainsFunc(p.in("go", "sh"), opens):
				t.Errorf("line %d: no code on the page opens %s", b.line, b.label)
			}
		}
	})
}

// importable returns the packages that a snippet may use, by the names that it calls them.
func importable() map[string]string {
	packages := map[string]string{"ark": "github.com/mlange-42/ark/ecs", "webgpu": "github.com/rajveermalviya/go-webgpu/wgpu"}
	ours := must(exec.Command("go", "list", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, module+"/...").Output())
	others := `bytes context encoding/json errors fmt image image/color image/png io log maps math os os/exec slices strings sync time
		github.com/go-gl/mathgl/mgl32 `
	for _, importPath := range strings.Fields(others + string(ours)) {
		if !strings.Contains(importPath, "/internal/") {
			packages[path.Base(importPath)] = importPath
		}
	}
	return packages
}

const snippetFrame = `
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

%s
func main() {
%s}
`

// programs returns the blocks that are whole programs, and one more that is made of all the others.
func (p page) programs(packages map[string]string) (sources []string) {
	var declarations, statements string
	for _, b := range p.in("go") {
		if b.label != "" {
			continue
		}
		code := fmt.Sprintf("//line %s:%d\n%s", must(filepath.Abs(p.path)), b.line, b.code)
		switch firstWord(b.code) {
		case "package":
			sources = append(sources, code)
		case "func", "type":
			declarations += code
		default:
			statements += code
		}
	}
	if declarations+statements == "" {
		return sources
	}
	body := fmt.Sprintf(snippetFrame, declarations, statements)
	return append(sources, "package main\n"+importsOf(body, packages)+body)
}

// firstWord passes over comments.
func firstWord(code string) string {
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 && !strings.HasPrefix(words[0], "//") {
			return words[0]
		}
	}
	return ""
}

func importsOf(body string, packages map[string]string) (imports string) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", "package main\n"+body, 0) // The compiler reports bad syntax.
	for _, name := range file.Unresolved {
		if importPath, known := packages[name.Name]; known {
			if line := fmt.Sprintf("import %s %q\n", name.Name, importPath); !strings.Contains(imports, line) {
				imports += line
			}
		}
	}
	return imports
}
