package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/corpus"
	"github.com/sinew/sinew/internal/testpath"
)

// expect runs a command line, and fails unless it exits with a code and prints some texts. It returns its standard output.
func expect(t *testing.T, line string, code int, texts ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	root := newRootCommand()
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	got := cli.Run(t.Context(), root, strings.Fields(line))
	all := stdout.String() + stderr.String()
	if got != code || strings.ContainsAny(all, "\x1b\r\u009b") {
		t.Errorf("bake %s: exit %d, want %d, with no control codes:\n%q", line, got, code, all)
	}
	for _, text := range texts {
		if !strings.Contains(all, text) {
			t.Errorf("bake %s: no %q in\n%s", line, text, all)
		}
	}
	return stdout.String()
}

// inScratch moves to a new folder, with small cases copied to some paths in it.
func inScratch(t *testing.T, copies map[string]string) {
	t.Helper()
	testdata := corpus.Testdata(t)
	t.Chdir(t.TempDir())
	for path, name := range copies {
		put(t, path, string(content(t, filepath.Join(testdata, "cases", name, name+".gltf"))))
	}
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func content(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestBadCommandLinesWriteNothing(t *testing.T) {
	inScratch(t, nil)
	for line, text := range map[string]string{
		"rset":                                   "Did you mean",
		"demo":                                   "-o OUT.glb",
		"rest demo":                              "-o OUT.glb",
		"rest demo -o a.fbx":                     "must end in",
		"rest demo demo -o a.glb":                "must be a folder",
		"rest demo --time 1 -o a.glb":            "needs --clip",
		"rest demo --clip a --time NaN -o a.glb": "--time must",
		"rest demo --tpose --bind -o a.glb":      "none of the others",
		"retarget demo -o a.glb":                 "at least 2",
		"retarget demo demo --to 0 -o a.glb":     "--to",
		"retarget demo demo --write-map a.glb":   "writes JSON",
		"check demo --ignore pops":               `the nearest: "pop"`,
		"check demo --threshold pop=big":         "must be a number",
	} {
		expect(t, line, cli.ExitUsage, text)
	}
	expect(t, "rest demo --clip wlak -o a.glb", cli.ExitInput, "1  walk")
	expect(t, "retarget demo demo --clip walk --from 5 -o a.glb", cli.ExitInput, "ends at 1 s")
	expect(t, "retarget demo lost.bvh -o a.glb", cli.ExitInput, "lost.bvh")
	expect(t, "check .", cli.ExitInput, "the folder has no")
	expect(t, "--version", cli.ExitOK, "bake version")
	expect(t, "completion bash", cli.ExitOK, "bash completion")
	expect(t, "__complete rest demo --clip w", cli.ExitOK, "walk\n")
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestInputsAreOverwrittenOnlyByForce(t *testing.T) {
	inScratch(t, map[string]string{"in/a.gltf": "node-pose-not-bind"})
	before := content(t, "in/a.gltf")
	for _, line := range []string{"rest in/a.gltf -o in/../in/a.gltf", "rest in -o in", "retarget demo in/a.gltf -o in/a.gltf"} {
		if expect(t, line, cli.ExitUsage, "--force"); !bytes.Equal(content(t, "in/a.gltf"), before) {
			t.Fatalf("bake %s changed its input", line)
		}
	}
	expect(t, "check in --strict --ignore constant-track", cli.ExitInput, "rest-not-bind")
	expect(t, "check in", cli.ExitOK, "rest-not-bind")
	expect(t, "rest in -o in --force", cli.ExitOK)
	expect(t, "check in --strict", cli.ExitOK, "1 file: 0 errors, 0 warnings")
}

func TestOneBadFileDoesNotStopTheRest(t *testing.T) {
	inScratch(t, map[string]string{"in/a.gltf": "node-pose-not-bind", "in/deep/c.gltf": "cubic-morphs", "in/.cache/d.gltf": "cubic-morphs", "other/a.gltf": "far-travel"})
	put(t, "in/b.glb", "glTF")
	expect(t, "check in", cli.ExitInput, "b.glb: the GLB is cut short", "3 files: 1 error")
	for range 2 { // The second time, the outputs must not be taken for inputs.
		var report struct {
			Version int
			Files   []struct{ File, Output, Error string }
		}
		if err := json.Unmarshal([]byte(expect(t, "rest in other -o in/out --json", cli.ExitInput, "is already the output for")), &report); err != nil {
			t.Fatal(err)
		}
		if f := report.Files; report.Version != 1 || len(f) != 4 || f[0].Error != "" || f[1].Error == "" || f[2].Output != filepath.FromSlash("in/out/deep/c.gltf") {
			t.Errorf("got %+v", report)
		}
	}
	expect(t, "info in/out/deep/c.gltf", cli.ExitOK, "Morphs: 2")
}

func TestRetargetWithAMapGivesTheSameBytes(t *testing.T) {
	inScratch(t, nil)
	put(t, "tall.json", `{"proportions": {"shin.l": {"length": 1.4}, "shin.r": {"length": 1.4}}}`)
	expect(t, "rest demo --apose --shape tall.json -o tall.glb", cli.ExitOK, "vertices move by up to")
	expect(t, "retarget tall.glb demo --clip run --from 0.1 --to 0.4 --write-map map.json --pairs -o a.glb", cli.ExitOK, "leftUpperLeg", "+ demo\n", "8 clips, 1 of them new")
	expect(t, "retarget tall.glb demo --clip run --from 0.1 --to 0.4 --map map.json -o b.glb --json", cli.ExitOK, `"method": "by role"`)
	if !bytes.Equal(content(t, "a.glb"), content(t, "b.glb")) {
		t.Error("the two files differ")
	}
	expect(t, "info a.glb --json", cli.ExitOK, `"duration": 0.3,`)
	put(t, "map.json", "{\"target\": {\n\"hips\": \"hip\"}}")
	expect(t, "retarget tall.glb demo --map map.json -o b.glb", cli.ExitInput, `map.json: line 2: target.hips: no joint is named "hip"`)
}

func TestNamesStayText(t *testing.T) {
	inScratch(t, nil)
	const name, shown = "../\x1b[2J\n\u009b", `../\u001b[2J\u000a\u009b`
	model := demo.Character()
	model.Clips[0].Name, model.Meshes[0].Name, model.Skeleton.Joints[1].Name = name, name, name
	model.Clips[0].Tracks[0].Values[0] += 9
	if _, err := asset.Save("odd.glb", model); err != nil {
		t.Fatal(err)
	}
	expect(t, "info odd.glb", cli.ExitOK, shown)
	expect(t, "check odd.glb", cli.ExitOK, shown)
	expect(t, "retarget demo odd.glb --clip #0 -o out.glb", cli.ExitOK, shown)
	expect(t, "rest odd.glb --clip none -o out.glb", cli.ExitInput, shown)
	var report struct{ Files []infoReport }
	if err := json.Unmarshal([]byte(expect(t, "info odd.glb --json", cli.ExitOK)), &report); err != nil || report.Files[0].Clips[0].Name != name {
		t.Errorf("JSON must give the name back: %v", err)
	}
}

func TestAdaptersListsWhatCanBeChosen(t *testing.T) {
	var report adaptersReport
	if err := json.Unmarshal([]byte(expect(t, "adapters --json", cli.ExitOK)), &report); err != nil || report.Adapters == nil || len(report.SIMD) == 0 {
		t.Fatalf("got %+v and %v", report, err)
	}
	for _, path := range report.SIMD {
		t.Setenv("SINEW_SIMD", path)
		expect(t, "sample demo --backend cpu", cli.ExitOK, `"backend":"cpu"`)
	}
	testpath.Backend(t)
	expect(t, "adapters", cli.ExitOK, report.Adapters[0].Name, report.SIMD[0])
	t.Setenv("SINEW_ADAPTER", report.Adapters[0].Name)
	expect(t, "sample demo --backend gpu --api "+report.Adapters[0].API, cli.ExitOK, `"backend":"gpu"`)
}
