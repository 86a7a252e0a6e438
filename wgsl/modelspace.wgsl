// Layers in model space, by the rules of skeleton.Layer. Where a mask rises, the joint's
// thread first blends all of its ancestors, from the root down, and multiplies their rotations up.

const MOST_MODEL_SPACE_LAYERS = 4u;

// For each such layer, the model-space rotation of the joint that was blended last: by its clips alone, and as it left it.
var<private> own_rotations: array<vec4f, 4>;
var<private> layered_rotations: array<vec4f, 4>;

// Returns -1 for a root.
fn parent_of(rig: RigHeader, joint: u32) -> i32 {
    return bitcast<i32>(index_heap[rig.links + LINK_WORDS * rig.joints + joint]);
}

fn mask_rises(rig: RigHeader, mask: u32, joint: u32) -> bool {
    let parent = parent_of(rig, joint);
    return parent >= 0 && bone_float(mask, joint) > bone_float(mask, u32(max(parent, 0)));
}

// Reports whether any layer turns a joint in model space.
fn needs_ancestors(record: Record, rig: RigHeader, joint: u32) -> bool {
    var found = false;
    for (var at = record.plays; at < record.plays + record.play_count; at++) {
        let cursor = cursor_heap[at];
        if (cursor.flags & MODEL_SPACE) != 0u && mask_rises(rig, cursor.mask, joint) {
            found = true;
        }
    }
    return found;
}

// Returns the joint to blend after another on the way down to the last, or after -1 the root.
fn next_down(rig: RigHeader, done: i32, last: u32) -> u32 {
    var joint = last;
    while parent_of(rig, joint) != done {
        joint = u32(parent_of(rig, joint));
    }
    return joint;
}

// Is blend_joint, after the joint's ancestors if it needs them.
fn blend_down_to(record: Record, rig: RigHeader, level: u32, last: u32) -> Local {
    let from_root = needs_ancestors(record, rig, last);
    for (var layer = 0u; layer < MOST_MODEL_SPACE_LAYERS; layer++) {
        own_rotations[layer] = vec4f(0.0, 0.0, 0.0, 1.0);
        layered_rotations[layer] = vec4f(0.0, 0.0, 0.0, 1.0);
    }
    var pose = Local();
    var done = -1;
    loop {
        var joint = last;
        if from_root {
            joint = next_down(rig, done, last);
        }
        pose = blend_joint(record, rig, level, joint);
        if joint == last {
            break;
        }
        done = i32(joint);
    }
    return pose;
}

// Returns a joint's rotation after the nth layer in model space, whose weights add up to a total. Own is
// that layer's blend with no mask, over the rest pose, and blended is what it gives in the parent's space.
fn end_model_space(rig: RigHeader, nth: u32, mask: u32, joint: u32, own: Blend, total: f32, below: vec4f, blended: vec4f) -> vec4f {
    var local = blended;
    if total > 0.0 {
        let parent = layered_rotations[nth];
        own_rotations[nth] = multiply(own_rotations[nth], normalize(add_aligned(ROTATION, own.sum, own.value, total - own.total) / total));
        if mask_rises(rig, mask, joint) {
            let weight = total * bone_float(mask, joint);
            let wanted = multiply(vec4f(-parent.xyz, parent.w), own_rotations[nth]);
            local = normalize(add_aligned(ROTATION, wanted * weight, below, 1.0 - weight));
        }
        layered_rotations[nth] = multiply(parent, local);
    }
    return local;
}
