//go:build linux && !wayland

package window

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/sinew/sinew/internal/testpath"
	"github.com/sinew/sinew/render"
)

const onOwnDisplay = "SINEW_TEST_ON_OWN_DISPLAY"

// The window goes after a frame has taken its size. A swap chain for it would abort, so this runs in a child.
func TestNoChainIsMadeForAWindowThatHasGone(t *testing.T) {
	gpu := testpath.GPU(t)
	if os.Getenv(onOwnDisplay) == "" {
		for _, program := range []string{"xvfb-run", "xdotool"} {
			if _, err := exec.LookPath(program); err != nil && os.Getenv("SINEW_REQUIRE_GPU") == "" {
				t.Skip(err)
			}
		}
		t.Setenv(onOwnDisplay, "1")
		output, err := exec.Command("xvfb-run", "--auto-servernum", os.Args[0], "-test.run", t.Name()).CombinedOutput()
		if err != nil || !strings.Contains(string(output), "destroyed the window") {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}

	runtime.LockOSThread()
	w, err := Open(image.Pt(64, 64), 1)
	if err != nil {
		t.Fatal(err)
	}
	s, err := newSurface(gpu, w.glfw)
	if err != nil {
		t.Fatal(err)
	}
	w.watchForLoss(func(err error) {
		fmt.Println(err)
		os.Exit(0)
	})
	size, _ := s.room()
	if err := exec.Command("xdotool", "windowclose", fmt.Sprint(w.glfw.GetX11Window())).Run(); err != nil {
		t.Fatal(err)
	}
	t.Fatal("the loss went unnoticed:", s.present(size, func(render.Target) error { return nil }))
}
