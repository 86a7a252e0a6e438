// One joint or morph in its own space, stage by stage.

const LANES = 16u;
const LANE_VECTORS = 4u; // That many floats fill these.
const SHAPE_PLANES = 7u;
const FIRST_MORPH = 4096u;

// The stages of a joint, in order. Constraints arrive among the overrides. The rotation may have any length.
fn local_pose(record: Record, rig: RigHeader, level: u32, joint: u32) -> Local {
    var pose = blend_joint(record, rig, level, joint);
    if WITH_SHAPES && record.shape != 0u {
        pose = apply_shape(pose, record, rig, joint);
    }
    if WITH_INERTIA {
        pose = settle_joint(pose, record, joint);
    }
    if WITH_OVERRIDES {
        pose = apply_override(pose, record, joint);
    }
    return pose;
}

// The stages of a morph, in order.
fn morph_weight(record: Record, rig: RigHeader, level: u32, morph: u32) -> f32 {
    skip_if_still(rig, level, index_heap[rig.morph_joints + morph]);
    let rest = bone_float(rig.rest + 3u * rig.joints, morph);
    var weight = blend_morph(record, rig.joints + morph, index_heap[rig.morph_joints + morph], rest);
    if WITH_SHAPES && record.shape != 0u {
        weight += bone_float(record.shape + 1u + SHAPE_PLANES * plane_size(rig), morph);
    }
    if WITH_INERTIA {
        weight += morph_offset(record, morph);
    }
    if WITH_OVERRIDES {
        let at = find_override(record, FIRST_MORPH + morph);
        weight += select(0.0, bone_heap[at].x, at != 0u);
    }
    return weight;
}

fn bone_matrix(at: u32) -> Affine {
    return Affine(bone_heap[at], bone_heap[at + 1u], bone_heap[at + 2u]);
}

// Returns three floats that lie some vectors apart, given the first as bone_float takes it.
fn bone_triple(at: u32, i: u32, stride: u32) -> vec3f {
    let first = at + i / 4u;
    let part = i % 4u;
    return vec3f(bone_heap[first][part], bone_heap[first + stride][part], bone_heap[first + 2u * stride][part]);
}

// Returns the vectors in each plane of a shape, which frame.ShapeData lays out.
fn plane_size(rig: RigHeader) -> u32 {
    return (rig.joints + LANES - 1u) / LANES * LANE_VECTORS;
}

fn apply_shape(pose: Local, record: Record, rig: RigHeader, joint: u32) -> Local {
    let at = record.shape + 1u;
    let plane = plane_size(rig);
    let translation = pose.translation * bone_float(at, joint) + bone_triple(at + plane, joint, plane);
    return Local(translation, pose.rotation, pose.scale * bone_triple(at + 4u * plane, joint, plane));
}

// Returns where the override of a joint is, or 0. It is a translation and its weight, a rotation, and a scale and its joint.
fn find_override(record: Record, joint: u32) -> u32 {
    var at = 0u;
    var low = 0u;
    var end = record.override_count;
    while low < end {
        let middle = (low + end) / 2u;
        let here = record.overrides + 3u * middle;
        let found = u32(bone_heap[here + 2u].w);
        at = select(at, here, found == joint);
        low = select(low, middle + 1u, found <= joint);
        end = select(end, middle, found >= joint);
    }
    return at;
}

fn apply_override(before: Local, record: Record, joint: u32) -> Local {
    var pose = before;
    let at = find_override(record, joint);
    if at != 0u {
        let found = bone_matrix(at);
        let weight = found.x.w;
        let wanted = Local(found.x.xyz * weight, found.y * weight, found.z.xyz * weight);
        pose = add_weighted(wanted, Local(pose.translation, normalize(pose.rotation), pose.scale), vec3f(1.0 - weight));
    }
    return pose;
}
