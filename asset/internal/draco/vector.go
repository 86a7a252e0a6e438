// Exact arithmetic on quantised positions.

package draco

type vector struct{ x, y, z int64 }

func (a vector) plus(b vector) vector  { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) minus(b vector) vector { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) times(k int64) vector  { return vector{a.x * k, a.y * k, a.z * k} }
func (a vector) over(k int64) vector   { return vector{a.x / k, a.y / k, a.z / k} }
func (a vector) dot(b vector) int64    { return a.x*b.x + a.y*b.y + a.z*b.z }

func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// taxicab returns the sum of the sizes of the components, or the largest int64 if that is less.
func (a vector) taxicab() int64 {
	const largest = 1<<63 - 1
	sum := min(uint64(abs(a.x)), largest)
	sum = min(sum+uint64(abs(a.y)), largest)
	return int64(min(sum+uint64(abs(a.z)), largest))
}

func abs[T int32 | int64](v T) T {
	return max(v, -v)
}
