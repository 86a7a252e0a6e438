package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/skeleton"
)

// Open is [modelfile.Open], and prints the warnings.
func Open(path string, warnings io.Writer) (*asset.File, error) {
	file, err := modelfile.Open(path)
	if err != nil {
		return nil, err
	}
	Warn(warnings, path, file.Warnings...)
	return file, nil
}

// Warn prints a line for each warning about a file.
func Warn(w io.Writer, path string, warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintf(w, "warning: %s: %s\n", Printable(path), Printable(warning))
	}
}

// CompleteModels makes a shell offer the files that may be models.
func CompleteModels(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return modelfile.Extensions(), cobra.ShellCompDirectiveFilterFileExt
}

// ClipFlags are --clip and --clip-index.
type ClipFlags struct {
	command *cobra.Command
	name    string
	index   int
}

// AddClipFlags gives the flags to a command whose first argument is a model.
func AddClipFlags(command *cobra.Command) *ClipFlags {
	f := &ClipFlags{command: command}
	command.Flags().StringVar(&f.name, "clip", "", "the clip with this `name`, or '#2' for an index")
	command.Flags().IntVar(&f.index, "clip-index", 0, "the clip at this `index`, from 0")
	command.MarkFlagsMutuallyExclusive("clip", "clip-index")
	_ = command.RegisterFlagCompletionFunc("clip", completeClips) // It fails only for an unknown flag.
	return f
}

// Given reports whether either flag was given.
func (f *ClipFlags) Given() bool {
	return f.command.Flags().Changed("clip") || f.command.Flags().Changed("clip-index")
}

// Choose returns the clip that the flags name, or nil if neither was given. A miss lists the model's clips.
func (f *ClipFlags) Choose(model *skeleton.Model) (clip *skeleton.Clip, err error) {
	switch {
	case !f.Given():
		return nil, nil
	case len(model.Clips) == 0:
		return nil, errors.New("the model has no clips")
	case f.command.Flags().Changed("clip"):
		clip, err = model.Clip(f.name)
	case f.index < 0 || f.index >= len(model.Clips):
		err = fmt.Errorf("there is no clip %d", f.index)
	default:
		clip = model.Clips[f.index]
	}
	if err == nil {
		return clip, nil
	}
	var list strings.Builder
	for i, clip := range model.Clips {
		fmt.Fprintf(&list, "\n%4d  %s", i, Printable(clip.Name))
	}
	return nil, fmt.Errorf("%w\nThe clips, by --clip-index:%s", err, &list)
}

func completeClips(_ *cobra.Command, args []string, _ string) (clips []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		if file, err := modelfile.Open(args[0]); err == nil {
			for _, clip := range file.Model.Clips {
				clips = append(clips, Printable(clip.Name))
			}
		}
	}
	return clips, cobra.ShellCompDirectiveNoFileComp
}
