// Package checks runs `bake check` on what the viewer has open, and leads to what it finds.
package checks

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/cmd/viewer/internal/jobs"
	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/timeline"
	"github.com/sinew/sinew/cmd/viewer/internal/zones"
	"github.com/sinew/sinew/icon"
	"github.com/sinew/sinew/skeleton"
)

// Checks are the findings about the open library.
type Checks struct {
	*state.State
	On       bool           // Whether to look for findings in what is opened.
	Findings []bake.Finding // They arrive a little after the library.
	Checking bool

	found       *library.Library // The one whose clips and joints the findings index.
	offTheFloor map[*skeleton.Clip]bool
	running     bool
	jobs        *jobs.Queue
	timeline    *timeline.Timeline
}

// New returns checks that are off.
func New(j *jobs.Queue, t *timeline.Timeline) *Checks {
	return &Checks{State: t.State, jobs: j, timeline: t}
}

// Start looks for the library's faults, in the background.
func (c *Checks) Start() {
	l := c.Library
	c.Findings, c.found, c.Checking = c.stillTrueOf(l), l, len(l.Paths) > 0 && c.On
	if !c.Checking || c.running { // One at a time, since edits may come faster than checks.
		return
	}
	c.running = true
	c.jobs.Start(func() func() {
		findings, err := bake.Check(l.Model, bake.CheckOptions{})
		off := offTheFloor(l.Model, findings)
		return func() {
			if c.running = false; c.Library != l {
				c.Start()
				return
			}
			c.Findings, c.offTheFloor, c.Checking = findings, off, false
			c.Report(err)
		}
	})
}

// stillTrueOf returns the findings about what an edit has left as it was, so that their list stays in place until the next check is done.
func (c *Checks) stillTrueOf(l *library.Library) (kept []bake.Finding) {
	if c.found == nil || c.found.Model.Skeleton != l.Model.Skeleton {
		return nil
	}
	for _, f := range c.Findings {
		if f.Clip >= 0 {
			if f.Clip = slices.Index(l.Model.Clips, c.found.Model.Clips[f.Clip]); f.Clip < 0 {
				continue
			}
		}
		kept = append(kept, f)
	}
	return kept
}

// Concerns reports whether a finding is about what is on show: the rig, or the chosen clip.
// Constant tracks only take room, and there is nothing of them to see.
func (c *Checks) Concerns(f bake.Finding) bool {
	return f.ID != "constant-track" && (f.Clip < 0 || c.Graph == "" && c.Library.ClipNames[f.Clip] == c.Clip)
}

// GoTo pauses at a finding's clip and time, and selects its joint.
func (c *Checks) GoTo(f bake.Finding) {
	if f.Clip >= 0 {
		c.timeline.Play(c.Library.ClipNames[f.Clip])
		c.Time, c.Paused, c.Fade = f.Time, true, scene.Fade{}
	}
	if f.Joint >= 0 {
		c.Joint = c.Library.JointNames[f.Joint]
	}
}

// Command returns a command line that opens the viewer at a finding.
func (c *Checks) Command(f bake.Finding) string {
	words := []string{"viewer"}
	here, _ := os.Getwd()
	for _, path := range c.Files {
		// A path within the folder that the viewer was started in is short, and suits a colleague's checkout too.
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			path = "." + string(filepath.Separator) + relative
		}
		words = append(words, quoted(path))
	}
	if f.Clip >= 0 {
		words = append(words, "--clip="+quoted(c.Library.ClipNames[f.Clip]), "--time="+strconv.FormatFloat(f.Time, 'f', -1, 32))
	}
	if f.Joint >= 0 {
		words = append(words, "--joint="+quoted(c.Library.JointNames[f.Joint]))
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w./:+-]+$`)

// quoted returns a word that the shell passes on as it is: a POSIX one, or on Windows PowerShell.
func quoted(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case runtime.GOOS == "windows":
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Pins returns the icons of the findings that concern what is on show, given where joints are.
func (c *Checks) Pins(position func(joint int) mgl32.Vec3) (pins []icon.Icon) {
	for i, f := range c.Findings {
		if !c.Concerns(f) || f.Joint < 0 || !slices.Contains(c.Overlays, scene.Findings) {
			continue
		}
		priority := icon.Warning
		if f.Severity == bake.Error {
			priority = icon.Error
		}
		pins = append(pins, icon.Icon{Kind: zones.FindingIcon, Priority: priority, Value: int32(i), Location: position(f.Joint), Flags: icon.CustomLocation})
	}
	return pins
}
