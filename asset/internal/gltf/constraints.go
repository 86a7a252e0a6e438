package gltf

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

const nodeConstraint = "VRMC_node_constraint"

var (
	rollAxes = map[string]mgl32.Vec3{"X": {1, 0, 0}, "Y": {0, 1, 0}, "Z": {0, 0, 1}}
	aimAxes  = map[string]mgl32.Vec3{
		"PositiveX": {1, 0, 0}, "PositiveY": {0, 1, 0}, "PositiveZ": {0, 0, 1}, "NegativeX": {-1, 0, 0}, "NegativeY": {0, -1, 0}, "NegativeZ": {0, 0, -1},
	}

	// constraintKinds are the file's keys, by skeleton.ConstraintKind.
	constraintKinds = [...]struct {
		key  string
		axes map[string]mgl32.Vec3
	}{{"rotation", nil}, {"roll", rollAxes}, {"aim", aimAxes}}
)

// readConstraints lists each constraint after those that it depends on.
func (r *reader) readConstraints() error {
	joints := r.model.Skeleton.Joints
	waiting := map[int]skeleton.JointConstraint{}
	for j, joint := range joints {
		var extensions map[string]json.RawMessage
		_ = json.Unmarshal(r.doc.Nodes[joint.Node].Extensions, &extensions) // Anything but an object has none.
		if extensions[nodeConstraint] == nil {
			continue
		}
		if c, err := r.readConstraint(j, extensions[nodeConstraint]); err != nil {
			r.Warnf("the constraint of %s is ignored: %v", r.nodeName(joint.Node), err)
		} else {
			waiting[j] = c
		}
	}
	var add func(joint int)
	add = func(joint int) {
		c, found := waiting[joint]
		if !found {
			return
		}
		delete(waiting, joint) // A cycle, which the specification forbids, is cut here.
		if c.Kind == skeleton.ConstraintAim {
			for _, above := range r.model.Skeleton.Chain(r.model.Skeleton.Chain(nil, joints[joint].Parent), joints[c.Source].Parent) {
				add(above)
			}
		} else {
			add(c.Source)
		}
		r.model.Constraints = append(r.model.Constraints, c)
	}
	for _, joint := range slices.Sorted(maps.Keys(waiting)) {
		add(joint)
	}
	return nil
}

func (r *reader) readConstraint(joint int, extension json.RawMessage) (c skeleton.JointConstraint, err error) {
	type entry struct {
		Source            ref
		RollAxis, AimAxis string
		Weight            *float32
	}
	var file struct {
		Constraint struct{ Rotation, Roll, Aim *entry }
	}
	if err := json.Unmarshal(extension, &file); err != nil {
		return c, describeMismatch(err)
	}
	for kind, e := range []*entry{file.Constraint.Rotation, file.Constraint.Roll, file.Constraint.Aim} {
		if e == nil {
			continue
		}
		axes := constraintKinds[kind].axes
		c = skeleton.JointConstraint{Kind: skeleton.ConstraintKind(kind), Joint: joint, Axis: axes[e.RollAxis+e.AimAxis], Weight: mgl32.Clamp(or(e.Weight, 1), 0, 1)}
		c.Source, err = r.joint(e.Source)
		switch {
		case err == nil && c.Source == joint:
			err = errors.New("it is its own source")
		case err == nil && axes != nil && c.Axis == mgl32.Vec3{}:
			err = fmt.Errorf("the axis %.20q is unknown", e.RollAxis+e.AimAxis)
		}
		return c, err
	}
	return c, errors.New("it is not a roll, an aim or a rotation")
}

func (w *writer) writeConstraints() {
	old := w.old.model.Constraints
	for _, c := range old {
		if !slices.Contains(w.model.Constraints, c) {
			dropChild(w.node(w.nodeOf[c.Joint]), "extensions", nodeConstraint)
		}
	}
	if len(old) > 0 && len(w.model.Constraints) == 0 {
		w.dropExtension(nodeConstraint)
	}
	for _, c := range w.model.Constraints {
		if slices.Contains(old, c) {
			continue
		}
		kind := constraintKinds[c.Kind]
		written := object{"source": w.nodeOf[c.Source], "weight": c.Weight}
		for name, axis := range kind.axes {
			if along := axis.Dot(c.Axis.Normalize()); along > 0.9999 || c.Kind == skeleton.ConstraintRoll && along < -0.9999 {
				written[kind.key+"Axis"] = name
			}
		}
		if kind.axes != nil && written[kind.key+"Axis"] == nil {
			w.Warnf("the constraint of %.100q is left out, since %s takes only the axes X, Y and Z", w.model.Skeleton.Joints[c.Joint].Name, nodeConstraint)
			continue
		}
		w.extend(w.node(w.nodeOf[c.Joint]), nodeConstraint, object{"constraint": object{kind.key: written}})
	}
}
