package session

// CanUndo reports whether Undo and Redo have anything to do.
func (s *Session) CanUndo() (undo, redo bool) {
	last, next := s.History.Next()
	return last != "" || s.Zones.Draft() != nil, next != "" && s.Zones.Draft() == nil
}

// Undo takes back the last corner that was drawn, else the zone that is being previewed, else the last change.
func (s *Session) Undo() error {
	s.Stale = true
	if s.Zones.Draft() != nil {
		return s.Zones.UndoDraft()
	}
	return s.History.Undo()
}

// Redo makes the last change that was undone.
func (s *Session) Redo() error {
	if s.Zones.Draft() != nil {
		return nil
	}
	s.Stale = true
	return s.History.Redo()
}
