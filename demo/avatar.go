package demo

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// Avatar returns [Character] with a cape that swings, and with the expressions "blink", "happy" and "aa".
// Package animator's NewAvatar brings both to life. The cape is a third mesh, on joints that come after the others:
// "cape1" to "cape4", each ending in ".r", ".m" or ".l". Capsules keep it off the back, the arms and the legs.
func Avatar() *skeleton.Model {
	model, _ := Character().Wear(cape()) // The joints that the body lacks are the cape's own.
	model.Name = "demo-avatar"
	whole := func(morph int) []skeleton.MorphBind { return []skeleton.MorphBind{{Morph: morph, Weight: 1}} }
	model.Expressions = []skeleton.Expression{
		{Name: "blink", Binds: whole(blinkMorph)},
		{Name: "happy", Binds: whole(smileMorph)},
		{Name: "aa", Binds: whole(jawMorph)},
	}
	return model
}

// The cape hangs on chains of joints, side by side.
const capeChains, capeLinks = 3, 4

var liningColor = mgl32.Vec4{0.35, 0.08, 0.04, 1}

// capePoint goes across from 0 on the right to 1 on the left, and down from 0 at the first joints to 1 at the hem. The collar is above 0.
func capePoint(across, down float32) vec {
	x, collar := 2*across-1, ease(0, -0.12, down)
	halfWidth := mix(mix(0.15, 0.25, max(down, 0)), 0.07, collar)
	behind := mix(mix(0.148, 0.22, max(down, 0)), 0.086, collar*collar)
	folds := 0.012 * max(down, 0) * cosine(3*across)
	return vec{halfWidth * x, 1.4 - 0.72*down, mix(0.045, 0.03, collar)*x*x - behind + folds}
}

// capeJoint gives the link before a chain's first as the joint that it hangs from.
func capeJoint(chain, link int) int {
	if link < 0 {
		return upperChest
	}
	return jointCount + chain*capeLinks + link
}

// cape returns the cape as clothes, on a skeleton of its own.
func cape() *skeleton.Model {
	r := newRig()
	springs := &skeleton.Springs{}
	for _, s := range sides {
		springs.Colliders = append(springs.Colliders,
			skeleton.Collider{Joint: spine, Shape: skeleton.ColliderCapsule, Offset: s.point(vec{0.06, -0.12, -0.015}), Tail: s.point(vec{0.06, 0.27, -0.005}), Radius: 0.115},
			skeleton.Collider{Joint: s.joint(upperArm), Shape: skeleton.ColliderCapsule, Tail: vec{0, -upperArmLength, 0}, Radius: 0.075},
			skeleton.Collider{Joint: s.joint(thigh), Shape: skeleton.ColliderCapsule, Tail: vec{0, -0.4, 0}, Radius: 0.1},
			skeleton.Collider{Joint: s.joint(shin), Shape: skeleton.ColliderCapsule, Tail: vec{0, -0.42, 0}, Radius: 0.08})
	}
	for c, ending := range [capeChains]string{"r", "m", "l"} {
		chain := skeleton.SpringChain{Name: "cape." + ending, Colliders: []int{0, 1, 2, 3, 4, 5, 6, 7}}
		at := func(link int) vec { return capePoint(float32(c)/(capeChains-1), float32(link)/capeLinks) }
		for link := range capeLinks {
			joint := skeleton.Joint{Name: fmt.Sprintf("cape%d.%s", link+1, ending), Parent: capeJoint(c, link-1), Rest: skeleton.Identity(), Node: -1}
			joint.Rest.Translation = at(link).Sub(r.rest[joint.Parent].Col(3).Vec3())
			r.skeleton.Joints, r.rest = append(r.skeleton.Joints, joint), append(r.rest, mgl32.Translate3D(at(link).Elem()))
			chain.Joints = append(chain.Joints, skeleton.SpringJoint{
				Joint: capeJoint(c, link), Stiffness: 0.9 - 0.2*float32(link), Drag: 0.2, Gravity: vec{0, -0.6, 0}, Radius: 0.025,
			})
		}
		chain.Tip = at(capeLinks).Sub(at(capeLinks - 1))
		springs.Chains = append(springs.Chains, chain)
	}
	joints := []int{upperChest}
	for j := jointCount; j < len(r.rest); j++ {
		joints = append(joints, j)
	}
	p := &skeleton.Primitive{Influences: 4}
	addCapeSide(p, 1, trimColor)
	addCapeSide(p, -1, liningColor)
	return &skeleton.Model{
		Skeleton: r.skeleton, Rigging: skeleton.Rigging{Springs: springs},
		Meshes: []*skeleton.Mesh{{Name: "cape", Joint: upperChest, Skin: r.skin(joints...), Primitives: []*skeleton.Primitive{p}}},
	}
}

// addCapeSide adds the outside for a facing of 1, and the lining for -1.
func addCapeSide(p *skeleton.Primitive, facing float32, color mgl32.Vec4) {
	const columns, rows, thickness = 12, 20, 0.004
	for row := range rows + 1 {
		for column := range columns + 1 {
			across, down := float32(column)/columns, mix(-0.12, 1, float32(row)/rows)
			at := capePoint(across, down)
			normal := capePoint(across+0.01, down).Sub(at).Cross(capePoint(across, down+0.01).Sub(at)).Normalize().Mul(facing)
			v := uint32(len(p.Positions))
			p.Positions, p.Normals, p.Colors = append(p.Positions, at.Add(normal.Mul(thickness/2))), append(p.Normals, normal), append(p.Colors, color)
			addCapeWeights(p, across, down)
			switch above := v - columns - 1; {
			case row == 0 || column == 0:
			case facing > 0:
				p.Indices = append(p.Indices, above-1, above, v, above-1, v, v-1)
			default:
				p.Indices = append(p.Indices, above-1, v, above, above-1, v-1, v)
			}
		}
	}
}

// addCapeWeights shares a vertex between the two nearest chains, and in each between the links that meet nearest to it.
func addCapeWeights(p *skeleton.Primitive, across, down float32) {
	chain, link := min(int(across*(capeChains-1)), capeChains-2), min(int(down*capeLinks+0.5), capeLinks-1)
	aside, below := across*(capeChains-1)-float32(chain), ease(-0.5, 0.5, down*capeLinks-float32(link))
	for c, share := range []float32{1 - aside, aside} {
		for l, weight := range []float32{share * (1 - below), share * below} {
			inSkin := max(capeJoint(chain+c, link-1+l)-jointCount+1, 0)
			p.Joints, p.Weights = append(p.Joints, uint16(inSkin)), append(p.Weights, weight)
		}
	}
}
