package fbx

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinew/sinew/asset/internal/fbx/record"
	"github.com/sinew/sinew/skeleton"
)

// A cluster is one bone's part in a skin. Its matrices are of the bind pose, in the file's units and axes.
type cluster struct {
	*object
	bone                    *node
	meshToBone, boneToWorld mgl64.Mat4 // Each is all zeros if the file leaves it out.
}

func (c cluster) lacksBindPose() bool { return c.meshToBone == mgl64.Mat4{} }

// readClusters returns those of a geometry's first skin that has any, and that skin's share of dual quaternions.
func (r *reader) readClusters(n *node, geometry *object) (clusters []cluster, dual float32, err error) {
	for _, skin := range geometry.sourcesOf("Deformer", "Skin") {
		if len(clusters) > 0 {
			r.Warnf("%s has several skins, and only the first is used", r.describe(n.object))
			break
		}
		sources := skin.sourcesOf("Deformer", "Cluster")
		if err := r.visit(append(sources, skin)...); err != nil {
			return nil, 0, err
		}
		for _, source := range sources {
			c := cluster{object: source}
			for bone := range source.sources("Model") {
				c.bone = bone.node
			}
			readMatrix(&c.meshToBone, source.Child("Transform"))
			readMatrix(&c.boneToWorld, source.Child("TransformLink"))
			if c.bone != nil {
				clusters = append(clusters, c)
			} else if !source.Child("Indexes").IsEmpty() {
				r.Warnf("%s: the bone of %s is not in the file, so its weights are ignored", r.describe(n.object), r.describe(source))
			}
		}
		if slices.ContainsFunc(clusters, cluster.lacksBindPose) {
			r.Warnf("%s: its skin has no bind pose, so the nodes' own pose is taken for that", r.describe(n.object))
		}
		if len(clusters) > 0 {
			dual = r.readDualShare(n, geometry, skin)
		}
	}
	return clusters, dual, nil
}

// readDualShare returns how much of a skin is by dual quaternions. A file may give each point its own share, and a mesh has one.
func (r *reader) readDualShare(n *node, geometry, skin *object) float32 {
	switch string(skin.Child("SkinningType").Bytes()) {
	case "DualQuaternion":
		return 1
	case "Blend":
		shares := record.Array[float64](skin.Child("BlendWeights"))
		points := max(1, len(shares), len(record.Array[float64](geometry.Child("Vertices")))/3) // Those not listed are linear.
		var sum, most float64
		for _, share := range shares {
			if share > 0 {
				sum, most = sum+min(share, 1), max(most, min(share, 1))
			}
		}
		mean := sum / float64(points)
		if most-mean > 1e-3 {
			r.Warnf("%s has a share of dual quaternions for each vertex, and is given their mean, %.2g", r.describe(n.object), mean)
		}
		return float32(mean)
	}
	return 0
}

func readMatrix(m *mgl64.Mat4, source record.Record) {
	if numbers := record.Array[float64](source); len(numbers) >= len(m) {
		*m = mgl64.Mat4(numbers)
		m.SetRow(3, mgl64.Vec4{0, 0, 0, 1})
	}
}

// bindSpace returns the change from a node's space in the file to the space of its vertices in the model, and back.
// Skinned vertices are stored where they stood when they were bound, so that all of a rig's meshes have the same inverse binds.
func (r *reader) bindSpace(n *node, clusters []cluster) (to, from mgl64.Mat4) {
	if len(clusters) > 0 {
		to = r.axes.Mul(r.metres).Mat4().Mul4(clusters[0].boneToWorld).Mul4(clusters[0].meshToBone)
		if from, ok := invert(to); ok {
			return to, from
		}
	}
	return uniformScale(n.unit), uniformScale(1 / n.unit)
}

// inverseBind takes vertices, which fromSpace takes to the node's space in the file, to the space of the cluster's joint.
func (r *reader) inverseBind(n *node, c cluster, fromSpace mgl64.Mat4) mgl32.Mat4 {
	if c.lacksBindPose() {
		worldToJoint, _ := skeleton.Inverse(r.restMatrices[c.bone.joint])
		return worldToJoint.Mul4(r.restMatrices[n.joint]).Mul4(narrowMatrix(uniformScale(n.unit).Mul4(fromSpace)))
	}
	toJoint := uniformScale(c.bone.unit)
	exact := toJoint.Mul4(c.meshToBone).Mul4(fromSpace)
	// The bone's own matrix says the same without the mesh's rounding errors, and so lets meshes share a palette entry.
	if worldToBone, ok := invert(r.axes.Mul(r.metres).Mat4().Mul4(c.boneToWorld)); ok {
		shared, size := toJoint.Mul4(worldToBone), exact.Col(0).Len()
		if shared.ApproxFuncEqual(exact, func(a, b float64) bool { return math.Abs(a-b) <= 5e-6*size }) {
			exact = shared
		}
	}
	return narrowMatrix(exact)
}

