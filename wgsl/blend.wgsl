// Blending of one joint or morph over a character's plays, by the rules of skeleton.Layer.

@group(0) @binding(6) var<storage, read> bone_heap: array<vec4f>;
@group(0) @binding(15) var<storage, read> cursor_heap: array<Cursor>;

// A Blend is one channel, part of the way through a layer.
struct Blend {
    value: vec4f, // The result of the layers so far.
    sum: vec4f, // This layer's weighted sum or, if it is additive, the reference.
    total: f32,
}

fn bone_float(at: u32, i: u32) -> f32 {
    return bone_heap[at + i / 4u][i % 4u];
}

// A JointBlend is one joint, part of the way through its plays.
struct JointBlend {
    joint: u32,
    rest: Local,
    translation: Blend,
    rotation: Blend,
    scale: Blend,
}

// Blends a joint, after its ancestors if a layer in model space needs them. The rotation may have any length.
// One loop serves for ancestors, layers and plays, since DX12's compiler goes over an inner loop several times.
fn blend_joint(record: Record, rig: RigHeader, level: u32, joint: u32) -> Local {
    var first = joint;
    if WITH_MODEL_SPACE {
        first = start_model_space(record, rig, joint);
    }
    var b = start_joint(rig, level, first);
    let end = record.plays + record.play_count;
    var at = record.plays;
    while at < end {
        let cursor = cursor_heap[at];
        if is_sampled(cursor) {
            b = add_joint_play(b, cursor);
        }
        at++;
        if (cursor.flags & ENDS_LAYER) != 0u {
            b = end_joint_layer(b, rig, cursor);
            if at < end {
                b = next_layer(b);
            }
        }
        if WITH_MODEL_SPACE && at == end {
            if b.joint == joint {
                break;
            }
            b = start_joint(rig, level, next_down(rig, i32(b.joint), joint));
            at = record.plays;
        }
    }
    return Local(b.translation.value, b.rotation.value, b.scale.value);
}

fn start_joint(rig: RigHeader, level: u32, joint: u32) -> JointBlend {
    skip_if_still(rig, level, joint);
    if WITH_MODEL_SPACE {
        nth_layer = 0u;
    }
    let rest = bone_matrix(rig.rest + 3u * joint);
    return JointBlend(joint, Local(rest.x, rest.y, rest.z), new_layer(rest.x), new_layer(rest.y), new_layer(rest.z));
}

fn add_joint_play(before: JointBlend, cursor: Cursor) -> JointBlend {
    var b = before;
    let found = sample_joint(cursor, own_index(cursor, b.joint));
    let weight = masked_weight(cursor, b.joint);
    b.translation = add_play(b.translation, TRANSLATION, cursor.flags, weight, found.keyed.x, found.pose.translation, b.rest.translation);
    b.rotation = add_play(b.rotation, ROTATION, cursor.flags, weight, found.keyed.y, found.pose.rotation, b.rest.rotation);
    if WITH_SCALES {
        b.scale = add_play(b.scale, SCALE, cursor.flags, weight, found.keyed.z, found.pose.scale, b.rest.scale);
    }
    if WITH_MODEL_SPACE {
        add_unmasked(cursor.weight, found.keyed.y, found.pose.rotation);
    }
    return b;
}

fn end_joint_layer(before: JointBlend, rig: RigHeader, cursor: Cursor) -> JointBlend {
    var b = before;
    var rotation = end_layer(b.rotation, ROTATION);
    if WITH_MODEL_SPACE {
        rotation = end_model_space(rig, cursor, b, rotation);
    }
    b.translation.value = end_layer(b.translation, TRANSLATION);
    b.rotation.value = rotation;
    if WITH_SCALES {
        b.scale.value = end_layer(b.scale, SCALE);
    }
    return b;
}

fn next_layer(b: JointBlend) -> JointBlend {
    return JointBlend(b.joint, b.rest, new_layer(b.translation.value), new_layer(normalize(b.rotation.value)), new_layer(b.scale.value));
}

