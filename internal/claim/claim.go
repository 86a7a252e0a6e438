// Package claim lets a system that gathers work find a value that is listed twice,
// before two workers race for it. It needs no map, and adds no method to the value's API.
package claim

// A Mark is embedded in what can be claimed. Its owner ends a claim by zeroing it.
type Mark struct{ held bool }

func (m *Mark) mark() *Mark { return m }

// Take claims a value that embeds a [Mark], and reports false if it is claimed already.
func Take(value interface{ mark() *Mark }) bool {
	m := value.mark()
	free := !m.held
	m.held = true
	return free
}
