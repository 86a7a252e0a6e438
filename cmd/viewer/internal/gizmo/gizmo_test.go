package gizmo

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/forward"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/skeleton"
)

var picture = mgl32.Vec2{800, 600}

// each tries a tool under parents that are turned, mirrored and scaled, evenly and not, and from every side.
func each(tool Tool, try func(g Gizmo, even bool)) {
	random := rand.New(rand.NewPCG(3, 4))
	within := func(size float32) float32 { return size * (2*random.Float32() - 1) }
	vector := func(size float32) mgl32.Vec3 { return mgl32.Vec3{within(size), within(size), within(size)} }
	for i := range 400 {
		scale := []mgl32.Vec3{{1, 1, 1}, {0.01, 0.01, 0.01}, {-100, 100, 100}, {2, 0.7, 1}, {1, -3, 2}}[i%5]
		g := Gizmo{Tool: tool, World: i%2 == 0, Size: picture}
		g.Parent = skeleton.Transform{Translation: vector(5), Rotation: space.FromEuler(vector(180)), Scale: scale}.Matrix()
		g.Local = skeleton.Transform{Translation: vector(1 / scale.Z()), Rotation: space.FromEuler(vector(180)), Scale: mgl32.Vec3{1, 1, 1}}
		g.Camera = forward.Camera{Distance: 11 + within(9), Yaw: within(math.Pi), Pitch: within(math.Pi / 2), Orthographic: i%3 == 0}
		g.Camera.Target = space.Position(world(g, g.Local)).Add(vector(0.1 * g.Camera.Distance))
		try(g, i%5 < 3)
	}
}

func world(g Gizmo, local skeleton.Transform) mgl32.Mat4 { return g.Parent.Mul4(local.Matrix()) }

func project(g Gizmo, point mgl32.Vec3) mgl32.Vec2 {
	p := mgl32.TransformCoordinate(point, g.Camera.ViewProjection(picture.X()/picture.Y()))
	return mgl32.Vec2{(1 + p.X()) * picture.X() / 2, (1 - p.Y()) * picture.Y() / 2}
}

// shown returns the way that a direction goes in the picture, at the joint.
func shown(g Gizmo, direction mgl32.Vec3) mgl32.Vec2 {
	origin, step := space.Position(world(g, g.Local)), direction.Normalize().Mul(g.Camera.Distance/100)
	return project(g, origin.Add(step)).Sub(project(g, origin.Sub(step))).Normalize()
}

func TestWhatIsGrabbedOnARingFollowsThePointer(t *testing.T) {
	followed, rolled := 0, 0
	each(Rotate, func(g Gizmo, even bool) {
		s, _ := g.look()
		for _, h := range g.Handles() {
			from, to := h.Lines[2][0], h.Lines[9][0]
			d := g.Grab(from)
			if d.Axis != h.Axis { // Rings cross.
				continue
			}
			before, r := world(g, g.Local).Mat3(), s.ring(h.Axis)
			after := world(g, d.To(to, false)).Mat3()
			carry := after.Mul3(before.Mul(1 / before.Col(0).Len()).Inv()).Mul(1 / before.Col(0).Len())
			if h.Axis != Free && !g.World && space.Between(before.Col(h.Axis), after.Col(h.Axis)) > 1e-3 {
				t.Fatalf("%+v: the joint's own axis %d has moved", g, h.Axis)
			}
			if h.Axis != Free && g.World && even && mgl32.Abs(carry.At(h.Axis, h.Axis)-1) > 1e-3 {
				t.Fatalf("%+v: the turn is not about the world's axis %d", g, h.Axis)
			}
			if r.facing < 0.3 {
				if rolled++; s.flat(carry.Mul3x1(r.near).Sub(r.near)).Dot(to.Sub(from)) <= 0 {
					t.Fatalf("%+v: the near side of ring %d goes against the pointer", g, h.Axis)
				}
				continue
			}
			grabbed := r.at(2 * 2 * math.Pi / 64)
			if shown(g, grabbed).Sub(from.Sub(s.centre).Normalize()).Len() > 0.01 {
				t.Fatalf("%+v: ring %d is not drawn where it is", g, h.Axis)
			}
			if followed++; shown(g, carry.Mul3x1(grabbed)).Sub(to.Sub(s.centre).Normalize()).Len() > 0.01 {
				t.Fatalf("%+v: ring %d does not follow the pointer", g, h.Axis)
			}
		}
	})
	if followed < 800 || rolled < 200 {
		t.Errorf("only %d rings were followed, and %d rolled", followed, rolled)
	}
}

