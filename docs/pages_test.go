package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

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
	label    string // What follows the language: a JSON block's file, the file that Go is quoted from, or how a shell block is run.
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
	must(asset.Save(filepath.Join(folder, "Knight.glb"), asKnight(demo.Character())))
	check(os.Mkdir(filepath.Join(folder, "exports"), 0o700))
	must(asset.Save(filepath.Join(folder, "exports", "moves.glb"), &skeleton.Model{Skeleton: model.Skeleton, Clips: model.Clips}))
	check(os.WriteFile(filepath.Join(folder, "walk.bvh"), must(os.ReadFile("testdata/walk.bvh")), 0o600))
	for _, b := range p.in("json") {
		if strings.HasSuffix(b.label, ".json") {
			check(os.WriteFile(filepath.Join(folder, b.label), []byte(b.code), 0o600))
		}
	}
}

// asKnight also gives the built-in character those of the real Knight's names that the pages use.
func asKnight(model *skeleton.Model) *skeleton.Model {
	for _, names := range [][2]string{
		{"idle", "Idle"}, {"walk", "Walking_A"}, {"run", "Running_A"}, {"jump", "Jump_Full_Short"}, {"wave", "1H_Melee_Attack_Chop"},
	} {
		clip := *must(model.Clip(names[0]))
		clip.Name = names[1]
		model.Clips = append(model.Clips, &clip)
	}
	triangle := &skeleton.Primitive{Positions: []mgl32.Vec3{{}, {0.1, 0, 0}, {0, 0.1, 0}}, Indices: []uint32{0, 1, 2}}
	for _, name := range []string{"1H_Sword_Offhand", "2H_Sword", "Badge_Shield", "Rectangle_Shield", "Spike_Shield"} {
		joints := &model.Skeleton.Joints
		model.Meshes = append(model.Meshes, &skeleton.Mesh{Name: name, Joint: len(*joints), Primitives: []*skeleton.Primitive{triangle}})
		*joints = append(*joints, skeleton.Joint{Name: name, Parent: must(model.Skeleton.Find("hand.r")), Rest: skeleton.Identity()})
	}
	return model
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
