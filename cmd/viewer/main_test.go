package main

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/testpath"
)

// asViewer makes the test program the viewer itself, so that the window's test needs no second build.
const asViewer = "SINEW_TEST_AS_VIEWER"

func TestMain(m *testing.M) {
	if os.Getenv(asViewer) != "" {
		main()
	}
	os.Exit(m.Run())
}

func run(t *testing.T, args ...string) (code int, output string) {
	var out bytes.Buffer
	command := newCommand()
	command.SetOut(&out)
	command.SetErr(&out)
	return cli.Run(t.Context(), command, args), out.String()
}

func TestBadCommandLines(t *testing.T) {
	t.Setenv("DISPLAY", "")
	for line, want := range map[string]struct {
		code int
		text string
	}{
		"--size 12":                          {cli.ExitUsage, "1280x720"},
		"--size 9000x1":                      {cli.ExitUsage, "8192"},
		"--time NaN":                         {cli.ExitUsage, "seconds"},
		"--crowd -1":                         {cli.ExitUsage, "--crowd"},
		"--overlay bones":                    {cli.ExitUsage, "skeleton"},
		"--backend tpu":                      {cli.ExitUsage, "auto, gpu or cpu"},
		"main.go --screenshot main.go":       {cli.ExitUsage, "written over"},
		"--screenshot Knight.glb":            {cli.ExitUsage, "must end in .png"},
		"--screenshot a.png --sheet ./a.png": {cli.ExitUsage, "are both"},
		"--frames a.gif":                     {cli.ExitUsage, "must end in .png"},
		"--directions 4 --gif a.gif":         {cli.ExitUsage, "--directions needs --sprites"},
		"--directions 0 --sprites a.png":     {cli.ExitUsage, "from 1 to 64"},
		"--fps NaN --frames a.png":           {cli.ExitUsage, "from 1 to 240"},
		"missing.glb":                        {cli.ExitInput, "missing.glb"},
		"--adapter nosuch --gif a.gif":       {cli.ExitInput, "no GPU adapter"},
	} {
		if code, output := run(t, strings.Fields(line)...); code != want.code || !strings.Contains(output, want.text) {
			t.Errorf("%s: got %d and %q, want %d and %q", line, code, output, want.code, want.text)
		}
	}
	if runtime.GOOS == "linux" {
		if code, output := run(t); code != cli.ExitInput || !strings.Contains(output, "no display") || !strings.Contains(output, "--screenshot") {
			t.Errorf("with no display: got %d and %q", code, output)
		}
	}
}

func TestTheSourceIsInPictures(t *testing.T) {
	testpath.GPU(t)
	path := filepath.Join(t.TempDir(), "pair.png")
	flags := []string{"--show-source", "--view", "front", "--size", "160x90", "--screenshot", path, "demo"}
	if code, output := run(t, flags...); code != cli.ExitInput || !strings.Contains(output, "has no source") {
		t.Errorf("with no source: got %d and %q", code, output)
	}
	if code, output := run(t, append(flags, "../../docs/testdata/take.bvh")...); code != 0 {
		t.Fatalf("got %d and %q", code, output)
	}
	data, _ := os.ReadFile(path)
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	var bones, contacts [2]int // In each half.
	for i := range 160 * 90 {
		switch r, g, b, _ := picture.At(i%160, i/160).RGBA(); {
		case g > r*3/2 && g > b*3/2:
			contacts[i%160/80]++
		case g > r*3/2 && g > b*9/10:
			bones[i%160/80]++
		}
	}
	if bones[0] < 30 || contacts[0] < 10 || contacts[1] < 10 {
		t.Errorf("the halves have %v pixels of bones and %v of contacts", bones, contacts)
	}
}

func TestScreenshotNeedsNoDisplay(t *testing.T) {
	testpath.GPU(t)
	t.Setenv("DISPLAY", "")
	path := filepath.Join(t.TempDir(), "crowd.png")
	if code, output := run(t, "--clip", "wlak", "--screenshot", path); code != cli.ExitInput || !strings.Contains(output, `"walk"`) {
		t.Errorf("an unknown clip gave %d and %q", code, output)
	}
	for _, backend := range []string{"cpu", "gpu"} {
		code, output := run(t, "--crowd", "4", "--time", "1", "--size", "160x90", "--backend", backend, "--screenshot", path)
		if want := `(?s)Back end: +` + strings.ToUpper(backend) + `.*Characters: 4\nTriangles: +[1-9].*\d µs per character`; code != 0 || !regexp.MustCompile(want).MatchString(output) {
			t.Fatalf("got %d and %q", code, output)
		}
		data, _ := os.ReadFile(path)
		picture, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		if size, warm := picture.Bounds().Size(), warmPixels(picture, picture.Bounds()); size.X != 160 || size.Y != 90 || warm < 50 {
			t.Errorf("%s: the picture is %v, with %d pixels of skin and clothes", backend, size, warm)
		}
	}
}

func TestSpritesAndFramesByFlag(t *testing.T) {
	testpath.GPU(t)
	t.Chdir(t.TempDir())
	code, output := run(t, strings.Fields("--clip walk --view back --fps 1 --size 32x32 --directions 1 --sprites a.png --frames take/b.png --frame-counter")...)
	if want := "Wrote take/b-0000.png to b-0001.png, at 1 frames a second.\nWrote a.png and a.json\n"; code != 0 || output != want {
		t.Fatalf("got %d and %q", code, output)
	}
	atlas, _ := os.ReadFile("a.json")
	for _, part := range []string{`"name": "walk-180"`, `"pitch": 0`, `"w": 32`} {
		if !bytes.Contains(atlas, []byte(part)) {
			t.Errorf("the atlas lacks %s", part)
		}
	}
}
