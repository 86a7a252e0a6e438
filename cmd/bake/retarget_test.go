package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinew/sinew/internal/cli"
)

// withTakes moves to a new folder that has the manual's capture twice in takes/, and two characters in heroes/.
func withTakes(t *testing.T) {
	t.Helper()
	take := string(content(t, "../../docs/testdata/walk.bvh"))
	inScratch(t, nil)
	put(t, "takes/a.bvh", take)
	put(t, "takes/more/b.bvh", take)
	put(t, "heroes/.keep", "")
	expect(t, "demo -o heroes/one.glb", cli.ExitOK)
	put(t, "heroes/deep/two.glb", string(content(t, "heroes/one.glb")))
}

func TestFoldersOfSourcesAndTargets(t *testing.T) {
	withTakes(t)
	put(t, "takes/bad.bvh", "HIERARCHY")
	put(t, "heroes/bad.glb", "glTF")
	var report struct {
		Files []struct {
			File, Target, Error string
			Clips               []string
		}
	}
	if err := json.Unmarshal([]byte(expect(t, "retarget heroes takes --to 0.3 -o out --json", cli.ExitInput, "bad.bvh", "bad.glb")), &report); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range report.Files {
		got = append(got, filepath.Base(f.File)+">"+filepath.Base(f.Target)+":"+strings.Join(f.Clips, ","))
	}
	if want := "bad.bvh>.: bad.glb>bad.glb: a.bvh>two.glb:a b.bvh>two.glb:b a.bvh>one.glb:a b.bvh>one.glb:b"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
	expect(t, "info out/deep/two.glb", cli.ExitOK, "Clips: 9")
	expect(t, "retarget heroes takes -o out.glb", cli.ExitUsage, "must be a folder")
	expect(t, "retarget heroes takes --write-map map.json", cli.ExitUsage, "needs one target")
	expect(t, "retarget demo takes/a.bvh takes/bad.bvh -o lost.glb", cli.ExitInput, "bad.bvh")
	if _, err := os.Stat("lost.glb"); err == nil {
		t.Error("a source that was named is bad, and the output was written")
	}
}

func TestTheSummaryIsShortAndWarningsComeLast(t *testing.T) {
	withTakes(t)
	put(t, "map.json", `{"target": {"head": ""}}`)
	var all strings.Builder
	root := newRootCommand()
	root.SetOut(&all)
	root.SetErr(&all)
	cli.Run(t.Context(), root, strings.Fields("retarget demo takes demo --clip a --clip b --clip wave --method role --to 0.3 --map map.json -o out.glb"))
	lines := strings.Split(strings.TrimSpace(all.String()), "\n")
	if len(lines) > 12 || !strings.HasPrefix(lines[len(lines)-1], "warning: ") || !strings.Contains(all.String(), "worst slide") || strings.Contains(all.String(), "ROLE") {
		t.Errorf("got\n%s", &all)
	}
	expect(t, "retarget demo takes/a.bvh --to 0.3 --no-contacts -o out.glb", cli.ExitOK, "not merged, since the target has no joint named")
	expect(t, "retarget demo demo --method copy -o out.glb", cli.ExitUsage, "merge, role or name")
}

func TestReference(t *testing.T) {
	withTakes(t)
	put(t, "at:home.bvh", string(content(t, "takes/a.bvh")))
	for _, reference := range []string{"takes/a.bvh", "takes/a.bvh:a", "takes/a.bvh:#0@0.2", "takes/a.bvh:@0.2", "at:home.bvh:at:home@0.2"} {
		expect(t, "retarget demo takes/more --to 0.2 -o out.glb --reference "+reference, cli.ExitOK, "standing as in its reference")
	}
	expect(t, "rest takes/a.bvh --tpose --reference takes/more/b.bvh -o out.glb", cli.ExitOK)
	expect(t, "retarget demo takes -o out.glb --reference takes/a.bvh:a@soon", cli.ExitUsage, "a number of seconds")
	expect(t, "retarget demo takes -o out.glb --reference takes/a.bvh:a@99", cli.ExitInput, "the clip ends at")
	expect(t, "retarget demo takes -o out.glb --reference takes/a.bvh:run", cli.ExitInput, `no clip is named "run"`)
	expect(t, "retarget demo demo -o out.glb --reference takes/a.bvh", cli.ExitInput, "another skeleton")
	expect(t, "retarget demo takes -o heroes/one.glb --reference heroes/one.glb:idle", cli.ExitUsage, "is an input")
	expect(t, "rest demo --reference demo -o out.glb", cli.ExitUsage, "need --tpose")
}
