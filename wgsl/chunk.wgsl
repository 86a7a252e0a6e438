// The matrices of a chunk of joints, in workgroup memory. They lie in several small arrays
// because DX12's compiler takes time by the square of an array's size: 9 s for one of them all.

var<workgroup> x_lows: array<vec2f, 64>;
var<workgroup> x_highs: array<vec2f, 64>;
var<workgroup> y_lows: array<vec2f, 64>;
var<workgroup> y_highs: array<vec2f, 64>;
var<workgroup> z_lows: array<vec2f, 64>;
var<workgroup> z_highs: array<vec2f, 64>;

fn share_matrix(lane: u32, m: Affine) {
    x_lows[lane] = m.x.xy;
    x_highs[lane] = m.x.zw;
    y_lows[lane] = m.y.xy;
    y_highs[lane] = m.y.zw;
    z_lows[lane] = m.z.xy;
    z_highs[lane] = m.z.zw;
}

fn shared_matrix(lane: u32) -> Affine {
    return Affine(vec4f(x_lows[lane], x_highs[lane]), vec4f(y_lows[lane], y_highs[lane]), vec4f(z_lows[lane], z_highs[lane]));
}

// These two use the same memory for one number from each thread.
fn share_float(lane: u32, value: f32) {
    x_lows[lane].x = value;
}

fn shared_float(lane: u32) -> f32 {
    return x_lows[lane].x;
}
