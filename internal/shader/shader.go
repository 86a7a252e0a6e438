// Package shader holds the WGSL of the GPU back end: its compute kernels, and
// the code that package wgsl hands to a game's vertex shader.
package shader

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed *.wgsl
var files embed.FS

func join(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		source, _ := files.ReadFile(name + ".wgsl") // They are embedded, and the tests read each.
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
