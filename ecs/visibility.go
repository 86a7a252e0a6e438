package ecs

import (
	"math"
	"slices"

	ark "github.com/mlange-42/ark/ecs"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/internal/bridge"
)

// visibility hides the characters of [Hidden] entities. It leaves others as the game has them.
type visibility struct {
	filter       *ark.Filter1[Character]
	hidden, last []Character
}

func (v *visibility) init(world *ark.World) {
	v.filter = ark.NewFilter1[Character](world).With(ark.C[Hidden]())
}

func (v *visibility) update(service *sinew.Service) {
	v.last, v.hidden = v.hidden, v.last[:0]
	for query := v.filter.Query(); query.Next(); {
		v.hidden = append(v.hidden, *query.Get())
	}
	if slices.Equal(v.hidden, v.last) {
		v.hide()
		return
	}
	still := make(map[Character]bool, len(v.hidden))
	for _, character := range v.hidden {
		still[character] = true
	}
	for i, character := range v.last {
		if !still[character] {
			bridge.Conceal(&v.last[i], false)
		}
	}
	// A character that a writer spawned comes to life within the Update, so this goes after every other writer.
	w, _ := service.Writer(math.MaxUint64)
	w.Do(v.hide)
	w.Close()
}

func (v *visibility) hide() {
	for i := range v.hidden {
		bridge.Conceal(&v.hidden[i], true)
	}
}
