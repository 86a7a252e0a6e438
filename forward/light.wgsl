// The light of the sun and the surroundings, and what a surface of glTF's metallic-roughness model makes of it.

const SUN = vec3f(0.95, 0.89, 0.79); // What a white, matte surface gives back when it faces the sun.

struct Surface {
    color: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32, // The share of the surroundings' light that arrives.
    normal: vec3f,
    smooth_normal: vec3f, // Without its map. Shadows go by it.
}

// Returns a round lamp's light from one direction. Blur spreads it, and keeps its sum.
fn lamp(direction: vec3f, centre: vec3f, size: f32, blur: f32) -> f32 {
    let spread = size + blur;
    let near = saturate(1.0 + (dot(direction, centre) - 1.0) / spread);
    return smoothstep(0.0, 1.0, (near - 0.5) * (1.0 + 2.0 * size / (0.5 * size + 4.0 * blur)) + 0.5) * size / spread;
}

// Returns the light that comes from a direction: a sky, a floor, and three lamps that turn with the sun.
// Blur is from 0 for a mirror to 1 for a matte surface.
fn surroundings(direction: vec3f, blur: f32) -> vec3f {
    let width = 0.02 + sqrt(blur);
    let sky = mix(vec3f(0.5, 0.53, 0.58), vec3f(0.3, 0.36, 0.48), saturate(mix(direction.y, 0.5, blur)));
    var light = mix(vec3f(0.15, 0.145, 0.145), sky, smoothstep(-width, width, direction.y));
    light += vec3f(1.5, 1.45, 1.35) * lamp(direction, view.sun, 0.07, 1.5 * blur);
    light += vec3f(2.3, 2.3, 2.4) * lamp(direction, view.fill, 0.12, 1.5 * blur);
    light += vec3f(2.4, 2.6, 3.0) * lamp(direction, view.back, 0.09, 1.5 * blur);
    return light;
}

// Returns the scale and the bias of a surface's reflectance under even light, by Karis's fit to the split sum.
fn split_sum(roughness: f32, towards_eye: f32) -> vec2f {
    let r = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    return vec2f(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * towards_eye)) * r.x + r.y) + r.zw;
}

fn ambient(s: Surface, to_eye: vec3f, head_on: vec3f) -> vec3f {
    let alpha = s.roughness * s.roughness;
    let sum = split_sum(s.roughness, saturate(dot(s.normal, to_eye)));
    // Light that bounces again among the facets would be lost, and rough metal would be dark.
    let mirrored = (head_on * sum.x + max(sum.y, 0.0)) * (1.0 + head_on * (1.0 / (sum.x + sum.y) - 1.0));
    let direction = normalize(mix(reflect(-to_eye, s.normal), s.normal, 0.99 * alpha));
    return mirrored * surroundings(direction, alpha) + (1.0 - mirrored) * s.color * (1.0 - s.metallic) * surroundings(s.normal, 1.0);
}

// Returns pi times the BRDF of the glTF specification's appendix B, for a sun above the surface.
fn brdf(s: Surface, to_eye: vec3f, head_on: vec3f) -> vec3f {
    let halfway = normalize(view.sun + to_eye + vec3f(1e-6));
    let alpha = max(s.roughness * s.roughness, 0.01); // The sun is no point.
    let a2 = alpha * alpha;
    let nl = saturate(dot(s.normal, view.sun));
    let nv = abs(dot(s.normal, to_eye));
    let nh = saturate(dot(s.normal, halfway));
    let peak = nh * nh * (a2 - 1.0) + 1.0;
    let visible = 1.0 / ((nl + sqrt(a2 + (1.0 - a2) * nl * nl)) * (nv + sqrt(a2 + (1.0 - a2) * nv * nv)));
    let slant = 1.0 - saturate(dot(to_eye, halfway));
    let grazing = slant * slant * slant * slant * slant;
    let diffuse = s.color * (1.0 - s.metallic) * 0.96 * (1.0 - grazing);
    return diffuse + mix(head_on, vec3f(1.0), grazing) * visible * a2 / (peak * peak);
}

// Returns the light that a point of a surface sends to the eye.
fn reflected(s: Surface, position: vec3f, pixel: vec2f) -> vec3f {
    let at = vec2f(2.0, -2.0) * pixel / view.size + vec2f(-1.0, 1.0);
    let to_eye = -normalize(view.directions * vec3f(at, 1.0));
    let head_on = mix(vec3f(0.04), s.color, s.metallic);
    // A bump cannot catch the sun on the side that is turned away.
    let facing = min(dot(s.normal, view.sun), 8.0 * dot(s.smooth_normal, view.sun));
    var sun = 0.0;
    if facing > 0.0 {
        sun = facing * sunlight(position, s.smooth_normal, pixel);
    }
    let near_ground = mix(0.65, 1.0, saturate(abs(position.y - view.ground) / (0.3 * view.scale) + view.is_bare));
    return ambient(s, to_eye, head_on) * s.occlusion * near_ground + SUN * sun * brdf(s, to_eye, head_on);
}

// Khronos's PBR Neutral tone mapper, which leaves a colour as it is until it is nearly too bright to show.
fn tone_mapped(light: vec3f) -> vec3f {
    let least = min(min(light.r, light.g), min(light.b, 0.08));
    let c = max(light - (least - least * least / 0.16), vec3f());
    let peak = max(max(c.r, c.g), max(c.b, 0.76));
    let lowered = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3f(lowered), c * lowered / peak, 1.0 / (0.15 * (peak - lowered) + 1.0));
}
