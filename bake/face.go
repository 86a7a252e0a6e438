package bake

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

// A faceTransfer turns the expressions and the gaze that a VRM animation keys into the keys that show
// them on a target: its morphs and its eyes. The clips then need no stack, and blend like any others.
type faceTransfer struct {
	source, target *skeleton.Model // The target has gained an expression for each morph that is named as one of the source's.
	missing        []string        // The expressions that the clips show and the target lacks.
	blind          bool            // The clips move a gaze that the target cannot show.
}

func newFaceTransfer(target, source *skeleton.Model) *faceTransfer {
	model := *target
	for _, name := range slices.Sorted(maps.Keys(source.ExpressionJoints)) {
		e := skeleton.Expression{Name: name}
		for m, morph := range model.Skeleton.Morphs {
			if strings.EqualFold(morph.Name, name) {
				e.Binds = append(e.Binds, skeleton.MorphBind{Morph: m, Weight: 1})
			}
		}
		if _, missing := model.Expression(name); missing != nil && len(e.Binds) > 0 {
			model.Expressions = append(slices.Clip(model.Expressions), e)
		}
	}
	return &faceTransfer{source: source, target: &model}
}

// split returns a clip of the source without its face, and the target's tracks for that.
func (f *faceTransfer) split(clip *skeleton.Clip) (body *skeleton.Clip, tracks []skeleton.Track) {
	face, rest := skeleton.Clip{Skeleton: clip.Skeleton, Duration: clip.Duration}, *clip
	rest.Tracks = nil
	for _, track := range clip.Tracks {
		if movesJoint(track) && keysFace(f.source, track.Target) {
			face.Tracks = append(face.Tracks, track)
		} else {
			rest.Tracks = append(rest.Tracks, track)
		}
	}
	if len(face.Tracks) == 0 {
		return clip, nil
	}
	return &rest, f.tracks(&face)
}

func (f *faceTransfer) tracks(face *skeleton.Clip) (tracks []skeleton.Track) {
	copyTo := func(track skeleton.Track, joint int) {
		track.Target = joint
		tracks = append(tracks, track)
	}
	expressions := make([]*skeleton.Track, len(f.target.Expressions))
	for _, name := range slices.Sorted(maps.Keys(f.source.ExpressionJoints)) {
		track := keysOf(face, f.source.ExpressionJoints[name]).tracks[skeleton.Translation]
		joint, keysIt := f.target.ExpressionJoints[name]
		switch e, missing := f.target.Expression(name); {
		case track == nil:
		case keysIt:
			copyTo(*track, joint)
		case missing == nil:
			expressions[e] = track
		case (!holdsStill(track) || track.Key(0)[0] > 0) && !slices.Contains(f.missing, name):
			f.missing = append(f.missing, name)
		}
	}
	var gaze *skeleton.Track
	if f.source.GazeJoint != nil {
		switch track := keysOf(face, *f.source.GazeJoint).tracks[skeleton.Rotation]; {
		case track == nil:
		case f.target.GazeJoint != nil:
			copyTo(*track, *f.target.GazeJoint)
		case f.target.LookAt != nil:
			gaze = track
		default:
			f.blind = f.blind || !holdsStill(track)
		}
	}
	times := frameTimes(face)
	tracks = slices.Concat(tracks, f.morphTracks(times, expressions, gaze), f.eyeTracks(times, gaze))
	for i := range tracks {
		if holdsStill(&tracks[i]) {
			tracks[i] = constantTrack(propertyOf(&tracks[i]), tracks[i].Key(0))
		}
	}
	return tracks
}

func gazeAt(track *skeleton.Track, time float32) skeleton.Gaze {
	return skeleton.GazeOf(quatOf(track.Sample(float64(time))))
}

// morphTracks keys the morphs of every expression that has a track, or that the gaze comes to show.
func (f *faceTransfer) morphTracks(times []float32, expressions []*skeleton.Track, gaze *skeleton.Track) (tracks []skeleton.Track) {
	morphs := f.target.Skeleton.Morphs
	added, keyed, weights := make([][]float32, len(times)), make([]bool, len(morphs)), make([]float32, len(expressions))
	for key, time := range times {
		clear(weights)
		if gaze != nil {
			f.target.ExpressGaze(weights, gazeAt(gaze, time))
		}
		for e, track := range expressions {
			if track != nil {
				weights[e] += track.Sample(float64(time))[0]
			} else if weights[e] == 0 {
				continue
			}
			for _, bind := range f.target.Expressions[e].Binds {
				keyed[bind.Morph] = true
			}
		}
		added[key] = make([]float32, len(morphs))
		f.target.Express(added[key], weights)
	}
	for m, morph := range morphs {
		if keyed[m] {
			tracks = append(tracks, linearTrack(property{m, skeleton.MorphWeight}, times, func(key int) mgl32.Vec4 { return mgl32.Vec4{morph.Rest + added[key][m]} }))
		}
	}
	return tracks
}

func (f *faceTransfer) eyeTracks(times []float32, gaze *skeleton.Track) (tracks []skeleton.Track) {
	if gaze == nil {
		return nil
	}
	for _, eye := range []int{f.target.LookAt.LeftEye, f.target.LookAt.RightEye} {
		if eye >= 0 {
			tracks = append(tracks, linearTrack(property{eye, skeleton.Rotation}, times, func(key int) mgl32.Vec4 {
				return vecOf(f.target.EyeRotation(eye, gazeAt(gaze, times[key])))
			}))
		}
	}
	return tracks
}

func (f *faceTransfer) warnings() (warnings []string) {
	if len(f.missing) > 0 {
		warnings = append(warnings, "the target has no expression or morph named "+list(f.missing))
	}
	if f.blind {
		warnings = append(warnings, "the target has no look-at, so the gaze is left out")
	}
	return warnings
}
