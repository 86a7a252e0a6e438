package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/internal/cli"
)

// reportVersion is that of what --json prints.
const reportVersion = 1

// A console is where a command reports, in words or as JSON.
type console struct {
	out, err io.Writer
	json     bool
}

// runWithConsole gives a command --json, and its action.
func runWithConsole(command *cobra.Command, run func(w *console, args []string) error) {
	w := new(console)
	command.Flags().BoolVar(&w.json, "json", false, "print the report as JSON")
	command.RunE = func(command *cobra.Command, args []string) error {
		w.out, w.err = command.OutOrStdout(), command.ErrOrStderr()
		return run(w, args)
	}
	command.ValidArgsFunction = cli.CompleteModels
}

// printf prints a part of the report in words. Text among its arguments may come from a file.
func (w *console) printf(format string, args ...any) {
	if !w.json {
		fmt.Fprintf(w.out, format, printable(args)...)
	}
}

// table prints rows in aligned columns, indented.
func (w *console) table(rows [][]any) {
	if w.json {
		return
	}
	table := tabwriter.NewWriter(w.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintf(table, "  %v"+strings.Repeat("\t%v", len(row)-1)+"\n", printable(row)...)
	}
	table.Flush()
}

func printable(args []any) []any {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = cli.Printable(text)
		}
	}
	return args
}

// finish prints the files' reports if JSON was asked for, and returns the command's error.
func (w *console) finish(files any, sound bool) error {
	if w.json {
		err := cli.PrintJSON(w.out, struct {
			Version int `json:"version"`
			Files   any `json:"files"`
		}{reportVersion, files})
		if err != nil {
			return err
		}
	}
	if !sound {
		return cli.ErrReported
	}
	return nil
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
