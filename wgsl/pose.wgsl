// The pose kernel: from plays to palettes. A workgroup takes one character, and
// a thread one joint of each chunk of 64, so neighbours read neighbouring keys.

const CHUNK = 64u;
const LANES = 16u;
const SHAPE_PLANES = 7u;

struct Link {
    parent: u32,
    parent_carry: u32,
    carry: u32,
}

@group(0) @binding(2) var<storage, read> placement_table: array<Affine>;
@group(0) @binding(8) var<storage, read_write> page_palettes: array<vec4f>;
@group(0) @binding(10) var<storage, read> page_members: array<u32>;

var<workgroup> chunk_rows: array<vec4f, 192>;
var<workgroup> chunk_parents: array<u32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = flat_index(id, count);
    if member >= page_members[0] {
        return;
    }
    let slot = page_members[member + 1u];
    let record = record_table[slot];
    let rig = load_rig(record.rig);
    if WITH_HISTORY {
        remember(record, rig, slot, lane);
        storageBarrier();
    }
    if is_due(record, slot, uniforms.frame) {
        for (var chunk = 0u; chunk * CHUNK < rig.joints; chunk++) {
            compose_chunk(record, rig, chunk, lane);
            write_entries(record, rig, chunk, lane);
            workgroupBarrier();
            storageBarrier();
        }
        write_weights(record, rig, lane);
    }
    if WITH_HISTORY && record.fresh == uniforms.frame {
        storageBarrier();
        remember(record, rig, slot, lane);
    }
}

// Keeps the palette, weights and placement as last frame's.
fn remember(record: Record, rig: RigHeader, slot: u32, lane: u32) {
    let previous = record.palette + rig.previous;
    for (var i = lane; i < rig.carried; i += CHUNK) {
        page_palettes[previous + i] = page_palettes[record.palette + i];
    }
    if lane == 0u {
        store_matrix(previous + rig.carried, load_matrix(previous + rig.carried + 3u));
        store_matrix(previous + rig.carried + 3u, placement_table[slot]);
    }
}

fn store_matrix(at: u32, m: Affine) {
    page_palettes[at] = m.x;
    page_palettes[at + 1u] = m.y;
    page_palettes[at + 2u] = m.z;
}

fn bone_matrix(at: u32) -> Affine {
    return Affine(bone_heap[at], bone_heap[at + 1u], bone_heap[at + 2u]);
}

fn share_matrix(lane: u32, m: Affine) {
    chunk_rows[lane] = m.x;
    chunk_rows[CHUNK + lane] = m.y;
    chunk_rows[2u * CHUNK + lane] = m.z;
}

// Leaves a chunk's model-space matrices in chunk_rows. No thread walks a chain: in
// each round a joint takes in all that its ancestor has, so the reach doubles.
fn compose_chunk(record: Record, rig: RigHeader, chunk: u32, lane: u32) {
    let joint = chunk * CHUNK + lane;
    let carried = record.palette + rig.carried - 3u;
    var link = Link(CHUNK, 0u, 0u);
    var m = Affine();
    if joint < rig.joints && record.uploaded != 0u {
        m = bone_matrix(record.uploaded + 3u * joint);
    } else if joint < rig.joints {
        let at = rig.links + 3u * joint;
        link = Link(index_heap[at], index_heap[at + 1u], index_heap[at + 2u]);
        m = matrix_of(local_pose(record, rig, joint));
        if link.parent_carry != 0u {
            m = product(load_matrix(carried + 3u * link.parent_carry), m);
        }
    }
    var above = link.parent;
    for (var i = 0u; i < rig.rounds; i++) {
        share_matrix(lane, m);
        chunk_parents[lane] = above;
        workgroupBarrier();
        if above != CHUNK {
            m = product(Affine(chunk_rows[above], chunk_rows[CHUNK + above], chunk_rows[2u * CHUNK + above]), m);
            above = chunk_parents[above];
        }
        workgroupBarrier();
    }
    if link.carry != 0u {
        store_matrix(carried + 3u * link.carry, m);
    }
    share_matrix(lane, m);
    workgroupBarrier();
}

// A thread writes one row, so that a workgroup's stores are contiguous.
fn write_entries(record: Record, rig: RigHeader, chunk: u32, lane: u32) {
    let end = 3u * index_heap[rig.chunk_entries + chunk + 1u];
    for (var i = 3u * index_heap[rig.chunk_entries + chunk] + lane; i < end; i += CHUNK) {
        let entry = i / 3u;
        let row = chunk_rows[i % 3u * CHUNK + index_heap[rig.entry_joints + entry] % CHUNK];
        page_palettes[record.palette + i] = product_row(row, bone_matrix(rig.inverse_binds + 3u * entry));
    }
}

