package ui

import (
	"math"
	"os"
	"strings"
	"testing"
)

func (u *user) menu(name string) {
	u.t.Helper()
	for _, c := range u.commands() {
		if c.name == name {
			c.run()
			u.send()
			return
		}
	}
	u.t.Fatalf("no menu has %q", name)
}

func TestExportDialogs(t *testing.T) {
	u := newUser(t)
	s := u.s
	u.key("5")
	u.expect(s.Camera.Yaw == math.Pi && s.Camera.Orthographic, "the view from the back", s.Camera)

	s.Timeline.Play("walk")
	s.Paused, s.Range = true, [2]float64{0, 1.0 / 30}
	if err := os.WriteFile("demo-walk-0001.png", []byte("precious"), 0o666); err != nil {
		t.Fatal(err)
	}
	u.menu("Export numbered frames…")
	u.key("Enter")
	u.expect(strings.Contains(u.picker.problem, "demo-walk-0001.png exists"), "a frame is not replaced unasked", u.picker.problem)
	u.key("Escape")

	s.Hidden = nil
	u.menu("Export a sprite sheet…")
	u.write("0")
	u.key("Enter")
	u.expect(u.dialogs.form != nil && strings.Contains(u.dialogs.form.problem, "from 1 to 64"), "no directions", u.dialogs.form)
	u.key("Backspace")
	u.write("1")
	u.key("Enter")
	u.send()
	u.key("Enter")
	err := s.Settle()
	atlas, _ := os.ReadFile("demo-walk.sprites.json")
	u.expect(err == nil && strings.Contains(string(atlas), `"walk-0"`), "the sprites", err, s.Notice)
}
