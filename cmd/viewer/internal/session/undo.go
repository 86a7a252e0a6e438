package session

// CanUndo reports whether Undo and Redo have anything to do.
func (s *Session) CanUndo() (undo, redo bool) {
	last, next := s.History.Next()
	return last != "" || s.Zones.Draft() != nil, next != "" && s.Zones.Draft() == nil
}

// Undo takes back the last corner that was drawn, else the zone that is being previewed, else the last change.
func (s *Session) Undo() error {
	if s.Zones.Draft() != nil {
		return s.Zones.UndoDraft()
	}
	s.Edits.Record()
	last, _ := s.History.Next()
	return s.replay("Undone: ", last, s.History.Undo)
}

// Redo makes the last change that was undone.
func (s *Session) Redo() error {
	if s.Zones.Draft() != nil {
		return nil
	}
	s.Edits.Record()
	_, next := s.History.Next()
	return s.replay("Redone: ", next, s.History.Redo)
}

func (s *Session) replay(verb, name string, change func() error) error {
	if err := s.Edits.Ready(); name == "" || err != nil {
		return err
	}
	s.Stale = true
	s.Tell(verb + name + ".")
	return change()
}
