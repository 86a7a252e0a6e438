// Characters, in the picture and in the shadow maps. The snippet of package wgsl comes before it.

struct Material {
    color: vec4f,
    cutoff: f32, // Alpha below it is not drawn.
    is_opaque: f32,
    is_double_sided: f32,
}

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

@vertex
fn character_vertex(@builtin(vertex_index) vertex: u32, @location(0) instance: vec2u) -> Point {
    let v = sinew_vertex(instance, vertex);
    return Point(view.clip * vec4f(v.position, 1.0), v.position, v.normal, v.uv, v.color * material.color, v.value, u32(v.mirrored));
}

@vertex
fn solid_shadow_vertex(@builtin(vertex_index) vertex: u32, @location(0) instance: vec2u) -> @builtin(position) vec4f {
    return view.clip * vec4f(sinew_vertex(instance, vertex).position, 1.0);
}

@fragment
fn cut_shadow_fragment(in: Point) {
    let alpha = in.color.a * textureSample(base_texture, base_sampler, in.uv).a;
    if alpha < select(0.5, material.cutoff, material.is_opaque != 0.0) {
        discard;
    }
}

// See Tint in scene.go.
fn tinted(c: vec3f, value: u32) -> vec3f {
    let tint = unpack4x8unorm(value);
    let greyness = smoothstep(0.7, 0.9, min(c.r, min(c.g, c.b)) / max(max(c.r, c.g), max(c.b, 1e-6)));
    let shade = pow(vec3f(0.2, 0.13, 0.1), vec3f(tint.a));
    return c * mix(shade, decode_srgb(1.0 - tint.rgb), greyness);
}

// Rolls the brightest colours off, where clipping would flatten them.
fn softened(c: vec3f) -> vec3f {
    let over = max(c - 0.7, vec3f());
    return c - over + 0.3 * over / (over + 0.3);
}

@fragment
fn character_fragment(in: Point, @builtin(front_facing) anticlockwise: bool) -> @location(0) vec4f {
    let base = in.color * textureSample(base_texture, base_sampler, in.uv);
    let facet = cross(dpdy(in.position / view.scale), dpdx(in.position / view.scale));
    // One draw has mirrored and plain instances, so the pipeline cannot cull.
    let front = anticlockwise != (in.mirrored != 0u);
    if base.a < material.cutoff || (!front && material.is_double_sided == 0.0) {
        discard;
    }
    let normal = normalize(select(select(-in.normal, in.normal, front), facet, dot(in.normal, in.normal) < 1e-8));
    let at = vec2f(2.0, -2.0) * in.pixel.xy / view.size + vec2f(-1.0, 1.0);
    let to_eye = -normalize(view.directions * vec3f(at, 1.0));

    let facing = dot(normal, view.sun);
    var sun = 0.0;
    if facing > 0.0 {
        sun = facing * sunlight(in.position, normal, in.pixel.xy);
    }
    let towards_eye = saturate(dot(normal, to_eye));
    let sky = mix(vec3f(0.17, 0.16, 0.16), vec3f(0.36, 0.41, 0.5), 0.5 + 0.5 * normal.y) + vec3f(0.12, 0.11, 0.1) * towards_eye;
    let near_ground = mix(0.65, 1.0, saturate(abs(in.position.y - view.ground) / (0.3 * view.scale)));
    let gloss = 0.07 * sun * pow(saturate(dot(normal, normalize(view.sun + to_eye))), 28.0);
    let rim = 0.3 * pow(1.0 - towards_eye, 4.0) * saturate(0.6 + normal.y);
    let c = tinted(base.rgb, in.tint) * (sky * near_ground + vec3f(0.92, 0.83, 0.7) * sun) + gloss + rim * HAZE;
    return vec4f(for_target(hazed(softened(c), in.position)), select(base.a, 1.0, material.is_opaque != 0.0));
}
