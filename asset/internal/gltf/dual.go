package gltf

import (
	"encoding/json"

	"github.com/sinew/sinew/skeleton"
)

// dualKey holds a mesh's share of dual quaternions in its node's extras, since glTF skins only linearly.
const dualKey = "dualQuaternions"

// readDualShare returns the share of dual quaternions that a node asks for. Extras may be anything at all.
func (r *reader) readDualShare(n *node) float32 {
	var known map[string]any
	_ = json.Unmarshal(n.Extras, &known)
	switch value := known[dualKey].(type) {
	case nil:
		return 0
	case bool:
		if value {
			return 1
		}
		return 0
	case float64:
		if value >= 0 && value <= 1 {
			return float32(value)
		}
	}
	r.Warnf("node %q: extras.%s is not a number from 0 to 1, so its mesh is skinned linearly", n.Name, dualKey)
	return 0
}

// writeDualShare writes a mesh's share, where it differs from that of the file's own mesh, which may be nil.
func writeDualShare(node object, mesh, old *skeleton.Mesh) {
	if old != nil && old.DualQuaternions == mesh.DualQuaternions {
		return
	}
	dropChild(node, "extras", dualKey)
	if mesh.Skin != nil && mesh.DualQuaternions != 0 {
		child(node, "extras")[dualKey] = mesh.DualQuaternions
	}
}
