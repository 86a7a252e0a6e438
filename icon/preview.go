package icon

import ark "github.com/mlange-42/ark/ecs"

// linkPreviews points each temporary icon of a preview at the icon that it
// previews. It follows playback, in which another worker may hold the original's list.
func (s *System) linkPreviews() {
	for query := s.previews.Query(); query.Next(); {
		icon, owner, temp := query.Get()
		if preview := s.temps.Get(owner.Entity); preview != nil {
			temp.Original = s.counterpart(*icon, preview.Original)
		}
	}
}

// counterpart returns the original's icon that a preview's icon stands in for, or zero.
func (s *System) counterpart(icon Icon, original ark.Entity) ark.Entity {
	if target := s.temps.Get(icon.Target); target != nil && !target.Original.IsZero() {
		icon.Target = target.Original
	}
	list := s.lists.Get(original)
	for i, candidate := range list.All() {
		if list.copies[i].matches(&icon) && !s.deleted.Has(candidate) {
			return candidate
		}
	}
	return ark.Entity{}
}