// A thread writes a whole vector, since writing parts of one from several is a race.
fn write_weights(record: Record, rig: RigHeader, lane: u32) {
    for (var i = lane; 4u * i < rig.morphs; i += CHUNK) {
        var four = vec4f();
        for (var morph = 4u * i; morph < min(4u * i + 4u, rig.morphs); morph++) {
            four += select(vec4f(), vec4f(morph_weight(record, rig, morph)), vec4u(morph % 4u) == vec4u(0u, 1u, 2u, 3u));
        }
        page_palettes[record.palette + rig.weights + i] = four;
    }
}

fn morph_weight(record: Record, rig: RigHeader, morph: u32) -> f32 {
    if record.uploaded != 0u {
        return bone_float(record.uploaded + 3u * rig.joints, morph);
    }
    let rest = Local(vec4f(bone_float(rig.rest + 3u * rig.joints, morph)), vec4f(), vec4f());
    var weight = blend_plays(record, rig.joints + morph, index_heap[rig.morph_joints + morph], true, rest).translation.x;
    if record.shape != 0u {
        weight += shape_float(record, rig, SHAPE_PLANES, morph);
    }
    return weight;
}

// Reads from a shape, which frame.ShapeData lays out.
fn shape_float(record: Record, rig: RigHeader, plane: u32, i: u32) -> f32 {
    return bone_float(record.shape + 1u, (rig.joints + LANES - 1u) / LANES * LANES * plane + i);
}

fn shape_vector(record: Record, rig: RigHeader, plane: u32, joint: u32) -> vec4f {
    return vec4f(shape_float(record, rig, plane, joint), shape_float(record, rig, plane + 1u, joint), shape_float(record, rig, plane + 2u, joint), 0.0);
}

// The stages of a joint, in order. Constraints arrive among the overrides.
fn local_pose(record: Record, rig: RigHeader, joint: u32) -> Local {
    let rest = bone_matrix(rig.rest + 3u * joint);
    let blended = blend_plays(record, joint, joint, false, Local(rest.x, rest.y, rest.z));
    let shaped = apply_shape(blended, record, rig, joint);
    return apply_override(shaped, record, joint);
}

fn apply_shape(before: Local, record: Record, rig: RigHeader, joint: u32) -> Local {
    var pose = before;
    if record.shape != 0u {
        pose.translation = pose.translation * shape_float(record, rig, 0u, joint) + shape_vector(record, rig, 1u, joint);
        pose.scale *= shape_vector(record, rig, 4u, joint);
    }
    return pose;
}

fn apply_override(before: Local, record: Record, joint: u32) -> Local {
    var pose = before;
    // An override is a translation and its weight, a rotation, and a scale and its joint.
    var low = 0u;
    var end = record.override_count;
    while low < end {
        let middle = (low + end) / 2u;
        let found = bone_matrix(record.overrides + 3u * middle);
        if u32(found.z.w) == joint {
            let weight = found.x.w;
            pose.translation = pose.translation * (1.0 - weight) + found.x * weight;
            pose.rotation = add_aligned(ROTATION, found.y * weight, pose.rotation, 1.0 - weight);
            pose.scale = pose.scale * (1.0 - weight) + found.z * weight;
            break;
        } else if u32(found.z.w) < joint {
            low = middle + 1u;
        } else {
            end = middle;
        }
    }
    return pose;
}

fn matrix_of(pose: Local) -> Affine {
    let q = pose.rotation;
    let k = q.xyz * (2.0 / dot(q, q));
    let squares = q.xyz * k;
    let crosses = q.yzx * k.zxy; // yz, zx, xy
    let twists = q.w * k;
    return Affine(
        vec4f(vec3f(1.0 - squares.y - squares.z, crosses.z - twists.z, crosses.y + twists.y) * pose.scale.xyz, pose.translation.x),
        vec4f(vec3f(crosses.z + twists.z, 1.0 - squares.x - squares.z, crosses.x - twists.x) * pose.scale.xyz, pose.translation.y),
        vec4f(vec3f(crosses.y - twists.y, crosses.x + twists.x, 1.0 - squares.x - squares.y) * pose.scale.xyz, pose.translation.z),
    );
}
