package bench_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A plainCrowd is the workload as a Go programmer would first write it with
// mathgl: scalar, on one goroutine, with no allocation. It is the baseline.
type plainCrowd struct {
	workload
	keys         [][keys][joints]skeleton.Transform
	inverseBinds [joints]mgl32.Mat4
	mesh         *skeleton.Primitive
	parts        [][]part
	palettes     [][joints][3]mgl32.Vec4
	skinned      [][vertices][2]mgl32.Vec3
}

func newPlainCrowd(w workload) *plainCrowd {
	c := &plainCrowd{workload: w, keys: make([][keys][joints]skeleton.Transform, w.clips), palettes: make([][joints][3]mgl32.Vec4, w.characters)}
	for j := range joints {
		c.inverseBinds[j] = narrowMatrix(inverseBinds[j])
		for i := range w.clips * keys {
			c.keys[i/keys][i%keys][j] = w.key(i/keys, j, i%keys).narrow()
		}
	}
	for character := range w.characters {
		c.parts = append(c.parts, w.parts(character))
	}
	if w.skin {
		c.mesh, c.skinned = w.model().Meshes[0].Primitives[0], make([][vertices][2]mgl32.Vec3, w.characters)
	}
	return c
}

func (c *plainCrowd) run(_ testing.TB, frames int, dt float64) {
	for range frames {
		for character := range c.parts {
			palette := c.pose(character, dt)
			if c.skin {
				c.skinCharacter(character, &palette)
			}
		}
	}
}

func (c *plainCrowd) pose(character int, dt float64) (palette [joints]mgl32.Mat4) {
	var sums [joints]skeleton.Transform
	for l := range c.parts[character] {
		p := &c.parts[character][l]
		for p.phase += p.speed * dt; p.phase >= clipSeconds; {
			p.phase -= clipSeconds
		}
		k := int(keyRate * p.phase)
		f, weight := float32(keyRate*p.phase-float64(k)), float32(p.weight)
		for j := range sums {
			a, b, sum := &c.keys[p.clip][k][j], &c.keys[p.clip][k+1][j], &sums[j]
			rotation := mgl32.QuatNlerp(a.Rotation, b.Rotation, f)
			if rotation.Dot(sum.Rotation) < 0 {
				rotation = rotation.Scale(-1)
			}
			sum.Rotation = sum.Rotation.Add(rotation.Scale(weight))
			sum.Translation = sum.Translation.Add(a.Translation.Add(b.Translation.Sub(a.Translation).Mul(f)).Mul(weight))
			sum.Scale = sum.Scale.Add(a.Scale.Add(b.Scale.Sub(a.Scale).Mul(f)).Mul(weight))
		}
	}
	var models [joints]mgl32.Mat4
	for j, local := range sums {
		models[j] = mgl32.Translate3D(local.Translation.Elem()).Mul4(local.Rotation.Normalize().Mat4()).Mul4(mgl32.Scale3D(local.Scale.Elem()))
		if j > 0 {
			models[j] = models[parentOf(j)].Mul4(models[j])
		}
		palette[j] = models[j].Mul4(c.inverseBinds[j])
		c.palettes[character][j] = [3]mgl32.Vec4{palette[j].Row(0), palette[j].Row(1), palette[j].Row(2)}
	}
	return palette
}

func (c *plainCrowd) skinCharacter(character int, palette *[joints]mgl32.Mat4) {
	for v, position := range c.mesh.Positions {
		var sum mgl32.Mat4
		for i := 4 * v; i < 4*v+4; i++ {
			sum = sum.Add(palette[c.mesh.Joints[i]].Mul(c.mesh.Weights[i]))
		}
		c.skinned[character][v] = [2]mgl32.Vec3{sum.Mul4x1(position.Vec4(1)).Vec3(), sum.Mul4x1(c.mesh.Normals[v].Vec4(0)).Vec3()}
	}
}

func (c *plainCrowd) read(_ testing.TB, character int) (palette [][3]mgl32.Vec4, skinned [][2]mgl32.Vec3) {
	if c.skin {
		skinned = c.skinned[character][:]
	}
	return c.palettes[character][:], skinned
}
