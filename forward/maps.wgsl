// Materials that have maps, or are not lit in the plain way.

@group(1) @binding(3) var surface_texture: texture_2d<f32>; // Metal and roughness, or a toon's shade.
@group(1) @binding(4) var surface_sampler: sampler;
@group(1) @binding(5) var normal_texture: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_texture: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emissive_texture: texture_2d<f32>;
@group(1) @binding(10) var emissive_sampler: sampler;

// A Point with a tangent, which plain materials are spared.
struct MappedPoint {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat) tint: u32,
    @location(5) @interpolate(flat) mirrored: u32,
    @location(6) tangent: vec4f,
}

@vertex
fn mapped_vertex(@builtin(vertex_index) vertex: u32, @location(0) instance: vec2u) -> MappedPoint {
    let v = sinew_vertex(instance, vertex);
    let p = point_of(v);
    return MappedPoint(p.pixel, p.position, p.normal, p.uv, p.color, p.tint, p.mirrored, v.tangent);
}

fn map_uv(transform: mat2x4f, uv: vec2f) -> vec2f {
    return vec4f(uv, 1.0, 0.0) * transform;
}

// Returns the way that U grows over a surface, and in W the side on which V falls. It
// is the same from either side and in a mirror, since the screen's axes cancel out.
fn derived_tangent(position: vec3f, normal: vec3f, uv: vec2f) -> vec4f {
    let across = dpdx(position);
    let down = dpdy(position);
    let du = vec2f(dpdx(uv.x), dpdy(uv.x));
    let dv = vec2f(dpdx(uv.y), dpdy(uv.y));
    let area = du.x * dv.y - du.y * dv.x;
    let along = sign(area) * (across * dv.y - down * dv.x);
    let longest = max(max(abs(along.x), abs(along.y)), max(abs(along.z), 1e-30));
    return vec4f(along / longest, -sign(area) * sign(dot(cross(across, down), normal)));
}

// Returns the normal of a surface's front, as its map bends it.
fn bent_normal(in: Point, normal: vec3f, given: vec4f) -> vec3f {
    let uv = map_uv(material.transforms[1], in.uv);
    let slope = (2.0 * textureSample(normal_texture, normal_sampler, uv).xyz - 1.0) * vec3f(material.normal_scale, material.normal_scale, 1.0);
    let derived = derived_tangent(in.position / view.scale, normal, uv);
    let tangent = select(derived, given, has_normal(in) && dot(given.xyz, given.xyz) >= 1e-8);
    let level = tangent.xyz - normal * dot(normal, tangent.xyz);
    let right = level * inverseSqrt(max(dot(level, level), 1e-12));
    let bent = slope.x * right + slope.y * sign(tangent.w) * cross(normal, right) + slope.z * normal;
    return normalize(select(normal, bent, dot(bent, bent) > 1e-8));
}

fn mapped_color(mapped: MappedPoint, anticlockwise: bool, wanted: bool) -> vec4f {
    let in = Point(mapped.pixel, mapped.position, mapped.normal, mapped.uv, mapped.color, mapped.tint, mapped.mirrored);
    let base = base_color(in);
    let front = is_front(in, anticlockwise);
    let side = select(-1.0, 1.0, front);
    let smooth_normal = front_normal(in, front);
    let normal = side * bent_normal(in, smooth_normal, mapped.tangent);
    let texel = textureSample(surface_texture, surface_sampler, map_uv(material.transforms[0], in.uv)).rgb;
    let open = textureSample(occlusion_texture, occlusion_sampler, map_uv(material.transforms[2], in.uv)).r;
    let glow = material.emissive * textureSample(emissive_texture, emissive_sampler, map_uv(material.transforms[3], in.uv)).rgb;
    if !wanted || is_absent(base.a, front) {
        return NOTHING;
    }

    // Unlit and toon colours are painted as they are to be seen, so they are not tone mapped.
    let tint = tint_factor(base.rgb, in.tint);
    var c = base.rgb * tint;
    if material.shading == TOON {
        let lit = saturate(material.ramp.x * dot(normal, view.sun) + material.ramp.y);
        c = mix(material.shade * texel * tint, c, lit) + glow;
    } else if material.shading != UNLIT {
        let surface = Surface(c, material.metallic * texel.b, material.roughness * texel.g, mix(1.0, open, material.occlusion_strength), normal, side * smooth_normal);
        c = tone_mapped(reflected(surface, in.position, in.pixel.xy) + glow);
    }
    return finished(in, saturate(c), base.a);
}

@fragment
fn mapped_fragment(in: MappedPoint, @builtin(front_facing) anticlockwise: bool) -> @location(0) vec4f {
    let c = mapped_color(in, anticlockwise, true);
    if c.a < 0.0 {
        discard;
    }
    return c;
}
