// Sampling of packed clips, whose format internal/pack describes.

const TRANSLATION = 0u;
const ROTATION = 1u;
const SCALE = 2u;

const UNKEYED = 0u;
const CONSTANT = 1u;
const SAMPLED = 2u;
const EXACT = 3u;
const STEPPED = 4u;
const KIND_BITS = 3u;
const KIND_MASK = 7u;

const NO_TARGET = 0xffffffffu;

// A Local is a joint's transform in its parent's space.
struct Local {
    translation: vec3f,
    rotation: vec4f,
    scale: vec3f,
}

// A JointSample is what one clip says of one joint.
struct JointSample {
    pose: Local, // A channel that is not keyed is finite, and means nothing.
    keyed: vec3<bool>, // For each channel.
}

struct MorphSample {
    weight: f32,
    keyed: bool,
}

fn load_float(at: u32) -> f32 {
    return bitcast<f32>(animation_heap[at]);
}

fn load_vector(at: u32) -> vec4f {
    return bitcast<vec4f>(vec4u(animation_heap[at], animation_heap[at + 1u], animation_heap[at + 2u], animation_heap[at + 3u]));
}

// Samples one of the clip's own joints.
fn sample_joint(cursor: Cursor, own: u32) -> JointSample {
    let header = load_header(cursor.clip);
    let rows = rows_of(cursor, header);
    let at = cursor.clip + HEADER_WORDS + 3u * own;
    let tracks = vec3u(
        load_track(at + TRANSLATION, own),
        load_track(at + ROTATION, own),
        select(UNKEYED, load_track(at + SCALE, own), WITH_SCALES),
    );
    var pose = Local(sample_vector(cursor, header.ranges, rows, tracks.x), sample_rotation(cursor, rows, tracks.y), vec3f());
    if WITH_SCALES {
        pose.scale = sample_vector(cursor, header.ranges, rows, tracks.z);
    }
    if WITH_EXACT_TRACKS {
        pose = sample_exact_channels(cursor, tracks, pose);
    }
    return JointSample(pose, tracks != vec3u(UNKEYED));
}

// Samples one of the clip's own morphs.
fn sample_morph(cursor: Cursor, own: u32) -> MorphSample {
    let header = load_header(cursor.clip);
    let track = load_track(cursor.clip + HEADER_WORDS + 3u * header.joints + own, own);
    var weight = 0.0;
    if has_column(track) {
        let keys = bitcast<vec2f>(load_keys(cursor, rows_of(cursor, header), track).xz);
        weight = keys.x + (keys.y - keys.x) * cursor.fraction;
    } else {
        weight = load_float(cursor.clip + (track >> KIND_BITS));
    }
    if WITH_EXACT_TRACKS && (track & KIND_MASK) == EXACT {
        weight = sample_exact_weight(cursor, track);
    }
    return MorphSample(weight, track != UNKEYED);
}

// Returns a track's kind in the low bits, and its place in the rest. One that
// is not keyed can be read as a constant: its place is that of the header.
fn load_track(at: u32, own: u32) -> u32 {
    return select(animation_heap[at], UNKEYED, own == NO_TARGET);
}

fn is_stepped(track: u32) -> bool {
    return WITH_STEPS && (track & KIND_MASK) == STEPPED;
}

fn has_column(track: u32) -> bool {
    return (track & KIND_MASK) == SAMPLED || is_stepped(track);
}

// Returns where the first words of the earlier row's columns start, and their second words, and then the same of the later row.
fn rows_of(cursor: Cursor, header: Header) -> vec4u {
    let later = cursor.row + header.row_words;
    return vec4u(cursor.row, cursor.row + header.columns, later, later + header.columns);
}

// Returns the two words of a column's earlier key, and then those of the later. For STEP keys they are the same.
fn load_keys(cursor: Cursor, rows: vec4u, track: u32) -> vec4u {
    var at = rows;
    if WITH_STEPS {
        at = select(rows, select(rows.xyxy, rows.zwzw, (cursor.flags & HOLDS_NEXT_ROW) != 0u), is_stepped(track));
    }
    at += vec4u(track >> KIND_BITS);
    return vec4u(animation_heap[at.x], animation_heap[at.y], animation_heap[at.z], animation_heap[at.w]);
}

fn sample_vector(cursor: Cursor, ranges: u32, rows: vec4u, track: u32) -> vec3f {
    let place = track >> KIND_BITS;
    let range = load_vector(cursor.clip + select(place, ranges + 4u * place, has_column(track)));
    var value = range.xyz; // A constant, or a column's bias.
    if has_column(track) {
        let keys = load_keys(cursor, rows, track);
        let later = range.w * select(cursor.fraction, 0.0, is_stepped(track));
        value = value + unpack_vector(keys.xy) * (range.w - later) + unpack_vector(keys.zw) * later;
    }
    return value;
}

fn sample_rotation(cursor: Cursor, rows: vec4u, track: u32) -> vec4f {
    var value: vec4f;
    if !has_column(track) {
        value = load_vector(cursor.clip + (track >> KIND_BITS));
    } else {
        let keys = load_keys(cursor, rows, track);
        let a = unpack_rotation(keys.xy);
        let b = unpack_rotation(keys.zw);
        let weights = slerp_weights(dot(a, b) / (ROTATION_UNIT * ROTATION_UNIT), cursor.fraction, cursor.series);
        let scaled = select(weights, vec2f(1.0, 0.0), is_stepped(track)) / ROTATION_UNIT;
        value = scaled.x * a + scaled.y * b;
    }
    return value;
}

// Returns a rotation whose length is ROTATION_UNIT.
fn unpack_rotation(key: vec2u) -> vec4f {
    return vec4f(bitcast<vec4i>(vec4u(key.x, key.x << 16u, key.y, key.y << 16u)));
}

fn unpack_vector(key: vec2u) -> vec3f {
    return vec3f(bitcast<vec3i>(vec3u(key.x, key.y, (key.x << 21u) | ((key.y << 21u) >> 11u))));
}

// Returns the weights that slerp between two rotations which are near each other, given their dot product.
fn slerp_weights(cosine: f32, fraction: f32, series: vec4f) -> vec2f {
    let gap = 1.0 - cosine;
    return vec2f(1.0 - fraction, fraction) + gap * (series.xy + gap * series.zw);
}
