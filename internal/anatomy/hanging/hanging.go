// Package hanging finds the joints that hang far below an ancestor, as feet do.
// Roots, mesh nodes and IK handles lie low too, but hang from nothing. It works
// on plain numbers, so that package skeleton can use it too.
package hanging

import "slices"

// Tops returns, for each joint, the highest of itself and its ancestors. Parents come first, and a root's is -1.
func Tops(parents []int, heights []float32) []int {
	tops := make([]int, len(parents))
	for j, parent := range parents {
		tops[j] = j
		if parent >= 0 && heights[tops[parent]] >= heights[j] {
			tops[j] = tops[parent]
		}
	}
	return tops
}

// Joints reports which joints hang at least a quarter as far below their tops as any does, and returns the lowest of them, or -1.
func Joints(tops []int, heights []float32) (hangs []bool, lowest int) {
	drops := make([]float32, len(tops))
	for j, top := range tops {
		drops[j] = heights[top] - heights[j]
	}
	hangs, lowest = make([]bool, len(tops)), -1
	least := slices.Max(drops) / 4
	for j, drop := range drops {
		hangs[j] = drop > least
		if hangs[j] && (lowest < 0 || heights[j] < heights[lowest]) {
			lowest = j
		}
	}
	return hangs, lowest
}
