package fbx

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/asset/internal/fbx/record"
	"github.com/sinew/sinew/asset/internal/intake"
	"github.com/sinew/sinew/skeleton"
)

// A term is one of the properties that make a node's transform. Any of them may be animated.
type term int

const (
	translation term = iota
	rotation
	scaling
	preRotation
	postRotation
	rotationOffset
	rotationPivot
	scalingOffset
	scalingPivot
	termCount
)

var termNames = [termCount]string{
	"Lcl Translation", "Lcl Rotation", "Lcl Scaling", "PreRotation", "PostRotation",
	"RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot",
}

// The values of InheritType, which says what a parent's scale does to its child.
const (
	inheritAlongOwnAxes = 0 // It multiplies the child's own, and so never shears.
	inheritAsMatrix     = 1 // As in glTF.
	inheritNoScale      = 2 // It only moves the child: Maya's segment scale compensation.
)

// A node is one of the file's models.
type node struct {
	object   *object
	name     string
	index    int // In reader.nodes.
	parent   *node
	children []*node

	rest         [termCount]mgl64.Vec3
	order        eulerOrder
	plainEuler   bool       // Its pre- and post-rotation are switched off.
	geometric    mgl64.Mat4 // Moves its mesh, and not its children.
	hidden       bool
	inherit      int64
	scaleSource  *node // The ancestor whose scale, with that of its own source, multiplies this node's along its own axes.
	unevenScale  bool  // Whether its scale, with its source's, differs between axes, at rest or in some take.
	scaleDivisor bool  // Whether a descendant divides by its scale, which must then not be 0.

	unit        float64 // What lengths in its own space are multiplied by.
	joint       int
	compensator int // A joint just above its own, which undoes the parent's scale; or -1.
}

// readNodes makes the hierarchy.
func (r *reader) readNodes() error {
	var all, tops []*node
	for i := range r.objects {
		if o := &r.objects[i]; o.Is("Model") && !isViewport(o) {
			if err := intake.Within(len(all)+1, r.Limits.Nodes, "nodes", "Nodes"); err != nil {
				return err
			}
			if err := r.roomForJoints(len(all) + 1); err != nil {
				return err
			}
			o.node = &node{object: o, name: r.nameOf(o), index: -1, compensator: -1}
			all = append(all, o.node)
		}
	}
	if len(all) == 0 {
		return errors.New("the file has no nodes, so there is nothing to show or to animate")
	}
	for _, n := range all {
		if err := r.check(n.object, r.readNode(n)); err != nil {
			return err
		}
		if n.parent == nil {
			tops = append(tops, n)
		} else {
			n.parent.children = append(n.parent.children, n)
		}
	}
	for _, n := range tops {
		n.unit = r.unitBelow(n)
		r.listNodes(n)
	}
	for _, n := range all {
		if n.index < 0 {
			return r.check(n.object, errors.New("its ancestors form a cycle"))
		}
	}
	return nil
}

// isViewport reports whether a model is one of the cameras that MotionBuilder saves for its own windows, far from the scene.
func isViewport(o *object) bool {
	for range o.sources("Model") {
		return false
	}
	return o.isA("CameraSwitcher") || o.isA("Camera") && bytes.HasPrefix(bytes.TrimPrefix(o.title, []byte("Model::")), []byte("Producer "))
}

func (r *reader) roomForJoints(count int) error {
	return intake.Within(count, r.Limits.Joints, "joints (every node of the scene is one)", "Joints")
}

func (r *reader) readNode(n *node) error {
	for _, output := range n.object.outputs {
		if output.object != nil && output.node != nil && len(output.property) == 0 && n.parent == nil {
			n.parent = output.node
		}
	}
	p := r.properties(n.object)
	n.rest[scaling] = ones
	for t, name := range termNames {
		n.rest[t] = p.vector(name, n.rest[t])
		numbers := p.find(name)
		numbers.Skip(3)
		if numbers.More() {
			return fmt.Errorf("its %s has over three numbers; %s", name, record.DecimalCommas)
		}
		if v := n.rest[t]; !finite(v[0]) || !finite(v[1]) || !finite(v[2]) {
			return fmt.Errorf("its %s is not finite (NaN or infinity)", name)
		}
	}
	n.order = eulerOrders[0]
	n.plainEuler = p.integer("RotationActive", 1) == 0 || p.integer("RotationSpaceForLimitOnly", 0) != 0
	if order := p.integer("RotationOrder", 0); !n.plainEuler && order > 0 && order < int64(len(eulerOrders)) {
		n.order = eulerOrders[order]
	}
	n.geometric = compose(p.vector("GeometricTranslation", zeros), eulerOrders[0].quat(p.vector("GeometricRotation", zeros)), p.vector("GeometricScaling", ones))
	n.hidden = p.number("Visibility", 1) == 0
	n.inherit = p.integer("InheritType", inheritAsMatrix)
	if n.parent == nil || n.inherit != inheritAlongOwnAxes && n.inherit != inheritNoScale {
		n.inherit = inheritAsMatrix
	}
	return nil
}

