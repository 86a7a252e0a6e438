// Package wgsl holds Sinew's shaders: the snippet that a game's vertex shader
// includes, and the compute kernels that package wgpu runs.
package wgsl

import (
	"embed"
	"fmt"
	"regexp"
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

// Snippet returns WGSL to put before a vertex shader that draws the batches of
// package wgpu. It takes one bind group, and declares:
//
//	fn sinew_vertex(instance: vec2u, vertex: u32) -> SinewVertex
//	fn sinew_palette(instance: vec2u, entry: u32) -> mat4x4f
//
//	struct SinewVertex {
//		position: vec3f,          // In the world, as are the next three.
//		previous_position: vec3f, // One frame earlier with motion vectors on, else the same.
//		normal: vec3f,            // Of unit length, or 0 where the primitive has none.
//		tangent: vec4f,
//		uv: vec2f,
//		color: vec4f,
//		value: u32,               // From Character.SetValue.
//		mirrored: bool,           // Its triangles wind the other way.
//	}
//
// The same shader works whether the service skins in a pass or leaves that to
// it. The snippet's other names start with "sinew_private_", and may change.
func Snippet(group int) string {
	text := strings.ReplaceAll(join("tables", "deform", "vertex"), "@group(0)", fmt.Sprintf("@group(%d)", group))
	var private []string
	for _, match := range declaration.FindAllStringSubmatch(text, -1) {
		if !strings.HasPrefix(strings.ToLower(match[1]), "sinew") {
			private = append(private, match[1])
		}
	}
	return regexp.MustCompile(`\b(`+strings.Join(private, "|")+`)\b`).ReplaceAllString(text, "sinew_private_$1")
}

var declaration = regexp.MustCompile(`(?m)^(?:struct|const|fn|@group.*var<.*?>) (\w+)`)

// Kernels returns the compute kernels' source by name, to read or to validate.
// Their names, bindings and text may change in any release.
func Kernels() map[string]string {
	kernels := map[string]string{"bounds": join("tables", "bounds"), "list": join("tables", "list")}
	for suffix, history := range map[string]bool{"": false, "+history": true} {
		variant := fmt.Sprintf("const WITH_HISTORY = %t;\n\n", history)
		kernels["pose"+suffix] = variant + join("tables", "clock", "sample", "blend", "pose")
		kernels["skin"+suffix] = variant + join("tables", "deform", "skin")
	}
	return kernels
}
