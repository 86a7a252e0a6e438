package gltf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// influences reads every set of joints and weights.
func (pr *primitiveReader) influences(p *skeleton.Primitive) {
	var joints [][]uint32
	var weights [][]float32
	for set := 0; pr.err == nil; set++ {
		jointsName, weightsName := "JOINTS_"+strconv.Itoa(set), "WEIGHTS_"+strconv.Itoa(set)
		jointsAt, weightsAt := pr.source.Attributes[jointsName], pr.source.Attributes[weightsName]
		if jointsAt.set() != weightsAt.set() {
			pr.Warnf("%s has only one of %s and %s, which is ignored", pr.place, jointsName, weightsName)
		}
		if !jointsAt.set() || !weightsAt.set() {
			break
		}
		joints = append(joints, attribute(pr, jointsAt, jointsName, pr.integers, "VEC4"))
		weights = append(weights, attribute(pr, weightsAt, weightsName, pr.fractions, "VEC4"))
	}
	if pr.err != nil || len(joints) == 0 {
		return
	}
	p.Influences = 4 * len(joints)
	p.Joints, p.Weights = make([]uint16, pr.vertices*p.Influences), make([]float32, pr.vertices*p.Influences)
	repaired := false
	for set := range joints {
		for i, weight := range weights[set] {
			if weight < 0 || nonFinite(weight) {
				weight, repaired = 0, true
			}
			at := i/4*p.Influences + 4*set + i%4
			p.Joints[at], p.Weights[at] = uint16(min(joints[set][i], math.MaxUint16)), weight
		}
	}
	if repaired {
		pr.Warnf("%s has joint weights that are negative or not finite, which are read as 0", pr.place)
	}
}

func (r *reader) readSkin(_ int, source *skin) (*skeleton.Skin, error) {
	if len(source.Joints) == 0 {
		return nil, errors.New("it has no joints")
	}
	if len(source.Joints) >= math.MaxUint16 {
		return nil, fmt.Errorf("it has %d joints, more than a vertex can name", len(source.Joints))
	}
	s := &skeleton.Skin{Joints: make([]int, len(source.Joints))}
	for i, at := range source.Joints {
		if _, err := item(r.doc.Nodes, at, "node"); err != nil {
			return nil, fmt.Errorf("joint %d: %w", i, err)
		}
		s.Joints[i] = r.jointOf[at.index()]
	}
	if !source.InverseBindMatrices.set() {
		s.InverseBinds = slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, len(s.Joints))
		return s, nil
	}
	values, err := r.floats(source.InverseBindMatrices, "MAT4")
	if err != nil {
		return nil, fmt.Errorf("inverse bind matrices: %w", err)
	}
	if len(values) < 16*len(s.Joints) {
		return nil, fmt.Errorf("it has %d joints, but %d inverse bind matrices", len(s.Joints), len(values)/16)
	}
	values = values[:16*len(s.Joints)]
	if i := firstNonFinite(values); i >= 0 {
		return nil, fmt.Errorf("inverse bind matrix %d is not finite (NaN or infinity)", i/16)
	}
	s.InverseBinds = vectors[mgl32.Mat4](values, 16)
	for i := range s.InverseBinds {
		s.InverseBinds[i].SetRow(3, mgl32.Vec4{0, 0, 0, 1}) // Some exporters leave rounding errors there.
	}
	return s, nil
}

// bind gives a mesh its skin.
func (r *reader) bind(mesh *skeleton.Mesh, g *geometry, at ref) (err error) {
	place := r.nodeName(r.model.Skeleton.Joints[mesh.Joint].Node)
	if !slices.ContainsFunc(g.primitives, func(p *skeleton.Primitive) bool { return p.Influences > 0 }) {
		r.Warnf("%s has a skin, but its mesh has no joints and weights, so it follows the node", place)
		return nil
	}
	if mesh.Skin, err = once(r.skins, r.doc.Skins, at, "skin", r.readSkin); err != nil {
		return err
	}
	joints := len(mesh.Skin.Joints)
	if err := r.Reserve(joints, 64); err != nil { // Each mesh costs its skin's length wherever it is posed.
		return err
	}
	if g.fitsSkin == 0 || joints < g.fitsSkin {
		for i, p := range g.primitives {
			if err := r.Reserve(len(p.Joints), 1); err != nil { // A file can ask for this pass many times.
				return err
			}
			repaired, err := fitJoints(p, joints)
			if err != nil {
				return fmt.Errorf("primitive %d: %w", i, err)
			}
			if repaired {
				r.Warnf("%s: primitive %d names joints that its skin lacks, at weight 0", place, i)
			}
		}
		g.fitsSkin = joints
	}
	return r.bindRigidParts(mesh, place)
}

// fitJoints makes sure that a primitive names only the joints that a skin has.
func fitJoints(p *skeleton.Primitive, joints int) (repaired bool, err error) {
	for i, joint := range p.Joints {
		if int(joint) < joints {
			continue
		}
		if p.Weights[i] > 0 {
			return false, fmt.Errorf("vertex %d is weighted to joint %d, but its skin has %d joints", i/p.Influences, joint, joints)
		}
		p.Joints[i], repaired = 0, true
	}
	return repaired, nil
}

// bindRigidParts makes the primitives of a skinned mesh that have no weights follow its node.
func (r *reader) bindRigidParts(mesh *skeleton.Mesh, place string) error {
	shared := mesh.Skin
	for i, p := range mesh.Primitives {
		if len(p.Positions) == 0 {
			p.Influences = max(p.Influences, 1)
		}
		if p.Influences > 0 {
			continue
		}
		r.Warnf("%s has a skin, but primitive %d has no joints and weights, so it follows the node", place, i)
		// Whoever checks or uploads the copy pays for all that it shares.
		if err := r.Reserve(len(p.Positions)*(1+len(p.Targets))+len(p.Indices)+len(p.Targets), 12); err != nil {
			return err
		}
		if mesh.Skin == shared {
			mesh.Primitives = slices.Clone(mesh.Primitives)
			mesh.Skin = &skeleton.Skin{
				Joints:       append(slices.Clone(shared.Joints), mesh.Joint),
				InverseBinds: append(slices.Clone(shared.InverseBinds), mgl32.Ident4()),
			}
		}
		rigid := *p
		rigid.Influences = 1
		rigid.Joints = slices.Repeat([]uint16{uint16(len(shared.Joints))}, len(p.Positions))
		rigid.Weights = slices.Repeat([]float32{1}, len(p.Positions))
		mesh.Primitives[i] = &rigid
	}
	return nil
}
