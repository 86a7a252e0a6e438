package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinew/sinew/skeleton"
)

var (
	channels = map[string]skeleton.Channel{
		"translation": skeleton.Translation, "rotation": skeleton.Rotation, "scale": skeleton.Scale, "weights": skeleton.MorphWeight,
	}
	interpolations = map[string]skeleton.Interpolation{
		"": skeleton.Linear, "LINEAR": skeleton.Linear, "STEP": skeleton.Step, "CUBICSPLINE": skeleton.CubicSpline,
	}
)

// A timeline is the times of a sampler's keys, which many tracks may share.
type timeline struct {
	times []float32
	order []int // Where the file has them out of order, each key's place in the file.
}

func (r *reader) readClips() error {
	for i := range r.doc.Animations {
		source := &r.doc.Animations[i]
		place := label("animation", i, source.Name)
		clip, err := r.readClip(source, place)
		if err != nil {
			return fmt.Errorf("%s: %w", place, err)
		}
		r.readExtras(clip, source.Extras, place)
		r.model.Clips = append(r.model.Clips, clip)
	}
	return nil
}

func (r *reader) readClip(source *animation, place string) (*skeleton.Clip, error) {
	// Even an empty clip takes a word for each channel of the skeleton once it is packed.
	if err := r.Reserve(3*len(r.model.Skeleton.Joints)+len(r.model.Skeleton.Morphs), 4); err != nil {
		return nil, err
	}
	clip := &skeleton.Clip{Name: source.Name, Skeleton: r.model.Skeleton, Tracks: make([]skeleton.Track, 0, len(source.Channels))}
	type property struct {
		target
		morph int
	}
	last := make(map[property]int, len(source.Channels))
	for i := range source.Channels {
		targets, morph := r.targetsOf(&source.Channels[i])
		if err := r.Reserve(len(targets), 64); err != nil {
			return nil, err
		}
		for _, at := range targets {
			last[property{at, morph}] = i
		}
	}
	for i := range source.Channels {
		c := &source.Channels[i]
		warn := func(format string, args ...any) {
			r.Warnf("%s: channel %d: %s", place, i, fmt.Sprintf(format, args...))
		}
		targets, morph := r.targetsOf(c)
		if len(targets) == 0 && c.Target.Node.set() && !c.isPointer() {
			r.Warnf("%s: channel %d animates %.40q, and is ignored", place, i, c.Target.Path)
		}
		for _, at := range targets {
			if last[property{at, morph}] != i {
				r.Warnf("%s: channel %d is ignored, since a later one also animates the %s of node %d", place, i, pathNames[at.channel], at.node)
			} else if err := r.readChannel(clip, source.Samplers, c.Sampler, at, morph, warn); err != nil {
				return nil, fmt.Errorf("channel %d: %w", i, err)
			}
		}
	}
	clip.Tracks = withLastWeights(clip.Tracks)
	return clip, nil
}

// withLastWeights keeps the later track of a morph that is keyed both by itself and with the rest of its mesh's.
func withLastWeights(tracks []skeleton.Track) []skeleton.Track {
	remaining := map[int]int{}
	for _, track := range tracks {
		if track.Channel == skeleton.MorphWeight {
			remaining[track.Target]++
		}
	}
	kept := tracks[:0]
	for _, track := range tracks {
		if track.Channel == skeleton.MorphWeight && remaining[track.Target] > 1 {
			remaining[track.Target]--
		} else {
			kept = append(kept, track)
		}
	}
	return kept
}

// readChannel adds a channel's track to a clip, or its track for each morph.
func (r *reader) readChannel(clip *skeleton.Clip, samplers []sampler, which ref, at target, morph int, warn func(string, ...any)) error {
	if _, err := item(r.doc.Nodes, refTo(at.node), "node"); err != nil {
		return err
	}
	s, err := item(samplers, which, "sampler")
	if err != nil {
		return err
	}
	line, err := once(r.times, r.doc.Accessors, s.Input, "input", r.readTimeline)
	if err != nil {
		return err
	}
	keys := len(line.times)
	if keys == 0 {
		warn("it has no keys, and is ignored")
		return nil
	}
	clip.Duration = max(clip.Duration, float64(line.times[keys-1]))
	track := skeleton.Track{Target: r.jointOf[at.node], Channel: at.channel, Times: line.times}
	if track.Target < 0 { // The node belongs to another scene.
		return nil
	}
	var known bool
	track.Interpolation, known = r.interpolationOf(s)
	if !known {
		warn("its interpolation %.20q is unknown, and is read as %s", s.Interpolation, interpolationNames[track.Interpolation])
	}
	targets := []int{track.Target}
	if track.Channel == skeleton.MorphWeight {
		targets = r.morphsOf[track.Target]
		switch {
		case len(targets) == 0:
			warn("node %d has no morph targets, so its weights are ignored", at.node)
			return nil
		case morph >= len(targets):
			warn("node %d has no morph target %d, so its weight is ignored", at.node, morph)
			return nil
		case morph != everyMorph:
			targets = targets[morph : morph+1]
		}
	}
	if err := r.AddKeys(keys, len(targets)); err != nil {
		return err
	}
	values, err := r.readValues(s.Output, &track, line, len(targets), warn)
	if err != nil {
		return err
	}
	for i, target := range targets {
		track.Target, track.Values = target, column(values, i, len(targets))
		clip.Tracks = append(clip.Tracks, track)
	}
	return nil
}

