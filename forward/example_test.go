package forward_test

import (
	"fmt"
	"log"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/forward"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func ExampleCamera_Framing() {
	box := sinew.Box{Min: [3]float32{-100, 0, -100}, Max: [3]float32{100, 1800, 100}} // In millimetres.
	fmt.Println(forward.Camera{}.Framing(box, 16.0/9).Target)
	// Output: [0 900 0]
}
