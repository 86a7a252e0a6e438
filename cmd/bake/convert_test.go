package main

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/corpus"
)

// inDownload moves to a folder like one from Mixamo: a character, and files with only a clip, all called mixamo.com.
func inDownload(t *testing.T) {
	t.Helper()
	whole := string(content(t, filepath.Join(corpus.Testdata(t), "limb.fbx")))
	inScratch(t, nil)
	bare := strings.ReplaceAll(whole, `"Geometry::", "Mesh"`, `"Geometry::", "None"`)
	put(t, "pack/Hero.fbx", whole)
	put(t, "pack/Slow Walk.fbx", bare)
	put(t, "pack/combat/Kick.FBX", bare)
	put(t, "pack/prop.fbx", strings.ReplaceAll(whole, "AnimationStack:", "Other:"))
}

func expectClips(t *testing.T, path string, want ...string) {
	t.Helper()
	model, err := asset.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, clip := range model.Clips {
		got = append(got, clip.Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s has the clips %q, want %q", path, got, want)
	}
}

func TestADownloadBecomesOneFile(t *testing.T) {
	inDownload(t)
	expect(t, "retarget pack/Hero.fbx pack -o hero.glb", cli.ExitOK, "prop.fbx: it has no clips", "3 clips, 2 of them new")
	expectClips(t, "hero.glb", "Hero", "Slow Walk", "Kick")
	expect(t, "retarget pack/Hero.fbx pack --clip Kick -o kick.glb", cli.ExitOK)
	expectClips(t, "kick.glb", "Hero", "Kick")
	expect(t, "retarget pack/Hero.fbx pack/combat --clip mixamo.com -o pack/combat/all.glb", cli.ExitOK)
	expect(t, "retarget pack/Hero.fbx pack/combat -o pack/combat/all.glb", cli.ExitUsage, "is an input")
	expect(t, "retarget pack/Hero.fbx pack/combat -o pack/combat/all.glb --force", cli.ExitOK)
	expectClips(t, "pack/combat/all.glb", "Hero", "Kick")
	put(t, "a.json", `{"character": "pack/Hero.fbx", "steps": [{"retarget": {"sources": ["pack"], "clips": ["mixamo.com"]}}], "output": "built.glb"}`)
	expect(t, "build a.json", cli.ExitOK)
	expectClips(t, "built.glb", "Hero", "Slow Walk", "Kick")
}

func TestConvertChangesNothing(t *testing.T) {
	inDownload(t)
	expect(t, "convert pack -o all.glb", cli.ExitUsage, "bake retarget")
	expect(t, "convert pack -o out", cli.ExitOK, "Kick.glb", "prop.glb")
	expectClips(t, "out/Hero.glb", "mixamo.com")
	expect(t, "convert pack/Hero.fbx -o again.glb", cli.ExitOK)
	if !bytes.Equal(content(t, "again.glb"), content(t, "out/Hero.glb")) {
		t.Error("two runs gave different files")
	}
	const sample = " --backend cpu --vertices --clip-index 0 --time 0,1"
	if got, want := expect(t, "sample again.glb"+sample, cli.ExitOK), expect(t, "sample pack/Hero.fbx"+sample, cli.ExitOK); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// Unreal's files have Z up, and a node above the root bone in a character but none in its clips.
func TestZUpClipsMergeUnderAWrapper(t *testing.T) {
	inDownload(t)
	zUp := strings.NewReplacer(`P: "TimeMode"`, `P: "UpAxis", "", "", "", 2
		P: "FrontAxis", "", "", "", 1
		P: "FrontAxisSign", "", "", "", -1
		P: "TimeMode"`)
	wrapped := strings.NewReplacer("Objects:  {", `Objects:  { Model: 7, "Model::SK_Hero", "Null"`, `"OO", 5000000000000, 0`, `"OO", 5000000000000, 7`)
	put(t, "hero.fbx", wrapped.Replace(zUp.Replace(string(content(t, "pack/Hero.fbx")))))
	put(t, "kick.fbx", zUp.Replace(string(content(t, "pack/combat/Kick.FBX"))))
	expect(t, "info hero.fbx", cli.ExitOK, "(axes)", "SK_Hero")
	expect(t, "retarget hero.fbx kick.fbx -o a.glb", cli.ExitOK, "merged by name")
}
