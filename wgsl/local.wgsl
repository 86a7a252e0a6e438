// One joint or morph in its own space, stage by stage.

const LANES = 16u;
const SHAPE_PLANES = 7u;
const FIRST_MORPH = 4096u;

// The stages of a joint, in order. Constraints arrive among the overrides. Every thread of the workgroup calls this.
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
    if WITH_UPLOADS && record.uploaded != 0u {
        return bone_float(record.uploaded + 3u * rig.joints, morph);
    }
    skip_if_still(rig, level, index_heap[rig.morph_joints + morph]);
    let rest = bone_float(rig.rest + 3u * rig.joints, morph);
    var weight = blend_morph(record, rig.joints + morph, index_heap[rig.morph_joints + morph], rest);
    if WITH_SHAPES && record.shape != 0u {
        weight += shape_float(record, rig, SHAPE_PLANES, morph);
    }
    if WITH_INERTIA {
        weight += morph_offset(record, morph);
    }
    if WITH_OVERRIDES {
        let at = find_override(record, FIRST_MORPH + morph);
        if at != 0u {
            weight += bone_heap[at].x;
        }
    }
    return weight;
}

fn bone_matrix(at: u32) -> Affine {
    return Affine(bone_heap[at], bone_heap[at + 1u], bone_heap[at + 2u]);
}

// Reads from a shape, which frame.ShapeData lays out.
fn shape_float(record: Record, rig: RigHeader, plane: u32, i: u32) -> f32 {
    return bone_float(record.shape + 1u, (rig.joints + LANES - 1u) / LANES * LANES * plane + i);
}

fn shape_vector(record: Record, rig: RigHeader, plane: u32, joint: u32) -> vec4f {
    return vec4f(shape_float(record, rig, plane, joint), shape_float(record, rig, plane + 1u, joint), shape_float(record, rig, plane + 2u, joint), 0.0);
}

fn apply_shape(pose: Local, record: Record, rig: RigHeader, joint: u32) -> Local {
    let translation = pose.translation * shape_float(record, rig, 0u, joint) + shape_vector(record, rig, 1u, joint);
    return Local(translation, pose.rotation, pose.scale * shape_vector(record, rig, 4u, joint));
}

// Returns where the override of a joint is, or 0. It is a translation and its weight, a rotation, and a scale and its joint.
fn find_override(record: Record, joint: u32) -> u32 {
    var at = 0u;
    var low = 0u;
    var end = record.override_count;
    while low < end {
        let middle = (low + end) / 2u;
        let found = u32(bone_heap[record.overrides + 3u * middle + 2u].w);
        if found == joint {
            at = record.overrides + 3u * middle;
            break;
        } else if found < joint {
            low = middle + 1u;
        } else {
            end = middle;
        }
    }
    return at;
}

fn apply_override(before: Local, record: Record, joint: u32) -> Local {
    var pose = before;
    let at = find_override(record, joint);
    if at != 0u {
        let found = bone_matrix(at);
        let weight = found.x.w;
        pose.translation = pose.translation * (1.0 - weight) + found.x * weight;
        pose.rotation = add_aligned(ROTATION, found.y * weight, normalize(pose.rotation), 1.0 - weight);
        pose.scale = pose.scale * (1.0 - weight) + found.z * weight;
    }
    return pose;
}
