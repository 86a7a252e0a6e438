package session

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/sinew/sinew/cmd/viewer/internal/library"
	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/internal/atomicfile"
	"github.com/sinew/sinew/internal/modelfile"
)

// recoveryDelay keeps a drag from writing a file in every frame.
const recoveryDelay = time.Second

// A recovery is a scene file that exists for as long as zones or edits are unsaved. It is written
// ahead of need, since a driver that aborts or a signal that kills gives no warning.
type recovery struct {
	folder, path string
	left         []string   // By other sessions, oldest first.
	kept         scene.File // What the file has,
	exists, due  bool       // and whether it is there, and is about to be written.

	claim *atomicfile.Claim // It keeps other sessions from taking the file for one that was left.
}

func (r *recovery) release() {
	if r != nil {
		r.claim.Release()
		r.claim = nil
	}
}

// KeepRecovery keeps unsaved work in a file in a folder from now on, and finds those that other sessions left there.
func (s *Session) KeepRecovery(folder string) {
	r := &recovery{folder: library.Absolute(folder)}
	r.path = filepath.Join(r.folder, time.Now().Format("2006-01-02-150405-")+strings.ToLower(rand.Text()[:4])+".scene.json")
	entries, _ := os.ReadDir(folder) // It is made when first needed.
	for _, entry := range entries {
		if path := filepath.Join(r.folder, entry.Name()); scene.IsJSON(path) && !atomicfile.Claimed(path) {
			r.left = append(r.left, path)
		}
	}
	s.recovery = r
}

// Recoverable returns the newest scene that another session left unsaved, or "".
func (s *Session) Recoverable() string {
	if r := s.recovery; r != nil && len(r.left) > 0 {
		return r.left[len(r.left)-1]
	}
	return ""
}

// Recover opens the scene that [Session.Recoverable] names. If that fails, an older one is next.
func (s *Session) Recover() {
	if path, r := s.Recoverable(), s.recovery; path != "" {
		r.left = slices.Insert(r.left[:len(r.left)-1], 0, path)
		s.openScene(path, nil)
	}
}

// Rescue writes the unsaved work at once, for a session that ends unasked. It returns where, or "" if there is none.
func (s *Session) Rescue() (path string, err error) {
	r := s.recovery
	if r == nil || !s.Unsaved() {
		s.DropRecovery()
		return "", nil
	}
	file := s.stored()
	r.kept, r.exists = file, true // A failure is told once for each change.
	if len(file.Files) == 0 {
		file.Files = []string{modelfile.Demo}
	}
	if err = os.MkdirAll(r.folder, 0o700); err == nil && r.claim == nil {
		r.claim, err = atomicfile.NewClaim(r.path)
	}
	if err == nil {
		err = file.Write(r.path)
	}
	if err != nil {
		return "", fmt.Errorf("no copy of the unsaved work can be kept: %w", err)
	}
	return r.path, nil
}

// DropRecovery removes the copy of the work, once that is saved or given up.
func (s *Session) DropRecovery() {
	if r := s.recovery; r != nil && r.exists {
		_ = os.Remove(r.path) // At worst, the next session offers it.
		r.exists = false
		r.release()
	}
}

func (s *Session) updateRecovery() {
	switch r := s.recovery; {
	case r == nil || r.due:
	case !s.Unsaved():
		s.DropRecovery()
	case !r.exists || !sameWork(r.kept, s.stored()):
		r.due = true
		s.jobs.Start(func() func() {
			time.Sleep(recoveryDelay)
			return func() {
				_, err := s.Rescue()
				s.Report(err)
				r.due = false
			}
		})
	}
}

// sameWork leaves out what changes as the user only looks about.
func sameWork(a, b scene.File) bool {
	return slices.Equal(a.Steps, b.Steps) && a.Difference(&b.Setup) == "" && slices.Equal(a.Files, b.Files) &&
		reflect.DeepEqual(a.Zones, b.Zones) && reflect.DeepEqual(a.Preview, b.Preview)
}

// adoptRecovery takes over the scene that was just opened, if it is one that was left unsaved. It is then unsaved still.
func (s *Session) adoptRecovery() {
	r := s.recovery
	if r == nil || filepath.Dir(s.Path) != r.folder {
		return
	}
	if claim, err := atomicfile.NewClaim(s.Path); err == nil { // Else it is this session's already, or stays another's.
		s.DropRecovery()
		r.path, r.exists, r.claim = s.Path, true, claim
	}
	r.left = slices.DeleteFunc(r.left, func(path string) bool { return path == s.Path })
	s.markSaved("", scene.File{})
}
