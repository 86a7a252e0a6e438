package bake

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// Edited is what [Edit.Apply] made.
type Edited struct {
	Model     *skeleton.Model
	Clips     []EditedClip // Those that were chosen or made, and not deleted.
	Deleted   []string     // The names of the clips that were.
	AddedRoot string       // The name of the root joint that was added, or "".
	Warnings  []string
}

// An EditedClip is one clip of an edit's result.
type EditedClip struct {
	Index    int     // In the new model's Clips.
	Source   int     // The index, in the old model's, of the clip that it was made from.
	From, To float64 // The part of the source that it was made from, in seconds.
}

// Apply returns a model with the edit done. The other clips stay, in their order, and new ones come last.
// It is an error, [ErrNoEffect], if any part of the edit changes none of the clips. Most errors are an [*EditError].
func (e *Edit) Apply(model *skeleton.Model) (*Edited, error) {
	if err := cmp.Or(e.Validate(), model.Validate()); err != nil {
		return nil, err
	}
	job := &editing{Edit: e, editor: newEditor(model)}
	for _, step := range []func() error{job.choose, job.cut, job.name, job.reframe, job.move, job.mark, job.layer, job.assemble, job.dropBakedSprings, job.rekey} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if err := job.result.Model.Validate(); err != nil {
		return nil, fmt.Errorf("the edit's numbers are too large or too small: %w", err)
	}
	return &job.result, nil
}

// An editing is one call of [Edit.Apply]. The editor's model has the clips as they were.
type editing struct {
	*Edit
	*editor
	clips   []*skeleton.Clip // Those being edited, in the order of result.Clips.
	deleted []int
	result  Edited
}

func (job *editing) label(source int) string {
	if name := job.model.Clips[source].Name; name != "" {
		return fmt.Sprintf("%q", name)
	}
	return fmt.Sprint("#", source)
}

// each makes one edit of every clip, if it is asked for. Why says how it may be that none changes.
func (job *editing) each(asked bool, key, why string, edit func(i int, clip *skeleton.Clip) (*skeleton.Clip, error)) error {
	changed := false
	for i := 0; asked && i < len(job.clips); i++ {
		clip, err := edit(i, job.clips[i])
		if err != nil {
			return editFault(key, "the clip %s: %w", job.label(job.result.Clips[i].Source), err)
		}
		job.clips[i], changed = clip, changed || clip != job.clips[i]
	}
	if asked && !changed {
		return noEffect(key, why)
	}
	return nil
}

// A clipEdit is an edit that needs only the clip.
type clipEdit struct {
	asked    bool
	key, why string
	edit     func(*skeleton.Clip) (*skeleton.Clip, error)
}

func (job *editing) all(edits ...clipEdit) error {
	for _, e := range edits {
		if err := job.each(e.asked, e.key, e.why, func(_ int, clip *skeleton.Clip) (*skeleton.Clip, error) { return e.edit(clip) }); err != nil {
			return err
		}
	}
	return nil
}

// fits reports whether a name is a pattern's, in which * stands for any text.
func fits(pattern, name string) bool {
	expression := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\uFFFD")), `\*`, ".*") + "$"
	matched, _ := regexp.MatchString(expression, name) // One that is too large to compile fits nothing.
	return matched
}

func (job *editing) choose() error {
	model := job.model
	wholeModel := !slices.ContainsFunc(job.keys(), func(key string) bool { return key != "up" && key != "turn" && key != "scale" })
	chosen := slices.Repeat([]bool{len(job.Clips) == 0 && !wholeModel}, len(model.Clips))
	var all []string
	for _, clip := range model.Clips {
		all = append(all, clip.Name)
	}
	if len(all) == 0 && !wholeModel {
		return errors.New("it has no clips to edit")
	}
	for _, pattern := range job.Clips {
		at, err := names.Find("clip", pattern, all)
		if err == nil {
			chosen[at] = true
			continue
		}
		for i, name := range all {
			if strings.Contains(pattern, "*") && fits(pattern, name) {
				chosen[i], err = true, nil
			}
		}
		if err != nil {
			return &EditError{"clips", err}
		}
	}
	for i, clip := range model.Clips {
		if chosen[i] {
			job.clips, job.result.Clips = append(job.clips, clip), append(job.result.Clips, EditedClip{Index: i, Source: i, To: clip.Duration})
		}
		if chosen[i] && job.Delete {
			job.deleted, job.result.Deleted = append(job.deleted, i), append(job.result.Deleted, clip.Name)
		}
	}
	if job.Delete && len(job.Splits) == 0 {
		job.clips, job.result.Clips = nil, nil
	}
	return nil
}

