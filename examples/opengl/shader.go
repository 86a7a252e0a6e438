package main

import (
	"log"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/sinew/sinew/opengl"
)

const attributes = `
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec4 color;
layout(location = 5) in vec4 joints;
layout(location = 6) in vec4 weights;
`

const paletteInTexture = `
uniform highp sampler2D palette;
vec4 sinew_palette_row(int row) { return texelFetch(palette, ivec2(row % 3, row / 3), 0); }
`

var vertexShader = "#version 330 core\n" + opengl.Snippet() + attributes + paletteInTexture + `
uniform mat4 view_projection, placement;
out vec3 world_position, world_normal;
out vec2 texture_at;
out vec4 tint;

void main() {
    SinewVertex v = sinew_skin(placement, position, normal, tangent, joints, weights);
    gl_Position = view_projection * vec4(v.position, 1.0);
    world_position = v.position;
    world_normal = v.normal;
    texture_at = uv;
    tint = color;
}
`

const fragmentShader = `#version 330 core
uniform sampler2D base;
uniform vec4 material;
in vec3 world_position, world_normal;
in vec2 texture_at;
in vec4 tint;
out vec4 result;

void main() {
    vec3 facet = cross(dFdx(world_position), dFdy(world_position));
    vec3 normal = normalize(world_normal == vec3(0.0) ? facet : world_normal);
    float light = 0.3 + 0.7 * max(dot(normal, vec3(-0.4, 0.7, 0.6)), 0.0);
    result = vec4(pow(light * (material * tint * texture(base, texture_at)).rgb, vec3(1.0 / 2.2)), 1.0);
}
`

func link(vertex, fragment string) uint32 {
	program := gl.CreateProgram()
	gl.AttachShader(program, compile(gl.VERTEX_SHADER, vertex))
	gl.AttachShader(program, compile(gl.FRAGMENT_SHADER, fragment))
	gl.LinkProgram(program)
	checkStatus(program, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog)
	return program
}

func compile(kind uint32, source string) uint32 {
	shader := gl.CreateShader(kind)
	text, free := gl.Strs(source + "\x00")
	defer free()
	gl.ShaderSource(shader, 1, text, nil)
	gl.CompileShader(shader)
	checkStatus(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
	return shader
}

func checkStatus(object, status uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8)) {
	var ok, length int32
	get(object, status, &ok)
	if ok == gl.FALSE {
		message := make([]uint8, 4096)
		getLog(object, int32(len(message)), &length, &message[0])
		log.Panic(string(message[:length]))
	}
}

func uniform(program uint32, name string) int32 {
	return gl.GetUniformLocation(program, gl.Str(name+"\x00"))
}