func TestAJointMovesAsFarAsThePointer(t *testing.T) {
	tried := 0
	each(Move, func(g Gizmo, _ bool) {
		before := world(g, g.Local)
		for _, h := range g.Handles() {
			tip, way, aside := h.Lines[0][1], mgl32.Vec2{30, -20}, mgl32.Vec2{}
			var axis mgl32.Vec3
			if h.Axis != Free {
				if axis[h.Axis] = 1; !g.World {
					axis = before.Col(h.Axis).Vec3()
				}
				way = shown(g, axis).Mul(40)
				aside = mgl32.Vec2{way.Y(), -way.X()}
			}
			d := g.Grab(tip)
			if d.Axis != h.Axis {
				continue
			}
			tried++
			from, to := space.Position(before), space.Position(world(g, d.To(tip.Add(way).Add(aside), false)))
			if went := project(g, to).Sub(project(g, from)); went.Sub(way).Len() > 0.1 || h.Axis != Free && space.Between(to.Sub(from), axis) > 1e-3 {
				t.Fatalf("%+v: on axis %d it went %v in the picture, not %v, and %v in the world", g, h.Axis, went, way, to.Sub(from))
			}
		}
	})
	if tried < 1400 {
		t.Errorf("only %d handles were tried", tried)
	}
}

func TestRingsKeepTheirSize(t *testing.T) {
	each(Rotate, func(g Gizmo, _ bool) {
		centre := project(g, space.Position(world(g, g.Local)))
		for _, h := range g.Handles()[:Free] {
			var widest float32
			for _, line := range h.Lines {
				widest = max(widest, line[0].Sub(centre).Len())
			}
			if mgl32.Abs(widest-Radius) > 0.03*Radius {
				t.Fatalf("%+v: ring %d reaches %v", g, h.Axis, widest)
			}
		}
	})
}

func TestFromTheFront(t *testing.T) {
	g := Gizmo{Tool: Rotate, Parent: mgl32.Ident4(), Local: skeleton.Identity(), Camera: forward.Camera{Orthographic: true}, Size: picture}
	middle := picture.Mul(0.5)
	d := g.Grab(middle.Add(mgl32.Vec2{45, -45}))
	if got := space.Euler(d.To(middle.Add(mgl32.Vec2{-100, -104}), true).Rotation); got.Sub(mgl32.Vec3{0, 0, 90}).Len() > 1e-3 {
		t.Errorf("about a quarter turn against the clock, with snapping, gives %v", got)
	}
	if g.Grab(middle.Add(mgl32.Vec2{25, 25})) != nil {
		t.Error("the space between the rings is grabbed")
	}
	if g.Tool = Move; len(g.Handles()) != 3 {
		t.Errorf("the arrow that points at the camera shows: %v", g.Handles())
	}
	flat, behind := g, g
	flat.Parent = mgl32.Scale3D(1, 0, 1)
	behind.Camera.Orthographic, behind.Local.Translation = false, mgl32.Vec3{0, 0, 2}
	if len(flat.Handles())+len(behind.Handles()) > 0 {
		t.Error("there are handles under a parent of no size, or behind the camera")
	}
}

func TestAnArrowStopsShortOfWhereItVanishes(t *testing.T) {
	g := Gizmo{Tool: Move, Parent: mgl32.Ident4(), Local: skeleton.Identity(), Camera: forward.Camera{Yaw: -2.7, Distance: 1}, Size: picture}
	tip := g.Handles()[2].Lines[0][1]
	d, last := g.Grab(tip), float32(0)
	for way := float32(0); way < 3000; way += 20 {
		z := d.To(tip.Add(shown(g, space.Front).Mul(way)), false).Translation.Z()
		if !(z >= last-1e-6 && z < 20) {
			t.Fatalf("after %v points it is at %v, and was at %v", way, z, last)
		}
		last = z
	}
}
