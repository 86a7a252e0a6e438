// The list kernel: the instances of each indirect draw. A thread takes one
// character. The buffer starts each frame as frame.Page.Draws, with no instances.

struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    instances: u32,
}

const DRAW_WORDS = 6u;

@group(0) @binding(10) var<storage, read> page_members: array<u32>;
@group(0) @binding(12) var<storage, read_write> page_draws: array<atomic<u32>>;
@group(0) @binding(14) var<storage, read> extent_table: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = 64u * flat_index(id, count) + lane;
    if member >= page_members[0] {
        return;
    }
    let slot = page_members[member + 1u];
    let record = record_table[slot];
    let rig = load_rig(record.rig);
    if has_option(BOUNDS) && extent_table[2u * slot].w == 0.0 {
        return;
    }
    let draws = atomicLoad(&page_draws[record.rig_id]);
    for (var i = 0u; i < rig.part_count; i++) {
        let part = rig.part_headers + i * PART_HEADER_WORDS;
        if shows_mesh(record, load_part(part).mesh) {
            let draw = draws + i * DRAW_WORDS;
            let instance = atomicLoad(&page_draws[draw + 5u]) + 2u * atomicAdd(&page_draws[draw + 1u], 1u);
            atomicStore(&page_draws[instance], slot);
            atomicStore(&page_draws[instance + 1u], part);
        }
    }
}
