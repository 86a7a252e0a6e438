package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const released = `package toy

import "example.com/toy/internal/parts"

const Most = 8

var _ parts.Spring

type Option func(*settings)

type settings struct{ Loud bool }

type Toy struct {
	Name string "json:\"name\""
	settings
}

func New(name string, options ...Option) (*Toy, error) { return nil, nil }
func (t Toy) Wind(turns int)                           {}
func (t *Toy) seal()                                   {}

type Winder interface{ Wind(turns int) }
type Sealed interface{ seal() }
`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func describeToy(t *testing.T, source string) (api, error) {
	folder := t.TempDir()
	check(t, os.MkdirAll(filepath.Join(folder, "internal", "parts"), 0o777))
	for name, text := range map[string]string{
		"go.mod": "module example.com/toy\ngo 1.26\n", "toy.go": source, "internal/parts/parts.go": "package parts\ntype Spring int\n",
	} {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	return ofPackages(folder)
}

func recordToy(t *testing.T) (folder string) {
	folder = filepath.Join(t.TempDir(), "api")
	first, err := describeToy(t, released)
	check(t, err)
	check(t, first.check(folder, true))
	return folder
}

func TestTheRecordStatesEachPromise(t *testing.T) {
	record, err := readRecord(recordToy(t))
	check(t, err)
	if diff := cmp.Diff(api{"toy": {
		"Most const untyped int = 8",
		"New func(string, ...Option) (*Toy, error)",
		"Option type opaque func",
		"Sealed type sealed interface",
		"Toy is comparable",
		"Toy pointer implements Sealed",
		"Toy type struct",
		"Toy.Loud field bool",
		"Toy.Name field string `json:\"name\"`",
		"Toy.Wind method(int)",
		"Winder type interface{Wind(int)}",
	}}, record); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyWhatBreaksAUserIsRefused(t *testing.T) {
	folder := recordToy(t)
	for name, edit := range map[string]struct{ old, new, says string }{
		"a renamed parameter":  {"turns int", "clicks int", ""},
		"a hidden field":       {"Loud bool", "Loud, muted bool", ""},
		"a removal":            {"func New", "func make", "toy: New func(string"},
		"a changed signature":  {"Toy) Wind(turns int)", "Toy) Wind(turns uint)", "toy: Toy.Wind method(int)"},
		"a pointer receiver":   {"(t Toy)", "(t *Toy)", "toy: Toy.Wind method(int)"},
		"a changed constant":   {"= 8", "= 4", "toy: Most const untyped int = 8"},
		"a changed JSON key":   {`\"name\"`, `\"title\"`, "toy: Toy.Name"},
		"a lost comparison":    {"Loud bool", "Loud bool; log []int", "toy: Toy is comparable"},
		"a lost interface":     {"Toy) seal()", "Toy) open()", "toy: Toy pointer implements Sealed"},
		"a method to write":    {"interface{ Wind", "interface{ Stop(); Wind", "toy: Winder type"},
		"an internal type":     {"var _ ", "var Springs []", "cannot name parts.Spring"},
		"an unexported result": {"(*Toy, error)", "(*settings, error)", "cannot name settings"},
	} {
		changed, err := describeToy(t, strings.ReplaceAll(released, edit.old, edit.new))
		if err == nil {
			err = changed.check(folder, true) // Adding must not get round it.
		}
		if (err == nil) != (edit.says == "") || err != nil && !strings.Contains(err.Error(), edit.says) {
			t.Errorf("%s: the error is %v, want one that says %q", name, err, edit.says)
		}
	}
	if err := (api{}).check(folder, true); err == nil {
		t.Error("a whole package went unnoticed")
	}
}

func TestAnAdditionFailsUntilItIsRecorded(t *testing.T) {
	folder := recordToy(t)
	grown, err := describeToy(t, released+"func Mend() {}")
	check(t, err)
	if err := grown.check(folder, false); err == nil || !strings.Contains(err.Error(), "-add`:\n  toy: Mend func()") {
		t.Errorf("the error is %v, want one that says how to record Mend", err)
	}
	check(t, grown.check(folder, true))
	check(t, grown.check(folder, false))
}

func TestCommandsAndFlags(t *testing.T) {
	lines, err := ofCommand([]string{"toy"}, func(words []string) ([]byte, error) {
		return []byte(map[string]string{
			"toy":      "Available Commands:\n  help  Help\n  wind  Wind it\n\nFlags:\n      --quiet   say less than --loud\n",
			"toy wind": "Examples:\n      --no-flag\n\nFlags:\n  -n, --turns number   how far\n",
		}[strings.Join(words, " ")]), nil
	})
	check(t, err)
	if diff := cmp.Diff([]string{"toy", "toy --quiet", "toy wind", "toy wind --turns VALUE", "toy wind -n is --turns"}, lines); diff != "" {
		t.Error(diff)
	}
}

func TestSnippetNames(t *testing.T) {
	lines := ofSnippet(`const SinewMost = 8u;
struct SinewToy {
    size: vec3f, // Note: in metres.
}
fn sinew_toy(index: u32, at: vec2f) -> SinewToy {
}
fn sinew_private_wind() {
}`)
	if diff := cmp.Diff([]string{"sinew_toy fn(u32, vec2f) -> SinewToy", "SinewToy struct", "SinewToy.size member vec3f", "SinewMost const = 8u"}, lines); diff != "" {
		t.Error(diff)
	}
}

func TestAForkOfADependencyIsRefused(t *testing.T) {
	// describe gives a toy whose two variables have types from packages that both end in maths/vec.
	describe := func(size, speed string) (api, error) {
		folder := t.TempDir()
		write := func(name, text string) {
			check(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777))
			check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
		}
		module := "module example.com/toy\ngo 1.26\n"
		for _, owner := range []string{"first", "fork"} {
			module += fmt.Sprintf("require example.com/%[1]s/maths v0.0.0\nreplace example.com/%[1]s/maths => ./%[1]s\n", owner)
			write(owner+"/go.mod", "module example.com/"+owner+"/maths\ngo 1.26\n")
			write(owner+"/vec/vec.go", "package vec\ntype Vec [3]float32\n")
		}
		write("go.mod", module)
		write("toy.go", fmt.Sprintf("package toy\nimport (a \"example.com/%s/maths/vec\"; b \"example.com/%s/maths/vec\")\nvar Size a.Vec\nvar Speed b.Vec\n", size, speed))
		return ofPackages(folder)
	}
	folder := filepath.Join(t.TempDir(), "api")
	first, err := describe("first", "first")
	check(t, err)
	check(t, first.check(folder, true))
	for _, size := range []string{"fork", "first"} {
		forked, err := describe(size, "fork")
		if err == nil {
			err = forked.check(folder, true)
		}
		if err == nil || !strings.Contains(err.Error(), "example.com/first/maths/vec") {
			t.Errorf("with the size from %s, the error is %v, want one that names the promised path", size, err)
		}
	}
}
