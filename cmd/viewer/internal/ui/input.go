package ui

import (
	"slices"
	"strings"

	"github.com/inkyblackness/imgui-go/v4"
)

// An Event is a [Move], a [Button], a [Wheel], a [Key], a [Text], a [Drop] or a [Close].
type Event interface{ event() }

// The events.
type (
	// Move puts the pointer at a place, in points.
	Move imgui.Vec2
	// Button presses or releases the left (0), the right or the middle one.
	Button struct {
		Index int
		Down  bool
		Modifiers
	}
	// Wheel turns it away from the user by some notches.
	Wheel float32
	// Key presses, repeats or releases one: a capital letter, a digit or a name such as "Space".
	Key struct {
		Name string
		Down bool
		Modifiers
	}
	// Text is a character that was typed.
	Text rune
	// Drop opens files.
	Drop []string
	// Close asks to quit.
	Close struct{}
)

// Modifiers are the keys that are held. Ctrl is also a Mac's Command.
type Modifiers struct{ Ctrl, Shift bool }

func (Move) event()   {}
func (Button) event() {}
func (Wheel) event()  {}
func (Key) event()    {}
func (Text) event()   {}
func (Drop) event()   {}
func (Close) event()  {}

// Send queues an event for the next updates.
func (u *UI) Send(e Event) {
	// Steering takes its keys at once, and has no use for their repeats, which a slow frame would let pile up.
	if key, isKey := e.(Key); isKey && u.input.hold(key) && u.s.Animator.Drive() != nil && !u.Typing() {
		return
	}
	u.input.queue = append(u.input.queue, e)
}

// input is a queue, since ImGui sees only each frame's state and would miss a quick click.
type input struct {
	queue  []Event
	frames int      // That ImGui still needs, to settle.
	paused int      // Frames for which events wait.
	others []Event  // Those that are not for ImGui.
	held   []string // The arrows that are down,
	shift  bool     // and whether Shift is.
}

// imguiKeys are those that its widgets use. Each has its index here as its code.
var imguiKeys = []string{
	imgui.KeyTab: "Tab", imgui.KeyLeftArrow: "Left", imgui.KeyRightArrow: "Right", imgui.KeyUpArrow: "Up", imgui.KeyDownArrow: "Down",
	imgui.KeyHome: "Home", imgui.KeyEnd: "End", imgui.KeyDelete: "Delete", imgui.KeyBackspace: "Backspace", imgui.KeyEnter: "Enter", imgui.KeyEscape: "Escape",
	imgui.KeyA: "A", imgui.KeyC: "C", imgui.KeyV: "V", imgui.KeyX: "X", imgui.KeyY: "Y", imgui.KeyZ: "Z",
}

const ctrlCode, shiftCode = 100, 101

func mapKeys(io imgui.IO) {
	for code := range imguiKeys {
		io.KeyMap(code, code)
	}
}

func setKey(io imgui.IO, code int, down bool) {
	if down {
		io.KeyPress(code)
	} else {
		io.KeyRelease(code)
	}
}

func (m Modifiers) feed(io imgui.IO) {
	setKey(io, ctrlCode, m.Ctrl)
	setKey(io, shiftCode, m.Shift)
	io.KeyCtrl(ctrlCode, ctrlCode)
	io.KeyShift(shiftCode, shiftCode)
}

// chord names a key as the list of keys does.
func (k Key) chord() string {
	var parts []string
	if k.Ctrl {
		parts = append(parts, "Ctrl")
	}
	if k.Shift {
		parts = append(parts, "Shift")
	}
	return strings.Join(append(parts, k.Name), "+")
}

func (in *input) busy() bool { return len(in.queue) > 0 || in.frames > 0 }

func (in *input) linger() { in.frames = max(in.frames, 1) }

// awaitFocus keeps what is typed next for a field that is about to take the keyboard, which takes ImGui some frames.
func (in *input) awaitFocus() { in.paused, in.frames = 3, 4 }

// feed gives ImGui events up to the first that needs a frame to itself, and returns the keys that were pressed.
// A key is down for one frame only: the system repeats it, at a pace that a slow frame does not change.
func (in *input) feed(io imgui.IO) (chords []string) {
	for code := range imguiKeys {
		if imgui.IsKeyDown(code) {
			io.KeyRelease(code)
			return nil
		}
	}
	in.frames = max(in.frames-1, 0)
	if in.paused > 0 {
		in.paused--
		return nil
	}
	for typed, moved, wheeled := false, false, false; len(in.queue) > 0; {
		key, isKey := in.queue[0].(Key)
		code := slices.Index(imguiKeys, key.Name)
		// A letter is text, but for the chords that edit text.
		edits := isKey && key.Down && key.Name != "" && code >= 0 && (len(key.Name) > 1 || key.Ctrl)
		if edits && typed || key.Down && wheeled {
			break // The key would act before what came first.
		}
		event := in.queue[0]
		if button, _ := event.(Button); button.Down && moved {
			break // Some widgets take a click only if the pointer was on them in the frame before.
		}
		in.queue, in.frames = in.queue[1:], 3
		switch e := event.(type) {
		case Move:
			io.SetMousePosition(imgui.Vec2(e))
			moved = true
		case Wheel:
			io.AddMouseWheelDelta(0, float32(e))
			wheeled = true
		case Button:
			e.feed(io)
			io.SetMouseButtonDown(e.Index, e.Down)
			return chords
		case Text:
			io.AddInputCharacters(string(rune(e)))
			if typed = true; e == '?' {
				chords = append(chords, "?")
			}
		case Key:
			if !e.Down {
				e.Modifiers = Modifiers{} // X11 reports a modifier as held in its own release.
			}
			if e.feed(io); edits {
				io.KeyPress(code)
			}
			if e.Down && e.Name != "" && (edits || e.Ctrl || !io.WantTextInput()) {
				return append(chords, e.chord())
			}
		default:
			in.others = append(in.others, e)
		}
	}
	return chords
}
