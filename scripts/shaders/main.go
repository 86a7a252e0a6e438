// Shaders prints every shader of the repository, as a JSON object for validate.js. Run it from the root.
package main

import (
	"encoding/json"
	"io/fs"
	"log"
	"os"
	"path"
	"strings"

	"github.com/sinew/sinew/internal/shader"
	"github.com/sinew/sinew/wgsl"
)

const (
	kernelFolder = "wgsl" // Its files make several shaders.
	freeGroup    = 2
)

// snippetUser calls both of the snippet's functions, since some checks are made only from an entry point.
const snippetUser = `
@vertex
fn main(@builtin(vertex_index) index: u32, @location(0) instance: vec2u) -> @builtin(position) vec4f {
    return sinew_palette(instance, 0u) * vec4f(sinew_vertex(instance, index).position, 1.0);
}`

func main() {
	shaders, err := byFolder(os.DirFS("."))
	if err != nil {
		log.Fatal(err)
	}
	if shaders[kernelFolder] == "" {
		log.Fatalf("there is no %s here: run this from the repository's root", kernelFolder)
	}
	delete(shaders, kernelFolder)
	shaders["snippet"] = snippetUser
	for name, source := range shaders {
		if strings.Contains(source, "sinew_") {
			shaders[name] = wgsl.Snippet(freeGroup) + source
		}
	}
	for name, source := range shader.Kernels() {
		shaders[name] = source
	}
	if err := json.NewEncoder(os.Stdout).Encode(shaders); err != nil {
		log.Fatal(err)
	}
}

// byFolder joins the .wgsl files of each folder, as its package does. Their order does not matter in WGSL.
func byFolder(root fs.FS) (map[string]string, error) {
	shaders := map[string]string{}
	return shaders, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (name == "build" || name == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if path.Ext(name) != ".wgsl" {
			return nil
		}
		source, err := fs.ReadFile(root, name)
		shaders[path.Dir(name)] += string(source) + "\n"
		return err
	})
}
