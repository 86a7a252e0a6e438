package main

// A quarter is four floats: the unit that most shuffles cannot cross.
func (m *machine) quarters() int { return m.width / 4 }

// transpose gives put each column of the square whose rows get returns, four at a time.
func (m *machine) transpose(get func(first int) [4]value, put func(column int, v value)) {
	byQuarter := make([][]value, 4)
	for first := 0; first < m.width; first += 4 {
		for c, v := range m.transposeWithinQuarters(get(first)) {
			byQuarter[c] = append(byQuarter[c], v)
		}
	}
	for c, vectors := range byQuarter {
		for q, v := range m.transposeQuarters(vectors) {
			put(4*q+c, v)
		}
	}
}

// transposeWithinQuarters transposes each 4×4 square that the same quarter of four vectors makes.
func (m *machine) transposeWithinQuarters(v [4]value) [4]value {
	a, b, c, d := v[0], v[1], v[2], v[3]
	lowAB, highAB := m.apply(opZipLow, a, b), m.apply(opZipHigh, a, b)
	lowCD, highCD := m.apply(opZipLow, c, d), m.apply(opZipHigh, c, d)
	return [4]value{
		m.apply(opZipLowPairs, lowAB, lowCD), m.apply(opZipHighPairs, lowAB, lowCD),
		m.apply(opZipLowPairs, highAB, highCD), m.apply(opZipHighPairs, highAB, highCD),
	}
}
