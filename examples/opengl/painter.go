package main

import (
	"cmp"
	"image"
	"image/draw"
	"log"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/opengl"
	"github.com/sinew/sinew/skeleton"
)

// A painter draws the characters of one rig. It takes every material as opaque, and every texture as repeating.
type painter struct {
	program, palette uint32
	parts            []part
}

// A part is an [opengl.Part] on the device.
type part struct {
	opengl.Part
	array, texture uint32
}

func newPainter(rig *sinew.Rig) *painter {
	p := &painter{program: link(vertexShader, fragmentShader), palette: newPalette()}
	textures := map[image.Image]uint32{}
	for _, source := range must(opengl.Parts(rig, 0)) {
		for _, loss := range source.Warnings {
			log.Print(loss)
		}
		if len(source.Indices) == 0 {
			continue
		}
		source.Material = cmp.Or(source.Material, &skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}})
		var picture image.Image
		if source.Material.Texture != nil {
			picture = source.Material.Texture.Image
		}
		if textures[picture] == 0 {
			textures[picture] = uploadTexture(picture)
		}
		p.parts = append(p.parts, part{source, uploadVertices(source), textures[picture]})
	}
	return p
}

// begin clears the picture, for a camera whose depth falls with distance.
func (p *painter) begin(width, height int, viewProjection mgl32.Mat4) {
	gl.Viewport(0, 0, int32(width), int32(height))
	gl.ClearDepth(0)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	gl.Enable(gl.DEPTH_TEST)
	gl.DepthFunc(gl.GREATER)
	gl.UseProgram(p.program)
	gl.UniformMatrix4fv(uniform(p.program, "view_projection"), 1, false, &viewProjection[0])
	gl.Uniform1i(uniform(p.program, "base"), 1)
}

func (p *painter) draw(character sinew.Character) {
	if !character.InView(0) || len(p.parts) == 0 {
		return
	}
	drawn := must(character.Read())
	uploadPalette(p.palette, drawn.Palette)
	gl.UniformMatrix4fv(uniform(p.program, "placement"), 1, false, &drawn.Placement[0])
	gl.ActiveTexture(gl.TEXTURE1)
	for _, part := range p.parts {
		if character.Shows(part.Mesh) {
			gl.Uniform4fv(uniform(p.program, "material"), 1, &part.Material.Color[0])
			gl.BindTexture(gl.TEXTURE_2D, part.texture)
			gl.BindVertexArray(part.array)
			gl.DrawElements(gl.TRIANGLES, int32(len(part.Indices)), gl.UNSIGNED_INT, nil)
		}
	}
}

// uploadVertices returns a vertex array whose attributes are the fields of [opengl.Vertex], in order.
func uploadVertices(source opengl.Part) (array uint32) {
	const stride = int(unsafe.Sizeof(opengl.Vertex{}))
	var buffers [2]uint32
	gl.GenVertexArrays(1, &array)
	gl.BindVertexArray(array)
	gl.GenBuffers(2, &buffers[0])
	gl.BindBuffer(gl.ARRAY_BUFFER, buffers[0])
	gl.BufferData(gl.ARRAY_BUFFER, stride*len(source.Vertices), gl.Ptr(source.Vertices), gl.STATIC_DRAW)
	gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers[1])
	gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, 4*len(source.Indices), gl.Ptr(source.Indices), gl.STATIC_DRAW)
	var offset uintptr
	for location, floats := range []int32{3, 3, 4, 2, 4, 4, 4} {
		gl.EnableVertexAttribArray(uint32(location))
		gl.VertexAttribPointerWithOffset(uint32(location), floats, gl.FLOAT, false, int32(stride), offset)
		offset += 4 * uintptr(floats)
	}
	return array
}

// newPalette returns a texture, which unlike uniforms has room for thousands of matrices.
func newPalette() (texture uint32) {
	gl.GenTextures(1, &texture)
	gl.BindTexture(gl.TEXTURE_2D, texture)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	return texture
}

func uploadPalette(texture uint32, palette [][3]mgl32.Vec4) {
	gl.ActiveTexture(gl.TEXTURE0)
	gl.BindTexture(gl.TEXTURE_2D, texture)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 3, int32(len(palette)), 0, gl.RGBA, gl.FLOAT, gl.Ptr(palette))
}

// uploadTexture takes nil for white.
func uploadTexture(picture image.Image) (texture uint32) {
	pixels := &image.NRGBA{Pix: []uint8{255, 255, 255, 255}, Rect: image.Rect(0, 0, 1, 1)}
	if picture != nil {
		pixels = image.NewNRGBA(picture.Bounds())
		draw.Draw(pixels, pixels.Rect, picture, pixels.Rect.Min, draw.Src)
	}
	gl.GenTextures(1, &texture)
	gl.BindTexture(gl.TEXTURE_2D, texture)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, int32(pixels.Rect.Dx()), int32(pixels.Rect.Dy()), 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(pixels.Pix))
	gl.GenerateMipmap(gl.TEXTURE_2D)
	return texture
}
