package sinew_test

import (
	"fmt"
	"log"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/demo"
)

func Example() {
	svc, err := sinew.New(sinew.Config{})
	if err != nil {
		log.Panic(err)
	}
	defer svc.Close()
	rig, err := svc.Add(demo.Character())
	if err != nil {
		log.Panic(err)
	}
	walk, err := rig.Clip("walk")
	if err != nil {
		log.Panic(err)
	}
	root, err := rig.Joint("root")
	if err != nil {
		log.Panic(err)
	}
	hero, err := svc.Spawn(rig)
	if err != nil {
		log.Panic(err)
	}

	hero.Play(walk, sinew.Once())
	for range 60 {
		if err := svc.Update(1.0 / 60); err != nil {
			log.Panic(err)
		}
	}
	fmt.Printf("walked %.2f m\n", hero.Joint(root).Col(3).Z())
	// Output: walked 1.35 m
}
