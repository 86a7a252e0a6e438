package frame

// A Registry gives values small IDs, and uses those of removed values again.
type Registry[T any] struct {
	// ByID has nil in the gaps.
	ByID []*T
	// Changed lists the IDs that were added or removed, until the host has planned them and empties it.
	Changed []uint32
	// Revision counts the changes.
	Revision int64

	free []uint32
}

func (r *Registry[T]) add(value *T) (id uint32) {
	if last := len(r.free) - 1; last >= 0 {
		id, r.free = r.free[last], r.free[:last]
	} else {
		id, r.ByID = uint32(len(r.ByID)), append(r.ByID, nil)
	}
	r.ByID[id], r.Changed = value, append(r.Changed, id)
	r.Revision++
	return id
}

func (r *Registry[T]) remove(id uint32) {
	r.ByID[id], r.free, r.Changed = nil, append(r.free, id), append(r.Changed, id)
	r.Revision++
}
