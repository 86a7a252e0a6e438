// The list kernel: the instances and the arguments of each indirect draw.

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u, @builtin(local_invocation_index) lane: u32) {
    if flat_index(id, count) >= page_layout[0] {
        return;
    }
    let job = load_job(flat_index(id, count));
    let members = members_of(job);
    if members.x >= members.y {
        return;
    }
    var instances = 0u;
    for (var run = 0u; run < job.run; run++) {
        instances += page_draws[job.counts + run * job.draw_count + min(lane, job.draw_count - 1u)];
    }
    instances = walk_run(job, lane, instances, true);
    if members.x + LIST_RUN >= members.y && lane < job.draw_count {
        let at = job.draws + DRAW_WORDS * lane;
        for (var i = at; i < at + 5u; i++) {
            page_draws[i] = select(page_layout[i], instances, i == at + 1u);
        }
    }
}
