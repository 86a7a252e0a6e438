// The pose kernel: from plays to palettes. A workgroup takes one character at a time,
// and a thread one joint of each chunk of 64, so neighbours read neighbouring keys.

const CHUNK = 64u;
const NO_ANCESTOR = 63u;
const ANCESTOR_BITS = 6u;

struct Link {
    parent: u32,
    ancestors: u32,
    parent_carry: u32,
    carry: u32,
    first_entry: u32,
    end_entry: u32,
}

const LINK_WORDS = 6u;

@group(0) @binding(2) var<storage, read> placement_table: array<Affine>;
@group(0) @binding(8) var<storage, read_write> page_palettes: array<vec4f>;
@group(0) @binding(10) var<storage, read> page_members: array<u32>;

// In a large crowd a workgroup takes several characters, which then share the cost of zeroing its memory. One
// loop goes through their chunks of joints and then of morphs, since DX12's compiler goes over an inner loop several times.
@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u, @builtin(local_invocation_index) lane: u32) {
    let members = page_members[0];
    var member = flat_index(id, count);
    var first = 0u;
    while member < members {
        if pose_chunk(page_members[member + 1u], first, lane) {
            first += CHUNK;
            storageBarrier(); // The next chunk reads the carried matrices.
        } else {
            first = 0u;
            member += count.x * count.y;
        }
    }
}

// Works out one chunk of a page's member, and reports whether another follows.
fn pose_chunk(member: u32, first: u32, lane: u32) -> bool {
    let slot = member & SLOT_MASK;
    var record = record_table[slot];
    var sight = member >> SLOT_BITS;
    if has_option(CULLING) {
        record.fresh = select(0u, uniforms.frame, (sight & FRESH) != 0u);
    } else {
        sight = select(LIVE, LIVE | POSED, is_due(record, slot, uniforms.frame));
    }
    let rig = load_rig(record.rig);
    var end = 0u;
    if (sight & POSED) != 0u {
        let first_morph = (rig.joints + CHUNK - 1u) & ~(CHUNK - 1u);
        end = first_morph + rig.morphs;
        if first < first_morph {
            pose_joints(record, rig, level_of(sight), first, lane);
        } else {
            pose_morphs(record, rig, level_of(sight), first - first_morph, lane);
        }
    }
    if WITH_HISTORY && has_option(HISTORY) && sight != 0u && first == 0u {
        if (sight & POSED) == 0u {
            remember_pose(record, rig, lane);
        }
        if lane == 0u {
            remember_placement(record, rig, slot);
        }
    }
    return first + CHUNK < end;
}

fn pose_joints(record: Record, rig: RigHeader, level: u32, first: u32, lane: u32) {
    // Threads to spare repeat the last joint, so that all of them reach every barrier. Their links lead nowhere.
    let joint = min(first + lane, rig.joints - 1u);
    let link = load_link(rig.links + LINK_WORDS * (first + lane));
    var m: Affine;
    if WITH_UPLOADS && record.uploaded != 0u {
        m = bone_matrix(record.uploaded + 3u * joint);
    } else {
        m = compose(record, rig, link, lane, matrix_of(local_pose(record, rig, level, joint)));
    }
    for (var entry = link.first_entry; entry < link.end_entry; entry++) {
        write_entry(record, rig, entry, m);
    }
}

fn load_link(at: u32) -> Link {
    return Link(index_heap[at + 0u], index_heap[at + 1u], index_heap[at + 2u], index_heap[at + 3u], index_heap[at + 4u], index_heap[at + 5u]);
}

fn store_matrix(at: u32, m: Affine) {
    page_palettes[at] = m.x;
    page_palettes[at + 1u] = m.y;
    page_palettes[at + 2u] = m.z;
}

