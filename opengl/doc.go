// Package opengl lets an engine on OpenGL, such as go-gl, raylib or G3N, skin characters in its own vertex
// shader. [Parts] gives vertex data to upload once, and [Snippet] the GLSL that skins it. In each frame the game
// uploads only a character's palette and placement, from [sinew.Character.Read]. It is pure Go, and calls no OpenGL.
//
// Four joints and linear skinning are all that it does. For a part that needs more, upload [sinew.Drawn.Vertices] in each frame.
package opengl
