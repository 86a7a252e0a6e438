// Metadata: a tree of named values for some attributes, then one for the mesh.
// glTF has no use for it, but it has no length, so it must be walked.

package draco

import "math"

func (r *reader) skipMetadata() {
	for attributes := r.count(); attributes > 0 && r.err == nil; attributes-- {
		r.varint(math.MaxUint32) // The attribute's id.
		r.skipMetadataTree()
	}
	r.skipMetadataTree()
}

// skipMetadataTree counts the nodes still to come, so any depth takes no memory.
func (r *reader) skipMetadataTree() {
	for nodes := r.skipMetadataNode(); nodes > 0 && r.err == nil; nodes-- {
		r.skipName()
		nodes += r.skipMetadataNode()
	}
}

func (r *reader) skipMetadataNode() (children int64) {
	for entries := r.count(); entries > 0 && r.err == nil; entries-- {
		r.skipName()
		r.block()
	}
	return int64(r.count())
}

func (r *reader) skipName() {
	r.bytes(int(r.uint8()))
}
