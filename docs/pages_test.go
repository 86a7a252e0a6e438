package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/skeleton"
)

const module = "github.com/sinew/sinew"

type page struct {
	path, text string
	blocks     []block
}

// A block is code in a fence or, where the reader need not see it, in a comment that opens as "<!-- go".
type block struct {
	language string
	label    string // What follows the language: a JSON block's file, or how a shell block is run.
	line     int
	code     string
}

var blockPattern = regexp.MustCompile("(?ms)^ *```(\\w*) *([^\n]*)\n(.*?)^ *```$|^ *<!-- (go|sh|json) *([^\n]*)\n(.*?)^ *-->$")

// eachPage runs a subtest for every page, named after its file.
func eachPage(t *testing.T, test func(*testing.T, page)) {
	for _, path := range slices.Concat(must(filepath.Glob("../*.md")), must(filepath.Glob("*.md"))) {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, readPage(path)) })
	}
}

func readPage(path string) page {
	p := page{path: path, text: strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n")}
	for _, at := range blockPattern.FindAllStringSubmatchIndex(p.text, -1) {
		if at = at[2:]; at[0] < 0 {
			at = at[6:]
		}
		p.blocks = append(p.blocks, block{
			language: p.text[at[0]:at[1]],
			label:    p.text[at[2]:at[3]],
			line:     strings.Count(p.text[:at[4]], "\n") + 1,
			code:     p.text[at[4]:at[5]],
		})
	}
	return p
}

func (p page) in(languages ...string) []block {
	return slices.DeleteFunc(slices.Clone(p.blocks), func(b block) bool { return !slices.Contains(languages, b.language) })
}

// furnish puts the page's JSON files in a folder, with stand-ins for the files that a reader would bring.
func (p page) furnish(folder string) {
	model := demo.Character()
	must(asset.Save(filepath.Join(folder, "Knight.glb"), model))
	check(os.Mkdir(filepath.Join(folder, "exports"), 0o700))
	must(asset.Save(filepath.Join(folder, "exports", "moves.glb"), &skeleton.Model{Skeleton: model.Skeleton, Clips: model.Clips}))
	check(os.WriteFile(filepath.Join(folder, "walk.bvh"), must(os.ReadFile("testdata/walk.bvh")), 0o600))
	for _, b := range p.in("json") {
		if strings.HasSuffix(b.label, ".json") {
			check(os.WriteFile(filepath.Join(folder, b.label), []byte(b.code), 0o600))
		}
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
