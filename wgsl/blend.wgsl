// Blending of one joint or morph over a character's plays, by the rules of skeleton.Layer.

struct BindingHeader {
    id: u32,
    clip: u32,
}

const BINDING_HEADER_WORDS = 2u;
const NO_TARGET = 0xffffffffu;

@group(0) @binding(3) var<storage, read> play_heap: array<Play>;
@group(0) @binding(6) var<storage, read> bone_heap: array<vec4f>;

// A Blend is one channel, part of the way through the plays.
struct Blend {
    rest: vec4f,
    value: vec4f, // The result of the layers so far.
    sum: vec4f, // This layer's weighted sum or, if it is additive, the reference.
    total: f32,
}

// A Local is a joint's transform in its parent's space. A morph has its weight in translation.x.
struct Local {
    translation: vec4f,
    rotation: vec4f,
    scale: vec4f,
}

fn bone_float(at: u32, i: u32) -> f32 {
    return bone_heap[at + i / 4u][i % 4u];
}

// Blends the joint or morph that has a place in the joint maps. Joint is the one whose mask weight it takes.
fn blend_plays(record: Record, place: u32, joint: u32, is_morph: bool, rest: Local) -> Local {
    let first = select(TRANSLATION, MORPH_WEIGHT, is_morph);
    var t = Blend(rest.translation, rest.translation, vec4f(), 0.0);
    var r = Blend(rest.rotation, rest.rotation, vec4f(), 0.0);
    var s = Blend(rest.scale, rest.scale, vec4f(), 0.0);
    var held = 0.0; // The share of the layer that its fading plays still hold.
    for (var i = 0u; i < record.play_count; i++) {
        let play = play_heap[record.plays + i];
        if (play.flags & STARTS_LAYER) != 0u {
            t = end_layer(t, first);
            r = end_layer(r, ROTATION);
            s = end_layer(s, SCALE);
            held = 0.0;
        }
        var weight = play.weight * max(0.0, 1.0 - held);
        if play.fade_per_tick != 0.0 {
            let left = remaining(play);
            weight = play.weight * left;
            held += play.share * left;
        }
        if play.mask != 0u {
            weight *= bone_float(play.mask, joint);
        }
        if weight == 0.0 && (play.flags & REFERENCE) == 0u {
            continue;
        }
        let cursor = seek(index_heap[play.binding + 1u], phase_of(play));
        let own = index_heap[play.binding + BINDING_HEADER_WORDS + place];
        t = add_play(t, first, cursor, own, play.flags, weight);
        if !is_morph {
            r = add_play(r, ROTATION, cursor, own, play.flags, weight);
            s = add_play(s, SCALE, cursor, own, play.flags, weight);
        }
    }
    return Local(end_layer(t, first).value, end_layer(r, ROTATION).value, end_layer(s, SCALE).value);
}

fn add_play(before: Blend, channel: u32, cursor: Cursor, own: u32, flags: u32, weight: f32) -> Blend {
    var b = before;
    var track = UNKEYED;
    if own != NO_TARGET {
        track = track_of(cursor, channel, own);
    }
    var value = b.rest;
    if track != UNKEYED {
        value = sample_track(cursor, channel, track);
    }
    if (flags & REFERENCE) != 0u {
        b.sum = value;
    } else if track != UNKEYED && (flags & ADDITIVE) != 0u {
        b.value = add_difference(channel, b.value, value, b.sum, weight);
    } else if track != UNKEYED {
        b.sum = add_aligned(channel, b.sum, value, weight);
        b.total += weight;
    }
    return b;
}

// Ends a layer: what its weights lack of 1 comes from below.
fn end_layer(b: Blend, channel: u32) -> Blend {
    var value = b.value;
    if b.total != 0.0 {
        value = add_aligned(channel, b.sum, b.value, 1.0 - b.total);
        if channel == ROTATION {
            value = normalize(value);
        }
    }
    return Blend(b.rest, value, vec4f(), 0.0);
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
