package main

import (
	"image"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/ui"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/testpath"
)

var smallWindow = []string{"--size", "480x360", "--ui-scale", "1"}

func (d *display) recoveryFiles() []string {
	paths, _ := filepath.Glob(filepath.Join(d.folder, "sinew", "recovery", "*.json"))
	return paths
}

func TestNoEndLosesAZone(t *testing.T) {
	testpath.GPU(t)
	for name, end := range map[string]struct {
		provoke func(*display)
		code    int
		says    string
	}{
		"window destroyed": {func(d *display) { d.send("windowclose", d.window) }, cli.ExitInput, "destroyed the window"},
		"client cut off":   {func(d *display) { d.send("windowkill", d.window) }, cli.ExitInput, "display was lost"},
		"server gone":      {func(d *display) { d.must(d.server.Process.Signal(syscall.SIGTERM)) }, cli.ExitInput, "display was lost"},
		"terminated":       {func(d *display) { d.must(d.viewer.Process.Signal(syscall.SIGTERM)) }, cli.ExitInterrupted, "kept in"},
		"killed": {func(d *display) {
			d.await("a copy of the zone", func() bool { return len(d.recoveryFiles()) > 0 })
			d.must(d.viewer.Process.Kill())
		}, -1, ""},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDisplay(t)
			d.start(smallWindow...)
			d.send("key", "z")
			d.click(ui.NewLayout(image.Pt(480, 360)).Viewport.Max.Sub(image.Pt(20, 20)))
			d.awaitTitle("*demo - Sinew")
			end.provoke(d)
			d.await("it to end", d.ended)
			paths, output := d.recoveryFiles(), d.output.String()
			if code := d.viewer.ProcessState.ExitCode(); code != end.code || len(paths) != 1 || !strings.Contains(output, end.says) {
				t.Fatalf("it ended with %d, and left %v:\n%s", code, paths, output)
			}
			if end.says != "" && !strings.Contains(output, paths[0]) {
				t.Errorf("it does not say where the zone is:\n%s", output)
			}
			file, err := scene.Read(paths[0])
			if d.must(err); file.Preview == nil || len(file.Preview.Nodes) != 1 {
				t.Errorf("the preview is %+v", file.Preview)
			}
		})
	}
}

func TestMinimisedItSleeps(t *testing.T) {
	testpath.GPU(t)
	d := newDisplay(t)
	d.manageWindows()
	d.start(smallWindow...)
	shows := func() bool { s := d.screen(); return warmPixels(s, s.Bounds()) > 200 }
	d.await("the character", shows)

	d.send("windowminimize", "--sync", d.window)
	d.await("the window to go", func() bool { return !shows() })
	d.await("it to rest, though a clip is playing", d.resting)
	d.send("windowmap", "--sync", d.window)
	d.await("the character again", shows)
	d.await("it to play on", func() bool { return !d.resting() })
}