func narrowMatrix(m mgl64.Mat4) (narrowed mgl32.Mat4) {
	for i, number := range m {
		narrowed[i] = float32(number)
	}
	return narrowed
}

// An influence is an entry in one control point's list.
type influence struct {
	joint   uint16
	weight  float32
	earlier int32 // The point's previous entry, or -1.
}

// weighting gathers a skin's weights by control point.
type weighting struct {
	latest, counts []int32
	influences     []influence
}

func (w *weighting) add(point, joint int, weight float32) {
	w.influences = append(w.influences, influence{uint16(joint), weight, w.latest[point]})
	w.latest[point] = int32(len(w.influences) - 1)
	w.counts[point]++
}

// bind gives a geometry's parts their weights, and returns their skin, or nil if they have none.
func (r *reader) bind(n *node, g *geometry, clusters []cluster, fromSpace mgl64.Mat4) (*skeleton.Skin, error) {
	if len(clusters) == 0 {
		return nil, nil
	}
	if err := r.Reserve(len(clusters), 512); err != nil {
		return nil, err
	}
	skin, entryOf := &skeleton.Skin{}, map[*node]int{}
	w := &weighting{latest: slices.Repeat([]int32{-1}, len(g.points)), counts: make([]int32, len(g.points)), influences: make([]influence, 0, 4*len(g.points))}
	// A joint may be in a skin once, and not in its own mesh's. A second use takes a child that stands where it does.
	addEntry := func(bone *node, inverseBind mgl32.Mat4) int {
		entry, listed := entryOf[bone]
		if listed && skin.InverseBinds[entry] == inverseBind {
			return entry
		}
		joint := bone.joint
		if listed || bone == n {
			joint = r.addJoint(bone.name+" (skin)", joint, skeleton.Identity())
		}
		entryOf[bone] = len(skin.Joints)
		skin.Joints, skin.InverseBinds = append(skin.Joints, joint), append(skin.InverseBinds, inverseBind)
		return entryOf[bone]
	}
	for _, c := range clusters {
		err := w.addCluster(c, addEntry(c.bone, r.inverseBind(n, c, fromSpace)))
		if err == nil {
			err = cmp.Or(r.Reserve(len(c.bone.name), 1), r.roomForJoints(len(r.model.Skeleton.Joints)))
		}
		if err := r.check(c.object, err); err != nil {
			return nil, err
		}
	}
	ownInverseBind := narrowMatrix(uniformScale(n.unit).Mul4(fromSpace))
	for point, count := range w.counts {
		if count == 0 && g.latest[point] >= 0 { // A vertex with no weight follows the mesh's node.
			w.add(point, addEntry(n, ownInverseBind), 1)
		}
	}
	for _, part := range g.parts {
		if err := r.giveWeights(part, w); err != nil {
			return nil, err
		}
	}
	return skin, nil
}

func (w *weighting) addCluster(c cluster, joint int) error {
	points, weights := record.Array[int32](c.Child("Indexes")), record.Array[float64](c.Child("Weights"))
	if len(points) != len(weights) {
		return fmt.Errorf("it has %d weights for %d vertices", len(weights), len(points))
	}
	for i, point := range points {
		// A mesh that was edited after it was bound may keep weights for vertices that it has lost.
		if weight := float32(weights[i]); point >= 0 && int(point) < len(w.counts) && weight > 0 && finite(weight) {
			w.add(int(point), joint, weight)
		}
	}
	return nil
}

func (r *reader) giveWeights(part *meshPart, w *weighting) error {
	for _, point := range part.points {
		part.Influences = max(part.Influences, int(w.counts[point]))
	}
	if part.Influences > math.MaxUint16 {
		return errors.New("a vertex has over 65,535 weights")
	}
	if err := r.Reserve(len(part.points), 6*part.Influences); err != nil {
		return err
	}
	part.Joints, part.Weights = make([]uint16, len(part.points)*part.Influences), make([]float32, len(part.points)*part.Influences)
	for vertex, point := range part.points {
		joints, weights := part.Joints[vertex*part.Influences:], part.Weights[vertex*part.Influences:]
		for at, count := w.latest[point], 0; at >= 0; at, count = w.influences[at].earlier, count+1 {
			// Heaviest first, for the engines that keep only the first four.
			next, place := w.influences[at], count
			for ; place > 0 && count < 64 && weights[place-1] <= next.weight; place-- {
				joints[place], weights[place] = joints[place-1], weights[place-1]
			}
			joints[place], weights[place] = next.joint, next.weight
		}
	}
	return nil
}
