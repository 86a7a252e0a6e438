package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A display is an X server of the test's own, with the viewer on it.
type display struct {
	*testing.T
	folder string
	env    []string
	window string
	viewer *exec.Cmd
	exited chan struct{}
	output bytes.Buffer
}

func newDisplay(t *testing.T) *display {
	for _, program := range []string{"Xvfb", "xdotool"} {
		_, err := exec.LookPath(program)
		switch {
		case runtime.GOOS != "linux":
			t.Skip("the window is tested on X11, on Linux")
		case err != nil && os.Getenv("SINEW_REQUIRE_GPU") != "":
			t.Fatalf("SINEW_REQUIRE_GPU is set, but %s is not installed", program)
		case err != nil:
			t.Skipf("%s is not installed", program)
		}
	}
	d := &display{T: t, folder: t.TempDir(), exited: make(chan struct{})}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1100x700x24", "-fbdir", d.folder, "-nolisten", "tcp", "-noreset")
	pipe, err := server.StdoutPipe()
	d.must(err)
	d.must(server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(pipe).ReadString('\n')
	d.must(err)
	d.env = append(os.Environ(), "DISPLAY=:"+strings.TrimSpace(number), asViewer+"=1")
	return d
}

func (d *display) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *display) start(args ...string) {
	self, err := os.Executable()
	d.must(err)
	d.viewer = exec.Command(self, args...)
	d.viewer.Env, d.viewer.Dir, d.viewer.Stdout, d.viewer.Stderr = d.env, d.folder, &d.output, &d.output
	d.must(d.viewer.Start())
	go func() {
		_ = d.viewer.Wait()
		close(d.exited)
	}()
	d.Cleanup(func() {
		_ = d.viewer.Process.Kill()
		<-d.exited
	})
	d.awaitTitle("demo - Sinew")
	d.send("windowfocus", "--sync", d.window)
}

func (d *display) xdotool(args ...any) (string, error) {
	command := exec.Command("xdotool")
	for _, arg := range args {
		command.Args = append(command.Args, fmt.Sprint(arg))
	}
	command.Env = d.env
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}

func (d *display) send(args ...any) {
	d.Helper()
	if _, err := d.xdotool(args...); err != nil {
		d.Fatalf("xdotool %v: %v", args, err)
	}
}

func (d *display) click(at image.Point) { d.send("mousemove", at.X, at.Y, "click", 1) }

func (d *display) await(what string, done func() bool) {
	d.Helper()
	for deadline := time.Now().Add(60 * time.Second); !done(); {
		select {
		case <-d.exited:
			if !done() {
				d.Fatalf("the viewer ended before %s: %v\n%s", what, d.viewer.ProcessState, &d.output)
			}
		case <-time.After(40 * time.Millisecond):
		}
		if time.Now().After(deadline) {
			d.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (d *display) awaitTitle(want string) {
	d.Helper()
	d.await("the title "+want, func() bool {
		if d.window == "" {
			d.window, _ = d.xdotool("search", "--onlyvisible", "--name", "Sinew")
		}
		title, _ := d.xdotool("getwindowname", d.window)
		return title == want
	})
}

// screen reads the server's own pixels, which it keeps as an XWD file.
func (d *display) screen() image.Image {
	data, err := os.ReadFile(filepath.Join(d.folder, "Xvfb_screen0"))
	d.must(err)
	field := func(i int) int { return int(binary.BigEndian.Uint32(data[4*i:])) }
	header, width, height, stride, colors := field(0), field(4), field(5), field(12), field(19)
	picture := &image.RGBA{Pix: data[header+12*colors:], Stride: stride, Rect: image.Rect(0, 0, width, height)}
	for i := 0; i+4 <= len(picture.Pix); i += 4 {
		picture.Pix[i], picture.Pix[i+2], picture.Pix[i+3] = picture.Pix[i+2], picture.Pix[i], 255
	}
	return picture
}

// cpuTicks returns how many hundredths of a second the viewer has run for.
func (d *display) cpuTicks() (ticks int) {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", d.viewer.Process.Pid))
	d.must(err)
	fields := strings.Fields(string(data[bytes.LastIndexByte(data, ')'):]))
	var user, system int
	_, err = fmt.Sscan(fields[12]+" "+fields[13], &user, &system)
	d.must(err)
	return user + system
}

func countPixels(picture image.Image, area image.Rectangle, match func(color.RGBA) bool) (count int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if match(color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)) {
				count++
			}
		}
	}
	return count
}

// warmPixels counts those of characters, since the backdrop and the panels are blue.
func warmPixels(picture image.Image, area image.Rectangle) int {
	return countPixels(picture, area, func(c color.RGBA) bool { return int(c.R) > int(c.B)+20 })
}