// cutTo cuts one of the clips, and notes what is left of its source.
func (job *editing) cutTo(i int, start, end Time) (*skeleton.Clip, error) {
	clip, part := job.clips[i], &job.result.Clips[i]
	from, err := start.seconds(clip, job.FPS)
	to, otherErr := end.seconds(clip, job.FPS)
	if err := cmp.Or(err, otherErr); err != nil {
		return nil, err
	}
	if clip, err = cut(clip, from, cmp.Or(to, clip.Duration)); err == nil {
		part.From, part.To = part.From+from, part.From+from+clip.Duration
	}
	return clip, err
}

func (job *editing) cut() error {
	if len(job.Splits) > 0 {
		if len(job.clips) != 1 {
			return editFault("splits", "choose the one clip to split, of these %d", len(job.clips))
		}
		job.result.Clips[0].Index = -1
		job.clips, job.result.Clips = slices.Repeat(job.clips, len(job.Splits)), slices.Repeat(job.result.Clips, len(job.Splits))
	}
	key := "to"
	if job.From.Value != 0 {
		key = "from"
	}
	return cmp.Or(
		job.each(job.From.Value+job.To.Value != 0, key, "that is the whole of the clip", func(i int, _ *skeleton.Clip) (*skeleton.Clip, error) {
			return job.cutTo(i, job.From, job.To)
		}),
		job.each(len(job.Splits) > 0, "splits", "", func(i int, _ *skeleton.Clip) (*skeleton.Clip, error) {
			clip, err := job.cutTo(i, job.Splits[i].From, job.Splits[i].To)
			if err != nil {
				return nil, err
			}
			return renamed(clip, job.Splits[i].Name), nil
		}),
		job.each(job.FindCycle, "findCycle", "the whole of the clip is the best cycle", func(i int, clip *skeleton.Clip) (*skeleton.Clip, error) {
			from, to, err := job.cycle(clip)
			if err != nil {
				return nil, err
			}
			return job.cutTo(i, Time{Value: from}, Time{Value: to})
		}))
}

func renamed(clip *skeleton.Clip, name string) *skeleton.Clip {
	result := *clip
	result.Name = name
	return &result
}

func (job *editing) name() error {
	key, name := "splits", cmp.Or(job.Copy, job.Rename)
	switch {
	case job.Copy != "":
		key = "copy"
	case job.Rename != "":
		key = "rename"
	case len(job.Splits) == 0:
		return nil
	}
	if name != "" && len(job.clips) > 1 && !strings.Contains(name, "*") {
		return editFault(key, "%d clips cannot share a name; choose one, or put * in the name to stand for each one's own", len(job.clips))
	}
	err := job.each(name != "", key, "that is its name", func(i int, clip *skeleton.Clip) (*skeleton.Clip, error) {
		own := strings.ReplaceAll(name, "*", clip.Name)
		if job.Copy != "" {
			job.result.Clips[i].Index = -1
		} else if own == clip.Name {
			return clip, nil
		}
		return renamed(clip, own), nil
	})
	taken := map[string]bool{}
	for i, clip := range job.model.Clips {
		if !slices.Contains(job.deleted, i) && !slices.ContainsFunc(job.result.Clips, func(c EditedClip) bool { return c.Index == i }) {
			taken[clip.Name] = true
		}
	}
	for _, clip := range job.clips {
		if taken[clip.Name] && err == nil {
			err = editFault(key, "there is already a clip named %q", clip.Name)
		}
		taken[clip.Name] = true
	}
	return err
}

