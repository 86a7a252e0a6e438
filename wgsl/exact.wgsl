// Sampling of the tracks that kept their own keys, as skeleton.Track does it. The leaner pose kernels leave this out.

const STEP = 1u;
const CUBIC_SPLINE = 2u;

// A Span is where a time lies in a track.
struct Span {
    at: u32, // The address of the earlier key's value. The next key's follows, in a spline after two tangents.
    fraction: f32, // Of the way to the next key. It is 0 wherever the track holds a key.
    interval: f32,
    cubic: bool,
}

// Finds a cursor's time in a track whose values have some width.
fn find_span(cursor: Cursor, track: u32, width: u32) -> Span {
    let at = cursor.clip + (track >> KIND_BITS);
    let keys = animation_heap[at];
    let interpolation = animation_heap[at + 1u];
    let times = at + 2u;
    var next = 0u;
    var end = keys;
    while next < end {
        let middle = (next + end) / 2u;
        // The time of a key must find that key, though it has been rounded twice on the way.
        let passed = load_float(times + middle) <= cursor.time * 1.0000003;
        next = select(next, middle + 1u, passed);
        end = select(middle, end, passed);
    }
    let key = max(next, 1u) - 1u;
    let cubic = interpolation == CUBIC_SPLINE;
    let between = next != 0u && next != keys && interpolation != STEP;
    let start = load_float(times + key);
    let interval = select(1.0, load_float(times + next) - start, between);
    let fraction = select(0.0, clamp((cursor.time - start) / interval, 0.0, 1.0), between);
    return Span(times + keys + select(key, 3u * key + 1u, cubic) * width, fraction, interval, cubic);
}

// Returns the weights of a span's value, its two tangents and the next value.
fn spline_weights(span: Span) -> vec4f {
    let f = span.fraction;
    let g = 1.0 - f;
    return vec4f(g * g * (1.0 + 2.0 * f), span.interval * f * g * g, -span.interval * f * f * g, f * f * (1.0 + 2.0 * g));
}

fn sample_exact_weight(cursor: Cursor, track: u32) -> f32 {
    let span = find_span(cursor, track, 1u);
    let keys = load_vector(span.at);
    let value = select(keys.x + (keys.y - keys.x) * span.fraction, dot(keys, spline_weights(span)), span.cubic);
    return select(value, keys.x, span.fraction == 0.0);
}

// Samples those of a joint's tracks that are exact. Compilers inline every call, so the
// channels share one in a loop, which also lets threads search different channels together.
fn sample_exact_channels(cursor: Cursor, tracks: vec3u, others: Local) -> Local {
    var pose = others;
    let exact = (tracks & vec3u(KIND_MASK)) == vec3u(EXACT);
    var left = exact;
    var span = Span();
    var value = vec4f();
    while any(left) {
        // The rotation comes last, and is finished below. Of a vector, w means nothing.
        let now = vec3<bool>(left.x, !left.x && !left.z, left.z && !left.x);
        let width = select(3u, 4u, now.y);
        span = find_span(cursor, select(select(tracks.z, tracks.y, now.y), tracks.x, now.x), width);
        value = load_vector(span.at);
        if span.fraction != 0.0 {
            let second = load_vector(span.at + width);
            if span.cubic {
                let w = spline_weights(span);
                value = w.x * value + w.y * second + w.z * load_vector(span.at + 2u * width) + w.w * load_vector(span.at + 3u * width);
            } else if !now.y {
                value += (second - value) * span.fraction;
            }
        }
        pose.translation = select(pose.translation, value.xyz, now.x);
        pose.scale = select(pose.scale, value.xyz, now.z);
        left = left != now;
    }
    if exact.y {
        if !span.cubic && span.fraction != 0.0 {
            value = slerp(value, load_vector(span.at + 4u), span.fraction);
        }
        let size = length(value);
        pose.rotation = select(vec4f(0.0, 0.0, 0.0, 1.0), value / size, size > 0.0);
    }
    return pose;
}

// Slerps the short way, between rotations of unit length. It halves the arc until the series is
// exact, because WGSL's sin and acos may be off by more than the whole error that is allowed.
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
