package ui

func (u *UI) springs() {
	s := u.s
	if s.Library.Model.Springs == nil {
		return
	}
	u.heading("Springs")
	if swing := !s.NoSprings; checkbox("Swing", &swing) {
		s.NoSprings = !swing
	}
	tip("Simulate the model's springs. The Springs overlay draws them and their colliders.")
}
