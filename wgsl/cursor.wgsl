// What the seek kernel hands to the pose kernel, and the headers that both read.

const STARTS_LAYER = 1u;
const ADDITIVE = 2u;
const REFERENCE = 4u;
const PING_PONG = 8u;
const EASED = 16u;
const INERTIAL = 32u;
const MODEL_SPACE = 64u;

// A cursor has its play's flags, and these too.
const ENDS_LAYER = 0x80000000u;
const HOLDS_NEXT_ROW = 0x40000000u; // For STEP keys, as pack.Header.Held finds.

// A Cursor is a play at this frame's clock. It has the play's size, and its address.
struct Cursor {
    flags: u32,
    weight: f32,
    mask: u32,
    binding: u32,
    clip: u32,
    row: u32, // The address of the keys at or before the time.
    fraction: f32, // Of the way to the next row.
    time: f32,
    series: vec4f, // See slerp_series. An inertial play has its posemath.DecayWeights here.
}

struct BindingHeader {
    id: u32,
    clip: u32,
    features: u32,
}

const BINDING_HEADER_WORDS = 3u;

struct Header {
    columns: u32,
    row_words: u32,
    ranges: u32,
    joints: u32,
    rows: u32,
    intervals: u32,
    duration: f32,
}

const HEADER_WORDS = 7u;
const ROTATION_UNIT = 2147352576.0;

@group(0) @binding(4) var<storage, read> animation_heap: array<u32>;

fn load_header(at: u32) -> Header {
    return Header(
        animation_heap[at + 0u], animation_heap[at + 1u], animation_heap[at + 2u], animation_heap[at + 3u],
        animation_heap[at + 4u], animation_heap[at + 5u], bitcast<f32>(animation_heap[at + 6u]),
    );
}

// Returns the terms of pack.SlerpSeries that depend on the fraction alone: for the first key and
// the second, the factors of the gap between them, and then those of its square.
fn slerp_series(fraction: f32) -> vec4f {
    let t = vec2f(1.0 - fraction, fraction);
    let linear_terms = t * (1.0 - t * t) / 3.0;
    return vec4f(linear_terms, linear_terms * (4.0 - t * t) / 10.0);
}
