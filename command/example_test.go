package command_test

import (
	"fmt"

	"github.com/sinew/sinew/command"
)

// A loop runs in the background on every core, and its output is still in order.
func Example() {
	pool := command.NewPool(0)
	defer pool.Close()

	var squares command.Queue[int]
	w := squares.Open(0)
	w.CloseAfter(command.Go(func() {
		pool.For(8, 2, func(_, from, to int) {
			for i := from; i < to; i++ {
				w.Write(i, i*i)
			}
		})
	}))
	fmt.Println(squares.Drain())
	// Output: [0 1 4 9 16 25 36 49]
}
