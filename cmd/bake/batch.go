package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/internal/textfile"
	"github.com/sinew/sinew/skeleton"
)

// An input is a model that the command line names, itself or by its folder.
type input struct {
	modelfile.Found
	output string // Where it is written, if anywhere.
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// gather lists the models that some arguments name. Of a folder's, at any
// depth, it leaves out hidden ones, and the files and folders in skip.
func gather(args []string, skip ...string) (inputs []input) {
	search := modelfile.Search{Deep: true}
	for _, path := range skip {
		if path != "" {
			search.Skip(path)
		}
	}
	for _, arg := range args {
		for _, found := range search.Add(arg) {
			inputs = append(inputs, input{Found: found})
		}
	}
	return inputs
}

// An outcome starts each file's report.
type outcome struct {
	File     string   `json:"file"`
	Error    string   `json:"error,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Output   string   `json:"output,omitempty"`
}

// A reportOf is a pointer to a command's report for one file, which embeds an outcome.
type reportOf[R any] interface {
	*R
	head() *outcome
}

func (o *outcome) head() *outcome { return o }

// tell prints the warnings and the error, and reports whether the file was sound.
func (o *outcome) tell(w *console) bool {
	cli.Warn(w.err, o.File, o.Warnings...)
	if o.Error != "" {
		fmt.Fprintf(w.err, "bake: %s\n", o.Error)
	}
	return o.Error == ""
}

// excusedWarnings counts those that --strict lets pass, since the file may well be right.
func (o *outcome) excusedWarnings() int {
	if slices.Contains(o.Warnings, textfile.Guessed) {
		return 1
	}
	return 0
}

// runEach opens the inputs and works on them in parallel. An error in one goes into its report, and does not stop the others.
func runEach[R any, P reportOf[R]](ctx context.Context, inputs []input, work func(input, *asset.File, P) error) ([]R, error) {
	reports := make([]R, len(inputs))
	run := func(in input, report P) error {
		if in.Err != nil {
			return in.Err
		}
		file, err := modelfile.Open(in.Path)
		if err != nil {
			return err
		}
		report.head().Warnings = slices.Clone(file.Warnings)
		return work(in, file, report)
	}
	err := inParallel(ctx, len(inputs), func(i int) {
		report := P(&reports[i])
		report.head().File = inputs[i].Path
		if err := run(inputs[i], report); err != nil {
			report.head().Error = err.Error()
		}
	})
	return reports, err
}

// rewriteEach changes each model that some arguments name, and writes it where -o says.
// Sides are the paths of the other files that the command reads, or empty.
func rewriteEach[R any, P reportOf[R]](ctx context.Context, out *outputFlags, args, sides []string, change func(*asset.File, P) (*skeleton.Model, error)) ([]R, error) {
	inputs, toFolder, err := out.plan(args, sides)
	if err != nil {
		return nil, err
	}
	return runEach(ctx, inputs, func(in input, file *asset.File, report P) error {
		model, err := change(file, report)
		if err != nil {
			return fmt.Errorf("%s: %w", in.Path, err)
		}
		if toFolder {
			if err := os.MkdirAll(filepath.Dir(in.output), 0o777); err != nil {
				return err
			}
		}
		warnings, err := out.save(file, in.output, model)
		if err != nil {
			return err
		}
		head := report.head()
		head.Output, head.Warnings = in.output, append(head.Warnings, warnings...)
		return nil
	})
}

// tellEach prints what became of each file that was to be written, and returns the command's error. Details may be nil.
func tellEach[R any, P reportOf[R]](w *console, reports []R, details func(P)) error {
	sound := true
	for i := range reports {
		report := P(&reports[i])
		if !report.head().tell(w) {
			sound = false
			continue
		}
		w.printf("%s -> %s\n", report.head().File, report.head().Output)
		if details != nil {
			details(report)
		}
	}
	return w.finish(reports, sound)
}

// inParallel calls work for each index, with a progress bar if there are several and a terminal to show it on.
func inParallel(ctx context.Context, count int, work func(int)) error {
	bar := progressbar.NewOptions(count, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(),
		progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetVisibility(count > 1 && term.IsTerminal(int(os.Stderr.Fd()))))
	pool := command.NewPool(0)
	defer pool.Close()
	pool.For(count, 1, func(_, from, to int) {
		for i := from; i < to && ctx.Err() == nil; i++ {
			work(i)
			_ = bar.Add(1) // The work does not depend on the terminal.
		}
	})
	_ = bar.Finish()
	return ctx.Err()
}
