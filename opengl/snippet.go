package opengl

import _ "embed"

//go:embed skin.glsl
var snippet string

// Snippet returns GLSL to put in a vertex shader, after its "#version 330 core" or "#version 300 es". It declares:
//
//	// The game defines this, and so chooses between uniforms, a block and a texture.
//	// It reads sinew.Drawn.Palette as one array of vec4, three for each matrix.
//	vec4 sinew_palette_row(int row);
//
//	// One vertex of one character, from sinew.Drawn.Placement and the attributes of a Vertex.
//	SinewVertex sinew_skin(mat4 placement, vec3 position, vec3 normal, vec4 tangent, vec4 joints, vec4 weights)
//
//	struct SinewVertex {
//		vec3 position; // In the world, as are the next two.
//		vec3 normal;   // Of unit length, or 0 where the primitive has none.
//		vec4 tangent;  // Likewise. W is the side of the bitangent.
//		bool mirrored; // Its triangles wind clockwise, where others' wind anticlockwise.
//	};
//
// A later release may add members to SinewVertex, and names that start with
// "sinew_" or "Sinew". It may change the names that start with "sinew_private_".
func Snippet() string { return snippet }
