// Inertialization: offsets that decay, as frame.Offsets lays them out and posemath.Offset applies them.

const DECAY_ROWS = 6u;
const MORPH_DECAY_ROWS = 2u;

// Returns a record's last cursor, which is the only one that may be inertial. With no plays, it has no flags.
fn last_cursor(record: Record) -> Cursor {
    var cursor = cursor_heap[record.plays + max(record.play_count, 1u) - 1u];
    cursor.flags = select(cursor.flags, 0u, record.play_count == 0u);
    return cursor;
}

// Returns where a channel's blocks start, in floats after the counts.
fn offset_blocks(counts: vec4u, channel: u32) -> u32 {
    let sizes = select(vec3u(), (counts.xyz + (LANES - 1u)) / LANES * LANES, vec3u(0u, 1u, 2u) < vec3u(channel));
    return DECAY_ROWS * (sizes.x + sizes.y + sizes.z);
}

// Returns one number of an offset, whose slope lies some rows after its start.
fn offset_float(cursor: Cursor, at: u32, rows: u32) -> f32 {
    return dot(cursor.series.xy, vec2f(bone_float(cursor.mask + 1u, at), bone_float(cursor.mask + 1u, at + rows * LANES)));
}

fn offset_vector(cursor: Cursor, channel: u32, joint: u32) -> vec4f {
    let counts = vec4u(bone_heap[cursor.mask]);
    var offset = vec4f();
    if joint < counts[channel] {
        let at = offset_blocks(counts, channel) + joint / LANES * LANES * DECAY_ROWS + joint % LANES;
        offset = vec4f(offset_float(cursor, at, 3u), offset_float(cursor, at + LANES, 3u), offset_float(cursor, at + 2u * LANES, 3u), 0.0);
    }
    return offset;
}

fn settle_joint(before: Local, record: Record, joint: u32) -> Local {
    var pose = before;
    let cursor = last_cursor(record);
    if (cursor.flags & INERTIAL) != 0u {
        let r = offset_vector(cursor, ROTATION, joint).xyz;
        pose.translation += offset_vector(cursor, TRANSLATION, joint);
        pose.rotation = normalize(multiply(vec4f(2.0 * r, 1.0 - dot(r, r)), pose.rotation));
        pose.scale += offset_vector(cursor, SCALE, joint);
    }
    return pose;
}

fn morph_offset(record: Record, morph: u32) -> f32 {
    var offset = 0.0;
    let cursor = last_cursor(record);
    if (cursor.flags & INERTIAL) != 0u {
        let counts = vec4u(bone_heap[cursor.mask]);
        if morph < counts.w {
            offset = offset_float(cursor, offset_blocks(counts, MORPH_WEIGHT) + morph / LANES * LANES * MORPH_DECAY_ROWS + morph % LANES, 1u);
        }
    }
    return offset;
}
