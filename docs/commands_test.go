package docs_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var commands = flag.Bool("commands", false, "run the shell blocks of every page, which takes long and may install packages")

// opensWindow runs its argument until it shows a window, and fails if it ends first.
const opensWindow = `
setsid bash -ec "$1" &
until xdotool search --onlyvisible --name . >/dev/null 2>&1; do
	kill -0 $! 2>/dev/null || { echo "it ended without a window"; exit 1; }
	sleep 0.2
done
sleep 3
kill -- -$! && { wait $! || true; }
`

// A page's shell blocks run in order, in a clone of the last commit, with the two programs installed.
// Each line of a block labelled "window" must open one. A block labelled "elsewhere" is for another machine.
func TestCommandsRun(t *testing.T) {
	if !*commands {
		t.Skip("it needs -commands")
	}
	programs := t.TempDir()
	t.Setenv("GOBIN", programs)
	t.Setenv("PATH", programs+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("DISPLAY", "")
	clone := filepath.Join(t.TempDir(), "sinew") // One path for every page, so that they share Go's build cache.
	run := func(t *testing.T, folder string, command ...string) {
		t.Helper()
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = folder, t.Output(), t.Output()
		if err := cmd.Run(); err != nil {
			t.Fatalf("%v: %s", err, command[len(command)-1])
		}
	}
	run(t, "..", "git", "clone", "--quiet", ".", clone)
	run(t, clone, "scripts/install", "run", "test")
	run(t, clone, "go", "install", "./cmd/...")
	eachPage(t, func(t *testing.T, p page) {
		run(t, clone, "git", "reset", "--quiet", "--hard")
		run(t, clone, "git", "clean", "--quiet", "-dffx")
		p.furnish(clone)
		for _, b := range p.in("sh") {
			switch b.label {
			case "":
				run(t, clone, "bash", "-exo", "pipefail", "-c", b.code)
			case "window":
				for line := range strings.Lines(b.code) {
					run(t, clone, "xvfb-run", "--auto-servernum", "bash", "-c", opensWindow, "bash", line)
				}
			case "elsewhere":
				t.Logf("line %d is not run here:\n%s", b.line, b.code)
			default:
				t.Errorf("line %d: a shell block's label is window or elsewhere, not %q", b.line, b.label)
			}
		}
	})
}
