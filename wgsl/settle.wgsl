// Inertialization: offsets that decay, as frame.Offsets lays them out and posemath.Offset applies them.

const DECAY_ROWS = 6u;
const MORPH_DECAY_ROWS = 2u;

// Returns a record's last cursor, which is the only one that may be inertial. With no plays, it has no flags.
fn last_cursor(record: Record) -> Cursor {
    var cursor = cursor_heap[record.plays + max(record.play_count, 1u) - 1u];
    cursor.flags = select(cursor.flags, 0u, record.play_count == 0u);
    return cursor;
}

// Returns where each channel's blocks start, and then those of the morphs, given the offsets' address and counts.
fn offset_blocks(at: u32, counts: vec4u) -> vec4u {
    let sizes = (counts.xyz + (LANES - 1u)) / LANES * (DECAY_ROWS * LANE_VECTORS);
    return at + 1u + vec4u(0u, sizes.x, sizes.x + sizes.y, sizes.x + sizes.y + sizes.z);
}

// Returns one channel's offset, from three rows of starts and three of slopes.
fn offset_vector(decay: vec2f, blocks: u32, count: u32, joint: u32) -> vec3f {
    var offset = vec3f();
    if joint < count {
        let at = blocks + joint / LANES * (DECAY_ROWS * LANE_VECTORS);
        offset = decay.x * bone_triple(at, joint % LANES, LANE_VECTORS) + decay.y * bone_triple(at + 3u * LANE_VECTORS, joint % LANES, LANE_VECTORS);
    }
    return offset;
}

fn settle_joint(before: Local, record: Record, joint: u32) -> Local {
    var pose = before;
    let cursor = last_cursor(record);
    if (cursor.flags & INERTIAL) != 0u {
        let counts = vec4u(bone_heap[cursor.mask]);
        let blocks = offset_blocks(cursor.mask, counts);
        let r = offset_vector(cursor.series.xy, blocks.y, counts.y, joint);
        pose.translation += offset_vector(cursor.series.xy, blocks.x, counts.x, joint);
        pose.rotation = multiply(vec4f(2.0 * r, 1.0 - dot(r, r)), pose.rotation);
        pose.scale += offset_vector(cursor.series.xy, blocks.z, counts.z, joint);
    }
    return pose;
}

fn morph_offset(record: Record, morph: u32) -> f32 {
    var offset = 0.0;
    let cursor = last_cursor(record);
    if (cursor.flags & INERTIAL) != 0u {
        let counts = vec4u(bone_heap[cursor.mask]);
        if morph < counts.w {
            let at = offset_blocks(cursor.mask, counts).w + morph / LANES * (MORPH_DECAY_ROWS * LANE_VECTORS);
            offset = dot(cursor.series.xy, vec2f(bone_float(at, morph % LANES), bone_float(at + LANE_VECTORS, morph % LANES)));
        }
    }
    return offset;
}
