// The sky and the ground, drawn wherever nothing else is.

const FLOOR = vec3f(0.112, 0.133, 0.172);

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) at: vec2f,
}

@vertex
fn screen_vertex(@builtin(vertex_index) i: u32) -> Screen {
    let at = vec2f(f32(i & 1u), f32(i >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(at, 0.0, 1.0), at);
}

// Returns how much of a pixel the lines of a grid cover. They fade before they crowd.
fn grid(at: vec2f, per_pixel: vec2f, spacing: f32) -> f32 {
    let away = abs(fract(at / spacing + 0.5) - 0.5) * spacing / per_pixel;
    let cover = saturate(1.1 - away) * saturate(spacing / per_pixel / 14.0 - 0.2);
    return max(cover.x, cover.y);
}

@fragment
fn backdrop_fragment(in: Screen) -> @location(0) vec4f {
    let origin = view.origins * vec3f(in.at, 1.0);
    let direction = normalize(view.directions * vec3f(in.at, 1.0));
    let way = (view.ground - origin.y) / min(direction.y, -1e-5);
    let position = origin + direction * way;
    let per_pixel = max(fwidth(position.xz), vec2f(1e-20));

    var c = mix(HAZE, vec3f(0.06, 0.1, 0.19), 1.0 - exp(-3.5 * abs(direction.y)));
    if direction.y < -1e-5 && (way > 0.0 || is_orthographic()) {
        let spacing = pow(10.0, floor(log2(view.scale * 0.9) * 0.30103));
        let lines = max(0.5 * grid(position.xz, per_pixel, spacing), grid(position.xz, per_pixel, 10.0 * spacing));
        let light = mix(vec3f(0.36, 0.4, 0.48), vec3f(1.0), sunlight(position, vec3f(0.0, 1.0, 0.0), in.pixel.xy));
        c = hazed(FLOOR * (1.0 + 0.36 * lines) * light, position);
    } else if is_orthographic() {
        c = select(mix(FLOOR, HAZE, 0.2 - 0.2 * in.at.y), 0.55 * FLOOR, origin.y < view.ground);
    }
    // Dither hides the steps of a slow gradient.
    return vec4f(for_target(c * (1.0 + 0.012 * (pixel_noise(in.pixel.xy) - 0.5))), 1.0);
}
