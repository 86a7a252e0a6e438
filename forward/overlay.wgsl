// Unlit lines and triangles.

struct Painted {
    @builtin(position) pixel: vec4f,
    @location(0) color: vec4f,
    @location(1) @interpolate(flat) ends: vec4f, // Of a line, in pixels.
    @location(2) @interpolate(flat) radius: f32,
}

fn paint(c: vec4f) -> vec4f {
    return vec4f(for_target(decode_srgb(c.rgb)), c.a);
}

@vertex
fn triangle_vertex(@location(0) position: vec3f, @location(1) color: vec4f) -> Painted {
    return Painted(view.clip * vec4f(position, 1.0), paint(color), vec4f(), 0.0);
}

@fragment
fn triangle_fragment(in: Painted) -> @location(0) vec4f {
    return in.color;
}

// Returns a line's end in clip space, moved a little towards the eye so that it shows on a surface.
fn line_end(position: vec3f) -> vec4f {
    let towards_eye = select(view.origins[2] - position, -view.reach * view.directions[2], is_orthographic());
    return view.clip * vec4f(position + 0.002 * towards_eye, 1.0);
}

// Moves an end that is behind the near plane along the line, to that plane.
fn in_front(end: vec4f, other: vec4f) -> vec4f {
    let behind = end.z - end.w;
    return select(end, mix(end, other, behind / (behind - other.z + other.w)), behind > 0.0);
}

// Each line is an instance of a strip of four corners.
@vertex
fn line_vertex(@builtin(vertex_index) corner: u32, @location(0) start: vec3f, @location(1) end: vec3f, @location(2) color: vec4f, @location(3) width: f32) -> Painted {
    let a = line_end(start);
    let b = line_end(end);
    if a.z > a.w && b.z > b.w {
        return Painted();
    }
    let first = in_front(a, b);
    let last = in_front(b, a);
    let to_pixels = vec2f(0.5, -0.5) * view.size;
    let ends = vec4f(first.xy / first.w * to_pixels, last.xy / last.w * to_pixels);
    let span = ends.zw - ends.xy;
    let along = select(vec2f(1.0, 0.0), normalize(span), dot(span, span) > 1e-6);
    let radius = 0.5 * max(width, 1.0);
    let side = vec2f(f32(corner >> 1u), f32(corner & 1u)) * 2.0 - 1.0;
    let offset = (along * side.x + vec2f(-along.y, along.x) * side.y) * (radius + 0.5) / to_pixels;
    let at = select(first, last, side.x > 0.0);
    return Painted(vec4f(at.xy + offset * at.w, min(at.z, at.w), at.w), paint(color), ends + 0.5 * view.size.xyxy, radius);
}

@fragment
fn line_fragment(in: Painted) -> @location(0) vec4f {
    let span = in.ends.zw - in.ends.xy;
    let offset = in.pixel.xy - in.ends.xy;
    let away = length(offset - span * saturate(dot(offset, span) / max(dot(span, span), 1e-6)));
    return vec4f(in.color.rgb, in.color.a * saturate(in.radius + 0.5 - away));
}
