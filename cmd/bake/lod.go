package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/skeleton"
)

type lodReport struct {
	outcome
	Levels []lodLevel `json:"levels,omitempty"`
}

type lodLevel struct {
	levelInfo
	RestError float64 `json:"restError"` // As a share of the model's extent.
	Error     float64 `json:"error"`
	Clip      string  `json:"clip,omitempty"`
	Time      float64 `json:"time,omitempty"`
}

type levelInfo struct {
	Triangles int     `json:"triangles"`
	Vertices  int     `json:"vertices"`
	MinSize   float32 `json:"minSize"` // As a share of the view's height.
}

func describeLevels(model *skeleton.Model) (levels []levelInfo) {
	for l, level := range model.Levels {
		info := levelInfo{MinSize: level.MinSize}
		for _, mesh := range model.Meshes {
			for _, p := range mesh.AtLevel(l) {
				info.Triangles, info.Vertices = info.Triangles+len(p.Indices)/3, info.Vertices+len(p.Positions)
			}
		}
		levels = append(levels, info)
	}
	return levels
}

func levelHeadings() []any { return []any{"LEVEL", "TRIANGLES", "VERTICES", "DOWN TO"} }

func (info levelInfo) row(level int) []any {
	return []any{level, info.Triangles, info.Vertices, percent(float64(info.MinSize)) + " of the view"}
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

func newLODCommand() *cobra.Command {
	var output outputFlags
	var percents []float64
	var options bake.LevelOptions
	command := &cobra.Command{
		Use:   "lod FILE... -o OUT.glb",
		Short: "Add levels of detail",
		Long: `Lod adds simplified meshes for a character that is small on screen, in place of
any that the file had, and writes them as MSFT_lod. They keep the model's seams,
borders, skin weights and morphs, and spend their triangles where its clips bend it.

For each level it prints the least height on screen that it is for, and how far it
strays from the model, as a share of the model's size.`,
		Example: `  bake lod Knight.glb -o Knight-levels.glb
  bake lod models/ --levels 25,5 --pixels 2 -o crowd/`,
		Args: cobra.MinimumNArgs(1),
	}
	output.add(command)
	command.Flags().Float64SliceVar(&percents, "levels", []float64{50, 15, 4}, "each level's share of the triangles, as falling `percentages` with commas between")
	command.Flag("levels").DefValue = "50,15,4"
	command.Flags().Float64Var(&options.Pixels, "pixels", 1, "use each level from where its error is this `number` of pixels, in a view of 1080")
	runWithConsole(command, func(w *console, args []string) error {
		for _, p := range percents {
			options.Shares = append(options.Shares, p/100)
		}
		if options.Pixels == 0 {
			return cli.Usagef("--pixels must be above 0")
		}
		if err := options.Validate(); err != nil {
			return cli.Usagef("%v", err)
		}
		reports, err := rewriteEach(command.Context(), &output, args, nil, func(file *asset.File, report *lodReport) (*skeleton.Model, error) {
			model, levels, err := bake.AddLevels(file.Model, options)
			if err != nil {
				return nil, err
			}
			for l, info := range describeLevels(model) {
				report.Levels = append(report.Levels, lodLevel{info, levels[l].RestError, levels[l].Error, levels[l].Clip, levels[l].Time})
				if l > 0 && float64(info.Triangles) > options.Shares[l-1]*float64(levels[0].Triangles) {
					report.Warnings = append(report.Warnings, fmt.Sprintf("level %d cannot have fewer than %s", l, count(info.Triangles, "triangle")))
				}
			}
			return model, nil
		})
		if err != nil {
			return err
		}
		return tellEach(w, reports, func(report *lodReport) { report.print(w) })
	})
	return command
}

func (r *lodReport) print(w *console) {
	rows := [][]any{append(levelHeadings(), "ERROR AT REST", "IN MOTION")}
	for l, level := range r.Levels {
		worst := percent(level.Error)
		if level.Clip != "" {
			worst += fmt.Sprintf(" (%q at %.2f s)", level.Clip, level.Time)
		}
		rows = append(rows, append(level.row(l), percent(level.RestError), worst))
	}
	w.table(rows)
}
