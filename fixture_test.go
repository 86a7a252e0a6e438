package sinew_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/skeleton"
)

// The joints of an arm.
const (
	shoulder = iota
	hand
)

// newArm returns two joints at rest at the origin, with a triangle on the
// second. Its morph "reach" moves the triangle 1 m along Y.
func newArm() *skeleton.Model {
	s := &skeleton.Skeleton{
		Joints: []skeleton.Joint{{Name: "shoulder", Parent: -1, Rest: skeleton.Identity()}, {Name: "hand", Rest: skeleton.Identity()}},
		Morphs: []skeleton.Morph{{Name: "reach", Joint: hand}},
	}
	const r = math.Sqrt2 / 2
	return &skeleton.Model{Name: "arm", Skeleton: s, Meshes: []*skeleton.Mesh{{
		Name: "glove", Joint: hand, Morphs: []int{0},
		Primitives: []*skeleton.Primitive{{
			Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}},
			Normals:   []mgl32.Vec3{{r, r, 0}, {1, 0, 0}, {0, 1, 0}},
			Tangents:  []mgl32.Vec4{{0, 0, 1, 1}, {0, 1, 0, 1}, {1, 0, 0, -1}},
			Indices:   []uint32{0, 2, 1},
			Targets:   []skeleton.Target{{Positions: []mgl32.Vec3{{0, 1, 0}, {0, 1, 0}, {0, 1, 0}}}},
		}},
	}}}
}

// addClip adds a clip of 1 s.
func addClip(model *skeleton.Model, name string, tracks ...skeleton.Track) *skeleton.Clip {
	clip := &skeleton.Clip{Name: name, Skeleton: model.Skeleton, Duration: 1, Tracks: tracks}
	model.Clips = append(model.Clips, clip)
	return clip
}

// slide moves the hand evenly along X over 1 s.
func slide(from, to float32) skeleton.Track {
	return skeleton.Track{Target: hand, Channel: skeleton.Translation, Times: []float32{0, 1}, Values: []float32{from, 0, 0, to, 0, 0}}
}

// hold keeps one channel of the hand still.
func hold(channel skeleton.Channel, value ...float32) skeleton.Track {
	return skeleton.Track{Target: hand, Channel: channel, Times: []float32{0}, Values: value}
}

// A stage is one character of an arm whose clips "x0" to "x10" hold the hand at
// that x, whose "slide" has x equal to its time, and whose "empty" keys nothing.
type stage struct {
	*testing.T
	svc  *sinew.Service
	rig  *sinew.Rig
	hero sinew.Character
}

func newStage(t *testing.T, svc *sinew.Service, change ...func(*skeleton.Model)) *stage {
	model := newStageModel()
	for _, f := range change {
		f(model)
	}
	rig := must(svc.Add(model, sinew.EveryJoint()))
	return &stage{t, svc, rig, must(svc.Spawn(rig))}
}

func newStageModel() *skeleton.Model {
	model := newArm()
	for x := range 11 {
		addClip(model, fmt.Sprint("x", x), slide(float32(x), float32(x)))
	}
	addClip(model, "slide", slide(0, 1))
	addClip(model, "empty")
	return model
}

// onEachStage runs a test on a new stage for every path.
func onEachStage(t *testing.T, config sinew.Config, test func(s *stage), change ...func(*skeleton.Model)) {
	onEachPath(t, func(t *testing.T, start starter) { test(newStage(t, start(config), change...)) })
}

func (s *stage) clip(name string) *sinew.Clip { return must(s.rig.Clip(name)) }

// step updates, and expects the hand's x from the back end and from a joint query.
func (s *stage) step(dt float64, want float32) {
	s.Helper()
	update(s, s.svc, dt)
	s.expect(s.hero, want)
}

func (s *stage) expect(h sinew.Character, want float32) {
	s.Helper()
	drawn := must(h.Read())
	joint := must(h.Rig().Joint("hand"))
	matrix, _ := drawn.Joint(joint)
	got, queried := drawn.Placement.Mul4(matrix)[12], h.Joint(joint)[12]
	if !(mgl32.Abs(got-want) <= 1e-4 && mgl32.Abs(queried-want) <= 1e-4) {
		s.Fatalf("x is drawn at %v and queried at %v, want %v", got, queried, want)
	}
}

// refuses expects the next Update to report an error that says something.
func (s *stage) refuses(says string) {
	s.Helper()
	wantError(s, s.svc.Update(0), says)
}

func wantError(t testing.TB, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("the error is %v, want one that says %q", err, says)
	}
}