// upTurns take each axis to +Y. What lies along -Y when Z is up, as a front does, comes to lie along +Z.
var upTurns = map[string]mgl32.Quat{
	"z": mgl32.QuatRotate(-90*space.Degree, space.Left), "-z": mgl32.QuatRotate(90*space.Degree, space.Left),
	"x": mgl32.QuatRotate(90*space.Degree, space.Front), "-x": mgl32.QuatRotate(-90*space.Degree, space.Front),
	"-y": mgl32.QuatRotate(180*space.Degree, space.Front),
}

// remodel changes the whole model, along with the clips that are being edited, and reports whether that did anything.
func (job *editing) remodel(change func(*skeleton.Model) *skeleton.Model) bool {
	count, both := len(job.model.Clips), *job.model
	both.Clips = slices.Concat(both.Clips, job.clips)
	model := change(&both)
	if model == &both {
		return false
	}
	model.Clips, job.clips = model.Clips[:count:count], model.Clips[count:]
	job.editor = newEditor(model)
	return true
}

func (job *editing) reframe() error {
	turn := mgl32.QuatRotate(float32(job.Turn*space.Degree), space.Up)
	if job.Up != "" {
		turn = turn.Mul(upTurns[job.Up])
	}
	job.remodel(func(model *skeleton.Model) *skeleton.Model { return turnedModel(model, turn) })
	if job.Scale != 0 && !job.remodel(func(model *skeleton.Model) *skeleton.Model { return scaledModel(model, float32(job.Scale)) }) {
		return noEffect("scale", "the joints at the top have no scale to take out")
	}
	if job.RootMotion == "extract" || job.RootMotion == "add" {
		if job.remodel(func(model *skeleton.Model) *skeleton.Model { return newEditor(model).rooted() }) {
			job.result.AddedRoot = job.model.Skeleton.Joints[job.body().root].Name
		}
	}
	if err := job.model.Validate(); err != nil {
		return fmt.Errorf("the edit makes a model that is not valid: %w", err)
	}
	return nil
}

func (job *editing) move() error {
	if job.Mirror {
		job.result.Warnings = append(job.result.Warnings, job.mirror().Warnings...)
	}
	return job.all(
		clipEdit{job.Speed != 0, "speed", "the clip has no length", func(clip *skeleton.Clip) (*skeleton.Clip, error) { return checkedClip(retimed(clip, job.Speed), nil) }},
		clipEdit{job.Reverse, "reverse", "the clip has no length", func(clip *skeleton.Clip) (*skeleton.Clip, error) { return reversed(clip), nil }},
		clipEdit{job.Mirror, "mirror", "", job.mirrored},
		clipEdit{len(job.Offsets) > 0, "offsets", "they turn and move nothing", func(clip *skeleton.Clip) (*skeleton.Clip, error) { return offsetJoints(clip, job.Offsets) }},
		clipEdit{job.Loop, "loop", "the clip ends as it starts already", job.loop},
		clipEdit{job.Origin, "origin", "the clip is there already", job.atOrigin},
		clipEdit{job.RootMotion == "add", "rootMotion", "the feet do not walk in place", job.travelling},
		clipEdit{job.PlantFeet, "plantFeet", "no foot slides", job.plant},
		clipEdit{job.BakeSprings, "bakeSprings", "the clip moves no joint", job.sprung},
		clipEdit{job.RootMotion == "extract", "rootMotion", "the hips do not travel or turn, beyond what a root joint does", job.extracted},
		clipEdit{job.RootMotion == "strip", "rootMotion", "the clip is in place already", job.stripped},
	)
}

func (job *editing) loop(clip *skeleton.Clip) (*skeleton.Clip, error) {
	looped, err := job.looped(clip)
	if err == nil && looped != clip && job.popsAtAnEnd(clip) {
		job.result.Warnings = append(job.result.Warnings,
			fmt.Sprintf("%q jumps in its first or last frame, as a take that starts with a T pose does, and the loop spreads that over the clip; cut that frame off", clip.Name))
	}
	return looped, err
}

func (job *editing) plant(clip *skeleton.Clip) (*skeleton.Clip, error) {
	planted, err := job.plantedLoop(clip, job.Loop)
	if err == nil && planted != clip && job.stillSlides(planted) {
		job.result.Warnings = append(job.result.Warnings, fmt.Sprintf("a foot still slides in %q, since its leg cannot reach far enough", clip.Name))
	}
	return planted, err
}

