package sinew

import "github.com/sinew/sinew/internal/frame"

// resumeFade is the shortest fade from a pose that was held while a clip loaded: 0.15 s.
const resumeFade = frame.TicksPerSecond * 15 / 100

// rescale returns what the weights of a layer's current clips are multiplied by.
func (c *character) rescale(layer Layer) float32 {
	var total float32
	for i := range c.plays {
		if p := &c.plays[i]; p.layer == layer && !p.fading() {
			total += p.weight
		}
	}
	if total <= 1 || c.rig.layer(layer).mode == Additive {
		return 1
	}
	return 1 / total
}

// weigh visits each play with its weight in its layer.
func (c *character) weigh(clock uint64, visit func(p *play, weight float32)) {
	var held, scale float32
	for i := range c.plays {
		p := &c.plays[i]
		if i == 0 || p.layer != c.plays[i-1].layer {
			held, scale = 0, c.rescale(p.layer)
		}
		ramp := p.ramp(scale)
		visit(p, ramp.Weigh(clock, &held))
	}
}

// retire drops the plays that have faded out.
func (c *character) retire(clock uint64) {
	state := c.state
	c.state |= listed // Nothing that is drawn changes, so this is no reason to publish.
	c.dropPlays(func(p *play) bool { return p.fading() && p.fadeEnd <= clock })
	c.state = state
}

// replaceLayer empties a layer, with the fade of the settings. While a clip that
// is to follow is not ready, the pose that is held for it stays, even through a cut.
func (c *character) replaceLayer(o *settings, ready bool) {
	if o.fade > 0 {
		c.fadeOut(o)
	}
	c.dropPlays(func(p *play) bool { return p.layer == o.layer && (!p.fading() || o.fade == 0 && ready) })
}

// fadeOut adds a copy of each of a layer's current clips that fades out from
// the weight that it has now. Plays that are fading already keep their own
// ramps, unless those would outlast this one.
func (c *character) fadeOut(o *settings) {
	clock := c.rig.service.tables.Clock
	c.retire(clock)
	var copies [MaxBlend]play
	count, share := 0, float32(1)
	c.weigh(clock, func(p *play, weight float32) {
		switch ramp := p.ramp(1); {
		case p.layer != o.layer:
		case p.fading():
			left := ramp.Remaining(clock)
			if share -= p.share * left; p.fadeEnd > clock+o.fade && !p.held() {
				p.weight, p.share = p.weight*left, p.share*left
				p.startFade(clock, o)
			}
		case weight > 0:
			copies[count] = *p
			copies[count].weight = weight
			count++
		}
	})
	if c.touch(changed); share <= 0 {
		return
	}
	// The first copy holds the share of them all. With no clips, an empty play holds it for the layers below.
	copies[0].layer, copies[0].share = o.layer, share
	for _, p := range copies[:max(count, 1)] {
		p.startFade(clock, o)
		c.insert(p)
	}
}

func (p *play) startFade(clock uint64, o *settings) {
	p.fadeEnd, p.fadePerTick, p.eased = clock+o.fade, 1/float32(o.fade), o.eased
}

// await reports whether a clip and the settings' reference are resident. If not,
// it makes the layer hold its pose, by a fade that starts only when they are.
func (c *character) await(clip *Clip, o *settings) (ready bool) {
	s := c.rig.service
	ready = s.library.request(clip)
	if o.reference != nil {
		ready = s.library.request(o.reference) && ready
	}
	if ready || c.holds(o.layer) {
		return ready
	}
	clock := s.tables.Clock
	c.fadeOut(&settings{layer: o.layer, fade: 1})
	for i := range c.plays {
		if p := &c.plays[i]; p.layer == o.layer && p.fading() {
			ramp := p.ramp(1)
			ramp.Freeze(clock)
			p.playhead = playhead{offset: p.cycle(clock), until: frame.Never, mode: p.mode}
			p.weight, p.share, p.eased = ramp.Weight, ramp.Share, o.eased
			p.fadeEnd, p.fadePerTick = frame.Never, 1/float32(max(o.fade, resumeFade))
		}
	}
	c.startWaiting()
	return false
}

func (c *character) startWaiting() {
	if c.state&waiting == 0 {
		c.state |= waiting
		c.rig.service.library.waiting = append(c.rig.service.library.waiting, c.handle())
	}
	c.touch(changed)
}

func (p *play) held() bool { return p.fading() && p.fadeEnd == frame.Never }

func (c *character) holds(layer Layer) bool {
	for i := range c.plays {
		if c.plays[i].layer == layer && c.plays[i].held() {
			return true
		}
	}
	return false
}

// resume starts the fade of each layer whose clips have arrived, and reports whether that was all of them.
func (c *character) resume() (all bool) {
	var blocked uint32
	for i := range c.plays {
		if !c.resident(&c.plays[i]) {
			blocked |= 1 << c.plays[i].layer
		}
	}
	ready := func(p *play) bool { return p.held() && blocked&(1<<p.layer) == 0 }
	// There is nothing to fade from if it was never drawn, and no time to if it was frozen while it waited.
	if c.state&(newborn|frozenEarly) != 0 || c.rate == Frozen && c.state&retake != 0 {
		c.dropPlays(ready)
		c.touch(retake)
	}
	for i := range c.plays {
		if p := &c.plays[i]; ready(p) {
			p.fadeEnd = c.rig.service.tables.Clock + uint64(1/p.fadePerTick)
			c.touch(changed)
		}
	}
	if blocked == 0 {
		c.state &^= waiting | frozenEarly
		c.touch(changed)
	}
	return blocked == 0
}

func (c *character) resident(p *play) bool {
	return (p.shown == 0 || c.rig.clips[p.shown].binding != nil) && (p.reference == 0 || c.rig.clips[p.reference].binding != nil)
}