func near(t testing.TB, what string, got, want mgl32.Vec3, tolerance float32) {
	t.Helper()
	if !(got.Sub(want).Len() <= tolerance) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func nearMatrix(t testing.TB, what string, got, want mgl32.Mat4, tolerance float32) {
	t.Helper()
	for c := range 4 {
		near(t, fmt.Sprintf("%s, column %d,", what, c), got.Col(c).Vec3(), want.Col(c).Vec3(), tolerance)
	}
}

type random struct{ *rand.Rand }

func newRandom(seed uint64) random { return random{rand.New(rand.NewPCG(seed, 1))} }

func (r random) between(low, high float32) float32 { return low + (high-low)*r.Float32() }

func (r random) vector(size float32) mgl32.Vec3 {
	return mgl32.Vec3{r.between(-size, size), r.between(-size, size), r.between(-size, size)}
}

// rotation is within about 50 degrees of none, so that no blend is near the half turn where it has two answers.
func (r random) rotation() mgl32.Quat {
	return mgl32.Quat{W: 1, V: r.vector(0.25)}.Normalize().Scale(float32(1 - 2*r.IntN(2)))
}

func (r random) transform() skeleton.Transform {
	return skeleton.Transform{Translation: r.vector(0.3), Rotation: r.rotation(), Scale: r.vector(0.1).Add(mgl32.Vec3{1, 1, 1})}
}

func pick[T any](r random, list []T) T { return list[r.IntN(len(list))] }

// model has a skinned mesh with morphs, tangents and up to 6 influences, a rigid one, and clips with every kind of track.
func (r random) model(joints, clips int) *skeleton.Model {
	s := &skeleton.Skeleton{}
	for j := range joints {
		s.Joints = append(s.Joints, skeleton.Joint{Name: fmt.Sprint("j", j), Parent: j/3 - 1 + r.IntN(j/3+1), Rest: r.transform()})
	}
	for m := range 5 + joints { // The later ones move no vertex. They fill vectors, and some of those span several joints.
		s.Morphs = append(s.Morphs, skeleton.Morph{Name: fmt.Sprint("m", m), Joint: (joints - 1) / (1 + m/19), Rest: float32(m%2) / 4})
	}
	skin := &skeleton.Skin{}
	for _, j := range r.Perm(joints) {
		skin.Joints, skin.InverseBinds = append(skin.Joints, j), append(skin.InverseBinds, r.transform().Matrix())
	}
	model := &skeleton.Model{Skeleton: s, Meshes: []*skeleton.Mesh{
		{Name: "body", Skin: skin, Morphs: []int{0, 1, 2, 3, 4}, Primitives: []*skeleton.Primitive{r.primitive(135, joints, 6, 5), r.primitive(7, joints, 2, 5)}},
		{Name: "hat", Joint: joints / 2, Primitives: []*skeleton.Primitive{r.primitive(5, 1, 0, 0)}},
	}}
	for c := range clips {
		model.Clips = append(model.Clips, r.clip(fmt.Sprint("c", c), s))
	}
	return model
}

func (r random) primitive(vertices, joints, influences, targets int) *skeleton.Primitive {
	p := &skeleton.Primitive{Influences: influences, Indices: []uint32{0, 1, 2}, Targets: make([]skeleton.Target, targets)}
	for v := range vertices {
		p.Positions, p.Normals = append(p.Positions, r.vector(0.5)), append(p.Normals, r.vector(1).Normalize())
		if influences != 2 {
			p.Tangents = append(p.Tangents, r.vector(1).Normalize().Vec4(float32(1-2*r.IntN(2))))
		}
		for i := range influences {
			p.Joints, p.Weights = append(p.Joints, uint16(r.IntN(joints))), append(p.Weights, r.Float32()/float32(1+4*i)*float32(min(1, r.IntN(4))))
		}
		for t := range p.Targets {
			target, size := &p.Targets[t], float32(min(1, (v/64+t)%3))/10 // Some tiles do not move.
			target.Positions = append(target.Positions, r.vector(size))
			if t%2 == 0 {
				target.Normals, target.Tangents = append(target.Normals, r.vector(size)), append(target.Tangents, r.vector(size))
			}
		}
	}
	return p
}

// clip loops seamlessly, so that the only jumps are those of a seek.
func (r random) clip(name string, s *skeleton.Skeleton) *skeleton.Clip {
	intervals := 4 + r.IntN(8)
	clip := &skeleton.Clip{Name: name, Skeleton: s, Duration: float64(float32(intervals) / 8)}
	for i := range 3*len(s.Joints) + len(s.Morphs) {
		track := skeleton.Track{Target: i / 3, Channel: skeleton.Channel(i % 3)}
		if i >= 3*len(s.Joints) {
			track.Target, track.Channel = i-3*len(s.Joints), skeleton.MorphWeight
		}
		kind := r.IntN(20)
		switch {
		case kind < 6:
			continue
		case kind < 10:
			track.Times = []float32{0}
		case kind == 10: // Off the grid, so that it keeps its exact keys.
			track.Times = []float32{0, r.between(0.2, 0.3), float32(clip.Duration)}
			track.Interpolation = pick(r, []skeleton.Interpolation{skeleton.Linear, skeleton.Step, skeleton.CubicSpline})
		default:
			for k := range intervals + 1 {
				track.Times = append(track.Times, float32(k)/8)
			}
			if kind == 11 {
				track.Interpolation = skeleton.Step
			}
		}
		r.fill(&track)
		clip.Tracks = append(clip.Tracks, track)
	}
	return clip
}

func (r random) fill(track *skeleton.Track) {
	width := track.Channel.Width()
	var first []float32
	for k := range track.Times {
		t := r.transform()
		if track.Interpolation == skeleton.CubicSpline && t.Rotation.W < 0 {
			t.Rotation = t.Rotation.Scale(-1)
		}
		value := [][]float32{t.Translation[:], append(t.Rotation.V[:], t.Rotation.W), t.Scale[:], {r.between(-0.2, 1.2)}}[track.Channel]
		if k == 0 {
			first = value
		} else if k == len(track.Times)-1 {
			value = first
		}
		if track.Interpolation == skeleton.CubicSpline {
			in, out := r.vector(0.3).Vec4(0), r.vector(0.3).Vec4(0)
			value = append(append(in[:width:width], value...), out[:width]...)
		}
		track.Values = append(track.Values, value...)
	}
}

// shuffled returns the same joints and morphs in another order, less the last joint and with one more.
func (r random) shuffled(s *skeleton.Skeleton) *skeleton.Skeleton {
	other := &skeleton.Skeleton{Joints: []skeleton.Joint{{Name: "extra", Parent: -1, Rest: r.transform()}}}
	place := map[int]int{-1: -1}
	for len(place) < max(2, len(s.Joints)) {
		j := r.IntN(max(1, len(s.Joints)-1))
		joint := s.Joints[j]
		_, placed := place[j]
		if parent, ready := place[joint.Parent]; ready && !placed {
			joint.Parent, place[j] = parent, len(other.Joints)
			other.Joints = append(other.Joints, joint)
		}
	}
	for _, m := range r.Perm(len(s.Morphs)) {
		other.Morphs = append(other.Morphs, skeleton.Morph{Name: s.Morphs[m].Name})
	}
	return other
}

// matchesPose holds all that a back end and the host say of a character to an exact pose.
func matchesPose(t testing.TB, h sinew.Character, pose *skeleton.Pose) {
	t.Helper()
	const tolerance = 3e-3 // The packing bounds, for a model of a few metres whose joints are scaled up by a few.
	drawn := must(h.Read())
	model := pose.Model().AtLevel(drawn.Level)
	// A vertex's matrices may nearly cancel along a direction, and giving that unit length then magnifies
	// the packing error without bound. So directions are held, more tightly, to the pose as it was drawn.
	const directionTolerance = 1e-3
	packed := pose.Clone(0)
	copy(packed.Weights, drawn.Weights)
	for j, want := range pose.Matrices {
		got, _ := drawn.Joint(j)
		packed.Matrices[j] = got
		nearMatrix(t, fmt.Sprint("joint ", j), got, want, tolerance)
		if j%7 == 0 {
			nearMatrix(t, fmt.Sprint("the query of joint ", j), h.Joint(j), drawn.Placement.Mul4(got), 1e-4)
		}
	}
	for m, want := range pose.Weights {
		near(t, fmt.Sprint("morph ", m), mgl32.Vec3{drawn.Weights[m]}, mgl32.Vec3{want}, tolerance)
	}
	var want, turned skeleton.Vertices
	bounds := h.Bounds()
	for m, mesh := range model.Meshes {
		for p := 0; h.Visible() && h.Shows(m) && p < len(mesh.Primitives); p++ {
			pose.Skin(&want, mesh, p)
			packed.Skin(&turned, mesh, p)
			got := drawn.Vertices(m, p)
			for v, vertex := range got.Surface {
				near(t, "a position", vertex.Position, want.Positions[v], tolerance)
				near(t, "a normal", vertex.Normal.Normalize(), turned.Normals[v], directionTolerance)
				world := mgl32.TransformCoordinate(vertex.Position, drawn.Placement)
				if !inside(bounds, world) || drawn.Bounds != (sinew.Box{}) && !inside(drawn.Bounds, world) {
					t.Fatalf("%v is outside the host's bounds %v or the back end's %v", world, bounds, drawn.Bounds)
				}
			}
			for v, tangent := range got.Tangents {
				near(t, "a tangent", tangent.Vec3().Normalize().Mul(tangent[3]), turned.Tangents[v].Vec3().Mul(turned.Tangents[v][3]), directionTolerance)
			}
		}
	}
}

func inside(box sinew.Box, point mgl32.Vec3) bool {
	const rounding = 1e-5
	for a, x := range point {
		if !(x >= box.Min[a]-rounding && x <= box.Max[a]+rounding) {
			return false
		}
	}
	return true
}
