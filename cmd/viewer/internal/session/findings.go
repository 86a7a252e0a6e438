package session

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/sinew/sinew/bake"
)

// check looks for the library's faults, in the background.
func (s *Session) check() {
	l := s.Library
	s.Findings, s.Checking = nil, len(l.Paths) > 0 && s.Checks
	if !s.Checking {
		return
	}
	s.start(func() func() {
		findings, err := bake.Check(l.Model, bake.CheckOptions{})
		return func() {
			if s.Library == l {
				s.Findings, s.Checking = findings, false
				s.Report(err)
			}
		}
	})
}

// Concerns reports whether a finding is about what is on show: the rig, or the chosen clip.
// Constant tracks only take room, and there is nothing of them to see.
func (s *Session) Concerns(f bake.Finding) bool {
	return f.ID != "constant-track" && (f.Clip < 0 || s.graph == nil && s.Library.ClipNames[f.Clip] == s.Clip)
}

// GoTo pauses at a finding's clip and time, and selects its joint.
func (s *Session) GoTo(f bake.Finding) {
	if f.Clip >= 0 {
		s.Play(s.Library.ClipNames[f.Clip])
		s.Time, s.Paused, s.Fade = f.Time, true, Fade{}
	}
	if f.Joint >= 0 {
		s.Joint = s.Library.JointNames[f.Joint]
	}
}

// Command returns a command line that opens the viewer at a finding.
func (s *Session) Command(f bake.Finding) string {
	words := []string{"viewer"}
	here, _ := os.Getwd()
	for _, path := range s.Files {
		// A path within the folder that the viewer was started in is short, and suits a colleague's checkout too.
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			path = "." + string(filepath.Separator) + relative
		}
		words = append(words, quoted(path))
	}
	if f.Clip >= 0 {
		words = append(words, "--clip="+quoted(s.Library.ClipNames[f.Clip]), "--time="+strconv.FormatFloat(f.Time, 'f', -1, 32))
	}
	if f.Joint >= 0 {
		words = append(words, "--joint="+quoted(s.Library.JointNames[f.Joint]))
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
