package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/recipe"
	"github.com/sinew/sinew/internal/textfile"
)

type buildReport struct {
	outcome
	Clips  []string `json:"clips,omitempty"`
	Inputs []string `json:"inputs"` // What a build system should make the output depend on.

	read recipe.Stamps
}

func newBuildCommand() *cobra.Command {
	var output string
	var watch bool
	command := &cobra.Command{
		Use:   "build RECIPE...",
		Short: "Build characters from their recipes",
		Long: `Build runs recipes. A recipe is a JSON file that names a character, the steps that
retarget clips onto it, edit them and make levels of detail, and an output. The
same sources give the same bytes. Paths in it start at its own folder:

  {
    "version": 1,
    "character": "Hero.fbx",
    "steps": [
      {"retarget": {"sources": ["takes/"]}},
      {"edit": {"clips": ["walk"], "findCycle": true, "loop": true}},
      {"lod": {}}
    ],
    "output": "out/Hero.glb",
    "compress": true
  }`,
		Example: `  bake build hero.json
  bake build recipes/*.json --watch`,
		Args: cobra.MinimumNArgs(1),
	}
	command.Flags().StringVarP(&output, "output", "o", "", "write this .glb or .gltf `file`, in place of the recipe's output")
	command.Flags().BoolVar(&watch, "watch", false, "build again whenever a recipe or a source is saved, until Ctrl-C")
	runWithConsole(command, func(w *console, args []string) error {
		if command.Flags().Changed("output") && len(args) > 1 {
			return cli.Usagef("-o is for one recipe, and there are %d", len(args))
		}
		if command.Flags().Changed("output") {
			if err := checkModelName(output); err != nil {
				return err
			}
		}
		for _, path := range args {
			if modelfile.Readable(path) || modelfile.IsFolder(path) {
				return cli.Usagef("%s is no recipe; a recipe is a JSON file, as `bake help build` shows", path)
			}
		}
		return buildAll(command.Context(), w, args, output, watch)
	})
	command.ValidArgsFunction = cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt)
	return command
}

func buildAll(ctx context.Context, w *console, paths []string, output string, watch bool) error {
	stamps, due := make([]recipe.Stamps, len(paths)), make([]int, len(paths))
	for i := range due {
		due[i] = i
	}
	for ; len(due) > 0; due = recipe.Wait(ctx, stamps) {
		// One after another, since a recipe may use what an earlier one has built.
		var reports []buildReport
		for _, i := range due {
			reports = append(reports, build(ctx, paths[i], output))
			stamps[i] = reports[len(reports)-1].read
		}
		if ctx.Err() != nil {
			break
		}
		err := tellEach(w, reports, func(report *buildReport) {
			if len(report.Clips) > 0 {
				w.printf("  %s: %s\n", count(len(report.Clips), "clip"), some(report.Clips, 8))
			}
		})
		if !watch || err != nil && !errors.Is(err, cli.ErrReported) {
			return err
		}
		fmt.Fprintln(w.err, "bake: watching for changes")
	}
	return ctx.Err()
}

func build(ctx context.Context, path, output string) buildReport {
	report := buildReport{outcome: outcome{File: path}, read: recipe.Stamps{}}
	report.read.Add(path)
	if err := report.run(ctx, output); err != nil {
		report.Error = err.Error()
	}
	report.Inputs = slices.Sorted(maps.Keys(report.read))
	return report
}

func (report *buildReport) run(ctx context.Context, output string) error {
	r, err := recipe.Load(report.File)
	if err != nil {
		return err
	}
	if textfile.NeedsGuess(report.File) {
		report.Warnings = append(report.Warnings, textfile.Guessed)
	}
	r.Instead = output
	built, err := r.Build(ctx)
	maps.Copy(report.read, built.Read)
	report.Warnings = append(report.Warnings, built.Warnings...)
	if err != nil {
		return err
	}
	warnings, err := built.Save()
	if err != nil {
		return err
	}
	report.Output, report.Warnings = built.Output, append(report.Warnings, warnings...)
	for i := range built.Model.Clips {
		report.Clips = append(report.Clips, clipName(built.Model, i))
	}
	return nil
}
