// The cull kernel: which views may see each character, at what level of detail, and
// whether it is posed. A thread takes one character. Its twin is frame.Tables.Cull.

const MAX_LEVELS = 8u;
const HYSTERESIS = 0.9;

@group(0) @binding(10) var<storage, read_write> page_members: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = 64u * flat_index(id, count) + lane;
    if member >= page_members[0] {
        return;
    }
    let slot = page_members[member + 1u] & SLOT_MASK;
    let placement = placement_table[slot];
    let radius = radius_table[slot];
    var views = 0u;
    for (var view = 0u; view < uniforms.view_count; view++) {
        if radius > 0.0 && depth_in(view, origin_of(placement), vec3f()) >= -radius * stretch_of(placement) {
            views |= 1u << view;
        }
    }
    var sight = 0u;
    if views != 0u || uniforms.view_count == 0u {
        sight = advance(slot, placement) | (views << VIEW_SHIFT);
    }
    sight_table[slot] = sight;
    // The pose kernel has no binding to spare, so it finds the flags and the level here.
    page_members[member + 1u] = slot | (sight << SLOT_BITS);
}

// Returns the flags and the level of a character that is not skipped.
fn advance(slot: u32, placement: Affine) -> u32 {
    let record = record_table[slot];
    let rig = load_rig(record.rig);
    var before = select(sight_table[slot], LIVE | POSED, has_option(FIRST_CULL));
    if record.fresh == uniforms.frame {
        before = 0u;
    }
    var level = 0u;
    var turn = true;
    if rig.level_count != 0u && uniforms.view_count != 0u {
        level = choose_level(rig, placement, select(level_of(before), MAX_LEVELS, before == 0u));
        turn = (uniforms.frame + slot) % u32(bone_heap[rig.levels + 1u + level].y) == 0u;
    }
    let changed = level != level_of(before);
    let was_stale = (before & STALE) != 0u;
    let stale = was_stale || is_due(record, slot, uniforms.frame);
    var flags = select(0u, STALE, stale) | select(0u, MOVED, (before & POSED) != 0u);
    if before == 0u || (uniforms.view_count == 0u && (changed || was_stale)) {
        flags = POSED | MOVED | FRESH;
    } else if changed || record.forced == uniforms.frame || (stale && turn) {
        flags = POSED | MOVED;
    }
    return LIVE | flags | (level << LEVEL_SHIFT);
}

fn choose_level(rig: RigHeader, placement: Affine, before: u32) -> u32 {
    let center_and_extent = bone_heap[rig.levels];
    let center = apply_affine(placement, vec4f(center_and_extent.xyz, 1.0));
    var size = 0.0;
    for (var view = 0u; view < uniforms.view_count; view++) {
        let eye = uniforms.eyes[view];
        size = max(size, select(-eye.w, eye.w / (distance(center, eye.xyz) + 1.0e-10), eye.w > 0.0));
    }
    size *= center_and_extent.w * stretch_of(placement);
    var level = 0u;
    while level + 1u < rig.level_count && size < bone_heap[rig.levels + 1u + level].x * select(1.0, HYSTERESIS, level >= before) {
        level++;
    }
    return level;
}
