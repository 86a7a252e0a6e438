package bake

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sinew/sinew/internal/anatomy"
	"github.com/sinew/sinew/internal/contact"
	"github.com/sinew/sinew/internal/names"
	"github.com/sinew/sinew/skeleton"
)

// RetargetOptions change what [Retarget] does. The zero value takes the whole of every clip.
type RetargetOptions struct {
	Clips    []*skeleton.Clip // Which of the source's clips to take. Nil means all.
	From, To float64          // The part of each clip to take, in seconds. A To of 0, or past the end, is the end.
	Joints   *JointMap        // Overrides the roles that are found, and may add offsets.
	Method   Method           // Forces a method. The zero value takes the first that fits.

	// NoContacts leaves out the IK that keeps the source's contacts. Every limb then points exactly
	// as the source's does, and the body is only raised or lowered as a whole.
	NoContacts bool

	// Reference is a pose in which the source stands straight, with its feet flat, for when its own file has none.
	// It may be of another model with the same joints. If only the target has them, it is the target's.
	// If neither has, the error is [ErrReferenceMismatch].
	Reference *skeleton.Pose

	// Takes are the other files of the source's library, with or without the source. Those with its skeleton
	// get one neutral pose from all their motion, and so agree with each other.
	// They are read only for a source that has no mesh and no neutral rest pose.
	Takes []*skeleton.Model
}

// A Method is a way of putting clips on a target.
type Method string

// The methods, in the order in which they are tried.
const (
	Merged Method = "merged"  // It is the same rig, and the keys are copied.
	ByRole Method = "by role" // Both are humanoids, and the target's limbs point where the source's do, and touch what they touch.
	ByName Method = "by name" // The joints are the same but their sizes are not: rotations are copied, and movements scaled.
)

// Retargeted is what [Retarget] made, and how.
type Retargeted struct {
	Clips    []*skeleton.Clip `json:"-"` // On the target's skeleton.
	Method   Method           `json:"method"`
	Scale    float32          `json:"scale"` // What travel was multiplied by.
	Pairs    []Pair           `json:"pairs"`
	Warnings []string         `json:"warnings,omitempty"`

	WhyNotMerged string `json:"whyNotMerged,omitempty"` // Why the keys could not just be copied, if no method was forced.

	// These are set for [ByRole] only.
	NeutralFrom string    `json:"neutralFrom,omitempty"` // Where the source's neutral pose came from: "reference", "bind pose", "rest pose" or "motion".
	Slide       *Residual `json:"slide,omitempty"`       // How far a planted foot moves, beyond what the source's does.
	Depth       *Residual `json:"depth,omitempty"`       // How far the body goes into the floor.
}