func (job *editing) mark() error {
	for _, pattern := range job.RemoveEvents {
		if err := job.all(clipEdit{true, "removeEvents", fmt.Sprintf("no event is named %q", pattern), func(clip *skeleton.Clip) (*skeleton.Clip, error) {
			result := *clip
			result.Events = slices.DeleteFunc(slices.Clone(clip.Events), func(event skeleton.Event) bool { return fits(pattern, event.Name) })
			return orSame(clip, &result), nil
		}}); err != nil {
			return err
		}
	}
	return job.all(
		clipEdit{job.Footsteps, "footsteps", "no foot lands", job.withFootsteps},
		clipEdit{len(job.Events) > 0, "events", "the clip has them already", job.withOwnEvents},
	)
}

func (job *editing) withOwnEvents(clip *skeleton.Clip) (*skeleton.Clip, error) {
	const rounding = 0.005 // Seconds. A length is printed to two places.
	for _, e := range job.Events {
		time, err := e.Time.seconds(clip, job.FPS)
		end, otherErr := e.End.seconds(clip, job.FPS)
		switch end = cmp.Or(end, time); {
		case err != nil || otherErr != nil:
			return nil, cmp.Or(err, otherErr)
		case end < time:
			return nil, fmt.Errorf("the event %q ends before it starts", e.Name)
		case end > clip.Duration+rounding:
			return nil, fmt.Errorf("it ends at %.4g s, before the event %q at %.4g s", clip.Duration, e.Name, end)
		}
		event := skeleton.Event{Name: e.Name, Time: time, Length: end - time, Text: e.Text, Number: e.Number, SkipFadingOut: e.SkipFadingOut}
		if !slices.Contains(clip.Events, event) {
			clip = withEventsInside(withEvents(clip, []skeleton.Event{event}))
		}
	}
	return clip, nil
}

func (job *editing) layer() error {
	return job.all(
		clipEdit{job.Additive != nil, "additive", "that pose is the rest pose", func(clip *skeleton.Clip) (*skeleton.Clip, error) {
			reference, err := job.model.Clip(job.Additive.Clip)
			if err != nil {
				return nil, err
			}
			time, err := job.Additive.Time.seconds(reference, job.FPS)
			if err != nil {
				return nil, err
			}
			return additive(clip, reference, time)
		}},
		clipEdit{len(job.OnlyJoints) > 0, "onlyJoints", "no other joint has a track", func(clip *skeleton.Clip) (*skeleton.Clip, error) {
			return onlyJoints(clip, job.OnlyJoints)
		}},
	)
}

// assemble puts the edited clips among the others.
func (job *editing) assemble() error {
	model := *job.model
	model.Clips = slices.Clone(model.Clips)
	for i, c := range job.result.Clips {
		if c.Index >= 0 {
			model.Clips[c.Index] = job.clips[i]
		}
	}
	for _, i := range slices.Backward(job.deleted) {
		model.Clips = slices.Delete(model.Clips, i, i+1)
	}
	for i, c := range job.result.Clips {
		if c.Index < 0 {
			job.result.Clips[i].Index, model.Clips = len(model.Clips), append(model.Clips, job.clips[i])
		}
	}
	job.result.Model = &model
	return nil
}

// rekey comes after assemble, since what reducing may drop depends on all the clips of the result.
func (job *editing) rekey() error {
	model := job.result.Model
	var r *reducer
	if job.Reduce {
		r = newReducer(model, model.Clips, job.Tolerance)
	}
	err := job.all(
		clipEdit{job.Resample != 0, "resample", "the clip has those keys already", func(clip *skeleton.Clip) (*skeleton.Clip, error) { return resampled(clip, job.Resample) }},
		clipEdit{job.Reduce, "reduce", "no key can be spared", func(clip *skeleton.Clip) (*skeleton.Clip, error) { return r.reduced(clip), nil }},
	)
	for i, c := range job.result.Clips {
		model.Clips[c.Index] = job.clips[i]
	}
	return err
}
