// Package shader joins the files of package wgsl into whole shaders: the GPU back
// end's compute kernels, and the code that a game's vertex shader includes.
package shader

import (
	"embed"
	"fmt"
	"strings"
)

// Files is set by package wgsl, which every user of this package must import. Only
// a package in their folder can embed them, and that one is public.
var Files embed.FS

func join(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		source, err := Files.ReadFile(name + ".wgsl")
		if err != nil {
			panic("shader: package wgsl is not imported: " + err.Error())
		}
		text.Write(source)
		text.WriteByte('\n')
	}
	return text.String()
}

// Vertex returns the functions that a vertex shader calls, and all that they use, with bindings in group 0.
func Vertex() string { return join("tables", "deform", "vertex") }

// Kernels returns the compute kernels' source by name.
func Kernels() map[string]string {
	kernels := map[string]string{"bounds": join("tables", "bounds"), "list": join("tables", "list")}
	for suffix, history := range map[string]bool{"": false, "+history": true} {
		variant := fmt.Sprintf("const WITH_HISTORY = %t;\n\n", history)
		kernels["pose"+suffix] = variant + join("tables", "clock", "sample", "blend", "pose")
		kernels["skin"+suffix] = variant + join("tables", "deform", "skin")
	}
	return kernels
}
