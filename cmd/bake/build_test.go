package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/sinew/sinew/internal/cli"
)

func recipeWith(steps ...string) string {
	return fmt.Sprintf("{\"character\": \"in.gltf\", \"output\": \"out/a.glb\", \"compress\": true, \"steps\": [\n%s\n]}", strings.Join(steps, ",\n"))
}

func TestBuildGivesTheSameBytes(t *testing.T) {
	inScratch(t, map[string]string{"art/in.gltf": "node-pose-not-bind", "art/takes/more.gltf": "node-pose-not-bind"})
	put(t, "art/a.json", recipeWith(`{"retarget": {"sources": ["."]}}`, `{"edit": {"reverse": true}}`))
	expect(t, "build art/a.json --json", cli.ExitOK, "more.gltf")
	first := content(t, "art/out/a.glb")
	t.Chdir("art/takes") // The output now lies among the sources, and must not be taken for one.
	expect(t, "build ../a.json", cli.ExitOK)
	expect(t, "build ../a.json -o ../../other.glb", cli.ExitOK)
	if !bytes.Equal(content(t, "../out/a.glb"), first) || !bytes.Equal(content(t, "../../other.glb"), first) || !bytes.Contains(first, []byte("meshopt")) {
		t.Error("the builds differ, or are not compressed")
	}
}

func TestBuildErrorsGiveTheLine(t *testing.T) {
	inScratch(t, map[string]string{"in.gltf": "node-pose-not-bind"})
	for step, text := range map[string]string{
		`{"edit": {"mirorr": true}}`:                                                            `line 3: steps[1].edit: no key is named "mirorr"`,
		`{"edit": {"mirror": true,` + "\n" + `"speed": -1}}`:                                    "line 4: steps[1].edit.speed: it must be above 0",
		`{"edit": {"mirror": true,` + "\n" + `"clips": ["x"]}}`:                                 `line 4: steps[1].edit.clips: no clip is named "x"`,
		`{"edit": {"to": "soon"}}`:                                                              "line 3: steps[1].edit.to: a time is",
		`{"retarget": {"sources": ["in.gltf",` + "\n" + `"lost.bvh"]}}`:                         "line 4: steps[1].retarget.sources[1]: lost.bvh",
		`{"retarget": {"sources": ["in.gltf"],` + "\n" + `"joints": {"target": {"hipz": ""}}}}`: `line 4: steps[1].retarget.joints: no role is named "hipz"`,
		`{"retarget": {"sources": ["in.gltf"], "reference": {"time": 1}}}`:                      "line 3: steps[1].retarget.reference.file: it must name a model",
		`{"retarget": {"sources": ["in.gltf"], "reference": {"file": "in.gltf", "time": -1}}}`:  "line 3: steps[1].retarget.reference.time: it must be",
		`{"edit": {"mirror": true}, "lod": {}}`:                                                 "line 3: steps[1]: a step must have exactly one",
	} {
		put(t, "a.json", recipeWith(`{"edit": {"reverse": true}}`, step))
		expect(t, "build a.json", cli.ExitInput, "a.json: "+text)
	}
	put(t, "a.json", `{"character": "in.gltf", "output": "./in.gltf"}`)
	expect(t, "build a.json", cli.ExitInput, "line 1: output:", "write somewhere else")
	put(t, "a.json", `{"version": 2}`)
	expect(t, "build a.json", cli.ExitInput, "has version 2")
	expect(t, "build in.gltf", cli.ExitUsage, "is no recipe")
}

func TestWatchBuildsAgainAndOutlivesErrors(t *testing.T) {
	inScratch(t, map[string]string{"in.gltf": "node-pose-not-bind"})
	put(t, "a.json", recipeWith(`{"edit": {"clips": ["#0"], "rename": "first"}}`))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	reader, writer := io.Pipe()
	root := newRootCommand()
	root.SetOut(writer)
	root.SetErr(writer)
	go func() {
		cli.Run(ctx, root, []string{"build", "a.json", "--watch"})
		writer.Close()
	}()
	lines := bufio.NewScanner(reader)
	prints := func(want string) {
		t.Helper()
		var round string
		for lines.Scan() && !strings.Contains(lines.Text(), "watching") {
			round += lines.Text() + "\n"
		}
		if !strings.Contains(round, want) {
			t.Errorf("no %q in\n%s", want, round)
		}
	}
	prints("first")
	put(t, "a.json", "{")
	prints("cut short")
	put(t, "a.json", recipeWith(`{"edit": {"clips": ["#0"], "rename": "second"}}`))
	prints("second")
	put(t, "in.gltf", "{")
	prints("character: in.gltf")
	stop()
	prints("")
}
