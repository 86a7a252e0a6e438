package main

// A vec is a vector of a formula, and a quat a rotation.
type (
	vec  [3]*scalar
	quat struct {
		v vec
		w *scalar
	}
)

func (a vec) each(f func(axis int) *scalar) vec { return vec{f(0), f(1), f(2)} }
func (a vec) add(b vec) vec                     { return a.each(func(i int) *scalar { return a[i].add(b[i]) }) }
func (a vec) sub(b vec) vec                     { return a.each(func(i int) *scalar { return a[i].sub(b[i]) }) }
func (a vec) times(k *scalar) vec               { return a.each(func(i int) *scalar { return k.mul(a[i]) }) }
func (a vec) dot(b vec) *scalar {
	return a[0].mul(b[0]).plusProduct(a[1], b[1]).plusProduct(a[2], b[2])
}
func (a vec) length() *scalar { return a.dot(a).sqrt() }

// plus returns a + b × k, and less a - b × k.
func (a vec) plus(b vec, k *scalar) vec {
	return a.each(func(i int) *scalar { return a[i].plusProduct(k, b[i]) })
}

func (a vec) less(b vec, k *scalar) vec {
	return a.each(func(i int) *scalar { return a[i].lessProduct(k, b[i]) })
}

func (a vec) cross(b vec) vec {
	return a.each(func(i int) *scalar { return a[(i+1)%3].mul(b[(i+2)%3]).lessProduct(a[(i+2)%3], b[(i+1)%3]) })
}

// across returns the part of a that is square to a unit axis.
func (a vec) across(axis vec) vec { return a.less(axis, a.dot(axis)) }

// unit returns a's direction and its length.
func (a vec) unit() (vec, *scalar) {
	size := a.length()
	return a.times(size.inverse()), size
}

func (s *scalar) chooseVec(then, otherwise vec) vec {
	return then.each(func(i int) *scalar { return s.choose(then[i], otherwise[i]) })
}

func (q quat) square() *scalar      { return q.v.dot(q.v).plusProduct(q.w, q.w) }
func (q quat) times(k *scalar) quat { return quat{q.v.times(k), k.mul(q.w)} }
func (q quat) unit() quat           { return q.times(q.square().sqrt().inverse()) }

// inverse negates w, not the axis: as a rotation that is the same, and it takes one operation.
func (q quat) inverse() quat { return quat{q.v, q.w.neg()} }

// after returns the rotation that does first, and then q.
func (q quat) after(first quat) quat {
	return quat{q.v.cross(first.v).plus(q.v, first.w).plus(first.v, q.w), q.w.mul(first.w).sub(q.v.dot(first.v))}
}

// rotate takes a unit quaternion.
func (q quat) rotate(a vec) vec {
	half := q.v.cross(a)
	twice := half.add(half)
	return a.plus(twice, q.w).add(q.v.cross(twice))
}

// about returns the rotation about a unit axis by an angle of at most a half turn either way.
func about(axis vec, angle *scalar) quat {
	sin, cos := sincos(angle.times(0.5))
	return quat{axis.times(sin), cos}
}

// A shortest is the shortest rotation between two unit vectors, at a length of the square root of 2w.
type shortest quat

func between(from, to vec) shortest {
	return shortest{from.cross(to), from.dot(to).add(from[0].f.literal(1))}
}

func (q shortest) rotate(a vec) vec {
	once := q.v.cross(a)
	return a.add(once).plus(q.v.cross(once), q.w.inverse())
}
