package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/pack"
	"github.com/sinew/sinew/skeleton"
)

type infoReport struct {
	outcome
	Joints []jointInfo `json:"joints"`
	Meshes []meshInfo  `json:"meshes"`
	Morphs []morphInfo `json:"morphs"`
	Clips  []clipInfo  `json:"clips"`
	riggingInfo
	Levels []levelInfo `json:"levels,omitempty"`
}

type jointInfo struct {
	Name   string `json:"name"`
	Parent int    `json:"parent"`
	Node   int    `json:"node"`
}

type meshInfo struct {
	Name       string `json:"name"`
	Joint      int    `json:"joint"`
	Vertices   int    `json:"vertices"`
	Triangles  int    `json:"triangles"`
	SkinJoints int    `json:"skinJoints"`
	Morphs     int    `json:"morphs"`
}

type morphInfo struct {
	Name  string  `json:"name"`
	Joint int     `json:"joint"`
	Rest  float32 `json:"rest"`
}

type clipInfo struct {
	Name        string  `json:"name"`
	Duration    float32 `json:"duration"`
	Tracks      int     `json:"tracks"`
	Events      int     `json:"events"`
	Bytes       int     `json:"bytes"` // Of its times and values, as 32-bit numbers.
	PackedBytes int     `json:"packedBytes"`
	PackedError float32 `json:"packedError"` // In model space.
}

func newInfoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "info FILE",
		Short: "Print a model's joints, meshes, morphs and clips",
		Long: `Info prints a model's joint tree, meshes, morphs and clips. For each clip it
gives the size of its keys, its size once packed for playing, and the furthest
that packing moves a joint or the skin.`,
		Example: "  bake info demo\n  bake info Knight.glb --json",
		Args:    cobra.ExactArgs(1),
	}
	runWithConsole(command, func(w *console, args []string) error {
		file, err := cli.Open(args[0], w.err)
		if err != nil {
			return err
		}
		report := describe(file.Model)
		report.File, report.Warnings = args[0], file.Warnings
		report.print(w)
		return w.finish([]infoReport{report}, true)
	})
	return command
}

func describe(model *skeleton.Model) infoReport {
	r := infoReport{riggingInfo: describeRigging(&model.Rigging), Meshes: []meshInfo{}, Morphs: []morphInfo{}, Clips: []clipInfo{}, Levels: describeLevels(model)}
	for _, joint := range model.Skeleton.Joints {
		r.Joints = append(r.Joints, jointInfo{joint.Name, joint.Parent, joint.Node})
	}
	for _, mesh := range model.Meshes {
		info := meshInfo{Name: mesh.Name, Joint: mesh.Joint, Morphs: len(mesh.Morphs)}
		for _, p := range mesh.Primitives {
			info.Vertices, info.Triangles = info.Vertices+len(p.Positions), info.Triangles+len(p.Indices)/3
		}
		if mesh.Skin != nil {
			info.SkinJoints = len(mesh.Skin.Joints)
		}
		r.Meshes = append(r.Meshes, info)
	}
	for _, morph := range model.Skeleton.Morphs {
		r.Morphs = append(r.Morphs, morphInfo{morph.Name, morph.Joint, morph.Rest})
	}
	gauge := pack.NewGauge(model, pack.DefaultTolerance)
	for _, clip := range model.Clips {
		packed, off := gauge.Pack(clip)
		info := clipInfo{clip.Name, float32(clip.Duration), len(clip.Tracks), len(clip.Events), 0, 4 * len(packed), off.Distance}
		counted := map[*float32]bool{} // Tracks may share their times.
		for _, track := range clip.Tracks {
			if info.Bytes += 4 * len(track.Values); !counted[&track.Times[0]] {
				info.Bytes, counted[&track.Times[0]] = info.Bytes+4*len(track.Times), true
			}
		}
		r.Clips = append(r.Clips, info)
	}
	return r
}

func (r infoReport) print(w *console) {
	w.printf("%s\n\nJoints: %d\n", r.File, len(r.Joints))
	children := make([][]int, len(r.Joints)+1)
	for j, joint := range r.Joints {
		children[joint.Parent+1] = append(children[joint.Parent+1], j)
	}
	var branch func(parent, depth int)
	branch = func(parent, depth int) {
		const deepest = 40 // A rope would otherwise run off any screen.
		for _, j := range children[parent+1] {
			w.printf("%6d  %s%s\n", j, strings.Repeat("  ", min(depth, deepest)), orUnnamed(r.Joints[j].Name))
			branch(j, depth+1)
		}
	}
	branch(-1, 0)

	section := func(title string, rows [][]any) {
		if w.printf("\n%s: %d\n", title, len(rows)-1); len(rows) > 1 {
			w.table(rows)
		}
	}
	rows := [][]any{{"NAME", "VERTICES", "TRIANGLES", "MORPHS", "FOLLOWS"}}
	for _, mesh := range r.Meshes {
		follows := orUnnamed(r.Joints[mesh.Joint].Name)
		if mesh.SkinJoints > 0 {
			follows = "a skin of " + count(mesh.SkinJoints, "joint")
		}
		rows = append(rows, []any{orUnnamed(mesh.Name), mesh.Vertices, mesh.Triangles, mesh.Morphs, follows})
	}
	section("Meshes", rows)
	if len(r.Levels) > 0 {
		rows = [][]any{levelHeadings()}
		for l, level := range r.Levels {
			rows = append(rows, level.row(l))
		}
		section("Levels of detail", rows)
	}
	rows = [][]any{{"#", "NAME", "ON", "REST"}}
	for m, morph := range r.Morphs {
		rows = append(rows, []any{m, orUnnamed(morph.Name), orUnnamed(r.Joints[morph.Joint].Name), morph.Rest})
	}
	section("Morphs", rows)
	rows = [][]any{{"#", "NAME", "LENGTH", "TRACKS", "EVENTS", "KEYS", "PACKED", "ERROR"}}
	for c, clip := range r.Clips {
		rows = append(rows, []any{c, orUnnamed(clip.Name), fmt.Sprintf("%.2f s", clip.Duration), clip.Tracks, clip.Events,
			kilobytes(clip.Bytes), kilobytes(clip.PackedBytes), fmt.Sprintf("%.2g", clip.PackedError)})
	}
	section("Clips", rows)
	r.riggingInfo.print(w)
}

func orUnnamed(name string) string { return cmp.Or(name, "(unnamed)") }

func kilobytes(bytes int) string { return fmt.Sprintf("%.1f kB", float64(bytes)/1000) }
