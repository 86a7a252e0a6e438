package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sinew/sinew/internal/cli"
)

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(filepath.FromSlash(target), name); err != nil {
		t.Skip(err)
	}
	if _, err := os.Lstat(name); err != nil {
		t.Skip(err) // Wine makes no link, and reports no error.
	}
}

func TestBuffersAndTexturesAreSparedLikeInputs(t *testing.T) {
	inScratch(t, map[string]string{"in/a.gltf": "far-travel"})
	put(t, "in/b.gltf", `{"asset": {"version": "2.0"}, "nodes": [{}], "buffers": [{"uri": "../out/a.gltf"}], "images": [{"uri": "Normal%20Map.png"}]}`)
	put(t, "out/a.gltf", "keys")
	put(t, "in/normal map.png", "pixels")
	expect(t, "convert in -o out", cli.ExitUsage, "a buffer or a texture of the input", "--force")
	expect(t, "rest in/b.gltf -o out/a.gltf", cli.ExitUsage, "a buffer or a texture")
	link(t, "in/normal map.png", "map")
	expect(t, "retarget in/b.gltf demo --write-map map", cli.ExitUsage, "a buffer or a texture")
	if got := string(content(t, "out/a.gltf")) + string(content(t, "map")); got != "keyspixels" {
		t.Errorf("the files now hold %q", got)
	}
}

func TestFoldersAreFollowedThroughLinksOnce(t *testing.T) {
	inScratch(t, map[string]string{"in/real/a.gltf": "far-travel", "elsewhere/b.vrma": "far-travel"})
	for name, target := range map[string]string{"in/alias": "real", "in/linked": "../elsewhere", "in/twice": "../elsewhere", "in/loop": ".", "elsewhere/back": "../in"} {
		link(t, target, name)
	}
	got := expect(t, "convert in -o out", cli.ExitOK)
	if want := "in/linked/b.vrma -> out/linked/b.vrma\nin/real/a.gltf -> out/real/a.gltf\n"; filepath.ToSlash(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
	link(t, "gone.glb", "in/dangling.glb")
	expect(t, "check in", cli.ExitInput, "dangling.glb: file does not exist", "3 files")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestAReportThatCannotBeWrittenFails(t *testing.T) {
	for _, line := range []string{"info demo", "check demo", "info demo --json", "sample demo --backend cpu", "--help"} {
		var stderr strings.Builder
		root := newRootCommand()
		root.SetOut(fullDisk{})
		root.SetErr(&stderr)
		if code := cli.Run(t.Context(), root, strings.Fields(line)); code != cli.ExitInput || !strings.Contains(stderr.String(), "the report cannot be written") {
			t.Errorf("bake %s: exit %d and %q", line, code, &stderr)
		}
	}
}

func TestReadOnlyOutputIsRefused(t *testing.T) {
	inScratch(t, nil)
	if err := errors.Join(os.WriteFile("a.glb", []byte("locked"), 0o666), os.Chmod("a.glb", 0o444)); err != nil {
		t.Fatal(err)
	}
	expect(t, "convert demo -o a.glb --force", cli.ExitInput, "a.glb: it is read-only")
}

func TestAGuessedEncodingPassesStrict(t *testing.T) {
	inScratch(t, nil)
	put(t, "a.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"Kn\xe9e\"}]}")
	expect(t, "check a.gltf --strict", cli.ExitOK, "save it as UTF-8", "1 warning")
	put(t, "pose.json", "{\"locals\": {\"\x83\x7b\": {}}}")
	expect(t, "sample a.gltf --pose pose.json", cli.ExitInput, "save it as UTF-8")
}
