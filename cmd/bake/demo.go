package main

import (
	"github.com/spf13/cobra"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/demo"
	"github.com/sinew/sinew/internal/cli"
)

func newDemoCommand() *cobra.Command {
	var output string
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
			warnings, err := asset.Save(output, demo.Character())
			cli.Warn(command.ErrOrStderr(), output, warnings...)
			return err
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the .glb or .gltf `file` to write")
	return command
}
