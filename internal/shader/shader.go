// Package shader joins the files of package wgsl into whole shaders: the GPU back
// end's compute kernels, and the code that a game's vertex shader includes.
package shader

import (
	"embed"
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
func Vertex() string {
	return "const WITH_DUAL_QUATERNIONS = true;\n\n" + join("tables", "palette", "dual", "deform", "vertex")
}
