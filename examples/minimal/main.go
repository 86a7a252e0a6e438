// Minimal plays a clip and follows a joint. It needs no cgo and no file.
package main

import (
	"fmt"
	"log"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
)

func main() {
	svc := must(sinew.New(sinew.Config{}))
	defer svc.Close()
	rig := must(svc.Add(demo.Character())) // Or a model from asset.Load.
	hand := must(rig.Joint("hand.r"))

	hero := must(svc.Spawn(rig))
	hero.Play(must(rig.Clip("wave")))
	for range 8 {
		if err := svc.Update(0.3); err != nil {
			log.Panic(err)
		}
		fmt.Printf("the hand is %.2f m up\n", hero.Joint(hand).Col(3).Y())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
