// The seek kernel: from plays to cursors. A thread takes one character, and works out
// once what every thread of its pose would otherwise work out alike.

const STEP_SHIFT = 22u;

@group(0) @binding(3) var<storage, read> play_heap: array<Play>;
@group(0) @binding(14) var<storage, read> sight_table: array<u32>;
@group(0) @binding(15) var<storage, read_write> cursor_heap: array<Cursor>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slot = 64u * flat_index(id, count) + lane;
    if slot >= arrayLength(&record_table) {
        return;
    }
    let record = record_table[slot];
    // With a branch on the option, Mesa 22's lavapipe compiles this kernel again for every dispatch, and leaks it.
    let culling = has_option(CULLING);
    clock = select(uniforms.clock, last_due(record, slot), culling);
    let seen = (sight_table[min(slot, arrayLength(&sight_table) - 1u)] & POSED) != 0u;
    if !select(is_due(record, slot, uniforms.frame), seen, culling) {
        return;
    }
    let end = record.plays + record.play_count;
    var held = 0.0; // The share of the layer that its fading plays still hold.
    for (var at = record.plays; at < end; at++) {
        let play = play_heap[at];
        var cursor = seek(play);
        cursor.weight = play.weight * max(0.0, 1.0 - held);
        if play.fade_per_tick != 0.0 {
            let left = remaining(play);
            cursor.weight = play.weight * left;
            held += play.share * left;
            if (play.flags & INERTIAL) != 0u { // It is alone in its layer, so held is what is left of it.
                cursor.series = held * held * vec4f(3.0 - 2.0 * held, 1.0 - held, 0.0, 0.0);
            }
        }
        if at + 1u == end || (play_heap[at + 1u].flags & STARTS_LAYER) != 0u {
            cursor.flags |= ENDS_LAYER;
            held = 0.0;
        }
        cursor_heap[at] = cursor;
    }
}

// Finds a play's place in its clip, as pack.Header.Locate does.
fn seek(play: Play) -> Cursor {
    var cursor = Cursor(play.flags, 0.0, play.mask, play.binding, 0u, 0u, 0.0, 0.0, vec4f());
    if play.binding == 0u {
        return cursor;
    }
    cursor.clip = index_heap[play.binding + 1u];
    let header = load_header(cursor.clip);
    let phase = phase_of(play);
    let position = multiply_wide(phase, header.intervals);
    let early = (position.y << (32u - STEP_SHIFT)) | (position.x >> STEP_SHIFT);
    cursor.flags |= select(0u, HOLDS_NEXT_ROW, early > ~position.x);
    cursor.row = cursor.clip + header.rows + position.y * header.row_words;
    cursor.fraction = f32(position.x) / TWO_TO_32;
    cursor.time = f32(phase) / TWO_TO_32 * header.duration;
    cursor.series = slerp_series(cursor.fraction);
    return cursor;
}
