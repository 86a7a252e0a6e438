package ui

import (
	"fmt"
	"image"

	"github.com/sinew/sinew/cmd/viewer/internal/export"
	"github.com/sinew/sinew/cmd/viewer/internal/sprite"
)

func (u *UI) askForFrames() {
	x, rate := u.s.Export, u.s.Timeline.Rate()
	size := u.viewportPixels()
	size = image.Pt(max(size.X&^1, 2), max(size.Y&^1, 2)) // Video encoders want even sizes.
	u.pick(request{
		title: "Export numbered frames", ending: ".png", name: u.suggestName(u.s.Clip),
		writes: func(path string) []string { return x.FramePaths(path, rate) },
		done:   func(path string) { u.s.Report(x.ExportFrames(path, size, rate)) },
	})
}

func (u *UI) askForSprites() {
	if u.dialogs.sprites == nil {
		u.dialogs.sprites = []*field{
			{name: "Directions", text: fmt.Sprint(sprite.DefaultDirections)},
			{name: "Height", text: fmt.Sprint(sprite.DefaultHeight)},
			{name: "Pitch", text: fmt.Sprint(sprite.DefaultPitch)},
			{name: "Rate", text: fmt.Sprint(sprite.DefaultRate)},
		}
	}
	const about = "The height is the character's, in pixels. The camera looks down by the pitch, in degrees. The rate is in frames a second."
	u.ask(form{title: "Export a sprite sheet", about: about, verb: "Export…", fields: u.dialogs.sprites, apply: func() (err error) {
		var values [4]float64
		for i, limits := range [...][2]float64{{1, sprite.MostDirections}, {sprite.LeastHeight, sprite.MostHeight}, {0, 90}, {1, export.MostRate}} {
			f := u.dialogs.sprites[i]
			if values[i], err = f.number(); err != nil || values[i] < limits[0] || values[i] > limits[1] {
				return fmt.Errorf("%s: it must be from %v to %v", f.name, limits[0], limits[1])
			}
		}
		options := sprite.Options{Directions: int(values[0]), Height: int(values[1]), Pitch: values[2]}
		u.askToExport(".sprites.png", func(path string) { u.s.Report(u.s.Export.ExportSprites(path, options, values[3])) })
		return nil
	}})
}
