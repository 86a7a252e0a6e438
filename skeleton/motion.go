package skeleton

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A Travel is how far root motion carries a character, in the model space that
// it had before: it turns about +Y, and its origin moves. The zero value stays put.
type Travel struct {
	Translation mgl32.Vec3
	Yaw         float32 // In radians, from +Z towards +X. It counts whole turns.
}

// Then returns the travel of t followed by next.
func (t Travel) Then(next Travel) Travel {
	turned := widen(next.Translation).turned(float64(t.Yaw))
	return Travel{t.Translation.Add(turned.narrow()), t.Yaw + next.Yaw}
}

// Matrix returns the travel as a matrix. A placement times this is the next placement.
func (t Travel) Matrix() mgl32.Mat4 {
	m := mgl32.HomogRotate3DY(t.Yaw)
	m.SetCol(3, t.Translation.Vec4(1))
	return m
}

// A Motion is the root motion of a clip; see [Clip.Motion]. It never changes,
// so any number of characters and goroutines may share it.
type Motion struct {
	duration float64
	origin   vector // The root at time 0, in model space.
	kept     vector // 1 on each axis whose translation stays in the pose, else 0.
	position curve  // The root's distance from origin.
	yaw      curve  // In the first number.
	pass     vector // The travel of one whole pass.
	passYaw  float64
}

// Between returns the travel from one time to another, in seconds. The clip
// loops, each pass starting where the last one ended, so the times may be
// negative, in either order, and any number of loops apart. For a clip that
// plays once, clamp them to its duration.
//
// However a span is split, the parts joined by [Travel.Then] make the whole.
func (m *Motion) Between(from, to float64) Travel {
	if m.duration == 0 || from == to || math.IsNaN(to-from) || math.IsInf(to-from, 0) {
		return Travel{}
	}
	first, last := math.Floor(from/m.duration), math.Floor(to/m.duration)
	if len(m.yaw.pieces) == 0 { // Most clips do not turn, and a crowd asks for this twice a character.
		moved := m.position.at(to - last*m.duration).sub(m.position.at(from - first*m.duration))
		moved = moved.sub(moved.scaled(m.kept)).add(m.pass.times(last - first))
		return Travel{Translation: moved.narrow()}
	}
	start, startYaw, startPivot := m.at(from - first*m.duration)
	end, endYaw, endPivot := m.at(to - last*m.duration)
	if first != last {
		loops, yaw := m.loops(last - first)
		end, endYaw = loops.add(end.turned(yaw)), yaw+endYaw
	}
	yaw := endYaw - startYaw
	// The root's own step, less what the in-place pose and turning about the origin already do.
	step := end.sub(start).turned(-startYaw).add(startPivot).sub(endPivot.turned(yaw))
	return Travel{step.narrow(), float32(yaw)}
}

// at returns the root's position and yaw in the clip, and its position in the in-place clip.
func (m *Motion) at(time float64) (position vector, yaw float64, inPlace vector) {
	moved := m.position.at(time)
	return m.origin.add(moved), m.yaw.at(time).x, m.origin.add(moved.scaled(m.kept))
}

// loops returns the travel of a whole number of passes, backwards if it is
// negative. They are equal chords of a circle, whose sum has a closed form.
func (m *Motion) loops(count float64) (translation vector, yaw float64) {
	translation = m.pass.times(count)
	if half := math.Remainder(m.passYaw, 2*math.Pi) / 2; half != 0 {
		translation = m.pass.turned((count - 1) * half).times(math.Sin(count*half) / math.Sin(half))
		translation.y = count * m.pass.y
	}
	return translation, count * m.passYaw
}

// A vector has fields where mathgl's has elements, so that it stays in registers.
type vector struct{ x, y, z float64 }

func widen(v mgl32.Vec3) vector { return vector{float64(v[0]), float64(v[1]), float64(v[2])} }

func (v vector) narrow() mgl32.Vec3     { return mgl32.Vec3{float32(v.x), float32(v.y), float32(v.z)} }
func (v vector) add(w vector) vector    { return vector{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vector) sub(w vector) vector    { return vector{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vector) times(k float64) vector { return vector{k * v.x, k * v.y, k * v.z} }
func (v vector) scaled(w vector) vector { return vector{v.x * w.x, v.y * w.y, v.z * w.z} }
func (v vector) dot(w vector) float64   { return v.x*w.x + v.y*w.y + v.z*w.z }
func (v vector) length() float64        { return math.Sqrt(v.dot(v)) }

func (v vector) cross(w vector) vector {
	return vector{v.y*w.z - v.z*w.y, v.z*w.x - v.x*w.z, v.x*w.y - v.y*w.x}
}

// turned returns v turned about +Y.
func (v vector) turned(yaw float64) vector {
	if yaw == 0 || v.x == 0 && v.z == 0 {
		return v
	}
	sin, cos := math.Sincos(yaw)
	return vector{cos*v.x + sin*v.z, v.y, cos*v.z - sin*v.x}
}