// A Residual is the worst that remains, after retargeting, of one kind of fault in the contacts.
type Residual struct {
	Distance float32 `json:"distance"` // In the target's model space. Where it is 0, so are the other fields.
	Percent  float32 `json:"percent"`  // Of the target's size: the longest side of its box at rest.
	Clip     int     `json:"clip"`     // Index in Retargeted.Clips.
	Time     float64 `json:"time"`     // In seconds, in that clip.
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

// Retarget puts a source's clips on a target. Events, curves and the morphs of the same names come along.
// The expressions and the gaze of a VRM animation become keys of the target's morphs and eyes.
func Retarget(target, source *skeleton.Model, options RetargetOptions) (*Retargeted, error) {
	if err := cmp.Or(valid("the target", target), valid("the source", source), options.validate()); err != nil {
		return nil, err
	}
	job := retargeting{RetargetOptions: options, whole: options.Clips}
	if job.whole == nil {
		job.whole = source.Clips
	}
	if err := job.prepare(target, source); err != nil {
		return nil, err
	}
	if options.Method != "" {
		return job.force()
	}
	reason := whyNotMerged(job.comparison, job.target, job.source, options.Joints != nil)
	if reason == "" && len(job.offsets) > 0 {
		reason = "the joint map has offsets"
	}
	if reason == "" {
		return job.byName(Merged), nil
	}
	r, err := job.byRole()
	switch differing := slices.Concat(job.missing, job.reparented); {
	case err == nil:
	case len(differing)+len(job.offsets) == 0:
		r = job.byName(ByName)
	default:
		return nil, err
	}
	r.WhyNotMerged = reason
	return r, nil
}

func (o RetargetOptions) validate() error {
	if !slices.Contains([]Method{"", Merged, ByRole, ByName}, o.Method) {
		return names.Missing("method", string(o.Method), []string{string(Merged), string(ByRole), string(ByName)})
	}
	for i, take := range o.Takes {
		if take == nil || take.Skeleton == nil || slices.ContainsFunc(take.Clips, func(clip *skeleton.Clip) bool { return clip == nil || clip.Skeleton != take.Skeleton }) {
			return fmt.Errorf("take %d is nil, has no skeleton, or has a clip that is not on it", i)
		}
	}
	return validReference(o.Reference)
}

// A retargeting is one call of [Retarget].
type retargeting struct {
	RetargetOptions
	*comparison
	target, source *character
	whole, parts   []*skeleton.Clip // The clips to take, before and after they are cut.
	offsets        []offset
	face           *faceTransfer
	faces          [][]skeleton.Track // For each part, the target's tracks for its face.
}

func (job *retargeting) prepare(target, source *skeleton.Model) (err error) {
	if job.parts, err = parts(source, job.whole, job.From, job.To); err != nil {
		return err
	}
	job.face, job.faces = newFaceTransfer(target, source), make([][]skeleton.Track, len(job.parts))
	for i, part := range job.parts {
		job.parts[i], job.faces[i] = job.face.split(part)
	}
	if job.target, err = job.Joints.target(target); err != nil {
		return err
	}
	if job.source, err = job.Joints.source(source); err != nil {
		return err
	}
	if job.offsets, err = job.Joints.offsets(job.target); err != nil {
		return err
	}
	if job.Reference != nil && !job.source.adopt(job.Reference) && !job.target.adopt(job.Reference) {
		return ErrReferenceMismatch
	}
	job.source.takes = job.Takes
	job.comparison = compare(target, source, job.source.Rig)
	return nil
}

func (job *retargeting) force() (*Retargeted, error) {
	if job.Method == ByRole {
		return job.byRole()
	}
	if len(job.shared()) == 0 {
		return nil, fmt.Errorf("%w: the target has no joint named as one that the clips move", ErrUnmatched)
	}
	r := job.byName(job.Method)
	if reason := whyNotMerged(job.comparison, job.target, job.source, false); reason != "" && job.Method == Merged {
		r.Warnings = append(r.Warnings, "the keys are copied as asked, though "+reason)
	}
	if len(job.offsets) > 0 {
		r.Warnings = append(r.Warnings, "the joint map's offsets apply only by role, and are left out")
	}
	return r, nil
}

// bodies returns the target's and the source's, or an error that says which is no humanoid.
func (job *retargeting) bodies() (to, from *anatomy.Body, err error) {
	to, toErr := job.target.body()
	from, fromErr := job.source.body()
	switch differing := slices.Concat(job.missing, job.reparented); {
	case toErr != nil && fromErr != nil && len(differing) > 0:
		err = fmt.Errorf("%w: the rigs differ at %s; and in the target, %w; in the source, %w", ErrUnmatched,
			listJoints(job.source.model.Skeleton, differing), toErr, fromErr)
	case toErr != nil:
		err = fmt.Errorf("%w: in the target, %w", ErrUnmatched, toErr)
	case fromErr != nil:
		err = fmt.Errorf("%w: in the source, %w", ErrUnmatched, fromErr)
	}
	return to, from, err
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

func (job *retargeting) byRole() (*Retargeted, error) {
	to, from, err := job.bodies()
	if err != nil {
		return nil, err
	}
	c, clips, target := job.comparison, job.parts, job.target.model.Skeleton
	moving := movingJoints(job.source.model.Skeleton, clips)
	t := newTransfer(to, from, c.match, moving, job.offsets)
	r := &Retargeted{Method: ByRole, Scale: t.scale, Pairs: t.pairs(), NeutralFrom: string(from.Evidence), Slide: &Residual{}, Depth: &Residual{}}
	held := pins(target, to.Neutral.Locals)
	for i, clip := range clips {
		morphs := *clip
		morphs.Tracks = slices.DeleteFunc(slices.Clone(clip.Tracks), movesJoint)
		result, _ := morphs.Bind(target)
		if len(morphs.Tracks) < len(clip.Tracks) {
			tracks, slide, depth := t.tracks(clip, from.FloorOf(job.whole[i]), !job.NoContacts)
			result.Tracks = append(tracks, result.Tracks...)
			r.Slide.keepWorst(slide, len(r.Clips), c.size)
			r.Depth.keepWorst(depth, len(r.Clips), c.size)
		}
		r.add(result, held, job.faces[i])
	}
	r.warnOfLosses(c, clips, t.unfollowed(moving))
	r.Warnings = slices.Concat(r.Warnings, job.face.warnings(), job.target.warnings("the target", to), job.source.warnings("the source", from))
	return r, nil
}

func (r *Residual) keepWorst(miss contact.Miss, clip int, size float32) {
	if miss.Distance > r.Distance {
		*r = Residual{Distance: miss.Distance, Percent: 100 * miss.Distance / size, Clip: clip, Time: float64(miss.Time)}
	}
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
func (r *Retargeted) add(clip *skeleton.Clip, held, face []skeleton.Track) {
	if len(clip.Tracks)+len(face) == 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the clip %q moves nothing that the target has, and is left out", clip.Name))
		return
	}
	if slices.ContainsFunc(clip.Tracks, movesJoint) {
		clip = pinned(clip, clip.Skeleton, held)
	}
	r.Clips = append(r.Clips, withTracks(clip, face...))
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
