package sinew

import (
	"fmt"
	"iter"
	"slices"

	"github.com/sinew/sinew/internal/frame"
	"github.com/sinew/sinew/internal/pack"
)

// MaxBlend is the most clips that one layer blends, not counting those that are fading out.
const MaxBlend = 8

// A play is one clip on one layer. A character's plays are sorted by layer, and
// in each the ones that are fading out come first. Clips are given by their
// index in the rig, where 0 is none, which keeps a play small and free of pointers.
type play struct {
	playhead
	fadeEnd        uint64
	fadePerTick    float32 // 0 unless it is fading out.
	weight, share  float32
	referencePhase uint32
	clip           uint16 // As the game named it.
	shown          uint16 // Its variant for the character's prop.
	reference      uint16
	layer          Layer
	instance       uint8
	eased          bool
}

func (p *play) fading() bool { return p.fadePerTick != 0 }

// Play replaces what a layer plays with one clip. It takes every [Option].
//
// If the layer is already running that clip it keeps its time, unless [At] is
// given, so that a game may call Play every frame.
//
// A clip that travels carries the model away from its placement, and back when
// it loops. Play [Clip.InPlace] instead, or let package animator move the character.
func (h Character) Play(clip *Clip, options ...Option) {
	var o settings
	if c := h.prepare("Play", clip, &o, options, playOptions|fadeOptions|weightOption); c != nil {
		c.play(clip, &o)
	}
}

// Blend sets a clip's weight in a layer, and adds the clip to those playing if
// it is not among them. Weights that total over 1 are rescaled; what they lack
// of 1 comes from the layers below. A clip of weight 0 runs on, at no cost.
//
// It takes every [Option] but the fades. To drive a clip by hand, give [At] and [Speed](0) each frame.
func (h Character) Blend(clip *Clip, weight float32, options ...Option) {
	var o settings
	if err := o.gatherBlend(weight, options); err != nil {
		h.service.report("Blend", err)
	} else if c := h.check("Blend", clip, &o); c != nil {
		h.service.report("Blend", c.blend(clip, &o))
	}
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
	var o settings
	c := h.prepare(call, clip, &o, options, whichPlay)
	if c == nil {
		return
	}
	err := o.set(&change)
	if err == nil && c.current(clip, &o) == nil {
		err = fmt.Errorf("clip %q is not playing on layer %q", clip.name, c.rig.layer(o.layer).name)
	}
	if err == nil {
		err = c.blend(clip, &o)
	}
	h.service.report(call, err)
}

// Drop takes one clip out of a layer's blend, at once. It takes [On] and [Instance].
func (h Character) Drop(clip *Clip, options ...Option) {
	var o settings
	if c := h.prepare("Drop", clip, &o, options, whichPlay); c != nil {
		c.dropPlays(func(p *play) bool { return p.is(clip, &o) })
	}
}

// Stop ends all that a layer plays, and leaves the layers below. It takes [On] and the fades.
func (h Character) Stop(options ...Option) {
	c := h.find("Stop")
	if c == nil {
		return
	}
	var o settings
	err := o.gather(options, layerOption|fadeOptions)
	if err == nil {
		err = c.rig.checkLayer(o.layer)
	}
	if err == nil {
		c.replaceLayer(&o, true)
	}
	h.service.report("Stop", err)
}

// prepare checks a call about one clip. If anything is wrong it reports that and returns nil.
func (h Character) prepare(call string, clip *Clip, o *settings, options []Option, allowed optionKind) *character {
	if err := o.gather(options, allowed); err != nil {
		h.service.report(call, err)
		return nil
	}
	return h.check(call, clip, o)
}

func (h Character) check(call string, clip *Clip, o *settings) *character {
	c := h.find(call)
	if c == nil {
		return nil
	}
	err := c.rig.checkClip(clip)
	if err == nil && o.layer != Body {
		err = c.rig.checkLayer(o.layer)
	}
	if err == nil && o.reference != nil {
		err = c.rig.checkClip(o.reference)
	}
	if err != nil {
		h.service.report(call, err)
		return nil
	}
	return c
}

// is reports whether a call is about this play. None is about one that is fading out.
func (p *play) is(clip *Clip, o *settings) bool {
	return p.clip == clip.index && p.layer == o.layer && p.instance == o.instance && !p.fading()
}

func (c *character) current(clip *Clip, o *settings) *play {
	for i := range c.plays {
		if p := &c.plays[i]; p.is(clip, o) {
			return p
		}
	}
	return nil
}

func (c *character) blending(layer Layer) (count int) {
	for i := range c.plays {
		if c.plays[i].layer == layer && !c.plays[i].fading() {
			count++
		}
	}
	return count
}

