// Package cli holds what Sinew's programs share: how they end, what they let
// reach the terminal, and how they open a model and choose a clip.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/internal/atomicfile"
)

// The exit codes.
const (
	ExitOK          = 0
	ExitInput       = 1 // A file is bad, or a check failed.
	ExitUsage       = 2 // The command line is bad.
	ExitInterrupted = 130
)

// ErrReported ends a command with [ExitInput] and no further message.
var ErrReported = errors.New("the faults have been reported")

// A UsageError is a fault in the command line, not in a file.
type UsageError struct{ error }

// Usagef returns a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// extraGrace is a [time.Duration]. Like signals, it belongs to the whole process.
var extraGrace atomic.Int64

// ExtendGrace gives a command that has something to save more time to return after Ctrl-C.
func ExtendGrace(by time.Duration) { extraGrace.Store(int64(by)) }

// Main runs a program on the calling goroutine, and exits. Ctrl-C cancels the
// command's context, and ends the program if the command does not return soon.
func Main(root *cobra.Command) {
	const grace = 500 * time.Millisecond
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		time.Sleep(grace + time.Duration(extraGrace.Load()))
		atomicfile.Exit(ExitInterrupted)
	})
	atomicfile.Exit(Run(ctx, root, os.Args[1:]))
}

// Run runs a program, prints its error, and returns its exit code. What its
// commands write to OutOrStdout and ErrOrStderr has its control codes escaped.
// They need not check their writes to OutOrStdout: one that fails is the program's error.
func Run(ctx context.Context, root *cobra.Command, args []string) int {
	out := &safeWriter{to: root.OutOrStdout()}
	root.SetOut(out)
	root.SetErr(&safeWriter{to: root.ErrOrStderr()})
	root.SetArgs(append([]string{}, args...)) // Nil would mean os.Args.
	root.SilenceErrors, root.SilenceUsage, root.Version = true, true, Version()
	started := false
	onStart(root, func() { started = true })

	command, err := root.ExecuteContextC(ctx)
	if out.failure != nil && (err == nil || errors.Is(err, ErrReported) || errors.Is(err, out.failure)) {
		started, err = true, fmt.Errorf("the report cannot be written: %w", out.failure)
	}
	switch _, usage := errors.AsType[UsageError](err); {
	case err == nil:
		return ExitOK
	case ctx.Err() != nil:
		return ExitInterrupted
	case errors.Is(err, ErrReported):
		return ExitInput
	case usage || !started:
		root.PrintErrf("%s: %v\nRun '%s --help' for usage.\n", root.Name(), err, command.CommandPath())
		return ExitUsage
	}
	root.PrintErrf("%s: %v\n", root.Name(), err)
	return ExitInput
}

// Abort prints a command's error and exits, from where the command cannot return.
func Abort(command *cobra.Command, err error) {
	command.PrintErrf("%s: %v\n", command.Root().Name(), err)
	atomicfile.Exit(ExitInput)
}

// onStart calls note when a command gets past cobra's own checks, whose errors have no type.
func onStart(command *cobra.Command, note func()) {
	if run := command.RunE; run != nil {
		command.RunE = func(command *cobra.Command, args []string) error {
			note()
			return run(command, args)
		}
	}
	for _, child := range command.Commands() {
		onStart(child, note)
	}
}

// Version returns the version of the module that the program was built from.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
