// The matrices of a chunk of joints, in workgroup memory. Each number has an array of
// its own, because DX12's compiler takes time by the square of an array's size.

var<workgroup> shared_xx: array<f32, 64>;
var<workgroup> shared_xy: array<f32, 64>;
var<workgroup> shared_xz: array<f32, 64>;
var<workgroup> shared_xw: array<f32, 64>;
var<workgroup> shared_yx: array<f32, 64>;
var<workgroup> shared_yy: array<f32, 64>;
var<workgroup> shared_yz: array<f32, 64>;
var<workgroup> shared_yw: array<f32, 64>;
var<workgroup> shared_zx: array<f32, 64>;
var<workgroup> shared_zy: array<f32, 64>;
var<workgroup> shared_zz: array<f32, 64>;
var<workgroup> shared_zw: array<f32, 64>;

fn share_matrix(lane: u32, m: Affine) {
    shared_xx[lane] = m.x.x;
    shared_xy[lane] = m.x.y;
    shared_xz[lane] = m.x.z;
    shared_xw[lane] = m.x.w;
    shared_yx[lane] = m.y.x;
    shared_yy[lane] = m.y.y;
    shared_yz[lane] = m.y.z;
    shared_yw[lane] = m.y.w;
    shared_zx[lane] = m.z.x;
    shared_zy[lane] = m.z.y;
    shared_zz[lane] = m.z.z;
    shared_zw[lane] = m.z.w;
}

fn shared_matrix(lane: u32) -> Affine {
    return Affine(
        vec4f(shared_xx[lane], shared_xy[lane], shared_xz[lane], shared_xw[lane]),
        vec4f(shared_yx[lane], shared_yy[lane], shared_yz[lane], shared_yw[lane]),
        vec4f(shared_zx[lane], shared_zy[lane], shared_zz[lane], shared_zw[lane]),
    );
}

// These two use the same memory for one number from each thread.
fn share_float(lane: u32, value: f32) {
    shared_xx[lane] = value;
}

fn shared_float(lane: u32) -> f32 {
    return shared_xx[lane];
}
