// Blending of one joint or morph over a character's plays, by the rules of skeleton.Layer.

@group(0) @binding(6) var<storage, read> bone_heap: array<vec4f>;
@group(0) @binding(15) var<storage, read> cursor_heap: array<Cursor>;

// A JointBlend is one joint, part of the way through a layer.
struct JointBlend {
    joint: u32,
    pose: Local, // The result of the layers so far.
    sum: Local, // This layer's weighted sums or, if it is additive, the reference.
    total: vec3f, // The weights in each channel's sum.
}

fn bone_float(at: u32, i: u32) -> f32 {
    return bone_heap[at + i / 4u][i % 4u];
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
            b = add_play(b, rig, cursor);
        }
        at++;
        if (cursor.flags & ENDS_LAYER) != 0u {
            b.pose = end_layer(b, rig, cursor);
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
            nth_layer = 0u;
        }
    }
    return b.pose;
}

fn rest_pose(rig: RigHeader, joint: u32) -> Local {
    let at = rig.rest + 3u * joint;
    return Local(bone_heap[at].xyz, bone_heap[at + 1u], bone_heap[at + 2u].xyz);
}

fn start_joint(rig: RigHeader, level: u32, joint: u32) -> JointBlend {
    skip_if_still(rig, level, joint);
    return JointBlend(joint, rest_pose(rig, joint), Local(), vec3f());
}

fn add_play(before: JointBlend, rig: RigHeader, cursor: Cursor) -> JointBlend {
    var b = before;
    let found = sample_joint(cursor, own_index(cursor, b.joint));
    let weights = select(vec3f(), vec3f(masked_weight(cursor, b.joint)), found.keyed);
    if WITH_ADDITIVE_LAYERS && (cursor.flags & ADDITIVE) != 0u {
        if (cursor.flags & REFERENCE) != 0u {
            b.sum = keyed_or(found, rest_pose(rig, b.joint));
        } else {
            b.pose = add_difference(b.pose, found.pose, b.sum, weights);
        }
    } else {
        b.sum = add_weighted(b.sum, found.pose, weights);
        b.total += weights;
    }
    if WITH_MODEL_SPACE {
        add_unmasked(cursor.weight, found.keyed.y, found.pose.rotation);
    }
    return b;
}

// Ends a layer: what its weights lack of 1 comes from below. The rotation is left at any length.
fn end_layer(b: JointBlend, rig: RigHeader, cursor: Cursor) -> Local {
    var pose = b.pose;
    if !WITH_ADDITIVE_LAYERS || (cursor.flags & ADDITIVE) == 0u {
        pose = add_weighted(b.sum, b.pose, 1.0 - b.total);
        pose.scale = select(b.pose.scale, pose.scale, WITH_SCALES);
    }
    if WITH_MODEL_SPACE {
        pose.rotation = end_model_space(rig, cursor, b, pose.rotation);
    }
    return pose;
}

fn next_layer(b: JointBlend) -> JointBlend {
    return JointBlend(b.joint, Local(b.pose.translation, normalize(b.pose.rotation), b.pose.scale), Local(), vec3f());
}

// Blends the morph that has a place in the bindings' maps. Joint is the one whose mask weight it takes.
fn blend_morph(record: Record, place: u32, joint: u32, rest: f32) -> f32 {
    var value = rest;
    var reference = 0.0;
    var sum = 0.0;
    var total = 0.0;
    for (var at = record.plays; at < record.plays + record.play_count; at++) {
        let cursor = cursor_heap[at];
        if is_sampled(cursor) {
            let found = sample_morph(cursor, own_index(cursor, place));
            let weight = select(0.0, masked_weight(cursor, joint), found.keyed);
            if WITH_ADDITIVE_LAYERS && (cursor.flags & ADDITIVE) != 0u {
                if (cursor.flags & REFERENCE) != 0u {
                    reference = select(rest, found.weight, found.keyed);
                } else {
                    value += (found.weight - reference) * weight;
                }
            } else {
                sum += found.weight * weight;
                total += weight;
            }
        }
        if (cursor.flags & ENDS_LAYER) != 0u {
            value = sum + value * (1.0 - total);
            sum = 0.0;
            total = 0.0;
        }
    }
    return value;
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

fn keyed_or(found: JointSample, other: Local) -> Local {
    return Local(
        select(other.translation, found.pose.translation, found.keyed.x),
        select(other.rotation, found.pose.rotation, found.keyed.y),
        select(other.scale, found.pose.scale, found.keyed.z),
    );
}

// Adds a pose to a sum, with a weight for each channel.
fn add_weighted(sum: Local, pose: Local, weights: vec3f) -> Local {
    return Local(sum.translation + pose.translation * weights.x, add_aligned(sum.rotation, pose.rotation, weights.y), sum.scale + pose.scale * weights.z);
}

// Of q and -q, this adds the one on the sum's side.
fn add_aligned(sum: vec4f, rotation: vec4f, weight: f32) -> vec4f {
    return sum + rotation * select(weight, -weight, dot(sum, rotation) < 0.0);
}

fn add_difference(base: Local, pose: Local, reference: Local, weights: vec3f) -> Local {
    let difference = multiply(conjugate(reference.rotation), pose.rotation);
    let turn = difference * select(weights.y, -weights.y, difference.w < 0.0) + vec4f(0.0, 0.0, 0.0, 1.0 - weights.y);
    return Local(
        base.translation + (pose.translation - reference.translation) * weights.x,
        normalize(multiply(base.rotation, turn)),
        base.scale + (pose.scale - reference.scale) * weights.z,
    );
}

fn conjugate(q: vec4f) -> vec4f {
    return vec4f(-q.xyz, q.w);
}

fn multiply(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}
