// Opengl plays a clip of the built-in character, or of a file, with go-gl. The vertex
// shader skins, so a frame uploads only the palette.
//
//	go run . [FILE [CLIP]]
package main

import (
	"log"
	"os"
	"runtime"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/forward"
)

func init() { runtime.LockOSThread() } // GLFW needs the main thread.

func main() {
	model, clip := demo.Textured(), "wave"
	if len(os.Args) > 1 {
		model, clip = must(asset.Load(os.Args[1])), append(os.Args, "#0")[2]
	}
	svc := must(sinew.New(sinew.Config{Output: sinew.Output{SkinInShader: true}}))
	defer svc.Close()
	rig := must(svc.Add(model))
	hero := must(svc.Spawn(rig))
	if len(model.Clips) > 0 {
		hero.Play(must(rig.Clip(clip)))
	}
	bounds := hero.Bounds()

	check(glfw.Init())
	defer glfw.Terminate()
	window := openWindow()
	p := newPainter(rig)
	for last := glfw.GetTime(); !window.ShouldClose(); glfw.PollEvents() {
		now := glfw.GetTime()
		check(svc.Update(now - last))
		last = now

		width, height := window.GetFramebufferSize()
		aspect := float32(max(width, 1)) / float32(max(height, 1))
		p.begin(width, height, forward.Camera{Yaw: 0.4, Pitch: 0.2}.Framing(bounds, aspect).ViewProjection(aspect))
		p.draw(hero)
		window.SwapBuffers()
	}
}

func openWindow() *glfw.Window {
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True) // For macOS.
	window := must(glfw.CreateWindow(640, 480, "Sinew on OpenGL", nil, nil))
	window.MakeContextCurrent()
	glfw.SwapInterval(1)
	check(gl.Init())
	return window
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
