// What a game's vertex shader calls. Instance is the attribute that wgpu.InstanceLayout describes.

@group(0) @binding(2) var<storage, read> placement_table: array<Affine>;
@group(0) @binding(9) var<storage, read> page_vertices: array<f32>;

// One vertex of one character, in the world.
struct SinewVertex {
    position: vec3f,
    previous_position: vec3f, // One frame earlier with motion vectors on, else the same.
    normal: vec3f, // Of unit length, or 0 where the primitive has none.
    tangent: vec4f, // Likewise. W is the side of the bitangent.
    uv: vec2f,
    color: vec4f, // Linear RGBA, and white where the primitive has none.
    value: u32, // From Character.SetValue.
    mirrored: bool, // Its triangles wind the other way, so their front is their back.
}

// Returns a vertex, whether a pass has skinned it or that is left to this shader.
fn sinew_vertex(instance: vec2u, vertex: u32) -> SinewVertex {
    let record = record_table[instance.x];
    let rig = load_rig(record.rig);
    let part = load_part(instance.y);
    let placement = placement_table[instance.x];
    var s: Surface;
    if has_option(SKINNING) {
        s = load_surface(record, part, vertex);
    } else {
        s = deform(rig, part, record.palette, vertex);
    }

    var v: SinewVertex;
    v.position = apply_affine(placement, vec4f(s.position, 1.0));
    v.previous_position = v.position;
    if has_option(HISTORY) {
        v.previous_position = position_before(record, rig, part, vertex);
    }
    v.normal = unit_or_zero(turn_normal(placement, s.normal));
    v.tangent = vec4f(unit_or_zero(apply_affine(placement, vec4f(s.tangent.xyz, 0.0))), s.tangent.w * side_of(placement));
    v.uv = vec2f(mesh_vector(part, 0u, vertex).w, mesh_vector(part, part.normals, vertex).w);
    v.color = select(vec4f(1.0), mesh_vector(part, part.colors, vertex), part.colors != 0u);
    v.value = record.value;
    let first_joint = mesh_heap[part.base + part.influences + vertex].x;
    v.mirrored = side_of(placement) != side_of(part_matrix(part, record.palette, first_joint));
    return v;
}

// Returns one matrix of a character's palette, times its placement, for a game that
// skins vertices of its own. Rig.PaletteIndices gives the entry of each joint.
fn sinew_palette(instance: vec2u, entry: u32) -> mat4x4f {
    let m = product(placement_table[instance.x], load_matrix(record_table[instance.x].palette + 3u * entry));
    return transpose(mat4x4f(m.x, m.y, m.z, vec4f(0.0, 0.0, 0.0, 1.0)));
}

fn load_triple(at: u32) -> vec3f {
    return vec3f(page_vertices[at], page_vertices[at + 1u], page_vertices[at + 2u]);
}

fn load_surface(record: Record, part: PartHeader, vertex: u32) -> Surface {
    let at = record.vertices + part.output + 6u * vertex;
    var s = Surface(load_triple(at), load_triple(at + 3u), vec4f());
    if part.tangents != 0u {
        let tangent_at = record.vertices + part.output_tangents + 4u * vertex;
        s.tangent = vec4f(load_triple(tangent_at), page_vertices[tangent_at + 3u]);
    }
    return s;
}

fn position_before(record: Record, rig: RigHeader, part: PartHeader, vertex: u32) -> vec3f {
    let pose_at = record.palette + rig.previous;
    var before: vec3f;
    if has_option(SKINNING) {
        before = load_triple(record.vertices + part.output_previous + 6u * vertex);
    } else {
        before = deform(rig, part, pose_at, vertex).position;
    }
    return apply_affine(load_matrix(pose_at + rig.carried), vec4f(before, 1.0));
}

fn unit_or_zero(v: vec3f) -> vec3f {
    let size = length(v);
    return select(vec3f(), v / size, size > 0.0);
}
