package ui

import (
	"image"
	"testing"
)

func TestAltGrTypes(t *testing.T) {
	u := newUser(t)
	altGr := Modifiers{Ctrl: true, Alt: true}
	press := func(name string, typed rune) {
		u.send(Key{"", true, altGr}, Key{name, true, altGr}, Text(typed), Key{name, false, altGr}, Key{})
	}
	press("Q", '@')
	u.click(image.Pt(100, 80))
	press("Q", '@')
	press("", '\\')
	press("A", 'ą')
	u.send(Text('x'), Key{"", true, Modifiers{Ctrl: true}}, Key{})
	u.expect(!u.Quit && u.panels.clipSearch == `@\ąx`, "what a German or a Polish keyboard types on Windows", u.Quit, u.panels.clipSearch)
}

func TestCommandIsCtrlOnlyOnAMac(t *testing.T) {
	defer func(was bool) { onMac = was }(onMac)
	key := Key{"Z", true, Modifiers{Super: true, Shift: true}}
	for mac, want := range map[bool]string{true: "Ctrl+Shift+Z", false: "Super+Shift+Z"} {
		if onMac = mac; key.chord() != want {
			t.Errorf("on a Mac: %v; got %s, want %s", mac, key.chord(), want)
		}
	}
}

func TestADoubleClickSurvivesSlowFrames(t *testing.T) {
	u := newUser(t)
	u.sizes.Left = 300
	u.send(Move{X: 300, Y: 300})
	for _, event := range []Event{Button{Down: true}, Button{}, Button{Down: true}, Button{}} {
		u.Send(event)
	}
	for range 4 {
		if err := u.Update(window, scale, 0.5); err != nil {
			t.Fatal(err)
		}
	}
	u.expect(u.sizes.Left == 0, "the panel's size is reset", u.sizes)
}

func TestPaste(t *testing.T) {
	u := newUser(t)
	u.copied = "walk"
	u.click(image.Pt(100, 80))
	if onMac {
		u.key("Super+V")
	} else {
		u.key("Ctrl+V")
	}
	u.expect(u.panels.clipSearch == "walk", "the search", u.panels.clipSearch)
}
