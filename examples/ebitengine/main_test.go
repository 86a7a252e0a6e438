package main

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

// tests is a game that runs the tests, since pixels can be read only while one runs.
type tests struct {
	game
	*testing.M
}

func (g tests) Update() error {
	g.Run()
	return ebiten.Termination
}

func (tests) Draw(*ebiten.Image) {}

func TestMain(m *testing.M) {
	if os.Getenv("RUN_THE_EXAMPLE") != "" {
		main()
		return
	}
	must(0, ebiten.RunGame(tests{M: m}))
}

func TestItIsUnderFiftyLines(t *testing.T) {
	if lines := strings.Count(string(must(os.ReadFile("main.go"))), "\n"); lines >= 50 {
		t.Errorf("main.go has %d lines", lines)
	}
}

// The program runs as it is, and Ebitengine saves its screen when a key is pressed.
func TestTheWindowShowsACheckedShirtThatMoves(t *testing.T) {
	program := exec.CommandContext(t.Context(), must(os.Executable()))
	program.Dir, program.Stderr = t.TempDir(), t.Output()
	program.Env = append(os.Environ(), "RUN_THE_EXAMPLE=1", "EBITENGINE_SCREENSHOT_KEY=q")
	must(0, program.Start())
	t.Cleanup(func() { _ = program.Wait() })

	first := screenshot(t, program)
	var dark int
	for y := range first.Bounds().Dy() {
		for x := range first.Bounds().Dx() {
			if r, g, b, _ := first.At(x, y).RGBA(); g > 2*r && b > 2*r {
				dark++
			}
		}
	}
	// The shirt is about 90 by 110 pixels, and a quarter of its checks are dark green.
	if dark < 1000 || dark > 4000 {
		t.Errorf("%d pixels are dark green", dark)
	}
	if reflect.DeepEqual(first, screenshot(t, program)) {
		t.Error("the picture does not move")
	}
}

func screenshot(t *testing.T, program *exec.Cmd) image.Image {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		for _, path := range must(filepath.Glob(filepath.Join(program.Dir, "screenshot_*.png"))) {
			if picture, err := png.Decode(bytes.NewReader(must(os.ReadFile(path)))); err == nil { // Else it is still being written.
				must(0, os.Remove(path))
				return picture
			}
		}
		// This fails until there is a window.
		_ = exec.Command("xdotool", "search", "--all", "--onlyvisible", "--pid", strconv.Itoa(program.Process.Pid), "windowfocus", "--sync").Run()
		must(0, exec.Command("xdotool", "keydown", "q", "sleep", "0.1", "keyup", "q").Run())
	}
	t.Fatal("the program saved no screenshot")
	return nil
}
