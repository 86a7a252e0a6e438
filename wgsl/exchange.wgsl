// How the threads of a chunk pass values to each other. Workgroup memory is kept small: on DX12 and Metal one thread
// zeroes all of it, and DX12's compiler takes time by the square of an array's size.

var<workgroup> shared_x: array<f32, 64>;
var<workgroup> shared_y: array<f32, 64>;
var<workgroup> shared_z: array<f32, 64>;
var<workgroup> shared_w: array<f32, 64>;

// Offers a thread's own vector, and returns another thread's. Every thread calls this.
fn exchange(lane: u32, own: vec4f, other: u32) -> vec4f {
    shared_x[lane] = own.x;
    shared_y[lane] = own.y;
    shared_z[lane] = own.z;
    shared_w[lane] = own.w;
    workgroupBarrier();
    let found = vec4f(shared_x[other], shared_y[other], shared_z[other], shared_w[other]);
    workgroupBarrier();
    return found;
}

// Returns the numbers of the four threads that a thread is among. Every thread calls this.
fn gather_four(lane: u32, own: f32) -> vec4f {
    shared_x[lane] = own;
    workgroupBarrier();
    let first = lane & ~3u;
    let found = vec4f(shared_x[first], shared_x[first + 1u], shared_x[first + 2u], shared_x[first + 3u]);
    workgroupBarrier();
    return found;
}
