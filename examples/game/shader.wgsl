// wgsl.Snippet comes before this, and brings sinew_vertex.

@group(0) @binding(0) var<uniform> camera: mat4x4f;

// From world.go.
const FRIEND = 1u;
const PLAYER = 2u;

struct Varying {
    @builtin(position) position: vec4f,
    @location(0) normal: vec3f,
    @location(1) color: vec3f,
}

@vertex
fn vertex_main(@location(0) instance: vec2u, @builtin(vertex_index) index: u32) -> Varying {
    let v = sinew_vertex(instance, index); // Morphed, skinned and placed.
    let on_shirt = all(v.color.rgb > vec3f(0.6));
    return Varying(camera * vec4f(v.position, 1.0), v.normal, select(v.color.rgb, shirt(v.value), on_shirt));
}

fn shirt(value: u32) -> vec3f {
    if value == FRIEND {
        return vec3f(0.05, 0.8, 0.1);
    }
    return select(vec3f(0.8), vec3f(0.05, 0.2, 1.0), value == PLAYER);
}

// The colour is linear, and the target encodes it as sRGB.
@fragment
fn fragment_main(surface: Varying) -> @location(0) vec4f {
    let sun = normalize(vec3f(-1.0, 2.0, 2.0));
    let light = 0.3 + 0.7 * max(dot(normalize(surface.normal), sun), 0.0);
    return vec4f(surface.color * light, 1.0);
}
