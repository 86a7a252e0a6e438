// The tables that every shader reads. Each struct has a twin in internal/frame,
// which documents its fields. An address is an index in one table; 0 means none.

struct Uniforms {
    clock: vec2u,
    frame: u32,
    options: u32,
    view_count: u32,
    planes: array<vec4f, 48>,
    eyes: array<vec4f, 8>,
    clocks: array<vec4u, 128>,
}

const SKINNING = 1u;
const HISTORY = 2u;
const CULLING = 4u;
const FIRST_CULL = 8u;

// The parts of a frame.Sight.
const LIVE = 1u;
const POSED = 2u;
const MOVED = 4u;
const FRESH = 8u;
const STALE = 16u;
const LEVEL_SHIFT = 5u;
const VIEW_SHIFT = 16u;

// A member of a page is a slot and, with CULLING, the flags and the level of its sight.
const SLOT_BITS = 24u;
const SLOT_MASK = 16777215u;

struct Record {
    rig: u32,
    rig_id: u32,
    plays: u32,
    play_count: u32,
    shape: u32,
    overrides: u32,
    override_count: u32,
    uploaded: u32,
    hidden: u32,
    page: u32,
    palette: u32,
    vertices: u32,
    every: u32,
    forced: u32,
    fresh: u32,
    value: u32,
}

const ALL_HIDDEN = 4294967295u;

struct RigHeader {
    joints: u32,
    morphs: u32,
    links: u32,
    rounds: u32,
    rest: u32,
    inverse_binds: u32,
    still_from: u32,
    carried: u32,
    weights: u32,
    previous: u32,
    parents: u32,
    morph_joints: u32,
    boxes: u32,
    box_count: u32,
    part_headers: u32,
    part_count: u32,
    level_count: u32,
    levels: u32,
    dual_parts: u32,
}

struct PartHeader {
    base: u32,
    count: u32,
    stride: u32,
    normals: u32,
    tangents: u32,
    colors: u32,
    influences: u32,
    sets: u32,
    tiles: u32,
    indices: u32,
    index_count: u32,
    mesh: u32,
    palette: u32,
    morphs: u32,
    output: u32,
    output_tangents: u32,
    output_previous: u32,
    levels: u32,
    dual: f32,
}

// The top three rows of a matrix.
struct Affine {
    x: vec4f,
    y: vec4f,
    z: vec4f,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var<storage, read> record_table: array<Record>;
@group(0) @binding(5) var<storage, read> index_heap: array<u32>;

fn load_rig(at: u32) -> RigHeader {
    return RigHeader(
        index_heap[at + 0u], index_heap[at + 1u], index_heap[at + 2u], index_heap[at + 3u],
        index_heap[at + 4u], index_heap[at + 5u], index_heap[at + 6u], index_heap[at + 7u],
        index_heap[at + 8u], index_heap[at + 9u], index_heap[at + 10u], index_heap[at + 11u],
        index_heap[at + 12u], index_heap[at + 13u], index_heap[at + 14u], index_heap[at + 15u],
        index_heap[at + 16u], index_heap[at + 17u], index_heap[at + 18u],
    );
}

fn load_part(at: u32) -> PartHeader {
    return PartHeader(
        index_heap[at + 0u], index_heap[at + 1u], index_heap[at + 2u], index_heap[at + 3u],
        index_heap[at + 4u], index_heap[at + 5u], index_heap[at + 6u], index_heap[at + 7u],
        index_heap[at + 8u], index_heap[at + 9u], index_heap[at + 10u], index_heap[at + 11u],
        index_heap[at + 12u], index_heap[at + 13u], index_heap[at + 14u], index_heap[at + 15u],
        index_heap[at + 16u], index_heap[at + 17u], bitcast<f32>(index_heap[at + 18u]),
    );
}

fn has_option(option: u32) -> bool {
    return (uniforms.options & option) != 0u;
}

// Reports whether the record in a slot is evaluated in a frame. It has one return, or DX12's compiler allows no barrier to depend on it.
fn is_due(record: Record, slot: u32, frame: u32) -> bool {
    var due = true;
    if record.every != 1u {
        // A GPU has no instruction to divide integers. Reading the record again keeps compilers from dividing before the test.
        let every = record_table[slot].every;
        due = record_table[slot].forced == frame || (every != 0u && (frame + slot + (every >> 8u)) % (every & 255u) == 0u);
    }
    return due;
}

fn level_of(sight: u32) -> u32 {
    return (sight >> LEVEL_SHIFT) & 7u;
}

// Reports whether a record shows a mesh, given its field hidden.
fn shows_mesh(hidden: u32, mesh: u32) -> bool {
    var shows = hidden == 0u;
    if hidden != 0u && hidden != ALL_HIDDEN {
        shows = ((index_heap[hidden + mesh / 32u] >> (mesh % 32u)) & 1u) == 0u;
    }
    return shows;
}

// Large dispatches have two dimensions. This returns a workgroup's place in the whole.
fn flat_index(id: vec3u, count: vec3u) -> u32 {
    return id.y * count.x + id.x;
}

// Multiplies a point, whose w is 1, or a direction, whose w is 0.
fn apply_affine(m: Affine, v: vec4f) -> vec3f {
    return vec3f(dot(m.x, v), dot(m.y, v), dot(m.z, v));
}

// Returns a × b. It finishes with one row of b at a time, so that the result can take b's registers,
// and starts at the end of a, so that a GPU waits once for a to load.
fn product(a: Affine, b: Affine) -> Affine {
    var z = vec4f(a.z.z * b.z.xyz, a.z.z * b.z.w + a.z.w);
    var y = vec4f(a.y.z * b.z.xyz, a.y.z * b.z.w + a.y.w);
    var x = vec4f(a.x.z * b.z.xyz, a.x.z * b.z.w + a.x.w);
    z += a.z.y * b.y;
    y += a.y.y * b.y;
    x += a.x.y * b.y;
    z += a.z.x * b.x;
    y += a.y.x * b.x;
    x += a.x.x * b.x;
    return Affine(x, y, z);
}
