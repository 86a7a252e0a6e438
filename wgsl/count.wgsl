// The count kernel: how many instances each run gives each draw, so that the list kernel knows where later runs start.

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u, @builtin(local_invocation_index) lane: u32) {
    if flat_index(id, count) >= page_layout[0] {
        return;
    }
    let job = load_job(flat_index(id, count));
    let instances = walk_run(job, lane, 0u, false);
    if lane < job.draw_count {
        page_draws[job.counts + job.run * job.draw_count + lane] = instances;
    }
}
