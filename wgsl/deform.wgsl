// Morphing and skinning of one vertex, for the skin kernel and for vertex shaders alike.

const TILE = 64u;
const JOINT_STEP = 8u;

@group(0) @binding(7) var<storage, read> mesh_heap: array<vec4u>;
@group(0) @binding(8) var<storage, read> page_palettes: array<vec4f>;

struct Surface {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
}

fn mesh_vector(part: PartHeader, stream: u32, i: u32) -> vec4f {
    return bitcast<vec4f>(mesh_heap[part.base + stream + i]);
}

// Returns -1 for a matrix that mirrors, else 1.
fn side_of(m: Affine) -> f32 {
    return select(1.0, -1.0, dot(m.x.xyz, cross(m.y.xyz, m.z.xyz)) < 0.0);
}

// Turns a normal by a matrix that may shear or mirror. Cofactors stand in for
// the inverse transpose, which a scale of 0 does not have. They are sized like
// the matrix, so that without uneven scale they are the matrix.
fn turn_normal(m: Affine, n: vec3f) -> vec3f {
    let size = sqrt(dot(m.x.xyz, m.x.xyz) + dot(m.y.xyz, m.y.xyz) + dot(m.z.xyz, m.z.xyz));
    let unit = select(1.0 / size, 0.0, size == 0.0);
    let a = cross(m.y.xyz * unit, m.z.xyz * unit);
    let b = cross(m.z.xyz * unit, m.x.xyz * unit);
    let c = cross(m.x.xyz * unit, m.y.xyz * unit);
    let area = sqrt(dot(a, a) + dot(b, b) + dot(c, c));
    return vec3f(dot(a, n), dot(b, n), dot(c, n)) * select(side_of(m) * size / area, 0.0, area == 0.0);
}

// Only the targets that move a vertex's tile are listed, and only those with weight are read.
fn morph_vertex(part: PartHeader, weights_at: u32, vertex: u32) -> Surface {
    var s = Surface(mesh_vector(part, 0u, vertex).xyz, mesh_vector(part, part.normals, vertex).xyz, vec4f());
    if part.tangents != 0u {
        s.tangent = mesh_vector(part, part.tangents, vertex);
    }
    if part.tiles == 0u {
        return s;
    }
    let listed = mesh_heap[part.base + part.tiles + vertex / TILE];
    for (var i = 0u; i < listed.y; i++) {
        let deltas = mesh_heap[part.base + listed.x + i]; // The target, then its positions, normals and tangents.
        let weight = load_weight(weights_at, index_heap[part.morphs + deltas.x]);
        if weight == 0.0 {
            continue;
        }
        if deltas.y != 0u {
            s.position += weight * mesh_vector(part, deltas.y, vertex % TILE).xyz;
        }
        if deltas.z != 0u {
            s.normal += weight * mesh_vector(part, deltas.z, vertex % TILE).xyz;
        }
        if deltas.w != 0u {
            s.tangent += weight * mesh_vector(part, deltas.w, vertex % TILE);
        }
    }
    return s;
}

// Returns the matrix of an influence's joint, from the palette at an address.
fn part_matrix(part: PartHeader, pose_at: u32, joint: u32) -> Affine {
    return load_matrix(pose_at + 3u * index_heap[part.palette + joint / JOINT_STEP]);
}

// Returns a vertex in model space, for the palette and weights at an address.
fn deform(rig: RigHeader, part: PartHeader, pose_at: u32, vertex: u32) -> Surface {
    let rest = morph_vertex(part, pose_at + rig.weights, vertex);
    let is_dual = WITH_DUAL_QUATERNIONS && part.dual != 0.0;
    var s = Surface();
    var sum = DualSum();
    for (var i = 0u; i < part.sets; i++) {
        let stream = part.influences + 2u * i * part.stride;
        var joints = mesh_heap[part.base + stream + vertex];
        var weights = mesh_vector(part, stream + part.stride, vertex);
        // Weights of 0 come last.
        while weights.x != 0.0 {
            let m = part_matrix(part, pose_at, joints.x);
            let moved = Surface(
                apply_affine(m, vec4f(rest.position, 1.0)),
                turn_normal(m, rest.normal),
                vec4f(apply_affine(m, vec4f(rest.tangent.xyz, 0.0)), side_of(m)),
            );
            s = Surface(s.position + weights.x * moved.position, s.normal + weights.x * moved.normal, s.tangent + weights.x * moved.tangent);
            if is_dual {
                sum = add_dual(sum, m, moved, weights.x);
            }
            joints = joints.yzwx;
            weights = vec4f(weights.yzw, 0.0);
        }
    }
    if is_dual {
        s = mix_dual(s, sum, part.dual);
    }
    s.tangent.w = select(rest.tangent.w, -rest.tangent.w, s.tangent.w < 0.0);
    return s;
}
