package gltf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// This file reads a VRM's expressions and look-at, and the nodes through which a VRMA keys them.

// presets0 has VRM 1.0's names for those presets of 0.x that it renamed.
var presets0 = map[string]string{
	"a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh", "joy": "happy", "sorrow": "sad", "fun": "relaxed",
	"blink_l": "blinkLeft", "blink_r": "blinkRight", "lookup": "lookUp", "lookdown": "lookDown", "lookleft": "lookLeft", "lookright": "lookRight",
}

var overrides = map[string]skeleton.ExpressionOverride{"block": skeleton.ExpressionOverrideBlock, "blend": skeleton.ExpressionOverrideBlend}

func (r *reader) readExpressions() error {
	if r.extensions[vrm1] == nil {
		return r.readExpressions0()
	}
	type expressions map[string]struct {
		MorphTargetBinds []struct {
			Node, Index ref
			Weight      float32
		}
		IsBinary                                     bool
		OverrideMouth, OverrideBlink, OverrideLookAt string
	}
	var file struct {
		Expressions struct{ Preset, Custom expressions }
	}
	if !r.decode(vrm1, "expressions", &file) {
		return nil
	}
	for _, set := range []expressions{file.Expressions.Preset, file.Expressions.Custom} {
		for _, name := range slices.Sorted(maps.Keys(set)) {
			given := set[name]
			e := skeleton.Expression{Name: name, Binary: given.IsBinary,
				Mouth: overrides[given.OverrideMouth], Blink: overrides[given.OverrideBlink], Gaze: overrides[given.OverrideLookAt]}
			for _, bind := range given.MorphTargetBinds {
				joint, _ := r.joint(bind.Node)
				r.bindMorph(&e, joint, bind.Index, bind.Weight)
			}
			r.model.Expressions = append(r.model.Expressions, e)
		}
	}
	return nil
}

func (r *reader) readExpressions0() error {
	var file struct {
		BlendShapeMaster struct {
			BlendShapeGroups []struct {
				Name, PresetName word
				IsBinary         bool
				Binds            []struct {
					Mesh, Index ref
					Weight      float32
				}
			}
		}
	}
	if !r.decode(vrm0, "expressions", &file) {
		return nil
	}
	showing := map[ref][]int{} // The joints that show each mesh.
	for _, mesh := range r.model.Meshes {
		at := r.doc.Nodes[r.model.Skeleton.Joints[mesh.Joint].Node].Mesh
		showing[at] = append(showing[at], mesh.Joint)
	}
	for _, group := range file.BlendShapeMaster.BlendShapeGroups {
		preset := strings.ToLower(string(group.PresetName))
		if preset == "unknown" {
			preset = ""
		}
		e := skeleton.Expression{Name: cmp.Or(presets0[preset], preset, string(group.Name)), Binary: group.IsBinary}
		for _, bind := range group.Binds {
			if err := r.Reserve(len(showing[bind.Mesh]), 16); err != nil {
				return err
			}
			if showing[bind.Mesh] == nil {
				r.bindMorph(&e, -1, bind.Index, 0)
			}
			for _, joint := range showing[bind.Mesh] {
				r.bindMorph(&e, joint, bind.Index, bind.Weight/100)
			}
		}
		r.model.Expressions = append(r.model.Expressions, e)
	}
	return nil
}

func (r *reader) bindMorph(e *skeleton.Expression, joint int, target ref, weight float32) {
	morph, err := item(r.morphsOf[joint], target, "morph target")
	if err != nil || mgl32.Abs(weight) > 1e6 {
		r.Warnf("a part of the expression %.100q is ignored: its mesh or its morph target is not there, or its weight is far too large", e.Name)
		return
	}
	e.Binds = append(e.Binds, skeleton.MorphBind{Morph: *morph, Weight: weight})
}

// A gazeRange has 1.0's keys and 0.x's.
type gazeRange struct{ InputMaxValue, OutputScale, XRange, YRange *float32 }