// unitBelow decides where a top node puts the change to metres. Usually it goes into every length
// below. Blender gives its top nodes a scale of 100 to make centimetres, and then the two cancel.
func (r *reader) unitBelow(top *node) float64 {
	s := top.rest[scaling]
	size := math.Cbrt(math.Abs(s[0] * s[1] * s[2]))
	if math.Abs(math.Log(size*r.metres)) < math.Abs(math.Log(size)) {
		return 1
	}
	return r.metres
}

// listNodes adds a branch to r.nodes, depth first.
func (r *reader) listNodes(n *node) {
	n.index, r.nodes = len(r.nodes), append(r.nodes, n)
	for _, child := range n.children {
		child.unit = n.unit
		switch child.inherit {
		case inheritAlongOwnAxes:
			child.scaleSource = n
		case inheritNoScale:
			child.scaleSource = n.scaleSource
		}
		r.listNodes(child)
	}
}

// makeJoints makes a joint for each node, and another above those whose transform is not a translation, a rotation and a scale.
func (r *reader) makeJoints() error {
	if err := r.findUnevenScales(); err != nil {
		return err
	}
	for _, n := range r.nodes {
		if n.needsCompensator() || n.inherit == inheritNoScale {
			for divisor := n.parent; divisor != nil && !divisor.scaleDivisor; divisor = divisor.scaleSource {
				divisor.scaleDivisor = true
			}
		}
	}
	top := r.addAxesJoint()
	for _, m := range r.newMotions() {
		parent, rest := top, m.transform(instant{})
		if m.parent != nil {
			parent = m.parent.joint
		}
		if m.needsCompensator() {
			above := skeleton.Identity()
			above.Translation, above.Scale = rest.Translation, narrow(m.compensation(instant{}))
			m.compensator = r.addJoint(m.name+" (scale compensation)", parent, above)
			parent, rest.Translation = m.compensator, narrow(zeros)
		}
		m.joint = r.addJoint(m.name, parent, rest)
	}
	return r.roomForJoints(len(r.model.Skeleton.Joints))
}

// addAxesJoint returns a root that turns the file's axes to glTF's, or -1 if they are the same. Turning each top node
// instead would set a rig's files at odds: Unreal puts a node above the root bone in a character, and none in its clips.
func (r *reader) addAxesJoint() int {
	if r.axes == mgl64.Ident3() {
		return -1
	}
	return r.addJoint("(axes)", -1, skeleton.Decompose(narrowMatrix(r.axes.Mat4())))
}

func (n *node) needsCompensator() bool { return n.inherit != inheritAsMatrix && n.parent.unevenScale }

func (r *reader) addJoint(name string, parent int, rest skeleton.Transform) int {
	s, matrix := r.model.Skeleton, rest.Matrix()
	if parent >= 0 {
		matrix = r.restMatrices[parent].Mul4(matrix)
	}
	r.restMatrices = append(r.restMatrices, matrix)
	s.Joints = append(s.Joints, skeleton.Joint{Name: name, Parent: parent, Rest: rest, Node: len(s.Joints)})
	return len(s.Joints) - 1
}

// findUnevenScales looks at the rest pose and through every take. An even scale
// commutes with a rotation, so under one, no inherit type needs a joint of its own.
func (r *reader) findUnevenScales() error {
	for _, n := range r.nodes {
		n.unevenScale = isUneven(n.rest[scaling]) || n.scaleSource != nil && n.scaleSource.unevenScale
		if !n.passesScaleSpecially() {
			continue
		}
		for _, t := range r.takes {
			s := t.motions[n.index].signals[scaling]
			if n.unevenScale || s == nil {
				continue
			}
			plan, err := t.schedule(s.appendMovingCurves(nil))
			if err == nil {
				err = r.Reserve(len(plan.moments), len(s.parts))
			}
			if err != nil {
				return r.check(t.object, err)
			}
			for _, m := range plan.moments {
				n.unevenScale = n.unevenScale || isUneven(s.at(instant{time: m.at}))
			}
		}
	}
	return nil
}

func (n *node) passesScaleSpecially() bool {
	for _, child := range n.children {
		if child.inherit != inheritAsMatrix {
			return true
		}
	}
	return false
}

// isUneven allows for the noise that baking leaves in a scale of 1.
func isUneven(s mgl64.Vec3) bool {
	const noise = 1e-4
	return max(math.Abs(s[1]-s[0]), math.Abs(s[2]-s[0])) > noise*math.Abs(s[0])
}
