// Server is the part of a game server that needs animation. Root motion moves
// each player, hit boxes follow their joints, and shots are judged against the
// boxes as they were when the shooter saw them. It needs no cgo and no GPU.
//
// A script stands in for the network.
//
//	CGO_ENABLED=0 go run ./examples/server
package main

import (
	"fmt"
	"io"
	"log"
	"os"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinew/sinew/demo"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	m, err := newMatch(demo.Character())
	if err != nil {
		return err
	}
	defer m.close()
	runner, err := m.join("the runner", mgl32.Ident4())
	if err != nil {
		return err
	}

	runner.move(true)
	for range 3 * ticksPerSecond {
		if err := m.tick(); err != nil {
			return err
		}
	}
	at := runner.character.Placement().Col(3).Vec3()
	fmt.Fprintf(out, "in 3 s %s has covered %.2f m\n", runner.name, at.Len())

	// A client with 200 ms of lag fires from the side, at the head that it sees.
	const lag = ticksPerSecond / 5
	head := runner.boxesAgo(lag)[0].Col(3).Vec3()
	shot := ray{origin: head.Add(mgl32.Vec3{20, 0, 0}), direction: mgl32.Vec3{-1, 0, 0}}
	fmt.Fprintln(out, "judged now, the shot", m.shoot(shot, 0))
	fmt.Fprintln(out, "judged as the client saw it, the shot", m.shoot(shot, lag))
	return nil
}
