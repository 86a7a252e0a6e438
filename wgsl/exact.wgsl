// Sampling of the tracks that kept their own keys, which the leaner pose kernels leave out.

const STEP = 1u;
const CUBIC_SPLINE = 2u;

// A Span is two values, and how far a track is from one to the other.
struct Span {
    start: vec4f,
    end: vec4f,
    fraction: f32,
}

fn lerp_span(span: Span) -> vec4f {
    return span.start + (span.end - span.start) * span.fraction;
}

// Samples those of a joint's tracks that are exact. Compilers inline every call, so the
// channels share one in a loop, which also lets threads search different channels together.
fn sample_exact_channels(cursor: Cursor, tracks: vec3u, others: Local) -> Local {
    var pose = others;
    var left = (tracks & vec3u(KIND_MASK)) == vec3u(EXACT);
    while any(left) {
        let now = vec3<bool>(left.x, left.y && !left.x, !left.x && !left.y);
        let track = select(select(tracks.z, tracks.y, now.y), tracks.x, now.x);
        let span = find_span(cursor.clip + (track >> KIND_BITS), select(3u, 4u, now.y), cursor.time);
        var value = lerp_span(span);
        if now.y {
            value = unit_rotation(span.start);
            if span.fraction != 0.0 {
                value = normalize(slerp(value, unit_rotation(span.end), span.fraction));
            }
        }
        pose = Local(select(pose.translation, value, now.x), select(pose.rotation, value, now.y), select(pose.scale, value, now.z));
        left = left != now;
    }
    return pose;
}

// Loads a value of some width. The numbers that it lacks are 0.
fn load_value(at: u32, width: u32) -> vec4f {
    return select(vec4f(), load_vector(at), vec4u(0u, 1u, 2u, 3u) < vec4u(width));
}

// Slerps the short way. It halves the arc until the series is exact, because
// WGSL's sin and acos may be off by more than the whole error that is allowed.
fn slerp(start: vec4f, end: vec4f, fraction: f32) -> vec4f {
    var a = start;
    var b = select(end, -end, dot(start, end) < 0.0);
    var t = fraction;
    for (var i = 0u; i < 3u; i++) {
        let middle = normalize(a + b);
        let late = t >= 0.5;
        a = select(a, middle, late);
        b = select(middle, b, late);
        t = 2.0 * t - f32(late);
    }
    let weights = slerp_weights(dot(a, b), t, slerp_series(t));
    return weights.x * a + weights.y * b;
}

fn unit_rotation(q: vec4f) -> vec4f {
    let size = length(q);
    return select(vec4f(0.0, 0.0, 0.0, 1.0), q / size, size > 0.0);
}

// Returns the keys about a time, as skeleton.Track finds them. Unless the track runs linearly between them, both are its value.
fn find_span(at: u32, width: u32, time: f32) -> Span {
    let keys = animation_heap[at];
    let interpolation = animation_heap[at + 1u];
    let times = at + 2u;
    var next = 0u;
    var end = keys;
    while next < end {
        let middle = (next + end) / 2u;
        // The time of a key must find that key, though it has been rounded twice on the way.
        if load_float(times + middle) <= time * 1.0000003 {
            next = middle + 1u;
        } else {
            end = middle;
        }
    }
    let key = max(next, 1u) - 1u;
    let cubic = u32(interpolation == CUBIC_SPLINE);
    let first = times + keys + (key + (2u * key + 1u) * cubic) * width;
    let start = load_value(first, width);
    var span = Span(start, start, 0.0);
    if next != 0u && next != keys && interpolation != STEP {
        let interval = load_float(times + next) - load_float(times + key);
        let f = clamp((time - load_float(times + key)) / interval, 0.0, 1.0);
        let g = 1.0 - f;
        let second = load_value(first + width, width);
        span = Span(start, second, f);
        if cubic != 0u {
            let value = g * g * (1.0 + 2.0 * f) * start + f * f * (1.0 + 2.0 * g) * load_value(first + 3u * width, width)
                + interval * f * g * (g * second - f * load_value(first + 2u * width, width));
            span = Span(value, value, 0.0);
        }
    }
    return span;
}
