// The bounds kernel: a box about each character, and whether it is in view. A
// workgroup takes one character, and a thread one of its frame.SkinBox values at a time.

const FAR = 3.4028234e38;

@group(0) @binding(2) var<storage, read> placement_table: array<Affine>;
@group(0) @binding(6) var<storage, read> bone_heap: array<vec4f>;
@group(0) @binding(8) var<storage, read> page_palettes: array<vec4f>;
@group(0) @binding(10) var<storage, read> page_members: array<u32>;
@group(0) @binding(14) var<storage, read_write> extent_table: array<vec4f>; // A frame.Extent for each slot.

struct Box {
    low: vec3f,
    high: vec3f,
}

var<workgroup> boxes: array<Box, 64>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = flat_index(id, count);
    if member >= page_members[0] {
        return;
    }
    let slot = page_members[member + 1u];
    let record = record_table[slot];
    let rig = load_rig(record.rig);
    var whole = Box(vec3f(FAR), vec3f(-FAR));
    for (var i = lane; i < rig.box_count; i += 64u) {
        whole = both(whole, skin_box(record, rig, i));
    }
    for (var span = 32u; span > 0u; span /= 2u) {
        boxes[lane] = whole;
        workgroupBarrier();
        whole = both(whole, boxes[lane ^ span]);
        workgroupBarrier();
    }
    if lane != 0u {
        return;
    }
    var seen = whole.low.x <= whole.high.x;
    if seen {
        whole = around(placement_table[slot], (whole.high + whole.low) * 0.5, (whole.high - whole.low) * 0.5);
        seen = !has_option(CULLING) || in_view(whole);
    }
    extent_table[2u * slot] = vec4f(whole.low, f32(seen));
    extent_table[2u * slot + 1u] = vec4f(whole.high, 0.0);
}

fn both(a: Box, b: Box) -> Box {
    return Box(min(a.low, b.low), max(a.high, b.high));
}

// Returns the box about another, which is given by its centre and reach, once transformed.
fn around(m: Affine, center: vec3f, reach: vec3f) -> Box {
    let middle = apply_affine(m, vec4f(center, 1.0));
    let turned = apply_affine(Affine(abs(m.x), abs(m.y), abs(m.z)), vec4f(reach, 0.0));
    return Box(middle - turned, middle + turned);
}

fn skin_box(record: Record, rig: RigHeader, i: u32) -> Box {
    let center_and_entry = bone_heap[rig.boxes + 3u * i];
    let reach_and_mesh = bone_heap[rig.boxes + 3u * i + 1u];
    let morphs = vec2u(bone_heap[rig.boxes + 3u * i + 2u].xy);
    if !shows_mesh(record, u32(reach_and_mesh.w)) {
        return Box(vec3f(FAR), vec3f(-FAR));
    }
    var reach = reach_and_mesh.xyz;
    for (var m = 0u; m < morphs.y; m++) {
        let reach_and_morph = bone_heap[rig.boxes + morphs.x + m];
        reach += reach_and_morph.xyz * abs(load_weight(record.palette + rig.weights, u32(reach_and_morph.w)));
    }
    return around(load_matrix(record.palette + 3u * u32(center_and_entry.w)), center_and_entry.xyz, reach);
}

fn in_view(b: Box) -> bool {
    var inside = true;
    for (var i = 0u; i < 6u; i++) {
        let plane = uniforms.planes[i];
        let corner = select(b.low, b.high, plane.xyz > vec3f());
        inside = inside && dot(plane, vec4f(corner, 1.0)) >= 0.0;
    }
    return inside;
}
