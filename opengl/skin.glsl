
// Sinew's skinning, for GLSL 330 and GLSL ES 300.

vec4 sinew_palette_row(int row);

struct SinewVertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    bool mirrored;
};

// Returns -1 for a matrix that mirrors, else 1.
float sinew_private_side(mat3 m) {
    return dot(m[0], cross(m[1], m[2])) < 0.0 ? -1.0 : 1.0;
}

float sinew_private_size(mat3 m) {
    return sqrt(dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2]));
}

// Turns a normal by a matrix that may shear or mirror. Cofactors stand in for the inverse transpose,
// which a scale of 0 does not have. They are sized like the matrix, so that without uneven scale they are the matrix.
vec3 sinew_private_turn(mat3 m, vec3 normal) {
    float size = sinew_private_size(m);
    mat3 unit = m * (size > 0.0 ? 1.0 / size : 0.0);
    mat3 cofactors = mat3(cross(unit[1], unit[2]), cross(unit[2], unit[0]), cross(unit[0], unit[1]));
    float area = sinew_private_size(cofactors);
    return cofactors * normal * (area > 0.0 ? sinew_private_side(unit) * size / area : 0.0);
}

vec3 sinew_private_unit(vec3 v) {
    float size = length(v);
    return size > 0.0 ? v / size : vec3(0.0);
}

SinewVertex sinew_skin(mat4 placement, vec3 position, vec3 normal, vec4 tangent, vec4 joints, vec4 weights) {
    SinewVertex sum = SinewVertex(vec3(0.0), vec3(0.0), vec4(0.0), false);
    for (int i = 0; i < 4 && weights[i] > 0.0; i++) {
        int row = 3 * int(joints[i] + 0.5);
        mat4x3 joint = transpose(mat3x4(sinew_palette_row(row), sinew_palette_row(row + 1), sinew_palette_row(row + 2)));
        mat3 turn = mat3(joint);
        float side = sinew_private_side(turn);
        sum.position += weights[i] * (joint * vec4(position, 1.0));
        sum.normal += weights[i] * sinew_private_turn(turn, normal);
        sum.tangent += weights[i] * vec4(turn * tangent.xyz, side);
        if (i == 0) {
            sum.mirrored = side < 0.0;
        }
    }
    mat3 turn = mat3(placement);
    float side = sinew_private_side(turn);
    return SinewVertex(
        (placement * vec4(sum.position, 1.0)).xyz,
        sinew_private_unit(sinew_private_turn(turn, sum.normal)),
        vec4(sinew_private_unit(turn * sum.tangent.xyz), side * (sum.tangent.w < 0.0 ? -tangent.w : tangent.w)),
        sum.mirrored != (side < 0.0));
}
