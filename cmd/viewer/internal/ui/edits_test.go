package ui

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/skeleton"
)

// settle waits for the edits that the events so far have asked for.
func (u *user) settle() {
	u.t.Helper()
	if err := u.s.Settle(); err != nil {
		u.t.Fatal(err)
	}
	u.send()
}

func (u *user) lastStep() bake.Edit {
	u.t.Helper()
	u.settle()
	steps := u.s.Edits.Steps()
	if len(steps) == 0 {
		u.t.Fatalf("there is no step: %+v", u.s.Notice)
	}
	return *steps[len(steps)-1].Edit
}

func TestEventsAreDragged(t *testing.T) {
	u := newUser(t)
	s := u.s
	s.Timeline.Play("smile")
	s.Timeline.Seek(1)
	u.send(Key{Name: "E", Down: true}, Text('e'))
	u.write("grin")
	u.key("Enter")

	at := func(seconds float64) Move {
		return Move{X: u.ruler().x(seconds), Y: float32(u.layout.Ruler.Min.Y + 30)}
	}
	drag := func(from, to float64, held Modifiers) {
		u.send(at(from), Button{0, true, held}, at((from+to)/2))
		u.send(at(to), Button{0, false, held})
	}
	expect := func(what string, time, length float64) {
		t.Helper()
		u.settle()
		want := []skeleton.Event{{Name: "grin", Time: time, Length: length}}
		u.expect(cmp.Equal(s.Timeline.Keys().Events, want, cmpopts.EquateApprox(0, 1e-6)), what, s.Timeline.Keys().Events)
	}
	expect("a moment at the playhead", 1, 0)
	drag(1, 0.5, Modifiers{})
	expect("moved", 0.5, 0)
	drag(0.5, 1.5, Modifiers{Shift: true})
	expect("drawn out", 0.5, 1)
	drag(1.5, 2, Modifiers{})
	expect("its end moved", 0.5, 1.5)
	drag(1, 2.9, Modifiers{})
	expect("the whole, as far as the clip's end", 1.5, 1.5)
	u.key("Ctrl+Z")
	expect("a drag is one change", 0.5, 1.5)

	u.send(at(1), Button{Index: 1, Down: true}, Button{Index: 1})
	u.key("Tab")
	u.write("999")
	u.key("Enter")
	u.expect(u.dialogs.form != nil && strings.Contains(u.dialogs.form.problem, "from 0 to 180"), "a frame beyond the clip is refused", u.dialogs.form)
	u.key("Tab")
	u.write("60")
	u.key("Enter")
	expect("typed", 1, 1)
}

func TestEveryEditRuns(t *testing.T) {
	u := newUser(t)
	s, asked := u.s, map[string]bool{}
	s.Open([]string{modelfile.DemoAvatar}, true, nil)
	u.settle()
	s.Hidden, s.Joint = s.Library.MeshNames, "spine"
	typed := map[string]string{"Rename…": "new", "Speed…": "2", "Add…": "step", "Scale…": "2", "Turn…": "90", "Resample…": "10"}
	for _, e := range u.edits() {
		s.Timeline.Play("run")
		s.Paused, s.Range = true, [2]float64{0.1, 0.3}
		before := s.Library
		e.run()
		if u.picker.done != nil {
			u.key("Escape")
			continue
		}
		if u.dialogs.form != nil {
			if text := typed[e.button]; text != "" {
				u.dialogs.form.fields[0].text = text
			}
			u.frame()
			u.key("Enter")
			u.expect(u.dialogs.form == nil, e.name+" is accepted", u.dialogs.form)
		}
		_ = s.Settle() // Not every edit suits this clip, and the notice says what was tried.
		action, _, _ := strings.Cut(s.Notice.Text, ":")
		u.expect(action != "" && !asked[action], e.name+" is an edit of its own", s.Notice)
		if asked[action] = true; s.Library != before {
			u.expect(s.Undo() == nil && s.Library == before, e.name+" is undone")
		}
	}
}

func TestEditPanelAndQuestions(t *testing.T) {
	u := newUser(t)
	s, right := u.s, u.layout.Right
	u.panels.show, u.panels.clipSearch = "Edit", "wa"
	u.send()
	u.click(image.Pt(right.Max.X-30, 75))
	u.click(image.Pt(right.Max.X-50, 171))
	step := u.lastStep()
	u.expect(step.Reverse && slices.Equal(step.Clips, []string{"walk", "wave"}), "a button, for all the clips that the search leaves", step)

	s.Checks.Findings, u.panels.show = []bake.Finding{{ID: "loop-seam", Clip: s.Library.Clip("jump"), Joint: -1}}, "Checks"
	u.send()
	u.click(image.Pt(u.layout.Left.Max.X-35, 107))
	_ = s.Settle()
	u.expect(s.Clip == "jump" && strings.HasPrefix(s.Notice.Text, "Close the loop"), "a finding's button", s.Notice)

	u.send(Drop{modelfile.DemoAvatar})
	u.settle()
	u.expect(u.dialogs.unsaved != nil && s.Library.Path == modelfile.Demo, "another character is asked about")
	u.key("Escape")
	u.send(Close{})
	u.key("Enter")
	u.key("Enter")
	u.settle()
	saved, err := asset.Open("demo-edited.glb")
	u.expect(u.Quit && err == nil && len(saved.Model.Clips) == len(s.Library.ClipNames), "quitting saves the model first", err)
}
