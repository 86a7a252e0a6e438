// Shaders prints the kernels, and a vertex shader that uses the snippet, as a JSON object for validate.js.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/sinew/sinew/internal/shader"
	"github.com/sinew/sinew/wgsl"
)

func main() {
	shaders := shader.Kernels()
	shaders["snippet"] = wgsl.Snippet(1) + `
@vertex
fn main(@builtin(vertex_index) index: u32, @location(0) instance: vec2u) -> @builtin(position) vec4f {
    return sinew_palette(instance, 0u) * vec4f(sinew_vertex(instance, index).position, 1.0);
}`
	if err := json.NewEncoder(os.Stdout).Encode(shaders); err != nil {
		log.Fatal(err)
	}
}
