// Package overlay draws the viewport: the stage, with skeletons, trails, zones and the other marks over it.
package overlay

import (
	"image"

	"github.com/sinew/sinew/cmd/viewer/internal/preview"
	"github.com/sinew/sinew/cmd/viewer/internal/state"
	"github.com/sinew/sinew/cmd/viewer/internal/timeline"
	"github.com/sinew/sinew/cmd/viewer/internal/zones"
	"github.com/sinew/sinew/render"
)

// A Picture draws the stage's last frame.
type Picture struct {
	*state.State
	Renderer *render.Renderer

	stage    *preview.Stage
	takes    *preview.Takes
	timeline *timeline.Timeline
	zones    *zones.Zones
	picture  render.Scene
	scratch  scratch
}

// New returns a picture, which the caller must close before the GPU.
func New(stage *preview.Stage, t *timeline.Timeline, z *zones.Zones) (*Picture, error) {
	renderer, err := render.New(stage.GPU)
	if err != nil {
		return nil, err
	}
	return &Picture{State: stage.State, Renderer: renderer, stage: stage, takes: stage.Takes, timeline: t, zones: z}, nil
}

// Close releases the renderer.
func (pic *Picture) Close() { pic.Renderer.Close() }

// Draw draws into a target.
func (pic *Picture) Draw(target render.Target) error {
	drawn := pic.Scene()
	pic.Report(pic.stage.LookAt(drawn, image.Pt(target.Width, target.Height)))
	return pic.Renderer.Draw(drawn, target)
}