fn new_layer(below: vec4f) -> Blend {
    return Blend(below, vec4f(), 0.0);
}

// Blends the morph that has a place in the bindings' maps. Joint is the one whose mask weight it takes.
fn blend_morph(record: Record, place: u32, joint: u32, rest: f32) -> f32 {
    var b = new_layer(vec4f(rest));
    for (var at = record.plays; at < record.plays + record.play_count; at++) {
        let cursor = cursor_heap[at];
        if is_sampled(cursor) {
            let found = sample_morph(cursor, own_index(cursor, place));
            b = add_play(b, MORPH_WEIGHT, cursor.flags, masked_weight(cursor, joint), found.keyed, vec4f(found.weight), vec4f(rest));
        }
        if (cursor.flags & ENDS_LAYER) != 0u {
            b = new_layer(end_layer(b, MORPH_WEIGHT));
        }
    }
    return b.value.x;
}

// Unlike floats, integers are compared once for the whole workgroup.
fn is_sampled(cursor: Cursor) -> bool {
    return (bitcast<u32>(cursor.weight) << 1u) != 0u || (WITH_ADDITIVE_LAYERS && (cursor.flags & REFERENCE) != 0u);
}

// NO_TARGET while the thread blends a joint or morph that its level of detail leaves still, and else 0.
var<private> unsampled: u32;

fn skip_if_still(rig: RigHeader, level: u32, joint: u32) {
    unsampled = 0u;
    if level != 0u {
        unsampled = select(0u, NO_TARGET, level >= index_heap[rig.still_from + joint]);
    }
}

// Returns the clip's own index for a joint or morph of the rig, or NO_TARGET.
fn own_index(cursor: Cursor, place: u32) -> u32 {
    return index_heap[cursor.binding + BINDING_HEADER_WORDS + place] | unsampled;
}

fn masked_weight(cursor: Cursor, joint: u32) -> f32 {
    var share = 1.0;
    if cursor.mask != 0u {
        share = bone_float(cursor.mask, joint);
    }
    return share * cursor.weight;
}

fn add_play(before: Blend, channel: u32, flags: u32, play_weight: f32, keyed: bool, value: vec4f, rest: vec4f) -> Blend {
    var b = before;
    let weight = select(0.0, play_weight, keyed);
    if WITH_ADDITIVE_LAYERS && (flags & ADDITIVE) != 0u {
        if (flags & REFERENCE) != 0u {
            b.sum = select(rest, value, keyed);
        } else if weight != 0.0 {
            b.value = add_difference(channel, b.value, value, b.sum, weight);
        }
    } else {
        b.sum = add_aligned(channel, b.sum, value, weight);
        b.total += weight;
    }
    return b;
}

// Ends a layer: what its weights lack of 1 comes from below. A rotation is left at any length.
fn end_layer(b: Blend, channel: u32) -> vec4f {
    let sum = select(b.sum, vec4f(), WITH_ADDITIVE_LAYERS && b.total == 0.0); // A reference is no sum.
    return add_aligned(channel, sum, b.value, 1.0 - b.total);
}

// Adds a weighted value to a sum. Of q and -q, a rotation takes the one on the sum's side.
fn add_aligned(channel: u32, sum: vec4f, value: vec4f, weight: f32) -> vec4f {
    return sum + value * select(weight, -weight, channel == ROTATION && dot(sum, value) < 0.0);
}

fn add_difference(channel: u32, base: vec4f, value: vec4f, reference: vec4f, weight: f32) -> vec4f {
    if channel != ROTATION {
        return base + (value - reference) * weight;
    }
    let difference = multiply(vec4f(-reference.xyz, reference.w), value);
    let turn = difference * select(weight, -weight, difference.w < 0.0) + vec4f(0.0, 0.0, 0.0, 1.0 - weight);
    return normalize(multiply(base, turn));
}

fn multiply(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}
