package bake

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/anatomy/humanoid"
	"github.com/sinew/sinew/internal/anatomy/space"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/internal/shaping"
	"github.com/sinew/sinew/skeleton"
)

// RetargetOptions change what [Retarget] does. The zero value takes the whole of every clip.
type RetargetOptions struct {
	Clips    []*skeleton.Clip // Which of the source's clips to take. Nil means all.
	From, To float64          // The part of each clip to take, in seconds. A To of 0, or past the end, is the end.
	Joints   *JointMap        // Overrides what names and structure say.
}

// A Method is a way of putting clips on a target.
type Method string

// The methods, in the order in which they are tried.
const (
	Merged Method = "merged"  // It is the same rig, and the keys are copied.
	ByRole Method = "by role" // Both are humanoids, and the target's limbs point where the source's do.
	ByName Method = "by name" // The joints are the same but their sizes are not: rotations are copied, and movements scaled.
)

// Retargeted is what [Retarget] made, and how.
type Retargeted struct {
	Clips    []*skeleton.Clip `json:"-"` // On the target's skeleton.
	Method   Method           `json:"method"`
	Scale    float32          `json:"scale"` // What travel was multiplied by.
	Pairs    []Pair           `json:"pairs"`
	Warnings []string         `json:"warnings,omitempty"`
}

// A Pair is a joint of the target and the one of the source that it follows. Either may be
// empty, for none. A joint of the trunk that lies between two of the source's has both: "a + b".
type Pair struct {
	Role   string `json:"role,omitempty"`
	Target string `json:"target"`
	Source string `json:"source"`
}

// ErrUnmatched is wrapped by the error for rigs whose joints cannot be paired. A [JointMap] may mend that.
var ErrUnmatched = errors.New("the joints cannot be matched")

// Retarget puts a source's clips on a target. Events and the morphs of the same names come along.
func Retarget(target, source *skeleton.Model, options RetargetOptions) (*Retargeted, error) {
	if err := cmp.Or(valid("the target", target), valid("the source", source)); err != nil {
		return nil, err
	}
	whole := options.Clips
	if whole == nil {
		whole = source.Clips
	}
	clips, err := parts(source, whole, options.From, options.To)
	if err != nil {
		return nil, err
	}
	toRig, err := options.Joints.targetRig(target)
	if err != nil {
		return nil, err
	}
	fromRig, err := options.Joints.sourceRig(source)
	if err != nil {
		return nil, err
	}
	c := compare(target, source)
	if len(c.missing) <= len(c.shared()) && c.sameRig() && rolesAgree(c, toRig, fromRig, options.Joints != nil) {
		return byName(c, clips, Merged), nil
	}
	to, toErr := newBody(anatomy.BindPose(target), toRig)
	from, fromErr := newBody(anatomy.BindPose(source), fromRig)
	if errors.Is(fromErr, errNotUpright) { // Some captures lay every bone along one axis.
		first := space.RestPose(source)
		first.Sample(whole[0], 0)
		from, fromErr = newBody(first, fromRig)
	}
	switch {
	case toErr == nil && fromErr == nil:
		return byRole(c, to, from, clips, whole), nil
	case len(c.missing)+len(c.reparented) == 0:
		return byName(c, clips, ByName), nil
	case toErr != nil && fromErr != nil:
		return nil, fmt.Errorf("%w: the rigs differ at %s; and in the target, %w; in the source, %w", ErrUnmatched,
			listJoints(source.Skeleton, slices.Concat(c.missing, c.reparented)), toErr, fromErr)
	case toErr != nil:
		return nil, fmt.Errorf("%w: in the target, %w", ErrUnmatched, toErr)
	}
	return nil, fmt.Errorf("%w: in the source, %w", ErrUnmatched, fromErr)
}

func parts(source *skeleton.Model, clips []*skeleton.Clip, from, to float64) (parts []*skeleton.Clip, err error) {
	switch {
	case len(clips)+len(source.Clips) == 0:
		return nil, errors.New("the source has no clips")
	case len(clips) == 0:
		return nil, errors.New("the list of clips to take is empty; nil takes them all")
	}
	if err := valid("the clips to take", &skeleton.Model{Skeleton: source.Skeleton, Clips: clips}); err != nil {
		return nil, err
	}
	if !(from >= 0 && (to == 0 || to > from)) {
		return nil, fmt.Errorf("there is no part of a clip from %v s to %v s", from, to)
	}
	for _, clip := range clips {
		if from > 0 && from >= clip.Duration {
			return nil, fmt.Errorf("the clip %q ends at %.4g s, before the part from %v s", clip.Name, clip.Duration, from)
		}
		parts = append(parts, trimmed(clip, from, min(cmp.Or(to, clip.Duration), clip.Duration)))
	}
	return parts, nil
}

// rolesAgree reports whether matching by name loses no limb and, if a map gave the roles, does as that says.
func rolesAgree(c *comparison, to, from humanoid.Rig, mapped bool) bool {
	for role := range humanoid.Count {
		if from[role] < 0 || !c.keyed[from[role]] {
			continue
		}
		if own := c.match.Joints[from[role]]; own < 0 && role.Required() || mapped && to[role] >= 0 && own != to[role] {
			return false
		}
	}
	return true
}

