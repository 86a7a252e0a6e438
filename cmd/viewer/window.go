package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/cmd/viewer/internal/scene"
	"github.com/sinew/sinew/cmd/viewer/internal/session"
	"github.com/sinew/sinew/cmd/viewer/internal/window"
	"github.com/sinew/sinew/internal/cli"
)

func showWindow(command *cobra.Command, files []string, o *options) error {
	w, err := window.Open(o.size.or(1360, 860), o.scale)
	if err != nil {
		return fmt.Errorf("%w; --screenshot OUT.png writes a picture without one", err)
	}
	defer w.Close()
	cli.ExtendGrace(10 * time.Second) // Work is rescued between frames, which a software adapter makes long.
	return withSession(o, w.Wake, func(s *session.Session) error {
		s.Checks.On, s.Overlays = true, []string{scene.Findings}
		s.Loader.Watch()
		if settings, err := os.UserConfigDir(); err == nil {
			s.KeepRecovery(filepath.Join(settings, "sinew", "recovery"))
			w.SizesFile = filepath.Join(settings, "sinew", "panels.json")
		} else {
			s.KeepRecovery(filepath.Join(os.TempDir(), fmt.Sprint("sinew-recovery-", os.Getuid())))
		}
		s.Open(files, true, func() error { return s.Begin(o.start) })
		err := w.Run(command.Context(), s, func(err error) {
			rescue(command, s)
			cli.Abort(command, err)
		})
		if err != nil {
			rescue(command, s)
		} else {
			s.DropRecovery() // The user has been asked.
		}
		return err
	})
}

// rescue keeps the unsaved work of a session that ends unasked, and says where.
func rescue(command *cobra.Command, s *session.Session) {
	if path, err := s.Rescue(); err != nil {
		command.PrintErrf("viewer: %v\n", err)
	} else if path != "" {
		command.PrintErrf("viewer: the unsaved work is kept in %s\n", path)
	}
}
