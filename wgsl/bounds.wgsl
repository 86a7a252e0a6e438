// The bounds kernel: where the edge of a view cuts a character's sphere, a box about its
// pose decides whether it is drawn there. A thread takes one character, and most have nothing to do.

@group(0) @binding(8) var<storage, read> page_palettes: array<vec4f>;
@group(0) @binding(10) var<storage, read> page_members: array<u32>;

struct Box {
    center: vec3f,
    reach: vec3f,
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = 64u * flat_index(id, count) + lane;
    if member >= page_members[0] {
        return;
    }
    let slot = page_members[member + 1u] & SLOT_MASK;
    var sight = sight_table[slot];
    let placement = placement_table[slot];
    var cut = false;
    for (var view = 0u; view < uniforms.view_count; view++) {
        let seen = ((sight >> (VIEW_SHIFT + view)) & 1u) != 0u;
        cut = cut || (seen && depth_in(view, origin_of(placement), vec3f()) < radius_table[slot] * stretch_of(placement));
    }
    // Dual quaternions may take a vertex out of its boxes.
    if !cut || load_rig(record_table[slot].rig).dual_parts != 0u {
        return;
    }
    let box = around(placement, enclose(record_table[slot]));
    for (var view = 0u; view < uniforms.view_count; view++) {
        if depth_in(view, box.center, box.reach) < 0.0 {
            sight &= ~(1u << (VIEW_SHIFT + view));
        }
    }
    sight_table[slot] = sight;
}

// Returns the box about another, once transformed.
fn around(m: Affine, box: Box) -> Box {
    return Box(apply_affine(m, vec4f(box.center, 1.0)), apply_affine(Affine(abs(m.x), abs(m.y), abs(m.z)), vec4f(box.reach, 0.0)));
}

// Returns a box in model space about a record's frame.SkinBox values. If it shows none, it has no instances anyway.
fn enclose(record: Record) -> Box {
    let rig = load_rig(record.rig);
    var low = vec3f(1.0e30);
    var high = vec3f(-1.0e30);
    var mesh = -1.0;
    var morphed = vec3f();
    for (var at = rig.boxes; at < rig.boxes + 3u * rig.box_count; at += 3u) {
        let center_and_entry = bone_heap[at];
        let reach_and_mesh = bone_heap[at + 1u];
        if !shows_mesh(record.hidden, u32(reach_and_mesh.w)) {
            continue;
        }
        if reach_and_mesh.w != mesh {
            mesh = reach_and_mesh.w;
            morphed = morph_reach(record, rig, vec2u(bone_heap[at + 2u].xy));
        }
        let box = around(load_matrix(record.palette + 3u * u32(center_and_entry.w)), Box(center_and_entry.xyz, reach_and_mesh.xyz + morphed));
        low = min(low, box.center - box.reach);
        high = max(high, box.center + box.reach);
    }
    return Box((high + low) * 0.5, (high - low) * 0.5);
}

// Returns the most that a mesh's morphs move it, given the first of its frame.MorphReach values and their number.
fn morph_reach(record: Record, rig: RigHeader, morphs: vec2u) -> vec3f {
    var reach = vec3f();
    for (var m = 0u; m < morphs.y; m++) {
        let reach_and_morph = bone_heap[rig.boxes + morphs.x + m];
        reach += reach_and_morph.xyz * abs(load_weight(record.palette + rig.weights, u32(reach_and_morph.w)));
    }
    return reach;
}
