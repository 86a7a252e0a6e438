package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/cli"
)

// A retargetReport is what became of one source on one target.
type retargetReport struct {
	File   string `json:"file"`
	Target string `json:"target,omitempty"`
	Error  string `json:"error,omitempty"`
	*bake.Retargeted
	Clips []string `json:"clips"` // As they are named in the output.
}

func (r *retargetRun) warn(path string, warnings ...string) {
	r.outcomes = append(r.outcomes, outcome{File: path, Warnings: warnings})
}

// fail notes an error that does not stop the other files.
func (r *retargetRun) fail(report retargetReport, err error) {
	report.Error, report.Clips = err.Error(), []string{}
	r.reports, r.outcomes, r.failed = append(r.reports, report), append(r.outcomes, outcome{Error: report.Error}), true
}

// printWarnings prints each warning once, however many files it is about, and then the errors.
func (r *retargetRun) printWarnings() {
	var order []string
	files := map[string][]string{}
	for _, o := range r.outcomes {
		for _, warning := range o.Warnings {
			if files[warning] == nil {
				order = append(order, warning)
			}
			if !slices.Contains(files[warning], o.File) {
				files[warning] = append(files[warning], o.File)
			}
		}
	}
	for _, warning := range order {
		cli.Warn(r.err, some(files[warning], 1), warning)
	}
	for _, o := range r.outcomes {
		(&outcome{Error: o.Error}).tell(r.console)
	}
}

// some lists the first few of some names.
func some(all []string, most int) string {
	if len(all) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(all[:most], ", "), len(all)-most)
	}
	return strings.Join(all, ", ")
}

// summarise prints one target's reports. Sources that were treated alike share a few lines.
func (r *retargetRun) summarise(reports []retargetReport) {
	reports = slices.DeleteFunc(slices.Clone(reports), func(report retargetReport) bool { return report.Retargeted == nil })
	for len(reports) > 0 {
		first := reports[0]
		var group []retargetReport
		reports = slices.DeleteFunc(reports, func(other retargetReport) bool {
			alike := other.how() == first.how() && other.WhyNotMerged == first.WhyNotMerged && slices.Equal(other.Pairs, first.Pairs)
			if alike {
				group = append(group, other)
			}
			return alike
		})
		r.printGroup(group)
	}
}

func (r retargetReport) how() string {
	switch r.Method {
	case bake.Merged:
		return fmt.Sprintf("%s merged by name", count(len(r.Pairs), "joint"))
	case bake.ByRole:
		return fmt.Sprintf("matched by role, standing as in its %s; travel is multiplied by %.4g", r.NeutralFrom, r.Scale)
	}
	return fmt.Sprintf("matched %s; travel is multiplied by %.4g", r.Method, r.Scale)
}

func (r *retargetRun) printGroup(group []retargetReport) {
	const mostClips = 6
	var files, clips []string
	for _, report := range group {
		files, clips = append(files, report.File), append(clips, report.Clips...)
	}
	first := group[0]
	r.printf("%s: %s\n", some(files, 1), first.how())
	if first.WhyNotMerged != "" {
		r.printf("  not merged, since %s\n", first.WhyNotMerged)
	}
	if r.pairs {
		rows := [][]any{{"ROLE", "TARGET", "SOURCE"}}
		for _, pair := range first.Pairs {
			rows = append(rows, []any{cmp.Or(pair.Role, "-"), pair.Target, cmp.Or(pair.Source, "-")})
		}
		r.table(rows)
	}
	if len(clips) > 0 {
		r.printf("  + %s\n", some(clips, mostClips))
	}
	if first.Method == bake.ByRole {
		r.printWorst("slide of a planted foot", group, func(r retargetReport) *bake.Residual { return r.Slide })
		r.printWorst("depth in the floor", group, func(r retargetReport) *bake.Residual { return r.Depth })
	}
}

func (r *retargetRun) printWorst(what string, group []retargetReport, of func(retargetReport) *bake.Residual) {
	worst := slices.MaxFunc(group, func(a, b retargetReport) int { return cmp.Compare(of(a).Distance, of(b).Distance) })
	if miss := of(worst); miss.Percent < 0.005 {
		r.printf("  worst %s: none\n", what)
	} else {
		r.printf("  worst %s: %.2g (%.2f%% of the model's size), in %q at %.2f s\n", what, miss.Distance, miss.Percent, worst.Clips[miss.Clip], miss.Time)
	}
}
