// What the cull and bounds kernels know of a frame's views. The twins are in frame.Views.

@group(0) @binding(2) var<storage, read> placement_table: array<Affine>;
@group(0) @binding(6) var<storage, read> bone_heap: array<vec4f>;
@group(0) @binding(14) var<storage, read_write> sight_table: array<u32>;
@group(0) @binding(16) var<storage, read> radius_table: array<f32>;

// Returns the most that a matrix lengthens a vector by, or with shear a little more.
fn stretch_of(m: Affine) -> f32 {
    let lengths = m.x.xyz * m.x.xyz + m.y.xyz * m.y.xyz + m.z.xyz * m.z.xyz;
    let shears = abs(m.x.xyz * m.x.yzx + m.y.xyz * m.y.yzx + m.z.xyz * m.z.yzx);
    return sqrt(max(lengths.x, max(lengths.y, lengths.z)) + shears.x + shears.y + shears.z);
}

// Returns how far a box reaches into a view, across the plane that it is furthest outside.
fn depth_in(view: u32, center: vec3f, reach: vec3f) -> f32 {
    var depth = 3.0e38;
    for (var i = 6u * view; i < 6u * view + 6u; i++) {
        let plane = uniforms.planes[i];
        depth = min(depth, dot(plane, vec4f(center, 1.0)) + dot(abs(plane.xyz), reach));
    }
    return depth;
}

fn origin_of(m: Affine) -> vec3f {
    return vec3f(m.x.w, m.y.w, m.z.w);
}
