// Skinning by dual quaternions, as package skeleton defines it.

const FLAT = 1.0e-5;

// A DualSum is weighted sums over a vertex's joints: of their rotations, and of what each makes of the vertex times its rotation.
struct DualSum {
    rotation: vec4f,
    position: vec4f,
    normal: vec4f,
    tangent: vec4f,
}

// Returns the rotation that a skinning matrix is taken to make. Its twin is posemath.SkinRotation.
fn skin_rotation(m: Affine) -> vec4f {
    let size = sqrt(dot(m.x.xyz, m.x.xyz) + dot(m.y.xyz, m.y.xyz) + dot(m.z.xyz, m.z.xyz));
    let axes = transpose(mat3x3f(m.x.xyz, m.y.xyz, m.z.xyz)) * select(1.0 / size, 0.0, size == 0.0);
    let a = cross(axes[1], axes[2]);
    let b = cross(axes[2], axes[0]);
    let c = cross(axes[0], axes[1]);
    let area = sqrt(dot(a, a) + dot(b, b) + dot(c, c));
    let scale = select(area, -area, dot(a, axes[0]) < -FLAT * area);
    let first = a + axes[0] * scale;
    let third = cross(first, b + axes[1] * scale);
    var rotation = vec4f(0.0, 0.0, 0.0, 1.0);
    if area > FLAT && dot(third, third) > 0.0 {
        rotation = rotation_of(normalize(first), normalize(third));
    }
    return rotation;
}

// Returns the rotation that gives two of the axes. Each case is it times one of its numbers, and the largest loses least to rounding.
fn rotation_of(x: vec3f, z: vec3f) -> vec4f {
    let y = cross(z, x);
    var q = vec4f(z.x + x.z, z.y + y.z, 1.0 + z.z - x.x - y.y, x.y - y.x);
    q = select(q, vec4f(y.x + x.y, 1.0 + y.y - x.x - z.z, z.y + y.z, z.x - x.z), y.y > z.z);
    q = select(q, vec4f(1.0 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y), x.x > y.y && x.x > z.z);
    q = select(q, vec4f(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z), x.x + y.y + z.z > 0.0);
    return normalize(q);
}

fn vector_times(v: vec3f, q: vec4f) -> vec4f {
    return vec4f(q.w * v + cross(v, q.xyz), -dot(v, q.xyz));
}

// Returns the vector part of d divided by q.
fn divide_by(d: vec4f, q: vec4f) -> vec3f {
    return (q.w * d.xyz - d.w * q.xyz - cross(d.xyz, q.xyz)) / dot(q, q);
}

// Adds a joint, given its matrix and what that makes of the vertex. Of q and -q, it takes the one on the sum's side.
fn add_dual(sum: DualSum, m: Affine, moved: Surface, weight: f32) -> DualSum {
    let rotation = skin_rotation(m);
    let q = rotation * select(weight, -weight, dot(sum.rotation, rotation) < 0.0);
    return DualSum(
        sum.rotation + q,
        sum.position + vector_times(moved.position, q),
        sum.normal + vector_times(moved.normal, q),
        sum.tangent + vector_times(moved.tangent.xyz, q),
    );
}

// Moves a vertex that was skinned linearly a share of the way to where dual quaternions put it.
fn mix_dual(s: Surface, sum: DualSum, share: f32) -> Surface {
    return Surface(
        mix(s.position, divide_by(sum.position, sum.rotation), share),
        mix(s.normal, divide_by(sum.normal, sum.rotation), share),
        vec4f(mix(s.tangent.xyz, divide_by(sum.tangent, sum.rotation), share), s.tangent.w),
    );
}
