package triangles

import "math"

// A sorter is a radix sort, which takes the same time for each face however many there are.
type sorter struct {
	keys, spare []uint64 // A depth above a face's index.
	sorted      []face
}

// farToNear returns the faces in another slice. Those of equal depth keep their order, as a decal needs.
func (s *sorter) farToNear(faces []face) []face {
	const digits, bits = 3, 11
	var counts [digits][1 << bits]uint32
	digit := func(key uint64, d int) uint64 { return key >> (32 + bits*d) % (1 << bits) }

	s.keys, s.spare, s.sorted = resized(s.keys, len(faces)), resized(s.spare, len(faces)), resized(s.sorted, len(faces))
	for i := range faces {
		key := uint64(falling(faces[i].depth))<<32 | uint64(i)
		s.keys[i] = key
		for d := range digits {
			counts[d][digit(key, d)]++
		}
	}
	for d := range digits {
		starts := &counts[d]
		toStarts(starts[:])
		for _, key := range s.keys {
			at := &starts[digit(key, d)]
			s.spare[*at] = key
			*at++
		}
		s.keys, s.spare = s.spare, s.keys
	}
	for i, key := range s.keys {
		s.sorted[i] = faces[uint32(key)]
	}
	return s.sorted
}

// falling returns a number that falls as x rises.
func falling(x float32) uint32 {
	bits := math.Float32bits(x)
	if bits>>31 == 1 {
		return bits
	}
	return bits ^ math.MaxInt32
}

// toStarts replaces each count by the sum of those before it.
func toStarts(counts []uint32) {
	var sum uint32
	for i, count := range counts {
		counts[i], sum = sum, sum+count
	}
}
