package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/corpus"
)

func TestEditRefusesWhatWouldDoNothing(t *testing.T) {
	inScratch(t, nil)
	for flags, text := range map[string]string{
		"":                       "no edit is asked for",
		"--clip walk --compress": "--clip: it would do nothing",
		"--speed 1":              "--speed: it would do nothing",
		"--speed 0":              "above 0",
		"--from 12x":             "as in 12f",
		"--split a=2:1":          "must come after",
		"--event step":           "NAME@TIME",
		"--offset head":          "JOINT=X,Y,Z",
		"--offset head=1,2":      "JOINT=X,Y,Z",
		"--offset head=:1,2,inf": "--offset: the numbers",
		"--tolerance 0.1":        "--tolerance: it would do nothing",
		"--clip walk --scale 2":  "the whole model",
		"--root-motion keep":     "--root-motion: it must be",
		"--copy a --rename b":    "its own name",
	} {
		expect(t, "edit demo -o a.glb "+flags, cli.ExitUsage, text)
	}
	expect(t, "edit demo -o a.glb --clip swim* --mirror", cli.ExitInput, "--clip: no clip is named")
	expect(t, "edit demo -o a.glb --clip blink --plant-feet", cli.ExitInput, "--plant-feet: it would do nothing")
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestEditReportsItsClips(t *testing.T) {
	inScratch(t, nil)
	expect(t, "edit demo --clip wave --split up=0:12f --split down=2: --fps 24 --delete --event top@6f:0.3 -o a.glb", cli.ExitOK,
		"- wave", "up: 0.50 s", "1 event; from 2.000 to 2.400 s of wave")
	expect(t, "edit a.glb --clip up --copy *.l --mirror --json -o b.glb", cli.ExitOK, `"name": "up.l"`, `"source": "up"`)
}

func TestOffsetsOfFlagsAndOfARecipeAgree(t *testing.T) {
	inScratch(t, nil)
	put(t, "r.json", `{"character": "demo", "output": "b.glb", "steps": [{"edit": {"clips": ["walk"],
		"offsets": [{"joint": "head", "rotate": [0, 30, -5]}, {"joint": "hips", "move": [0, -0.1, 0]}]}}]}`)
	expect(t, "edit demo --clip walk --offset head=0,30,-5 --offset hips=:0,-0.1,0 -o a.glb", cli.ExitOK)
	if expect(t, "build r.json", cli.ExitOK); !bytes.Equal(content(t, "a.glb"), content(t, "b.glb")) {
		t.Error("the files differ")
	}
}

func TestEveryCommandKeepsAFileCompressed(t *testing.T) {
	inScratch(t, map[string]string{"in.gltf": "node-pose-not-bind"})
	expect(t, "edit in.gltf --compress -o small.glb", cli.ExitOK)
	for _, line := range []string{"convert small.glb", "rest small.glb", "retarget small.glb in.gltf", "edit small.glb --reverse", "lod small.glb"} {
		for flag, want := range map[string]bool{"": true, "--compress=false": false} {
			if expect(t, line+" -o out.glb "+flag, cli.ExitOK); bytes.Contains(content(t, "out.glb"), []byte("meshopt")) != want {
				t.Errorf("bake %s %s: compressed is not %v", line, flag, want)
			}
		}
	}
}

func TestCompressedCharactersAreSmall(t *testing.T) {
	if testing.Short() {
		t.Skip("the models are large")
	}
	knight, avatar := content(t, corpus.Shared(t, "KayKit-Knight/Knight.glb")), content(t, corpus.Shared(t, "VALID-Avatar-Meshopt/Black_M_2_Busi.glb"))
	inScratch(t, nil)
	put(t, "knight.glb", string(knight))
	put(t, "avatar.glb", string(avatar))
	expect(t, "edit knight.glb --reduce --compress -o small.glb", cli.ExitOK)
	expect(t, "retarget avatar.glb knight.glb --clip #0 --clip #10 --clip #20 --clip #30 --clip #40 --clip #50 --clip #60 --clip #70 -o moving.glb", cli.ExitOK, "8 of them new")
	if small, moving := len(content(t, "small.glb")), len(content(t, "moving.glb")); small > len(knight)*40/100 || moving > 2_500_000 {
		t.Errorf("the Knight has %d of its %d bytes, and the avatar %d", small, len(knight), moving)
	}
}