func (r *reader) readLookAt() error {
	var ranges [4]gazeRange
	var byExpressions bool
	l := skeleton.LookAt{Head: r.humanBone("head"), LeftEye: -1, RightEye: -1}
	if r.extensions[vrm1] != nil {
		var file struct {
			LookAt *struct {
				Type                                                                                       string
				OffsetFromHeadBone                                                                         mgl32.Vec3
				RangeMapHorizontalInner, RangeMapHorizontalOuter, RangeMapVerticalDown, RangeMapVerticalUp gazeRange
			}
		}
		if !r.decode(vrm1, "look-at", &file) || file.LookAt == nil {
			return nil
		}
		given := file.LookAt
		l.Offset, byExpressions = given.OffsetFromHeadBone, given.Type == "expression"
		ranges = [...]gazeRange{given.RangeMapHorizontalInner, given.RangeMapHorizontalOuter, given.RangeMapVerticalDown, given.RangeMapVerticalUp}
	} else {
		var file struct {
			FirstPerson *struct {
				LookAtTypeName                                                                     string
				FirstPersonBoneOffset                                                              unityVector
				LookAtHorizontalInner, LookAtHorizontalOuter, LookAtVerticalDown, LookAtVerticalUp gazeRange
			}
		}
		if !r.decode(vrm0, "look-at", &file) || file.FirstPerson == nil {
			return nil
		}
		given := file.FirstPerson
		l.Offset, byExpressions = given.FirstPersonBoneOffset.vec(), given.LookAtTypeName == "BlendShape"
		ranges = [...]gazeRange{given.LookAtHorizontalInner, given.LookAtHorizontalOuter, given.LookAtVerticalDown, given.LookAtVerticalUp}
	}
	if !byExpressions {
		l.LeftEye, l.RightEye = r.humanBone("leftEye"), r.humanBone("rightEye")
	}
	if l.Head < 0 || !byExpressions && max(l.LeftEye, l.RightEye) < 0 || l.Offset.Len() > math.MaxFloat32 {
		return nil
	}
	for i, to := range []*skeleton.GazeRange{&l.Inner, &l.Outer, &l.Down, &l.Up} {
		output := cmp.Or(ranges[i].OutputScale, ranges[i].YRange)
		to.Input, to.Output = radians(or(cmp.Or(ranges[i].InputMaxValue, ranges[i].XRange), 90)), radians(or(output, 10))
		if byExpressions {
			to.Output = or(output, 1)
		}
	}
	r.model.LookAt = &l
	return nil
}

func radians(degrees float32) float32 { return degrees * (math.Pi / 180) }

// faceNodes are those through which a VRMA keys each expression, and the gaze.
type faceNodes struct {
	expressions map[string]ref
	gaze        ref
}

func (r *reader) readFaceNodes() faceNodes {
	var file struct {
		Expressions struct{ Preset, Custom map[string]struct{ Node ref } }
		LookAt      struct{ Node ref }
	}
	if !r.decode(vrma, "expressions and gaze", &file) {
		return faceNodes{}
	}
	expressions := map[string]ref{}
	for _, set := range []map[string]struct{ Node ref }{file.Expressions.Custom, file.Expressions.Preset} {
		for name, e := range set {
			expressions[name] = e.Node
		}
	}
	return faceNodes{expressions, file.LookAt.Node}
}

func (r *reader) readFaceJoints() error {
	expressions, gaze := r.face.expressions, r.face.gaze
	for _, name := range slices.Sorted(maps.Keys(expressions)) {
		joint, err := r.joint(expressions[name])
		if err != nil {
			r.Warnf("the keys of the expression %.100q are ignored: %v", name, err)
			continue
		}
		if r.model.ExpressionJoints == nil {
			r.model.ExpressionJoints = map[string]int{}
		}
		r.model.ExpressionJoints[name] = joint
	}
	if joint, err := r.joint(gaze); err == nil {
		r.model.GazeJoint = &joint
	} else if gaze.set() {
		r.Warnf("the keys of the gaze are ignored: %v", err)
	}
	return nil
}
