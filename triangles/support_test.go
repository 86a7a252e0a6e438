package triangles_test

import (
	"image"
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
	"github.com/sinew/sinew/triangles"
)

type (
	builder = triangles.Builder[vertex, image.Image]
	batch   = triangles.Batch[vertex, image.Image]
)

func newBuilder() *builder {
	return triangles.New[vertex](func(picture image.Image) image.Image { return picture })
}

func newService(t testing.TB) *sinew.Service {
	svc := must(sinew.New(sinew.Config{}))
	t.Cleanup(svc.Close)
	return svc
}

// ahead is unlit, and looks from the origin along -Z. At a distance of 1, x and y from -1 to 1 fill its 100 pixels.
var ahead = triangles.Scene{
	ViewProjection: mgl32.Perspective(mgl32.DegToRad(90), 1, 0.5, 100),
	Screen:         image.Rect(0, 0, 100, 100),
	Ambient:        mgl32.Vec3{1, 1, 1},
}

// card returns a square from -1 to 1 that faces +Z.
func card(z float32, material *skeleton.Material) *skeleton.Primitive {
	return &skeleton.Primitive{
		Positions: []mgl32.Vec3{{-1, -1, z}, {1, -1, z}, {1, 1, z}, {-1, 1, z}},
		Normals:   []mgl32.Vec3{{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
		UVs:       []mgl32.Vec2{{0, 1}, {1, 1}, {1, 0}, {0, 0}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
		Material:  material,
	}
}

// rigid returns a model with a mesh for each primitive.
func rigid(primitives ...*skeleton.Primitive) *skeleton.Model {
	model := &skeleton.Model{Skeleton: &skeleton.Skeleton{Joints: []skeleton.Joint{{Parent: -1, Rest: skeleton.Identity()}}}}
	for _, p := range primitives {
		model.Meshes = append(model.Meshes, &skeleton.Mesh{Primitives: []*skeleton.Primitive{p}})
	}
	return model
}

// painted returns a material whose texture is 8 by 4 pixels of one colour.
func painted(c color.NRGBA) *skeleton.Material {
	picture := image.NewNRGBA(image.Rect(0, 0, 8, 4))
	for i := range 8 * 4 {
		picture.SetNRGBA(i%8, i/8, c)
	}
	return &skeleton.Material{Color: mgl32.Vec4{1, 1, 1, 1}, Texture: &skeleton.Texture{Image: picture}}
}

func spawn(svc *sinew.Service, model *skeleton.Model, placement mgl32.Mat4) sinew.Character {
	character := must(svc.Spawn(must(svc.Add(model))))
	character.Place(placement)
	check(svc.Update(0))
	return character
}

func build(t *testing.T, scene triangles.Scene, model *skeleton.Model, placement mgl32.Mat4) []batch {
	return must(newBuilder().Build(scene, spawn(newService(t), model, placement)))
}

func count(batches []batch) (triangles int) {
	for _, b := range batches {
		triangles += len(b.Indices) / 3
	}
	return triangles
}

// A pixel is what the last triangle over its centre gave it.
type pixel struct {
	image    image.Image
	distance float32
	texel    mgl32.Vec2
}

// paint draws batches in order, as an engine with no depth buffer does.
func paint(batches []batch) map[image.Point]pixel {
	picture := map[image.Point]pixel{}
	for _, batch := range batches {
		for i := 0; i < len(batch.Indices); i += 3 {
			a, b, c := batch.Vertices[batch.Indices[i]], batch.Vertices[batch.Indices[i+1]], batch.Vertices[batch.Indices[i+2]]
			for y := int(min(a.DstY, b.DstY, c.DstY)); y <= int(max(a.DstY, b.DstY, c.DstY)); y++ {
				for x := int(min(a.DstX, b.DstX, c.DstX)); x <= int(max(a.DstX, b.DstX, c.DstX)); x++ {
					px, py := float32(x)+0.5, float32(y)+0.5
					area := func(p, q vertex) float32 { return float32((p.DstX-px)*(q.DstY-py)) - float32((p.DstY-py)*(q.DstX-px)) }
					shares := mgl32.Vec3{area(b, c), area(c, a), area(a, b)}
					shares = shares.Mul(1 / (shares[0] + shares[1] + shares[2]))
					if min(shares[0], shares[1], shares[2]) >= 0 {
						custom := mgl32.Mat3{a.Custom0, a.Custom1, a.Custom2, b.Custom0, b.Custom1, b.Custom2, c.Custom0, c.Custom1, c.Custom2}.Mul3x1(shares)
						picture[image.Pt(x, y)] = pixel{batch.Image, 1 / custom[2], custom.Vec2().Mul(1 / custom[2])}
					}
				}
			}
		}
	}
	return picture
}

func near(got, want, tolerance float32) bool { return mgl32.Abs(got-want) <= tolerance }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
