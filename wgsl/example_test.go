package wgsl_test

import (
	"fmt"
	"strings"

	"github.com/sinew/sinew/wgsl"
)

func ExampleSnippet() {
	shader := wgsl.Snippet(1) + `
@group(0) @binding(0) var<uniform> camera: mat4x4f;

@vertex
fn main(@builtin(vertex_index) index: u32, @location(0) instance: vec2u) -> @builtin(position) vec4f {
    return camera * vec4f(sinew_vertex(instance, index).position, 1.0);
}`
	fmt.Println(strings.Count(shader, "@group(1)"), "bindings are Sinew's")
	// Output: 7 bindings are Sinew's
}
