package main

import (
	"github.com/spf13/cobra"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/cli"
)

func newDemoCommand() *cobra.Command {
	var output string
	var levels bool
	var compress compressFlag
	command := &cobra.Command{
		Use:               "demo -o OUT.glb",
		Short:             "Write the built-in character",
		Example:           "  bake demo -o hero.glb",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := checkModelName(output); err != nil {
				return err
			}
			character := demo.Character
			if levels {
				character = demo.CharacterWithLevels
			}
			warnings, err := compress.save(new(asset.File), output, character())
			cli.Warn(command.ErrOrStderr(), output, warnings...)
			return err
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the .glb or .gltf `file` to write")
	command.Flags().BoolVar(&levels, "with-levels", false, "include its levels of detail")
	compress.addCompress(command)
	return command
}
