package sinew

import (
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/skeleton"
)

// A shared is a mask or a shape in the bone heap. Equal ones are stored once, and dropped with their last user.
type shared struct {
	content
	store *sharedStore
	span  frame.Span
	users int
}

// A content is a mask or a shape, worked out for one skeleton.
type content struct {
	key string // Equal for equal contents.

	mask   skeleton.Mask
	shape  *skeleton.Shape
	stride float32
}

// A sharedStore is the masks, or the shapes, of one rig.
type sharedStore struct {
	bones *frame.Heap[mgl32.Vec4]
	byKey map[string]*shared
	all   map[*shared]bool // A new skeleton may make two equal, and only one of those has the key.
}

func newSharedStore(t *frame.Tables) *sharedStore {
	return &sharedStore{&t.Bones, map[string]*shared{}, map[*shared]bool{}}
}

// add stores a content, which must be given a user at once.
func (s *sharedStore) add(c content, data []mgl32.Vec4) (*shared, error) {
	span, err := s.bones.Store(data)
	if err != nil {
		return nil, err
	}
	added := &shared{content: c, store: s, span: span}
	s.byKey[c.key], s.all[added] = added, true
	return added, nil
}

// prepare works every content out again and reserves room for it. Commit stores them, once the reservation is committed.
func (s *sharedStore) prepare(r *frame.Reservation, convert func(content) (content, []mgl32.Vec4)) (commit func(), err error) {
	all := slices.SortedFunc(maps.Keys(s.all), func(a, b *shared) int { return int(a.span.At) - int(b.span.At) })
	contents, data := make([]content, len(all)), make([][]mgl32.Vec4, len(all))
	for i, v := range all {
		contents[i], data[i] = convert(v.content)
		if err := s.bones.Reserve(r, &v.span, len(data[i])); err != nil {
			return nil, err
		}
	}
	return func() {
		clear(s.byKey)
		for i, v := range all {
			v.content, s.byKey[contents[i].key] = contents[i], v
			copy(s.bones.Edit(v.span), data[i])
		}
	}, nil
}

func (v *shared) address() uint32 {
	if v == nil {
		return 0
	}
	return v.span.At
}

// assign stores a value in a reference-counted variable, and frees the old value if that was its last user. Either may be nil.
func assign(holder **shared, value *shared) {
	old := *holder
	if old == value {
		return
	}
	*holder = value
	if value != nil {
		value.users++
	}
	if old == nil {
		return
	}
	old.users--
	if old.users > 0 {
		return
	}
	s := old.store
	s.bones.Release(old.span)
	delete(s.all, old)
	if s.byKey[old.key] == old {
		delete(s.byKey, old.key)
	}
}
