// Package triangles turns characters into flat triangles for Ebitengine, or for any engine
// that has no depth buffer: projected, lit, clipped, without back faces, sorted from far
// to near, and grouped by texture. It is pure Go, and does not import Ebitengine.
//
//	builder := triangles.New[ebiten.Vertex](ebiten.NewImageFromImage)
//	shader, err := ebiten.NewShader(triangles.Kage())
//
//	// In Draw:
//	batches, err := builder.Build(triangles.Scene{ViewProjection: camera, Screen: screen.Bounds()}, hero)
//	for _, b := range batches {
//		screen.DrawTrianglesShader32(b.Vertices, b.Indices, shader, &ebiten.DrawTrianglesShaderOptions{Images: [4]*ebiten.Image{b.Image}})
//	}
//
// Triangles are sorted whole, so where two surfaces cut through each other the line between them follows their edges.
package triangles
