// Characters, in the picture and in the shadow maps. The snippet of package wgsl comes before it.

// Its twin in material.go documents the fields.
struct Material {
    color: vec4f,
    cutoff: f32,
    is_opaque: f32,
    is_double_sided: f32,
    shading: u32,
    emissive: vec3f,
    metallic: f32,
    shade: vec3f,
    roughness: f32,
    ramp: vec2f,
    normal_scale: f32,
    occlusion_strength: f32,
    transforms: array<mat2x4f, 4>,
}

const UNLIT = 1u;
const TOON = 2u;
const NOTHING = vec4f(0.0, 0.0, 0.0, -1.0); // The colour of what is to be discarded.

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_texture: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;

struct Point {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat) tint: u32,
    @location(5) @interpolate(flat) mirrored: u32,
}

fn point_of(v: SinewVertex) -> Point {
    let color = material.color * select(v.color, vec4f(1.0), material.shading == TOON);
    return Point(view.clip * vec4f(v.position, 1.0), v.position, v.normal, v.uv, color, v.value, u32(v.mirrored));
}

@vertex
fn character_vertex(@builtin(vertex_index) vertex: u32, @location(0) instance: vec2u) -> Point {
    return point_of(sinew_vertex(instance, vertex));
}

@vertex
fn solid_shadow_vertex(@builtin(vertex_index) vertex: u32, @location(0) instance: vec2u) -> @builtin(position) vec4f {
    return view.clip * vec4f(sinew_vertex(instance, vertex).position, 1.0);
}

fn base_color(in: Point) -> vec4f {
    return in.color * textureSample(base_texture, base_sampler, in.uv);
}

// Reports whether there is more of a surface here than there is not.
fn is_solid(in: Point) -> bool {
    return base_color(in).a >= select(0.5, material.cutoff, material.is_opaque != 0.0);
}

@fragment
fn cut_shadow_fragment(in: Point) {
    if !is_solid(in) {
        discard;
    }
}

// Its depth is how far a vertex has sunk, so that clipping cuts the character at the ground. A sole may graze that.
@vertex
fn sunken_vertex(@builtin(vertex_index) vertex: u32, @location(0) instance: vec2u) -> Point {
    var p = point_of(sinew_vertex(instance, vertex));
    p.pixel.z = 1e-3 * (view.ground - 0.003 * view.scale - p.position.y) / max(view.reach, 1.0);
    return p;
}

@fragment
fn sunken_fragment(in: Point) -> @location(0) vec4f {
    if !is_solid(in) {
        discard;
    }
    return paint(view.sunken);
}

// Returns what a colour is multiplied by. See Tint in scene.go.
fn tint_factor(c: vec3f, value: u32) -> vec3f {
    let tint = unpack4x8unorm(value);
    let greyness = smoothstep(0.7, 0.9, min(c.r, min(c.g, c.b)) / max(max(c.r, c.g), max(c.b, 1e-6)));
    let shade = pow(vec3f(0.2, 0.13, 0.1), vec3f(tint.a));
    return mix(shade, decode_srgb(1.0 - tint.rgb), greyness);
}

// One draw has mirrored and plain instances, so the pipeline cannot cull.
fn is_front(in: Point, anticlockwise: bool) -> bool {
    return anticlockwise != (in.mirrored != 0u);
}

fn is_absent(alpha: f32, front: bool) -> bool {
    return alpha < material.cutoff || (!front && material.is_double_sided == 0.0);
}

fn has_normal(in: Point) -> bool {
    return dot(in.normal, in.normal) >= 1e-8;
}

// Returns the normal of a surface's front, which is its triangle's if the vertices have none.
fn front_normal(in: Point, front: bool) -> vec3f {
    let facet = cross(dpdy(in.position / view.scale), dpdx(in.position / view.scale));
    return normalize(select(select(-facet, facet, front), in.normal, has_normal(in)));
}

fn finished(in: Point, c: vec3f, alpha: f32) -> vec4f {
    return vec4f(for_target(hazed(c, in.position)), select(alpha, 1.0, material.is_opaque != 0.0));
}

// Returns the colour of a lit material with no maps, which is what crowds mostly have.
fn plain_color(in: Point, anticlockwise: bool, wanted: bool) -> vec4f {
    let base = base_color(in);
    let front = is_front(in, anticlockwise);
    let normal = front_normal(in, front) * select(-1.0, 1.0, front);
    if !wanted || is_absent(base.a, front) {
        return NOTHING;
    }
    let surface = Surface(base.rgb * tint_factor(base.rgb, in.tint), material.metallic, material.roughness, 1.0, normal, normal);
    return finished(in, tone_mapped(reflected(surface, in.position, in.pixel.xy) + material.emissive), base.a);
}

@fragment
fn plain_fragment(in: Point, @builtin(front_facing) anticlockwise: bool) -> @location(0) vec4f {
    let c = plain_color(in, anticlockwise, true);
    if c.a < 0.0 {
        discard;
    }
    return c;
}
