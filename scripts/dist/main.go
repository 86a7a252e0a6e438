// Dist writes an archive of the programs for each platform, into build/dist. Run it from the root.
//
//	go run ./scripts/dist [OS/ARCH...]
//
// The default is this platform. Windows is built with mingw-w64 from any
// other. Where there is no C compiler or no WebGPU library for a platform,
// its archive has only bake, on the CPU back end.
package main

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const output = "build/dist"

func main() {
	log.SetFlags(0)
	targets := os.Args[1:]
	if len(targets) == 0 {
		targets = []string{runtime.GOOS + "/" + runtime.GOARCH}
	}
	if err := run(targets); err != nil {
		log.Fatal("dist: ", err)
	}
}

func run(targets []string) error {
	if err := os.RemoveAll(output); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, target := range targets {
		system, processor, ok := strings.Cut(target, "/")
		if !ok {
			return fmt.Errorf("%q is not a platform such as linux/amd64", target)
		}
		name, archive, err := platform{system, processor}.pack()
		if err == nil {
			err = os.WriteFile(filepath.Join(output, name), archive, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(output, name))
	}
	return os.WriteFile(filepath.Join(output, "SHA256SUMS"), sums.Bytes(), 0o666)
}

type platform struct{ system, processor string }

// toolchain returns the environment to build in, and whether that has cgo.
func (p platform) toolchain() (env []string, cgo bool) {
	env = []string{"GOOS=" + p.system, "GOARCH=" + p.processor}
	switch {
	case p.system == "darwin" && runtime.GOOS == "darwin", p.processor == "amd64" && p == platform{runtime.GOOS, runtime.GOARCH}:
		return append(env, "CGO_ENABLED=1"), true
	case p == platform{"windows", "amd64"}:
		return append(env, "CGO_ENABLED=1", "CC=x86_64-w64-mingw32-gcc", "CXX=x86_64-w64-mingw32-g++"), true
	}
	return append(env, "CGO_ENABLED=0"), false
}

// pack returns the platform's archive and its name.
func (p platform) pack() (name string, archive []byte, err error) {
	stage := filepath.Join(output, "stage")
	defer os.RemoveAll(stage)
	programs, err := p.build(stage)
	if err != nil {
		return "", nil, err
	}
	notices, err := p.notices(programs)
	if err != nil {
		return "", nil, err
	}
	if err := os.WriteFile(filepath.Join(stage, "THIRD-PARTY.txt"), notices, 0o666); err != nil {
		return "", nil, err
	}
	if err := copyManual(stage); err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("sinew-%s-%s-%s", strings.Trim(programs[0].Main.Version, "()"), p.system, p.processor)
	if p.system == "windows" {
		archive, err = zipped(stage, name)
		return name + ".zip", archive, err
	}
	archive, err = tarred(stage, name)
	return name + ".tar.gz", archive, err
}

// build builds the programs in a folder, and returns what each is made of.
func (p platform) build(folder string) (programs []*buildinfo.BuildInfo, err error) {
	env, cgo := p.toolchain()
	names := []string{"bake"}
	if cgo {
		names = append(names, "viewer")
	}
	for _, name := range names {
		path := filepath.Join(folder, name)
		if p.system == "windows" {
			path += ".exe"
		}
		if _, err := command(env, "go", "build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w", "-o", path, "./cmd/"+name); err != nil {
			return nil, err
		}
		info, err := buildinfo.ReadFile(path)
		if err != nil {
			return nil, err
		}
		programs = append(programs, info)
	}
	return programs, nil
}

func copyManual(folder string) error {
	listing, err := command(nil, "git", "ls-files", "LICENSE", "README.md", "docs/*.md", "docs/images")
	if err != nil {
		return err
	}
	for name := range strings.SplitSeq(listing, "\n") {
		path := filepath.Join(folder, name)
		data, err := os.ReadFile(name)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o777)
		}
		if err == nil {
			err = os.WriteFile(path, data, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// command returns what a program prints.
func command(env []string, program string, args ...string) (string, error) {
	var complaints strings.Builder
	c := exec.Command(program, args...)
	c.Env, c.Stderr = append(os.Environ(), env...), &complaints
	printed, err := c.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w\n%s", c, err, &complaints)
	}
	return strings.TrimSpace(string(printed)), nil
}
