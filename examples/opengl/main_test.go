package main

import (
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/opengl"
	"github.com/sinew/sinew/skeleton"
)

// start opens a context that lasts as long as the test. X11, unlike macOS, lets any thread do so.
func start(t *testing.T, open func() *glfw.Window) *sinew.Service {
	runtime.LockOSThread()
	check(glfw.Init())
	t.Cleanup(glfw.Terminate)
	open()
	t.Log(gl.GoStr(gl.GetString(gl.VERSION)))
	svc := must(sinew.New(sinew.Config{Output: sinew.Output{SkinInShader: true}}))
	t.Cleanup(svc.Close)
	return svc
}

// openES relies on the calls that the test makes being the same in both APIs.
func openES() *glfw.Window {
	glfw.WindowHint(glfw.ClientAPI, glfw.OpenGLESAPI)
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	window := must(glfw.CreateWindow(64, 64, "ES", nil, nil))
	window.MakeContextCurrent()
	check(gl.Init())
	return window
}

func TestThePictureShowsTheClip(t *testing.T) {
	svc := start(t, openWindow)
	rig := must(svc.Add(demo.Textured()))
	hero := must(svc.Spawn(rig))
	hero.Play(must(rig.Clip("wave")))
	check(svc.Update(1))
	camera := forward.Camera{}.Framing(hero.Bounds(), 640.0/480).ViewProjection(640.0 / 480)
	p := newPainter(rig)
	p.begin(640, 480, camera)
	p.draw(hero)
	picture := image.NewRGBA(image.Rect(0, 0, 640, 480)) // Its first row is the lowest.
	gl.ReadPixels(0, 0, 640, 480, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(picture.Pix))

	colorAt := func(joint string, right int) color.RGBA {
		at := mgl32.TransformCoordinate(hero.Joint(must(rig.Joint(joint))).Col(3).Vec3(), camera)
		return picture.RGBAAt(int(320*(1+at.X()))+right, int(240*(1+at.Y())))
	}
	// A waving hand is far from where the bind pose has it.
	if c := colorAt("hand.r", 0); c.R < 100 || c.R <= c.B {
		t.Errorf("the hand is %v, want the colour of skin", c)
	}
	before, after := colorAt("spine", -7), colorAt("spine", 7)
	if darker := min(before.R, after.R); max(before.R, after.R) < darker+40 {
		t.Errorf("two checks of the shirt are %v and %v", before, after)
	}
}

// A skinned vertex is what the test's shader hands back.
type skinned struct {
	position, normal mgl32.Vec3
	tangent          mgl32.Vec4
	mirrored         float32
}

const feedbackShader = `
uniform mat4 placement;
out vec3 out_position, out_normal;
out vec4 out_tangent;
out float out_mirrored;

void main() {
    SinewVertex v = sinew_skin(placement, position, normal, tangent, joints, weights);
    gl_Position = vec4(0.0);
    out_position = v.position;
    out_normal = v.normal;
    out_tangent = v.tangent;
    out_mirrored = float(v.mirrored);
}
`

const mostUniforms = 80

var paletteInUniforms = fmt.Sprintf("uniform vec4 palette[3 * %d];\nvec4 sinew_palette_row(int row) { return palette[row]; }\n", mostUniforms)

func feedbackProgram(version, palette string) uint32 {
	header := "#version " + version + "\n"
	program := link(header+opengl.Snippet()+attributes+palette+feedbackShader, header+"void main() {}")
	names, free := gl.Strs("out_position\x00", "out_normal\x00", "out_tangent\x00", "out_mirrored\x00")
	defer free()
	gl.TransformFeedbackVaryings(program, 4, names, gl.INTERLEAVED_ATTRIBS)
	gl.LinkProgram(program)
	return program
}

func skinOnDevice(part opengl.Part) []skinned {
	var buffer uint32
	count := len(part.Vertices)
	size := count * int(unsafe.Sizeof(skinned{}))
	part.Indices = []uint32{0}
	uploadVertices(part)
	gl.GenBuffers(1, &buffer)
	defer gl.DeleteBuffers(1, &buffer)
	gl.BindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, buffer)
	gl.BufferData(gl.TRANSFORM_FEEDBACK_BUFFER, size, nil, gl.STREAM_READ)
	gl.Enable(gl.RASTERIZER_DISCARD)
	gl.BeginTransformFeedback(gl.POINTS)
	gl.DrawArrays(gl.POINTS, 0, int32(count))
	gl.EndTransformFeedback()
	defer gl.UnmapBuffer(gl.TRANSFORM_FEEDBACK_BUFFER)
	return slices.Clone(unsafe.Slice((*skinned)(gl.MapBufferRange(gl.TRANSFORM_FEEDBACK_BUFFER, 0, size, gl.MAP_READ_BIT)), count))
}

// models returns the repository's small cases, and the files of a larger corpus if one lies beside it.
func models() map[string]*skeleton.Model {
	all := map[string]*skeleton.Model{"demo": demo.Textured()}
	for _, pattern := range []string{"../../testdata/cases/*/*.gl*", "../../../shared/corpus/*/*.glb"} {
		for _, path := range must(filepath.Glob(pattern)) {
			all[path] = must(asset.Load(path))
		}
	}
	return all
}

