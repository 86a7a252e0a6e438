package fbx

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/skeleton"
)

func (r *reader) makeClips() error {
	for _, t := range r.takes {
		clip := &skeleton.Clip{Name: r.nameOf(t.object), Skeleton: r.model.Skeleton, Duration: t.stop - t.start}
		if err := r.check(t.object, r.addTracks(clip, t)); err != nil {
			return err
		}
		r.model.Clips = append(r.model.Clips, clip)
	}
	return nil
}

func (r *reader) addTracks(clip *skeleton.Clip, t *take) error {
	// Even an empty clip takes a word for each channel of the skeleton once it is packed.
	if err := r.Reserve(3*len(clip.Skeleton.Joints)+len(clip.Skeleton.Morphs), 4); err != nil {
		return err
	}
	for i := range t.motions {
		if err := t.addNodeTracks(clip, &t.motions[i]); err != nil {
			return r.check(t.motions[i].object, err)
		}
	}
	for target, m := range r.morphs {
		percent := t.percents[m.channel.slider]
		weight := func(at instant) mgl32.Vec4 { return mgl32.Vec4{float32(m.channel.weight(m.shape, percent.at(at)[0]))} }
		if err := t.addTrack(clip, newSampler(target, skeleton.MorphWeight, weight), percent); err != nil {
			return r.check(m.channel.object, err)
		}
	}
	return nil
}

func newSampler(target int, channel skeleton.Channel, value func(instant) mgl32.Vec4) sampler {
	return sampler{Track: skeleton.Track{Target: target, Channel: channel}, value: value}
}

func (t *take) addNodeTracks(clip *skeleton.Clip, m *motion) error {
	translate, rotate, moved := m.translator(), m.rotator(), m.joint
	if m.compensator >= 0 {
		moved = m.compensator
		undo := newSampler(moved, skeleton.Scale, func(at instant) mgl32.Vec4 { return narrow(m.compensation(at)).Vec4(0) })
		undo.relative = true
		if err := t.addTrack(clip, undo, m.all[m.parent.index].gatheredScaleInputs()...); err != nil {
			return err
		}
	}
	position := newSampler(moved, skeleton.Translation, func(at instant) mgl32.Vec4 { return narrow(translate(at)).Vec4(0) })
	if err := t.addTrack(clip, position, m.translationInputs()...); err != nil {
		return err
	}
	turn := newSampler(m.joint, skeleton.Rotation, func(at instant) mgl32.Vec4 {
		q := rotate(at)
		return narrow(q.V).Vec4(float32(q.W))
	})
	if err := t.addTrack(clip, turn, m.rotationInputs()...); err != nil {
		return err
	}
	size := newSampler(m.joint, skeleton.Scale, func(at instant) mgl32.Vec4 { return narrow(m.scale(at)).Vec4(0) })
	size.relative = m.scaleDivisor || m.compensator >= 0 || m.inherit == inheritNoScale
	return t.addTrack(clip, size, m.scaleInputs()...)
}

// addTrack adds a track if any of its inputs, which may be nil, is keyed or is held away from rest.
func (t *take) addTrack(clip *skeleton.Clip, s sampler, inputs ...*signal) error {
	var curves []*curve
	needed := false
	s.terms = len(inputs)
	for _, input := range inputs {
		if input != nil {
			s.terms += len(input.parts)
			curves = input.appendMovingCurves(curves)
			needed = needed || len(curves) > 0 || input.hasKeys() || narrow(input.at(instant{time: t.start})) != narrow(input.rest)
		}
	}
	if err := t.load.Reserve(s.terms, 8); err != nil || !needed {
		return err
	}
	track, err := t.sample(s, curves)
	clip.Tracks = append(clip.Tracks, track)
	return err
}
