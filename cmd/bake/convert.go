package main

import (
	"github.com/spf13/cobra"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/skeleton"
)

func newConvertCommand() *cobra.Command {
	var output outputFlags
	command := &cobra.Command{
		Use:   "convert FILE... -o OUT.glb",
		Short: "Write models as glTF, and change nothing else",
		Long: `Convert writes each model as one glTF file that needs no other, with its textures
inside. With several files or a folder, -o is a folder.

To put a character and a folder of its clips in one file, use retarget.`,
		Example: `  bake convert Knight.fbx -o Knight.glb
  bake convert downloads/ -o models/`,
		Args: cobra.MinimumNArgs(1),
	}
	output.add(command)
	runWithConsole(command, func(w *console, args []string) error {
		reports, err := rewriteEach(command.Context(), &output, args, nil, func(file *asset.File, _ *outcome) (*skeleton.Model, error) {
			return file.Model, nil
		})
		if err != nil {
			return err
		}
		return tellEach[outcome](w, reports, nil)
	})
	return command
}
