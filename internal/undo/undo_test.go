package undo_test

import (
	"reflect"
	"testing"

	"github.com/sinew/sinew/internal/undo"
)

type nested struct {
	Rows [2][]int
	Next *nested
}

type state struct {
	nested
	hidden  map[string][]int
	Lists   *[]int
	world   *int
	Skipped *int `json:"-"`
	Any     any
}

func newState() *state {
	return &state{
		nested: nested{Rows: [2][]int{{1, 2}, nil}, Next: &nested{Rows: [2][]int{{3}}}},
		hidden: map[string][]int{"a": {4}}, Lists: &[]int{5}, world: new(6), Skipped: new(7), Any: new(8),
	}
}

func TestUndoPutsBackWhatTheStateOwns(t *testing.T) {
	got, want := newState(), newState()
	var log undo.Log
	if err := log.KeepAll(got); err != nil {
		t.Fatal(err)
	}
	others := []int{9, 9}
	for range 2 {
		got.Rows[0][0], got.Next.Rows[0][0], got.hidden["a"][0], (*got.Lists)[0] = 0, 0, 0, 0
		*got.world, *got.Skipped, *got.Any.(*int) = 0, 0, 0
		got.Rows[0], got.Next, got.hidden["b"], *got.Lists, got.world = others, nil, nil, others, nil
		log.Undo()
		*want.world, *want.Skipped, *want.Any.(*int) = 0, 0, 0 // These are not the state's own.
		if !reflect.DeepEqual(got, want) || others[0] != 9 {
			t.Fatalf("got %+v, want %+v; and a list that it took up later is %v", got, want, others)
		}
	}
	again := func() {
		log.Reset()
		_ = log.KeepAll(got)
		log.Undo()
	}
	if count := testing.AllocsPerRun(5, again); count != 0 {
		t.Errorf("got %v allocations", count)
	}
}
