// What the count and list kernels share. A workgroup takes one frame.ListJob, and each thread one of its draws. A
// thread goes through the run's members in order, so a list needs no atomics and has the same order in every frame.

struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
    instances: u32,
    part: u32,
    view: u32,
}

struct ListJob {
    group: u32,
    run: u32,
    draws: u32,
    draw_count: u32,
    counts: u32,
}

const DRAW_WORDS = 8u;
const LIST_JOB_WORDS = 5u;
const LIST_RUN = 512u;

// A member's key has a bit for each view that sees it, above those one for its level, and this if it hides some mesh.
const HIDES_MESHES = 0x10000u;

@group(0) @binding(10) var<storage, read> page_members: array<u32>;
@group(0) @binding(12) var<storage, read_write> page_draws: array<u32>;
@group(0) @binding(13) var<storage, read> page_layout: array<u32>;
@group(0) @binding(14) var<storage, read> sight_table: array<u32>;

var<workgroup> run_slots: array<u32, 64>;
var<workgroup> run_keys: array<u32, 64>;

fn load_job(number: u32) -> ListJob {
    let at = 1u + LIST_JOB_WORDS * number;
    return ListJob(page_layout[at + 0u], page_layout[at + 1u], page_layout[at + 2u], page_layout[at + 3u], page_layout[at + 4u]);
}

fn load_draw(at: u32) -> Draw {
    return Draw(
        page_layout[at + 0u], page_layout[at + 1u], page_layout[at + 2u], page_layout[at + 3u],
        page_layout[at + 4u], page_layout[at + 5u], page_layout[at + 6u], page_layout[at + 7u],
    );
}

// Returns the run's first member, and the end of its group.
fn members_of(job: ListJob) -> vec2u {
    let starts = 1u + page_members[0] + job.group;
    return vec2u(page_members[starts] + LIST_RUN * job.run, page_members[starts + 1u]);
}

fn key_of(slot: u32) -> u32 {
    var sight = 1u << VIEW_SHIFT;
    if uniforms.view_count != 0u {
        sight = sight_table[slot];
    }
    var key = sight >> VIEW_SHIFT;
    if key != 0u {
        key |= (256u << level_of(sight)) | select(0u, HIDES_MESHES, record_table[slot].hidden != 0u);
    }
    return key;
}

// Counts on from a thread's earlier instances through those of the run, and writes them if asked. Every thread calls this.
fn walk_run(job: ListJob, lane: u32, earlier: u32, writes: bool) -> u32 {
    let draw = load_draw(job.draws + DRAW_WORDS * min(lane, job.draw_count - 1u));
    let part = load_part(draw.part);
    let view = select(0u, 1u << draw.view, lane < job.draw_count);
    let members = members_of(job);
    let end = min(members.x + LIST_RUN, members.y);
    var count = earlier;
    for (var first = members.x; first < end; first += 64u) {
        run_slots[lane] = page_members[1u + min(first + lane, end - 1u)] & SLOT_MASK;
        run_keys[lane] = key_of(run_slots[lane]);
        workgroupBarrier();
        for (var i = 0u; i < min(64u, end - first); i++) {
            let key = run_keys[i];
            var shown = (key & view) != 0u && ((key >> 8u) & part.levels) != 0u;
            if shown && (key & HIDES_MESHES) != 0u {
                shown = shows_mesh(record_table[run_slots[i]].hidden, part.mesh);
            }
            if shown && writes {
                page_draws[draw.instances + 2u * count] = run_slots[i];
                page_draws[draw.instances + 2u * count + 1u] = draw.part;
            }
            count += u32(shown);
        }
        workgroupBarrier();
    }
    return count;
}
