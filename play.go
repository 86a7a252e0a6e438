package sinew

import (
	"fmt"
	"iter"

	"github.com/sinew/sinew/internal/mix"
)

// MaxBlend is the most clips that one layer blends, not counting those that are fading out.
const MaxBlend = mix.MaxBlend

// Play replaces what a layer plays with one clip. It takes every [Option].
//
// If the layer is already running that clip it keeps its time, unless [At] is
// given, so that a game may call Play every frame.
//
// A clip that travels carries the model away from its placement, and back when
// it loops. Play [Clip.InPlace] instead, or let package animator move the character.
func (h Character) Play(clip *Clip, options ...Option) {
	var r request
	err := r.gather(options, playOptions|fadeOptions|weightOption)
	if err == nil {
		err = h.play(clip, &r)
	}
	h.service.report("Play", err)
}

func (h Character) play(clip *Clip, r *request) error {
	c, err := h.prepare(clip, r)
	if err != nil {
		return err
	}
	m := c.mixer()
	if r.Inertial && m.Cuts(&r.Request) {
		c.inertialize(&m, &r.Request)
	}
	m.Play(&r.Request)
	c.keepPlaying(&m)
	return nil
}

// Blend sets a clip's weight in a layer, and adds the clip to those playing if
// it is not among them. Weights that total over 1 are rescaled; what they lack
// of 1 comes from the layers below. A clip of weight 0 runs on, at no cost.
//
// It takes every [Option] but the fades. To drive a clip by hand, give [At] and [Speed](0) each frame.
func (h Character) Blend(clip *Clip, weight float32, options ...Option) {
	var r request
	err := r.gatherBlend(weight, options)
	if err == nil {
		err = h.blend(clip, &r, true)
	}
	h.service.report("Blend", err)
}

// blend changes a clip's play. With start, it adds one if there is none.
func (h Character) blend(clip *Clip, r *request, start bool) error {
	c, err := h.prepare(clip, r)
	if err != nil {
		return err
	}
	var m mix.Mixer
	c.setUpMixer(&m, h.service.tables.Clock)
	if !start && m.Find(&r.Request) == nil {
		return fmt.Errorf("clip %q is not playing on layer %q", clip.Name(), c.rig.layers[r.Layer].name)
	}
	if !m.Blend(&r.Request) {
		return fmt.Errorf("layer %q already blends %d clips, which is the limit", c.rig.layers[r.Layer].name, MaxBlend)
	}
	c.keepPlaying(&m)
	return nil
}

// keepPlaying is keep for a call that plays a clip, which ends an uploaded pose.
func (c *character) keepPlaying(m *mix.Mixer) {
	if c.extras != nil && c.extras.uploaded != nil {
		c.extras.uploaded, m.Changed = nil, true
		if in := c.extras.inertia; in != nil && in.change == nil {
			m.EndInertia() // It was hidden, and has nothing to do with these clips.
		}
	}
	c.keep(m)
}

// Seek moves a playing clip to a time, as [At] does. It takes [On] and [Instance].
func (h Character) Seek(clip *Clip, seconds float64, options ...Option) {
	h.adjust("Seek", clip, At(seconds), options)
}

// SetSpeed changes a playing clip's [Speed], and keeps its pose. It takes [On] and [Instance].
func (h Character) SetSpeed(clip *Clip, factor float64, options ...Option) {
	h.adjust("SetSpeed", clip, Speed(factor), options)
}

func (h Character) adjust(call string, clip *Clip, change Option, options []Option) {
	var r request
	err := r.gather(options, whichPlay)
	if err == nil {
		err = r.set(&change)
	}
	if err == nil {
		err = h.blend(clip, &r, false)
	}
	h.service.report(call, err)
}

// Drop takes one clip out of a layer's blend, at once. It takes [On] and [Instance].
func (h Character) Drop(clip *Clip, options ...Option) {
	var r request
	var c *character
	err := r.gather(options, whichPlay)
	if err == nil {
		c, err = h.prepare(clip, &r)
	}
	if err == nil {
		m := c.mixer()
		m.Drop(&r.Request)
		c.keep(&m)
	}
	h.service.report("Drop", err)
}

// Stop ends all that a layer plays, and leaves the layers below. It takes [On] and the fades.
func (h Character) Stop(options ...Option) {
	c := h.find("Stop")
	if c == nil {
		return
	}
	var r request
	err := r.gather(options, layerOption|fadeOptions)
	if err == nil {
		err = c.rig.checkLayer(Layer(r.Layer))
	}
	if err == nil {
		m := c.mixer()
		if r.Inertial {
			c.inertialize(&m, &r.Request)
		}
		m.Stop(&r.Request)
		c.keep(&m)
	}
	h.service.report("Stop", err)
}

// prepare checks a call about one clip, and gives the request its clips.
func (h Character) prepare(clip *Clip, r *request) (*character, error) {
	c := h.lookUp()
	if c == nil {
		return nil, ErrStale
	}
	err := c.rig.checkClip(clip)
	if err == nil && Layer(r.Layer) != Body {
		err = c.rig.checkLayer(Layer(r.Layer))
	}
	if err == nil && r.reference != nil {
		err = c.rig.checkClip(r.reference)
		r.Reference = r.reference.id
	}
	if err != nil {
		return nil, err
	}
	r.Clip, r.Shown = clip.id, c.variant(clip).id
	return c, nil
}

// A Playback describes one clip that a character plays.
type Playback struct {
	Clip     *Clip
	Shown    *Clip // Clip, or its variant for the prop.
	Layer    Layer
	Instance uint8
	Time     float64 // In seconds, within the clip that is shown.
	Speed    float64
	Weight   float32 // Its part in the layer now, after fades and rescaling.
	Fading   bool    // It is on its way out.
	Ended    bool    // It played once, and holds its end.
}

// Playing lists the character's clips, layer by layer and oldest first. Times
// are the clock's: they depend on neither the update rate nor residency.
func (h Character) Playing() iter.Seq[Playback] {
	return func(yield func(Playback) bool) {
		c := h.find("Playing")
		if c == nil {
			return
		}
		m, clips := c.mixer(), c.rig.clips.byID
		list := make([]Playback, 0, 16) // A copy, since the loop's body may change the plays.
		m.Weigh(func(p *mix.Play, weight float32) {
			if p.Clip == 0 || p.Finished(m.Clock) {
				return
			}
			shown := clips[p.Shown]
			list = append(list, Playback{
				Clip: clips[p.Clip], Shown: shown, Layer: Layer(p.Layer), Instance: p.Instance,
				Time: p.Time(m.Clock, shown.Duration()), Speed: float64(p.Speed), Weight: weight, Fading: p.Role != mix.Current, Ended: p.Ended(m.Clock),
			})
		})
		for _, playback := range list {
			if !yield(playback) {
				return
			}
		}
	}
}
