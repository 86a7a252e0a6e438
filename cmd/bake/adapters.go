package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/cpu/kernel"
)

type adaptersReport struct {
	Version  int           `json:"version"`
	Adapters []cli.Adapter `json:"adapters"`
	SIMD     []string      `json:"simd"`
}

func newAdaptersCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "adapters",
		Short: "List the GPUs and the CPU paths that can animate here",
		Long: `Adapters lists this machine's GPUs under each API, and the CPU back end's paths,
best first. Choose a GPU with --api and --adapter, or with SINEW_API and
SINEW_ADAPTER, and a CPU path with SINEW_SIMD.`,
		Args: cobra.NoArgs,
	}
	runWithConsole(command, func(w *console, _ []string) error {
		adapters, err := cli.Adapters()
		report := adaptersReport{Version: reportVersion, Adapters: append([]cli.Adapter{}, adapters...)}
		for _, set := range kernel.Available() {
			report.SIMD = append(report.SIMD, set.Name)
		}
		if w.json {
			return cli.PrintJSON(w.out, report)
		}
		report.print(w, err)
		return nil
	})
	command.ValidArgsFunction = cobra.NoFileCompletions
	return command
}

func (r adaptersReport) print(w *console, whyNone error) {
	rows := [][]any{{"API", "NAME", "KIND", "DRIVER"}}
	for _, adapter := range r.Adapters {
		kind := "hardware"
		if adapter.Software {
			kind = "software"
		}
		rows = append(rows, []any{adapter.API, adapter.Name, kind, cmp.Or(adapter.Driver, "-")})
	}
	if w.printf("GPU adapters: %d\n", len(r.Adapters)); len(r.Adapters) > 0 {
		w.table(rows)
	} else {
		w.printf("  %v\n", whyNone)
	}
	w.printf("CPU paths: %s\n", strings.Join(r.SIMD, ", "))
}
