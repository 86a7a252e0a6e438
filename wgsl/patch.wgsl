// The patch kernel: it scatters a table's changes, which were uploaded side by side. A thread takes one run of words.

@group(0) @binding(0) var<storage, read> patches: array<u32>; // As wgpu's packPatches lays them out.
@group(0) @binding(1) var<storage, read_write> table: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u, @builtin(local_invocation_index) lane: u32) {
    let run = 64u * (id.y * count.x + id.x) + lane;
    if 2u * run + 1u >= patches[0] {
        return;
    }
    let start = patches[2u * run];
    let destination = patches[2u * run + 1u];
    let words = patches[2u * run + 2u] - start;
    for (var i = 0u; i < words; i++) {
        table[destination + i] = patches[start + i];
    }
}
