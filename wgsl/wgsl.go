// Package wgsl has the WGSL that a game's vertex shader includes, to draw the
// batches of package wgpu. Its folder also holds the compute kernels.
package wgsl

import (
	"embed"
	"fmt"
	"regexp"
	"strings"

	"github.com/sinew/sinew/internal/shader"
)

//go:embed *.wgsl
var files embed.FS

func init() { shader.Files = files }

// Snippet returns WGSL to put before a vertex shader. Its bindings are in the
// given group, whose layout is wgpu.GPU.DrawLayout. It declares:
//
//	// One vertex of one character. Instance is the attribute that
//	// wgpu.InstanceLayout describes, and vertex is @builtin(vertex_index).
//	fn sinew_vertex(instance: vec2u, vertex: u32) -> SinewVertex
//
//	// One skinning matrix times the placement, for a game that skins
//	// vertices of its own. sinew.Rig.PaletteIndices gives the entries.
//	fn sinew_palette(instance: vec2u, entry: u32) -> mat4x4f
//
//	struct SinewVertex {
//		position: vec3f,          // In the world, as are the next three.
//		previous_position: vec3f, // One frame earlier with motion vectors on, else the same.
//		normal: vec3f,            // Of unit length, or 0 where the primitive has none.
//		tangent: vec4f,           // Likewise. W is the side of the bitangent.
//		uv: vec2f,
//		color: vec4f,             // The vertex's, in linear RGBA, or white. The material's is not in it.
//		value: u32,               // From Character.SetValue.
//		mirrored: bool,           // Its triangles wind clockwise, where others' wind anticlockwise.
//	}
//
// The same shader works whether the service skins in a pass or leaves that to it.
//
// A later release may add members to SinewVertex, and names that start with
// "sinew_" or "Sinew". It may change the names that start with "sinew_private_",
// the bindings within the group, and what the numbers in an instance mean.
func Snippet(group int) string {
	text := strings.ReplaceAll(shader.Vertex(), "@group(0)", fmt.Sprintf("@group(%d)", group))
	var private []string
	for _, match := range declaration.FindAllStringSubmatch(text, -1) {
		if !strings.HasPrefix(strings.ToLower(match[1]), "sinew") {
			private = append(private, match[1])
		}
	}
	return regexp.MustCompile(`\b(`+strings.Join(private, "|")+`)\b`).ReplaceAllString(text, "sinew_private_$1")
}

var declaration = regexp.MustCompile(`(?m)^(?:struct|const|fn|@group.*var<.*?>) (\w+)`)
