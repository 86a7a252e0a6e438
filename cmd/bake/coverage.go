package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/animator"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/matching"
	"github.com/sinew/sinew/skeleton"
)

type coverageReport struct {
	outcome
	Databases []matching.Coverage `json:"databases"`
}

func newCoverageCommand() *cobra.Command {
	var graph string
	command := &cobra.Command{
		Use:   "coverage FILE",
		Short: "Report what a motion-matching database covers and lacks",
		Long: fmt.Sprintf(`Coverage builds the databases of a graph's matching states, or with no graph one of
all the model's clips and their mirror images. For each set of tags it prints how
many seconds there are at each speed, by rate of turn and by direction, and what
is missing. Speeds are in the model's units a second. A turn is %d degrees a
second or more, and a sharp one %d.`, matching.TurnRate, matching.SharpRate),
		Example: `  bake coverage Hero.glb
  bake coverage Hero.glb --graph hero.graph.json --json`,
		Args: cobra.ExactArgs(1),
	}
	command.Flags().StringVar(&graph, "graph", "", "take the databases from the animator graph in this `file`")
	runWithConsole(command, func(w *console, args []string) error {
		file, err := cli.Open(args[0], w.err)
		if err != nil {
			return err
		}
		report := coverageReport{outcome: outcome{File: args[0], Warnings: file.Warnings}}
		if report.Databases, err = coverageOf(file.Model, graph); err != nil {
			return err
		}
		report.print(w)
		return w.finish([]coverageReport{report}, true)
	})
	return command
}

func coverageOf(model *skeleton.Model, path string) (all []matching.Coverage, err error) {
	svc, err := sinew.New(sinew.Config{ClipBudget: 1 << 30}) // With a budget, clips that are not played are not packed.
	if err != nil {
		return nil, err
	}
	defer svc.Close()
	rig, err := svc.Add(model)
	if err != nil {
		return nil, err
	}
	var graph *animator.Graph
	if path != "" {
		graph, err = animator.Load(path, rig)
	} else {
		every := &animator.Matching{Clips: []animator.MatchRange{{Clip: "*"}}, Mirror: true}
		graph, err = animator.Compile(&animator.Definition{Layers: []animator.Layer{{States: []animator.State{{Name: "all", Matching: every}}}}}, rig)
	}
	if err != nil {
		return nil, err
	}
	for _, database := range matching.Of(graph) {
		all = append(all, database.Coverage()...)
	}
	if all == nil {
		return nil, fmt.Errorf("%s has no matching state", path)
	}
	return all, nil
}

func (r *coverageReport) print(w *console) {
	for _, c := range r.Databases {
		tags := ""
		if len(c.Tags) > 0 {
			tags = ", tagged " + strings.Join(c.Tags, " and ")
		}
		w.printf("state %q%s: %s to jump to (%.0f s), %s, %s\n", c.State, tags, count(c.Frames, "frame"), c.Seconds, count(c.Starts, "start"), count(c.Stops, "stop"))
		rows := [][]any{{"SPEED", "SHARP LEFT", "LEFT", "STRAIGHT", "RIGHT", "SHARP RIGHT", "FORWARDS", "SIDEWAYS", "BACKWARDS"}}
		for _, band := range c.Speeds {
			row := []any{fmt.Sprintf("%.3g to %.3g", band.From, band.To)}
			for _, seconds := range append(band.Turns[:], band.Ways[:]...) {
				if row = append(row, "-"); seconds > 0 {
					row[len(row)-1] = fmt.Sprintf("%.1f s", seconds)
				}
			}
			rows = append(rows, row)
		}
		w.table(rows)
		for _, what := range c.Lacks {
			w.printf("  lacks %s\n", what)
		}
	}
}
