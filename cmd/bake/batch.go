package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/sinew/sinew/command"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
)

// An input is a model that the command line names, itself or by its folder.
type input struct {
	path string
	name string // Its path from the folder that was named, or else its last element.
	err  error  // Why a folder gave no models.
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && path != modelfile.Demo
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// gather lists the models that some arguments name. Of a folder's, at any
// depth, it leaves out hidden ones and those in the folder skip.
func gather(args []string, skip string) (inputs []input) {
	for _, arg := range args {
		if !isFolder(arg) {
			inputs = append(inputs, input{path: arg, name: filepath.Base(arg)})
			continue
		}
		before := len(inputs)
		_ = fs.WalkDir(os.DirFS(arg), ".", func(name string, entry fs.DirEntry, err error) error { // Errors are listed with the inputs.
			path := filepath.Join(arg, name)
			switch hidden := modelfile.Hidden(name); {
			case err != nil:
				inputs = append(inputs, input{path: path, err: fmt.Errorf("%s: %w", arg, err)})
			case entry.IsDir() && name != "." && (hidden || sameFile(path, skip)):
				return fs.SkipDir
			case !entry.IsDir() && !hidden && modelfile.Readable(name):
				inputs = append(inputs, input{path: path, name: filepath.FromSlash(name)})
			}
			return nil
		})
		if len(inputs) == before {
			inputs = append(inputs, input{path: arg, err: modelfile.NoneIn(arg)})
		}
	}
	return inputs
}

// An outcome starts each file's report.
type outcome struct {
	File     string   `json:"file"`
	Error    string   `json:"error,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// tell prints the warnings and the error, and reports whether the file was sound.
func (o *outcome) tell(w *console) bool {
	cli.Warn(w.err, o.File, o.Warnings...)
	if o.Error != "" {
		fmt.Fprintf(w.err, "bake: %s\n", o.Error)
	}
	return o.Error == ""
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
