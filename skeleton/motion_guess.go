package skeleton

import "slices"

// GuessRoot returns the joint that seems to carry a valid model's root motion:
// the highest that holds most of the animated joints, and that some clip leaves
// somewhere else on the ground or facing another way. Where every clip plays in
// place it returns -1 and false.
func (m *Model) GuessRoot() (joint int, ok bool) {
	s := m.Skeleton
	animated := make([]int, len(s.Joints))
	for _, clip := range m.Clips {
		for _, track := range clip.Tracks {
			if track.Channel != MorphWeight {
				animated[track.Target] = 1
			}
		}
	}
	var total int
	var reach float32
	rest := restMatrices(s, nil)
	for j, joint := range slices.Backward(s.Joints) {
		if joint.Parent < 0 {
			total += animated[j]
			continue
		}
		animated[joint.Parent] += animated[j]
		reach = max(reach, rest[j].Col(3).Sub(rest[joint.Parent].Col(3)).Len())
	}
	for j := range s.Joints {
		travels := func(clip *Clip) bool {
			pass := clip.Motion(j, GroundAxes).Between(0, clip.Duration)
			return pass.Translation.Len() > reach/10 || max(pass.Yaw, -pass.Yaw) > 0.2
		}
		if 2*animated[j] > total && slices.ContainsFunc(m.Clips, travels) {
			return j, true
		}
	}
	return -1, false
}
