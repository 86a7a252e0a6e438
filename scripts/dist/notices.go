package main

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A notice is a licence that is in a file, or in part of one.
type notice struct {
	title, file string
	part        string // A pattern for that part.
}

const webgpuModule = "github.com/rajveermalviya/go-webgpu/wgpu"

// carried is what modules have within them under another licence.
var carried = map[string][]notice{
	"github.com/go-gl/glfw/v3.3/glfw": {{title: "GLFW", file: "glfw/LICENSE.md"}},
	"github.com/inkyblackness/imgui-go/v4": {
		{title: "Dear ImGui", file: "_licenses/imgui-LICENSE.txt"},
		{"The stb libraries in Dear ImGui", "imgui/imstb_truetype.h", `(?s)This software is available under 2 licenses.*-----`},
		{"The ProggyClean font in Dear ImGui", "imgui/imgui_draw.cpp", `(?m)^// ProggyClean\.ttf\s+// Copyright.*\n.*`},
	},
	"golang.org/x/image": {{title: "The Go fonts", file: "font/gofont/ttfs/README"}},
	webgpuModule: {
		{title: "wgpu-native, with wgpu and naga", file: "LICENSE"}, // They offer the Apache licence too.
		{"webgpu.h", "lib/webgpu.h", `\A(//.*\n)+`},
	},
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)(-\w+)?(\.(md|txt))?$`)

// notices returns the licences of all that is linked into some programs. One that cannot be found is an error.
func (p platform) notices(programs []*buildinfo.BuildInfo) ([]byte, error) {
	root, err := command(nil, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	all, err := licencesIn(root, "Go "+strings.TrimPrefix(programs[0].GoVersion, "go"))
	if err != nil {
		return nil, err
	}
	versions := map[string]string{}
	for _, program := range programs {
		for _, module := range program.Deps {
			versions[module.Path] = module.Version
		}
	}
	var text bytes.Buffer
	text.WriteString("Sinew's programs contain the following, each under its own licence.\n")
	crates := ""
	for _, module := range slices.Sorted(maps.Keys(versions)) {
		folder, err := command(nil, "go", "list", "-m", "-f", "{{.Dir}}", module)
		if err != nil {
			return nil, err
		}
		own, err := licencesIn(folder, module+" "+versions[module])
		if err != nil {
			return nil, err
		}
		all = append(all, own...)
		for _, n := range carried[module] {
			all = append(all, notice{n.title, filepath.Join(folder, n.file), n.part})
		}
		if module == webgpuModule {
			if crates, err = cratesIn(filepath.Join(folder, "lib", p.system, p.processor, "libwgpu_native.a")); err != nil {
				return nil, err
			}
		}
	}
	if _, cgo := p.toolchain(); cgo && p.system == "windows" && runtime.GOOS == "linux" {
		all = append(all, notice{title: "The mingw-w64 runtime", file: "/usr/share/doc/mingw-w64-common/copyright"})
	}
	for _, n := range all {
		licence, err := n.read()
		if err != nil {
			return nil, err
		}
		section(&text, n.title, licence)
	}
	if crates != "" {
		section(&text, "The Rust libraries in wgpu-native", "It comes ready built, without these crates' own licence files, which are in their published sources.\n\n"+crates)
	}
	return text.Bytes(), nil
}

func section(text *bytes.Buffer, title, body string) {
	fmt.Fprintf(text, "\n%s\n%s\n\n%s\n", strings.Repeat("=", 78), title, strings.Trim(body, "\r\n"))
}

func licencesIn(folder, title string) (found []notice, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if licenceName.MatchString(entry.Name()) {
			found = append(found, notice{title: title + ": " + entry.Name(), file: filepath.Join(folder, entry.Name())})
		}
	}
	if err == nil && found == nil {
		err = fmt.Errorf("%s has no licence in %s", title, folder)
	}
	return found, err
}

func (n notice) read() (string, error) {
	text, err := os.ReadFile(n.file)
	if err == nil && n.part != "" {
		if text = regexp.MustCompile(n.part).Find(text); text == nil {
			err = fmt.Errorf("%s no longer has the licence of %s", n.file, n.title)
		}
	}
	return string(text), err
}

// cratesIn lists the crates of a Rust library, by the names of its object files.
func cratesIn(library string) (string, error) {
	data, err := os.ReadFile(library)
	if err != nil {
		return "", err
	}
	crates := map[string]bool{}
	for _, match := range regexp.MustCompile(`\.([a-z][a-z0-9_]*)\.[0-9a-f]+-cgu\.\d+\.rcgu\.o`).FindAllSubmatch(data, -1) {
		crates[string(match[1])] = true
	}
	if len(crates) == 0 {
		return "", fmt.Errorf("%s names no crates", library)
	}
	return strings.Join(slices.Sorted(maps.Keys(crates)), "\n"), nil
}
