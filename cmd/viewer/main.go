// Viewer shows animated models in a window, or writes pictures of them with no display.
package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/cmd/viewer/internal/session"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
)

func init() { runtime.LockOSThread() } // A window belongs to the main thread.

func main() { cli.Main(newCommand()) }

func newCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "viewer [FILE...]",
		Short: "Look at animated models, and edit their clips",
		Long: `Look at animated models, in a window or as pictures.

A FILE is a glTF, FBX or BVH file, a folder of them, a scene, a recipe, an animator graph,
or "demo" for the built-in character, which is the default. The first model with meshes
is the character, and the clips of the others play on it.

With --screenshot, --gif, --sheet, --frames or --sprites, no window opens and no display is needed.`,
		Example: `  viewer Knight.glb
  viewer Knight.glb exports/ --hide '*Shield*'
  viewer --crowd 1000 --screenshot crowd.png
  viewer demo --clip run --in-place --overlay trails --gif run.gif
  viewer demo --clip walk --sprites walk.png --directions 8`,
		ValidArgsFunction: cli.CompleteModels,
	}
	o := addOptions(command)
	command.RunE = func(command *cobra.Command, files []string) error {
		if err := o.check(command, files); err != nil {
			return err
		}
		if len(files) == 0 {
			files = []string{modelfile.Demo}
		}
		if len(o.outputs()) > 0 {
			return withSession(o, nil, func(s *session.Session) error { return writePictures(command, s, files, o) })
		}
		return showWindow(command, files, o)
	}
	return command
}

func withSession(o *options, wake func(), use func(*session.Session) error) error {
	gpu, backend, err := o.backend.OpenToDraw()
	if err != nil {
		return fmt.Errorf("drawing needs a GPU adapter, if only a software one, whichever back end animates: %w", err)
	}
	defer gpu.Close()
	s, err := session.New(gpu, backend, wake)
	if err != nil {
		return err
	}
	defer s.Close()
	s.Export.Counter = o.counter
	return use(s)
}
