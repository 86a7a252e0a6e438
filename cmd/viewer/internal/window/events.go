package window

import (
	"math"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/sinew/sinew/cmd/viewer/internal/ui"
)

var keyNames = map[glfw.Key]string{
	glfw.KeySpace: "Space", glfw.KeyTab: "Tab", glfw.KeyEnter: "Enter", glfw.KeyKPEnter: "Enter", glfw.KeyEscape: "Escape",
	glfw.KeyLeft: "Left", glfw.KeyRight: "Right", glfw.KeyUp: "Up", glfw.KeyDown: "Down", glfw.KeyHome: "Home", glfw.KeyEnd: "End",
	glfw.KeyDelete: "Delete", glfw.KeyBackspace: "Backspace", glfw.KeyF1: "F1", glfw.KeyF2: "F2", glfw.KeyF12: "F12",
}

var modifierKeys = map[glfw.Key]glfw.ModifierKey{
	glfw.KeyLeftShift: glfw.ModShift, glfw.KeyRightShift: glfw.ModShift, glfw.KeyLeftControl: glfw.ModControl, glfw.KeyRightControl: glfw.ModControl,
	glfw.KeyLeftAlt: glfw.ModAlt, glfw.KeyRightAlt: glfw.ModAlt, glfw.KeyLeftSuper: glfw.ModSuper, glfw.KeyRightSuper: glfw.ModSuper,
}

// keyName goes by a letter's mark, so that Ctrl+Z is right on any Latin layout, and otherwise by its place.
// Symbols have no name, since each layout has them elsewhere.
func keyName(key glfw.Key) string {
	if name, named := keyNames[key]; named {
		return name
	}
	if key >= glfw.KeyApostrophe && key <= glfw.KeyGraveAccent {
		if mark := strings.ToUpper(glfw.GetKeyName(key, 0)); len(mark) == 1 && mark[0] >= 'A' && mark[0] <= 'Z' {
			return mark
		}
		if key >= glfw.Key0 && key <= glfw.Key9 || key >= glfw.KeyA && key <= glfw.KeyZ {
			return string(rune(key))
		}
	}
	return ""
}

func modifiers(held glfw.ModifierKey) ui.Modifiers {
	return ui.Modifiers{Ctrl: held&glfw.ModControl != 0, Shift: held&glfw.ModShift != 0, Alt: held&glfw.ModAlt != 0, Super: held&glfw.ModSuper != 0}
}

// listen sends the window's events to the panels.
func (w *Window) listen(panels *ui.UI) {
	w.glfw.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		toPoints := w.pixelsPerUnit() / w.pixelsPerPoint()
		panels.Send(ui.Move{X: float32(x) * toPoints, Y: float32(y) * toPoints})
	})
	w.glfw.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, held glfw.ModifierKey) {
		if button <= glfw.MouseButtonMiddle {
			panels.Send(ui.Button{Index: int(button), Down: action == glfw.Press, Modifiers: modifiers(held)})
		}
	})
	w.glfw.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, held glfw.ModifierKey) {
		if held |= modifierKeys[key]; action == glfw.Release { // X11 gives a modifier as it was before its own event.
			held &^= modifierKeys[key]
		}
		panels.Send(ui.Key{Name: keyName(key), Down: action != glfw.Release, Modifiers: modifiers(held)})
	})
	w.glfw.SetScrollCallback(func(_ *glfw.Window, sideways, notches float64) {
		if math.Abs(sideways) > math.Abs(notches) { // A touchpad gives a little of both.
			panels.Send(ui.Swipe(sideways))
		} else {
			panels.Send(ui.Wheel(notches))
		}
	})
	w.glfw.SetCharCallback(func(_ *glfw.Window, typed rune) { panels.Send(ui.Text(typed)) })
	w.glfw.SetDropCallback(func(_ *glfw.Window, paths []string) { panels.Send(ui.Drop(paths)) })
	w.glfw.SetCloseCallback(func(*glfw.Window) {
		w.glfw.SetShouldClose(false)
		if w.glfw.GetAttrib(glfw.Iconified) == glfw.True {
			w.glfw.Restore() // It may have a question to ask.
		}
		panels.Send(ui.Close{})
	})
}