func TestTheSnippetSkinsAsSkeletonDoes(t *testing.T) {
	all := models()
	for version, open := range map[string]func() *glfw.Window{"330 core": openWindow, "300 es": openES} {
		t.Run(version, func(t *testing.T) {
			svc := start(t, open)
			inUniforms, inTexture, texture := feedbackProgram(version, paletteInUniforms), feedbackProgram(version, paletteInTexture), newPalette()
			var compared, mirrored, large int
			for name, model := range all {
				drawn, pose, parts := posed(svc, model)
				if len(drawn.Palette) == 0 {
					continue
				}
				program := inTexture
				if len(drawn.Palette) <= mostUniforms {
					program = inUniforms
					gl.UseProgram(program)
					gl.Uniform4fv(uniform(program, "palette"), int32(3*len(drawn.Palette)), &drawn.Palette[0][0][0])
				} else {
					gl.UseProgram(program)
					uploadPalette(texture, drawn.Palette)
					large++
				}
				uneven := mgl32.Translate3D(1, 2, 3).Mul4(mgl32.HomogRotate3DY(1)).Mul4(mgl32.Scale3D(-2, 1, 0.5))
				for _, placement := range []mgl32.Mat4{mgl32.Ident4(), uneven} {
					gl.UniformMatrix4fv(uniform(program, "placement"), 1, false, &placement[0])
					for _, part := range parts {
						got := skinOnDevice(part)
						if err := compare(got, pose, part, placement); err != nil {
							t.Errorf("%s, mesh %d: %v", name, part.Mesh, err)
						}
						compared += len(got)
						if placement == mgl32.Ident4() && got[0].mirrored == 1 {
							mirrored++
						}
					}
				}
			}
			t.Logf("%d models, %d vertices", len(all), compared)
			if code := gl.GetError(); code != gl.NO_ERROR || compared == 0 || mirrored == 0 || large == 0 {
				t.Errorf("OpenGL's error is %#x, after %d vertices, %d mirrored parts and %d large palettes", code, compared, mirrored, large)
			}
		})
	}
}

// posed returns a model part of the way through its first clip, with its morphs at rest, and the parts that lose nothing else.
func posed(svc *sinew.Service, model *skeleton.Model) (sinew.Drawn, *skeleton.Pose, []opengl.Part) {
	rig := must(svc.Add(&skeleton.Model{Skeleton: model.Skeleton, Meshes: model.Meshes}))
	character := must(svc.Spawn(rig))
	pose := skeleton.NewPose(rig.Model(), character.Slot())
	pose.Sample(nil, 0)
	atRest := slices.Clone(pose.Weights)
	if len(model.Clips) > 0 {
		pose.Sample(model.Clips[0], 0.4*model.Clips[0].Duration)
	}
	copy(pose.Weights, atRest)
	svc.Upload(pose)
	check(svc.Update(0))
	return must(character.Read()), pose, slices.DeleteFunc(must(opengl.Parts(rig, 0)), func(part opengl.Part) bool {
		return len(part.Vertices) == 0 || slices.ContainsFunc(part.Warnings, func(loss string) bool { return !strings.Contains(loss, "morphs") })
	})
}

func compare(got []skinned, pose *skeleton.Pose, part opengl.Part, placement mgl32.Mat4) error {
	var exact skeleton.Vertices
	mesh := pose.Model().Meshes[part.Mesh]
	pose.Skin(&exact, mesh, part.Primitive)
	matrices, turn := pose.AppendSkinningMatrices(nil, mesh), placement.Mat3()
	unit := func(v mgl32.Vec3) mgl32.Vec3 { return v.Mul(1 / max(v.Len(), 1e-20)) }
	reach := placement.Col(3).Vec3().Len()
	for _, position := range exact.Positions {
		reach = max(reach, position.Len())
	}
	for v, position := range exact.Positions {
		want := skinned{position: mgl32.TransformCoordinate(position, placement)}
		if len(exact.Normals) > 0 {
			want.normal = unit(turn.Inv().Transpose().Mul3x1(exact.Normals[v]))
		}
		if len(exact.Tangents) > 0 {
			want.tangent = unit(turn.Mul3x1(exact.Tangents[v].Vec3())).Vec4(exact.Tangents[v].W() * turn.Det() / mgl32.Abs(turn.Det()))
		}
		var heaviest skeleton.Influence
		if mesh.Skin != nil {
			for _, influence := range mesh.Primitives[part.Primitive].AppendInfluences(nil, v) {
				if influence.Weight > heaviest.Weight {
					heaviest = influence
				}
			}
		}
		if (matrices[heaviest.Joint].Mat3().Det() < 0) != (turn.Det() < 0) {
			want.mirrored = 1
		}
		g := got[v]
		if !(g.position.Sub(want.position).Len() <= 2e-5*reach && g.normal.Sub(want.normal).Len() < 1e-3 &&
			g.tangent.Sub(want.tangent).Len() < 1e-3 && g.mirrored == want.mirrored) {
			return fmt.Errorf("vertex %d is %v, want %v", v, g, want)
		}
	}
	return nil
}
