package ui

import (
	"os"
	"testing"
)

func TestArrowsSteerAGraphThatMatchesMotion(t *testing.T) {
	u := newUser(t)
	graph := `{"version": 2, "layers": [{"states": [{"name": "move", "matching": {"clips": [{"clip": "idle"}, {"clip": "walk"}, {"clip": "run"}]}}]}]}`
	if err := os.WriteFile("move.json", []byte(graph), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := u.s.Animator.RunGraph("move.json"); err != nil {
		t.Fatal(err)
	}
	u.s.Camera.Yaw, u.s.Speed = 0, 4
	for _, want := range []struct {
		key  Key
		clip string
	}{{Key{Name: "Right", Down: true}, "walk"}, {Key{Down: true, Modifiers: Modifiers{Shift: true}}, "run"}, {Key{Name: "Right"}, "idle"}} {
		u.send(want.key)
		for range 20 {
			u.s.Update(0.02)
		}
		match := u.s.Animator.Match()
		u.expect(match.Clip.Name() == want.clip && match.Wanted[2].Facing[0] > 0.95 && !u.s.Paused, "to "+want.clip+", facing right", match.Clip.Name(), match.Wanted)
	}
}
