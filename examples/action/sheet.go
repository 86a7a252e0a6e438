package main

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"os"

	"github.com/sinew/sinew"
	"github.com/sinew/sinew/render"
	"github.com/sinew/sinew/wgpu"
)

const shotSize = 200

// A take is the frames of one act of the script.
type take struct {
	act    string
	frames []*savedFrame
}

// writeSheet plays the script, and prints how each act ends. Then it goes
// back to some frames of each, as a replay would, and draws those in a row.
func writeSheet(c *cast, shotsInRow int, path string, out io.Writer) {
	gpu := must(wgpu.Open())
	defer gpu.Close()
	svc := must(sinew.New(sinew.Config{Backend: gpu.OnCPU(0)}))
	defer svc.Close()
	renderer := must(render.New(gpu))
	defer renderer.Close()

	g := newGame(svc, c)
	var takes []take
	playScript(g, func(act string, in input) {
		if len(takes) == 0 || takes[len(takes)-1].act != act {
			takes = append(takes, take{act: act})
		}
		g.replay(in) // Nothing is drawn yet.
		t, saved := &takes[len(takes)-1], new(savedFrame)
		g.save(saved)
		t.frames = append(t.frames, saved)
	})

	sheet := image.NewRGBA(image.Rect(0, 0, shotsInRow*shotSize, len(takes)*shotSize))
	for row, t := range takes {
		last := t.frames[len(t.frames)-1]
		fmt.Fprintf(out, "%-6s %4.1f s, to %5.2f, with %d hits for %v\n", t.act, float64(len(t.frames))*dt, last.place, last.hits, last.score)
		for column := range shotsInRow {
			g.load(t.frames[(2*column+1)*len(t.frames)/(2*shotsInRow)])
			check(svc.Update(0))
			shot := must(renderer.Image(g.scene(5+8*c.torso), shotSize, shotSize))
			draw.Draw(sheet, shot.Bounds().Add(image.Pt(column, row).Mul(shotSize)), shot, image.Point{}, draw.Src)
		}
	}
	var file bytes.Buffer
	check(png.Encode(&file, sheet))
	check(os.WriteFile(path, file.Bytes(), 0o644))
}
