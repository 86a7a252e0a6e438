// What every pass reads: the camera, the sun and its shadows.

// Its twin in view.go documents the fields.
struct View {
    clip: mat4x4f,
    shadows: array<mat4x4f, 2>,
    radii: vec4f,
    origins: mat3x3f,
    directions: mat3x3f,
    sun: vec3f,
    scale: f32,
    focus: vec3f,
    reach: f32,
    size: vec2f,
    ground: f32,
    is_linear: f32,
    sunken: vec4f,
    fill: vec3f,
    is_bare: f32,
    back: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

const HAZE = vec3f(0.235, 0.285, 0.375);

fn is_orthographic() -> bool {
    return all(view.directions[0] == vec3f());
}

fn decode_srgb(c: vec3f) -> vec3f {
    return select(pow((c + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c < vec3f(0.04045));
}

// Returns a linear colour as the target wants it.
fn for_target(c: vec3f) -> vec3f {
    if view.is_linear != 0.0 {
        return c;
    }
    return select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, c * 12.92, c < vec3f(0.0031308));
}

// Returns a number from 0 to 1 that differs much between neighbouring pixels.
fn pixel_noise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// Fades what is far beyond the camera's target into the horizon.
fn hazed(c: vec3f, position: vec3f) -> vec3f {
    let far = length(position.xz - view.focus.xz) / max(3.5 * view.reach, 8.0 * view.scale);
    return mix(HAZE, c, max(1.0 / (1.0 + far * far), view.is_bare));
}

// Turns a vector by the golden angle, which spreads samples evenly over a disc.
fn next_spoke(v: vec2f) -> vec2f {
    return vec2f(-0.7373689 * v.x - 0.6754903 * v.y, 0.6754903 * v.x - 0.7373689 * v.y);
}

// Returns how much of the sun a point sees. A shadow softens with its distance from what casts it.
fn sunlight(position: vec3f, normal: vec3f, pixel: vec2f) -> f32 {
    let noise = pixel_noise(pixel);
    let in_near = abs((view.shadows[1] * vec4f(position, 1.0)).xy);
    let map = select(0, 1, view.radii.y > 0.0 && max(in_near.x, in_near.y) < 0.9 + 0.07 * noise);
    let size = f32(textureDimensions(shadow_maps).x);
    let width = 2.0 * view.radii[map];
    let texel = width / size;
    let lifted = position + normal * (1.5 * texel + 0.002 * view.scale) + view.sun * (texel + 0.002 * view.scale);
    let at = (view.shadows[map] * vec4f(lifted, 1.0)).xyz;
    if max(abs(at.x), abs(at.y)) > 1.0 {
        return 1.0;
    }
    let uv = vec2f(0.5, -0.5) * at.xy + 0.5;
    let depth_range = 2.0 * view.radii.x;
    let widest = max(0.018 * view.scale, 1.5 * texel);
    // A sloping surface would shade itself, so what is further aside must be further above.
    let slope = min(length(cross(normal, view.sun)) / max(dot(normal, view.sun), 0.01), 3.0) / depth_range;

    var spoke = vec2f(cos(6.2831853 * noise), sin(6.2831853 * noise));
    var gaps = vec2f();
    for (var i = 0.0; i < 8.0; i += 1.0) {
        let aside = widest * i / 7.0;
        let texel_at = clamp((uv + spoke * aside / width) * size, vec2f(), vec2f(size - 1.0));
        let depth = textureLoad(shadow_maps, vec2i(texel_at), map, 0);
        if depth > max(at.z + aside * slope, 0.0) {
            gaps += vec2f(depth - at.z, 1.0);
        }
        spoke = next_spoke(spoke);
    }
    if gaps.y == 0.0 {
        return 1.0;
    }

    let blur = clamp(0.022 * depth_range * gaps.x / gaps.y, max(texel, 0.003 * view.scale), widest);
    var lit = 0.0;
    for (var i = 0.5; i < 16.0; i += 1.0) {
        let aside = blur * sqrt(i / 16.0);
        lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + spoke * aside / width, map, max(at.z + aside * slope, 0.0));
        spoke = next_spoke(spoke);
    }
    return lit / 16.0;
}
