// Sampling of packed clips, whose format internal/pack describes.

struct Header {
    duration: f32,
    joints: u32,
    intervals: u32,
    columns: u32,
    row_words: u32,
    rows: u32,
    ranges: u32,
}

const HEADER_WORDS = 7u;

const TRANSLATION = 0u;
const ROTATION = 1u;
const SCALE = 2u;
const MORPH_WEIGHT = 3u;

const UNKEYED = 0u;
const CONSTANT = 1u;
const EXACT = 3u;
const STEPPED = 4u;
const KIND_BITS = 3u;
const STEP_SHIFT = 22u;

const STEP = 1u;
const CUBIC_SPLINE = 2u;

const ROTATION_UNIT = 2147352576.0;

@group(0) @binding(4) var<storage, read> animation_heap: array<u32>;

// A Cursor is one clip at one phase.
struct Cursor {
    clip: u32,
    header: Header,
    phase: u32,
    row: u32,
    fraction: f32,
    held: u32, // The row that STEP keys hold, as pack.Header.Held finds it.
}

fn load_header(at: u32) -> Header {
    return Header(
        bitcast<f32>(animation_heap[at + 0u]), animation_heap[at + 1u], animation_heap[at + 2u], animation_heap[at + 3u],
        animation_heap[at + 4u], animation_heap[at + 5u], animation_heap[at + 6u],
    );
}

fn seek(clip: u32, phase: u32) -> Cursor {
    let header = load_header(clip);
    let position = multiply_wide(phase, header.intervals);
    let row = clip + header.rows + position.y * header.row_words;
    let early = (position.y << (32u - STEP_SHIFT)) | (position.x >> STEP_SHIFT);
    let held = row + select(0u, header.row_words, early > ~position.x);
    return Cursor(clip, header, phase, row, f32(position.x) / TWO_TO_32, held);
}

// Returns the track of one of the clip's own joints or morphs: its kind in the low bits, its place in the rest.
fn track_of(cursor: Cursor, channel: u32, own: u32) -> u32 {
    return animation_heap[cursor.clip + HEADER_WORDS + channel * cursor.header.joints + own];
}

fn load_float(at: u32) -> f32 {
    return bitcast<f32>(animation_heap[at]);
}

// Loads a value of a channel. The numbers that it lacks are 0.
fn load_value(at: u32, channel: u32) -> vec4f {
    if channel == MORPH_WEIGHT {
        return vec4f(load_float(at), 0.0, 0.0, 0.0);
    }
    return vec4f(load_float(at), load_float(at + 1u), load_float(at + 2u), select(0.0, load_float(at + 3u), channel == ROTATION));
}

// Returns the value of a keyed track.
fn sample_track(cursor: Cursor, channel: u32, track: u32) -> vec4f {
    let place = track >> KIND_BITS;
    let kind = track - (place << KIND_BITS);
    if kind == CONSTANT {
        return load_value(cursor.clip + place, channel);
    }
    if kind == EXACT {
        return sample_exact(cursor.clip + place, channel, f32(cursor.phase) / TWO_TO_32 * cursor.header.duration);
    }
    let stepped = kind == STEPPED;
    let here = select(cursor.row, cursor.held, stepped) + place;
    let next = here + select(cursor.header.row_words, 0u, stepped);
    let fraction = select(cursor.fraction, 0.0, stepped);
    if channel == MORPH_WEIGHT {
        return mix(load_value(here, channel), load_value(next, channel), fraction);
    }
    let a = vec2u(animation_heap[here], animation_heap[here + cursor.header.columns]);
    let b = vec2u(animation_heap[next], animation_heap[next + cursor.header.columns]);
    if channel == ROTATION {
        return slerp_near(unpack_rotation(a), unpack_rotation(b), fraction);
    }
    let range = load_value(cursor.clip + cursor.header.ranges + 4u * place, ROTATION);
    return vec4f(range.xyz + range.w * mix(unpack_vector(a), unpack_vector(b), fraction), 0.0);
}

fn unpack_rotation(key: vec2u) -> vec4f {
    return vec4f(bitcast<vec4i>(vec4u(key.x, key.x << 16u, key.y, key.y << 16u))) / ROTATION_UNIT;
}

fn unpack_vector(key: vec2u) -> vec3f {
    return vec3f(bitcast<vec3i>(vec3u(key.x, key.y, (key.x << 21u) | ((key.y << 21u) >> 11u))));
}

// Slerps between rotations that are near each other, by the series of pack.SlerpSeries.
fn slerp_near(a: vec4f, b: vec4f, fraction: f32) -> vec4f {
    let gap = 1.0 - dot(a, b);
    let t = vec2f(1.0 - fraction, fraction);
    let linear_term = t * (1.0 - t * t) / 3.0;
    let weights = t + gap * linear_term * (1.0 + gap * (4.0 - t * t) / 10.0);
    return weights.x * a + weights.y * b;
}

// Slerps the short way. It halves the arc until the series is exact, because
// WGSL's sin and acos may be off by more than the whole error that is allowed.
fn slerp(start: vec4f, end: vec4f, fraction: f32) -> vec4f {
    var a = start;
    var b = select(end, -end, dot(start, end) < 0.0);
    var t = fraction;
    for (var i = 0u; i < 3u; i++) {
        let middle = normalize(a + b);
        if t < 0.5 {
            b = middle;
            t = 2.0 * t;
        } else {
            a = middle;
            t = 2.0 * t - 1.0;
        }
    }
    return slerp_near(a, b, t);
}

fn unit_rotation(q: vec4f) -> vec4f {
    let size = length(q);
    return select(vec4f(0.0, 0.0, 0.0, 1.0), q / size, size > 0.0);
}

// Samples a track that kept its own keys, as skeleton.Track does.
fn sample_exact(at: u32, channel: u32, time: f32) -> vec4f {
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
    let width = select(select(3u, 4u, channel == ROTATION), 1u, channel == MORPH_WEIGHT);
    let cubic = u32(interpolation == CUBIC_SPLINE);
    let first = times + keys + (key + (2u * key + 1u) * cubic) * width;
    var value = load_value(first, channel);
    if next != 0u && next != keys && interpolation != STEP {
        let interval = load_float(times + next) - load_float(times + key);
        let f = clamp((time - load_float(times + key)) / interval, 0.0, 1.0);
        let g = 1.0 - f;
        let second = load_value(first + width, channel);
        if cubic != 0u {
            value = g * g * (1.0 + 2.0 * f) * value + f * f * (1.0 + 2.0 * g) * load_value(first + 3u * width, channel)
                + interval * f * g * (g * second - f * load_value(first + 2u * width, channel));
        } else if channel == ROTATION {
            value = slerp(unit_rotation(value), unit_rotation(second), f);
        } else {
            value = value + (second - value) * f;
        }
    }
    if channel == ROTATION {
        return unit_rotation(value);
    }
    return value;
}
