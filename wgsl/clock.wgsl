// A play's phase and weight, from the frame's clock. A vec2u is a 64-bit integer,
// low word first, and the arithmetic is that of frame.Play, bit for bit.

struct Play {
    offset: vec2u,
    rate: vec2u,
    fade_end: vec2u,
    fade_per_tick: f32,
    weight: f32,
    share: f32,
    flags: u32,
    mask: u32,
    binding: u32,
}

const TWO_TO_32 = 4294967296.0;

var<private> clock: vec2u; // That of the pose being worked out.

// Returns the clock at which the record in a slot was last due. It needs CULLING.
fn last_due(record: Record, slot: u32) -> vec2u {
    var frame = uniforms.frame;
    if record.every > 1u {
        frame -= min(frame - record.forced, (frame + slot + (record.every >> 8u)) % (record.every & 255u));
    }
    let two = uniforms.clocks[(frame >> 1u) & 127u];
    return select(two.xy, two.zw, (frame & 1u) != 0u);
}

fn multiply_wide(a: u32, b: u32) -> vec2u {
    let a_halves = vec2u(a & 0xffffu, a >> 16u);
    let b_halves = vec2u(b & 0xffffu, b >> 16u);
    let lower = a_halves.y * b_halves.x + ((a_halves.x * b_halves.x) >> 16u);
    let middle = a_halves.x * b_halves.y + (lower & 0xffffu);
    return vec2u(a * b, a_halves.y * b_halves.y + (lower >> 16u) + (middle >> 16u));
}

// Returns where a play is in its clip, from 0 to 2³² - 1.
fn phase_of(play: Play) -> u32 {
    let run = multiply_wide(play.rate.x, clock.x);
    let low = play.offset.x + run.x;
    let high = play.offset.y + run.y + play.rate.x * clock.y + play.rate.y * clock.x + u32(low < run.x);
    if (play.flags & PING_PONG) == 0u {
        return high;
    }
    let doubled = (high << 1u) | (low >> 31u);
    return select(doubled, ~doubled, (high >> 31u) != 0u);
}

// Returns how much of a fading play is left, from 1 down to 0.
fn remaining(play: Play) -> f32 {
    let high = bitcast<i32>(play.fade_end.y - clock.y - u32(play.fade_end.x < clock.x));
    let ticks = f32(high) * TWO_TO_32 + f32(play.fade_end.x - clock.x);
    let left = select(min(ticks * play.fade_per_tick, 1.0), 0.0, high < 0);
    return select(left, left * left * (3.0 - 2.0 * left), (play.flags & EASED) != 0u);
}
