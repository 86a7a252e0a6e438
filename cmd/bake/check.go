package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/cli"
)

// mostShown is how many findings of one rule a file's report shows, without --all.
const mostShown = 10

type checkFlags struct {
	options     bake.CheckOptions
	against     string
	thresholds  map[string]string
	strict, all bool
}

type checkReport struct {
	outcome
	Findings []finding `json:"findings"`
}

type finding struct {
	ID        string        `json:"id"`
	Severity  bake.Severity `json:"severity"`
	Clip      *string       `json:"clip"`
	ClipIndex *int          `json:"clipIndex"`
	Joint     string        `json:"joint"`
	Time      *float32      `json:"time"`
	Size      float32       `json:"size"`
	Unit      string        `json:"unit"`
	Message   string        `json:"message"`
}

func newCheckCommand() *cobra.Command {
	var f checkFlags
	var rules strings.Builder
	var ids []cobra.Completion
	table := tabwriter.NewWriter(&rules, 0, 0, 2, ' ', 0)
	for _, rule := range bake.Rules() {
		fmt.Fprintf(table, "\n  %s\t%s\t%v %s\t%s", rule.ID, rule.Severity, rule.Threshold, rule.Unit, rule.Summary)
		ids = append(ids, cobra.CompletionWithDesc(rule.ID, rule.Summary))
	}
	table.Flush()
	command := &cobra.Command{
		Use:   "check FILE...",
		Short: "Find faults in rigs and clips",
		Long: `Check finds faults in models, or in all those of a folder. It exits with 1 if it
finds an error or, with --strict, a warning.

These are the rules and their thresholds; the last five need --against. A size
in % is a distance, as a share of the model's longest side.
` + rules.String(),
		Example: `  bake check Knight.glb
  bake check models/ --strict --ignore floating --threshold foot-slide=8
  bake check clips/ --against Knight.glb --json`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := command.Flags()
	flags.StringVar(&f.against, "against", "", "compare each file's skeleton with that of the character in this `file`")
	flags.StringSliceVar(&f.options.Ignore, "ignore", nil, "leave out the findings with these `ids`")
	flags.StringToStringVar(&f.thresholds, "threshold", nil, "report only what is larger, as `id=size`")
	flags.Lookup("threshold").DefValue = "" // The help would show an empty list.
	flags.BoolVar(&f.strict, "strict", false, "exit with 1 on warnings too")
	flags.BoolVar(&f.all, "all", false, fmt.Sprintf("show every finding, not just a file's first %d of each id", mostShown))
	_ = command.RegisterFlagCompletionFunc("ignore", cobra.FixedCompletions(ids, cobra.ShellCompDirectiveNoFileComp)) // It fails only for an unknown flag.
	runWithConsole(command, func(w *console, args []string) error { return f.run(command.Context(), w, args) })
	return command
}

func (f *checkFlags) prepare(w *console) error {
	f.options.Thresholds = map[string]float64{}
	for id, text := range f.thresholds {
		size, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		if err != nil {
			return cli.Usagef("the threshold of %s must be a number, and is %q", id, text)
		}
		f.options.Thresholds[id] = size
	}
	if err := f.options.Validate(); err != nil {
		return cli.Usagef("%w", err)
	}
	if f.against != "" {
		file, err := cli.Open(f.against, w.err)
		if err != nil {
			return err
		}
		f.options.Against = file.Model
	}
	return nil
}

func (f *checkFlags) run(ctx context.Context, w *console, args []string) error {
	if err := f.prepare(w); err != nil {
		return err
	}
	reports, err := runEach(ctx, gather(args, ""), f.checkFile)
	if err != nil {
		return err
	}
	totals, excused := map[bake.Severity]int{}, 0
	for i, report := range reports {
		if report.Findings == nil {
			reports[i].Findings = []finding{}
		}
		excused += report.excusedWarnings()
		if !report.tell(w) {
			totals[bake.Error]++
		}
		totals[bake.Warning] += len(report.Warnings)
		for _, found := range report.Findings {
			totals[found.Severity]++
		}
		f.print(w, report)
	}
	w.printf("%s: %s, %s\n", count(len(reports), "file"), count(totals[bake.Error], "error"), count(totals[bake.Warning], "warning"))
	return w.finish(reports, totals[bake.Error] == 0 && (!f.strict || totals[bake.Warning] == excused))
}

func (f *checkFlags) checkFile(_ input, file *asset.File, report *checkReport) error {
	all, err := bake.Check(file.Model, f.options)
	for _, found := range all {
		named := finding{ID: found.ID, Severity: found.Severity, Joint: file.Model.Skeleton.UniqueName(found.Joint),
			Size: float32(found.Size), Unit: found.Unit, Message: found.Message}
		if found.Clip >= 0 {
			named.Clip, named.ClipIndex, named.Time = new(clipName(file.Model, found.Clip)), &found.Clip, new(float32(found.Time))
		}
		report.Findings = append(report.Findings, named)
	}
	return err
}

func (f *checkFlags) print(w *console, report checkReport) {
	if len(report.Findings) == 0 {
		return
	}
	rows, seen := [][]any{{"", "ID", "CLIP", "JOINT", "TIME", "SIZE", "FAULT"}}, map[string]int{}
	for _, found := range report.Findings {
		seen[found.ID]++
		if seen[found.ID] > mostShown && !f.all {
			continue
		}
		clip, time := "-", "-"
		if found.Clip != nil {
			clip, time = *found.Clip, fmt.Sprintf("%.2f s", *found.Time)
		}
		size := strings.TrimSuffix(fmt.Sprintf("%.2f", found.Size), ".00")
		rows = append(rows, []any{found.Severity, found.ID, clip, found.Joint, time, size + " " + found.Unit, found.Message})
	}
	w.printf("%s\n", report.File)
	w.table(rows)
	for _, rule := range bake.Rules() {
		if more := seen[rule.ID] - mostShown; more > 0 && !f.all {
			w.printf("  and %d more of %s, which --all shows\n", more, rule.ID)
		}
	}
}
