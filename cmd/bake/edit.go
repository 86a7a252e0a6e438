package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sinew/sinew/asset"
	"github.com/sinew/sinew/bake"
	"github.com/sinew/sinew/internal/cli"
	"github.com/sinew/sinew/internal/modelfile"
	"github.com/sinew/sinew/skeleton"
)

type editReport struct {
	outcome
	editSummary
	Springs *riggingInfo `json:"springs,omitempty"` // Those that --springs gave.
}

// An editSummary is what one edit did.
type editSummary struct {
	Clips   []editedClip `json:"clips,omitempty"`
	Deleted []string     `json:"deleted,omitempty"`
	Root    string       `json:"addedRoot,omitempty"`
}

type editedClip struct {
	Name       string  `json:"name"`
	Source     string  `json:"source"`
	From       float64 `json:"from"` // The part of the source that it was made from.
	To         float64 `json:"to"`
	Duration   float64 `json:"duration"`
	Keys       int     `json:"keys"`
	SourceKeys int     `json:"sourceKeys"`
	Events     int     `json:"events"`

	whole bool
}

func newEditCommand() *cobra.Command {
	var output outputFlags
	command := &cobra.Command{
		Use:   "edit FILE... -o OUT.glb",
		Short: "Cut, mirror, loop, rename and reduce clips",
		Long: `Edit changes the clips that --clip chooses, or all of them, and keeps all else.
Edits apply in the order in which they are listed below, whatever their order on
the command line. Events, curves and morph tracks follow each one.

A time is in seconds, or in frames as 12f. A flag that would do nothing is an
error. With several files or a folder, -o is a folder.`,
		Example: `  bake edit Knight.glb --clip Walk --mirror --copy WalkMirrored -o out.glb
  bake edit Knight.glb --clip 'Sit*' --delete -o out.glb
  bake edit take.bvh --split step=0:40f --split turn=40f:95f --delete -o parts.glb
  bake edit hero.glb --clip take --find-cycle --loop --origin --root-motion extract --footsteps -o out.glb
  bake edit models/ --reduce -o small/`,
		Args: cobra.MinimumNArgs(1),
	}
	command.Flags().SortFlags = false
	edit := addEditFlags(command)
	output.add(command)
	runWithConsole(command, func(w *console, args []string) error {
		if err := edit.parse(); err != nil {
			return cli.Usagef("%v", withFlag(err))
		}
		reports, err := rewriteEach(command.Context(), &output, args, []string{edit.springs}, func(file *asset.File, report *editReport) (*skeleton.Model, error) {
			model, err := modelfile.WithSprings(file.Model, edit.springs)
			if err == nil && edit.springs != "" {
				report.Springs = new(describeRigging(&skeleton.Rigging{Springs: model.Springs}))
			}
			if err != nil || edit.none {
				return model, err
			}
			edited, err := edit.Apply(model)
			if err != nil {
				return nil, withFlag(err)
			}
			report.editSummary, report.Warnings = summariseEdit(file.Model, edited), append(report.Warnings, edited.Warnings...)
			return edited.Model, nil
		})
		if err != nil {
			return err
		}
		return tellEach(w, reports, func(report *editReport) { report.print(w) })
	})
	return command
}

// withFlag names the flag in an edit's error, in place of the key that a recipe has.
func withFlag(err error) error {
	fault, ok := errors.AsType[*bake.EditError](err)
	if !ok {
		return err
	}
	plurals := map[string]string{"clips": "clip", "splits": "split", "offsets": "offset", "events": "event", "removeEvents": "removeEvent"}
	var flag strings.Builder
	for _, r := range cmp.Or(plurals[fault.Key], fault.Key) {
		if r < 'a' {
			flag.WriteByte('-')
		}
		flag.WriteRune(r)
	}
	return fmt.Errorf("--%s: %w", strings.ToLower(flag.String()), fault.Err)
}

func summariseEdit(before *skeleton.Model, edited *bake.Edited) editSummary {
	keys := func(clip *skeleton.Clip) (count int) {
		for _, track := range clip.Tracks {
			count += len(track.Times)
		}
		return count
	}
	s := editSummary{Deleted: edited.Deleted, Root: edited.AddedRoot}
	for _, c := range edited.Clips {
		clip, source := edited.Model.Clips[c.Index], before.Clips[c.Source]
		s.Clips = append(s.Clips, editedClip{
			Name: clipName(edited.Model, c.Index), Source: clipName(before, c.Source), From: c.From, To: c.To, whole: c.To-c.From == source.Duration,
			Duration: clip.Duration, Keys: keys(clip), SourceKeys: keys(source), Events: len(clip.Events),
		})
	}
	return s
}

func (r *editReport) print(w *console) {
	if r.Springs != nil {
		w.printf("  springs: %s\n", r.Springs.springs())
	}
	r.editSummary.print(w)
}

func (s *editSummary) print(w *console) {
	const mostClips = 8
	if s.Root != "" {
		w.printf("  added the joint %q\n", s.Root)
	}
	if len(s.Deleted) > 0 {
		w.printf("  - %s\n", some(s.Deleted, mostClips))
	}
	var keys, sourceKeys int
	for _, c := range s.Clips {
		keys, sourceKeys = keys+c.Keys, sourceKeys+c.SourceKeys
		if len(s.Clips) > mostClips {
			continue
		}
		w.printf("  %s: %.2f s, %s, %s", c.Name, c.Duration, count(c.Keys, "key"), count(c.Events, "event"))
		if !c.whole {
			w.printf("; from %.3f to %.3f s of %s\n", c.From, c.To, c.Source)
		} else {
			w.printf("; from the %s of %s\n", count(c.SourceKeys, "key"), c.Source)
		}
	}
	if len(s.Clips) > mostClips {
		w.printf("  %s: %s, from %d\n", count(len(s.Clips), "clip"), count(keys, "key"), sourceKeys)
	}
}