// Returns a joint's model-space matrix. Every thread calls this, and none walks a chain: in
// each round a joint takes in all that its ancestor has, so the reach doubles.
fn compose(record: Record, rig: RigHeader, link: Link, lane: u32, local: Affine) -> Affine {
    let carried = record.palette + rig.carried - 3u;
    var m = local;
    if link.parent_carry != 0u {
        m = product(load_matrix(carried + 3u * link.parent_carry), m);
    }
    var above = link.parent;
    var further = link.ancestors;
    for (var left = rig.rounds; left > 0u; left--) {
        let ancestor = Affine(exchange(lane, m.x, above), exchange(lane, m.y, above), exchange(lane, m.z, above));
        if above != NO_ANCESTOR {
            m = product(ancestor, m);
        }
        above = further & NO_ANCESTOR;
        further >>= ANCESTOR_BITS;
    }
    if link.carry != 0u {
        store_matrix(carried + 3u * link.carry, m);
    }
    return m;
}

// The thread that replaces a value also keeps it as last frame's, so history needs no barrier.
fn write_entry(record: Record, rig: RigHeader, entry: u32, joint: Affine) {
    let at = record.palette + 3u * entry;
    let m = product(joint, bone_matrix(rig.inverse_binds + 3u * entry));
    if WITH_HISTORY && has_option(HISTORY) {
        store_matrix(at + rig.previous, past_or(record, at, m));
    }
    store_matrix(at, m);
}

fn pose_morphs(record: Record, rig: RigHeader, level: u32, first: u32, lane: u32) {
    let morph = min(first + lane, rig.morphs - 1u);
    var weight: f32;
    if WITH_UPLOADS && record.uploaded != 0u {
        weight = bone_float(record.uploaded + 3u * rig.joints, morph);
    } else {
        weight = morph_weight(record, rig, level, morph);
    }
    // A thread writes a whole vector, since writing parts of one from several is a race.
    let four = gather_four(lane, select(0.0, weight, first + lane < rig.morphs));
    if lane % 4u == 0u && first + lane < rig.morphs {
        let at = record.palette + rig.weights + (first + lane) / 4u;
        if WITH_HISTORY && has_option(HISTORY) {
            page_palettes[at + rig.previous] = select(four, page_palettes[at], has_past(record));
        }
        page_palettes[at] = four;
    }
}

// Reports whether a character's output of the last frame is its history. If not, this frame's stands in.
fn has_past(record: Record) -> bool {
    return record.fresh != uniforms.frame;
}

// Returns the matrix that the last frame left at an address or, if that is no history, this frame's.
fn past_or(record: Record, at: u32, now: Affine) -> Affine {
    let past = load_matrix(at);
    let known = has_past(record);
    return Affine(select(now.x, past.x, known), select(now.y, past.y, known), select(now.z, past.z, known));
}

// Keeps the palette and weights of a character that is not posed as last frame's.
fn remember_pose(record: Record, rig: RigHeader, lane: u32) {
    for (var i = record.palette + lane; i < record.palette + rig.carried; i += CHUNK) {
        page_palettes[i + rig.previous] = page_palettes[i];
    }
}

fn remember_placement(record: Record, rig: RigHeader, slot: u32) {
    let at = record.palette + rig.previous + rig.carried;
    let placement = placement_table[slot];
    store_matrix(at, past_or(record, at + 3u, placement));
    store_matrix(at + 3u, placement);
}

fn matrix_of(pose: Local) -> Affine {
    let q = pose.rotation;
    let k = q.xyz * (2.0 / dot(q, q));
    let squares = q.xyz * k;
    let crosses = q.yzx * k.zxy; // yz, zx, xy
    let twists = q.w * k;
    return Affine(
        vec4f(vec3f(1.0 - squares.y - squares.z, crosses.z - twists.z, crosses.y + twists.y) * pose.scale, pose.translation.x),
        vec4f(vec3f(crosses.z + twists.z, 1.0 - squares.x - squares.z, crosses.x - twists.x) * pose.scale, pose.translation.y),
        vec4f(vec3f(crosses.y - twists.y, crosses.x + twists.x, 1.0 - squares.x - squares.y) * pose.scale, pose.translation.z),
    );
}
