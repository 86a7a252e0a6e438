// Layers in model space, by the rules of skeleton.Layer. Where a mask rises, the joint's
// thread first blends all of its ancestors, from the root down, and multiplies their rotations up.

const MOST_MODEL_SPACE_LAYERS = 4u;

// For each such layer, the model-space rotation of the joint that was blended last: by its clips alone, and as it left it.
var<private> own_rotations: array<vec4f, MOST_MODEL_SPACE_LAYERS>;
var<private> layered_rotations: array<vec4f, MOST_MODEL_SPACE_LAYERS>;
var<private> nth_layer: u32; // How many of the joint's layers so far are in model space.

// The layer's sum of rotations with no mask, the weights in that, and all of its weights, keyed or not.
var<private> unmasked_sum: vec4f;
var<private> unmasked_total: f32;
var<private> layer_weight: f32;

// Returns -1 for a root.
fn parent_of(rig: RigHeader, joint: u32) -> i32 {
    return bitcast<i32>(index_heap[rig.parents + joint]);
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
        found = found || ((cursor.flags & MODEL_SPACE) != 0u && mask_rises(rig, cursor.mask, joint));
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

// Returns the joint to blend first on the way down to another: its root, or itself if it needs no ancestors.
fn start_model_space(record: Record, rig: RigHeader, joint: u32) -> u32 {
    let none = vec4f(0.0, 0.0, 0.0, 1.0);
    own_rotations = array<vec4f, MOST_MODEL_SPACE_LAYERS>(none, none, none, none);
    layered_rotations = own_rotations;
    nth_layer = 0u;
    var first = joint;
    if needs_ancestors(record, rig, joint) {
        first = next_down(rig, -1, joint);
    }
    return first;
}

fn add_unmasked(weight: f32, keyed: bool, rotation: vec4f) {
    let keyed_weight = select(0.0, weight, keyed);
    unmasked_sum = add_aligned(unmasked_sum, rotation, keyed_weight);
    unmasked_total += keyed_weight;
    layer_weight += weight;
}

// Returns a joint's rotation after any layer, given the layer's last cursor and what it blends to in the parent's space.
fn end_model_space(rig: RigHeader, cursor: Cursor, b: JointBlend, blended: vec4f) -> vec4f {
    var local = normalize(blended);
    let in_model_space = (cursor.flags & MODEL_SPACE) != 0u;
    if in_model_space && layer_weight > 0.0 {
        let alone = add_aligned(unmasked_sum, rest_pose(rig, b.joint).rotation, layer_weight - unmasked_total) / layer_weight;
        let own = multiply(own_rotations[nth_layer], normalize(alone));
        let parent = layered_rotations[nth_layer];
        if mask_rises(rig, cursor.mask, b.joint) {
            let weight = layer_weight * bone_float(cursor.mask, b.joint);
            let wanted = multiply(conjugate(parent), own);
            local = normalize(add_aligned(wanted * weight, b.pose.rotation, 1.0 - weight));
        }
        own_rotations[nth_layer] = own;
        layered_rotations[nth_layer] = multiply(parent, local);
    }
    nth_layer += u32(in_model_space);
    unmasked_sum = vec4f();
    unmasked_total = 0.0;
    layer_weight = 0.0;
    return local;
}