// interpolationOf takes a number for a place in the standard's list, which is what an exporter that prints its enum means.
func (r *reader) interpolationOf(s *sampler) (interpolation skeleton.Interpolation, known bool) {
	switch s.Interpolation {
	case "1":
		return skeleton.Step, false
	case "2":
		input, errIn := item(r.doc.Accessors, s.Input, "input")
		output, errOut := item(r.doc.Accessors, s.Output, "output")
		if errIn == nil && errOut == nil && input.Count > 0 && output.Count%(3*input.Count) == 0 {
			return skeleton.CubicSpline, false
		}
	}
	interpolation, known = interpolations[string(s.Interpolation)]
	return interpolation, known
}

func (r *reader) readTimeline(index int, _ *accessor) (*timeline, error) {
	times, err := r.floats(refTo(index), "SCALAR")
	if err != nil {
		return nil, err
	}
	if key := firstNonFinite(times); key >= 0 {
		return nil, fmt.Errorf("the time of key %d is not finite (NaN or infinity)", key)
	}
	line := &timeline{times: times}
	if !slices.IsSorted(times) {
		r.Warnf("accessor %d: its key times are out of order, and have been sorted", index)
		line.order = make([]int, len(times))
		for key := range times {
			line.order[key] = key
		}
		slices.SortFunc(line.order, func(a, b int) int { return cmp.Or(cmp.Compare(times[a], times[b]), a-b) })
		slices.Sort(times)
	}
	return line, nil
}

// readValues returns the output for some tracks that share their keys, as the file interleaves it.
func (r *reader) readValues(at ref, track *skeleton.Track, line *timeline, tracks int, warn func(string, ...any)) ([]float32, error) {
	const trackSize = 64
	if err := r.Reserve(tracks, trackSize); err != nil {
		return nil, err
	}
	read, kind := r.floats, "VEC3"
	switch track.Channel {
	case skeleton.Rotation:
		read, kind = r.fractions, "VEC4"
	case skeleton.MorphWeight:
		kind = "SCALAR"
	}
	values, err := read(at, kind)
	if err != nil {
		return nil, fmt.Errorf("output: %w", err)
	}
	keys, width := len(line.times), track.Channel.Width()
	perKey := width * tracks
	if track.Interpolation == skeleton.CubicSpline {
		perKey *= 3
	}
	// Weights to spare cannot be dropped, since there is no telling which morphs they belong to.
	if want := keys * perKey; len(values) < want || len(values) > want && track.Channel == skeleton.MorphWeight {
		return nil, fmt.Errorf("its %d keys need %d output values, but accessor %d has %d", keys, want/width, at.index(), len(values)/width)
	} else if len(values) > want {
		warn("it has %d output values for %d keys; the rest are ignored", len(values)/width, keys)
		values = values[:want]
	}
	if i := firstNonFinite(values); i >= 0 {
		return nil, fmt.Errorf("output: accessor %d: key %d is not finite (NaN or infinity)", at.index(), i/perKey)
	}
	if line.order == nil {
		return values, nil
	}
	sorted := make([]float32, 0, len(values))
	for _, key := range line.order {
		sorted = append(sorted, values[key*perKey:][:perKey]...)
	}
	return sorted, nil
}

// column returns one of several interleaved lists of numbers.
func column(values []float32, index, columns int) []float32 {
	if columns == 1 {
		return values
	}
	own := make([]float32, len(values)/columns)
	for i := range own {
		own[i] = values[i*columns+index]
	}
	return own
}
