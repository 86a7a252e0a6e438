package bake

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// A Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Warning Severity = "warning" // It may be meant.
	Error   Severity = "error"   // The model will look broken.
)

// A Rule is one kind of fault. A size in "%" is a distance, as a share of the
// longest side of the model's box at rest.
type Rule struct {
	ID        string // It never changes.
	Severity  Severity
	Unit      string  // Of its findings' sizes and its threshold.
	Threshold float64 // By default, what is no larger is not reported.
	Summary   string
}

// Rules returns what [Check] looks for. Those about "the character" need
// [CheckOptions.Against]. A later release may add rules.
func Rules() []Rule {
	return []Rule{
		{"loop-seam", Warning, "%", 0.5, "a looping clip does not end as it starts"},
		{"pop", Warning, "%", 5, "a joint or a morph jumps between two keys"},
		{"foot-slide", Warning, "%", 5, "a foot that bears weight moves over the ground"},
		{"through-floor", Warning, "%", 2, "the skin goes below the floor that the model stands on"},
		{"floating", Warning, "%", 2, "the model hangs above that floor"},
		{"constant-track", Warning, "tracks", 0, "tracks that never change take up much of the file's keys"},
		{"unweighted-vertex", Error, "vertices", 0, "vertices of a skinned mesh have no weights"},
		{"weight-sum", Warning, "weight", 0.01, "a vertex's weights do not add up to 1"},
		{"rest-not-bind", Warning, "%", 0.1, "the rest pose is not the bind pose"},
		{"missing-joint", Error, "joints", 0, "clips move a joint that the character lacks"},
		{"missing-morph", Warning, "morphs", 0, "clips move a morph that the character lacks"},
		{"other-parent", Error, "joints", 0, "a joint hangs from something else in the character"},
		{"other-scale", Error, "times", 1.05, "the skeletons differ in size or units"},
		{"other-rest", Warning, "%", 0.5, "a joint rests elsewhere, or faces another way, in the character"},
	}
}

// A Finding is one fault.
type Finding struct {
	ID       string // Its rule's.
	Severity Severity
	Clip     int     // Index in Model.Clips, or -1.
	Joint    int     // Index in Skeleton.Joints. For a morph or a mesh, the joint that carries it.
	Time     float64 // In the clip.
	Size     float64
	Unit     string
	Message  string // What is wrong, without the clip, the joint or the time.
}

// CheckOptions change what [Check] reports. The zero value has every rule at its default.
type CheckOptions struct {
	Ignore     []string           // Rules' IDs.
	Thresholds map[string]float64 // By rule ID.
	Against    *skeleton.Model    // The character that the model's clips are meant for, if that is another.
}

// Validate returns an error for an ID that no rule has, a threshold that is not a
// number from 0, or a character that is not valid.
func (o CheckOptions) Validate() error {
	if o.Against != nil {
		if err := valid("the character", o.Against); err != nil {
			return err
		}
	}
	var ids []string
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	for _, id := range slices.Concat(o.Ignore, slices.Sorted(maps.Keys(o.Thresholds))) {
		if !slices.Contains(ids, id) {
			return names.Missing("rule", id, ids)
		}
		if threshold := o.Thresholds[id]; !(threshold >= 0) {
			return fmt.Errorf("the threshold of %s is %v, but must be 0 or more", id, threshold)
		}
	}
	return nil
}

// A checker collects one model's findings.
type checker struct {
	editor   *editor
	model    *skeleton.Model
	rules    map[string]Rule // Those that are not ignored.
	levers   *levers
	findings []Finding
}

// Check returns a model's faults: those of its rig, then each clip's. An error
// means that it could not look: a model or the options are not valid.
func Check(model *skeleton.Model, options CheckOptions) ([]Finding, error) {
	if err := cmp.Or(options.Validate(), model.Validate()); err != nil {
		return nil, err
	}
	k := &checker{editor: newEditor(model), model: model, rules: map[string]Rule{}, levers: newLevers(model)}
	for _, rule := range Rules() {
		if threshold, set := options.Thresholds[rule.ID]; set {
			rule.Threshold = threshold
		}
		if !slices.Contains(options.Ignore, rule.ID) {
			k.rules[rule.ID] = rule
		}
	}
	k.checkWeights()
	k.checkBind()
	k.checkConstants()
	if options.Against != nil {
		k.checkAgainst(options.Against)
	}
	k.checkClips()
	return k.findings, nil
}

func defaultRule(id string) Rule {
	rules := Rules()
	return rules[slices.IndexFunc(rules, func(r Rule) bool { return r.ID == id })]
}

// exceeds reports whether a rule is on, and a size is over its threshold.
func (k *checker) exceeds(id string, size float64) bool {
	rule, on := k.rules[id]
	return on && size > rule.Threshold
}

func (k *checker) report(f Finding, format string, args ...any) {
	if k.exceeds(f.ID, f.Size) {
		f.Size = min(f.Size, math.MaxFloat32)
		f.Severity, f.Unit, f.Message = k.rules[f.ID].Severity, k.rules[f.ID].Unit, fmt.Sprintf(format, args...)
		k.findings = append(k.findings, f)
	}
}

// A worst keeps the largest of several like faults, so that one cause gives one finding.
type worst struct {
	Finding
	count int
}

func (w *worst) offer(k *checker, joint int, size float64, message string) {
	if !k.exceeds(w.ID, size) {
		return
	}
	w.count++
	if size > w.Size {
		w.Joint, w.Size, w.Message = joint, size, message
	}
}

func (w *worst) report(k *checker, noun string) {
	switch {
	case w.count == 1:
		k.report(w.Finding, "%s", w.Message)
	case w.count > 1:
		k.report(w.Finding, "%s (the worst of %d %s)", w.Message, w.count, noun)
	}
}
