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

// rotateBy is rotate for a quaternion of any length.
func (q quat) rotateBy(a vec) vec {
	scale, once := q.w.f.literal(2).div(q.square()), q.v.cross(a)
	return a.plus(q.v.cross(once).plus(once, q.w), scale)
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

// A matrix is affine: three axes and an origin.
type matrix [4]vec

// transform takes a rotation of any length.
func transform(translation vec, q quat, scale vec) matrix {
	one := q.w.f.literal(1)
	k := q.v.times(one.f.literal(2).div(q.square()))
	m := matrix{3: translation}
	for a := range 3 {
		b, c := (a+1)%3, (a+2)%3
		m[a][a] = one.lessProduct(k[b], q.v[b]).lessProduct(k[c], q.v[c])
		m[a][b] = k[a].mul(q.v[b]).plusProduct(k[c], q.w)
		m[a][c] = k[a].mul(q.v[c]).lessProduct(k[b], q.w)
		m[a] = m[a].each(func(i int) *scalar { return m[a][i].mul(scale[a]) })
	}
	return m
}

func (m matrix) direction(v vec) vec { return m[0].times(v[0]).plus(m[1], v[1]).plus(m[2], v[2]) }
func (m matrix) point(v vec) vec     { return m[3].plus(m[0], v[0]).plus(m[1], v[1]).plus(m[2], v[2]) }

func (m matrix) after(first matrix) matrix {
	return matrix{m.direction(first[0]), m.direction(first[1]), m.direction(first[2]), m.point(first[3])}
}

// cofactors returns the rows of the inverse times the determinant, as axes, and that determinant.
func (m matrix) cofactors() (_ matrix, determinant *scalar) {
	c := matrix{m[1].cross(m[2]), m[2].cross(m[0]), m[0].cross(m[1])}
	return c, c[0].dot(m[0])
}

func (m matrix) inverse() (inverse matrix) {
	cofactors, determinant := m.cofactors()
	k := determinant.inverse()
	for r := range 3 {
		row := cofactors[r].times(k)
		inverse[0][r], inverse[1][r], inverse[2][r], inverse[3][r] = row[0], row[1], row[2], row.dot(m[3]).neg()
	}
	return inverse
}