func byName(c *comparison, clips []*skeleton.Clip, method Method) *Retargeted {
	target, source := c.to.Model().Skeleton, c.from.Model().Skeleton
	r := &Retargeted{Method: method, Scale: 1}
	// What a clip leaves unkeyed rests as the source does, which need not be as the target does.
	rest := slices.Clone(c.to.Locals)
	fit := shaping.None(len(target.Joints), len(target.Morphs))
	for _, j := range c.shared() {
		own := c.match.Joints[j]
		from, to := c.from.Locals[j], c.to.Locals[own]
		if c.keyed[j] {
			r.Pairs = append(r.Pairs, Pair{Target: target.UniqueName(own), Source: source.UniqueName(j)})
		}
		if !c.sameParent(j) {
			continue
		}
		if method == ByName {
			r.Scale = c.scale * space.Scale(space.ParentMatrix(c.to, own)) / max(space.Scale(space.ParentMatrix(c.from, j)), mgl32.MinNormal)
			fit.Joints[own].Stretch, fit.Joints[own].Lift = c.scale, to.Translation.Sub(from.Translation.Mul(c.scale))
			for a, size := range from.Scale {
				if size != 0 {
					fit.Joints[own].Scale[a] = to.Scale[a] / size
				}
			}
		}
		rest[own] = from
		fit.Joints[own].Apply(&rest[own].Translation, &rest[own].Scale)
	}
	held := pins(target, rest)
	for _, clip := range clips {
		bound, _ := clip.Bind(target)
		bound.Tracks = slices.Clone(bound.Tracks)
		for i := range bound.Tracks {
			fitTrack(&bound.Tracks[i], fit)
		}
		r.add(bound, held)
	}
	r.warnOfLosses(c, clips, c.missing)
	return r
}

func byRole(c *comparison, to, from *body, clips, whole []*skeleton.Clip) *Retargeted {
	target, source := c.to.Model().Skeleton, c.from.Model().Skeleton
	moving := movingJoints(source, clips)
	t := newTransfer(to, from, c.match, moving)
	r := &Retargeted{Method: ByRole, Scale: t.scale, Pairs: t.pairs()}
	held, stands := pins(target, to.neutral.Locals), from.stance()
	for i, clip := range clips {
		morphs := *clip
		morphs.Tracks = slices.DeleteFunc(slices.Clone(clip.Tracks), movesJoint)
		result, _ := morphs.Bind(target)
		if len(morphs.Tracks) < len(clip.Tracks) {
			if !from.standing() {
				stands = from.captureStance(whole[i])
			}
			result.Tracks = append(t.tracks(clip, &stands), result.Tracks...)
		}
		r.add(result, held)
	}
	// A joint's movement counts if it moves a bone that is followed.
	for i, bone := range from.bones {
		if bone.role == noRole || slices.ContainsFunc(t.drivers, func(d driver) bool { return d.first == i || d.second == i }) {
			for _, j := range source.Chain(nil, bone.joint) {
				moving[j] = false
			}
		}
	}
	var lost []int
	for j, moves := range moving {
		if moves {
			lost = append(lost, j)
		}
	}
	r.warnOfLosses(c, clips, lost)
	return r
}

func movesJoint(track skeleton.Track) bool { return track.Channel != skeleton.MorphWeight }

func movingJoints(s *skeleton.Skeleton, clips []*skeleton.Clip) []bool {
	moving := make([]bool, len(s.Joints))
	for _, clip := range clips {
		for _, track := range clip.Tracks {
			if movesJoint(track) && !moving[track.Target] {
				moving[track.Target] = !holdsStill(&track) || !alike(track.Channel, track.Key(0), valueOf(s.Joints[track.Target].Rest, track.Channel))
			}
		}
	}
	return moving
}

// add leaves a clip that moves no joint, such as a face's, free to play over any other.
func (r *Retargeted) add(clip *skeleton.Clip, held []skeleton.Track) {
	switch {
	case len(clip.Tracks) == 0:
		r.Warnings = append(r.Warnings, fmt.Sprintf("the clip %q moves nothing that the target has, and is left out", clip.Name))
	case slices.ContainsFunc(clip.Tracks, movesJoint):
		r.Clips = append(r.Clips, pinned(clip, clip.Skeleton, held))
	default:
		r.Clips = append(r.Clips, clip)
	}
}

func (r *Retargeted) warnOfLosses(c *comparison, clips []*skeleton.Clip, joints []int) {
	source := c.from.Model().Skeleton
	if len(joints) > 0 {
		r.Warnings = append(r.Warnings, "nothing in the target follows "+listJoints(source, joints))
	}
	if morphs := missingMorphs(c.match, clips); len(morphs) > 0 {
		r.Warnings = append(r.Warnings, "the target has no morph named "+list(morphs))
	}
}

func missingMorphs(match skeleton.Match, clips []*skeleton.Clip) (missing []string) {
	for _, clip := range clips {
		for _, track := range clip.Tracks {
			if !movesJoint(track) && match.Morphs[track.Target] < 0 {
				missing = append(missing, clip.Skeleton.Morphs[track.Target].Name)
			}
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

func listJoints(s *skeleton.Skeleton, joints []int) string {
	all := make([]string, len(joints))
	for i, j := range joints {
		all[i] = s.Joints[j].Name
	}
	return list(all)
}

func list(all []string) string {
	const most = 4
	if len(all) > most+1 {
		return fmt.Sprintf("%s and %d more", names.Quoted(all[:most]), len(all)-most)
	}
	return names.Quoted(all)
}
