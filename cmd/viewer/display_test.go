package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience is how long anything may take, on a busy machine.
const patience = 60 * time.Second

// A display is an X server of the test's own, with the viewer on it.
type display struct {
	*testing.T
	folder string
	env    []string
	window string
	server *exec.Cmd
	viewer *exec.Cmd
	exited chan struct{}
	output bytes.Buffer
}

func newDisplay(t *testing.T) *display {
	if runtime.GOOS != "linux" {
		t.Skip("the window is tested on X11, on Linux")
	}
	d := &display{T: t, folder: t.TempDir(), exited: make(chan struct{})}
	d.need("xdotool")
	d.server = exec.Command(d.need("Xvfb"), "-displayfd", "1", "-screen", "0", "1100x700x24", "-fbdir", d.folder, "-fp", "built-ins", "-nolisten", "tcp", "-noreset")
	pipe, err := d.server.StdoutPipe()
	d.must(err)
	d.serve(d.server)
	number, err := bufio.NewReader(pipe).ReadString('\n')
	d.must(err)
	d.env = append(os.Environ(), "DISPLAY=:"+strings.TrimSpace(number), "XDG_CONFIG_HOME="+d.folder, asViewer+"=1")
	return d
}

func (d *display) need(program string) (path string) {
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("SINEW_REQUIRE_GPU") != "" {
		d.Fatalf("SINEW_REQUIRE_GPU is set, but %s is not installed", program)
	} else if err != nil {
		d.Skipf("%s is not installed", program)
	}
	return path
}

// serve runs a program until the test ends.
func (d *display) serve(program *exec.Cmd) {
	d.must(program.Start())
	d.Cleanup(func() {
		_ = program.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(5*time.Second, func() { _ = program.Process.Kill() }).Stop() // One that is stuck must not hold the test.
		_ = program.Wait()
	})
}

// manageWindows starts a window manager, without which nothing can be minimised.
func (d *display) manageWindows() {
	settings := filepath.Join(d.folder, "twmrc")
	d.must(os.WriteFile(settings, []byte("RandomPlacement\n"), 0o666))
	manager := exec.Command(d.need("twm"), "-f", settings)
	manager.Env = slices.Concat(d.env, []string{"LC_ALL=C"}) // Other locales need more fonts.
	d.serve(manager)
	d.await("the window manager", func() bool {
		_, err := d.xdotool("search", "--name", "TWM Icon Manager")
		return err == nil
	})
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
	ctx, cancel := context.WithTimeout(d.Context(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, "xdotool")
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
	for deadline := time.Now().Add(patience); !done(); {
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

func (d *display) ended() bool {
	select {
	case <-d.exited:
		return true
	default:
		return false
	}
}

// resting reports whether the viewer sleeps through the next half second.
func (d *display) resting() bool {
	before := d.cpuTicks()
	time.Sleep(500 * time.Millisecond)
	return d.cpuTicks()-before <= 1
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
