// The skin kernel: from palettes to vertices. A workgroup takes one tile of one character's part.

struct Job {
    slot: u32,
    part: u32,
    first: u32,
}

@group(0) @binding(9) var<storage, read_write> page_vertices: array<f32>;
@group(0) @binding(11) var<storage, read> page_jobs: array<Job>;
@group(0) @binding(14) var<storage, read> sight_table: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u, @builtin(local_invocation_index) lane: u32) {
    if flat_index(id, count) >= arrayLength(&page_jobs) {
        return;
    }
    let job = page_jobs[flat_index(id, count)];
    if job.part == 0u {
        return;
    }
    let record = record_table[job.slot];
    let part = load_part(job.part);
    let vertex = job.first + lane;
    let history = WITH_HISTORY && has_option(HISTORY);
    // In the frame after a change, the previous positions catch up.
    var moved = is_due(record, job.slot, uniforms.frame) || (history && is_due(record, job.slot, uniforms.frame - 1u));
    var level = 0u;
    if has_option(CULLING) {
        moved = (sight_table[job.slot] & select(POSED, MOVED, history)) != 0u;
        level = level_of(sight_table[job.slot]);
    }
    if vertex >= part.count || !moved || ((part.levels >> level) & 1u) == 0u {
        return;
    }
    let rig = load_rig(record.rig);
    let s = deform(rig, part, record.palette, vertex);
    store_triple(record.vertices + part.output + 6u * vertex, s.position);
    store_triple(record.vertices + part.output + 6u * vertex + 3u, s.normal);
    if part.tangents != 0u {
        let at = record.vertices + part.output_tangents + 4u * vertex;
        store_triple(at, s.tangent.xyz);
        page_vertices[at + 3u] = s.tangent.w;
    }
    if history {
        store_triple(record.vertices + part.output_previous + 6u * vertex, deform(rig, part, record.palette + rig.previous, vertex).position);
    }
}

fn store_triple(at: u32, v: vec3f) {
    page_vertices[at] = v.x;
    page_vertices[at + 1u] = v.y;
    page_vertices[at + 2u] = v.z;
}
