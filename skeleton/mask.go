package skeleton

// A Mask holds a weight from 0 to 1 for each joint of a skeleton. A nil mask is 1
// everywhere, and one that is too short is 0 for the joints that it lacks.
type Mask []float32

// NewMask returns a mask that excludes every joint.
func (s *Skeleton) NewMask() Mask { return make(Mask, len(s.Joints)) }

// SetBranch gives a weight to a joint and all below it, and returns the mask.
func (m Mask) SetBranch(s *Skeleton, joint int, weight float32) Mask {
	inside := make([]bool, len(s.Joints))
	for j := max(joint, 0); j < min(len(inside), len(m)); j++ {
		parent := s.Joints[j].Parent
		if inside[j] = j == joint || parent >= 0 && inside[parent]; inside[j] {
			m[j] = weight
		}
	}
	return m
}

func (m Mask) at(joint int) float32 {
	if m == nil {
		return 1
	}
	if joint >= len(m) {
		return 0
	}
	return m[joint]
}
