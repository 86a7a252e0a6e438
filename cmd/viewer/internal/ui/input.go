package ui

import (
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/inkyblackness/imgui-go/v4"
)

// An Event is a [Move], a [Button], a [Wheel], a [Swipe], a [Key], a [Text], a [Drop] or a [Close].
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
	// Swipe scrolls to the left by some notches.
	Swipe float32
	// Key presses, repeats or releases one: a capital letter, a digit or a name such as "Space". Symbols come as [Text].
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

// Modifiers are the keys that are held once an event has happened. Super is a Mac's Command, and Windows gives AltGr as Ctrl and Alt.
type Modifiers struct{ Ctrl, Shift, Alt, Super bool }

// onMac makes Command do what Ctrl does elsewhere. ImGui's text fields have the same rule built in.
var onMac = runtime.GOOS == "darwin"

func (Move) event()   {}
func (Button) event() {}
func (Wheel) event()  {}
func (Swipe) event()  {}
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
	backlog   bool // The last frame left some of the queue.
	queue     []Event
	frames    int       // That ImGui still needs, to settle.
	paused    int       // Frames for which events wait.
	modifiers Modifiers // As ImGui has them.
	others    []Event   // Those that are not for ImGui.
	held      []string  // The arrows that are down,
	shift     bool      // and whether Shift is.
}

// imguiKeys are those that its widgets use. Each has its index here as its code.
var imguiKeys = []string{
	imgui.KeyTab: "Tab", imgui.KeyLeftArrow: "Left", imgui.KeyRightArrow: "Right", imgui.KeyUpArrow: "Up", imgui.KeyDownArrow: "Down",
	imgui.KeyHome: "Home", imgui.KeyEnd: "End", imgui.KeyDelete: "Delete", imgui.KeyBackspace: "Backspace", imgui.KeyEnter: "Enter", imgui.KeyEscape: "Escape",
	imgui.KeyA: "A", imgui.KeyC: "C", imgui.KeyV: "V", imgui.KeyX: "X", imgui.KeyY: "Y", imgui.KeyZ: "Z",
}

const ctrlCode, shiftCode, altCode, superCode = 100, 101, 102, 103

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

func (in *input) setModifiers(io imgui.IO, m Modifiers) {
	in.modifiers = m
	setKey(io, ctrlCode, m.Ctrl)
	setKey(io, shiftCode, m.Shift)
	setKey(io, altCode, m.Alt)
	setKey(io, superCode, m.Super)
	io.KeyCtrl(ctrlCode, ctrlCode)
	io.KeyShift(shiftCode, shiftCode)
	io.KeyAlt(altCode, altCode)
	io.KeySuper(superCode, superCode)
}

// chord names a key as the list of keys does.
func (k Key) chord() string {
	var parts []string
	if k.Ctrl || k.Super && onMac {
		parts = append(parts, "Ctrl")
	}
	if k.Super && !onMac {
		parts = append(parts, "Super")
	}
	if k.Alt {
		parts = append(parts, "Alt")
	}
	if k.Shift {
		parts = append(parts, "Shift")
	}
	return strings.Join(append(parts, k.Name), "+")
}

// keyCaption returns a chord as this system's keyboard has it.
func keyCaption(chord string) string {
	if onMac {
		return strings.Replace(chord, "Ctrl", "Cmd", 1)
	}
	return chord
}

// commands reports whether the keys that are held make a letter a command, and not text.
func (m Modifiers) commands() bool { return m.Ctrl && !m.Alt || m.Super }

func (in *input) busy(editing bool) bool { return len(in.queue) > 0 && !editing || in.frames > 0 }

// elapsed returns the seconds that a frame takes for ImGui. Events that came together stay close in
// time, however slow the frames that they are spread over, or a double click would be taken for two.
func (in *input) elapsed(dt float64) float64 {
	if in.backlog {
		return min(dt, 0.02)
	}
	return dt
}

func (in *input) linger() { in.frames = max(in.frames, 1) }

// dropText forgets the letter of a key that has run a command, which would otherwise be typed into the field that this opens.
func (in *input) dropText() {
	if len(in.queue) == 0 {
		return
	}
	if _, isText := in.queue[0].(Text); isText {
		in.queue = in.queue[1:]
	}
}

// awaitFocus keeps what is typed next until a field has taken the keyboard, or let it go, which takes ImGui some frames.
func (in *input) awaitFocus() { in.paused, in.frames = 3, 4 }

// feed gives ImGui events up to the first that needs a frame to itself, and returns the keys that were pressed.
// A key is down for one frame only: the system repeats it, at a pace that a slow frame does not change.
// While an edit is under way, all but moves of the pointer wait, so that each acts on the result of the last.
func (in *input) feed(io imgui.IO, editing bool) (chords []string) {
	defer func() { in.backlog = len(in.queue) > 0 }()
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
		edits := isKey && key.Down && key.Name != "" && code >= 0 && (len(key.Name) > 1 || key.commands())
		if edits && typed || key.Down && wheeled || isKey && key.Modifiers != in.modifiers && (typed || wheeled) {
			break // The key would act before what came first.
		}
		event := in.queue[0]
		if _, isMove := event.(Move); editing && !isMove {
			break
		}
		if _, isButton := event.(Button); isButton && moved {
			break // Some widgets take a click only if the pointer was on them in the frame before, and a drag ends where it last was.
		}
		in.queue, in.frames = in.queue[1:], 3
		switch e := event.(type) {
		case Move:
			io.SetMousePosition(imgui.Vec2(e))
			moved = true
		case Wheel:
			io.AddMouseWheelDelta(0, float32(e))
			wheeled = true
		case Swipe:
			io.AddMouseWheelDelta(float32(e), 0)
			wheeled = true
		case Button:
			in.setModifiers(io, e.Modifiers)
			io.SetMouseButtonDown(e.Index, e.Down)
			return chords
		case Text:
			io.AddInputCharacters(string(rune(e)))
			if typed = true; unicode.IsPunct(rune(e)) || unicode.IsSymbol(rune(e)) {
				chords = append(chords, string(rune(e)))
			}
		case Key:
			if in.setModifiers(io, e.Modifiers); edits {
				io.KeyPress(code)
			}
			if e.Down && e.Name != "" && (edits || e.commands() || !io.WantTextInput()) {
				return append(chords, e.chord())
			}
		default:
			in.others = append(in.others, e)
		}
	}
	return chords
}