func (c *character) play(clip *Clip, o *settings) {
	clock := c.rig.service.tables.Clock
	if p := c.current(clip, o); p != nil && o.given&timeOption == 0 && !p.ended(clock) && c.blending(o.layer) == 1 {
		o.given |= speedOption | weightOption | modeOption
		c.rig.service.library.request(c.rig.clips[p.shown])
	} else {
		c.replaceLayer(o, c.await(c.variant(clip), o))
	}
	_ = c.blend(clip, o) // The layer has room.
}

func (c *character) blend(clip *Clip, o *settings) error {
	clock := c.rig.service.tables.Clock
	p := c.current(clip, o)
	if p == nil && c.blending(o.layer) == MaxBlend {
		return fmt.Errorf("layer %q already blends %d clips, which is the limit", c.rig.layer(o.layer).name, MaxBlend)
	}
	shown := c.variant(clip)
	if p == nil || o.reference != nil {
		c.await(shown, o)
		p = c.current(clip, o) // Waiting moves plays.
	}
	if p == nil {
		p = c.insert(play{clip: clip.index, shown: shown.index, layer: o.layer, instance: o.instance})
		if o.given&timeOption == 0 && o.mode == once && o.speed < 0 {
			o.time = shown.duration
		}
		o.given |= timeOption | speedOption | weightOption | modeOption
	}
	before := *p
	c.configure(p, o, clock)
	if *p != before {
		c.touch(changed)
	}
	if c.extras != nil && c.extras.given != nil {
		c.extras.given = nil
		c.touch(changed)
	}
	return nil
}

// configure applies the settings that were given to a play.
func (c *character) configure(p *play, o *settings, clock uint64) {
	if o.given&weightOption != 0 {
		p.weight = o.weight
	}
	if o.reference != nil {
		c.pin(p, -1)
		p.reference, p.referencePhase = o.reference.index, pack.Phase(o.referenceTime, o.reference.duration)
		c.pin(p, 1)
	}
	newSpeed := o.given&speedOption != 0 && o.speed != p.speed
	newMode := o.given&modeOption != 0 && o.mode != p.mode
	if !newSpeed && !newMode && o.given&timeOption == 0 {
		return
	}
	duration, cycle := c.rig.clips[p.shown].duration, p.cycle(clock)
	if newMode {
		time := p.time(clock, duration)
		p.mode = o.mode
		cycle = p.cycleOf(time, duration)
	}
	if o.given&timeOption != 0 {
		cycle = p.cycleOf(o.time, duration)
	}
	if newSpeed {
		p.speed = o.speed
	}
	p.start(cycle, clock, duration)
}

// insert adds a play after the others of its layer that, like it, are or are not fading out.
func (c *character) insert(p play) *play {
	at := len(c.plays)
	for at > 0 && (c.plays[at-1].layer > p.layer || c.plays[at-1].layer == p.layer && p.fading() && !c.plays[at-1].fading()) {
		at--
	}
	c.plays = slices.Insert(c.plays, at, p)
	c.pin(&p, 1)
	c.touch(changed)
	return &c.plays[at]
}

func (c *character) dropPlays(unwanted func(*play) bool) {
	kept := 0
	for i := range c.plays {
		if p := &c.plays[i]; unwanted(p) {
			c.pin(p, -1)
			c.touch(changed)
		} else {
			c.plays[kept] = *p
			kept++
		}
	}
	c.plays = c.plays[:kept]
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
		clock := h.service.tables.Clock
		list := make([]Playback, 0, 16) // A copy, since the loop's body may change the plays.
		c.weigh(clock, func(p *play, weight float32) {
			if p.clip != 0 && (!p.fading() || p.fadeEnd > clock) {
				clip, shown := c.rig.clips[p.clip], c.rig.clips[p.shown]
				list = append(list, Playback{clip, shown, p.layer, p.instance, p.time(clock, shown.duration), float64(p.speed), weight, p.fading(), p.ended(clock)})
			}
		})
		for _, playback := range list {
			if !yield(playback) {
				return
			}
		}
	}
}

// ramp returns the part of a play that says how its weight changes. Scale is its layer's, from [character.rescale].
func (p *play) ramp(scale float32) frame.Play {
	ramp := frame.Play{FadeEnd: p.fadeEnd, FadePerTick: p.fadePerTick, Weight: p.weight, Share: p.share}
	if p.eased {
		ramp.Flags = frame.Eased
	}
	if !p.fading() {
		ramp.Weight *= scale
	}
	return ramp
}
